import { join } from "node:path";
import type { Command } from "commander";
import { generate, provenPolicies } from "../../generator/build.ts";
import { renderDiagnostics } from "../../generator/diagnostic.ts";
import { type OutputFile, TARGET_FOLDERS, TARGET_IDS, type TargetId } from "../../generator/emit/target.ts";
import { listOnDisk, type ReadFile } from "../../generator/load/files.ts";
import { findPolicies, isPolicyFolder, OWN_FILES } from "../../generator/load/find.ts";
import { applyDifferences, compareOutput, type Difference } from "../../generator/output.ts";
import { provenText } from "../../generator/prove/invariants.ts";
import { emitShared } from "../../generator/targets/emit.ts";
import { ExitCode } from "../exit.ts";
import { printPatch } from "../patch.ts";
import { withProgress } from "../progress.ts";
import { targetsOption } from "../targets-option.ts";
import { runOnChange } from "../watch.ts";

interface Options {
  readonly out: string;
  readonly target?: readonly TargetId[];
  readonly check?: boolean;
  readonly watch?: boolean;
  readonly json?: boolean;
}

async function printDifferences(out: string, differences: readonly Difference[]): Promise<void> {
  for (const { path, state, found = "", wanted = "" } of differences) {
    console.log(`${state}: ${join(out, path)}`);
    if (state === "changed") await printPatch(join(out, path), found, wanted, "from the policy");
  }
  console.error("the output is not what the policy gives: run policygen build");
}

function changesText(differences: readonly Difference[]): string {
  const removed = differences.filter(({ state }) => state === "left-over").length;
  const counts = Object.entries({ written: differences.length - removed, removed });
  return counts.flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : [])).join(", ") || "up to date";
}

async function build(
  folder: string,
  { out, target = TARGET_IDS, check, json }: Options,
  read?: ReadFile,
): Promise<void> {
  const files: OutputFile[] = [];
  const { policies, diagnostics } = await withProgress(async (progress) => {
    const checked = provenPolicies(folder, progress, read);
    for (const policy of checked.policies) files.push(...(await generate(policy, target, progress)));
    return checked;
  });
  files.push(...(await emitShared(out, target)));
  if (diagnostics.length > 0) console.error(renderDiagnostics(diagnostics));
  const names = policies.map(({ name }) => name);
  // Other policies may be built into the same folder, one at a time.
  const ownsAll = !isPolicyFolder(folder);
  const differences = compareOutput(out, files, {
    folders: [...target.flatMap((id) => TARGET_FOLDERS[id]), "fixtures", "docs"],
    owns: (policy) => ownsAll || names.includes(policy),
  });
  if (!check) applyDifferences(out, differences);
  if (check && differences.length > 0) process.exitCode = ExitCode.found;
  if (json)
    console.log(
      JSON.stringify({
        policies: names,
        files: files.map(({ path }) => path),
        differences: differences.map(({ path, state }) => ({ path, state })),
      }),
    );
  else if (check && differences.length > 0) await printDifferences(out, differences);
  else
    console.log(
      `${names.join(", ")}: ${provenText(policies)}; ${files.length} files in ${out}, ${changesText(differences)}`,
    );
}

function buildOnChange(folder: string, options: Options): void {
  findPolicies(folder);
  console.error(`watching ${folder}; Ctrl-C stops`);
  const parents = isPolicyFolder(folder) ? [] : [folder];
  runOnChange(parents, (read) => {
    // Any folder in a folder of policies may become one, and a policy's own folder may be gone for a while.
    const below = parents.flatMap((parent) => listOnDisk(parent)?.map((name) => join(parent, name)) ?? []);
    for (const path of [folder, ...below.filter(listOnDisk)]) for (const name of OWN_FILES) read(join(path, name));
    return build(folder, options, read);
  });
}

export function define(command: Command): void {
  command
    .argument("[dir]", "a policy's folder, or a folder of them", "schema")
    .option("--out <dir>", "where to write", "generated")
    .addOption(targetsOption())
    .option("--check", "write nothing, and exit 1 on a changed, missing or left-over file")
    .option("--watch", "build again whenever a file of the policy is saved")
    .option("--json", "print the result as JSON")
    .action((folder: string, options: Options) =>
      options.watch ? buildOnChange(folder, options) : build(folder, options),
    );
}
