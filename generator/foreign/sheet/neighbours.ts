import { groupBy } from "../../group.ts";
import { type Interval, readIntervals } from "../interval.ts";
import type { Rule } from "./rules.ts";

export interface Band extends Interval {
  readonly row: Rule;
}

/** Each range in a column with the one that reaches furthest before it, among rows that are otherwise alike. */
export function neighbours(rows: readonly Rule[], column: number): [below: Band, above: Band][] {
  const all = rows.flatMap((row): Band[] => {
    const [only, other] = readIntervals(row.tests[column]?.text ?? "");
    return only && !other ? [{ ...only, row }] : [];
  });
  const groups = groupBy(all, ({ row }) => row.tests.map(({ text }, at) => (at === column ? "" : text)).join("\n"));
  const pairs: [Band, Band][] = [];
  for (const bands of groups.values()) {
    const [first, ...rest] = bands.sort((a, b) => a.low - b.low || Number(a.lowOpen) - Number(b.lowOpen));
    let reached = first as Band;
    for (const band of rest) {
      if (reached.low < reached.high && band.low < band.high) pairs.push([reached, band]);
      if (band.high > reached.high || (band.high === reached.high && !band.highOpen)) reached = band;
    }
  }
  return pairs;
}

export const valuesBetween = ({ high }: Band, { low }: Band): string =>
  low === high ? `= ${low}` : `between ${high} and ${low}`;

export const describeGap = (below: Band, above: Band, subject: string): string =>
  `rows ${JSON.stringify(below.row.name)} and ${JSON.stringify(above.row.name)} leave a gap for ${subject} ${valuesBetween(below, above)}`;
