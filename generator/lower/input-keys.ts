import { and, compare, isNull, literal, not, or, read, unwrap } from "../compose/build.ts";
import { applyWide } from "../interpret/wide.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Cell, Column, Table, ValueSet } from "../ir/policy.ts";
import {
  type Field,
  type NumberType,
  numberType,
  orNull,
  type TextType,
  type Type,
  type WideType,
} from "../ir/type.ts";
import { mergeRanges, type Range } from "../ir/value-set.ts";
import { children } from "../ir/walk.ts";
import { WIDE_PLACES } from "../limits.ts";
import { FEW_TEXTS, namedTexts, rangesTest, textRanges } from "./axis.ts";
import { SMALL_TABLE } from "./table.ts";

/** A column and its input, restated in terms of a small integer. */
export interface Key {
  readonly param: Variable;
  /** What takes the place of the column's variable. */
  readonly variable: Variable;
  cell(cell: Cell): Cell;
  field(field: Field): Field;
}

/** The parameter that an expression is, as it was given. */
const paramOf = (expr: Expr | undefined): Variable | undefined =>
  expr?.kind === "variable" && expr.type === expr.variable.type ? expr.variable : undefined;

function keyField(field: Field, keyed: (type: Type) => NumberType, fallback: Field["fallback"]): Field {
  const like = (type: Type): NumberType => ({ ...keyed(type), nullable: type.nullable, description: type.description });
  return { ...field, type: like(field.type), declared: like(field.declared), fallback };
}

const constantsIn = (test: Expr): number[] =>
  test.kind === "literal" && typeof test.value === "number" ? [test.value] : children(test).flatMap(constantsIn);

/**
 * For a wide column that the checker tests through a key. That key has places to spare, for the sake of examples.
 * This one has just one more than the cells' constants, so it mostly fits the integers that an engine does not box.
 */
export function numberKey({ exact, variable: fine }: Column, cells: readonly Cell[]): Key | undefined {
  const param = paramOf(exact);
  if (!param || (param.type as WideType).scale !== WIDE_PLACES) return undefined;
  const constants = [...new Set(cells.map(({ test }) => test))].flatMap(constantsIn);
  const { min, max, nullable, scale: finest } = fine.type as NumberType;
  let [scale, step] = [finest, 1];
  for (; scale > 1 && constants.every((one) => one % (step * 100) === 0); step *= 10) scale--;
  // What lies between two even counts is the odd one between them. The ends of the line stay its ends.
  const coarse = (count: number): number =>
    Math.abs(count) === Number.MAX_SAFE_INTEGER
      ? count
      : Math.floor(count / step / 2) + Math.ceil(count / step / 2) + 0;
  const type = numberType(coarse(min), coarse(max), scale);
  const variable = { name: param.name, type: orNull(type, nullable) };
  const side = (expr: Expr): Expr =>
    expr.kind === "literal" ? literal(coarse(expr.value as number), type) : unwrap(read(variable));
  const restated = (test: Expr): Expr => {
    if (test.kind === "compare") return compare(test.op, side(test.left), side(test.right));
    if (test.kind === "and" || test.kind === "or") return (test.kind === "and" ? and : or)(test.args.map(restated));
    if (test.kind !== "op") return test;
    return test.op === "not" ? not(restated(test.args[0] as Expr)) : isNull(read(variable));
  };
  const coarseSet = (set: ValueSet | undefined): ValueSet | undefined =>
    set?.kind === "ranges"
      ? { ...set, ranges: mergeRanges(set.ranges.map(([low, high]): Range => [coarse(low), coarse(high)])) }
      : set;
  return {
    param,
    variable,
    cell: (cell) => ({ ...cell, test: restated(cell.test), set: coarseSet(cell.set) }),
    field: (field) =>
      keyField(
        field,
        (given) => ({ ...type, keyOf: given as WideType }),
        typeof field.fallback === "bigint" ? applyWide("narrow", [field.fallback, scale]) : field.fallback,
      ),
  };
}

/** For a text that a large table only compares with many constants: its place among them, which also checks it. */
export function textKey(column: Column, cells: readonly Cell[], { rows }: Table): Key | undefined {
  const param = paramOf(column.value);
  const sets = cells.flatMap(({ set }) => set ?? []);
  if (rows.length <= SMALL_TABLE || param?.type.kind !== "text" || param.type.rules) return undefined;
  if (cells.some(({ any, set }) => !any && !set)) return undefined;
  const { values, nullable } = param.type;
  const texts = [...new Set([...namedTexts(sets), ...(values ?? [])])];
  if (texts.length <= FEW_TEXTS || !texts.every((text) => text.isWellFormed())) return undefined;
  const places = new Map(texts.map((text, at) => [text, at]));
  const type = numberType(0, values ? texts.length - 1 : texts.length);
  const variable = { name: column.variable.name, type: orNull(type, nullable) };
  const value = read(variable);
  const cell = (before: Cell): Cell => {
    const { withNull } = before.set as ValueSet;
    const ranges = textRanges(before.set as ValueSet, places, type.max);
    const within = rangesTest(unwrap(value), ranges, [type.min, type.max]);
    const test = withNull ? or([isNull(value), within]) : and([not(isNull(value)), within]);
    return { ...before, test, set: { kind: "ranges", withNull, ranges } };
  };
  return {
    param,
    variable,
    cell,
    field: (field) =>
      keyField(
        field,
        (given) => ({ ...type, placeAmong: { texts, type: given as TextType } }),
        typeof field.fallback === "string" ? (places.get(field.fallback) ?? texts.length) : field.fallback,
      ),
  };
}
