import { strict } from "../../compose/nulls.ts";
import { Fault, type Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { MAX_SCALE } from "../../limits.ts";
import { scaleOf } from "../reach.ts";
import type { Context, Operand } from "../scope.ts";
import { type Kind, type ParameterKinds, type Signature, signature } from "./signature.ts";

/** The caller has checked them against the signature, so the operands that it requires are there. */
export type Operands = readonly [Operand, Operand, Operand, ...Operand[]];

/** One way to call a function. */
export interface Form extends Signature {
  check(args: readonly Operand[], span: Span, context?: Context): Expr;
}

/** A call takes the first form that its arguments fit. */
export type Builtin = readonly [Form, ...Form[]];

export function builtin(
  takes: ParameterKinds,
  gives: Kind,
  check: (args: Operands, span: Span, context?: Context) => Expr,
): Builtin {
  return [{ ...signature(takes, gives), check }];
}

/** A function that gives null if any argument is null. */
export function simple(
  takes: ParameterKinds,
  gives: Kind,
  apply: (span: Span, ...values: [Expr, Expr, Expr, ...Expr[]]) => Expr,
): Builtin {
  return builtin(takes, gives, (args, span) =>
    strict(
      args.map(({ expr }) => expr),
      (...present) => apply(span, ...(present as [Expr, Expr, Expr])),
    ),
  );
}

/** FEEL's. */
const MOST_PLACES = 6176;

export function constantPlaces({ expr, span }: Operand): number {
  const places = expr.kind === "literal" && expr.type.kind === "number" && scaleOf(expr.type) === 0 ? expr.value : null;
  if (typeof places === "number" && places >= -MAX_SCALE && places <= MOST_PLACES) return places;
  throw new Fault(
    span,
    "the number of places has to be a constant",
    `write a whole number from -${MAX_SCALE} to ${MOST_PLACES}`,
  );
}
