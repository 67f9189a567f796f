import { Fault } from "../../diagnostic.ts";
import type { SheetCell } from "./sheet.ts";
import type { Term } from "./term.ts";

/** A term with the first cell that holds it. */
export type PlacedTerm = readonly [Term, SheetCell];

const AS_TEXT = "if these are only labels, end the column's heading with (text)";
const MULTIPLIER = /^([kKMB]|mn|([Mm]io|[Mm]rd|[Tt]sd)\.?|bn|[Ll]akhs?|[Cc]rores?|[Tt]housands?|[MmBb]illions?)$/;
/** It stands where a unit would, but says that an end is left out, and not which. */
const EXCLUDING = /^(ex[ck]l|ex\.?$|open$)/i;

/** A column's numbers are compared as they stand, so they have to share one unit. */
export function checkUnits(terms: readonly PlacedTerm[]): void {
  const singular = (unit: string): string => unit.toLowerCase().replace(/(?<=..)s?\.?$/, "");
  let first: string | undefined;
  for (const [{ raw, units = [] }, { span }] of terms) {
    for (const unit of units) {
      if (MULTIPLIER.test(unit) || (unit === "m" && /[$€£¥]/.test(raw)))
        throw new Fault(span, `the ${unit} in ${raw} may be a unit or a multiplier`, "write the numbers in full");
      if (EXCLUDING.test(unit))
        throw new Fault(span, `${raw} does not say which end is left out`, "write it as in 0 to < 5, or (0..5)");
      first ??= unit;
      if (singular(unit) !== singular(first))
        throw new Fault(span, `this column has both ${first} and ${unit}`, `write it all in one unit; ${AS_TEXT}`);
    }
  }
}

/** Text is ordered as numbers are only where it has one length, which this gives. */
export function codeLength(terms: readonly PlacedTerm[]): number {
  const codes = terms.flatMap(([{ operands }, cell]) =>
    operands.filter(({ raw }) => /^\d+$/.test(raw)).map(({ raw }) => ({ raw, cell })),
  );
  const length = codes.reduce((most, { raw }) => Math.max(most, raw.length), 0);
  const short = codes.find(({ raw }) => raw.length < length);
  if (!short) return length;
  const help = "restore its leading zeros; if these are amounts, end the column's heading with (number)";
  throw new Fault(short.cell.span, `${short.raw} is shorter than other codes of its column`, help);
}

const DAY_OR_MONTH =
  "(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)";
const TO = "(?: ?[-–] ?| to )";
const NAMED_RANGE = new RegExp(`^${DAY_OR_MONTH}${TO}${DAY_OR_MONTH}$`, "i");
const PART_OF_DATE = `(?:${DAY_OR_MONTH}\\.? \\d{1,4}|\\d\\d?\\.? ${DAY_OR_MONTH})`;
const VERSION = "v?\\d+(?:\\.\\d+){2}";
/** Ranges of what has an order that no cell of a table follows, with the way to write each. */
const UNORDERED: readonly (readonly [RegExp, string])[] = [
  [new RegExp(`^${PART_OF_DATE}${TO}${PART_OF_DATE}$`, "i"), "write both ends as whole dates"],
  [
    new RegExp(`^(?:[<>≤≥]=? ?${VERSION}|${VERSION}(?:\\+|${TO}${VERSION}))$`, "i"),
    'write the cell as compare versions(?, "2.9.0") < 0',
  ],
];
const LETTERS_OR_FALLING = /^(?:[A-Z] ?[-–] ?[A-Z]|[1-9]\d{0,2} ?[-–] ?(?:0|[1-9]\d{0,2}))$/;

/** `Mon-Fri`, `A-M`, `89-80`, `Jan 1 - Mar 31` and `< 2.9.0` may stand for themselves, or for what lies between. */
export function refuseNamedRanges(terms: readonly PlacedTerm[]): void {
  for (const [{ raw, isBand, units }, { span }] of terms) {
    // `>= 25.01.2027` has been read as a date, but in `1 Mar - 9 Mar` the month as a unit.
    const remedy = isBand && !units?.length ? undefined : UNORDERED.find(([pattern]) => pattern.test(raw))?.[1];
    if (remedy) throw new Fault(span, `${raw} may be a range or a label`, `${remedy}; ${AS_TEXT}`);
  }
  const alike = terms.filter(([{ raw, open }]) => !open && LETTERS_OR_FALLING.test(raw));
  const found = terms.find(([{ raw }]) => NAMED_RANGE.test(raw)) ?? (alike.length > 1 ? alike[0] : undefined);
  if (!found) return;
  const help = `${/\d/.test(found[0].raw) ? "write its lower end first" : "list its values, with commas between"}; ${AS_TEXT}`;
  throw new Fault(found[1].span, `${found[0].raw} may be a range or a label`, help);
}

const MIDNIGHT = /^time\("(00|24):00:00"\)$/;

function minuteAfter(feel: string): string {
  return feel.replace(/(\d\d):(\d\d)/, (_, hours, minutes) =>
    new Date((hours * 60 + Number(minutes) + 1) * 60_000).toISOString().slice(11, 16),
  );
}

/**
 * A range of times, which may pass midnight. It ends where another of `starts` begins, be that at its own end
 * (`06:00-22:00`) or in the next minute (`06:00-21:59`). One to minute 59 takes all of that minute in any case.
 */
export function timeRange({ open, operands: [low, high], close }: Term, starts: ReadonlySet<string>): string {
  const [from = "", written = ""] = [low?.feel, high?.feel];
  const after = minuteAfter(written);
  const met = [written, after].find((one) => starts.has(one) || MIDNIGHT.test(one));
  const to = met ?? (close === "]" && written.endsWith(':59:00")') ? after : undefined);
  const lower = `${open === "[" ? ">=" : ">"} ${from}`;
  if (to && MIDNIGHT.test(to)) return lower;
  const isOpen = !!to || close !== "]";
  const end = to ?? written;
  return from < end || (from === end && !isOpen)
    ? `${open}${from}..${end}${isOpen ? ")" : "]"}`
    : `${lower}, ${isOpen ? "<" : "<="} ${end}`;
}
