/** `policygen build` into an empty folder, beside `node -e 0`. */
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { bareNode, CLI, execute, peakMb, printTable, ROOT, scratchFolder, sideBySide } from "../measure.ts";
import { makeShape, SHAPES, writePolicy } from "../table-shapes.ts";

async function measure(
  policy: string,
  folder: string,
  rounds: number,
  target: string,
): Promise<Record<string, string | number>> {
  const out = scratchFolder();
  const args = ["build", folder, "--out", out];
  const build = (): string => {
    rmSync(out, { recursive: true });
    return execute(process.execPath, [CLI, ...args]);
  };
  const ms = await sideBySide({ node: bareNode, build }, rounds);
  const bytes = readdirSync(out, { recursive: true, encoding: "utf8" }).reduce(
    (all, path) => all + statSync(join(out, path)).size,
    0,
  );
  return {
    policy,
    ms: ms.build,
    "times node -e 0": ms.build / ms.node,
    "peak MB": peakMb(args),
    "output MB": bytes / 1e6,
    target,
  };
}

export async function run(): Promise<void> {
  const rows = [await measure("spend-cap", join(ROOT, "schema/spend-cap"), 9, "12 times, 150 MB")];
  for (const name of Object.keys(SHAPES)) {
    rows.push(await measure(`${name}, 1,000 rows`, writePolicy(makeShape(name, 1000), scratchFolder()), 5, "20 times"));
    rows.push(
      await measure(
        `${name}, 10,000 rows`,
        writePolicy(makeShape(name, 10_000), scratchFolder()),
        1,
        "15 times the row above, 1 GB",
      ),
    );
  }
  printTable(rows);
}
