import { type Command, InvalidArgumentError, Option } from "commander";
import { provenPolicies } from "../../generator/build.ts";
import { diagnosticJson } from "../../generator/diagnostic.ts";
import { TARGET_IDS, type TargetId } from "../../generator/emit/target.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { Random } from "../../generator/fuzz/values.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { offersNothing, publicPolicy } from "../../generator/ir/public.ts";
import { describeMutations, type MutationReport, mutate } from "../../generator/mutate/mutate.ts";
import {
  compareWithTarget,
  type Disagreement,
  describeDisagreement,
  randomFixtures,
} from "../../generator/run/agreement.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import type { Progress } from "../../generator/verify.ts";
import { ExitCode } from "../exit.ts";
import { withProgress } from "../progress.ts";
import { targetsOption } from "../targets-option.ts";

interface Options {
  readonly target?: readonly TargetId[];
  readonly fuzz: number;
  readonly seed: number;
  readonly mutate?: boolean;
  readonly places?: number;
  readonly json?: boolean;
}

interface TargetResult {
  readonly policy: string;
  readonly target: TargetId;
  cases: number;
  failed: number;
  /** The first few. */
  readonly disagreements: Disagreement[];
}

const MAX_SHOWN = 5;
/** Random cases are made and run this many at a time, so that a long run needs no more memory than a short one. */
const FUZZ_BATCH = 2000;

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

/** The targets whose programs are installed. One that was asked for by name is never left out. */
async function runnable(asked: readonly TargetId[] | undefined): Promise<readonly TargetId[]> {
  if (asked) return asked;
  const present: TargetId[] = [];
  for (const target of TARGET_IDS) {
    const missing = (await DRIVERS[target]()).missing();
    if (missing) console.error(`left out: the ${target} target, as ${missing} is not installed`);
    else present.push(target);
  }
  return present;
}

async function testPolicy(
  policy: Policy,
  targets: readonly TargetId[],
  { fuzz, seed }: Options,
  progress: Progress,
): Promise<TargetResult[]> {
  const fixtures = synthesizeFixtures(policy);
  const results: TargetResult[] = [];
  for (const target of targets.filter((id) => !offersNothing(policy, id))) {
    const result: TargetResult = { policy: policy.name, target, cases: 0, failed: 0, disagreements: [] };
    const random = new Random(seed);
    await withTarget(target, [policy], async (prepared, folder) => {
      for (let done = 0; done === 0 || done < fuzz; done += FUZZ_BATCH) {
        progress(`running ${policy.name} in ${target}: ${result.cases} cases`);
        const batch = [
          ...(done === 0 ? fixtures : []),
          ...randomFixtures(publicPolicy(policy, target), Math.min(FUZZ_BATCH, fuzz - done), random),
        ];
        const { cases, disagreements } = await compareWithTarget({ target, prepared, folder }, policy, batch);
        result.cases += cases;
        result.failed += disagreements.length;
        result.disagreements.push(...disagreements.slice(0, MAX_SHOWN - result.disagreements.length));
      }
    });
    results.push(result);
  }
  return results;
}

async function test(folder: string, options: Options): Promise<void> {
  const targets = await runnable(options.target);
  const results: TargetResult[] = [];
  const mutations: MutationReport[] = [];
  await withProgress(async (progress) => {
    for (const policy of provenPolicies(folder, progress).policies) {
      results.push(...(await testPolicy(policy, targets, options, progress)));
      if (options.mutate) mutations.push(mutate(policy, options.places, progress));
    }
  });
  const ok = results.every(({ failed }) => failed === 0) && mutations.every(({ survivors }) => survivors.length === 0);
  if (!ok) process.exitCode = ExitCode.found;
  if (options.json) {
    const mutation = mutations.map((report) => ({ ...report, survivors: report.survivors.map(diagnosticJson) }));
    return console.log(JSON.stringify({ ok, results, ...(options.mutate && { mutation }) }));
  }
  for (const { policy, target, cases, failed, disagreements } of results) {
    for (const disagreement of disagreements) console.log(describeDisagreement(disagreement));
    console.log(`${policy} in ${target}: ${cases - failed} passed, ${failed} failed`);
  }
  for (const report of mutations) console.log(describeMutations(report));
}

export function define(command: Command): void {
  command
    .argument("[dir]", "a policy's folder, or a folder of them", "schema")
    .addOption(targetsOption())
    .option("--fuzz <n>", "also run this many random inputs for each decision and entry point", wholeNumber, 0)
    .option("--seed <n>", "the seed of the random inputs", wholeNumber, 1)
    .option("--mutate", "list changes to the rules that no example or invariant notices")
    .addOption(
      new Option("--places <n>", "mutate this many places, spread evenly (default: all, unless the policy is large)")
        .argParser(wholeNumber)
        .implies({ mutate: true }),
    )
    .option("--json", "print the result as JSON")
    .action(test);
}
