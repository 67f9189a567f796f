/**
 * A set of integers as ascending cut points: `[a, b, c, d]` holds a <= x < b and c <= x < d.
 * Set operations on this form only compare, so they serve numbers and bigints alike.
 */
export type Cuts<T extends number | bigint> = readonly T[];

/** Bit `2 * inA + inB` of `keep` says whether such a point is in the result. */
function combine<T extends number | bigint>(a: Cuts<T>, b: Cuts<T>, keep: number): T[] {
  const result: T[] = [];
  let i = 0;
  let j = 0;
  while (i < a.length || j < b.length) {
    const at = (j >= b.length || (i < a.length && (a[i] as T) <= (b[j] as T)) ? a[i] : b[j]) as T;
    while (i < a.length && a[i] === at) i++;
    while (j < b.length && b[j] === at) j++;
    if (((keep >> (2 * (i & 1) + (j & 1))) & 1) !== (result.length & 1)) result.push(at);
  }
  return result;
}

export const intersect = <T extends number | bigint>(a: Cuts<T>, b: Cuts<T>): Cuts<T> => combine(a, b, 0b1000);
export const subtract = <T extends number | bigint>(a: Cuts<T>, b: Cuts<T>): Cuts<T> => combine(a, b, 0b0100);
export const unite = <T extends number | bigint>(a: Cuts<T>, b: Cuts<T>): Cuts<T> => combine(a, b, 0b1110);

export function uniteAll<T extends number | bigint>(sets: readonly Cuts<T>[]): Cuts<T> {
  if (sets.length <= 1) return sets[0] ?? [];
  const half = sets.length >> 1;
  return unite(uniteAll(sets.slice(0, half)), uniteAll(sets.slice(half)));
}

export function meets<T extends number | bigint>(a: Cuts<T>, b: Cuts<T>): boolean {
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    if ((a[i + 1] as T) <= (b[j] as T)) i += 2;
    else if ((b[j + 1] as T) <= (a[i] as T)) j += 2;
    else return true;
  }
  return false;
}

export function covers<T extends number | bigint>(outer: Cuts<T>, inner: Cuts<T>): boolean {
  let i = 0;
  for (let j = 0; j < inner.length; j += 2) {
    while (i < outer.length && (outer[i + 1] as T) <= (inner[j] as T)) i += 2;
    if (i === outer.length || (outer[i] as T) > (inner[j] as T) || (outer[i + 1] as T) < (inner[j + 1] as T)) {
      return false;
    }
  }
  return true;
}

/** How many of the ascending `points` are at or below `value`. */
export function rank<T extends number | bigint>(points: ArrayLike<T>, value: T): number {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((points[middle] as T) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const has = <T extends number | bigint>(set: Cuts<T>, value: T): boolean => (rank(set, value) & 1) === 1;

/** Each stretch as its first member and the first integer after it. */
export function stretches<T extends number | bigint>(set: Cuts<T>): [T, T][] {
  const result: [T, T][] = [];
  for (let i = 0; i < set.length; i += 2) result.push([set[i] as T, set[i + 1] as T]);
  return result;
}
