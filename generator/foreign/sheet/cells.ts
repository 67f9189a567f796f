import { Fault, type Faults } from "../../diagnostic.ts";
import { feelName, feelText } from "../../feel/print.ts";
import type { Feel } from "../feel.ts";
import { oneLine, usesOnly } from "../feel.ts";
import { checkUnits, codeLength, type PlacedTerm, refuseNamedRanges, timeRange } from "./bands.ts";
import { holdsText, isCode, isValue, type Operand, operandFeel, readOperand, type SheetContext } from "./operand.ts";
import type { SheetCell } from "./sheet.ts";
import { asMeasure, readTerm, type Term } from "./term.ts";

interface Tests {
  readonly cell: SheetCell;
  readonly negated: boolean;
  terms: readonly Term[];
}

export function isAny(text: string): boolean {
  return /^([-–—*]|any)?$/i.test(text);
}

export const saysDefault = (text: string): boolean => /^(otherwise|else)$/i.test(text);

/** Whether the comma between these digits belongs to a number, and not to a list. */
function joinsDigits(before: string, after: string, context: SheetContext): boolean {
  if (!/\d$/.test(before) || !/^\d/.test(after)) return false;
  if (context.spelling.decimal !== ".") return !/,\d+$/.test(before) && !/^\d+,\d/.test(after);
  // 1,500 is a number, but 404,500 is a list unless something else in the cell says otherwise.
  const isGroup = /(^|[^\d.]|\.\.)[1-9]\d{0,2}(,\d{3})*$/.test(before) && /^\d{3}(?!\d)/.test(after);
  return isGroup && !(/^\d{3}$/.test(before) && /^[1-9]\d\d(,[1-9]\d\d)*$/.test(after));
}

/** Splits at the commas that stand outside quotes, calls and numbers. */
function splitList(text: string, context: SheetContext): string[] {
  const parts: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(
    /"(?:[^"\\]|\\.)*"?|`[^`]*`|(?<=[a-z]{3} \d\d?), \d{4}|[()[\]{},]/gi,
  )) {
    const before = text.slice(Math.max(start, index - 40), index);
    // A range may open or close with either bracket, so only calls, filters and lists count as depth.
    if (depth > 0 && /^[([{]$/.test(token)) depth++;
    else if (depth > 0 && /^[)\]}]$/.test(token)) depth--;
    else if (
      /^[([{]$/.test(token) &&
      (/\p{L} ?$/u.test(before) || !/^[^\])]*\.\.|^[^,]*\.\./.test(text.slice(index, index + 200)))
    )
      depth++;
    else if (
      token === "," &&
      depth === 0 &&
      !joinsDigits(before.trimStart(), text.slice(index + 1, index + 40), context)
    ) {
      parts.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return [...parts, text.slice(start).trim()].filter(Boolean);
}

function readTests(cell: SheetCell, context: SheetContext): Tests {
  if (isAny(cell.text)) {
    if (/\w|\*/.test(cell.text))
      context.assume("any", cell, `${cell.text} matches anything; in double quotes it is text`);
    return { cell, negated: false, terms: [] };
  }
  const inner = /^not\s*\((.*)\)$/is.exec(cell.text)?.[1];
  const terms = splitList(inner ?? cell.text, context).map((raw) => readTerm(raw, cell, context));
  return { cell, negated: inner !== undefined, terms };
}

/** Runs `read` once for each distinct text, as large tables repeat their cells. */
function byText<T>(cells: readonly SheetCell[], read: (cell: SheetCell) => T): Map<string, T> {
  const results = new Map<string, T>();
  for (const cell of cells) if (!results.has(cell.text)) results.set(cell.text, read(cell));
  return results;
}

/** An exported sheet is FEEL, except where someone has since typed in it or a spreadsheet has respelled it. */
function isExact({ text }: SheetCell, kind: "expression" | "cell", context: SheetContext): boolean {
  return context.declared && context.spelling.decimal !== "," && usesOnly(text, context.names, kind, context.functions);
}

const isOrdering = ({ open }: Term): boolean => /^[<>[(\]]/.test(open);
const isPlainName = ({ kind, raw }: Operand): boolean => kind === "word" && /^[\p{L}_][\p{L}\d_ ]*$/u.test(raw);

const SPOILED_NUMBER = /^(#.*|n\/?a|nan|[-+]?inf(inity)?)$/i;

/**
 * Bare text among values turns them all into text. That is right for codes such as `10` and `A1`, but among amounts
 * or dates it is more likely a slip.
 */
function mixedTextCheck(operands: readonly Operand[], context: SheetContext): (word: Operand, cell: SheetCell) => void {
  const values = operands.filter(isValue);
  const isMostlyValues = values.length >= operands.filter(({ kind }) => kind === "word").length;
  const holdsAmounts = values.some(
    ({ kind, feel }) => kind.startsWith("date") || (kind === "number" && feel.includes(".")),
  );
  let isNoted = values.length === 0;
  return ({ raw }, cell) => {
    if (isMostlyValues && (holdsAmounts || SPOILED_NUMBER.test(raw))) throw strayText(raw, cell);
    if (!isNoted)
      context.assume(`text ${cell.span.start}`, cell, `${raw} is text, so its whole column is read as text`);
    isNoted = true;
  };
}

function strayText(raw: string, cell: SheetCell, type?: string): Fault {
  const help = `correct it, or write null${type ? "" : "; for a column of text, end its heading with (text)"}`;
  return new Fault(cell.span, `${JSON.stringify(raw)} is text, unlike the other cells of its column`, help);
}

/** Whether a column holds ranges, and not labels of which a few look like them. */
function holdsRanges(terms: readonly Term[]): boolean {
  const ranges = terms.filter((term) => term.isBand || (isOrdering(term) && term.operands.some(isValue)));
  const words = terms.filter(({ open, operands }) => !open && operands[0]?.kind === "word" && !isCode(operands[0]));
  return ranges.length > 1 || ranges.some(({ raw }) => /^[<>≤≥=[(\]]/.test(raw) || words.length < 3);
}

export interface TestColumn {
  readonly cells: readonly Feel[];
  /** How many digits its values have, if it holds ranges of codes. */
  readonly digits: number | undefined;
}

/** An input column's cells as unary tests. `type` is what its heading or the schema says, if anything. */
export function readTestColumn(
  cells: readonly SheetCell[],
  type: string | undefined,
  context: SheetContext,
  faults: Faults,
): TestColumn {
  const read = byText(cells, (cell) => (isExact(cell, "cell", context) ? undefined : readTests(cell, context)));
  const all = [...read.values()].filter((tests) => tests !== undefined);
  const hasUnits = type !== "string" && all.some(({ terms }) => terms.some(({ units }) => units?.length));
  for (const tests of hasUnits ? all : []) tests.terms = tests.terms.map((one) => asMeasure(one, tests.cell, context));
  const placed = all.flatMap(({ terms, cell }) => terms.map((term): PlacedTerm => [term, cell]));
  const terms = placed.map(([term]) => term);
  const bare = terms.filter((term) => !isOrdering(term)).flatMap((term) => term.operands);
  const compares = type !== "string" && holdsRanges(terms);
  const isAmount = (operand: Operand): boolean => isCode(operand) && (type === "number" || type === "integer");
  const holdsCodes = type === "codes" || (compares && !type && terms.some(({ operands }) => operands.some(isCode)));
  const digits = holdsCodes ? codeLength(placed) : undefined;
  if (!type) refuseNamedRanges(placed);
  if (compares) checkUnits(placed);
  const asText = type ? type === "string" : !compares && holdsText(bare, context);
  const checkMixed = mixedTextCheck(bare, context);
  const starts = new Set(terms.flatMap(({ open, operands }) => (/^(\[|>=)/.test(open) && operands[0]?.feel) || []));

  const valueFeel = (operand: Operand, term: Term, cell: SheetCell): string => {
    if (holdsCodes && /^\d+$/.test(operand.raw)) return feelText(operand.raw);
    if (isAmount(operand)) return operand.raw.replace(/^0+\B/, "");
    const isName = term.open && (operand.kind === "name" || (isOrdering(term) && isPlainName(operand)));
    return isName ? feelName(operand.raw) : operandFeel(operand, asText, cell, context);
  };

  const termFeel = (term: Term, cell: SheetCell): string => {
    const isWord = term.operands.some(
      (operand) =>
        operand.kind === "word" &&
        !(isOrdering(term) && isPlainName(operand)) &&
        !(holdsCodes ? isCode(operand) : isAmount(operand)),
    );
    if (isWord && !asText && (compares || type)) throw strayText(term.raw, cell, type);
    if (isWord && !type) checkMixed(term.operands[0] as Operand, cell);
    if (term.open === "= " && term.operands.every(isPlainName)) return term.operands[0]?.feel ?? "";
    const mentionsInput = term.operands.some(({ kind }) => kind === "name" || kind === "formula" || kind === "quoted");
    if (term.open && term.open !== "!= " && (isWord || (asText && !mentionsInput))) return feelText(term.raw);
    if (term.units?.length && asText) return feelText(term.raw);
    const operands = term.operands.map((operand) => valueFeel(operand, term, cell));
    const feel =
      term.isBand && term.close && term.operands[0]?.kind === "time"
        ? timeRange(term, starts)
        : `${term.open === "= " ? "" : term.open}${operands.join("..")}${term.close}`;
    if (term.isBand && (term.units?.length || !/^[<>≤≥=]/.test(term.raw)))
      context.assume(
        `range ${cells[0]?.span.start}`,
        cell,
        `${term.raw} is read as ${feel}, and other ranges likewise`,
      );
    return feel;
  };

  const written = byText(cells, (cell) =>
    faults.attempt(() => {
      const { negated, terms: own } = read.get(cell.text) ?? {};
      if (!own) return oneLine(cell.text, cell.span).text;
      const list = own.map((term) => termFeel(term, cell)).join(", ");
      if (own.length > 1 && !own.some(({ raw }) => /^["<>[(]/.test(raw))) {
        context.assume("list", cell, `${cell.text} is read as any of ${list}, and other lists likewise`);
      }
      return oneLine(negated ? `not(${list})` : list || "-", cell.span).text;
    }),
  );
  return { cells: cells.map(({ text, span }) => ({ text: written.get(text) ?? "-", span })), digits };
}

/** An output column's cells as expressions. */
export function readResultColumn(
  cells: readonly SheetCell[],
  type: string | undefined,
  context: SheetContext,
  faults: Faults,
): Feel[] {
  const read = byText(cells, (cell) => readOperand(/^[-–—]?$/.test(cell.text) ? "null" : cell.text, cell, context));
  const operands = [...read.values()];
  const asText = type ? type === "string" : holdsText(operands, context);
  const checkMixed = mixedTextCheck(operands, context);
  const written = byText(cells, (cell) =>
    faults.attempt(() => {
      const operand = read.get(cell.text) as Operand;
      if (isExact(cell, "expression", context) || (type === "compound" && operand.kind !== "null"))
        return oneLine(cell.text, cell.span).text;
      if (operand.kind === "word" && type && !asText) throw strayText(operand.raw, cell, type);
      if (operand.kind === "word" && !type) checkMixed(operand, cell);
      return oneLine(operandFeel(operand, asText, cell, context), cell.span).text;
    }),
  );
  return cells.map(({ text, span }) => ({ text: written.get(text) ?? "null", span }));
}
