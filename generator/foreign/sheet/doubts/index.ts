import type { Faults } from "../../../diagnostic.ts";
import { doubtMixedOutput, doubtMixedPercentages, doubtPercentages, doubtRounding } from "./amounts.ts";
import { doubtBoundsInList, doubtHoles, doubtListOrNumber } from "./ranges.ts";
import type { ColumnDoubt, Reading } from "./reading.ts";
import { doubtCommentedRows, doubtDittoBlanks, doubtSetAside, doubtSplitNumbers, doubtTotals } from "./rows.ts";
import { doubtCentury, doubtDateOrder, doubtDecimalMark, doubtNumbersInFormulas } from "./spelling.ts";
import { doubtUnits } from "./units.ts";
import { doubtListedTexts, doubtWords } from "./words.ts";

const OF_COLUMNS: readonly ColumnDoubt[] = [
  doubtDecimalMark,
  doubtNumbersInFormulas,
  doubtDateOrder,
  doubtCentury,
  doubtMixedOutput,
  doubtPercentages,
  doubtMixedPercentages,
  doubtUnits,
  doubtRounding,
  doubtHoles,
  doubtBoundsInList,
  doubtListOrNumber,
  doubtWords,
  doubtListedTexts,
];

/**
 * An import is read over once by its author. A policy's sheet is read anew after every edit, and by nobody, so a
 * reading that may well not be the meant one is a fault there.
 */
export function refuseDoubts(reading: Reading, faults: Faults): void {
  for (const doubt of [doubtSetAside, doubtCommentedRows, doubtTotals, doubtSplitNumbers, doubtDittoBlanks])
    faults.attempt(() => doubt(reading));
  for (const column of reading.columns)
    faults.attempt(() => {
      for (const doubt of OF_COLUMNS) doubt(column, reading);
    });
}
