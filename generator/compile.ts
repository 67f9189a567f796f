import { expectModestGrowth } from "./check/growth.ts";
import { checkPolicy } from "./check/policy.ts";
import { tracedVariants } from "./compose/trace.ts";
import type { Policy } from "./ir/policy.ts";
import { child, toJson } from "./ir/tree.ts";
import { type PolicySources, parseSources, readSources, type TypeObserver } from "./load/policy.ts";

/** Parses and type-checks. Throws PolicyError with every fault of the first stage that has any. */
export function compileSources(sources: PolicySources, onType?: TypeObserver): Policy {
  const policy = checkPolicy({ ...parseSources(sources), onType });
  expectModestGrowth(policy);
  const asked = child(policy.source, "trace");
  return asked && toJson(asked) ? { ...policy, traces: tracedVariants(policy.decisions) } : policy;
}

export function loadPolicy(folder: string): Policy {
  return compileSources(readSources(folder));
}
