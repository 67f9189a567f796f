import { Fault } from "../../diagnostic.ts";
import { feelName, feelText } from "../../feel/print.ts";
import { usesOnly } from "../feel.ts";
import type { SheetCell } from "./sheet.ts";
import { readValue, type Spelling, type ValueKind } from "./spelling.ts";

/** What reading a column's cells needs to know of the sheet. */
export interface SheetContext {
  readonly spelling: Spelling;
  /** The inputs that cells may mention. */
  readonly names: ReadonlySet<string>;
  /** The policy's own functions, which they may call. */
  readonly functions?: ReadonlySet<string>;
  /** The sheet declares its inputs, as an exported one does, so a bare name is never text. */
  readonly declared: boolean;
  /** Tells the user of a reading that they may not expect, once for each topic. */
  assume(topic: string, cell: SheetCell, message: string, help?: string): void;
}

/** One value in a cell. A `word` is bare text; a `name` is bare text that is also an input's name. */
export interface Operand {
  readonly kind: ValueKind | "quoted" | "null" | "word" | "name" | "formula" | "arithmetic" | "ambiguous";
  readonly raw: string;
  readonly feel: string;
  readonly fault?: Fault;
}

export function readOperand(raw: string, cell: SheetCell, context: SheetContext): Operand {
  if (/^"(?:[^"\\]|\\.)*"$/s.test(raw)) return { kind: "quoted", raw, feel: raw.replaceAll("\n", "\\n") };
  const inner = /^['‘“„]([^'‘’“”]*)['’”“]$/.exec(raw)?.[1];
  if (inner !== undefined) return { kind: "quoted", raw, feel: feelText(inner) };
  if (/^(null|NULL)$/.test(raw)) return { kind: "null", raw, feel: "null" };
  if (context.names.has(raw)) return { kind: "name", raw, feel: feelName(raw) };
  try {
    const value = readValue(raw, cell, context.spelling);
    if (value) return { ...value, raw };
  } catch (fault) {
    if (fault instanceof Fault) return { kind: "ambiguous", raw, feel: raw, fault };
    throw fault;
  }
  // Without a name or a call, only spaced operators tell a sum from text such as 2-3 or 24/7.
  const hasLetters = /[\p{L}?]/u.test(raw);
  const mayBeFeel = hasLetters ? /[-+*/(?.@[]/.test(raw) && raw !== "?" : /\d [-+*/] /.test(raw);
  // People write a range so, and hardly a difference of two constants.
  const isRange = !context.declared && /^[\d.]+ - [\d.]+$/.test(raw);
  if (!mayBeFeel || isRange || !usesOnly(raw, context.names, "expression", context.functions))
    return { kind: "word", raw, feel: feelText(raw) };
  return { kind: hasLetters ? "formula" : "arithmetic", raw, feel: raw };
}

/** Whether a column with these operands holds text, so that its bare numbers, dates and names are text too. */
export function holdsText(operands: readonly Operand[], context: SheetContext): boolean {
  const kinds = new Set(operands.map(({ kind }) => kind));
  kinds.delete("null");
  if (kinds.has("word")) return true;
  if (context.declared) return false;
  return kinds.size === 1 && kinds.has("name");
}

/** Digits that are no amount: they begin with a zero, or are too many for a spreadsheet's numbers. */
export function isCode({ kind, raw }: Operand): boolean {
  return kind === "word" && /^\d+$/.test(raw);
}

export function isValue({ kind }: Operand): boolean {
  return !["quoted", "null", "word", "name", "formula"].includes(kind);
}

/** The operand as FEEL, in a column that holds text or does not. */
export function operandFeel(operand: Operand, asText: boolean, cell: SheetCell, context: SheetContext): string {
  if (asText && (isValue(operand) || (operand.kind === "name" && !context.declared))) return feelText(operand.raw);
  if (operand.fault) throw operand.fault;
  const isRespelled = operand.kind !== "boolean" && operand.kind !== "name" && !operand.feel.includes(operand.raw);
  if (isRespelled && isValue(operand)) {
    context.assume(
      operand.raw.replace(/\d+|\p{L}+/gu, "0"),
      cell,
      `${operand.raw} is read as ${operand.feel}, and others likewise`,
    );
  }
  return operand.feel;
}
