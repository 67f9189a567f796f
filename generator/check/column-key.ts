import { strict } from "../compose/nulls.ts";
import type { Span } from "../diagnostic.ts";
import type { Test } from "../feel/ast.ts";
import { parseUnaryTests } from "../feel/parser.ts";
import type { Expr } from "../ir/expr.ts";
import type { Snippet } from "../ir/tree.ts";
import { isNothing } from "../ir/type.ts";
import { isZoned, unitOf } from "../ir/zoned.ts";
import { operand } from "./expression.ts";
import { haveOrder } from "./moment-order.ts";
import { mayHave, utcOf, wallOf, zoningOf } from "./moments.ts";
import type { Scope } from "./scope.ts";

/**
 * Where a column's cells only compare a time or instant, the one number that they compare. The column then holds that,
 * so that its cells are ranges for the prover and the search tree.
 */
export function momentKey(value: Expr, span: Span, cells: () => readonly Snippet[], scope: Scope): Expr | undefined {
  if (!isZoned(value.type)) return undefined;
  const { unit } = value.type.zoning;
  const { faults, known, watch } = scope.context;
  // The watch follows a null by the value that holds it.
  if (watch && value.type.nullable) return undefined;
  const comparesByKey = (other: Expr): boolean => {
    if (isNothing(other.type)) return true;
    if (unitOf(other.type) !== unit || !haveOrder(value, other)) return false;
    return unit === "instant" || !mayHave(zoningOf(other), "offset", "zone", "both");
  };
  const isPlain = (test: Test): boolean =>
    test.kind !== "condition" &&
    (test.kind === "bounds" ? test.bounds : [test]).every(
      ({ value: ast }) => !ast.text.includes("?") && comparesByKey(operand(ast, scope).expr),
    );
  const distinct = new Map(
    cells()
      .toReversed()
      .map((cell) => [cell.text, cell]),
  );
  if (![...distinct.values()].every((cell) => faults.attempt(() => parseUnaryTests(cell, known).tests.every(isPlain))))
    return undefined;
  return strict([value], (moment) => (unit === "time" ? wallOf(moment) : utcOf(moment, span)));
}
