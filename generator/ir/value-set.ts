import type { ValueSet } from "./policy.ts";
import { isOrdered, type Type, type Value } from "./type.ts";

export type Range = readonly [number, number];

/** Every value of a scalar type. */
export function wholeSet(type: Type): ValueSet {
  const withNull = type.nullable;
  if (type.kind === "text") return { kind: "texts", withNull, texts: type.values ?? [], except: !type.values };
  if (!isOrdered(type)) return { kind: "ranges", withNull, ranges: [[0, 1]] };
  const listed = type.kind === "number" ? type.values?.map((value): Range => [value, value]) : undefined;
  return { kind: "ranges", withNull, ranges: listed ? mergeRanges(listed) : [[type.min, type.max]] };
}

/** Sorts ranges and joins those that touch. */
export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: [number, number][] = [];
  for (const [low, high] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else merged.push([low, high]);
  }
  return merged;
}

export function intersectRanges(a: readonly Range[], b: readonly Range[]): Range[] {
  const common: Range[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const x = a[i] as Range;
    const y = b[j] as Range;
    const low = Math.max(x[0], y[0]);
    const high = Math.min(x[1], y[1]);
    if (low <= high) common.push([low, high]);
    if (x[1] < y[1]) i++;
    else j++;
  }
  return common;
}

/** Everything else, in no type's range: intersect it with a set that has one. */
function invert(set: ValueSet): ValueSet {
  const withNull = !set.withNull;
  if (set.kind === "texts") return { ...set, withNull, except: !set.except };
  const starts = [-Infinity, ...set.ranges.map(([, high]) => high + 1)];
  const ranges = starts.map((low, index): Range => [low, (set.ranges[index]?.[0] ?? Infinity) - 1]);
  return { kind: "ranges", withNull, ranges: ranges.filter(([low, high]) => low <= high) };
}

/** Of two sets over one type. */
export function intersect(a: ValueSet, b: ValueSet): ValueSet {
  const withNull = a.withNull && b.withNull;
  if (a.kind === "ranges" && b.kind === "ranges")
    return { kind: "ranges", withNull, ranges: intersectRanges(a.ranges, b.ranges) };
  if (a.kind !== "texts" || b.kind !== "texts") throw new Error("sets of two types cannot be combined");
  if (a.except && b.except) return { ...a, withNull, texts: [...new Set([...a.texts, ...b.texts])] };
  const [listed, other] = a.except ? [b, a] : [a, b];
  const inOther = new Set(other.texts);
  return { ...listed, withNull, texts: listed.texts.filter((text) => inOther.has(text) !== other.except) };
}

export function subtract(a: ValueSet, b: ValueSet): ValueSet {
  return intersect(a, invert(b));
}

/** Of one or more sets over one type. */
export function union(sets: readonly ValueSet[]): ValueSet {
  const withNull = sets.some((set) => set.withNull);
  const texts = sets.filter((set) => set.kind === "texts");
  if (texts.length === 0) {
    return {
      kind: "ranges",
      withNull,
      ranges: mergeRanges(sets.flatMap((set) => (set.kind === "ranges" ? set.ranges : []))),
    };
  }
  if (texts.some((set) => set.except)) return invert(sets.map(invert).reduce(intersect));
  return { kind: "texts", withNull, texts: [...new Set(texts.flatMap((set) => set.texts))], except: false };
}

export function isEmpty(set: ValueSet): boolean {
  return !set.withNull && (set.kind === "ranges" ? set.ranges.length === 0 : !set.except && set.texts.length === 0);
}

export function contains(set: ValueSet, value: Value): boolean {
  if (value === null) return set.withNull;
  if (set.kind === "texts") return set.texts.includes(value as string) !== set.except;
  return set.ranges.some(([low, high]) => low <= Number(value) && Number(value) <= high);
}
