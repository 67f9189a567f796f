import type { Span } from "../diagnostic.ts";
import { type Band, describeGap, neighbours, valuesBetween } from "../foreign/sheet/neighbours.ts";
import type { DraftTable } from "./draft.ts";

export interface BandGap {
  readonly span: Span;
  readonly message: string;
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
    const gaps = new Map<string, BandGap>();
    for (const [below, above] of neighbours(rows, column)) {
      const values = valuesBetween(below, above);
      if (!holdsAny(below, above, isWhole(column)) || gaps.has(values)) continue;
      const { span } = above.row.tests[column] ?? above.row;
      gaps.set(values, { span, message: describeGap(below, above, feel.text) });
    }
    return [...gaps.values()];
  });
}
