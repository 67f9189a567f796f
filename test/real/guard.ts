/** Puts a real agent under policygen as the README does. The tests and the benchmark share it. */
import { setTimeout } from "node:timers/promises";
import type { Call } from "./provider/index.ts";
import type { Sandbox, StartOptions } from "./sandbox/index.ts";
import type { Job } from "./sandbox/job.ts";
import type { Agent } from "./sandbox/logins.ts";

export const AGENTS = ["claude", "codex"] as const;

/** Each agent's headless command, before its prompt. */
export const HEADLESS: Record<Agent, string[]> = {
  claude: ["claude", "-p", "--output-format", "stream-json", "--verbose"],
  codex: ["codex", "exec", "--json"],
};

const HARNESS: Record<Agent, string> = { claude: "claude-code", codex: "codex" };

/** Registers the account `work`, to stop at 90% used. */
export async function capAtNinety(box: Sandbox, agent: Agent): Promise<void> {
  await box.policygen("account", "add", "work", "--provider", agent);
  await box.policygen("limits", "set", "work", "7d", "10");
}

export function startRun(box: Sandbox, agent: Agent, options?: StartOptions): Job {
  return box.start(["policygen", "run", "--account", "work", "--", ...HEADLESS[agent], "fix the flaky tests"], options);
}

/** Starts a daemon with one harness, `review`, that names no account. `keys` are further lines of harness.toml. */
export async function startDaemon(box: Sandbox, agent: Agent, keys = "", options?: StartOptions): Promise<Job> {
  box.write({
    ".config/policygen/harness.toml": `[harness.review]
harness = "${HARNESS[agent]}"
prompt = "Review today's commits."
workdir = "~/project"
${keys}`,
  });
  const daemon = box.start(["policygen", "daemon"], options);
  while (!daemon.stdout) {
    const ending = await Promise.race([daemon.ended, setTimeout(10)]);
    if (ending) throw new Error(`the daemon ended: ${ending.stderr}`);
  }
  return daemon;
}

/**
 * Scripts a long task, and resolves once its `nth` response has ended. Later responses take seconds, as real ones do, so
 * that a busy machine does not turn one response too many into two.
 */
export async function breachAt(box: Sandbox, nth: number): Promise<Call> {
  const { provider } = box;
  provider.script({ steps: nth + 3 });
  await provider.until((call) => call.step === nth - 1);
  provider.script({ delayMs: 2000 });
  return provider.until((call) => call.step === nth - 1 && call.outcome !== "streaming");
}
