import { type Command, InvalidArgumentError, Option } from "commander";
import { type Comparison, ofDiff, ofFolder, ofUnpaired } from "../../generator/diff/comparison.ts";
import { DEFAULT_REGIONS, diffPolicies } from "../../generator/diff/diff.ts";
import { findVersions } from "../../generator/diff/versions.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { ExitCode } from "../exit.ts";
import { withProgress } from "../progress.ts";
import { replayFile } from "../replay-file.ts";

const USUAL_FOLDER = "schema";

interface Options {
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly regions: number;
  readonly inputs?: string;
  readonly decision?: string;
}

function regionCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

async function diff(old: string, now: string | undefined, options: Options): Promise<void> {
  const { inputs, decision, regions } = options;
  if (decision !== undefined && inputs === undefined) throw new Error("--decision needs --inputs");
  const { isSingle, pairs } = findVersions(old, now, USUAL_FOLDER);
  const both = new Map<string, readonly [Policy, Policy]>();
  for (const [name, before, after] of pairs) if (before && after) both.set(name, [before.load(), after.load()]);
  const compared = await withProgress((progress) =>
    inputs === undefined
      ? new Map([...both].map(([name, pair]) => [name, ofDiff(diffPolicies(...pair, progress, regions))]))
      : replayFile(inputs, both, { decision, regions, progress }),
  );
  const all = new Map(
    pairs.map(([name, before]) => [name, compared.get(name) ?? ofUnpaired(before ? "removed" : "new")]),
  );
  const result = isSingle ? ([...all.values()][0] as Comparison) : ofFolder(all);
  console.log(options.json ? JSON.stringify(result.json()) : options.markdown ? result.markdown() : result.text());
  process.exitCode ??= result.changed === false ? ExitCode.done : ExitCode.found;
}

export function define(command: Command): void {
  command
    .argument("<old>", "a policy or a folder of them as it was: a folder, a git revision, or REVISION:FOLDER")
    .argument("[new]", `the same as it is (default: ${USUAL_FOLDER}, or the folder that <old> names)`)
    .option("--inputs <file>", "compare the answers to these recorded inputs, a JSON object a line; - is stdin")
    .option("--decision <name>", "with --inputs, ask only this decision")
    .option("--regions <n>", "list at most this many regions or groups of each decision", regionCount, DEFAULT_REGIONS)
    .option("--markdown", "print Markdown, for a pull request")
    .addOption(new Option("--json", "print the result as JSON").conflicts("markdown"))
    .action(diff);
}
