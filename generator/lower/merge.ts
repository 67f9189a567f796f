import { retype } from "../compose/build.ts";
import { groupBy } from "../group.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import { hasRange, shapeOf, spelled, type Type } from "../ir/type.ts";
import { children, mapChildren, rewriteAll, visitAll } from "../ir/walk.ts";

// A function without declared types is checked once for each set of argument types. Most of those specialisations
// differ only in their ranges, and so are one function to a target.

/** What a step is, apart from its operands and its range. */
function stepKey(expr: Expr, number: (thing: Variable | Func | undefined) => number): unknown {
  switch (expr.kind) {
    case "literal":
      return [expr.value, expr.name];
    case "variable":
    case "let":
      return number(expr.variable);
    case "field":
      return expr.index;
    case "call":
      return number(expr.func);
    case "op":
      // What text is accepted depends on the whole type.
      return expr.op === "parse" ? expr.type : expr.op;
    case "compare":
      return expr.op;
    case "document":
      return expr.document.name;
    case "label":
      return expr.label;
    case "gather":
      return expr.parts.map(({ when, spread }) => [when === undefined, spread]);
    case "collect":
      return [number(expr.item), number(expr.index), expr.part.spread];
    case "some":
      return [number(expr.item), number(expr.index)];
    case "fold":
      return [number(expr.item), number(expr.index), number(expr.total), expr.running];
    default:
      return undefined;
  }
}

function numbering<T>(): (thing: T) => number {
  const numbers = new Map<T, number>();
  return (thing) => {
    if (!numbers.has(thing)) numbers.set(thing, numbers.size);
    return numbers.get(thing) as number;
  };
}

function stepsOf(body: Expr): Expr[] {
  const steps: Expr[] = [];
  visitAll(body, (expr) => steps.push(expr));
  return steps;
}

/** A type of the same shape that holds the values of both. */
export function hull(a: Type, b: Type): Type {
  if (a === b) return a;
  if (a.kind === "record" && b.kind === "record") {
    const fields = a.fields.map((field, at) => ({ ...field, type: hull(field.type, b.fields[at]?.type as Type) }));
    return { ...a, fields };
  }
  if ("item" in a && "item" in b) {
    const least = a.kind === "list" && { minItems: undefined, unique: undefined };
    return { ...a, ...least, item: hull(a.item, b.item), maxItems: Math.max(a.maxItems, b.maxItems) };
  }
  if (a.kind === "text" && b.kind === "text")
    return { ...a, rules: undefined, values: a.values && b.values && [...new Set([...a.values, ...b.values])] };
  if (!hasRange(a) || !hasRange(b)) return a;
  const ends = { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) };
  if (a.kind === "number") return { ...a, ...ends, values: undefined, step: undefined };
  return a.kind === "wide" && b.kind === "wide"
    ? { ...a, ...ends, scale: Math.max(a.scale, b.scale) }
    : { ...a, ...ends };
}

/** `body`, with each step's type wide enough for that step of `twin` too: a target may rely on a range. */
function widened(body: Expr, twin: Expr): Expr {
  const others = children(twin);
  let at = 0;
  return retype(
    mapChildren(body, (child) => widened(child, others[at++] as Expr)),
    hull(body.type, twin.type),
  );
}

/** `bodies` has callees first. Gives the same without twins, and with each call of one sent to the one that stays. */
export function merged(bodies: ReadonlyMap<Func, Expr>, isRoot: (func: Func) => boolean): Map<Func, Expr> {
  const result = new Map<Func, Expr>();
  const standIns = new Map<Func, Func>();
  const byKey = new Map<string, Func>();
  const [spanNumber, funcNumber] = [numbering<Func["span"]>(), numbering<Func>()];
  const definitionOf = ({ name, span }: Func): string => `${spanNumber(span)} ${name}`;
  const specialisations = groupBy(bodies.keys(), definitionOf);
  const redirect = (expr: Expr): Expr => {
    const func = expr.kind === "call" && standIns.get(expr.func);
    return func && expr.kind === "call" ? { ...expr, func } : expr;
  };
  const keyOf = (func: Func, body: Expr): string => {
    const variableNumber = numbering<Variable | undefined>();
    const number = (thing: Variable | Func | undefined): number =>
      thing && "params" in thing ? funcNumber(thing) : variableNumber(thing);
    const signature = [func.params.map((param) => [number(param), shapeOf(param.type)]), shapeOf(func.result)];
    const steps = stepsOf(body).map((expr) => [
      expr.kind,
      shapeOf(expr.type),
      children(expr).length,
      stepKey(expr, number),
    ]);
    return spelled([definitionOf(func), signature, steps]);
  };

  for (const [func, written] of bodies) {
    const body = standIns.size > 0 ? rewriteAll(written, redirect) : written;
    const hasTwins = !isRoot(func) && specialisations.get(definitionOf(func))?.length !== 1;
    const key = hasTwins ? keyOf(func, body) : undefined;
    const first = key === undefined ? undefined : byKey.get(key);
    if (first) {
      standIns.set(func, first);
      result.set(first, widened(result.get(first) as Expr, body));
    } else {
      if (key !== undefined) byKey.set(key, func);
      result.set(func, body);
    }
  }
  return result;
}
