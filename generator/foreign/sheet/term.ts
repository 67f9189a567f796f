import { isCode, isValue, type Operand, readOperand, type SheetContext } from "./operand.ts";
import type { SheetCell } from "./sheet.ts";

/** One test of a cell: its operands, with the FEEL that stands before, between and after them. */
export interface Term {
  readonly raw: string;
  readonly open: string;
  readonly operands: readonly Operand[];
  readonly close: string;
  /** It is a range or a bound on values, such as `0-2 kg`, `up to 5` or `>= 3`. */
  readonly isBand?: boolean;
  /** Those that follow its numbers. */
  readonly units?: readonly string[];
}

const SYMBOLS: Readonly<Record<string, string>> = {
  "≤": "<=",
  "≥": ">=",
  "≠": "!=",
  "<>": "!=",
  "=<": "<=",
  "=>": ">=",
  "==": "=",
};

export const MORE = "more|over|above|up|upwards?|older|higher|greater|later|after|onwards?";
export const LESS = "less|fewer|under|below|younger|lower|earlier|before";

/** Each way to write a bound, around its value. */
const BOUNDS = Object.entries({
  "<=": `(?:<=|=<|≤|(?:up ?to(?: and including)?|at most|no more than|until|through|max(?:imum|\\.)?) )(.+)|(.+) (?:or|and|&) (?:${LESS})`,
  ">=": `(?:>=|=>|≥|(?:from|at least|no less than|since|min(?:imum|\\.)?) )(.+)|(.+) (?:(?:or|and|&) (?:${MORE})|plus|onwards?)|(.*\\d[^+]*)\\+([^+\\d]*)`,
  "<": "(?:<|(?:under|below|before|(?:less|fewer|younger) than) )(.+)",
  ">": "(?:>|(?:over|above|after|(?:more|greater|older) than) )(.+)",
}).map(([operator, pattern]) => [operator, new RegExp(`^(?:${pattern})$`, "i")] as const);

const BETWEEN_ENDS = /\.\.\.?|[-–—…~]| (?:up to|to|through|until|and) /gi;
/** A single letter is a unit only after a space, or if it is a common one: `1O` is a slip, and `3A` a code. */
const MEASURE = /^(.*\d)(?: ([\p{L}°][\p{L}°²³/.]*)|([\p{L}°][\p{L}°²³/.]+|[gmhlkKM]))$/u;
const LONGEST_BAND = 130;

interface End {
  readonly operator: string | undefined;
  readonly operand: Operand;
  readonly unit: string | undefined;
}

type Read = (text: string) => Operand;

const spaced = (text: string): string => text.replace(/\s+/g, " ");

const isOrderable = (operand: Operand): boolean =>
  isCode(operand) || (isValue(operand) && operand.kind !== "boolean" && operand.kind !== "arithmetic");

function readEnd(text: string, read: Read): End | undefined {
  const [operator, pattern] = BOUNDS.find(([, one]) => one.test(text)) ?? [];
  const value = (pattern?.exec(text)?.slice(1).join("") ?? text).trim();
  const whole = read(value);
  if (isOrderable(whole)) return { operator, operand: whole, unit: undefined };
  const [, amount, spaced, joined] = MEASURE.exec(value) ?? [];
  const operand = amount ? read(amount) : whole;
  const isAmount = operand.kind === "number" || operand.kind === "ambiguous";
  return isAmount ? { operator, operand, unit: spaced ?? joined } : undefined;
}

function areEnds({ operand: low, ...from }: End, { operand: high, ...to }: End): boolean {
  if (from.operator?.startsWith("<") || to.operator?.startsWith(">")) return false;
  if (isCode(low) || isCode(high)) return /^\d+$/.test(low.raw + high.raw) && low.raw.length === high.raw.length;
  if (low.kind === "ambiguous" || high.kind === "ambiguous") return true;
  const isFalling = Number(low.feel) > Number(high.feel) && (!from.unit || from.unit === to.unit);
  return low.kind === high.kind && !isFalling;
}

function readRange(whole: string, raw: string, read: Read): Term | undefined {
  const text = whole.replace(/^between /i, "");
  for (const { 0: between, index } of text.matchAll(BETWEEN_ENDS)) {
    const [left, right] = [text.slice(0, index).trim(), text.slice(index + between.length).trim()];
    // In 0-5% the sign stands for both ends.
    const low = readEnd(/\d$/.test(left) && right.endsWith("%") ? `${left}%` : left, read);
    const high = low && readEnd(right, read);
    if (!low || !high || !areEnds(low, high)) continue;
    if (/and/i.test(between) && text === whole && !(low.operator && high.operator)) continue;
    const [open, close] = [low.operator === ">" ? "(" : "[", high.operator === "<" ? ")" : "]"];
    const units = [low.unit, high.unit].filter((unit) => unit !== undefined);
    return { raw, open, operands: [low.operand, high.operand], close, isBand: true, units };
  }
  return undefined;
}

function readBand(raw: string, read: Read): Term | undefined {
  if (raw.length > LONGEST_BAND || !/\d/.test(raw)) return undefined;
  const text = spaced(raw);
  const end = readEnd(text, read);
  if (!end?.operator) return readRange(text, raw, read);
  const units = end.unit ? [end.unit] : [];
  return { raw, open: `${end.operator} `, operands: [end.operand], close: "", isBand: true, units };
}

/** A lone amount with its unit, which is a number only among ranges that have units. */
export function asMeasure(term: Term, cell: SheetCell, context: SheetContext): Term {
  const end = term.open ? undefined : readEnd(spaced(term.raw), (text) => readOperand(text, cell, context));
  return end?.unit ? { ...term, operands: [end.operand], units: [end.unit] } : term;
}

export function readTerm(raw: string, cell: SheetCell, context: SheetContext): Term {
  const read: Read = (text) => readOperand(text.trim(), cell, context);
  const term = (open: string, texts: readonly string[], close = ""): Term => {
    return { raw, open, close, operands: texts.map(read) };
  };
  const plain = term("", [raw]);
  const kind = plain.operands[0]?.kind;
  if (kind === "quoted") return plain;
  const range = /^([[(\]])(.+?)\.\.(.+)([)\][])$/s.exec(raw);
  if (range) return term(range[1] ?? "", range.slice(2, 4), range[4]);
  const band = kind === "word" || kind === "arithmetic" ? readBand(raw, read) : undefined;
  const [, symbol, rest] = /^(<=|>=|!=|<>|=<|=>|==?|[<>≤≥≠])(.+)$/s.exec(raw) ?? [];
  return band ?? (symbol && rest ? term(`${SYMBOLS[symbol] ?? symbol} `, [rest]) : plain);
}
