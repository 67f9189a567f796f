import { Fault } from "../../../diagnostic.ts";
import { feelText } from "../../../feel/print.ts";
import type { ReadColumn } from "./reading.ts";

const EVERYTHING =
  /^(all|otherwise|else|(all|any) others?\b.*|(every|any)(thing|where|one) else|(all|any) (but|except) .+)$/i;
const JOINING = /^(?:not|except|other than) | or /i;

/** Where an input may be any text, nothing else notices that `All` or `DE or FR` matches only those very words. */
export function doubtWords({ heading, type, cells }: ReadColumn): void {
  if (heading.role !== "input" || type?.kind !== "text" || type.values) return;
  const known = new Set(cells.flatMap(({ feel }) => feel.split(", ")));
  const joinsValues = (text: string): boolean =>
    JOINING.test(text) && text.split(JOINING).some((part) => known.has(feelText(part)));
  const odd = cells.find(({ text, feel }) => (EVERYTHING.test(text) || joinsValues(text)) && feel === feelText(text));
  if (odd)
    throw new Fault(
      odd.span,
      `this cell matches only the text ${odd.feel}`,
      "if that is meant, put it in double quotes; else write - for anything, a, b for either, or not(a, b)",
    );
}
