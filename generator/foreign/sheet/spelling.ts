import { Fault } from "../../diagnostic.ts";
import type { SheetCell } from "./sheet.ts";

export type DecimalMark = "." | ",";
export type DateOrder = "dmy" | "mdy";

/** How one sheet spells numbers and dates. Each is undefined where neither an option nor the sheet settles it. */
export interface Spelling {
  readonly decimal: DecimalMark | undefined;
  readonly dates: DateOrder | undefined;
}

export type ValueKind = "number" | "boolean" | "date" | "time" | "date-time" | "duration" | "year-month-duration";

export interface SheetValue {
  readonly kind: ValueKind;
  readonly feel: string;
}

const SLASHED_DATE = /(?<![\d/-])(\d{1,2})[/-](\d{1,2})[/-](?:\d{4}|\d{2})(?!\d)/g;
const DIGIT_RUN = /(?<![\d:])\d+(?:[.,]\d+)+(?![\d:])/g;
/** Numbers without words, or a range of them with words and a unit. */
const AMOUNTS =
  /^[^\p{L}"]*$|^(?:[<>≤≥]|(?:up to|over|under|above|below|from|between) |[\d.,]+ ?(?:[-–+]|to ))[^"]*$/iu;
const GROUPED = { ".": /^[1-9]\d{0,2}(\.\d{3})+$/, ",": /^[1-9]\d{0,2}(,\d{3})+$/ };

/** The decimal mark that a run such as `0.5` or `1.234,5` proves. `1,234` proves nothing. */
function markShownBy(run: string): DecimalMark | undefined {
  const [, whole = "", mark] = /^(.*)([.,])\d+$/.exec(run) ?? [];
  if (mark !== "." && mark !== ",") return undefined;
  const other = mark === "." ? "," : ".";
  if (GROUPED[mark].test(run)) return whole.includes(mark) ? other : undefined;
  return /^\d+$/.test(whole) || GROUPED[other].test(whole) ? mark : undefined;
}

/** The first number such as `1,234` or `1.234`, which the decimal mark makes a thousand times more or less. */
export const twoWayNumber = (text: string): string | undefined =>
  text.match(DIGIT_RUN)?.find((run) => !markShownBy(run) && Object.values(GROUPED).some((one) => one.test(run)));

/** The first date that is another if its month comes first. */
export const twoWayDate = (text: string): string | undefined =>
  [...text.matchAll(SLASHED_DATE)].find(
    ([, a, b]) => Number(a) !== Number(b) && Math.max(Number(a), Number(b)) <= 12,
  )?.[0];

/** What the cells themselves show. A bare `1,2` in an input column shows nothing, as it may be a list. */
export function detectSpelling(
  tests: readonly Pick<SheetCell, "text">[],
  results: readonly Pick<SheetCell, "text">[],
  usual: DecimalMark | undefined,
): Spelling {
  const marks = new Set<DecimalMark | undefined>();
  const orders = new Set<DateOrder>();
  const cells = [...tests.filter(({ text }) => !/^(not\()?[-\d, ]+\)?$/.test(text) || /\b0,\d/.test(text)), ...results];
  for (const text of new Set(cells.map((cell) => cell.text))) {
    if (AMOUNTS.test(text)) for (const [run] of text.matchAll(DIGIT_RUN)) marks.add(markShownBy(run));
  }
  for (const { text } of [...tests, ...results]) {
    // No number has two decimal commas.
    if (/^\d+(,\d+){2,}$/.test(text)) marks.add(".");
    for (const [, first, second] of text.includes("/") || text.includes("-") ? text.matchAll(SLASHED_DATE) : []) {
      if (Number(first) > 12) orders.add("dmy");
      if (Number(second) > 12) orders.add("mdy");
    }
  }
  return {
    decimal: marks.has(".") === marks.has(",") ? usual : marks.has(".") ? "." : ",",
    dates: orders.size === 1 ? [...orders][0] : undefined,
  };
}

export const markWanted = (number: string, { span }: SheetCell): Fault =>
  new Fault(span, `${number} can be read in two ways`, 'name the decimal mark: --decimal "," or --decimal "."');

export const orderWanted = (date: string, { span }: SheetCell): Fault =>
  new Fault(span, `${date} may have its day or its month first`, "say which: --dates dmy or --dates mdy");

const NUMBER = /^([-+−]?)[$€£¥]?\s?([-−]?)(\d[\d.,'’\s]*?|[.,]\d+)(?:[eE]([-+]?\d{1,2}))?\s?(%|[$€£¥])?$/;

/** `digits` with its decimal point moved right by `places`. */
function shifted(digits: string, places: number): string {
  if (places === 0) return digits.startsWith(".") ? `0${digits}` : digits;
  const [whole = "", fraction = ""] = digits.split(".");
  const padding = "0".repeat(Math.abs(places));
  const all = padding + whole + fraction + padding;
  const point = padding.length + whole.length + places;
  return `${all.slice(0, point).replace(/^0+/, "") || "0"}.${all.slice(point)}`.replace(/\.?0*$/, "");
}

function readNumber(text: string, cell: SheetCell, spelling: Spelling): string | undefined {
  // Accountants write a negative amount as (7.25) or 7.25-.
  const signed = text.replace(/^\((.*[.,]\d.*)\)$|^(.*[.,]\d+)-$/, "-$1$2");
  const [, sign = "", lateSign = "", body, exponent = "0", unit] = NUMBER.exec(signed) ?? [];
  // A leading zero marks a code, such as a postcode, and so do more digits than a spreadsheet keeps.
  if (body === undefined || /^0\d/.test(body) || /^\d{16,}$/.test(text)) return undefined;
  const run = body.replace(/(?<=\d)['’\s](?=\d{3}(?!\d))/g, "");
  if (!spelling.decimal && /^\d+[.,]\d+$/.test(run)) {
    throw markWanted(run, cell);
  }
  const [whole = "", fraction, extra] = run.split(spelling.decimal ?? ".");
  const group = spelling.decimal === "," ? "." : ",";
  if (extra !== undefined || !/^\d+$/.test(fraction ?? "0") || !(/^\d*$/.test(whole) || GROUPED[group].test(whole))) {
    return undefined;
  }
  const digits = whole.replaceAll(group, "") + (fraction ? `.${fraction}` : "");
  return (/[-−]/.test(sign + lateSign) ? "-" : "") + shifted(digits, Number(exponent) - (unit === "%" ? 2 : 0));
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const pad = (part: number | string, width = 2): string => String(part).padStart(width, "0");

function dateParts(text: string, cell: SheetCell, spelling: Spelling): (string | number | undefined)[] | undefined {
  const month = (name = ""): number => MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1;
  let parts = /^(\d{4})([-/.])(\d{1,2})\2(\d{1,2})$/.exec(text);
  if (parts) return [parts[1], parts[3], parts[4]];
  parts = /^(\d{1,2})\.(\d{1,2})\.(\d{4})$/.exec(text);
  if (parts) return [parts[3], parts[2], parts[1]];
  parts = /^(\d{1,2})[- ]([a-z]{3,9})\.?[- ](\d{4}|\d{2})$/i.exec(text);
  if (parts && month(parts[2])) return [parts[3], month(parts[2]), parts[1]];
  parts = /^([a-z]{3,9})\.? (\d{1,2}),? (\d{4})$/i.exec(text);
  if (parts && month(parts[1])) return [parts[3], month(parts[1]), parts[2]];
  parts = /^(\d{1,2})[/-](\d{1,2})(?:[/-](\d{4})|\/(\d{2}))$/.exec(text);
  if (!parts) return undefined;
  if (!spelling.dates && Number(parts[1]) !== Number(parts[2])) {
    throw orderWanted(text, cell);
  }
  const year = parts[3] ?? parts[4];
  return spelling.dates === "dmy" ? [year, parts[2], parts[1]] : [year, parts[1], parts[2]];
}

function readDate(text: string, cell: SheetCell, spelling: Spelling): string | undefined {
  const [year, month, day] = dateParts(text, cell, spelling) ?? [];
  if (year === undefined || month === undefined || day === undefined) return undefined;
  // Spreadsheets take two-digit years below 30 for this century.
  const century = String(year).length > 2 ? 0 : Number(year) < 30 ? 2000 : 1900;
  return `${pad(century + Number(year), 4)}-${pad(month)}-${pad(day)}`;
}

const TIME = /(?:^|[T ])(\d{1,2})(?::(\d{2})|(?= ?[ap]m))(:\d{2}(?:\.\d+)?)?\s?([ap]m)?(Z|[-+]\d{2}:\d{2})?$/i;

function readTemporal(text: string, cell: SheetCell, spelling: Spelling): SheetValue | undefined {
  if (/^-?P(\d+Y(\d+M)?|\d+M)$/.test(text)) return { kind: "year-month-duration", feel: `duration("${text}")` };
  if (/^-?P(?=\d|T\d)(\d+D)?(T[\d.HMS]+)?$/.test(text)) return { kind: "duration", feel: `duration("${text}")` };
  // Without seconds or a date, what follows the hyphen is the end of a range, not an offset.
  if (/^\d\d?:\d\d ?([ap]m)?-/i.test(text)) return undefined;
  const clock = TIME.exec(text);
  const date = readDate(text.slice(0, clock?.index), cell, spelling);
  if (!clock) return date ? { kind: "date", feel: `date("${date}")` } : undefined;
  const [, hours, minutes = "00", seconds = ":00", half, zone = ""] = clock;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  const time = `${pad(hour)}:${minutes}${seconds}${zone.toUpperCase()}`;
  if (clock.index === 0) return { kind: "time", feel: `time("${time}")` };
  return date ? { kind: "date-time", feel: `date and time("${date}T${time}")` } : undefined;
}

const LONGEST_VALUE = 60;

/** A number, boolean, date, time or duration as a spreadsheet shows it. Throws where it has two readings. */
export function readValue(typed: string, cell: SheetCell, spelling: Spelling): SheetValue | undefined {
  const text = typed.replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"));
  if (/^(true|false)$/i.test(text)) return { kind: "boolean", feel: text.toLowerCase() };
  if (text.length > LONGEST_VALUE || !/\d/.test(text)) return undefined;
  const number = readNumber(text, cell, spelling);
  return number ? { kind: "number", feel: number } : readTemporal(text, cell, spelling);
}
