import type { Diagnostic } from "../diagnostic.ts";
import type { Policy } from "../ir/policy.ts";
import { Explorer } from "./explorer.ts";
import { checkInvariants } from "./invariants.ts";
import { checkNulls } from "./nulls.ts";
import { proveTables } from "./prove.ts";

export interface Analysis {
  /** Of the proof, the nulls and the invariants. */
  readonly diagnostics: readonly Diagnostic[];
  /** Holds the formulas and inputs that were found on the way. */
  readonly explorer: Explorer;
}

const analyses = new WeakMap<Policy, Analysis>();

/** Done once for a policy, and always in the same order, so that the fixtures can start from it and still not vary. */
export function analyse(policy: Policy, progress?: (doing: string) => void): Analysis {
  let analysis = analyses.get(policy);
  if (!analysis) {
    const explorer = new Explorer(policy);
    const proof = proveTables(policy, progress, explorer);
    progress?.(`looking for silent nulls in ${policy.name}`);
    const nulls = checkNulls(policy);
    progress?.(`checking the invariants of ${policy.name}`);
    analysis = { diagnostics: [...proof, ...nulls, ...checkInvariants(policy, explorer)], explorer };
    analyses.set(policy, analysis);
  }
  return analysis;
}
