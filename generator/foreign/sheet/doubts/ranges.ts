import { Fault } from "../../../diagnostic.ts";
import { isNumeric } from "../../../ir/type.ts";
import { readIntervals } from "../../interval.ts";
import { type Band, describeGap, neighbours } from "../neighbours.ts";
import { greatestOf, type ReadColumn, type Reading } from "./reading.ts";

const placesOf = (value: number): number => String(value).split(".")[1]?.length ?? 0;

/** Whether two ranges look as if they met, as `0-5` and `6-20` do, and yet a number of `scale` places lies between. */
function almostMeet({ high, highOpen }: Band, { low, lowOpen }: Band, scale: number): boolean {
  const places = Math.max(placesOf(high), placesOf(low));
  if (highOpen || lowOpen) return highOpen && lowOpen && high === low && places <= scale;
  return places < scale && Math.round((low - high) * 10 ** places) === 1;
}

/** The proof finds such a gap, unless a row that takes everything fills it or the hit policy allows it. */
export function doubtHoles(column: ReadColumn, { rules, columns, isMultiHit }: Reading): void {
  const { heading, subject, type, cells } = column;
  if (heading.role !== "input" || !type || !isNumeric(type)) return;
  if (!isMultiHit && cells.every(({ feel }) => feel !== "-")) return;
  const at = columns.indexOf(column);
  const [below, above] = neighbours(rules, at).find((pair) => almostMeet(...pair, type.scale)) ?? [];
  if (below && above)
    throw new Fault(
      (above.row.tests[at] ?? above.row).span,
      describeGap(below, above, subject),
      `begin this range ${below.highOpen ? "from" : "over"} ${below.high}; if the gap is meant, give it a row`,
    );
}

/** A comma means "or", so `> 5, < 10` is every number. */
export function doubtBoundsInList({ cells }: ReadColumn): void {
  for (const { text, feel, span } of cells.filter((cell) => cell.feel.includes(","))) {
    const [upTo, from] = readIntervals(feel);
    if (upTo?.low === -Infinity && from?.high === Infinity && from.low < upTo.high)
      throw new Fault(span, `${text} matches every number, as a comma means "or"`, 'write "and" for the comma');
  }
}

/** `404,500` is read as two numbers, which is plain only if the input cannot be 404500. */
export function doubtListOrNumber({ heading, type, cells }: ReadColumn): void {
  if (heading.role !== "input" || !type || !isNumeric(type)) return;
  for (const { text, feel, span } of cells) {
    if (/^\d{3}(,\d{3})+$/.test(text) && feel.includes(",") && Number(text.replaceAll(",", "")) <= greatestOf(type))
      throw new Fault(span, `${text} may be one number or a list`, "leave out the comma, or put a space after it");
  }
}
