import { readdirSync } from "node:fs";
import { describe, onTestFinished } from "vitest";
import { available } from "../support/cli.ts";
import { Sandbox } from "./sandbox/index.ts";
import { jsonLines } from "./sandbox/job.ts";
import type { Agent } from "./sandbox/logins.ts";

export { AGENTS, HEADLESS } from "./guard.ts";
export { jsonLines };

/** What Claude Code prices at $0.33 for its default model. */
export const THIRTY_THREE_CENTS = { input: 32_500, output: 10_000 };

/** `describe`, for tests that need the real agents. */
export const describeReal = describe.runIf(
  available("a sandbox with the real agents (`npm ci --prefix test/real`, Linux namespaces)", await Sandbox.possible()),
);

/** A sandbox that ends with the test. The agent's usual folder is logged in to the account `work`. */
export async function sandbox(agent: Agent) {
  const box = await Sandbox.open();
  onTestFinished(() => box.close());
  box.login(agent, "work");
  return box;
}

/** The paths, from the agent's folder, of its transcripts or rollouts. */
export function conversationFiles(box: Sandbox, agent: Agent) {
  const files = readdirSync(box.path(`.${agent}`), { recursive: true, encoding: "utf8" });
  return files.filter((file) => /^(projects|sessions)\/.*\.jsonl$/.test(file));
}

/** The records of the agent's only conversation. */
export function conversation(box: Sandbox, agent: Agent) {
  return conversationFiles(box, agent).flatMap((file) => jsonLines(box.read(`.${agent}/${file}`)));
}
