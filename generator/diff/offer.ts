import { TARGET_IDS, type TargetId } from "../emit/target.ts";
import type { Policy } from "../ir/policy.ts";
import { publicPolicy } from "../ir/public.ts";

/** Something that both versions define, but that the code of these targets no longer offers. */
export interface Withdrawal {
  readonly name: string;
  readonly targets: readonly TargetId[];
}

/** What an edit of `export` or `trace` takes from the callers. */
export function withdrawals(before: Policy, after: Policy): Withdrawal[] {
  const defined = new Set([...after.decisions, ...after.constants].map(({ name }) => name));
  for (const [{ name }, traced] of before.traces ?? []) if (defined.has(name)) defined.add(traced.name);
  const lost = new Map<string, TargetId[]>();
  for (const target of TARGET_IDS) {
    const [was, is] = [before, after].map((policy) => {
      const offered = publicPolicy(policy, target);
      // Only TypeScript exports constants.
      return new Set([...offered.decisions, ...(target === "ts" ? offered.constants : [])].map(({ name }) => name));
    }) as [Set<string>, Set<string>];
    for (const name of was) if (defined.has(name) && !is.has(name)) lost.set(name, [...(lost.get(name) ?? []), target]);
  }
  return Array.from(lost, ([name, targets]) => ({ name, targets }));
}
