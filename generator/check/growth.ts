import { Fault, Faults } from "../diagnostic.ts";
import type { Expr, Loop, Part, Variable } from "../ir/expr.ts";
import type { Decision, Func, Policy, Table } from "../ir/policy.ts";
import { type Step, stepOf, stepsTo } from "../ir/steps.ts";
import type { Type, Value } from "../ir/type.ts";
import { children } from "../ir/walk.ts";
import { counted, MAX_STEPS, MAX_VALUE_SIZE, SMALL_INPUT } from "../limits.ts";

// What a policy would do with a small input, reckoned without running it. Only a policy that multiplies its own
// values or calls comes near the limits. This is an estimate for refusing those, and nothing relies on it as a proof.

/** `length` counts a text's characters or a list's items. `parts` are a list's largest item, or a record's fields. */
interface Size {
  readonly length: number;
  readonly parts: readonly Size[];
  /** Of the whole value. */
  readonly total: number;
}

const size = (length: number, parts: readonly Size[] = []): Size => ({
  length,
  parts,
  total: length * parts.reduce((sum, part) => sum + part.total, Number(parts.length === 0)),
});

const ONE = size(1);
const itemOf = ({ parts }: Size): Size => parts[0] ?? ONE;

function larger(a: Size, b: Size): Size {
  if (a === b || b.total === 0) return a;
  const [long, short] = a.parts.length >= b.parts.length ? [a, b] : [b, a];
  return size(
    Math.max(a.length, b.length),
    long.parts.map((part, at) => larger(part, short.parts[at] ?? part)),
  );
}

/** A value whose texts and lists have about this length. */
function sizeOfType(type: Type, length: number, inner = SMALL_INPUT): Size {
  if (type.kind === "text") return size(length);
  if ("item" in type) return size(Math.min(length, type.maxItems), [sizeOfType(type.item, inner, 1)]);
  return type.kind === "record"
    ? size(
        1,
        type.fields.map((field) => sizeOfType(field.type, length, inner)),
      )
    : ONE;
}

function sizeOfValue(value: Value, type: Type): Size {
  if (typeof value === "string") return size(value.length);
  if (value === null || typeof value !== "object") return ONE;
  const all = [...value.values()];
  if (type.kind === "record")
    return size(
      1,
      type.fields.map((field, at) => sizeOfValue(all[at] ?? null, field.type)),
    );
  return "item" in type ? size(all.length, [all.map((item) => sizeOfValue(item, type.item)).reduce(larger, ONE)]) : ONE;
}

const joined = (lists: readonly Size[]): Size =>
  size(
    lists.reduce((sum, { length }) => sum + length, 0),
    [lists.map(itemOf).reduce(larger, ONE)],
  );

const keyOf = ({ length, parts }: Size): string => `${length}(${parts.map(keyOf)})`;

interface Outcome {
  readonly result: Size;
  readonly steps: number;
}

class Reckoner {
  private readonly decided = new Map<Step, Outcome>();
  private readonly sizes = new Map<Variable, Size>();
  private readonly constants = new Map<Value, Size>();
  private readonly calls = new Map<Func, Map<string, Outcome>>();
  private steps = 0;

  decision({ func }: Decision): void {
    const end = stepOf(func);
    if (!end) this.from(func, []);
    for (const step of stepsTo(end ? [end] : [], (one) => this.decided.has(one)))
      this.decided.set(step, this.from(step.rule, step.uses));
  }

  /** Of the decisions that `func` uses only the dearest counts, as they may share their work. */
  private from(func: Func, uses: readonly Step[]): Outcome {
    const known = new Map(uses.map((step) => [step.variable, this.decided.get(step) as Outcome]));
    this.steps = [...known.values()].reduce((most, { steps }) => Math.max(most, steps), 0);
    const result = this.call(
      func,
      func.params.map((param) => known.get(param)?.result ?? sizeOfType(param.type, SMALL_INPUT)),
    );
    expectWithinLimits(func, result, this.steps);
    return { result, steps: this.steps };
  }

  private call(func: Func, args: readonly Size[]): Size {
    const known = this.calls.get(func) ?? new Map<string, Outcome>();
    this.calls.set(func, known);
    const key = args.map(keyOf).join();
    let outcome = known.get(key);
    if (!outcome) {
      const before = this.steps;
      for (const [at, param] of func.params.entries()) this.sizes.set(param, args[at] as Size);
      const result = func.body.kind === "table" ? this.table(func.body) : this.of(func.body);
      outcome = { result, steps: this.steps - before };
      this.steps = before;
      known.set(key, outcome);
      expectWithinLimits(func, result, outcome.steps);
    }
    this.steps += outcome.steps;
    return outcome.result;
  }

  /** A search finds the row, so only the dearest one counts, unless all can fire. */
  private table({ columns, rows, otherwise, multi }: Table): Size {
    for (const { variable, value } of columns) this.sizes.set(variable, this.of(value));
    const each = [...rows, ...(otherwise ? [otherwise] : [])].map(({ cells, value }) => () => {
      for (const { set, any, test } of cells) if (!set && !any) this.of(test);
      return this.of(value);
    });
    if (!multi) return this.dearest(each);
    this.sizes.set(multi.hits, size(each.length, [each.map((row) => row()).reduce(larger, ONE)]));
    return this.of(multi.aggregate);
  }

  private dearest(ways: readonly (() => Size)[]): Size {
    const before = this.steps;
    let [most, largest] = [before, size(0)];
    for (const way of ways) {
      this.steps = before;
      largest = larger(way(), largest);
      most = Math.max(most, this.steps);
    }
    this.steps = most;
    return largest;
  }

  private loop({ item, list }: Loop, body: () => Size): [times: number, each: Size] {
    const over = this.of(list);
    this.sizes.set(item, itemOf(over));
    const before = this.steps;
    const each = body();
    this.steps = before + (this.steps - before) * over.length;
    return [over.length, each];
  }

  private part({ when, value, spread }: Part): Size {
    if (when) this.of(when);
    return spread ? this.of(value) : size(1, [this.of(value)]);
  }

  private op({ op, args, type }: Expr & { kind: "op" }): Size {
    const sizes = args.map((arg) => this.of(arg));
    const [first = ONE, second = ONE] = sizes;
    if (op === "concat") return size(sizes.reduce((sum, { length }) => sum + length, 0));
    if (op === "join") return size(first.total + first.length * second.length);
    if (op === "at" || op === "lookup") return itemOf(first);
    if (op === "toMap") return second;
    return op === "wrap" || op === "unwrap" ? first : sizeOfType(type, Math.max(first.length, SMALL_INPUT), 1);
  }

  private of(expr: Expr): Size {
    this.steps++;
    switch (expr.kind) {
      case "literal": {
        const known = this.constants.get(expr.value) ?? sizeOfValue(expr.value, expr.type);
        if (typeof expr.value === "object") this.constants.set(expr.value, known);
        return known;
      }
      case "variable":
        return this.sizes.get(expr.variable) ?? ONE;
      case "field":
        return this.of(expr.of).parts[expr.index] ?? ONE;
      case "record":
        return size(
          1,
          expr.args.map((arg) => this.of(arg)),
        );
      case "list":
        return joined(expr.args.map((arg) => size(1, [this.of(arg)])));
      case "call": {
        const args = expr.args.map((arg) => this.of(arg));
        if (!expr.func.routine) return this.call(expr.func, args);
        return sizeOfType(expr.type, Math.max(SMALL_INPUT, args[0]?.length ?? 0), 1);
      }
      case "op":
        return this.op(expr);
      case "if":
        this.of(expr.test);
        return this.dearest([() => this.of(expr.yes), () => this.of(expr.no)]);
      case "let": {
        let rest: Expr = expr;
        for (; rest.kind === "let"; rest = rest.body) this.sizes.set(rest.variable, this.of(rest.value));
        return this.of(rest);
      }
      case "collect": {
        const [times, each] = this.loop(expr, () => this.part(expr.part));
        // A test is taken to keep few items, as in a search through constants.
        return size((expr.part.when ? Math.min(times, SMALL_INPUT) : times) * each.length, each.parts);
      }
      case "gather":
        return joined(expr.parts.map((part) => this.part(part)));
      case "some":
        this.loop(expr, () => this.of(expr.test));
        return ONE;
      case "fold": {
        this.sizes.set(expr.total, this.of(expr.initial));
        const [times, last] = this.loop(expr, () => this.of(expr.step));
        return expr.running ? size(times, [last]) : last;
      }
      case "label":
        return this.of(expr.value);
      default:
        for (const inner of children(expr)) this.of(inner);
        return sizeOfType(expr.type, SMALL_INPUT);
    }
  }
}

function expectWithinLimits({ name, span }: Func, result: Size, steps: number): void {
  const subject = `even on a small input, ${JSON.stringify(name)}`;
  if (result.total > MAX_VALUE_SIZE) {
    const message = `${subject} can hold more than ${counted(MAX_VALUE_SIZE)} characters and items`;
    throw new Fault(span, message, "look for a value that is joined to itself, here or in what this uses");
  }
  if (steps > MAX_STEPS) {
    const help = "nest fewer loops, or keep the result of a call that is made twice in a context";
    throw new Fault(span, `${subject} can take more than ${counted(MAX_STEPS)} steps`, help);
  }
}

/** Throws PolicyError at the first definition that grows past the limits. Those that use it would only repeat that. */
export function expectModestGrowth({ decisions, invariants }: Policy): void {
  const faults = new Faults();
  const reckoner = new Reckoner();
  faults.attempt(() => {
    for (const decision of [...decisions, ...invariants]) reckoner.decision(decision);
  });
  faults.throwIfAny();
}
