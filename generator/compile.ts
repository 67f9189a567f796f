import { expectModestGrowth } from "./check/growth.ts";
import { checkPolicy } from "./check/policy.ts";
import { tracedVariants } from "./compose/trace.ts";
import { openSheets } from "./foreign/sheet/linked.ts";
import type { Policy } from "./ir/policy.ts";
import { child, toJson } from "./ir/tree.ts";
import { changeBodies } from "./load/merge.ts";
import { type PolicySources, parseSources, readSources, type TypeObserver } from "./load/policy.ts";

/** Parses and type-checks. Throws PolicyError with every fault of the first stage that has any. */
export function compileSources(sources: PolicySources, onType?: TypeObserver): Policy {
  const { sheets, ...merged } = parseSources(sources, openSheets);
  const policy = checkPolicy({ ...merged, ...(sheets && { sheets }), onType });
  expectModestGrowth(policy);
  const decisions = sheets ? changeBodies(sheets.asRead)(policy.source) : policy.source;
  const asked = child(decisions, "trace");
  const traced = asked && toJson(asked) ? { traces: tracedVariants(policy.decisions) } : {};
  return { ...policy, data: { ...merged, decisions }, source: decisions, ...traced };
}

export function loadPolicy(folder: string): Policy {
  return compileSources(readSources(folder));
}
