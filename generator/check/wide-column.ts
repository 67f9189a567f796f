import { and, isNull, not, or, read, unwrap } from "../compose/build.ts";
import { strict } from "../compose/nulls.ts";
import type { Span } from "../diagnostic.ts";
import { applyWide, wideEnds, wideStep } from "../interpret/wide.ts";
import type { Expr, Literal, Variable } from "../ir/expr.ts";
import type { Cell, Column } from "../ir/policy.ts";
import { isNothing, type NumberType, numberType, type WideType } from "../ir/type.ts";
import { wideParts } from "../ir/wide.ts";
import { DEFAULT_SCALE, MAX_SCALE, magnitudeLimit } from "../limits.ts";
import { setReader } from "./cell-set.ts";
import { compareOrdered } from "./compare.ts";
import { constantNumber, narrowTo } from "./wide.ts";

// A wide column whose cells only compare it with constants is tested through a key: a scaled integer that stands where
// the value does among those constants. So its table is proven and searched like any other.

function isSubject(expr: Expr | undefined, variable: Variable): boolean {
  if (expr?.kind === "op" && expr.op === "unwrap") return isSubject(expr.args[0], variable);
  return expr?.kind === "variable" && expr.variable === variable;
}

const isLogic = (test: Expr): test is Expr & { args: readonly Expr[] } =>
  test.kind === "and" || test.kind === "or" || (test.kind === "op" && test.op === "not");

/** Adds the constants of a test to `found`, and says whether it needs nothing else. */
function gather(test: Expr, variable: Variable, found: Set<bigint>): boolean {
  if (isLogic(test)) return test.args.every((arg) => gather(arg, variable, found));
  if (test.kind === "compare" && test.right.kind === "literal" && isSubject(test.left, variable))
    return !!found.add(test.right.value as bigint);
  return test.kind === "literal" || (test.kind === "op" && test.op === "isNull" && isSubject(test.args[0], variable));
}

/** It has a place more than any constant, which makes each an even count, or else all that the column has. */
function keyType(type: WideType, constants: readonly bigint[]): NumberType | undefined {
  const places = constants.reduce((most, value) => Math.max(most, 1 - wideParts(value).exponent), 1);
  for (
    let scale = Math.min(type.scale, Math.max(places, DEFAULT_SCALE));
    scale >= Math.min(type.scale, places);
    scale--
  ) {
    const edge = BigInt(magnitudeLimit(scale)) * wideStep(scale);
    if (scale > MAX_SCALE || constants.some((value) => value <= -edge || value >= edge)) continue;
    const [min, max] = wideEnds(type).map((end) => applyWide("narrow", [end, scale])) as [number, number];
    return numberType(min, max, scale);
  }
  return undefined;
}

function restated(test: Expr, key: Expr, span: Span): Expr {
  if (test.kind === "compare")
    return compareOrdered(test.op, unwrap(key), constantNumber((test.right as Literal).value as bigint), span);
  if (!isLogic(test)) return test.kind === "literal" ? test : isNull(key);
  const args = test.args.map((arg) => restated(arg, key, span));
  return test.kind === "and" ? and(args) : test.kind === "or" ? or(args) : not(or(args));
}

/** The column and its cells, in terms of a key if it is wide and can have one. */
export function keyed(column: Column, cells: readonly Cell[]): { column: Column; cells: readonly Cell[] } {
  const { type } = column.variable;
  if (type.kind !== "wide") return { column, cells };
  const tests = [...new Set(cells.map(({ test }) => test))];
  const constants = new Set<bigint>();
  const key = tests.every((test) => gather(test, column.variable, constants)) && keyType(type, [...constants]);
  if (!key) return { column, cells };
  const value = strict([column.value], (present) => narrowTo(present, key));
  if (isNothing(value.type)) return { column, cells };
  const variable = { name: `scaled ${column.variable.name}`, type: value.type };
  const setOf = setReader(variable);
  const parts = new Map(
    tests.map((before) => {
      const test = restated(before, read(variable), column.span);
      return [before, { test, set: setOf(test) }];
    }),
  );
  return {
    column: { ...column, variable, value, exact: column.value },
    cells: cells.map((cell) => (cell.any ? cell : { ...cell, ...parts.get(cell.test) })),
  };
}
