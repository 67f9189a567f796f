import { compileSources } from "./compile.ts";
import { type Diagnostic, distinct, isProblem, PolicyError } from "./diagnostic.ts";
import { type OutputFile, TARGET_IDS, type TargetId } from "./emit/target.ts";
import { fixtureFile } from "./fixtures/fixtures.ts";
import type { Policy } from "./ir/policy.ts";
import type { ReadFile } from "./load/files.ts";
import { findPolicies } from "./load/find.ts";
import { readSources } from "./load/policy.ts";
import { tablesPage } from "./targets/docs/page.ts";
import { emitTarget } from "./targets/emit.ts";
import { examine, type Progress } from "./verify.ts";

export interface Checked {
  /** Those that could be type-checked. */
  readonly policies: readonly Policy[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Loads and examines the policy in `folder`, or each one under it. A faulty one does not stop the others. */
export function checkFolder(folder: string, progress?: Progress, read?: ReadFile): Checked {
  const policies: Policy[] = [];
  const diagnostics = findPolicies(folder).flatMap((path) => {
    try {
      progress?.(`reading ${path}`);
      const policy = compileSources(readSources(path, read));
      if (policies.some(({ name }) => name === policy.name))
        throw new Error(`${path}: another policy is also named ${policy.name}; rename its folder`);
      policies.push(policy);
      return examine(policy, progress);
    } catch (error) {
      if (error instanceof PolicyError) return error.diagnostics;
      throw error;
    }
  });
  // Each policy that uses a library finds its faults.
  return { policies, diagnostics: distinct(diagnostics) };
}

/** As `checkFolder`, but throws PolicyError unless every diagnostic is a note. */
export function provenPolicies(folder: string, progress?: Progress, read?: ReadFile): Checked {
  const checked = checkFolder(folder, progress, read);
  if (checked.diagnostics.some(isProblem)) throw new PolicyError(checked.diagnostics);
  return checked;
}

/** Everything that a build writes for one proven policy. */
export async function generate(
  policy: Policy,
  targets: readonly TargetId[] = TARGET_IDS,
  progress?: Progress,
): Promise<OutputFile[]> {
  const files: OutputFile[] = [];
  for (const target of targets) {
    progress?.(`generating ${target} for ${policy.name}`);
    files.push(...(await emitTarget(policy, target)));
  }
  progress?.(`making the fixtures of ${policy.name}`);
  return [...files, fixtureFile(policy), tablesPage(policy)];
}
