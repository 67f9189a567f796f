import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bareNode, CLI, execute, peakMb, printTable, scratchFolder, sideBySide } from "../measure.ts";

const NOW = 1_786_000_000;

/** A folder of registered accounts, each capped at 10% left, of which every third has used 95%. */
function accounts(count: number): NodeJS.ProcessEnv {
  const folder = scratchFolder();
  const each = (entry: (index: number) => object): object =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`account-${index}`, entry(index)]));
  const files = {
    "accounts.json": { version: 1, accounts: each((index) => ({ provider: "codex", config_dir: `/logins/${index}` })) },
    "routing_rules.json": { account_caps: each(() => ({ "7d": 10 })) },
    "health_cache.json": each((index) => ({
      primary_used_pct: index % 97,
      primary_reset_at: NOW + 3600,
      secondary_used_pct: index % 3 === 0 ? 95 : 40.5,
      secondary_reset_at: NOW + 86_400 + index,
      checked_at: NOW - 30,
    })),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  return { ...process.env, SPEND_CAP_DIR: folder, SPEND_CAP_NOW: String(NOW), XDG_STATE_HOME: folder };
}

export async function run(): Promise<void> {
  const rows = [];
  for (const [count, rounds] of [
    [3, 40],
    [1000, 10],
    [10_000, 3],
  ] as const) {
    const env = accounts(count);
    const status = (...args: string[]): string => execute(process.execPath, [CLI, "status", ...args], { env });
    const ms = await sideBySide(
      {
        node: bareNode,
        one: () => assert.equal(JSON.parse(status("account-0", "--json")).status, "capped"),
        table: () => assert.equal(status().match(/ capped /g)?.length, Math.ceil(count / 3)),
      },
      rounds,
    );
    for (const [name, args, taken] of [
      ["status ACCOUNT --json", ["account-0", "--json"], ms.one],
      ["status", [], ms.table],
    ] as const) {
      rows.push({
        command: name,
        accounts: count,
        ms: taken,
        "node -e 0 (ms)": ms.node,
        ratio: taken / ms.node,
        target: count === 3 ? "at most 1.5, under 150 MB" : "linear",
        "peak MB": peakMb(["status", ...args], { env }),
      });
    }
  }
  printTable(rows);
}
