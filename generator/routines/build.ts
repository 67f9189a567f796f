import { type Binding, bind, choose, compare, hold, integer, literal, op, read } from "../compose/build.ts";
import { callFunc } from "../interpret/evaluate.ts";
import type { Comparison, Expr, Op, Part, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import { type ListType, listType, numberType, TEXT, type Type } from "../ir/type.ts";

// Routines are the built-ins that are written once, over the primitives. These helpers build their bodies. Nothing
// here proves a range: a routine's author sees to it that each integer stays within 2^53 and each index in its list.

export const WHOLE = numberType(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
export const COUNT = numberType(0, Number.MAX_SAFE_INTEGER);
export const listOf = (item: Type): ListType => listType(item, 2 ** 31);
export const COUNTS = listOf(COUNT);
export const TEXTS = listOf(TEXT);

type Whole = Expr | number;

const whole = (value: Whole): Expr => (typeof value === "number" ? integer(value) : value);
const step =
  (name: Op, type: Type) =>
  (a: Whole, b: Whole): Expr =>
    op(name, type, whole(a), whole(b));

export const plus = step("add", COUNT);
export const minus = step("subtract", WHOLE);
export const times = step("multiply", COUNT);
export const over = step("floorDivide", COUNT);
export const rest = step("modulo", COUNT);
export const least = step("least", WHOLE);
export const greatest = step("greatest", WHOLE);
export const is = (a: Whole, comparison: Comparison, b: Whole): Expr => compare(comparison, whole(a), whole(b));
export const either = (test: Expr, yes: Whole, no: Whole): Expr => choose(test, whole(yes), whole(no), WHOLE);

export const size = (list: Expr): Expr => op("size", COUNT, list);
export const at = (list: Expr, index: Whole): Expr => op("at", (list.type as ListType).item, list, whole(index));
export const upTo = (count: Whole): Expr => op("upTo", COUNTS, whole(count));
export const codePoints = (text: Expr): Expr => op("codePoints", COUNTS, text);
export const fromCodePoints = (points: Expr): Expr => op("fromCodePoints", TEXT, points);
export const split = (text: Expr, separator: Expr): Expr => op("split", { ...TEXTS, minItems: 1 }, text, separator);
export const lengthOf = (text: Expr): Expr => op("textLength", COUNT, text);
export const gather = (type: Type, parts: readonly Part[]): Expr => ({ kind: "gather", type, parts });
export const table = (name: string, numbers: readonly number[]): Expr => ({ ...literal(numbers, COUNTS), name });
export const pointOf = (letter: string): number => letter.codePointAt(0) as number;

/** A fold from `initial`, whose steps also see the index. With `running` it gives the total after each item. */
export function fold(
  list: Expr,
  [name, itemName]: readonly [total: string, item: string],
  initial: Whole,
  body: (total: Expr, item: Expr, index: Expr) => Expr,
  running = false,
): Expr {
  const first = whole(initial);
  const total: Variable = { name, type: first.type.kind === "number" ? WHOLE : first.type };
  const item: Variable = { name: itemName, type: (list.type as ListType).item };
  const index: Variable = { name: "index", type: COUNT };
  const type = running ? listOf(total.type) : total.type;
  const next = body(read(total), read(item), read(index));
  return { kind: "fold", type, list, item, index, total, initial: first, step: next, running };
}

/** `body` may give values names, so that each is worked out once. */
export function naming(body: (name: (name: string, value: Expr) => Expr) => Expr): Expr {
  const bindings: Binding[] = [];
  const result = body((name, value) => hold(bindings, value, name));
  return bind(bindings, result);
}

export interface Definition {
  readonly name: string;
  /** What tells it from other routines of its name. */
  readonly key?: string;
  readonly description: string;
  readonly takes: Readonly<Record<string, Type>>;
  /** Where the body's own type is not that. */
  readonly gives?: Type;
}

export type Routine = (...args: readonly Expr[]) => Expr;

export const NOWHERE = { file: { path: "", text: "" }, start: 0, end: 0 };
const built = new Map<string, Func>();

/** A function that is built when it is first called, and emitted only if it is. A call on constants is worked out. */
export function routine(definition: Definition, body: (...params: [Expr, Expr, Expr]) => Expr): Routine {
  const { name, key = "", description, takes, gives } = definition;
  const id = JSON.stringify([name, key]);
  return (...args) => {
    let func = built.get(id);
    if (!func) {
      const params = Object.entries(takes).map(([name, type]) => ({ name, type }));
      const value = body(...(params.map(read) as [Expr, Expr, Expr]));
      func = { name, description, params, result: gives ?? value.type, body: value, routine: id, span: NOWHERE };
      built.set(id, func);
    }
    const values = args.flatMap((arg) => (arg.kind === "literal" ? [arg.value] : []));
    if (values.length < args.length) return { kind: "call", type: func.result, func, args };
    const value = callFunc(func, values);
    const { result } = func;
    if (typeof value === "string" && result.kind === "text") return literal(value, { ...result, values: [value] });
    return literal(
      value,
      typeof value === "number" && result.kind === "number" ? { ...result, min: value, max: value } : result,
    );
  };
}

/** The name and key that a routine was defined with, for a target that has a way of its own to do the same. */
export const definitionOf = ({ routine }: Func): readonly [name: string, key: string] | undefined =>
  routine === undefined ? undefined : JSON.parse(routine);

/** The same call, with texts that are worth trying as its input. */
export const trying = (samples: readonly string[], expr: Expr): Expr =>
  expr.kind === "call" ? { ...expr, samples } : expr;
