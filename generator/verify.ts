import { type Diagnostic, isProblem, PolicyError } from "./diagnostic.ts";
import { checkExamples } from "./examples.ts";
import type { Policy } from "./ir/policy.ts";
import { rootNotes } from "./load/schema.ts";
import { analyse } from "./prove/analysis.ts";
import { versionNotes } from "./prove/versions.ts";

/** Told what long work is doing, in a few words. */
export type Progress = (doing: string) => void;

/** The proof, the examples and the invariants: their findings and notes. */
export function examine(policy: Policy, progress?: Progress): Diagnostic[] {
  return [
    ...analyse(policy, progress).diagnostics,
    ...checkExamples(policy),
    ...versionNotes(policy),
    ...rootNotes(policy.data.schema),
  ];
}

/** Throws PolicyError if anything is found, and else returns the notes. */
export function verify(policy: Policy, progress?: Progress): Diagnostic[] {
  const diagnostics = examine(policy, progress);
  if (diagnostics.some(isProblem)) throw new PolicyError(diagnostics);
  return diagnostics;
}
