import type { Expr } from "../ir/expr.ts";
import type { Decision, Entry, Func, Policy } from "../ir/policy.ts";
import { type Field, shapeOf } from "../ir/type.ts";
import { ownFunc, reachable } from "../prove/roots.ts";
import { sampleInputs } from "../prove/sample.ts";
import { TRUE } from "../solve/logic.ts";
import { Solver } from "../solve/solver.ts";
import { type Regions, solvedRegions } from "./cubes.ts";
import { Fingerprints, spell } from "./fingerprint.ts";
import { byName, commonFields, type InputChange, inputChanges } from "./inputs.ts";
import { Pair } from "./pair.ts";
import { tableRegions } from "./tables.ts";

export interface DecisionDiff extends Regions {
  readonly name: string;
  /** The decisions and functions that it uses in which a change starts. */
  readonly through: readonly string[];
}

export interface PolicyDiff {
  readonly inputs: readonly InputChange[];
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** The folder, the clock and the entry points that were added, removed or edited. */
  readonly bindings: readonly string[];
  /** Those whose answers change, or that could not be proven not to. */
  readonly decisions: readonly DecisionDiff[];
}

const SAMPLES = 1000;
const PAIR_STEPS = 200_000_000;

function regionsOf(pair: Pair, most: number): Regions {
  const boxed = tableRegions(pair, most);
  const symbolic = boxed ? undefined : pair.symbolic();
  const [old, now] = symbolic?.versions ?? [];
  const solved =
    symbolic &&
    old &&
    now &&
    solvedRegions(pair, symbolic, { ...symbolic, within: TRUE, values: [old.value, now.value] }, most);
  const found = boxed ?? solved ?? { regions: [], rest: "undecided" };
  if (found.regions.length > 0 || found.rest !== "undecided") return found;
  for (const { func } of pair.decisions) {
    for (const args of sampleInputs({ func, inputs: pair.inputs }, SAMPLES)) {
      const change = pair.changeAt(args);
      if (change) return { regions: [{ where: [], all: false, sameAnswers: false, ...change }], rest: "undecided" };
    }
  }
  return found;
}

/** The decisions of both policies whose answers are not proven the same, with at most about `most` regions each. */
export function* decisionDiffs(
  before: Policy,
  after: Policy,
  most: number,
  progress?: (doing: string) => void,
  prints = new Fingerprints(),
): Generator<DecisionDiff> {
  // A body that is proven to give the old answers counts as the old one in the decisions that use it.
  const aliases = new Map<number, number>();
  const solver = new Solver((func) => aliases.get(prints.func(func)) ?? prints.func(func));
  const edited = byName(before.decisions, after.decisions)
    .flatMap(([name, old, now]) =>
      old && now && prints.func(old.func) !== prints.func(now.func)
        ? [{ name, old, now, uses: reachable(now.func) }]
        : [],
    )
    .sort((a, b) => a.uses.size - b.uses.size);
  const causes: Decision[] = [];
  for (const { name, old, now, uses } of edited) {
    progress?.(`comparing ${name}`);
    const inputs = commonFields(old.inputs, now.inputs);
    const pair = inputs && new Pair([old, now], inputs, solver, prints);
    const found = pair && solver.budget.attempt(PAIR_STEPS, () => regionsOf(pair, most));
    const [was, is] = [ownFunc(old), ownFunc(now)];
    if (found?.rest === "unchanged" && found.regions.length === 0) {
      if (signatureOf(was) === signatureOf(is)) aliases.set(prints.func(is), prints.func(was));
      continue;
    }
    const through = causes.filter((cause) => uses.has(ownFunc(cause))).map((cause) => cause.name);
    if (through.length === 0) causes.push(now);
    yield { name, through, regions: [], rest: "undecided", ...found };
  }
}

const signatureOf = ({ params, result }: Func): string =>
  JSON.stringify([params.map(({ name, type }) => [name, shapeOf(type)]), shapeOf(result)]);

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

/** A function's inputs are its own parameters, and not the schema's. */
function isFunction({ inputs }: Policy, decision: Decision): boolean {
  return decision.inputs.some((input) => !inputs.includes(input));
}

/** Both policies have to be free of gaps and forbidden overlaps. */
export function diffPolicies(before: Policy, after: Policy, progress?: (doing: string) => void): PolicyDiff {
  const prints = new Fingerprints();
  const pairs = byName(before.decisions, after.decisions);
  const parameters = (policy: Policy, decision: Decision): readonly Field[] =>
    isFunction(policy, decision) ? decision.inputs : [];
  return {
    inputs: [
      ...inputChanges(before.inputs, after.inputs),
      ...pairs.flatMap(([name, old, now]) =>
        old && now ? inputChanges(parameters(before, old), parameters(after, now), `${name}: `) : [],
      ),
    ],
    added: pairs.flatMap(([name, old]) => (old ? [] : [name])),
    removed: pairs.flatMap(([name, , now]) => (now ? [] : [name])),
    bindings: bindingChanges(before, after, prints),
    decisions: [...decisionDiffs(before, after, Infinity, progress, prints)],
  };
}

/** True if something is known to change, false if nothing does, and undefined if that could not be decided. */
export function hasChanged({ inputs, added, removed, bindings, decisions }: PolicyDiff): boolean | undefined {
  const listed = [inputs, added, removed, bindings, ...decisions.map(({ regions }) => regions)].some(
    ({ length }) => length > 0,
  );
  return listed || (decisions.length > 0 ? undefined : false);
}
