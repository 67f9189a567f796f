import type { Decision, Entry, Policy } from "./policy.ts";
import type { Type } from "./type.ts";

/** Whether a target's code offers the decision, function, constant or type of this name. */
export function isPublic({ exports }: Policy, name: string, target: string): boolean {
  return !exports || [exports.get("all"), exports.get(target)].some((names) => names?.has(name));
}

/** A decision, and its traced variant if the policy asks for those. */
export function variantsOf({ traces }: Policy, decision: Decision): Decision[] {
  const traced = traces?.get(decision);
  return traced ? [decision, traced] : [decision];
}

/** The names of these types, and of all within them. */
function namesWithin(types: readonly Type[]): Set<string | undefined> {
  const all = new Set(types);
  for (const type of all) {
    if (type.kind === "list" || type.kind === "map") all.add(type.item);
    if (type.kind === "record") for (const field of type.fields) all.add(field.declared);
  }
  return new Set(Array.from(all, ({ name }) => name));
}

function narrowed(policy: Policy, target: string): Policy {
  const offered = ({ name }: { name: string }): boolean => isPublic(policy, name, target);
  const decisions = policy.decisions.filter(offered).flatMap((decision) => variantsOf(policy, decision));
  const constants = policy.constants.filter(offered);
  const { entries } = policy.bindings;
  const seen = namesWithin([
    ...decisions.flatMap(({ inputs, func }) => [...inputs.map(({ declared }) => declared), func.result]),
    ...entries.flatMap((entry) =>
      [...entry.arguments.map(({ declared }) => declared), entry.value?.result ?? []].flat(),
    ),
    ...constants.map(({ type }) => type),
  ]);
  const types = new Map([...policy.types].filter(([name]) => seen.has(name) || offered({ name })));
  return { ...policy, decisions, constants, types, exports: undefined, traces: undefined };
}

const views = new WeakMap<Policy, Map<string, Policy>>();

/** The policy as one target sees it: with only what is public there. Targets that offer the same share one. */
export function publicPolicy(policy: Policy, target: string): Policy {
  if (!policy.exports && !policy.traces) return policy;
  const key = policy.exports?.has(target) ? target : "all";
  const known = views.get(policy) ?? new Map<string, Policy>();
  const view = known.get(key) ?? narrowed(policy, key);
  views.set(policy, known.set(key, view));
  return view;
}

export const entriesIn = ({ bindings }: Policy, target: string): Entry[] =>
  bindings.entries.filter((entry) => (target === "sh" ? entry.shell : entry.value));

/** Whether `export` leaves a target no decision and no entry point. It then gets no code. */
export function offersNothing(policy: Policy, target: string): boolean {
  if (!policy.exports) return false;
  return publicPolicy(policy, target).decisions.length === 0 && entriesIn(policy, target).length === 0;
}
