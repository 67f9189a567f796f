import { choose, field, list, literal, op, record, retype, share, someValue, unwrap, wrap } from "../compose/build.ts";
import { boundedList, mapList, maxItems } from "../compose/loops.ts";
import { nameFor } from "../compose/names.ts";
import { strict } from "../compose/nulls.ts";
import { Fault, type Span, suggest } from "../diagnostic.ts";
import { evaluate } from "../interpret/evaluate.ts";
import { decimalText, describeType } from "../ir/describe.ts";
import type { Expr } from "../ir/expr.ts";
import {
  type Field,
  isNothing,
  isOrdered,
  isScalar,
  type ListType,
  NOTHING,
  type NumberType,
  notNull,
  orNull,
  type RecordType,
  recordType,
  requiredField,
  shapeOf,
  TEXT,
  type Type,
} from "../ir/type.ts";
import { isZoned } from "../ir/zoned.ts";
import { expectConstraints } from "./assurance.ts";
import { mismatch, sortOf, sortWords } from "./expect.ts";
import { asZoned, joinZoned, outgrows } from "./moments.ts";
import { ends, fitting, scaleOf, spanning, wideOver } from "./reach.ts";
import { atScale, round } from "./rounding.ts";
import { widen, wideTypeOf } from "./wide.ts";

export interface Placed {
  readonly type: Type;
  readonly span: Span;
}

const fieldNamed = (type: Type, name: string): Field | undefined =>
  (type as RecordType).fields.find((one) => one.name === name);

function joinNotNull(all: readonly [Placed, ...Placed[]]): Type {
  const [{ type: first, span }] = all;
  if (all.every(({ type }) => type === first)) return first;
  if (all.some(({ type }) => isZoned(type))) return joinZoned(all.map(({ type }) => type));
  switch (first.kind) {
    case "boolean":
      return { kind: "boolean", nullable: false };
    case "text": {
      const lists = all.map(({ type }) => (type.kind === "text" ? type.values : undefined));
      const values = lists.includes(undefined) ? undefined : [...new Set(lists.flatMap((one) => one ?? []))];
      return { kind: "text", nullable: false, values };
    }
    case "number":
    case "wide":
    case "temporal": {
      const scale = all.reduce((most, { type }) => Math.max(most, scaleOf(type)), 0);
      const reached = all.flatMap(({ type }) => ends(type, scale));
      const measured = all.every(({ type }) => "measured" in type) && { measured: true };
      if (first.kind !== "temporal") return { ...(fitting(reached, scale) ?? wideOver(reached, scale)), ...measured };
      const { min, max } = spanning(reached, scale, span);
      return { kind: "temporal", nullable: false, unit: first.unit, min, max };
    }
    case "list":
    case "map": {
      const item = join(all.map((one) => ({ ...one, type: (one.type as ListType).item })));
      return {
        ...boundedList(
          item,
          all.reduce((most, { type }) => Math.max(most, (type as ListType).maxItems), 0),
        ),
        kind: first.kind,
      };
    }
    case "record": {
      const names = first.fields.map(({ name }) => name);
      const odd = all.find(
        ({ type }) =>
          (type as RecordType).fields.length !== names.length || !names.every((name) => fieldNamed(type, name)),
      );
      if (odd)
        throw new Fault(
          odd.span,
          "this record has other fields than the first",
          `give it ${names.join(", ")}; a field may be null`,
        );
      const joined = (name: string): Type =>
        join(all.map((one) => ({ ...one, type: fieldNamed(one.type, name)?.type as Type })));
      return recordType(names.map((name) => requiredField(name, joined(name))));
    }
  }
}

/** The narrowest type that holds them all. */
export function join(all: readonly Placed[]): Type {
  const [first, ...rest] = all.filter(({ type }) => !isNothing(type));
  const odd = first && rest.find(({ type }) => sortOf(type) !== sortOf(first.type));
  if (odd) throw mismatch(odd.span, odd.type, `${sortWords(first.type)}, like the first of these values`);
  return orNull(
    first ? joinNotNull([first, ...rest]) : NOTHING,
    all.some(({ type }) => type.nullable),
  );
}

function holdsNothing(type: Type): boolean {
  if (type.kind === "record") return type.fields.some((one) => holdsNothing(one.type));
  return type.kind === "list" || type.kind === "map" ? holdsNothing(type.item) : isNothing(type);
}

/** Of two types of one shape, which says nothing of a wide number's places. */
function losesPlaces(from: Type, to: Type): boolean {
  if (from.kind === "record")
    return from.fields.some(({ name, type }) => losesPlaces(type, fieldNamed(to, name)?.type ?? type));
  return "item" in from ? losesPlaces(from.item, (to as ListType).item) : scaleOf(from) > scaleOf(to);
}

function convertNotNull(value: Expr, to: Type, span: Span, strictly: boolean): Expr {
  const inner = (expr: Expr, type: Type): Expr => (strictly ? fitTo : convert)(expr, type, span);
  if (to.kind === "number") return atScale(value, to.scale, span, to.excess === "floor" ? "floor" : "half-even");
  if (to.kind === "wide") return widen(round(value, to.scale, span));
  if (to.kind === "list") {
    if (value.kind === "list")
      return list(
        notNull(to),
        value.args.map((item) => inner(item, to.item)),
      );
    return mapList(value, (item) => inner(item, to.item));
  }
  if (to.kind === "map") {
    const { item } = value.type as ListType;
    const variable = { name: "item", type: item };
    const held = inner({ kind: "variable", type: item, variable }, to.item);
    if (shapeOf(held.type) === shapeOf(item) && !losesPlaces(item, to.item)) return value;
    return share(value, nameFor(value), (map) =>
      share(op("keys", boundedList(TEXT, maxItems(map)), map), "keys", (keys) => {
        const found = (key: Expr): Expr => op("lookup", orNull(item), map, key);
        const items = mapList(keys, (key) => inner(item.nullable ? found(key) : unwrap(found(key)), to.item), "key");
        return op("toMap", { ...(items.type as ListType), kind: "map" }, keys, items);
      }),
    );
  }
  if (isZoned(to)) return asZoned(value, to, span);
  if (to.kind !== "record") return value;
  const from = value.type as RecordType;
  const stray = from.fields.find(({ name }) => !fieldNamed(to, name));
  if (stray) {
    throw new Fault(
      span,
      `the type has no field ${JSON.stringify(stray.name)}`,
      suggest(
        stray.name,
        to.fields.map(({ name }) => name),
      ),
    );
  }
  const build = (source: Expr): Expr[] =>
    to.fields.map(({ name, type, fallback }) => {
      const index = from.fields.findIndex((one) => one.name === name);
      if (index >= 0) return inner(field(source, index), type);
      if (fallback === undefined) throw new Fault(span, `the field ${JSON.stringify(name)} is missing`, "add it");
      return literal(fallback, type);
    });
  if (value.kind === "record") return record(notNull(to), build(value));
  return share(value, nameFor(value), (held) => record(notNull(to), build(held)));
}

function reshape(expr: Expr, to: Type, span: Span, strictly: boolean): Expr {
  const converted = isNothing(expr.type) ? expr : strict([expr], (value) => convertNotNull(value, to, span, strictly));
  if (isNothing(converted.type)) return literal(someValue(to), to);
  if (
    shapeOf(notNull(expr.type)) === shapeOf(notNull(to)) &&
    !holdsNothing(expr.type) &&
    !losesPlaces(expr.type, to) &&
    !outgrows(expr.type, to)
  )
    return to.nullable ? wrap(expr) : expr;
  const result = to.nullable ? wrap(converted) : converted;
  return expr.kind === "literal" && result.kind !== "literal"
    ? literal(evaluate(result, new Map()), result.type)
    : result;
}

/** `expr` in the shape of `to`, which is a join that it took part in. */
export function convert(expr: Expr, to: Type, span: Span): Expr {
  const { type } = expr;
  if (type === to) return expr;
  const isAlike = type.kind === to.kind && (type.kind === "wide" || scaleOf(type) === scaleOf(to));
  if (isScalar(type) && !isNothing(type) && isAlike) return to.nullable ? wrap(expr) : expr;
  return reshape(expr, to, span, false);
}

function outsideRange(type: Type, to: Type): string | undefined {
  if (type.kind === "text" && to.kind === "text" && to.values) {
    const allowed = new Set(to.values);
    const stray = type.values?.find((value) => !allowed.has(value));
    return type.values ? (stray === undefined ? undefined : JSON.stringify(stray)) : "any text";
  }
  if (type.kind === "list" && to.kind === "list" && type.maxItems > to.maxItems) return `${type.maxItems} items long`;
  if (type.kind === "wide") {
    const { min, max } = wideTypeOf(to);
    const stray = type.min < min ? type.min : type.max > max ? type.max : undefined;
    if (stray === undefined) return undefined;
    return Number.isFinite(stray) ? String(stray) : `any number ${stray > 0 ? `above ${max}` : `below ${min}`}`;
  }
  if (!isOrdered(type) || !isOrdered(to)) return undefined;
  const stray = type.min < to.min ? type.min : type.max > to.max ? type.max : undefined;
  if (stray !== undefined) return to.kind === "number" ? decimalText(stray, to.scale) : "out of range";
  const allowed = (to as NumberType).values;
  if (!allowed) return undefined;
  const reached = (type as NumberType).values ?? (type.min === type.max ? [type.min] : undefined);
  return reached?.every((value) => allowed.includes(value)) ? undefined : "another number";
}

/** `expr` as a value of a declared type, with the proof that it is one. */
export function fitTo(expr: Expr, declared: Type, span: Span): Expr {
  if (expr.type === declared) return expr;
  const wanted = declared.name ? `${declared.name} is` : "the type is";
  // A list or record that is constant only holds the stray value.
  const isConstant = expr.kind === "literal" && (expr.value === null || typeof expr.value !== "object");
  const outside = (value: string, help: string): Fault =>
    new Fault(span, `this ${isConstant ? "is" : "can be"} ${value}, but ${wanted} ${describeType(declared)}`, help);
  if (expr.type.nullable && !declared.nullable) {
    const remedy = isNothing(expr.type) ? "give it a value" : "test for null, use get or else(x, fallback)";
    throw outside("null", `${remedy}, or allow null in the type`);
  }
  if (!isNothing(expr.type) && sortOf(expr.type) !== sortOf(declared))
    throw mismatch(span, expr.type, sortWords(declared));
  const result = reshape(expr, declared, span, true);
  const stray = isNothing(expr.type) ? undefined : outsideRange(result.type, declared);
  if (stray !== undefined) {
    const help =
      !isConstant && (isOrdered(declared) || declared.kind === "wide")
        ? "widen or remove the type, or bound the value with min and max"
        : "change the value, or widen the type";
    throw outside(stray, help);
  }
  if (!isNothing(expr.type)) expectConstraints(declared.kind === "number" ? result : expr, declared, span);
  return retype(result, declared);
}

/** `if`, over branches of any two types that have a join. */
export function branch(test: Expr, yes: Expr, no: Expr, span: Span, noSpan = span): Expr {
  const type = join([
    { type: yes.type, span },
    { type: no.type, span: noSpan },
  ]);
  return choose(test, convert(yes, type, span), convert(no, type, noSpan), type);
}

export function makeList(items: readonly { readonly expr: Expr; readonly span: Span }[]): Expr {
  const item = join(items.map(({ expr, span }) => ({ type: expr.type, span })));
  return list(
    boundedList(item, items.length),
    items.map(({ expr, span }) => convert(expr, item, span)),
  );
}
