import { chmodSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Command } from "commander";
import { formatFiles } from "../../generator/format/format.ts";
import { findPolicies } from "../../generator/load/find.ts";
import { DECISIONS_FILE } from "../../generator/load/policy.ts";
import { writeFiles } from "../../generator/output.ts";
import { ExitCode } from "../exit.ts";
import { printPatch } from "../patch.ts";

function firstFiles(path: string): string[] {
  if (/\.ya?ml$/i.test(path)) return [path];
  return findPolicies(path).map((folder) => join(folder, DECISIONS_FILE));
}

async function fmt(paths: readonly string[], { check }: { check?: boolean }): Promise<void> {
  const all = paths.flatMap(firstFiles).flatMap((path) => formatFiles(path));
  const byPlace = new Map(all.map((file) => [realpathSync(file.path), file]));
  const changed = [...byPlace].filter(([, { before, after }]) => before !== after);
  for (const [place, { path, before, after }] of changed) {
    if (check) {
      console.log(`not aligned: ${path}`);
      await printPatch(path, before, after, "aligned");
      continue;
    }
    const { mode } = statSync(place);
    writeFiles(dirname(place), [{ path: basename(place), text: after }]);
    chmodSync(place, mode);
    console.log(`aligned: ${path}`);
  }
  if (!check || changed.length === 0) return;
  console.error("run policygen fmt to align these");
  process.exitCode = ExitCode.found;
}

export function define(command: Command): void {
  command
    .argument("[paths...]", "policies' folders, folders of them, or .yaml files", ["schema"])
    .option("--check", "write nothing; show what would change, and exit 1 if anything would")
    .action(fmt);
}
