import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ledgerFile } from "../../runtime/budgets/config/places.ts";
import { openLedger } from "../../runtime/budgets/ledger/ledger.ts";
import { openPrivately } from "../../runtime/budgets/ledger/sqlite.ts";
import type { TaskRecord } from "../../runtime/caps/jobs/task-record.ts";
import { DAY_MS } from "../../runtime/system/duration.ts";
import { CLI, execute, median, peakMb, printTable, scratchFolder, sideBySide } from "../measure.ts";

const PER_DAY = 200;
const STEP_MS = DAY_MS / PER_DAY;

/** Every run costs a cent. Of each ten, one fails and one continues the job before it. */
async function fillLedger(folder: string, runs: number): Promise<void> {
  await (await openLedger({ url: null, host: null, folder })).close();
  const file = openPrivately(ledgerFile(folder));
  file.exec(`with recursive n(i, at) as (
      select 1, ${Date.now() - runs * STEP_MS} union all select i + 1, at + ${STEP_MS} from n where i < ${runs})
    insert into runs (id, key, job, attempt, harness, host, account, "trigger", outcome, reason, override, slot, started_at,
      ended_at, day, runs_today, counted_at, exit_code, input_tokens, output_tokens, cache_write_tokens,
      cache_read_tokens, models, cost_micros, cost_source, charges)
    select i, printf('mygov404_e4f_%010d', i), printf('mygov404_e4f_%010d', i - (i % 10 = 0)), 1 + (i % 10 = 0),
      'harness-' || (i % 12), 'local', 'account-' || (i % 3), 'schedule',
      case i % 10 when 9 then 'spend_capped' when 3 then 'failed' else 'success' end,
      case i % 10 when 9 then 'spend-cap' end, 0, 1, at, at + 61234, at - at % ${DAY_MS}, 1, at, i % 10 = 3,
      i % 5000, i % 9000, 20000 + i, 900000 + i, '["claude-opus-5","claude-haiku-5"]', 10000, 'recorded',
      json_array(json_object('day', at - at % ${DAY_MS}, 'at', at, 'micros', 10000))
    from n; pragma wal_checkpoint(truncate)`);
  file.close();
}

function fillRecords(folder: string, runs: number): void {
  const days = new Map<string, string[]>();
  for (let index = 0, started = Date.now() - runs * STEP_MS; index < runs; index++, started += STEP_MS) {
    const [account, at] = [`account-${index % 3}`, started + 61_234];
    const models = [["claude-opus-5", index % 5000, index % 9000, 20_000 + index, 900_000 + index] as const];
    const record: TaskRecord = {
      v: 1,
      id: `mygov404_e4f_${String(index).padStart(10, "0")}`,
      account,
      command: "claude",
      cwd: `/home/someone/projects/project-${index % 12}`,
      state: "finished",
      cause: null,
      until: null,
      started,
      at,
      attempts: [{ account, at, models, micros: 10_000, unpriced: false }],
    };
    const name = `${new Date(at).toISOString().slice(0, 10)}.jsonl`;
    days.set(name, [...(days.get(name) ?? []), `${JSON.stringify(record)}\n`]);
  }
  mkdirSync(join(folder, "jobs"));
  for (const [name, lines] of days) writeFileSync(join(folder, "jobs", name), lines.join(""));
}

/** What all threads of one report take. Unlike the time on the clock, it holds on a busy machine. */
function cpuMs(flags: readonly string[], env: NodeJS.ProcessEnv): number {
  const timed = 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null; } 2>&1';
  const seconds = execute("bash", ["-c", timed, "bash", process.execPath, CLI, "report", ...flags], { env });
  return seconds.split(" ").reduce((sum, part) => sum + 1000 * Number(part), 0);
}

export async function run(): Promise<void> {
  const rows = [];
  for (const [source, fill] of [
    ["harnesses", fillLedger],
    ["run", fillRecords],
  ] as const) {
    for (const years of process.env.POLICYGEN_LONG ? [1, 10] : [1]) {
      const [root, runs] = [scratchFolder(), years * 365 * PER_DAY];
      mkdirSync(join(root, "policygen"));
      await fill(join(root, "policygen"), runs);
      const env = { ...process.env, XDG_STATE_HOME: root, XDG_CONFIG_HOME: root, SPEND_CAP_DIR: root };
      const all = ["--since", `${years * 366}d`];
      const report = (flags: readonly string[]): string =>
        execute(process.execPath, [CLI, "report", ...flags], { env });
      assert.equal(JSON.parse(report([...all, "--json"])).totals.cost_usd, runs / 100);
      for (const flags of [[], all, [...all, "--by", "day"], [...all, "--json"]]) {
        const { ms } = await sideBySide({ ms: () => report(flags) }, 3);
        rows.push({
          command: ["report", ...flags].join(" "),
          "runs of": source,
          runs,
          ms,
          "CPU ms": median([1, 2, 3].map(() => cpuMs(flags, env))),
          "peak MB": peakMb(["report", ...flags], { env }),
          target: years === 1 ? "under 1,000 ms and 150 MB" : "linear",
        });
      }
    }
  }
  printTable(rows);
}
