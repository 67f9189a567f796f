import { type Command, InvalidArgumentError, Option } from "commander";
import { loadPolicy } from "../../generator/compile.ts";
import { PolicyError } from "../../generator/diagnostic.ts";
import { DEFAULT_REGIONS, diffPolicies, hasChanged } from "../../generator/diff/diff.ts";
import { diffJson, diffMarkdown, diffText } from "../../generator/diff/report.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { findPolicies } from "../../generator/load/policy.ts";
import { ambiguities } from "../../generator/prove/prove.ts";
import { ExitCode } from "../exit.ts";
import { withProgress } from "../progress.ts";

/** A version with a failing example or a dead row still has answers to compare. One with a gap does not. */
function loadVersion(folder: string): Policy {
  const [only, second] = findPolicies(folder);
  if (!only || second) throw new Error(`${folder} holds several policies; name one of them, such as ${only}`);
  const policy = loadPolicy(only);
  const findings = ambiguities(policy);
  if (findings.length > 0) throw new PolicyError(findings);
  return policy;
}

function regionCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

async function diff(
  old: string,
  now: string,
  options: { json?: boolean; markdown?: boolean; regions: number },
): Promise<void> {
  const result = await withProgress((progress) =>
    diffPolicies(loadVersion(old), loadVersion(now), progress, options.regions),
  );
  console.log((options.json ? diffJson : options.markdown ? diffMarkdown : diffText)(result));
  process.exitCode = hasChanged(result) === false ? ExitCode.done : ExitCode.found;
}

export function define(command: Command): void {
  command
    .argument("<old>", "the folder of the policy as it was")
    .argument("<new>", "the folder of the policy as it is")
    .option("--regions <n>", "list at most this many regions of each decision", regionCount, DEFAULT_REGIONS)
    .option("--markdown", "print Markdown, for a pull request")
    .addOption(new Option("--json", "print the result as JSON").conflicts("markdown"))
    .action(diff);
}
