import {
  type Binding,
  bind,
  choose,
  compare,
  FALSE,
  field,
  hold,
  integer,
  isLiteral,
  or,
  part,
} from "../compose/build.ts";
import { collect, isEmptyList, itemAt, mapList, minItems, sizeOf } from "../compose/loops.ts";
import { nameFor } from "../compose/names.ts";
import { nullIf, strict } from "../compose/nulls.ts";
import { Fault, type Span, suggest } from "../diagnostic.ts";
import type { Ast } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { isNothing, type OrderedType } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";
import { isPlainRecord, unitOf } from "../ir/zoned.ts";
import { conditionOf, logical } from "./condition.ts";
import { expecting, sortOf, sortWords } from "./expect.ts";
import { operand } from "./expression.ts";
import { narrow } from "./facts.ts";
import { combine } from "./numbers.ts";
import { propertiesOf } from "./properties.ts";
import type { Operand, Scope } from "./scope.ts";
import { asCount } from "./whole.ts";

/** `of.name` */
export function member(of: Expr, name: string, span: Span): Expr {
  const { type } = of;
  if (type.kind === "list") return strict([of], (items) => mapList(items, (item) => member(item, name, span)));
  const unit = unitOf(type);
  const properties = unit && propertiesOf(unit);
  const names = isPlainRecord(type) ? type.fields.map((one) => one.name) : [...(properties?.keys() ?? [])];
  if (!names.includes(name) && !isNothing(type)) {
    const help =
      type.kind === "map"
        ? `write get value(map, ${JSON.stringify(name)})`
        : type.kind === "text"
          ? "use a function, such as string length(x) or upper case(x)"
          : (suggest(name, names) ?? "only a record, a date, a time or a duration has fields");
    throw new Fault(span, `${type.name ?? sortWords(type)} has no field ${JSON.stringify(name)}`, help);
  }
  const property = properties?.get(name);
  return strict([of], (value) => (property ? property(value, span) : field(value, names.indexOf(name))));
}

export function wholeNumber(value: Operand): Expr {
  const count = asCount(expecting(value, "number"));
  if (count) return count;
  throw new Fault(
    value.span,
    "this has to be a whole number",
    "round it with floor(...), or make it an integer in the schema",
  );
}

/** FEEL's position, from 1 or back from -1, as an index from 0. Position 0 gives -1. */
export function indexOfPosition(position: Expr, size: Expr, span: Span): Expr {
  const { min, max } = position.type as OrderedType;
  const [forward, backward] = [combine("subtract", position, integer(1), span), combine("add", size, position, span)];
  if (min >= 0 || max < 0) return min >= 0 ? forward : backward;
  return choose(compare("<", position, integer(0)), backward, forward, {
    ...backward.type,
    min: min - 1,
  } as OrderedType);
}

function itemAtPosition(list: Expr, at: Expr, span: Span): Expr {
  return strict([list, at], (whole, position) => {
    const bindings: Binding[] = [];
    const items = hold(bindings, whole, nameFor(whole));
    const index = hold(bindings, indexOfPosition(hold(bindings, position, "position"), sizeOf(items), span), "index");
    const { min, max } = position.type as OrderedType;
    const isInside = (min > 0 || max < 0) && Math.max(max, -min) <= minItems(items);
    const isPast = isLiteral(index, 0) ? isEmptyList(items) : compare("<=", sizeOf(items), index);
    const outside = isInside ? FALSE : or([compare("<", index, integer(0)), isPast]);
    return bind(
      bindings,
      nullIf(outside, () => itemAt(items, index)),
    );
  });
}

/** `list[by]`: an index if `by` is a number, and else a filter that sees `item` and the item's fields. */
export function filter(ast: Ast & { kind: "filter" }, scope: Scope): Expr {
  return strict([expecting(operand(ast.of, scope), "list")], (list) => {
    let position: Expr | undefined;
    const kept = collect(list, (item) => {
      const names = isPlainRecord(item.type) ? item.type.fields.map(({ name }) => name) : [];
      const inner = names.reduce(
        (next, name) => next.bind(name, () => member(item, name, ast.span)),
        scope.bind("item", item),
      );
      let test = logical(ast.by, inner);
      if (!test) {
        const by = operand(ast.by, inner);
        const usesItem = item.kind === "variable" && freeVariables([by.expr]).includes(item.variable);
        if (sortOf(by.expr.type) === "number" && !usesItem) position = wholeNumber(by);
        test = conditionOf(position ? FALSE : expecting(by, "boolean"));
      }
      return part(
        names.includes("item") || isLiteral(test.yes, false) ? item : narrow(item, test.ifYes().get("item")),
        (!position && scope.context.watch?.test(ast.by, inner, test.yes, "a filter")) || test.yes,
      );
    });
    return position ? itemAtPosition(list, position, ast.span) : kept;
  });
}
