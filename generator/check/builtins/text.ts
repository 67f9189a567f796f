import {
  type Binding,
  bind,
  choose,
  compare,
  hold,
  integer,
  isLiteral,
  isNull,
  not,
  op,
  part,
  share,
  text,
  unwrap,
} from "../../compose/build.ts";
import { collect, itemAt, sizeOf } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { strict, takeApart } from "../../compose/nulls.ts";
import { lengthsOf } from "../../ir/constraints.ts";
import type { Expr, Op } from "../../ir/expr.ts";
import { BOOLEAN, numberType, TEXT, type TextType } from "../../ir/type.ts";
import { naming, split } from "../../routines/build.ts";
import { changeCase, trim } from "../../routines/text.ts";
import { indexOfPosition } from "../access.ts";
import { json, scalarText } from "../as-text.ts";
import { combine } from "../numbers.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";

function lengthOf(value: Expr): Expr {
  const [min, max] = lengthsOf((value.type as TextType).rules ?? {});
  return op("textLength", numberType(min, Math.min(max, 2 ** 31)), value);
}

/** `piece` gets the pieces around a match that is not empty. */
const aroundMatch = (ifEmpty: (whole: Expr) => Expr, piece: (pieces: Expr, match: Expr) => Expr): Builtin =>
  simple({ string: "text", match: "text" }, "text", (_, source, wanted) =>
    naming((name) => {
      const [whole, match] = [name(nameFor(source), source), name("match", wanted)];
      const isEmpty = compare("=", match, text(""));
      if (isLiteral(isEmpty, true)) return ifEmpty(whole);
      const found = share(split(whole, match), "pieces", (pieces) => piece(pieces, match));
      return choose(isEmpty, ifEmpty(whole), found, TEXT);
    }),
  );

const ofText = (change: (value: Expr) => Expr): Builtin =>
  simple({ string: "text" }, "text", (_, value) => change(value));

const test = (name: Op): Builtin =>
  simple({ string: "text", match: "text" }, "boolean", (_, a, b) => op(name, BOOLEAN, a, b));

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
  "upper case": ofText(changeCase("upper")),
  "lower case": ofText(changeCase("lower")),
  trim: ofText(trim),
  "substring before": aroundMatch(
    () => text(""),
    (pieces) => choose(compare(">", sizeOf(pieces), integer(1)), itemAt(pieces, integer(0)), text(""), TEXT),
  ),
  "substring after": aroundMatch(
    (whole) => whole,
    (pieces, match) =>
      op(
        "join",
        TEXT,
        collect(pieces, (piece, index) => part(piece, compare(">", index, integer(0))), "piece"),
        match,
      ),
  ),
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
