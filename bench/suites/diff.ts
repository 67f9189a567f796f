/** `policygen diff` of a large table with one answer edited, beside `policygen check` of that table. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, execute, printTable, scratchFolder, sideBySide } from "../measure.ts";
import { type Input, makeShape, SHAPES, scan, writePolicy } from "../table-shapes.ts";

const EDITED_ROW = 700;

async function measure(name: string, count: number): Promise<Record<string, string | number>> {
  const shape = makeShape(name, count);
  const [old, now] = [writePolicy(shape, scratchFolder()), writePolicy(shape, scratchFolder())];
  const file = join(now, "decisions.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace(`|| ${EDITED_ROW}\n`, "|| -2\n"));
  const diff = (): void => {
    const { decisions } = JSON.parse(execute(process.execPath, [CLI, "diff", old, now, "--json"], {}, 1));
    const regions: { example: Input; after: number }[] = decisions[0].regions;
    const right = regions.every(({ example, after }) => scan(shape, example) === EDITED_ROW && after === -2);
    if (!right || regions.length === 0) throw new Error(`the diff of ${name} is wrong`);
  };
  const ms = await sideBySide({ check: () => execute(process.execPath, [CLI, "check", old]), diff }, 2);
  return { table: name, rows: count, "check ms": ms.check, "diff ms": ms.diff, "times check": ms.diff / ms.check };
}

export async function run(): Promise<void> {
  const rows = [];
  for (const name of Object.keys(SHAPES)) for (const count of [1000, 10_000]) rows.push(await measure(name, count));
  printTable(rows);
}
