import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// Reading extra certificates can triple the time of `node -e 0`, which would flatter every ratio to it.
delete process.env.NODE_EXTRA_CA_CERTS;
// No benchmark may fire the developer's own command for notices.
process.env.XDG_CONFIG_HOME = "/nonexistent";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.cjs");

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** Each job's median milliseconds. The jobs take turns, so that the machine's drift falls on all alike. */
export async function sideBySide<K extends string>(
  jobs: Record<K, () => unknown>,
  rounds: number,
): Promise<Record<K, number>> {
  const timed = Object.entries<() => unknown>(jobs).map(([name, job]) => ({ name, job, samples: [] as number[] }));
  for (let round = -1; round < rounds; round++) {
    for (const { job, samples } of timed) {
      const start = performance.now();
      await job();
      if (round >= 0) samples.push(performance.now() - start);
    }
  }
  return Object.fromEntries(timed.map(({ name, samples }) => [name, median(samples)])) as Record<K, number>;
}

/** Runs a program to its end and returns its stdout. Any other exit code than `code` is an error. */
export function execute(command: string, args: readonly string[], options: SpawnSyncOptions = {}, code = 0): string {
  const result = spawnSync(command, args, { maxBuffer: 1 << 30, ...options, encoding: "utf8" });
  if (result.status !== code) throw new Error(`${command} ${args.join(" ")}: ${result.error ?? result.stderr}`);
  return result.stdout;
}

export const bareNode = (): string => execute(process.execPath, ["-e", "0"]);

/** An expression for a process's own peak memory on Linux. `maxRSS` would include that of its parent at the fork. */
export const PEAK_KB =
  '/VmHWM:\\s*(\\d+)/.exec(process.getBuiltinModule("fs").readFileSync("/proc/self/status","utf8"))[1]';

/** The peak resident memory of one run of the command line, in MB. */
export function peakMb(args: readonly string[], options: SpawnSyncOptions = {}): number {
  const report = `data:text/javascript,${encodeURIComponent(`process.on("exit",()=>console.error(${PEAK_KB}))`)}`;
  const { stderr } = spawnSync(process.execPath, ["--import", report, CLI, ...args], {
    maxBuffer: 1 << 30,
    ...options,
    encoding: "utf8",
  });
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

let scratchRoot: string | undefined;

/** A folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  if (!scratchRoot) {
    const root = mkdtempSync(join(tmpdir(), "policygen-bench-"));
    process.on("exit", () => rmSync(root, { recursive: true, force: true }));
    scratchRoot = root;
  }
  return mkdtempSync(join(scratchRoot, "s"));
}

/** Prints rows as a Markdown table, with numbers to three significant digits. */
export function printTable(rows: readonly Record<string, string | number>[]): void {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const show = (cell: string | number = ""): string =>
    typeof cell === "number" ? cell.toLocaleString("en-US", { maximumSignificantDigits: 3 }) : cell;
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => show(row[column])))];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}
