import { type Binding, bind, hold, integer, op, retype } from "../compose/build.ts";
import { nameFor } from "../compose/names.ts";
import type { Span } from "../diagnostic.ts";
import { divideHalfEven, floorDivide, tenTo } from "../interpret/integers.ts";
import type { Expr } from "../ir/expr.ts";
import { type NumberType, numberType } from "../ir/type.ts";
import { MAX_SCALE } from "../limits.ts";
import { compareOrdered } from "./compare.ts";
import { branch } from "./convert.ts";
import { absolute, combine, compareWithZero, multiply, negate, numberLiteral, stretched } from "./numbers.ts";
import { ends, fitting, scaleOf, spanning, wideOver } from "./reach.ts";
import { applyWidely, narrowTo, scaledOperands, widen } from "./wide.ts";

// Rounding of non-null numbers.

export type Rounding = "half-even" | "floor" | "ceiling";

const DIVIDE: Readonly<Record<Rounding, (a: bigint, b: bigint) => bigint>> = {
  "half-even": divideHalfEven,
  floor: floorDivide,
  ceiling: (a, b) => -floorDivide(-a, b),
};

/** A scaled integer's count, times a power of ten, if that fits. */
function shifted(a: Expr, shift: number): Expr | undefined {
  const type = shift <= MAX_SCALE && fitting(ends(a.type, scaleOf(a.type) + shift), 0);
  return !type ? undefined : shift === 0 ? a : op("multiply", type, a, integer(10 ** shift));
}

/** `a * b / c * 10^shift` on the counts of scaled integers, rounded to a count of `type`. Without `b` it is 1. */
function roundFraction(
  [a, b, c]: readonly [Expr, Expr | undefined, Expr],
  shift: number,
  type: NumberType,
  rounding: Rounding,
): Expr | undefined {
  const divisor = shifted(c, Math.max(0, -shift));
  if (rounding === "half-even") {
    const late = b ? 0 : Math.min(Math.max(0, shift), MAX_SCALE);
    const dividend = shifted(a, Math.max(0, shift) - late);
    return dividend && divisor && op("mulDiv", type, dividend, b ?? integer(10 ** late), divisor);
  }
  const dividend = b ? undefined : shifted(a, Math.max(0, shift));
  if (!dividend || !divisor) return undefined;
  if (rounding === "floor") return op("floorDivide", type, dividend, divisor);
  return negate(op("floorDivide", numberType(0 - type.max, 0 - type.min, type.scale), negate(dividend), divisor));
}

/**
 * The rounding in integers alone, of a scaled integer or of the product or quotient of two. Such a product has under
 * 34 digits, and such a quotient is never so near to a rounding's edge that its 34 digits cross it.
 */
function roundScaled(a: Expr, type: NumberType, rounding: Rounding): Expr | undefined {
  const [product, quotient] = [scaledOperands(a, "wideMultiply"), scaledOperands(a, "wideDivide")];
  const [first, second] = product ?? quotient ?? [a, integer(1)];
  if (first.type.kind === "wide") return undefined;
  const shift = type.scale - scaleOf(first.type) + (product ? -1 : 1) * scaleOf(second.type);
  return roundFraction(product ? [first, second, integer(1)] : [first, undefined, second], shift, type, rounding);
}

/** Rounded to at most `places`, which may be negative. */
export function round(a: Expr, places: number, span: Span, rounding: Rounding = "half-even"): Expr {
  const scale = scaleOf(a.type);
  if (places >= scale) return a;
  const reached = ends(a.type).map((end) => DIVIDE[rounding](end, tenTo(scale - places)));
  const type = fitting(reached, places);
  const scaled = type && roundScaled(a, type, rounding);
  if (scaled)
    return places < 0 ? multiply(retype(scaled, { ...type, scale: 0 }), integer(10 ** -places), span) : scaled;
  if (rounding === "ceiling") return negate(round(negate(a), places, span, "floor"));
  const name = rounding === "floor" ? "wideFloor" : "wideRound";
  return applyWidely(name, wideOver(reached, places), widen(a), integer(places));
}

/** A number as a scaled integer with just so many places, or else as a wide one with at most that many. */
export function atScale(a: Expr, scale: number, span: Span, rounding: Rounding = "half-even"): Expr {
  const rounded = round(a, scale, span, rounding);
  const type = fitting(ends(rounded.type, scale), scale);
  if (!type) return widen(rounded);
  return stretched(rounded, scale) ?? narrowTo(rounded, type);
}

/** The same, for the count of a date, time or duration. */
export function rescale(a: Expr, scale: number, span: Span, rounding: Rounding = "half-even"): Expr {
  const result = atScale(a, scale, span, rounding);
  return retype(result, spanning(ends(result.type, scale), scale, span));
}

/** `up` is away from zero, and `down` toward it. */
export type RoundingBySize = "up" | "down" | "half up" | "half down";

function roundSize(size: Expr, places: number, rounding: RoundingBySize, span: Span): Expr {
  if (rounding === "up" || rounding === "down")
    return round(size, places, span, rounding === "up" ? "ceiling" : "floor");
  const half = numberLiteral(`5e${-places - 1}`, span);
  const leaning = combine(rounding === "half up" ? "add" : "subtract", size, half, span);
  if (leaning.type.kind !== "wide") return round(leaning, places, span, rounding === "half up" ? "floor" : "ceiling");
  // That sum could need a 35th digit.
  const bindings: Binding[] = [];
  const held = hold(bindings, size, nameFor(size));
  const below = hold(bindings, round(held, places, span, "floor"), "below");
  const isUp = compareOrdered(rounding === "half up" ? ">=" : ">", combine("subtract", held, below, span), half, span);
  return bind(bindings, branch(isUp, round(held, places, span, "ceiling"), below, span));
}

/** Rounds the magnitude and keeps the sign. */
export function roundBySize(a: Expr, places: number, rounding: RoundingBySize, span: Span): Expr {
  if (places >= scaleOf(a.type)) return a;
  if (ends(a.type)[0] >= 0n) return roundSize(a, places, rounding, span);
  const bindings: Binding[] = [];
  const held = hold(bindings, a, nameFor(a));
  const rounded = hold(bindings, roundSize(absolute(held), places, rounding, span), "rounded");
  return bind(bindings, branch(compareWithZero("<", held), negate(rounded), rounded, span));
}
