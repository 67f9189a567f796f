import type { Span } from "../diagnostic.ts";
import type { Rule } from "../foreign/sheet/rules.ts";
import type { DraftTable } from "./draft.ts";
import { type Interval, readIntervals } from "./interval.ts";

export interface BandGap {
  readonly span: Span;
  readonly message: string;
}

interface Band extends Interval {
  readonly row: Rule;
}

function holdsAny({ high, highOpen }: Band, { low, lowOpen }: Band, isWhole: boolean): boolean {
  if (!isWhole) return low > high || (low === high && lowOpen && highOpen);
  return (highOpen ? Math.ceil(high) : Math.floor(high) + 1) <= (lowOpen ? Math.floor(low) : Math.ceil(low) - 1);
}

/**
 * The holes between the ranges of rows that are otherwise alike, such as `0-5` and `6-20`. A proof shows one input for
 * a table's gaps, and that is seldom one of these, which are the ones that an author has overlooked.
 */
export function bandGaps({ columns, rows }: DraftTable, isWhole: (column: number) => boolean): BandGap[] {
  return columns.flatMap(({ feel }, column) => {
    const groups = new Map<string, Band[]>();
    for (const row of rows) {
      const intervals = readIntervals(row.tests[column]?.text ?? "");
      if (intervals.length !== 1) continue;
      const key = row.tests.map(({ text }, index) => (index === column ? "" : text)).join("\n");
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push({ ...(intervals[0] as Interval), row });
    }
    const gaps = new Map<string, BandGap>();
    for (const bands of groups.values()) {
      const [first, ...rest] = bands.sort((a, b) => a.low - b.low || Number(a.lowOpen) - Number(b.lowOpen));
      let reached = first as Band;
      for (const band of rest) {
        const isBetweenRanges = reached.low < reached.high && band.low < band.high;
        const values = band.low === reached.high ? `= ${band.low}` : `between ${reached.high} and ${band.low}`;
        if (isBetweenRanges && holdsAny(reached, band, isWhole(column)) && !gaps.has(values)) {
          const message = `rows ${JSON.stringify(reached.row.name)} and ${JSON.stringify(band.row.name)} leave a gap for ${feel.text} ${values}`;
          gaps.set(values, { span: band.row.tests[column]?.span ?? band.row.span, message });
        }
        if (band.high > reached.high || (band.high === reached.high && !band.highOpen)) reached = band;
      }
    }
    return [...gaps.values()];
  });
}
