import type { Cell, Row, Table } from "../ir/policy.ts";
import type { Value } from "../ir/type.ts";

/** Up to this many rows, trying each is as quick as looking them up. */
const SMALL_TABLE = 24;
const MAX_BUCKETS = 256;

/** For a value of one column, a bit per row that it may match. */
type Sieve = (value: Value) => Int32Array;

function flip(bits: Int32Array | undefined, row: number): void {
  if (bits) bits[row >> 5] = (bits[row >> 5] ?? 0) ^ (1 << (row & 31));
}

function buildSieve(cells: readonly (Cell | undefined)[]): Sieve {
  const sets = cells.map((cell) => cell?.set);
  const starts = new Set<number>();
  const texts = new Set<string>();
  for (const set of new Set(sets)) {
    if (set?.kind === "ranges") for (const range of set.ranges) starts.add(range[0]).add(range[1] + 1);
    if (set?.kind === "texts") for (const text of set.texts) texts.add(text);
  }
  const stride = Math.ceil(starts.size / MAX_BUCKETS);
  const edges = new Float64Array(starts).sort().filter((_, index) => index % stride === 0);
  const textBuckets = new Map(Array.from(texts, (text, index) => [text, 1 + (index % MAX_BUCKETS)]));
  const bucketOf = (value: Value): number => {
    if (typeof value === "string") return textBuckets.get(value) ?? 0;
    const number = Number(value);
    let low = 0;
    let high = edges.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((edges[middle] as number) <= number) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const blank = (): Int32Array => new Int32Array((cells.length + 31) >> 5);
  const buckets = Array.from({ length: 1 + Math.min(MAX_BUCKETS, starts.size + texts.size) }, blank);
  const nulls = blank();
  // A row's bit is flipped where a run of its buckets starts and just past its end, and then carried through.
  sets.forEach((set, row) => {
    if (!set || set.withNull) flip(nulls, row);
    let next = 0;
    const add = (first: number, last: number): void => {
      if (last < next) return;
      flip(buckets[Math.max(first, next)], row);
      next = last + 1;
      flip(buckets[next], row);
    };
    if (!set || (set.kind === "texts" && set.except)) add(0, buckets.length);
    else if (set.kind === "ranges") for (const range of set.ranges) add(bucketOf(range[0]), bucketOf(range[1]));
    else for (const at of set.texts.map(bucketOf).sort((a, b) => a - b)) add(at, at);
  });
  buckets.reduce((before, bits) => {
    for (let word = 0; word < bits.length; word++) (bits[word] as number) ^= before[word] as number;
    return bits;
  });
  return (value) => (value === null ? nulls : (buckets[bucketOf(value)] ?? nulls));
}

const sieves = new WeakMap<Table, readonly Sieve[]>();

/**
 * Offers `table.ranked` in order until `visit` returns true, passing over rows that the columns' values cannot match.
 * It only saves time: each row that is offered still has its cells evaluated.
 */
export function visitCandidates(table: Table, values: readonly Value[], visit: (row: Row) => boolean): void {
  const rows = table.ranked;
  if (rows.length <= SMALL_TABLE || values.length === 0) return void rows.some(visit);
  let columns = sieves.get(table);
  if (!columns) {
    columns = table.columns.map((_, column) => buildSieve(rows.map((row) => row.cells[column])));
    sieves.set(table, columns);
  }
  const masks = columns.map((sieve, column) => sieve(values[column] ?? null));
  for (let word = 0; word << 5 < rows.length; word++) {
    let bits = -1;
    for (let column = 0; bits !== 0 && column < masks.length; column++)
      bits &= (masks[column] as Int32Array)[word] as number;
    for (; bits !== 0; bits &= bits - 1) {
      if (visit(rows[(word << 5) + 31 - Math.clz32(bits & -bits)] as Row)) return;
    }
  }
}
