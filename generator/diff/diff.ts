import type { Expr } from "../ir/expr.ts";
import type { Decision, Entry, Func, Policy } from "../ir/policy.ts";
import type { Field } from "../ir/type.ts";
import { isFunction, ownFunc } from "../prove/roots.ts";
import { type DecisionDiff, decisionDiffs } from "./decisions.ts";
import { Fingerprints, spell } from "./fingerprint.ts";
import { fixtureChanges } from "./fixtures.ts";
import { byName, type InputChange, inputChanges, rootChanges } from "./inputs.ts";
import { type Withdrawal, withdrawals } from "./offer.ts";

export interface PolicyDiff {
  readonly inputs: readonly InputChange[];
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly withdrawn: readonly Withdrawal[];
  /** The folder, the clock and the entry points that were added, removed or edited. */
  readonly bindings: readonly string[];
  /** Those whose answers change, or that could not be proven not to. */
  readonly decisions: readonly DecisionDiff[];
}

/** An entry point's own expressions, with the decisions that it uses going by their names. */
function entryText(policy: Policy, entry: Entry, prints: Fingerprints): string {
  const bodies = new Set(policy.decisions.filter((one) => !isFunction(policy, one)).map(ownFunc));
  const text = (expr: Expr): string =>
    spell(expr, new Map(), (callee) => (bodies.has(callee) ? callee.name : prints.func(callee)));
  const funcText = (func: Func | undefined): string[] => {
    const parts: string[] = [];
    let body = func?.body as Expr | undefined;
    for (; body?.kind === "let"; body = body.body) {
      if (body.value.kind !== "call" || !bodies.has(body.value.func)) parts.push(body.variable.name + text(body.value));
    }
    return body ? [...parts.sort(), text(body)] : [];
  };
  const { asSet, shell, value } = entry;
  return JSON.stringify([
    entry.arguments.map(({ name }) => name),
    asSet,
    shell?.variables,
    funcText(value),
    funcText(shell?.func),
  ]);
}

export function bindingChanges(before: Policy, after: Policy, prints: Fingerprints): string[] {
  const parts = (policy: Policy): { name: string; text: string }[] => {
    const { folder, clock, entries } = policy.bindings;
    return [
      { name: "folder", text: JSON.stringify(folder) },
      { name: "clock", text: JSON.stringify([clock?.variable, clock?.input.name]) },
      ...entries.map((entry) => ({ name: `entries.${entry.name}`, text: entryText(policy, entry, prints) })),
    ];
  };
  return byName(parts(before), parts(after)).flatMap(([name, old, now]) => (old?.text === now?.text ? [] : [name]));
}

export const DEFAULT_REGIONS = 50;

/** Both policies have to be free of gaps and forbidden overlaps. Each decision lists at most `most` regions. */
export function diffPolicies(
  before: Policy,
  after: Policy,
  progress?: (doing: string) => void,
  most = DEFAULT_REGIONS,
): PolicyDiff {
  const prints = new Fingerprints();
  const pairs = byName(before.decisions, after.decisions);
  const parameters = (policy: Policy, decision: Decision): readonly Field[] =>
    isFunction(policy, decision) ? decision.inputs : [];
  const diff = {
    inputs: [
      ...inputChanges(before.inputs, after.inputs),
      ...rootChanges(before, after),
      ...pairs.flatMap(([name, old, now]) =>
        old && now ? inputChanges(parameters(before, old), parameters(after, now), `${name}: `) : [],
      ),
    ],
    added: pairs.flatMap(([name, old]) => (old ? [] : [name])),
    removed: pairs.flatMap(([name, , now]) => (now ? [] : [name])),
    withdrawn: withdrawals(before, after),
    bindings: bindingChanges(before, after, prints),
    decisions: [...decisionDiffs(before, after, most, progress, prints)],
  };
  if (hasChanged(diff)) return diff;
  progress?.("running the fixtures and examples of both versions");
  const seen = fixtureChanges(before, after);
  const unseen = diff.decisions.filter(({ name }) => !seen.decisions.some((one) => one.name === name));
  return { ...diff, bindings: seen.bindings, decisions: [...seen.decisions, ...unseen] };
}

/** True if something is known to change, false if nothing does, and undefined if that could not be decided. */
export function hasChanged({ decisions, ...lists }: PolicyDiff): boolean | undefined {
  const listed = [...Object.values(lists), ...decisions.map(({ regions }) => regions)].some(({ length }) => length > 0);
  return listed || (decisions.length > 0 ? undefined : false);
}
