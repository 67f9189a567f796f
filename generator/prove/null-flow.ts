import type { NullWatch, Sink, Step } from "../check/watch.ts";
import { isLiteral } from "../compose/build.ts";
import { placeKey } from "../diagnostic.ts";
import type { Expr, Loop, Part, Variable } from "../ir/expr.ts";
import type { Func, Table } from "../ir/policy.ts";
import { isScalar } from "../ir/type.ts";
import { children } from "../ir/walk.ts";

/**
 * The steps whose nulls a value may be, and the same for each of its fields or, under ITEM, its items.
 * A boolean that cannot be null has the steps whose nulls it tests for.
 */
interface Origins {
  readonly steps: ReadonlySet<Step>;
  readonly parts: ReadonlyMap<number, Origins>;
}

type Known = Map<Variable, Origins>;

const ITEM = -1;
const NONE: Origins = { steps: new Set(), parts: new Map() };

const own = ({ steps }: Origins): Origins => (steps.size > 0 ? { ...NONE, steps } : NONE);
const inner = ({ parts }: Origins): Origins => (parts.size > 0 ? { ...NONE, parts } : NONE);
const partOf = ({ parts }: Origins, at: number): Origins => parts.get(at) ?? NONE;
const holding = (at: number, part: Origins): Origins =>
  part === NONE ? NONE : { ...NONE, parts: new Map([[at, part]]) };
const anywhere = (origins: Origins): Origins => join([own(origins), ...Array.from(origins.parts.values(), anywhere)]);

function join(all: readonly Origins[]): Origins {
  const some = [...new Set(all)].filter((one) => one !== NONE);
  if (some.length <= 1) return some[0] ?? NONE;
  const places = new Set(some.flatMap(({ parts }) => [...parts.keys()]));
  return {
    steps: new Set(some.flatMap(({ steps }) => [...steps])),
    parts: new Map(Array.from(places, (at) => [at, join(some.map((one) => partOf(one, at)))])),
  };
}

const keyOf = ({ steps, parts }: Origins): string =>
  `${Array.from(steps, ({ span }) => placeKey(span))}(${Array.from(parts, ([at, part]) => at + keyOf(part))})`;

/** Follows nulls through a marked policy, from the steps that make them to the tests that they may get to. */
export class NullFlow {
  /** For each test, the steps whose nulls get to it from the functions that have been followed. */
  readonly reaching = new Map<Sink, Set<Step>>();
  private readonly watch: NullWatch;
  private readonly calls = new Map<Func, Map<string, Origins>>();

  constructor(watch: NullWatch) {
    this.watch = watch;
  }

  follow(func: Func, args: readonly Origins[] = []): Origins {
    const [first = NONE] = args;
    const [step, sink] = [this.watch.steps.get(func), this.watch.sinks.get(func)];
    if (step) return join([{ ...NONE, steps: new Set([step]) }, first, ...args.slice(1).map(anywhere)]);
    if (sink) this.reaching.set(sink, new Set([...(this.reaching.get(sink) ?? []), ...first.steps]));
    if (sink || func.routine) return NONE;
    const results = this.calls.get(func) ?? new Map<string, Origins>();
    this.calls.set(func, results);
    const key = args.map(keyOf).join();
    let result = results.get(key);
    if (!result) {
      const known: Known = new Map(func.params.map((param, at) => [param, args[at] ?? NONE]));
      result = func.body.kind === "table" ? this.ofTable(func.body, known) : this.of(func.body, known);
      results.set(key, result);
    }
    return result;
  }

  private ofTable({ columns, rows, otherwise, multi }: Table, known: Known): Origins {
    for (const { variable, value } of columns) known.set(variable, this.of(value, known));
    for (const { cells } of rows) for (const { set, test } of cells) if (!set) this.of(test, known);
    const hit = join((otherwise ? [...rows, otherwise] : rows).map(({ value }) => this.of(value, known)));
    return multi ? this.of(multi.aggregate, known.set(multi.hits, holding(ITEM, hit))) : hit;
  }

  private ofPart({ when, value, spread }: Part, known: Known): Origins {
    if (when) this.of(when, known);
    return spread ? inner(this.of(value, known)) : holding(ITEM, this.of(value, known));
  }

  private enter({ item, list }: Loop, known: Known): Known {
    return known.set(item, partOf(this.of(list, known), ITEM));
  }

  private of(expr: Expr, known: Known): Origins {
    const each = (): Origins[] => children(expr).map((child) => this.of(child, known));
    switch (expr.kind) {
      case "variable":
        return known.get(expr.variable) ?? NONE;
      case "field":
        return partOf(this.of(expr.of, known), expr.index);
      case "record":
      case "list":
        return join(each().map((part, at) => holding(expr.kind === "list" ? ITEM : at, part)));
      case "call":
        return this.follow(expr.func, each());
      case "if": {
        const [test, ...branches] = each() as [Origins, Origins, Origins];
        return join(isLiteral(expr.yes, null) || isLiteral(expr.no, null) ? [test, ...branches] : branches);
      }
      case "let": {
        // A decision that uses many others is a long chain of these.
        let rest: Expr = expr;
        for (; rest.kind === "let"; rest = rest.body) known.set(rest.variable, this.of(rest.value, known));
        return this.of(rest, known);
      }
      case "gather":
        return join(expr.parts.map((part) => this.ofPart(part, known)));
      case "collect":
        return this.ofPart(expr.part, this.enter(expr, known));
      case "some":
        return this.of(expr.test, this.enter(expr, known));
      case "fold": {
        const initial = this.of(expr.initial, known);
        const total = join([initial, this.of(expr.step, this.enter(expr, known).set(expr.total, initial))]);
        return expr.running ? holding(ITEM, total) : total;
      }
      case "op": {
        const args = each();
        const [first = NONE] = args;
        if (expr.op === "at" || expr.op === "lookup") return partOf(first, ITEM);
        if (expr.op === "isNull" || expr.op === "not") return own(first);
        return expr.op === "wrap" ? first : isScalar(expr.type) ? NONE : join(args.map(inner));
      }
      case "compare":
      case "document":
      case "label":
        each();
        return NONE;
      default:
        return join(each());
    }
  }
}
