import { Fault, type Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { MAX_SCALE } from "../../limits.ts";
import { expecting, type Sort } from "../expect.ts";
import { strict } from "../nulls.ts";
import { scaleOf } from "../numbers.ts";
import type { Operand } from "../scope.ts";

/** The caller has checked the count against `arity`, so the operands within it are there. */
export type Operands = readonly [Operand, Operand, Operand, ...Operand[]];

export interface Builtin {
  /** The fewest and the most arguments. */
  readonly arity: readonly [number, number];
  check(args: readonly Operand[], span: Span): Expr;
}

export function builtin(least: number, most: number, check: (args: Operands, span: Span) => Expr): Builtin {
  return { arity: [least, most], check };
}

/** A function with fixed parameters that gives null if any argument is null. */
export function simple(
  sorts: readonly (Sort | readonly Sort[])[],
  apply: (span: Span, ...values: [Expr, Expr, Expr]) => Expr,
): Builtin {
  return builtin(sorts.length, sorts.length, (args, span) => {
    const values = args.map((arg, index) => expecting(arg, ...[sorts[index] ?? []].flat()));
    return strict(values, (...present) => apply(span, ...(present as [Expr, Expr, Expr])));
  });
}

export function constantPlaces({ expr, span }: Operand): number {
  const places = expr.kind === "literal" && expr.type.kind === "number" && scaleOf(expr.type) === 0 ? expr.value : null;
  if (typeof places === "number" && Math.abs(places) <= MAX_SCALE) return places;
  throw new Fault(
    span,
    "the number of places has to be a constant",
    `write a whole number from -${MAX_SCALE} to ${MAX_SCALE}`,
  );
}
