import type { Expr, Loop, Part, Variable } from "../ir/expr.ts";
import { BOOLEAN, type ListType, listType, numberType, type Type } from "../ir/type.ts";
import { compare, FALSE, integer, isLiteral, op, part, read, retype } from "./build.ts";

// Loops over non-null lists.

export const itemType = (list: Expr): Type => (list.type as ListType).item;
export const maxItems = (list: Expr): number => (list.type as ListType).maxItems;
export const minItems = (list: Expr): number => (list.type as ListType).minItems ?? 0;

/** No target holds a longer list, and the bound keeps the sizes of nested loops finite. */
const LONGEST = 2 ** 31;

export function boundedList(item: Type, most: number, least = 0): ListType {
  return { ...listType(item, Math.min(most, LONGEST)), ...(least > 0 && { minItems: least }) };
}

export const sizeOf = (list: Expr): Expr => op("size", numberType(minItems(list), maxItems(list)), list);
export const isEmptyList = (list: Expr): Expr => (minItems(list) > 0 ? FALSE : compare("=", sizeOf(list), integer(0)));
export const itemAt = (list: Expr, index: Expr): Expr => op("at", itemType(list), list, index);

type Body<T> = (item: Expr, index: Expr) => T;

function enter<T>(list: Expr, name: string, body: Body<T>): [Omit<Loop, "type">, T] {
  const item: Variable = { name, type: itemType(list) };
  const index: Variable = { name: "index", type: numberType(0, Math.max(0, maxItems(list) - 1)) };
  return [{ item, index, list }, body(read(item), read(index))];
}

export function collect(list: Expr, body: Body<Part>, name = "item"): Expr {
  const [loop, step] = enter(list, name, body);
  const { value, spread } = step;
  const type = spread
    ? boundedList(itemType(value), maxItems(list) * maxItems(value))
    : boundedList(value.type, maxItems(list), step.when ? 0 : minItems(list));
  if (!step.when && !spread && value.kind === "variable" && value.variable === loop.item) return retype(list, type);
  return { kind: "collect", type, ...loop, part: step };
}

export function mapList(list: Expr, body: Body<Expr>, name?: string): Expr {
  return collect(list, (item, index) => part(body(item, index)), name);
}

export function someItem(list: Expr, body: Body<Expr>, name = "item"): Expr {
  const [loop, test] = enter(list, name, body);
  return isLiteral(test, false) ? test : { kind: "some", type: BOOLEAN, ...loop, test };
}

/** `initial` and each step have the shape of `type`, whose range has to cover every running total. */
export function foldList(
  list: Expr,
  type: Type,
  initial: Expr,
  body: (total: Expr, item: Expr) => Expr,
  name: string,
): Expr {
  const total: Variable = { name, type };
  const [loop, step] = enter(list, "item", (item) => body(read(total), item));
  return { kind: "fold", type, ...loop, total, initial, step };
}
