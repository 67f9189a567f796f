import { Fault } from "../../../diagnostic.ts";
import { detectSpelling, markWanted, orderWanted, twoWayDate, twoWayNumber } from "../spelling.ts";
import type { ReadCell, ReadColumn, Reading } from "./reading.ts";

const valueCells = ({ cells }: ReadColumn): ReadCell[] => cells.filter(({ feel }) => !feel.startsWith('"'));

/** Other cells settle `1,234` only as is usual in such a file, so no edit of theirs changes it a thousandfold. */
export function doubtDecimalMark(column: ReadColumn, { sheet, options, context }: Reading): void {
  if (options.decimal || context.spelling.decimal === (sheet.delimiter === ";" ? "," : ".")) return;
  for (const cell of valueCells(column)) {
    const number = !cell.isNumber && twoWayNumber(cell.text);
    if (number) throw markWanted(number, cell);
  }
}

/** A formula is FEEL whatever the sheet's spelling, so `min(income, 2,500)` has three arguments. */
export function doubtNumbersInFormulas({ cells }: ReadColumn, { context }: Reading): void {
  const spelled = context.spelling.decimal === "," ? /\d+(,\d+|\.\d{3}(?!\d))/ : /\d+,\d{3}(?!\d)/;
  for (const { text, feel, span } of context.declared ? [] : cells) {
    const number = spelled.exec(feel.replace(/"(?:[^"\\]|\\.)*"/g, ""))?.[0];
    if (number && text.includes(number))
      throw new Fault(
        span,
        `in a formula, ${number} is not read as the sheet's other numbers are`,
        "write numbers there as 2500.5, and put a space after a comma between two of them",
      );
  }
}

/** It takes two cells to settle `01/02/2024`, so that retyping one of them cannot move the other dates. */
export function doubtDateOrder(column: ReadColumn, { options, context, columns }: Reading): void {
  const open = !options.dates && context.spelling.dates && valueCells(column).find(({ text }) => twoWayDate(text));
  if (!open) return;
  const telling = columns.flatMap(valueCells).flatMap(({ text }) => text.split(" "));
  if (telling.filter((text) => detectSpelling([{ text }], [], undefined).dates).length < 2)
    throw orderWanted(twoWayDate(open.text) as string, open);
}

/** Spreadsheets take 12/31/35 for 1935, which no rate is valid until. */
export function doubtCentury({ cells }: ReadColumn): void {
  for (const { text, feel, span } of cells) {
    const year = feel.match(/(?<=\(")19\d\d(?=-)/g)?.find((one) => !text.includes(one));
    if (year) throw new Fault(span, `this year may be ${year} or ${Number(year) + 100}`, "write all its digits");
  }
}
