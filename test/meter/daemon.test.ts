import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onFakeClock } from "../budget/support.ts";

/** Prints placeholder counts, as Claude Code does, and leaves the real ones to a subagent's transcript. */
const CLAUDE = String.raw`#!/bin/sh
printf '%s\n' "$@" > args
cat > prompt
say() { printf '{"type":"assistant","session_id":"s","message":{"id":"%s","model":"m","usage":{"output_tokens":%s}}}\n' "$@"; }
say one 1
mkdir -p "$CLAUDE_CONFIG_DIR/projects/p/s/subagents"
say two 5000 > "$CLAUDE_CONFIG_DIR/projects/p/s/subagents/agent-a.jsonl"
exec sleep 600
`;

test("the daemon stops Claude Code on usage that only a transcript shows", async () => {
  const fleet = await onFakeClock(
    `[harness.review]
harness = "claude-code"
cmd = "./claude"
prompt = "--dangerously-skip-permissions"
env = { CLAUDE_CONFIG_DIR = "home" }
max_tokens = 1000`,
    { files: { claude: CLAUDE } },
  );
  chmodSync(join(fleet.folder, "claude"), 0o755);
  await fleet.trigger("review");
  const [record] = await fleet.recorded("review", "budget_exceeded");
  expect(record).toMatchObject({ tokens: { output: 5001 }, models: ["m"], cost_source: "unknown" });
  expect(fleet.lines("args")).not.toContain("--dangerously-skip-permissions");
  expect(fleet.read("prompt")).toBe("--dangerously-skip-permissions");
});
