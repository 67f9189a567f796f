import { MAX_SCALE, WIDE_PLACES } from "../limits.ts";
import { decimalText } from "./describe.ts";
import type { Type } from "./type.ts";

/**
 * The primitives on wide numbers, each one helper of that name in every target. A result is the exact one, rounded
 * half to even to 34 digits and at most 360 places; one of 1e6145 or more in size is ±1e6145. No divisor is 0.
 * `scale` and `places` are constant integers.
 */
const WIDE_OPS = [
  /** (integer, scale): that count of 10^-scale. */
  "widen",
  /**
   * (x, scale): x as a count of 10^-scale, held within 2^53. Between two counts it is the odd one, which stands
   * where x does among all even counts.
   */
  "narrow",
  "wideAdd",
  "wideSubtract",
  "wideMultiply",
  "wideDivide",
  /** The remainder, which has the divisor's sign. */
  "wideModulo",
  /**
   * (x, integer): squares and multiplies from the exponent's highest bit, to 50 digits at each step, and then takes
   * the reciprocal if the exponent is negative. x is not 0 then. A result that is too large may have either sign.
   */
  "widePower",
  /** The square root of a number that is not negative. */
  "wideRoot",
  /** (x, places), half to even and toward minus infinity. */
  "wideRound",
  "wideFloor",
  /** Text of the form `-?digits[.digits]` or `-?.digits` as a number, or else null. */
  "wideParse",
] as const;

export type WideOp = (typeof WIDE_OPS)[number];

export const isWideOp = (op: string): op is WideOp => (WIDE_OPS as readonly string[]).includes(op);

/** A wide value as plain decimal text. */
export const wideText = (value: bigint): string => decimalText(value, WIDE_PLACES);

const SHORT_STEP = 10n ** BigInt(WIDE_PLACES - MAX_SCALE);

/** A wide value as `coefficient * 10^exponent`, with the fewest digits. */
export function wideParts(value: bigint): { coefficient: bigint; exponent: number } {
  // Most values are short, and spelling out hundreds of zeros is slow.
  const dropped = value % SHORT_STEP === 0n ? WIDE_PLACES - MAX_SCALE : 0;
  const text = String(dropped > 0 ? value / SHORT_STEP : value);
  let end = text.length;
  while (end > 1 && text[end - 1] === "0") end--;
  return {
    coefficient: BigInt(text.slice(0, end)),
    exponent: value === 0n ? 0 : text.length - end + dropped - WIDE_PLACES,
  };
}

/** Whether a result of this type may hold a number that no double can. */
export function mayBeTooLarge(type: Type): boolean {
  if (type.kind === "record") return type.fields.some((field) => mayBeTooLarge(field.type));
  return "item" in type ? mayBeTooLarge(type.item) : type.kind === "wide" && type.max - type.min === Infinity;
}

/** What every target says of such a result. */
export const TOO_LARGE = "the result is too large for a JSON number";

/** A wide value as digits and an exponent. */
export function wideSpelling(value: bigint): string {
  const { coefficient, exponent } = wideParts(value);
  return `${coefficient}e${exponent}`;
}

/** The operands with which `widen` gives a wide value, if it is short enough for that. */
export function asWidened(value: bigint): [count: number, scale: number] | undefined {
  const scale = Math.max(0, -wideParts(value).exponent);
  const count = Number(value / 10n ** BigInt(WIDE_PLACES - scale));
  return scale <= MAX_SCALE && Number.isSafeInteger(count) ? [count, scale] : undefined;
}
