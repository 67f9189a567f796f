import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bareNode, CLI, execute, printTable, scratchFolder, sideBySide } from "../measure.ts";

const NOW = 1_786_000_000;
const RESET = NOW + 86_400;

/** Each hook's whole process, on an account at 40% and on one at its cap. */
export async function run(): Promise<void> {
  const folder = scratchFolder();
  const reading = (used: number): object => ({ secondary_used_pct: used, secondary_reset_at: RESET, checked_at: NOW });
  const primary = { used_percent: 40, window_minutes: 10_080, resets_at: RESET };
  const share = { timestamp: new Date(NOW * 1000), type: "event_msg", payload: { rate_limits: { primary } } };
  const turn = `${JSON.stringify({ type: "response_item", payload: { output: "x".repeat(4000) } })}\n${JSON.stringify(share)}\n`;
  const files = {
    "accounts.json": { accounts: { open: { provider: "codex" }, capped: { provider: "claude" } } },
    "routing_rules.json": { account_caps: { open: { "7d": 10 }, capped: { "7d": 10 } } },
    "health_cache.json": { open: reading(40), capped: reading(95) },
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  writeFileSync(join(folder, "rollout.jsonl"), turn.repeat(5000));
  const env = { ...process.env, SPEND_CAP_DIR: folder, SPEND_CAP_NOW: String(NOW), XDG_STATE_HOME: folder };
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", transcript_path: join(folder, "rollout.jsonl") });
  const hook = (...args: string[]): string => execute(process.execPath, [CLI, "hook", ...args], { env, input });
  const { node, ...hooks } = await sideBySide(
    {
      node: bareNode,
      "lets a prompt pass": () => assert.equal(hook("--account", "open"), ""),
      "refuses a prompt": () => assert.equal(JSON.parse(hook("--account", "capped")).decision, "block"),
      "reads a 20 MB rollout first": () => assert.equal(hook("--record", "--account", "open"), ""),
    },
    40,
  );
  printTable(
    Object.entries(hooks).map(([name, ms]) => ({
      hook: name,
      ms,
      "node -e 0 (ms)": node,
      ratio: ms / node,
      target: "at most 1.5",
    })),
  );
}
