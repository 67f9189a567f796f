import type { Span } from "../../diagnostic.ts";
import {
  type Binding,
  bind,
  choose,
  field,
  hold,
  integer,
  isNull,
  not,
  op,
  part,
  share,
  text,
  unwrap,
} from "../../ir/build.ts";
import type { Expr, Op } from "../../ir/expr.ts";
import { BOOLEAN, isNothing, type MapType, numberType, orNull, TEXT } from "../../ir/type.ts";
import { indexOfPosition } from "../access.ts";
import { concat } from "../arithmetic.ts";
import { branch } from "../convert.ts";
import { collect, mapList } from "../loops.ts";
import { nameFor, strict, takeApart } from "../nulls.ts";
import { combine } from "../numbers.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";
import { keysOf } from "./records.ts";

const lengthOf = (value: Expr): Expr => op("textLength", numberType(0, 2 ** 31), value);
const test = (name: Op): Builtin =>
  simple({ string: "text", match: "text" }, "boolean", (_, a, b) => op(name, BOOLEAN, a, b));

/** A non-null scalar as text. */
function scalarText(value: Expr, span: Span): Expr {
  if (value.type.kind === "text") return value;
  return value.type.kind === "boolean" ? branch(value, text("true"), text("false"), span) : op("format", TEXT, value);
}

function jsonOfPresent(value: Expr, span: Span): Expr {
  const { type } = value;
  const joined = (open: string, pieces: Expr, close: string): Expr =>
    concat([text(open), op("join", TEXT, pieces, text(",")), text(close)]);
  switch (type.kind) {
    case "number":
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
      return share(value, nameFor(value), (record) => {
        const pieces = type.fields.flatMap(({ name }, index) => [
          text(`${index ? "," : ""}${JSON.stringify(name)}:`),
          json(field(record, index), span),
        ]);
        return concat([text("{"), ...pieces, text("}")]);
      });
  }
}

function json(expr: Expr, span: Span): Expr {
  if (isNothing(expr.type)) return text("null");
  const bindings: Binding[] = [];
  const { absent, value } = takeApart(expr, bindings);
  return bind(bindings, choose(absent, text("null"), jsonOfPresent(value, span), TEXT));
}

function orEmpty(expr: Expr): Expr {
  const bindings: Binding[] = [];
  const { absent, value } = takeApart(expr, bindings);
  return bind(bindings, choose(absent, text(""), value, TEXT));
}

export const TEXT_BUILTINS = {
  string: simple(
    { from: ["text", "number", "boolean", "date", "time", "instant", "duration", "months"] },
    "text",
    (span, value) => scalarText(value, span),
  ),
  "to json": builtin({ value: "any" }, "text", ([{ expr }], span) => json(expr, span)),
  "string length": simple({ string: "text" }, "number", (_, value) => lengthOf(value)),
  contains: test("contains"),
  "starts with": test("startsWith"),
  "ends with": test("endsWith"),
  substring: simple(
    { string: "text", "start position": "whole", "length?": "whole" },
    "text",
    (span, whole, position, length?) => {
      const bindings: Binding[] = [];
      const value = hold(bindings, whole, nameFor(whole));
      const from = indexOfPosition(hold(bindings, position, "position"), lengthOf(value), span);
      const [start, count] = [from, length ?? lengthOf(value)].map((one) => combine("greatest", one, integer(0), span));
      return bind(bindings, op("slice", TEXT, value, start as Expr, count as Expr));
    },
  ),
  "string join": builtin({ list: "text[]", "delimiter?": "text" }, "text", ([list, separator]) =>
    strict([list.expr], (items) => {
      const between = separator ? orEmpty(separator.expr) : text("");
      return op(
        "join",
        TEXT,
        collect(items, (item) => part(unwrap(item), not(isNull(item)))),
        between,
      );
    }),
  ),
} satisfies Record<string, Builtin>;
