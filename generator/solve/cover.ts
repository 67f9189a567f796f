import { type Cuts, covers, intersect, meets, subtract, unite } from "../cuts.ts";
import type { Budget } from "./budget.ts";
import { type Box, boxCovers, type Placed } from "./grid.ts";

/** A box with the rows that meet it. */
export interface Piece<T extends Placed = Placed> {
  readonly box: Box;
  readonly rows: readonly T[];
}

/** A row that takes at least this share of a box is cut out of it. Smaller ones are sorted into halves. */
const LARGE_SHARE = 1 / 16;
const FEW_ROWS = 8;
const FAR = 2 ** 30 - 1;

/** About how much of `box` another box takes, judged by their outlines. */
function share(other: Box, box: Box): number {
  let product = 1;
  for (let d = 0; d < box.length; d++) {
    const a = other[d] as Cuts<number>;
    const b = box[d] as Cuts<number>;
    const from = b[0] as number;
    const to = b[b.length - 1] as number;
    product *= (Math.min(a[a.length - 1] as number, to) - Math.max(a[0] as number, from)) / (to - from);
  }
  return product;
}

/**
 * Cuts a piece in two along an edge of one of `guides`, or gives undefined if each of them covers it.
 * The second part is the one that lies outside that row.
 */
export function split<T extends Placed>(
  { box, rows }: Piece<T>,
  guides: readonly T[] = rows,
): [Piece<T>, Piece<T>] | undefined {
  const partial = guides.filter((row) => !boxCovers(row.box, box));
  let pivot: T | undefined;
  let largest = -1;
  for (const row of partial) {
    const taken = share(row.box, box);
    if (taken > largest) {
      largest = taken;
      pivot = row;
    }
  }
  if (!pivot) return undefined;
  const halve = largest < LARGE_SHARE && partial.length > FEW_ROWS;
  if (halve) pivot = partial[partial.length >> 1] as T;
  let best = { column: 0, inside: box[0] as Cuts<number>, outside: box[0] as Cuts<number>, cost: Infinity };
  for (let column = 0; column < box.length; column++) {
    const cuts = box[column] as Cuts<number>;
    let side = pivot.box[column] as Cuts<number>;
    if (covers(side, cuts)) continue;
    if (halve) {
      const half = (side[0] as number) > (cuts[0] as number) ? [side[0] as number, FAR] : [0, side.at(-1) as number];
      if (!covers(half, cuts)) side = half;
    }
    const inside = intersect(cuts, side);
    const outside = subtract(cuts, side);
    let inner = 0;
    let outer = 0;
    for (const row of rows) {
      if (meets(row.box[column] as Cuts<number>, inside)) inner++;
      if (meets(row.box[column] as Cuts<number>, outside)) outer++;
    }
    const cost = inner * inner + outer * outer;
    if (cost < best.cost) best = { column, inside, outside, cost };
  }
  const part = (cuts: Cuts<number>): Piece<T> => ({
    box: box.with(best.column, cuts),
    rows: rows.filter((row) => meets(row.box[best.column] as Cuts<number>, cuts)),
  });
  return [part(best.inside), part(best.outside)];
}

/** What looking at a piece and splitting it costs. */
export const stepsFor = ({ box, rows }: Piece): number => (1 + rows.length) * (1 + (box.length >> 1));

/**
 * The parts of a piece that no exact row covers. Each comes with the inexact rows that may still match in it.
 * `start.rows` must all meet `start.box`.
 */
export function* uncovered(start: Piece, budget: Budget): Generator<Piece> {
  const waiting = [start];
  for (let piece = waiting.pop(); piece; piece = waiting.pop()) {
    const { box, rows } = piece;
    budget.spend(stepsFor(piece));
    if (rows.some((row) => row.exact && boxCovers(row.box, box))) continue;
    const parts = split(piece);
    if (parts) waiting.push(parts[0], parts[1]);
    else yield piece;
  }
}

/** Joins boxes that differ in one column only, until none do. */
export function mergeBoxes<T extends number | bigint>(boxes: readonly (readonly Cuts<T>[])[]): (readonly Cuts<T>[])[] {
  let merged = [...boxes];
  const columns = boxes[0]?.length ?? 0;
  for (let column = 0, idle = 0; idle < columns && merged.length > 1; column = (column + 1) % columns) {
    const groups = new Map<string, readonly Cuts<T>[]>();
    for (const box of merged) {
      const key = box.with(column, []).join("|");
      const known = groups.get(key);
      groups.set(key, known ? known.with(column, unite(known[column] as Cuts<T>, box[column] as Cuts<T>)) : box);
    }
    idle = groups.size < merged.length ? 1 : idle + 1;
    merged = [...groups.values()];
  }
  return merged;
}
