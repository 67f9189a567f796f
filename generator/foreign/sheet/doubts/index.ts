import type { Faults } from "../../../diagnostic.ts";
import { doubtMixedOutput, doubtMixedPercentages, doubtPercentages, doubtRounding } from "./amounts.ts";
import { doubtBoundsInList, doubtHoles } from "./ranges.ts";
import type { ColumnDoubt, Reading } from "./reading.ts";
import { doubtCommentedRows, doubtSetAside, doubtSplitNumbers, doubtTotals } from "./rows.ts";
import { doubtCentury, doubtDateOrder, doubtDecimalMark } from "./spelling.ts";
import { doubtWords } from "./words.ts";

const OF_COLUMNS: readonly ColumnDoubt[] = [
  doubtDecimalMark,
  doubtDateOrder,
  doubtCentury,
  doubtMixedOutput,
  doubtPercentages,
  doubtMixedPercentages,
  doubtRounding,
  doubtHoles,
  doubtBoundsInList,
  doubtWords,
];

/**
 * An import is read over once by its author. A policy's sheet is read anew after every edit, and by nobody, so a
 * reading that may well not be the meant one is a fault there.
 */
export function refuseDoubts(reading: Reading, faults: Faults): void {
  for (const doubt of [doubtSetAside, doubtCommentedRows, doubtTotals, doubtSplitNumbers])
    faults.attempt(() => doubt(reading));
  for (const column of reading.columns)
    faults.attempt(() => {
      for (const doubt of OF_COLUMNS) doubt(column, reading);
    });
}
