/** `policygen eval` through each target: what one more line costs, JSON in and out, and its memory on a long stream. */
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../generator/fuzz/values.ts";
import { CLI, execute, peakMb, printTable, scratchFolder } from "../measure.ts";
import { makeShape, randomInputs, scan, writePolicy } from "../table-shapes.ts";

const WAYS = {
  interpreter: [],
  ts: ["--target", "ts"],
  go: ["--target", "go"],
  py: ["--target", "py"],
  sh: ["--target", "sh"],
};
const DISTINCT = 1000;
const REPEATS = 100;

function timed(folder: string, way: readonly string[], input: string, expected: string): number {
  const start = performance.now();
  const output = execute(process.execPath, [CLI, "eval", folder, "answer", ...way], { input });
  const ms = performance.now() - start;
  if (output !== expected) throw new Error(`eval ${way.join(" ")} gave a wrong answer`);
  return ms;
}

function peakOn(folder: string, lines: string, repeats: number): number {
  const file = join(scratchFolder(), "inputs.jsonl");
  writeFileSync(file, lines.repeat(repeats));
  const input = openSync(file, "r");
  const peak = peakMb(["eval", folder, "answer"], { stdio: [input, "ignore", "pipe"] });
  closeSync(input);
  return peak;
}

export async function run(): Promise<void> {
  const rows = [];
  const memory = [];
  for (const count of [10, 1000, 10_000]) {
    const shape = makeShape("partition", count);
    const folder = writePolicy(shape, scratchFolder());
    const inputs = randomInputs(shape, DISTINCT, new Random(7));
    const lines = inputs.map((input) => `${JSON.stringify(input)}\n`).join("");
    const answers = inputs.map((input) => `${scan(shape, input)}\n`).join("");
    const cells = Object.entries(WAYS).map(([name, way]) => {
      // The first run fills Go's build cache.
      const few = Math.min(timed(folder, way, lines, answers), timed(folder, way, lines, answers));
      const many = timed(folder, way, lines.repeat(REPEATS + 1), answers.repeat(REPEATS + 1));
      return [name, `${(((many - few) * 1000) / (DISTINCT * REPEATS)).toFixed(1)} (${(few / 1000).toFixed(1)})`];
    });
    rows.push({ rows: String(count), ...Object.fromEntries(cells) });
    if (count === 10)
      memory.push(
        ...[100, 1000, 3000].map((repeats) => ({
          lines: DISTINCT * repeats,
          "peak MB": peakOn(folder, lines, repeats),
        })),
      );
  }
  console.log("Microseconds per line, and in brackets the seconds to prove, generate, compile and start.\n");
  printTable(rows);
  printTable(memory);
}
