import {
  type Binding,
  bind,
  hold,
  integer,
  isNull,
  literal,
  op,
  or,
  retype,
  share,
  TRUE,
  unwrap,
} from "../../compose/build.ts";
import { foldList, isEmptyList, itemAt, itemType, maxItems, sizeOf, someItem } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { nullIf, strict } from "../../compose/nulls.ts";
import type { Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { isNothing, isNumeric, notNull, type OrderedType } from "../../ir/type.ts";
import { asUnit } from "../calendar.ts";
import { compareOrdered, equal } from "../compare.ts";
import { branch, convert, join } from "../convert.ts";
import type { Sort } from "../expect.ts";
import { absolute, combine, divide, modulo } from "../numbers.ts";
import { squareRoot } from "../powers.ts";
import { ends, fitting, scaleOf, wideOver } from "../reach.ts";
import { type Rounding, type RoundingBySize, round, roundBySize } from "../rounding.ts";
import { widen } from "../wide.ts";
import { type Builtin, builtin, constantPlaces, type Operands, simple } from "./builtin.ts";

const rounding = (scale: "scale" | "scale?", mode: Rounding): Builtin =>
  builtin({ n: "number", [scale]: "number" }, "number", ([value, places], span) =>
    strict([value.expr], (number) => round(number, places ? constantPlaces(places) : 0, span, mode)),
  );

const roundingBySize = (mode: RoundingBySize): Builtin =>
  builtin({ n: "number", "scale?": "number" }, "number", ([value, places], span) =>
    strict([value.expr], (number) => roundBySize(number, places ? constantPlaces(places) : 0, mode, span)),
  );

const parity = (rest: number): Builtin =>
  simple({ number: "number" }, "boolean", (span, value) => equal(modulo(value, integer(2), span), integer(rest), span));

/**
 * A function of one list or of several values, which is null if there is no value or any is null.
 * `ofList` gets a list with no null and at least one item.
 */
export function aggregate(
  sorts: readonly Sort[],
  ofValues: (values: readonly Expr[], span: Span) => Expr,
  ofList: (items: Expr, span: Span) => Expr,
): Builtin {
  const check = (args: Operands, span: Span): Expr => {
    const [{ expr: list }] = args;
    if (args.length > 1 || list.type.kind !== "list") {
      join(args.map((arg) => ({ type: arg.expr.type, span: arg.span })));
      return strict(
        args.map(({ expr }) => expr),
        (...values) => ofValues(values, span),
      );
    }
    if (list.kind === "list") return strict(list.args, (...values) => ofValues(values, span));
    return strict([list], (present) =>
      share(present, nameFor(present), (items) => {
        const empty = isNothing(itemType(items)) ? TRUE : or([isEmptyList(items), someItem(items, isNull)]);
        return nullIf(empty, () => ofList(items, span));
      }),
    );
  };
  const lists = sorts.map((sort) => `${sort}[]` as const);
  return [...builtin({ list: lists }, "item", check), ...builtin({ "n...": sorts }, "same", check)];
}

function extreme(name: "least" | "greatest"): Builtin {
  const pick = (a: Expr, b: Expr, span: Span): Expr => {
    if (isNumeric(a.type)) return combine(name, a, b, span);
    if (a.type.kind === "temporal" && b.type.kind === "temporal") return asUnit(a.type.unit, combine(name, a, b, span));
    const bindings: Binding[] = [];
    const [first, second] = [hold(bindings, a), hold(bindings, b)];
    return bind(
      bindings,
      branch(compareOrdered(name === "least" ? "<=" : ">=", first, second, span), first, second, span),
    );
  };
  return aggregate(
    ["number", "text", "date", "time", "instant", "duration", "months"],
    (values, span) => values.reduce((a, b) => pick(a, b, span)),
    (items, span) => {
      const first = unwrap(itemAt(items, integer(0)));
      const type = notNull(itemType(items));
      return foldList(items, type, first, (best, item) => convert(pick(best, unwrap(item), span), type, span), name);
    },
  );
}

const sumOfValues = (values: readonly Expr[], span: Span): Expr => values.reduce((a, b) => combine("add", a, b, span));

export function sumOfList(items: Expr): Expr {
  const item = itemType(items);
  const reached = [0n, ...ends(item).map((end) => end * BigInt(maxItems(items)))];
  const type = item.kind === "number" && fitting(reached, item.scale);
  if (type)
    return foldList(items, type, literal(0, type), (total, next) => op("add", type, total, unwrap(next)), "total");
  // Rounded totals may creep past the exact ones, but not by a part in 10^20.
  const wide = wideOver(
    reached.map((end) => end + end / 10n ** 20n),
    scaleOf(item),
  );
  const step = (total: Expr, next: Expr): Expr => op("wideAdd", wide, total, widen(unwrap(next)));
  return foldList(items, wide, literal(0n, wide), step, "total");
}

export function meanOfList(items: Expr, span: Span): Expr {
  const count = retype(sizeOf(items), {
    ...(sizeOf(items).type as OrderedType),
    min: 1,
    max: Math.max(1, maxItems(items)),
  });
  return divide(sumOfList(items), count, span);
}

export const NUMBER_BUILTINS = {
  abs: simple({ n: ["number", "duration", "months"] }, "same", (_, value) => absolute(value)),
  floor: rounding("scale?", "floor"),
  ceiling: rounding("scale?", "ceiling"),
  decimal: rounding("scale", "half-even"),
  "round up": roundingBySize("up"),
  "round down": roundingBySize("down"),
  "round half up": roundingBySize("half up"),
  "round half down": roundingBySize("half down"),
  modulo: simple({ dividend: "number", divisor: "number" }, "number", (span, a, b) => modulo(a, b, span)),
  sqrt: simple({ number: "number" }, "number", (_, value) => squareRoot(value)),
  odd: parity(1),
  even: parity(0),
  min: extreme("least"),
  max: extreme("greatest"),
  sum: aggregate(["number"], sumOfValues, sumOfList),
  mean: aggregate(
    ["number"],
    (values, span) => divide(sumOfValues(values, span), integer(values.length), span),
    meanOfList,
  ),
} satisfies Record<string, Builtin>;
