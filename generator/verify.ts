import { type Diagnostic, PolicyError } from "./diagnostic.ts";
import { checkExamples } from "./examples.ts";
import type { Policy } from "./ir/policy.ts";
import { Explorer } from "./prove/explorer.ts";
import { checkInvariants } from "./prove/invariants.ts";
import { proveTables } from "./prove/prove.ts";

/** Told what long work is doing, in a few words. */
export type Progress = (doing: string) => void;

/** The proof, the examples and the invariants: their findings and notes. */
export function examine(policy: Policy, progress?: Progress): Diagnostic[] {
  const explorer = new Explorer(policy);
  const proof = proveTables(policy, progress, explorer);
  progress?.(`checking the examples and invariants of ${policy.name}`);
  return [...proof, ...checkExamples(policy), ...checkInvariants(policy, explorer.solver)];
}

/** Throws PolicyError if anything is found, and else returns the notes. */
export function verify(policy: Policy, progress?: Progress): Diagnostic[] {
  const diagnostics = examine(policy, progress);
  if (diagnostics.some(({ severity }) => severity !== "note")) throw new PolicyError(diagnostics);
  return diagnostics;
}
