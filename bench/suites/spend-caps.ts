import { deepStrictEqual, ok } from "node:assert";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { bareNode, CLI, execute, median, peakMb, printTable, scratchFolder, sideBySide } from "../measure.ts";

type Row = Record<string, string | number>;

const RESET = Math.floor(Date.now() / 1000) + 86_400;
const GB = 1e9;

interface Folder {
  readonly path: string;
  readonly env: NodeJS.ProcessEnv;
  setUsed(used: number): void;
}

/** A spend-cap folder with this many capped accounts. The router's default, `a0`, is the one whose usage is set. */
function capsFolder(count: number): Folder {
  const path = scratchFolder();
  const each = (value: unknown): object =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`a${n}`, value]));
  const write = (name: string, value: unknown): void => {
    writeFileSync(join(path, "next"), `${JSON.stringify(value, null, 2)}\n`);
    renameSync(join(path, "next"), join(path, name));
  };
  const reading = (used: number): object => ({
    secondary_used_pct: used,
    secondary_reset_at: RESET,
    checked_at: Date.now() / 1000,
  });
  const setUsed = (used: number): void => write("health_cache.json", { ...each(reading(1)), a0: reading(used) });
  write("accounts.json", { version: 1, accounts: each({ provider: "claude" }) });
  write("claude_routing_rules.json", { default: "a0", fallback_chain: ["a1"], account_caps: each({ "7d": 10 }) });
  setUsed(1);
  return { path, env: { ...process.env, SPEND_CAP_DIR: path, XDG_STATE_HOME: path, SPEND_CAP_NOW: "" }, setUsed };
}

async function quickCommands(count: number): Promise<Row[]> {
  const { env } = capsFolder(count);
  const cli = (args: string[], input?: string): string => execute(process.execPath, [CLI, ...args], { env, input });
  let used = 1;
  const record = (): void => {
    const line = JSON.stringify({ rate_limits: { seven_day: { used_percentage: used, resets_at: RESET } } });
    deepStrictEqual(cli(["usage", "record", "--account", "a0"], line), `a0 · 7d ${used}% used (stop at 10% left)\n`);
  };
  const { node, ...times } = await sideBySide(
    {
      node: bareNode,
      "`route`": () => deepStrictEqual(JSON.parse(cli(["route"])), { ok: true, account: "a0" }),
      "`usage record`, a new value": () => {
        used++;
        record();
      },
      "`usage record`, a repeat": record,
      "`run -- true`": () => cli(["run", "--account", "a0", "--", "true"]),
    },
    15,
  );
  return Object.entries(times).map(([name, ms]) => ({
    Command: name,
    Accounts: count,
    ms,
    "`node -e 0`, ms": node,
    Ratio: ms / node,
    Target: name.includes("run") ? "" : "1.5",
  }));
}

/** The CPU time that a process has used, in ms, where the kernel tells. */
function cpuMs({ pid }: ChildProcess): number {
  const path = `/proc/${pid}/schedstat`;
  return existsSync(path) ? Number.parseInt(readFileSync(path, "utf8"), 10) / 1e6 : Number.NaN;
}

/** One task at the default poll, so that only watching the files can be this quick. */
async function reactions(): Promise<Row[]> {
  const { env, setUsed } = capsFolder(3);
  const job = "trap 'echo stopped; exit' TERM; sleep 300 & echo started; wait";
  const task = spawn(process.execPath, [CLI, "run", "--account", "a0", "--", "sh", "-c", job], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const reaction = async (used: number, expected: string): Promise<number> => {
    await setTimeout(200);
    const start = performance.now();
    setUsed(used);
    deepStrictEqual(String(await once(task.stdout, "data")), expected);
    return performance.now() - start;
  };
  try {
    await once(task.stdout, "data");
    const [stops, resumes]: [number[], number[]] = [[], []];
    for (let round = 0; round < 7; round++) {
      stops.push(await reaction(90, "stopped\n"));
      resumes.push(await reaction(5, "started\n"));
    }
    await reaction(90, "stopped\n");
    // An idle V8 shrinks its heap once, about eight seconds in, for some 14 ms.
    await setTimeout(12_000);
    const before = cpuMs(task);
    await setTimeout(5000);
    return [
      { Measure: "Breach written to SIGTERM, worst of 7, ms", Result: Math.max(...stops), Target: "1,000" },
      { Measure: "Clear reading written to restart, median, ms", Result: median(resumes), Target: "one poll" },
      { Measure: "CPU of a parked task in 5 s, ms", Result: cpuMs(task) - before, Target: "none measurable" },
    ];
  } finally {
    task.kill();
    await once(task, "close");
  }
}

function throughput(): Row[] {
  const { env, path } = capsFolder(3);
  const sources = {
    "JSON lines": `yes '${JSON.stringify({ type: "assistant", message: { content: "word ".repeat(30) } })}' | head -c`,
    "one line": "< /dev/zero head -c",
  };
  return Object.entries(sources).flatMap(([shape, source]) => {
    const run = (bytes: number): string[] => ["run", "--account", "a0", "--", "sh", "-c", `${source} ${bytes}`];
    const seconds = (script: string, ...args: string[]): number => {
      const start = performance.now();
      ok(Number(execute("sh", ["-c", `${script} | wc -c`, "sh", ...args], { env, cwd: path })) === GB);
      return (performance.now() - start) / 1000;
    };
    const peak = (bytes: number): number => peakMb(run(bytes), { env, stdio: ["ignore", "ignore", "pipe"] });
    return [
      { Measure: `1 GB as ${shape}: \`run\`, s`, Result: seconds('"$@"', process.execPath, CLI, ...run(GB)) },
      { Measure: `1 GB as ${shape}: \`cat\`, s`, Result: seconds(`${source} ${GB} | cat`) },
      { Measure: `100 MB as ${shape}: peak MB`, Result: peak(GB / 10) },
      { Measure: `1 GB as ${shape}: peak MB`, Result: peak(GB), Target: "100" },
    ];
  });
}

export async function run(): Promise<void> {
  printTable([...(await quickCommands(3)), ...(await quickCommands(1000))]);
  printTable([...(await reactions()), ...throughput()]);
}
