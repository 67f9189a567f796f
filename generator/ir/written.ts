import type { Expr } from "./expr.ts";

const texts = new WeakMap<Expr, string>();

/** How the policy spells an expression, if it does so in names that mean the same everywhere. */
export const writtenAs = (expr: Expr): string | undefined => texts.get(expr);

/** Of two spellings of one expression, the first is the shorter. */
export function noteWritten(expr: Expr, text: string | undefined): Expr {
  if (text !== undefined && expr.kind !== "literal" && !texts.has(expr)) texts.set(expr, text);
  return expr;
}
