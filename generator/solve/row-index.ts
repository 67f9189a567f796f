import type { Cuts } from "../cuts.ts";
import type { Box, Placed } from "./grid.ts";

const MIN_INDEXED_ROWS = 32;
const MAX_BUCKETS = 256;
const MAX_COLUMNS = 6;

/** For each bucket of a column's classes, a bit per row that starts at or before it, and one per row that ends at or after. */
interface Reach {
  readonly column: number;
  readonly scale: number;
  readonly startsBy: Int32Array;
  readonly endsFrom: Int32Array;
}

const first = (cuts: Cuts<number>): number => cuts[0] ?? 0;
const last = (cuts: Cuts<number>): number => (cuts[cuts.length - 1] ?? 1) - 1;

/** Narrows a table to the rows that may meet a box, 32 rows at a time. */
export class RowIndex {
  private readonly rows: readonly Placed[];
  private readonly words: number;
  private readonly reaches: readonly Reach[];
  private readonly offsets = new Int32Array(2 * MAX_COLUMNS);

  constructor(rows: readonly Placed[], whole: Box) {
    this.rows = rows;
    this.words = (rows.length + 31) >> 5;
    const columns = (rows.length < MIN_INDEXED_ROWS ? [] : whole).map((cuts, column) => {
      const size = last(cuts) + 1;
      let spread = 0;
      for (const { box } of rows) spread += last(box[column] as Cuts<number>) + 1 - first(box[column] as Cuts<number>);
      return { column, size, share: spread / size };
    });
    this.reaches = columns
      .sort((a, b) => a.share - b.share)
      .slice(0, MAX_COLUMNS)
      .map(({ column, size }) => this.reach(column, size));
  }

  private reach(column: number, size: number): Reach {
    const { words } = this;
    const buckets = Math.min(size, MAX_BUCKETS, this.rows.length >> 3);
    const scale = buckets / size;
    const startsBy = new Int32Array(buckets * words);
    const endsFrom = new Int32Array(buckets * words);
    this.rows.forEach(({ box }, row) => {
      const cuts = box[column] as Cuts<number>;
      (startsBy[((first(cuts) * scale) | 0) * words + (row >> 5)] as number) |= 1 << row;
      (endsFrom[((last(cuts) * scale) | 0) * words + (row >> 5)] as number) |= 1 << row;
    });
    for (let at = words; at < startsBy.length; at++) (startsBy[at] as number) |= startsBy[at - words] as number;
    for (let at = endsFrom.length - words - 1; at >= 0; at--)
      (endsFrom[at] as number) |= endsFrom[at + words] as number;
    return { column, scale, startsBy, endsFrom };
  }

  /** Every row among the first `count` that meets the box, in order, and perhaps a few more. `among` has a bit per row. */
  candidates(box: Box, count: number, among?: Int32Array): readonly Placed[] {
    const { rows, reaches, words, offsets } = this;
    for (let r = 0; r < reaches.length; r++) {
      const { column, scale } = reaches[r] as Reach;
      offsets[2 * r] = ((last(box[column] as Cuts<number>) * scale) | 0) * words;
      offsets[2 * r + 1] = ((first(box[column] as Cuts<number>) * scale) | 0) * words;
    }
    const found: Placed[] = [];
    for (let word = 0; word << 5 < count; word++) {
      let bits = among ? (among[word] as number) : -1;
      for (let r = 0; r < reaches.length && bits !== 0; r++) {
        const { startsBy, endsFrom } = reaches[r] as Reach;
        bits &= startsBy[(offsets[2 * r] as number) + word] as number;
        bits &= endsFrom[(offsets[2 * r + 1] as number) + word] as number;
      }
      for (; bits !== 0; bits &= bits - 1) {
        const row = (word << 5) + 31 - Math.clz32(bits & -bits);
        if (row < count) found.push(rows[row] as Placed);
      }
    }
    return found;
  }
}
