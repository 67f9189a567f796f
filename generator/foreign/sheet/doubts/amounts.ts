import { Fault } from "../../../diagnostic.ts";
import { feelText } from "../../../feel/print.ts";
import { counted } from "../../../ir/constraints.ts";
import { isNumeric } from "../../../ir/type.ts";
import { readIntervals } from "../../interval.ts";
import { isValue, readOperand } from "../operand.ts";
import { greatestOf, type ReadCell, type ReadColumn, type Reading } from "./reading.ts";

/** The numbers of a cell that holds only constants, without 0, which is the same in any unit. */
const amountsIn = ({ feel }: ReadCell): number[] =>
  readIntervals(feel)
    .flatMap(({ low, high }) => [low, high])
    .filter((end) => end !== 0 && Number.isFinite(end));

const isPercentage = (cell: ReadCell): boolean =>
  (cell.isPercent || cell.text.includes("%")) && amountsIn(cell).length > 0;

/** In an output with no type, one word would make text of every number. */
export function doubtMixedOutput({ heading, type, cells }: ReadColumn, { context }: Reading): void {
  if (type || heading.type) return;
  const texts = cells.filter(({ text, feel }) => feel === feelText(text));
  const value = texts.find((cell) => isValue(readOperand(cell.text, cell, context)));
  const word = value && texts.find((cell) => readOperand(cell.text, cell, context).kind === "word");
  if (word)
    throw new Fault(
      word.span,
      `${word.feel} is text, which would make text of ${value.text} too`,
      "correct it; for a column of text, give the output a type, or end its heading with (text)",
    );
}

/** `15%` is 0.15, which is not what a whole number, or one that runs to 100, holds for it. */
export function doubtPercentages({ subject, type, cells }: ReadColumn): void {
  if (!type || !isNumeric(type)) return;
  const max = greatestOf(type);
  const isNamedSo = /pct|percent|%/i.test(`${subject} ${type.name ?? ""}`);
  const cell = (type.scale === 0 || (max >= 10 && (max <= 100 || isNamedSo))) && cells.find(isPercentage);
  if (cell)
    throw new Fault(
      cell.span,
      `this percentage is read as ${cell.feel}, but the type of ${subject} seems to count in percent`,
      "write the column's numbers as that type holds them, with no percent sign or format",
    );
}

/** Among percentages, `20` may be one whose sign was forgotten, and `$5` is no share of anything. */
export function doubtMixedPercentages({ cells }: ReadColumn): void {
  const isAmount = (cell: ReadCell): boolean =>
    amountsIn(cell).some((amount) => Math.abs(amount) >= 1 || /[$€£¥]/.test(cell.text));
  const odd = cells.some(isPercentage) && cells.find((cell) => !isPercentage(cell) && isAmount(cell));
  if (odd)
    throw new Fault(
      odd.span,
      `${odd.text} is no percentage, unlike other cells of its column`,
      "make it one, or give amounts a column of their own",
    );
}

/** A type of two places would make 7% of 7.25%. */
export function doubtRounding({ heading, subject, type, cells }: ReadColumn): void {
  if (heading.role !== "output" || !type || !isNumeric(type) || type.measured) return;
  const long = cells.find(({ feel }) => (/^-?\d+\.(\d*[1-9])0*$/.exec(feel)?.[1]?.length ?? 0) > type.scale);
  if (long)
    throw new Fault(
      long.span,
      `${long.feel} would be rounded, as ${subject} has ${counted(type.scale, type.scale, "decimal place")}`,
      "round it in the sheet, or give the type more places with x-scale",
    );
}
