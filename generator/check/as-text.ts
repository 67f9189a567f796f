import { type Binding, bind, choose, concat, field, op, share, text } from "../compose/build.ts";
import { mapList } from "../compose/loops.ts";
import { nameFor } from "../compose/names.ts";
import { takeApart } from "../compose/nulls.ts";
import type { Span } from "../diagnostic.ts";
import type { Expr } from "../ir/expr.ts";
import { isNothing, type MapType, orNull, TEXT } from "../ir/type.ts";
import { isZoned } from "../ir/zoned.ts";
import { keysOf } from "./builtins/records.ts";
import { branch } from "./convert.ts";
import { momentText } from "./moment-text.ts";

/** A non-null scalar as text. */
export function scalarText(value: Expr, span: Span): Expr {
  if (value.type.kind === "text") return value;
  if (isZoned(value.type)) return momentText(value, true, span);
  return value.type.kind === "boolean" ? branch(value, text("true"), text("false"), span) : op("format", TEXT, value);
}

function jsonOfPresent(value: Expr, span: Span): Expr {
  const { type } = value;
  const joined = (open: string, pieces: Expr, close: string): Expr =>
    concat([text(open), op("join", TEXT, pieces, text(",")), text(close)]);
  switch (type.kind) {
    case "number":
    case "wide":
    case "boolean":
      return scalarText(value, span);
    case "text":
    case "temporal":
      return op("quote", TEXT, scalarText(value, span));
    case "list":
      return joined(
        "[",
        mapList(value, (item) => json(item, span)),
        "]",
      );
    case "map":
      return share(value, nameFor(value), (map) => {
        const item = (key: Expr): Expr => json(op("lookup", orNull((map.type as MapType).item), map, key), span);
        return joined(
          "{",
          mapList(keysOf(map), (key) => concat([op("quote", TEXT, key), text(":"), item(key)]), "key"),
          "}",
        );
      });
    case "record":
      if (type.zoning) return op("quote", TEXT, momentText(value, false, span));
      return share(value, nameFor(value), (record) => {
        const pieces = type.fields.flatMap(({ name }, index) => [
          text(`${index ? "," : ""}${JSON.stringify(name)}:`),
          json(field(record, index), span),
        ]);
        return concat([text("{"), ...pieces, text("}")]);
      });
  }
}

export function json(expr: Expr, span: Span): Expr {
  if (isNothing(expr.type)) return text("null");
  const bindings: Binding[] = [];
  const { absent, value } = takeApart(expr, bindings);
  return bind(bindings, choose(absent, text("null"), jsonOfPresent(value, span), TEXT));
}
