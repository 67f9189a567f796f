import Big from "big.js";
import {
  type Binding,
  bind,
  choose,
  compare,
  hold,
  integer,
  isLiteral,
  op,
  retype,
  share,
  TRUE,
} from "../compose/build.ts";
import { nameFor } from "../compose/names.ts";
import { nullIf } from "../compose/nulls.ts";
import { Fault, type Span } from "../diagnostic.ts";
import { floorDivide, greatest, least, tenTo } from "../interpret/integers.ts";
import { applyWide, WIDE_ONE, wideOf } from "../interpret/wide.ts";
import type { Comparison, Expr, Literal } from "../ir/expr.ts";
import { type NumberType, numberType, type OrderedType, type Type } from "../ir/type.ts";
import { WIDE_DIGITS, WIDE_MAGNITUDE, WIDE_PLACES } from "../limits.ts";
import { corners, ends, fitting, scaleOf, spanning, wideOver } from "./reach.ts";
import { applyWidely, constantNumber, settled, widen } from "./wide.ts";

// Arithmetic on non-null operands: on scaled integers where they are proven to be exact, and else on wide numbers.
// A temporal counts as a whole number.

const STEPS = {
  add: (x: bigint, y: bigint): bigint => x + y,
  subtract: (x: bigint, y: bigint): bigint => x - y,
  least,
  greatest,
};

export function numberLiteral(digits: string, span: Span): Literal {
  if (/^\d{1,15}$/.test(digits)) return integer(Number(digits));
  const { c: figures, e: magnitude } = new Big(digits);
  const places = Math.min(figures.length, WIDE_DIGITS) - 1 - magnitude;
  if (magnitude >= WIDE_MAGNITUDE || places > WIDE_PLACES) {
    const help = `write one below 1e${WIDE_MAGNITUDE}, with at most ${WIDE_PLACES} places`;
    throw new Fault(span, `this number is too ${magnitude > 0 ? "large" : "small"} to be held`, help);
  }
  return constantNumber(wideOf(digits));
}

/** What is worked out from a named constant alone is still known by that name. */
export function namedAfter(source: Expr, result: Expr): Expr {
  if (source.kind !== "literal" || source.name === undefined || result.kind !== "literal") return result;
  const isTurned = Number(source.value) * Number(result.value) < 0;
  return { ...result, name: source.name, isOpposite: isTurned !== Boolean(source.isOpposite) };
}

/** A scaled integer with more places, if it is one and stays one. */
export function stretched(a: Expr, scale: number): Expr | undefined {
  if (a.type.kind === "wide") return undefined;
  const shift = scale - scaleOf(a.type);
  if (shift === 0) return a;
  const type = fitting(ends(a.type, scale), scale);
  return type && namedAfter(a, op("multiply", type, a, integer(10 ** shift)));
}

/** A temporal's count as a plain number, on which a step may be wide. */
export const asNumber = (a: Expr): Expr =>
  a.type.kind === "temporal" ? retype(a, numberType(a.type.min, a.type.max)) : a;

/** Compares a number of either kind with 0. */
export const compareWithZero = (comparison: Comparison, a: Expr): Expr =>
  compare(comparison, a, a.type.kind === "wide" ? widen(integer(0)) : retype(integer(0), a.type));

/** The type of a value of this one, in another range. */
function ranged(type: Type, min: number, max: number): Type {
  return type.kind === "number" ? numberType(min, max, type.scale) : ({ ...type, name: undefined, min, max } as Type);
}

export function negate(a: Expr): Expr {
  const { min, max } = a.type as OrderedType;
  const type = ranged(a.type, 0 - max, 0 - min);
  return type.kind === "wide" ? op("wideSubtract", type, widen(integer(0)), a) : namedAfter(a, op("negate", type, a));
}

export function absolute(a: Expr): Expr {
  const { min, max } = a.type as OrderedType;
  const type = ranged(a.type, Math.max(0, min, 0 - max), Math.max(max, 0 - min));
  if (min >= 0) return retype(a, type);
  if (type.kind !== "wide") return op("abs", type, a);
  return share(a, nameFor(a), (held) => choose(compareWithZero("<", held), negate(held), held, type));
}

/** The result's type as a scaled integer, which a step on a temporal has to have. */
function scaledType(operands: readonly Expr[], reached: bigint[], scale: number, span: Span): NumberType | undefined {
  return operands.some(({ type }) => type.kind === "temporal")
    ? spanning(reached, scale, span)
    : fitting(reached, scale);
}

export function combine(name: keyof typeof STEPS, left: Expr, right: Expr, span: Span): Expr {
  const scale = Math.max(scaleOf(left.type), scaleOf(right.type));
  const reached = corners(ends(left.type, scale), ends(right.type, scale), STEPS[name]);
  const type = scaledType([left, right], reached, scale, span);
  const [a, b] = [stretched(settled(left), scale), stretched(settled(right), scale)];
  const isSum = name === "add" || name === "subtract";
  if (type && a && b) return isSum && isLiteral(b, 0) ? retype(a, type) : op(name, type, a, b);
  const wide = wideOver(reached, scale);
  if (isSum) return applyWidely(name === "add" ? "wideAdd" : "wideSubtract", wide, widen(left), widen(right));
  const bindings: Binding[] = [];
  const [first, second] = [left, right].map((one) => hold(bindings, widen(one), nameFor(one))) as [Expr, Expr];
  return settled(bind(bindings, choose(compare(name === "least" ? "<=" : ">=", first, second), first, second, wide)));
}

/** Whether both read one variable or field, so that their product is a square. */
function isSameRead(a: Expr, b: Expr): boolean {
  if (a.kind === "field" && b.kind === "field") return a.index === b.index && isSameRead(a.of, b.of);
  if (a.kind === "op" && b.kind === "op")
    return a.op === "unwrap" && b.op === "unwrap" && isSameRead(a.args[0] as Expr, b.args[0] as Expr);
  return a.kind === "variable" && b.kind === "variable" && a.variable === b.variable;
}

export function multiply(left: Expr, right: Expr, span: Span): Expr {
  const [a, b] = [settled(left), settled(right)];
  const scale = scaleOf(a.type) + scaleOf(b.type);
  const isSquare = isSameRead(left, right);
  const reached = corners(ends(a.type), ends(b.type), (x, y) => (isSquare ? greatest(0n, x * y) : x * y));
  const type = scaledType([a, b], reached, scale, span);
  if (type && a.type.kind !== "wide" && b.type.kind !== "wide")
    return isLiteral(b, 1) ? retype(a, type) : op("multiply", type, a, b);
  return applyWidely("wideMultiply", wideOver(reached, scale), widen(left), widen(right));
}

/** Null if `divisor` is 0, and else what `use` makes of it. `extremes` are the divisors that give extreme results. */
function dividingBy(divisor: Expr, use: (divisor: Expr, extremes: readonly bigint[]) => Expr): Expr {
  const [min, max] = ends(divisor.type);
  const extremes = [min, max, -1n, 1n].filter((end) => end !== 0n && end >= min && end <= max);
  if (min > 0n || max < 0n) return use(divisor, extremes);
  return share(divisor, nameFor(divisor), (held) =>
    nullIf(extremes.length === 0 ? TRUE : compareWithZero("=", held), () => use(held, extremes)),
  );
}

/** One over a constant, if that is a decimal which ends. */
function reciprocal(divisor: Expr): Expr | undefined {
  if (divisor.kind !== "literal") return undefined;
  const value = (widen(divisor) as Literal).value as bigint;
  const inverse = applyWide("wideDivide", [WIDE_ONE, value]) as bigint;
  return inverse * value === WIDE_ONE * WIDE_ONE ? constantNumber(inverse) : undefined;
}

export function divide(a: Expr, b: Expr, span: Span): Expr {
  const factor = reciprocal(b);
  const product = factor && multiply(asNumber(a), factor, span);
  // A quotient of scaled integers that is wide stays a quotient, which can be rounded or compared in integers.
  if (product && (product.type.kind !== "wide" || a.type.kind === "wide")) {
    // Whether a quotient's type is whole does not hang on its divisor's value.
    return (scaleOf(product.type) === 0 && stretched(product, 1)) || product;
  }
  return dividingBy(b, (divisor, extremes) => {
    const largest = extremes.map((end) => (end < 0n ? -end : end)).reduce(greatest);
    // The smallest quotient but 0 starts no further right than this, less its own digits.
    const scale = Math.min(
      WIDE_PLACES,
      Math.max(0, scaleOf(a.type) + String(largest).length - scaleOf(b.type)) + WIDE_DIGITS,
    );
    const dividends = ends(a.type).map((end) => end * tenTo(scale + scaleOf(b.type) - scaleOf(a.type)));
    const reached = [floorDivide, (x: bigint, y: bigint): bigint => -floorDivide(-x, y)].flatMap((step) =>
      corners(dividends, extremes, step),
    );
    return applyWidely("wideDivide", wideOver(reached, scale), widen(a), widen(divisor));
  });
}

export function modulo(left: Expr, right: Expr, span: Span): Expr {
  const scale = Math.max(scaleOf(left.type), scaleOf(right.type));
  const reached = [0n, ...ends(right.type, scale).map((end) => (end > 0n ? end - 1n : end < 0n ? end + 1n : 0n))];
  const [a, b, type] = [
    stretched(left, scale),
    stretched(right, scale),
    scaledType([left, right], reached, scale, span),
  ];
  if (a && b && type) return dividingBy(b, (divisor) => op("modulo", type, a, divisor));
  return dividingBy(right, (divisor) =>
    applyWidely("wideModulo", wideOver(reached, scale), widen(left), widen(divisor)),
  );
}

/** A whole number by a positive constant, rounded down. */
export function quotient(a: Expr, divisor: number, span: Span): Expr {
  const { min, max } = spanning(ends(a.type), 0, span);
  const type = numberType(Math.floor(min / divisor) + 0, Math.floor(max / divisor) + 0);
  return divisor === 1 ? retype(a, type) : op("floorDivide", type, a, integer(divisor));
}
