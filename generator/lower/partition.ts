import type { Range } from "../ir/value-set.ts";

/** A row as a region: per axis, the ranges that it matches, or undefined for all. */
export interface Region {
  /** The row's place in the order in which rows win. */
  readonly rank: number;
  readonly ranges: readonly (readonly Range[] | undefined)[];
  /** It has no test but those in `ranges`. */
  readonly plain: boolean;
}

export type Box = readonly Range[];

export type Tree =
  /** `below` holds the values under `at`. */
  | {
      readonly kind: "cut";
      readonly axis: number;
      readonly at: number;
      readonly box: Box;
      readonly below: Tree;
      readonly above: Tree;
    }
  /** Rows that no cut separates cheaply, in two groups that are both searched. */
  | { readonly kind: "both"; readonly first: Tree; readonly second: Tree; readonly secondBest: number }
  | { readonly kind: "rows"; readonly box: Box; readonly regions: readonly Region[] };

/** Which matches matter: the best ranked, any one, or all. */
export type Wanted = "best" | "any" | "all";

/** How many leaves a row may stand in, on average. It keeps the code linear in the table. */
const COPIES_PER_ROW = 3;
const SHORT_SCAN = 2;
const LONGEST_SCAN = 16;

/** The part of the region's hull that lies in `range`: NaN if there is none. */
function lowIn(ranges: readonly Range[] | undefined, range: Range): number {
  if (!ranges) return range[0];
  for (const one of ranges) if (one[1] >= range[0]) return one[0] <= range[1] ? Math.max(one[0], range[0]) : Number.NaN;
  return Number.NaN;
}

function highIn(ranges: readonly Range[] | undefined, range: Range): number {
  for (let at = (ranges?.length ?? 0) - 1; at >= 0; at--) {
    const one = ranges?.[at] as Range;
    if (one[0] <= range[1]) return Math.min(one[1], range[1]);
  }
  return range[1];
}

export function covers(ranges: readonly Range[] | undefined, range: Range): boolean {
  return !ranges || ranges.some((one) => one[0] <= range[0] && one[1] >= range[1]);
}

interface Cut {
  readonly axis: number;
  readonly at: number;
  readonly below: number;
  readonly above: number;
}

/** The cut with the smallest larger side, counting each row that it passes through a little extra. */
function bestCut(regions: readonly Region[], box: Box): Cut | undefined {
  const count = regions.length;
  const [starts, stops] = [new Float64Array(count), new Float64Array(count)];
  let best: Cut | undefined;
  let bestCost = Infinity;
  box.forEach((range, axis) => {
    if (range[0] === range[1]) return;
    for (let at = 0; at < count; at++) {
      const ranges = (regions[at] as Region).ranges[axis];
      starts[at] = lowIn(ranges, range);
      stops[at] = highIn(ranges, range) + 1;
    }
    starts.sort();
    stops.sort();
    let [started, stopped] = [0, 0];
    while (stopped < count) {
      const at = Math.min(starts[started] ?? Infinity, stops[stopped] as number);
      if (at > range[1]) break;
      while (stops[stopped] === at) stopped++;
      const [below, above] = [started, count - stopped];
      while (starts[started] === at) started++;
      const cost = Math.max(below, above) + (below + above - count);
      if (at > range[0] && below > 0 && above > 0 && Math.min(below, above) < count && cost < bestCost) {
        [best, bestCost] = [{ axis, at, below, above }, cost];
      }
    }
  });
  return best;
}

/** Drops the rows that one which covers the whole box makes pointless. */
function contenders(regions: readonly Region[], box: Box, wanted: Wanted): readonly Region[] {
  if (wanted === "all") return regions;
  const sure = regions.findIndex(
    ({ plain, ranges }) => plain && box.every((range, axis) => covers(ranges[axis], range)),
  );
  return sure < 0 ? regions : regions.slice(wanted === "any" ? sure : 0, sure + 1);
}

/** `spare` is how many more copies of rows the subtree may make. */
function grow(all: readonly Region[], box: Box, wanted: Wanted, allowance: number): Tree {
  const regions = contenders(all, box, wanted);
  const count = regions.length;
  const spare = allowance - count;
  const cut = count > SHORT_SCAN ? bestCut(regions, box) : undefined;
  const share = (part: readonly Region[], total: number, of = box): Tree =>
    grow(part, of, wanted, (allowance * part.length) / total);
  const both = (first: Tree, second: readonly Region[]): Tree => ({
    kind: "both",
    first,
    second: share(second, count),
    secondBest: second[0]?.rank ?? 0,
  });
  if (cut) {
    const { axis, at } = cut;
    const [low, high] = box[axis] as Range;
    const [lower, upper]: [Range, Range] = [
      [low, at - 1],
      [at, high],
    ];
    const touches = (region: Region, range: Range): boolean => !Number.isNaN(lowIn(region.ranges[axis], range));
    const split = (rows: readonly Region[], total?: number): Tree => {
      const [below, above] = [rows.filter((one) => touches(one, lower)), rows.filter((one) => touches(one, upper))];
      const sum = total ?? below.length + above.length;
      return {
        kind: "cut",
        axis,
        at,
        box,
        below: share(below, sum, box.with(axis, lower)),
        above: share(above, sum, box.with(axis, upper)),
      };
    };
    // Copying is worth it while it is cheap and the sides really shrink.
    const copies = cut.below + cut.above - count;
    if (copies <= spare && (copies <= count / 4 || count <= LONGEST_SCAN)) return split(regions);
    const across = regions.filter((one) => touches(one, lower) && touches(one, upper));
    if (count > LONGEST_SCAN && across.length <= count * 0.9) {
      return both(
        split(
          regions.filter((one) => touches(one, lower) !== touches(one, upper)),
          count,
        ),
        across,
      );
    }
  }
  if (count <= LONGEST_SCAN) return { kind: "rows", box, regions };
  return both(share(regions.slice(0, count >> 1), count), regions.slice(count >> 1));
}

/** A search tree over rows, which are in rank order and none of which is empty. */
export function partition(regions: readonly Region[], box: Box, wanted: Wanted): Tree {
  return grow(regions, box, wanted, regions.length * COPIES_PER_ROW);
}

/** The best rank that matches a position, in a tree over one axis. */
export function rankAt(tree: Tree, position: number): number | undefined {
  if (tree.kind === "cut") return rankAt(position < tree.at ? tree.below : tree.above, position);
  if (tree.kind === "rows") return tree.regions.find(({ ranges }) => covers(ranges[0], [position, position]))?.rank;
  const found = [tree.first, tree.second].flatMap((part) => rankAt(part, position) ?? []);
  return found.length > 0 ? Math.min(...found) : undefined;
}
