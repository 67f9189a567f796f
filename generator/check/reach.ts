import { Fault, type Span } from "../diagnostic.ts";
import { floorDivide, greatest, least, tenTo } from "../interpret/integers.ts";
import { boundAbove, boundBelow, wideEnds, wideStep } from "../interpret/wide.ts";
import { isNumeric, type NumberType, numberType, type OrderedType, type Type, type WideType } from "../ir/type.ts";
import { MAX_SCALE, magnitudeLimit, WIDE_PLACES } from "../limits.ts";

// The range of each step, as counts of its last place. It decides whether a scaled integer can hold the result.

/** The most places that a value can have. A temporal counts as a whole number. */
export const scaleOf = (type: Type): number => (isNumeric(type) ? type.scale : 0);

/** The least and the greatest value, as counts of 10^-scale. The scale is the type's own or a finer one. */
export function ends(type: Type, scale = scaleOf(type)): [bigint, bigint] {
  const { min, max } = type as OrderedType;
  const own = type.kind === "wide" ? wideEnds(type).map((end) => end / wideStep(type.scale)) : [min, max];
  return own.map((end) => BigInt(end) * tenTo(scale - scaleOf(type))) as [bigint, bigint];
}

export const corners = <A, B>(a: readonly A[], b: readonly B[], step: (x: A, y: B) => bigint): bigint[] =>
  a.flatMap((x) => b.map((y) => step(x, y)));

/** The type of scaled integers that spans `reached`, if there is one. This is the proof that no step overflows. */
export function fitting(reached: readonly bigint[], scale: number): NumberType | undefined {
  const [min, max] = [reached.reduce(least), reached.reduce(greatest)];
  const limit = magnitudeLimit(Math.max(scale, 0));
  return scale <= MAX_SCALE && min >= -limit && max <= limit ? numberType(Number(min), Number(max), scale) : undefined;
}

/** The same for a step on dates, times or durations, which have no wide form. */
export function spanning(reached: readonly bigint[], scale: number, span: Span): NumberType {
  const type = fitting(reached, scale);
  if (type) return type;
  const help = "narrow the ranges of its inputs, or bound them with min and max";
  throw new Fault(span, "this date, time or duration could be too large to hold", help, { code: "overflow" });
}

/** The wide type that spans `reached`, which may have more places than a wide number does. */
export function wideOver(reached: readonly bigint[], scale: number): WideType {
  const below = (count: bigint): bigint =>
    scale > WIDE_PLACES ? floorDivide(count, tenTo(scale - WIDE_PLACES)) : count * wideStep(scale);
  const [min, max] = [boundBelow(below(reached.reduce(least))), boundAbove(-below(-reached.reduce(greatest)))];
  return { kind: "wide", nullable: false, scale: Math.max(0, Math.min(scale, WIDE_PLACES)), min, max };
}
