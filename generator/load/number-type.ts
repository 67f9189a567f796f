import { Fault } from "../diagnostic.ts";
import { floorDivide, least } from "../interpret/integers.ts";
import { MAX_EPOCH_MS } from "../interpret/temporal.ts";
import { boundAbove, boundBelow, wideOf, wideStep } from "../interpret/wide.ts";
import { decimalText } from "../ir/describe.ts";
import { child, type Node, numberAt } from "../ir/tree.ts";
import { ANY_WIDE, type NumberType, numberType, type WideType } from "../ir/type.ts";
import { wideParts } from "../ir/wide.ts";
import { DEFAULT_SCALE, MAX_SCALE, magnitudeLimit, WIDE_PLACES } from "../limits.ts";

const ENDS = {
  low: { sign: -1n, keys: ["minimum", "exclusiveMinimum"] },
  high: { sign: 1n, keys: ["maximum", "exclusiveMaximum"] },
} as const;

/** The furthest count of 10^-scale that the keywords of one end allow, and `limit` too if there is one. */
function endOf(node: Node, end: keyof typeof ENDS, scale: number, limit?: number): bigint | undefined {
  const { sign, keys } = ENDS[end];
  const outward = keys.flatMap((key, isExclusive) => {
    const bound = numberAt(node, key);
    if (bound === undefined || !Number.isFinite(bound)) return [];
    return [floorDivide(sign * wideOf(bound) - BigInt(isExclusive), wideStep(scale))];
  });
  if (limit !== undefined) outward.push(sign * BigInt(limit));
  return outward.length > 0 ? sign * outward.reduce(least) : undefined;
}

function listedCounts(node: Node, listed: readonly number[], scale: number): bigint[] {
  const counts = listed.map((value) => {
    if (wideOf(value) % wideStep(scale) !== 0n)
      throw new Fault(node.span, `${value} has more than ${scale} places`, "raise x-scale");
    return wideOf(value) / wideStep(scale);
  });
  return [...new Set(counts)].sort((a, b) => Number(a - b));
}

/** Inputs are doubles, so each bound is the furthest double inside the range. */
function wideType(low: bigint | undefined, high: bigint | undefined, scale: number): WideType {
  const min = low === undefined ? -Infinity : boundAbove(low * wideStep(scale));
  const max = high === undefined ? Infinity : boundBelow(high * wideStep(scale));
  return { ...ANY_WIDE, scale, min, max };
}

/** A number with `multipleOf` has the places of that, and is not rounded, unless `x-scale` says that it is. */
function readMultiple(node: Node, whole: boolean, of: number, listed: readonly number[] | undefined): NumberType {
  const written = numberAt(node, "x-scale");
  const scale = whole ? 0 : (written ?? Math.min(MAX_SCALE, Math.max(0, -wideParts(wideOf(of)).exponent)));
  const limit = magnitudeLimit(scale);
  const step = wideOf(of) / wideStep(scale);
  if (step * wideStep(scale) !== wideOf(of) || step > limit) {
    const help = `write a multiple of ${decimalText(1, scale)}, or change the type or its x-scale`;
    throw new Fault(child(node, "multipleOf")?.span ?? node.span, `a step of ${of} does not fit this type`, help);
  }
  const low = -floorDivide(-(endOf(node, "low", scale, -limit) as bigint), step) * step;
  const high = floorDivide(endOf(node, "high", scale, limit) as bigint, step) * step;
  const values =
    listed && listedCounts(node, listed, scale).filter((one) => one >= low && one <= high && one % step === 0n);
  const [min, max] = values ? [values[0] ?? 1n, values.at(-1) ?? 0n] : [low, high];
  if (min > max) throw new Fault(node.span, `no multiple of ${of} fits this schema`, "widen its range");
  return {
    ...numberType(Number(min), Number(max), scale),
    values: values?.map(Number),
    excess: whole || written === undefined ? "refuse" : "half-even",
    step: step > 1n && !values ? Number(step) : undefined,
  };
}

/** The type of a schema for numbers: a scaled integer if one can hold all of its range, and else a wide number. */
export function readNumber(node: Node, whole: boolean, listed: readonly number[] | undefined): NumberType | WideType {
  const multipleOf = numberAt(node, "multipleOf");
  if (multipleOf !== undefined) return readMultiple(node, whole, multipleOf, listed);
  const isEpoch = child(node, "format") !== undefined;
  const isClosed = listed || Object.values(ENDS).every(({ keys }) => keys.some((key) => child(node, key)));
  const scale = whole ? 0 : isEpoch ? 3 : (numberAt(node, "x-scale") ?? (isClosed ? DEFAULT_SCALE : WIDE_PLACES));
  const measured = whole || child(node, "x-scale") ? {} : { measured: true };
  // Past this, JSON does not keep neighbouring integers apart.
  const limit = magnitudeLimit(scale);
  const [lowest, highest] = isEpoch ? [0, MAX_EPOCH_MS] : whole && !listed ? [-limit, limit] : [];
  const [low, high] = [endOf(node, "low", scale, lowest), endOf(node, "high", scale, highest)];
  const values =
    listed && listedCounts(node, listed, scale).filter((one) => one >= (low ?? one) && one <= (high ?? one));
  const [min, max] = values ? [values[0] ?? 1n, values.at(-1) ?? 0n] : [low, high];
  if (min !== undefined && max !== undefined && min > max)
    throw new Fault(node.span, "no number fits this range", "put the minimum below the maximum");
  if (min !== undefined && max !== undefined && min >= -limit && max <= limit) {
    const excess = whole ? "refuse" : isEpoch ? "floor" : "half-even";
    return { ...numberType(Number(min), Number(max), scale), values: values?.map(Number), excess, ...measured };
  }
  if (!values) return { ...wideType(min, max, scale), ...measured };
  const message = `at ${scale} places a listed number stays within ±${decimalText(limit, scale)}`;
  throw new Fault(node.span, message, scale > 0 ? 'lower "x-scale"' : "list long identifiers as text");
}
