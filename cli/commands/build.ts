import { watch } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { generate, provenPolicies } from "../../generator/build.ts";
import { renderDiagnostics } from "../../generator/diagnostic.ts";
import { type OutputFile, TARGET_FOLDERS, TARGET_IDS, type TargetId } from "../../generator/emit/target.ts";
import { DECISIONS_FILE, findPolicies, isPolicyFolder, SCHEMA_FILE } from "../../generator/load/policy.ts";
import { applyDifferences, compareOutput, type Difference } from "../../generator/output.ts";
import { provenText } from "../../generator/prove/invariants.ts";
import { emitShared } from "../../generator/targets/emit.ts";
import { ExitCode, reportFailure } from "../exit.ts";
import { withProgress } from "../progress.ts";
import { targetsOption } from "../targets-option.ts";

interface Options {
  readonly out: string;
  readonly target?: readonly TargetId[];
  readonly check?: boolean;
  readonly watch?: boolean;
  readonly json?: boolean;
}

const MAX_DIFF_LINES = 40;
const SETTLE_MS = 50;

async function printDifferences(out: string, differences: readonly Difference[]): Promise<void> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  for (const { path, state, found = "", wanted = "" } of differences) {
    const name = join(out, path);
    console.log(`${state}: ${name}`);
    if (state !== "changed") continue;
    const options = { context: 2, maxEditLength: 200, headerOptions: FILE_HEADERS_ONLY };
    const patch = createTwoFilesPatch(name, name, found, wanted, "on disk", "from the policy", options);
    if (patch)
      console.log(
        patch
          .split("\n")
          .slice(0, MAX_DIFF_LINES)
          .map((line) => line.slice(0, 200))
          .join("\n"),
      );
  }
  console.error("the output is not what the policy gives: run policygen build, and remove any file that is left over");
}

async function build(folder: string, { out, target = TARGET_IDS, check, json }: Options): Promise<void> {
  const files: OutputFile[] = [];
  const { policies, diagnostics } = await withProgress(async (progress) => {
    const checked = provenPolicies(folder, progress);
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
  const written = differences.filter(({ wanted }) => wanted !== undefined).length;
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
      `${names.join(", ")}: ${provenText(policies)}; ${files.length} files in ${out}, ${written > 0 ? `${written} written` : "up to date"}`,
    );
}

/** Folders are watched, not files, as editors save by replacing the file. */
function buildOnChange(folder: string, options: Options): void {
  const watched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let queue = Promise.resolve();
  const rebuild = async (): Promise<void> => {
    for (const path of findPolicies(folder)) follow(path);
    await build(folder, options);
  };
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      queue = queue.then(rebuild).catch(reportFailure);
    }, SETTLE_MS);
  };
  const follow = (path: string): void => {
    if (watched.has(path)) return;
    watched.add(path);
    watch(path, (_, name) => {
      if (name === SCHEMA_FILE || name === DECISIONS_FILE || !isPolicyFolder(path)) schedule();
    }).on("error", () => watched.delete(path));
  };
  for (const path of [...findPolicies(folder), folder]) follow(path);
  console.error(`watching ${folder}; Ctrl-C stops`);
  schedule();
}

export function define(command: Command): void {
  command
    .argument("[dir]", "a policy's folder, or a folder of them", "schema")
    .option("--out <dir>", "where to write", "generated")
    .addOption(targetsOption())
    .option("--check", "write nothing, and exit 1 on a changed, missing or left-over file")
    .option("--watch", "build again whenever the policy is saved")
    .option("--json", "print the result as JSON")
    .action((folder: string, options: Options) =>
      options.watch ? buildOnChange(folder, options) : build(folder, options),
    );
}
