import { decodeFields, encodeFields, encodeInput } from "../interpret/codec.ts";
import { answering } from "../interpret/decide.ts";
import { type EntryInputs, enter } from "../interpret/enter.ts";
import { callFunc, GapError, type Hooks } from "../interpret/evaluate.ts";
import type { Expr } from "../ir/expr.ts";
import type { Decision, Entry, Func, Policy, TableFunc } from "../ir/policy.ts";
import { stepOf } from "../ir/steps.ts";
import type { Field, Json, Value } from "../ir/type.ts";
import { children } from "../ir/walk.ts";
import type { Budget } from "../solve/budget.ts";

/** How many calls one run may make and items its loops may visit, where the compiler chose the input. */
export const RUN_STEPS = 250_000;

/** Something that can be run from outside: a decision, an invariant or an entry point. */
export interface Root {
  readonly name: string;
  readonly func: Func;
  readonly inputs: readonly Field[];
  /** Set if it reads documents or the clock. */
  readonly entry?: Entry | undefined;
}

/** One run of a root. */
export interface Trial {
  readonly root: Root;
  readonly args: readonly Value[];
  readonly files?: EntryInputs["files"] | undefined;
}

/** A function's own expressions, apart from cells that are constant. */
export function expressionsOf({ body }: Func): Expr[] {
  if (body.kind !== "table") return [body];
  const found = body.columns.map(({ value }) => value);
  for (const { cells, value } of body.otherwise ? [...body.rows, body.otherwise] : body.rows) {
    for (const cell of cells) if (!cell.any && !cell.set) found.push(cell.test);
    found.push(value);
  }
  return found;
}

export function visitExpressions(func: Func, visit: (expr: Expr) => void): void {
  const waiting = expressionsOf(func);
  for (let expr = waiting.pop(); expr; expr = waiting.pop()) {
    visit(expr);
    if (expr.kind !== "literal") for (const child of children(expr)) waiting.push(child);
  }
}

const callees = new WeakMap<Func, Set<Func>>();

/** `start` and all that it calls, directly or not, without going into `beyond`. */
export function reachable(start: Func, beyond: ReadonlySet<Func> = new Set()): Set<Func> {
  const found = new Set([start]);
  for (const func of found) {
    const called = callees.get(func) ?? new Set<Func>();
    if (!callees.has(func)) visitExpressions(func, (expr) => expr.kind === "call" && called.add(expr.func));
    callees.set(func, called);
    for (const next of called) if (!beyond.has(next)) found.add(next);
  }
  return found;
}

/** A decision's body, without the working out of the decisions that it uses. */
export function ownFunc({ func, name }: Pick<Decision, "func" | "name">): Func {
  const step = stepOf(func);
  if (step) return step.rule;
  let { body } = func;
  while (body.kind === "let") body = body.body;
  return body.kind === "call" && body.func.name === name && body.func.span === func.span ? body.func : func;
}

/** A function's inputs are its own parameters, and not the schema's. */
export function isFunction({ inputs }: Policy, decision: Decision): boolean {
  return decision.inputs.some((input) => !inputs.includes(input));
}

export function entryRoots({ bindings }: Policy, entry: Entry): Root[] {
  const inputs = entry.external && bindings.clock ? [...entry.arguments, bindings.clock.input] : entry.arguments;
  return [entry.value, entry.shell?.func]
    .filter((func) => func !== undefined)
    .map((func) => ({ name: entry.name, func, inputs, entry: entry.external ? entry : undefined }));
}

/**
 * For each table, the roots whose own bodies use it. Any other root gets to the table through one of those, with
 * inputs that are among theirs, so what holds for these holds everywhere.
 */
export function ownersOf(policy: Policy): Map<TableFunc, Root[]> {
  const owners = new Map<TableFunc, Root[]>(policy.tables.map((table) => [table, []]));
  const bodies = new Set(policy.decisions.map(ownFunc));
  const entries = policy.bindings.entries.flatMap((entry) => entryRoots(policy, entry));
  for (const root of [...policy.decisions, ...policy.invariants, ...entries]) {
    for (const func of reachable(ownFunc(root), bodies)) owners.get(func as TableFunc)?.push(root);
  }
  return owners;
}

export function entryInputs({ root, args, files = {} }: Trial): EntryInputs {
  const given = root.inputs.map(({ type }, at) => encodeInput(type, args[at] ?? null));
  const count = root.entry?.arguments.length ?? given.length;
  return { arguments: given.slice(0, count), now: (given[count] as number | undefined) ?? 0, files };
}

/** Takes a step of the budget for each call and item. Undefined at a gap, or past RUN_STEPS. */
export function metered<T>(budget: Budget, hooks: Hooks, work: (hooks: Hooks) => T): T | undefined {
  budget.spend(1);
  try {
    return budget.attempt(RUN_STEPS, () => work({ ...hooks, onSteps: (count) => budget.spend(count) }));
  } catch (error) {
    if (error instanceof GapError) return undefined;
    throw error;
  }
}

/** The interpreter's answer on an input that the compiler made up, unless that falls in a gap or takes too long. */
export function run(func: Func, args: readonly Value[], budget: Budget, hooks: Hooks = {}): Value | undefined {
  return metered(budget, hooks, (all) => callFunc(func, args, all));
}

/** The same for any root, for what the hooks see. */
export function observe(policy: Policy, trial: Trial, budget: Budget, hooks: Hooks): void {
  const { root, args } = trial;
  const { entry } = root;
  if (entry) metered(budget, hooks, (all) => answering(() => enter(policy, entry, entryInputs(trial), all)));
  else run(root.func, args, budget, hooks);
}

/** The values of an object of inputs, or undefined if the schema refuses it. */
export function accepted(inputs: readonly Field[], json: Json): Value[] | undefined {
  const outcome = answering(() => decodeFields(inputs, json));
  return Array.isArray(outcome) ? outcome : undefined;
}

/** The solver knows types, and not all that a schema asks. What the schema refuses shows nothing about the policy. */
export function isValid({ root: { inputs }, args }: Trial): boolean {
  return accepted(inputs, encodeFields(inputs, args)) !== undefined;
}

/** The input as JSON, as `eval` takes it. */
export function inputText(trial: Trial): string {
  return JSON.stringify(trial.root.entry ? entryInputs(trial) : encodeFields(trial.root.inputs, trial.args));
}
