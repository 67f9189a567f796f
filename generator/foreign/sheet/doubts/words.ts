import { Fault } from "../../../diagnostic.ts";
import { feelText } from "../../../feel/print.ts";
import { followsRules } from "../../../interpret/constraints.ts";
import { describeRules } from "../../../ir/constraints.ts";
import { literalsIn } from "../../feel.ts";
import { refuseNamedRanges } from "../bands.ts";
import { readTerm } from "../term.ts";
import type { ReadCell, ReadColumn, Reading } from "./reading.ts";

const EVERYTHING =
  /^(all|otherwise|else|(all|any) others?\b.*|(every|any)(thing|where|one) else|(all|any) (but|except) .+)$/i;
const JOINING = /^(?:not|except|other than) | or /i;
/** A wildcard, a list with another separator than a comma and a space, or a ditto mark. */
const SIGNS = /\*$|[;\n]|\d,\d|^["”〃]$/;
const INVISIBLE = /[\u00a0\u200b\u202f]/;

/** Where an input may be any text, nothing else notices that `All` or `DE or FR` matches only those very words. */
export function doubtWords({ heading, type, cells }: ReadColumn, { context }: Reading): void {
  if (heading.role !== "input" || heading.type || type?.kind !== "text" || type.values) return;
  const known = new Set(cells.flatMap(({ feel }) => feel.split(", ")));
  const joinsValues = (text: string): boolean =>
    JOINING.test(text) && text.split(JOINING).some((part) => known.has(feelText(part)));
  const bare = cells.filter(({ text, feel }) => feel === feelText(text));
  const odd = bare.find(
    ({ text }) => [EVERYTHING, SIGNS, INVISIBLE].some((one) => one.test(text)) || joinsValues(text),
  );
  if (odd)
    throw new Fault(
      odd.span,
      `this cell matches only the text ${odd.feel}${INVISIBLE.test(odd.text) ? ", with its unusual space" : ""}`,
      'write -, a list with ", " between, not(a) or starts with(?, "a"); if that text is meant, end the heading with (text)',
    );
  refuseNamedRanges(bare.map((cell) => [readTerm(cell.text, cell, context), cell]));
}

/** The proof finds a row that can never fire, but not `fr` in `DE, fr`, or a postcode in a list that has lost its zero. */
export function doubtListedTexts({ heading, subject, type, cells }: ReadColumn): void {
  const rules = heading.role === "input" && type?.kind === "text" && type.rules;
  if (!rules) return;
  const listed = ({ feel }: ReadCell): unknown[] =>
    /^not\(|", "/.test(feel) ? (literalsIn(feel.replace(/^not\((.*)\)$/, "$1"), false) ?? []) : [];
  for (const cell of cells) {
    const odd = listed(cell).find((text) => typeof text === "string" && !followsRules(rules, text));
    if (odd !== undefined)
      throw new Fault(cell.span, `${subject} is never ${JSON.stringify(odd)}`, `it is ${describeRules(rules)}`);
  }
}
