import { type Cuts, has, rank } from "../cuts.ts";
import { floorDivide } from "../interpret/integers.ts";
import { WIDE_ONE, wideEnds } from "../interpret/wide.ts";
import { stepOf } from "../ir/constraints.ts";
import type { OrderedType, Type, Value } from "../ir/type.ts";
import { type Range, wholeSet } from "../ir/value-set.ts";
import { conform } from "./conform.ts";
import { ceilDivide } from "./term.ts";

const DAY_MS = 86_400_000;
/** Example times are near this day, in August 2026. */
export const EXAMPLE_DAY = 20_671;

/** The value that examples stay near, and the step between round ones. */
export function likingOf(type: OrderedType): { near: number; step: number } {
  if (type.kind === "number") {
    const step = 10 ** type.scale;
    return { near: type.excess === "floor" ? EXAMPLE_DAY * 86_400 * step : 0, step };
  }
  const near = type.unit === "date" ? EXAMPLE_DAY : type.unit === "instant" ? EXAMPLE_DAY * DAY_MS : 0;
  return { near, step: type.unit === "date" || type.unit === "months" ? 1 : 1000 };
}

/** The member of a set that is nearest to `near`, and round if a round one is next to it. */
export function nearest(from: Cuts<bigint>, near: bigint, step: bigint): bigint {
  const at = rank(from, near);
  const round = floorDivide(near, step) * step;
  if (at & 1) return has(from, round) ? round : near;
  const above = from[at];
  const below = at > 0 ? (from[at - 1] as bigint) - 1n : undefined;
  const upward = below === undefined || (above !== undefined && above - near <= near - below);
  const edge = (upward ? above : below) as bigint;
  for (let size = step; size > 1n; size /= 10n) {
    const rounded = (upward ? ceilDivide(edge, size) : floorDivide(edge, size)) * size;
    if (has(from, rounded)) return rounded;
  }
  return edge;
}

export function rangeCuts(ranges: readonly Range[]): Cuts<bigint> {
  const cuts: bigint[] = [];
  for (const range of ranges) cuts.push(BigInt(range[0]), BigInt(range[1]) + 1n);
  return cuts;
}

export function plainNumber(type: OrderedType, ranges: readonly Range[]): number {
  const { near, step } = likingOf(type);
  const unit = stepOf(type);
  if (unit === 1) return Number(nearest(rangeCuts(ranges), BigInt(near), BigInt(step)));
  const multiples = ranges.map(([low, high]): Range => [Math.ceil(low / unit), Math.floor(high / unit)]);
  return Number(nearest(rangeCuts(multiples), 0n, 1n)) * unit;
}

/** The value that an example has where nothing depends on it. */
export function plainValue(type: Type): Value {
  switch (type.kind) {
    case "text":
      return type.values ? (type.values[0] ?? null) : conform(type, "example");
    case "boolean":
      return false;
    case "list":
      return conform(type, []);
    case "map":
      return new Map();
    case "record":
      return type.fields.map((field) => (field.fallback === undefined ? plainValue(field.type) : field.fallback));
    case "wide": {
      const [low, high] = wideEnds(type);
      return nearest([low, high + 1n], 0n, WIDE_ONE);
    }
    default: {
      const all = wholeSet(type);
      return plainNumber(type, all.kind === "ranges" ? all.ranges : []);
    }
  }
}
