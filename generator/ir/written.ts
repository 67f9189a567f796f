import type { Span } from "../diagnostic.ts";
import type { Expr, Variable } from "./expr.ts";

const texts = new WeakMap<Expr, string>();

/** How the policy spells an expression, if it does so in names that mean the same everywhere. */
export const writtenAs = (expr: Expr): string | undefined => texts.get(expr);

/** Of two spellings of one expression, the first is the shorter. */
export function noteWritten(expr: Expr, text: string | undefined): Expr {
  if (text !== undefined && expr.kind !== "literal" && !texts.has(expr)) texts.set(expr, text);
  return expr;
}

const entryNames = new WeakMap<Variable, string>();

/** `owner.entry`, if the variable holds an entry of a `context`. */
export const entryName = (variable: Variable): string | undefined => entryNames.get(variable);

export function noteEntry(variable: Variable, name: string): void {
  entryNames.set(variable, name);
}

type DateText = "date" | "list of dates";

const dateTexts = new WeakMap<Span["file"], Map<string, DateText>>();

/** What the text that is written there stands for, if the policy compares it with a date. */
export const dateTextAt = ({ file, start, end }: Span): DateText | undefined =>
  dateTexts.get(file)?.get(`${start} ${end}`);

/** A list is noted before its items, which have its span. */
export function noteDateText(span: Span, what: DateText): void {
  const known = dateTexts.get(span.file) ?? new Map<string, DateText>();
  dateTexts.set(span.file, known.set(`${span.start} ${span.end}`, dateTextAt(span) ?? what));
}
