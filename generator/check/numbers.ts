import Big from "big.js";
import { Fault, type Span } from "../diagnostic.ts";
import { divideHalfEven, floorDivide } from "../interpret/ops.ts";
import { compare, integer, isLiteral, literal, op, retype, share, TRUE } from "../ir/build.ts";
import { decimalText } from "../ir/describe.ts";
import type { Expr, Literal } from "../ir/expr.ts";
import { type NumberType, numberType, type OrderedType, type Type } from "../ir/type.ts";
import { DEFAULT_SCALE, MAX_SCALE, magnitudeLimit } from "../limits.ts";
import { nameFor, nullIf } from "./nulls.ts";

// Exact decimal arithmetic on non-null operands, with the range of every step. A temporal counts as a whole number.

export const scaleOf = (type: Type): number => (type.kind === "number" ? type.scale : 0);

export function ends(type: Type): [bigint, bigint] {
  const { min, max } = type as OrderedType;
  return [BigInt(min), BigInt(max)];
}

const power = (exponent: number): bigint => 10n ** BigInt(exponent);
const corners = (a: readonly bigint[], b: readonly bigint[], step: (x: bigint, y: bigint) => bigint): bigint[] =>
  a.flatMap((x) => b.map((y) => step(x, y)));

const STEPS = {
  add: (x: bigint, y: bigint): bigint => x + y,
  subtract: (x: bigint, y: bigint): bigint => x - y,
  least: (x: bigint, y: bigint): bigint => (x < y ? x : y),
  greatest: (x: bigint, y: bigint): bigint => (x > y ? x : y),
};

function overflow(span: Span, why: string, places: number): Fault {
  const help = "narrow the ranges or lower the x-scale of its inputs, or round it: decimal(a * b, 2)";
  return new Fault(span, `this step could overflow: ${why}`, help, { code: "overflow", places });
}

/** The type that spans `reached`. This is the overflow proof: every step's type is made here. */
export function spanning(reached: readonly bigint[], scale: number, span: Span): NumberType {
  const min = reached.reduce(STEPS.least);
  const max = reached.reduce(STEPS.greatest);
  if (scale > MAX_SCALE) throw overflow(span, `it has ${scale} places, over ${MAX_SCALE}`, scale);
  const worst = -min > max ? min : max;
  const limit = magnitudeLimit(Math.max(scale, 0));
  if (worst > limit || worst < -limit) {
    const [value, most] = [worst, limit].map((units) => decimalText(units, Math.max(scale, 0)));
    throw overflow(span, `it can reach ${value}, and at ${scale} places the limit is ±${most}`, scale);
  }
  return numberType(Number(min), Number(max), scale);
}

export function numberLiteral(digits: string, span: Span): Literal {
  if (/^\d{1,15}$/.test(digits)) return integer(Number(digits));
  const value = new Big(digits);
  const scale = Math.max(0, value.c.length - 1 - value.e);
  const units = scale <= MAX_SCALE && value.e < 16 ? value.times(10 ** scale).toNumber() + 0 : Infinity;
  if (Math.abs(units) > magnitudeLimit(scale)) {
    throw new Fault(span, "this number has too many digits to be held exactly", "use at most 15 digits");
  }
  return literal(units, numberType(units, units, scale));
}

const powerOfTen = (exponent: number, span: Span): Expr => integer(spanning([power(exponent)], 0, span).max);

export type Rounding = "half-even" | "floor" | "ceiling";

export function negate(a: Expr): Expr {
  const type = a.type as OrderedType;
  const range = { min: 0 - type.max, max: 0 - type.min };
  return op("negate", type.kind === "number" ? numberType(range.min, range.max, type.scale) : { ...type, ...range }, a);
}

/** The same number at another scale, which may be negative for a moment. */
export function rescale(a: Expr, scale: number, span: Span, rounding: Rounding = "half-even"): Expr {
  const shift = scale - scaleOf(a.type);
  if (shift === 0) return a;
  const factor = power(Math.abs(shift));
  const by = powerOfTen(Math.abs(shift), span);
  const type = (step: (end: bigint) => bigint): NumberType => spanning(ends(a.type).map(step), scale, span);
  if (shift > 0)
    return op(
      "multiply",
      type((end) => end * factor),
      a,
      by,
    );
  if (rounding === "ceiling") return negate(rescale(negate(a), scale, span, "floor"));
  if (rounding === "floor")
    return op(
      "floorDivide",
      type((end) => floorDivide(end, factor)),
      a,
      by,
    );
  return op(
    "mulDiv",
    type((end) => divideHalfEven(end, factor)),
    a,
    integer(1),
    by,
  );
}

/** Rounded to at most `places`. */
export function round(a: Expr, places: number, span: Span, rounding: Rounding = "half-even"): Expr {
  if (places >= scaleOf(a.type)) return a;
  return rescale(rescale(a, places, span, rounding), Math.max(places, 0), span);
}

export function align(a: Expr, b: Expr, span: Span): [Expr, Expr, number] {
  const scale = Math.max(scaleOf(a.type), scaleOf(b.type));
  return [rescale(a, scale, span), rescale(b, scale, span), scale];
}

export function combine(name: keyof typeof STEPS, left: Expr, right: Expr, span: Span): Expr {
  const [a, b, scale] = align(left, right, span);
  const type = spanning(corners(ends(a.type), ends(b.type), STEPS[name]), scale, span);
  if (isLiteral(b, 0) && (name === "add" || name === "subtract")) return retype(a, type);
  return op(name, type, a, b);
}

/** Exact, or with `places` rounded once. */
export function multiply(a: Expr, b: Expr, span: Span, places = Infinity): Expr {
  const scale = scaleOf(a.type) + scaleOf(b.type);
  const products = corners(ends(a.type), ends(b.type), (x, y) => x * y);
  if (places >= scale) return op("multiply", spanning(products, scale, span), a, b);
  const divisor = powerOfTen(scale - places, span);
  const type = spanning(
    products.map((end) => divideHalfEven(end, power(scale - places))),
    places,
    span,
  );
  return op("mulDiv", type, a, b, divisor);
}

/** Null if `divisor` is 0, and else what `use` makes of it. `extremes` are the divisors that give extreme results. */
function dividingBy(divisor: Expr, use: (divisor: Expr, extremes: readonly bigint[]) => Expr): Expr {
  const [min, max] = ends(divisor.type);
  const extremes = [min, max, -1n, 1n].filter((end) => end !== 0n && end >= min && end <= max);
  if (min > 0n || max < 0n) return use(divisor, extremes);
  return share(divisor, nameFor(divisor), (held) => {
    const isZero = extremes.length === 0 ? TRUE : compare("=", held, retype(integer(0), held.type));
    return nullIf(isZero, () => use(held, extremes));
  });
}

/** Rounded half to even. */
export function divide(a: Expr, b: Expr, span: Span, places?: number): Expr {
  const scale = places ?? Math.max(DEFAULT_SCALE, scaleOf(a.type), scaleOf(b.type));
  const shift = scale + scaleOf(b.type) - scaleOf(a.type);
  const early = Math.max(0, shift - MAX_SCALE);
  const dividend = rescale(a, scaleOf(a.type) + early, span);
  const factor = Math.max(0, shift - early);
  return dividingBy(rescale(b, scaleOf(b.type) + Math.max(0, -shift), span), (divisor, extremes) => {
    // A divisor that was scaled up moves in larger steps, so it is never as near to 0 as 1.
    const step = power(Math.max(0, -shift));
    const nearest = extremes.map((end) => (end === 1n || end === -1n ? end * step : end));
    const reached = corners(ends(dividend.type), nearest, (x, y) => divideHalfEven(x * power(factor), y));
    return op("mulDiv", spanning(reached, scale, span), dividend, powerOfTen(factor, span), divisor);
  });
}

export function modulo(left: Expr, right: Expr, span: Span): Expr {
  const [a, b, scale] = align(left, right, span);
  const reached = [0n, ...ends(b.type).map((end) => (end > 0n ? end - 1n : end < 0n ? end + 1n : 0n))];
  return dividingBy(b, (divisor) => op("modulo", spanning(reached, scale, span), a, divisor));
}

/** A whole number by a positive constant, rounded down. */
export function quotient(a: Expr, divisor: number, span: Span): Expr {
  const type = spanning(
    ends(a.type).map((end) => floorDivide(end, BigInt(divisor))),
    0,
    span,
  );
  return divisor === 1 ? retype(a, type) : op("floorDivide", type, a, integer(divisor));
}

export function absolute(a: Expr): Expr {
  const { min, max } = a.type as OrderedType;
  const range = { min: Math.max(0, min, 0 - max), max: Math.max(max, 0 - min) };
  return op(
    "abs",
    a.type.kind === "number" ? numberType(range.min, range.max, a.type.scale) : { ...a.type, ...range },
    a,
  );
}
