import type { Value, WideType } from "../ir/type.ts";
import { type WideOp, wideParts, wideSpelling } from "../ir/wide.ts";
import { POWER_DIGITS, WIDE_DIGITS, WIDE_MAGNITUDE, WIDE_PLACES } from "../limits.ts";
import { divideHalfEven, floorDivide, tenTo } from "./integers.ts";

// Wide numbers, each a count of 10^-WIDE_PLACES.

export const WIDE_ONE = tenTo(WIDE_PLACES);
export const MAX_COUNT = BigInt(Number.MAX_SAFE_INTEGER);
export const WIDE_MAX = tenTo(WIDE_PLACES + WIDE_MAGNITUDE);

/** The size of the last of so many places. */
export const wideStep = (places: number): bigint => tenTo(WIDE_PLACES - places);

const size = (value: bigint): bigint => (value < 0n ? -value : value);
const digitsOf = (value: bigint): number => String(size(value)).length;
const clamped = (value: bigint, limit: bigint): bigint => (value > limit ? limit : value < -limit ? -limit : value);

/** The wide number nearest to a fraction of counts. */
export function nearestWide(count: bigint, divisor = 1n): bigint {
  const step = tenTo(Math.max(0, digitsOf(count / divisor) - WIDE_DIGITS));
  return clamped(divideHalfEven(count, divisor * step) * step, WIDE_MAX);
}

/** The wide number nearest to `numerator / denominator * 10^exponent`. */
function nearestScaled(numerator: bigint, denominator: bigint, exponent: number): bigint {
  const magnitude = digitsOf(numerator) - digitsOf(denominator) + exponent;
  if (numerator === 0n || magnitude < -WIDE_PLACES - 2) return 0n;
  if (magnitude > WIDE_MAGNITUDE) return numerator < 0n === denominator < 0n ? WIDE_MAX : -WIDE_MAX;
  const shift = exponent + WIDE_PLACES;
  return nearestWide(numerator * tenTo(Math.max(0, shift)), denominator * tenTo(Math.max(0, -shift)));
}

/** From a decimal spelling, which may have an exponent. A double is taken at its shortest spelling. */
export function wideOf(spelled: number | string): bigint {
  const [mantissa = "", exponent = "0"] = String(spelled).toLowerCase().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return nearestScaled(BigInt(whole + fraction), 1n, Number(exponent) - fraction.length);
}

/** The nearest double, which is infinite for a number that is too large. */
export function doubleOf(value: bigint): number {
  if (size(value) > tenTo(WIDE_PLACES + 309)) return value < 0n ? -Infinity : Infinity;
  return Number(wideSpelling(value)) + 0;
}

/** A bound of a wide type that is at most `value`. */
export function boundBelow(value: bigint): number {
  const near = doubleOf(value);
  if (value > 0n && near < 2 * Number.MIN_VALUE) return Number.MIN_VALUE;
  if (near === -Infinity || (near !== Infinity && wideOf(near) <= value)) return near;
  if (near === 0) return -Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(near).buffer);
  bits[0] = (bits[0] as bigint) + (near > 0 ? -1n : 1n);
  return new Float64Array(bits.buffer)[0] as number;
}

export const boundAbove = (value: bigint): number => 0 - boundBelow(-value);

const lowestFor = (bound: number): bigint =>
  bound === -Infinity ? -WIDE_MAX : bound === Number.MIN_VALUE ? 1n : wideOf(bound);

/** The least and the greatest value of a type. */
export function wideEnds({ min, max, scale }: WideType): [bigint, bigint] {
  const lowest = (bound: number): bigint => {
    const value = lowestFor(bound);
    return bound === -Infinity ? value : -floorDivide(-value, wideStep(scale)) * wideStep(scale);
  };
  return [lowest(min), -lowest(-max)];
}

function power(base: bigint, exponent: number): bigint {
  const factor = wideParts(base);
  let [coefficient, shift] = [1n, 0];
  const times = (other: bigint, otherShift: number): void => {
    const excess = Math.max(0, digitsOf(coefficient * other) - POWER_DIGITS);
    [coefficient, shift] = [divideHalfEven(coefficient * other, tenTo(excess)), shift + otherShift + excess];
  };
  for (const bit of Math.abs(exponent).toString(2)) {
    times(coefficient, shift);
    if (bit === "1") times(factor.coefficient, factor.exponent);
  }
  return exponent < 0 && base !== 0n ? nearestScaled(1n, coefficient, -shift) : nearestScaled(coefficient, 1n, shift);
}

function root(value: bigint): bigint {
  if (value <= 0n) return 0n;
  const square = value * WIDE_ONE;
  let whole = tenTo(Math.ceil(digitsOf(square) / 2));
  while (whole * whole > square) whole = (whole + square / whole) / 2n;
  // A root has far more than 34 digits here, so what is left over only has to count as more than nothing.
  return nearestWide(2n * whole + (whole * whole === square ? 0n : 1n), 2n);
}

/** It also gives a value where a divisor is 0, for those who work out steps that are never reached. */
export function applyWide(op: WideOp, args: readonly Value[]): Value {
  const [a, b] = args as readonly [bigint, bigint];
  const count = args[1] as number;
  switch (op) {
    case "widen":
      return BigInt(a) * wideStep(count);
    case "narrow": {
      const pair = 2n * wideStep(count);
      return Number(clamped(floorDivide(a, pair) - floorDivide(-a, pair), MAX_COUNT));
    }
    case "wideAdd":
      return nearestWide(a + b);
    case "wideSubtract":
      return nearestWide(a - b);
    case "wideMultiply":
      return nearestWide(a * b, WIDE_ONE);
    case "wideDivide":
      return b === 0n ? 0n : nearestWide(a * WIDE_ONE, b);
    case "wideModulo":
      return b === 0n ? 0n : nearestWide(a - floorDivide(a, b) * b);
    case "widePower":
      return power(a, count);
    case "wideRoot":
      return root(a);
    case "wideRound":
      return divideHalfEven(a, wideStep(count)) * wideStep(count);
    case "wideFloor":
      return floorDivide(a, wideStep(count)) * wideStep(count);
    case "wideParse":
      return /^-?(\d+(\.\d+)?|\.\d+)$/.test(args[0] as string) ? wideOf(args[0] as string) : null;
  }
}
