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
  for (let at = 0; at < ranges.length; at++) {
    const one = ranges[at] as Range;
    if (one[1] >= range[0]) return one[0] <= range[1] ? Math.max(one[0], range[0]) : Number.NaN;
  }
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
  if (!ranges) return true;
  for (let at = 0; at < ranges.length; at++) {
    const one = ranges[at] as Range;
    if (one[0] <= range[0] && one[1] >= range[1]) return true;
  }
  return false;
}

function fills({ ranges, plain }: Region, box: Box): boolean {
  for (let axis = 0; axis < box.length; axis++) if (!covers(ranges[axis], box[axis] as Range)) return false;
  return plain;
}

export const isEmpty = (tree: Tree): boolean => tree.kind === "rows" && tree.regions.length === 0;

/** What is left of a box once a row has failed in it. Only a row that takes one end of one axis makes it smaller. */
export function boxAfter({ ranges, plain }: Region, box: Box): Box {
  const isTested = (range: Range, at: number): boolean => !covers(ranges[at], range);
  const axis = box.findIndex(isTested);
  if (!plain || axis < 0 || box.findLastIndex(isTested) !== axis) return box;
  let [low, high] = box[axis] as Range;
  for (const [from, to] of ranges[axis] ?? []) {
    if (from <= low && low <= to) low = to + 1;
    else if (from <= high && high <= to) high = from - 1;
  }
  return low <= high ? box.with(axis, [low, high]) : box;
}

interface Cut {
  readonly axis: number;
  readonly at: number;
}

/** The cut with the smallest larger side, counting each row that it passes through a little extra. */
function bestCut(regions: readonly Region[], box: Box): Cut | undefined {
  const count = regions.length;
  // Each ends with an edge that is never reached.
  const starts = new Float64Array(count + 1).fill(Infinity);
  const stops = starts.slice();
  let best: Cut | undefined;
  let bestCost = Infinity;
  for (let axis = 0; axis < box.length; axis++) {
    const range = box[axis] as Range;
    if (range[0] === range[1]) continue;
    for (let at = 0; at < count; at++) {
      const ranges = (regions[at] as Region).ranges[axis];
      starts[at] = lowIn(ranges, range);
      stops[at] = highIn(ranges, range) + 1;
    }
    starts.sort();
    stops.sort();
    for (let started = 0, stopped = 0; stopped < count; ) {
      const at = Math.min(starts[started] as number, stops[stopped] as number);
      if (at > range[1]) break;
      while (stops[stopped] === at) stopped++;
      const below = started;
      const above = count - stopped;
      while (starts[started] === at) started++;
      const cost = Math.max(below, above) + (below + above - count);
      if (at > range[0] && below > 0 && above > 0 && Math.min(below, above) < count && cost < bestCost) {
        best = { axis, at };
        bestCost = cost;
      }
    }
  }
  return best;
}

/** Drops the rows that one which covers the whole box makes pointless. */
function contenders(regions: readonly Region[], box: Box, wanted: Wanted): readonly Region[] {
  if (wanted === "all") return regions;
  const sure = regions.findIndex((region) => fills(region, box));
  return sure < 0 ? regions : regions.slice(wanted === "any" ? sure : 0, sure + 1);
}

/** On each axis, the cut at the middle one of the rows' edges. It suits tiers, where earlier rows hide later ones. */
function middleCuts(regions: readonly Region[], box: Box): Cut[] {
  return box.flatMap((range, axis) => {
    const edges = regions
      .map(({ ranges }) => lowIn(ranges[axis], range))
      .concat(regions.map(({ ranges }) => highIn(ranges[axis], range) + 1))
      .filter((at) => at > range[0] && at <= range[1]);
    const at = new Float64Array(edges).sort()[edges.length >> 1];
    return at === undefined ? [] : [{ axis, at }];
  });
}

function sides(box: Box, { axis, at }: Cut): [Box, Box] {
  const [low, high] = box[axis] as Range;
  return [box.with(axis, [low, at - 1]), box.with(axis, [at, high])];
}

const touches = ({ ranges }: Region, box: Box, axis: number): boolean =>
  !Number.isNaN(lowIn(ranges[axis], box[axis] as Range));

/** Whether these groups are each well short of the whole, which keeps a tree shallow. */
const shrinks = (count: number, ...groups: readonly (readonly Region[])[]): boolean =>
  groups.every(({ length }) => length <= count * 0.9);

/** `allowance` is the number of rows that a subtree's leaves may hold between them. */
class Grower {
  private readonly wanted: Wanted;

  constructor(wanted: Wanted) {
    this.wanted = wanted;
  }

  grow(all: readonly Region[], box: Box, allowance: number): Tree {
    const regions = contenders(all, box, this.wanted);
    const count = regions.length;
    const cut = count > SHORT_SCAN ? bestCut(regions, box) : undefined;
    const direct = cut && this.split(regions, box, cut, allowance);
    if (direct) return direct;
    if (count <= LONGEST_SCAN) return { kind: "rows", box, regions };
    for (const middle of this.wanted === "all" ? [] : middleCuts(regions, box)) {
      const tree = this.split(regions, box, middle, allowance);
      if (tree) return tree;
    }

    const share = (part: readonly Region[], of: Box): Tree => this.grow(part, of, (allowance * part.length) / count);
    const both = (first: Tree, second: readonly Region[]): Tree => ({
      kind: "both",
      first,
      second: share(second, box),
      secondBest: second[0]?.rank ?? 0,
    });
    if (cut) {
      const [lower, upper] = sides(box, cut);
      const only = (side: Box, other: Box): Region[] =>
        regions.filter((one) => touches(one, side, cut.axis) && !touches(one, other, cut.axis));
      const [below, above] = [only(lower, upper), only(upper, lower)];
      const across = regions.filter((one) => touches(one, lower, cut.axis) && touches(one, upper, cut.axis));
      if (shrinks(count, below, above, across))
        return both({ kind: "cut", ...cut, box, below: share(below, lower), above: share(above, upper) }, across);
    }
    const first = regions.slice(0, count >> 1);
    return both(
      fenced(first, box, (inside) => share(first, inside)),
      regions.slice(count >> 1),
    );
  }

  /** The cut with the rows that it passes through copied to both sides, if that is cheap and the sides shrink. */
  private split(regions: readonly Region[], box: Box, cut: Cut, allowance: number): Tree | undefined {
    const count = regions.length;
    const [lower, upper] = sides(box, cut);
    const within = (side: Box): readonly Region[] =>
      contenders(
        regions.filter((one) => touches(one, side, cut.axis)),
        side,
        this.wanted,
      );
    const [below, above] = [within(lower), within(upper)];
    const total = below.length + above.length;
    if (total > allowance || (count > LONGEST_SCAN && (total > count * 1.25 || !shrinks(count, below, above))))
      return undefined;
    const share = (part: readonly Region[], of: Box): Tree => this.grow(part, of, (allowance * part.length) / total);
    return { kind: "cut", ...cut, box, below: share(below, lower), above: share(above, upper) };
  }
}

/** `inside`, behind cuts that pass over it wherever none of the rows reaches. */
function fenced(regions: readonly Region[], box: Box, inside: (box: Box) => Tree): Tree {
  for (const [axis, range] of box.entries()) {
    const low = regions.reduce((least, { ranges }) => Math.min(least, lowIn(ranges[axis], range)), Infinity);
    const high = regions.reduce((most, { ranges }) => Math.max(most, highIn(ranges[axis], range)), -Infinity);
    if (low === range[0] && high === range[1]) continue;
    const cut = { axis, at: low > range[0] ? low : high + 1 };
    const [below, above] = sides(box, cut).map(
      (side): Tree =>
        regions.some((one) => touches(one, side, axis))
          ? fenced(regions, side, inside)
          : { kind: "rows", box: side, regions: [] },
    ) as [Tree, Tree];
    return { kind: "cut", ...cut, box, below, above };
  }
  return inside(box);
}

/** A search tree over rows, which are in rank order and none of which is empty. */
export function partition(regions: readonly Region[], box: Box, wanted: Wanted): Tree {
  const grow = (inside: Box): Tree => new Grower(wanted).grow(regions, inside, regions.length * COPIES_PER_ROW);
  // What no row takes, such as null or a negative number, is then tested for once and not in every leaf.
  return regions.length > 0 ? fenced(regions, box, grow) : grow(box);
}

/** The best rank that matches a position, in a tree over one axis. */
export function rankAt(tree: Tree, position: number): number | undefined {
  if (tree.kind === "cut") return rankAt(position < tree.at ? tree.below : tree.above, position);
  if (tree.kind === "rows") return tree.regions.find(({ ranges }) => covers(ranges[0], [position, position]))?.rank;
  const found = [tree.first, tree.second].flatMap((part) => rankAt(part, position) ?? []);
  return found.length > 0 ? Math.min(...found) : undefined;
}
