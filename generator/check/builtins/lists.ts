import {
  and,
  type Binding,
  bind,
  compare,
  hold,
  integer,
  isNull,
  NULL,
  not,
  or,
  part,
  share,
  unwrap,
} from "../../compose/build.ts";
import { boundedList, collect, itemAt, itemType, mapList, maxItems, sizeOf, someItem } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { nullIf, strict } from "../../compose/nulls.ts";
import type { Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { indexOfPosition } from "../access.ts";
import { equal } from "../compare.ts";
import { conditionOf, membership, negation, valueOfCondition } from "../condition.ts";
import { branch, convert, join, makeList } from "../convert.ts";
import { expectSort } from "../expect.ts";
import { noFacts } from "../facts.ts";
import { noteSoughtDates } from "../moment-text.ts";
import { combine } from "../numbers.ts";
import { withRepeats } from "../repeats.ts";
import type { Operand } from "../scope.ts";
import { type Builtin, builtin, type Operands, simple } from "./builtin.ts";

/** A function of one list that it may write many times. */
const ofList = (apply: (items: Expr, span: Span) => Expr): Builtin =>
  simple({ list: "list" }, "same", (span, list) => share(list, nameFor(list), (items) => apply(items, span)));

export function concatenate(lists: readonly Expr[], span: Span): Expr {
  const item = join(lists.map((list) => ({ type: itemType(list), span })));
  const parts = lists.map((list) => part(convert(list, boundedList(item, maxItems(list)), span), undefined, true));
  return {
    kind: "gather",
    type: boundedList(
      item,
      lists.reduce((total, list) => total + maxItems(list), 0),
    ),
    parts,
  };
}

function flatten(list: Expr, span: Span): Expr {
  if (itemType(list).kind !== "list") return list;
  return collect(list, (inner) => part(flatItems(inner, span), undefined, true), "inner");
}

/** What one item of a list adds to the flattened list. A null list is one null item. */
function flatItems(item: Expr, span: Span): Expr {
  if (item.type.kind !== "list") return makeList([{ expr: item, span }]);
  if (!item.type.nullable) return flatten(item, span);
  return share(item, nameFor(item), (held) =>
    branch(isNull(held), makeList([{ expr: NULL, span }]), flatten(unwrap(held), span), span),
  );
}

/** `flatten` of a list that is written in place, whose items may differ in depth. */
export const flattenItems = (items: readonly Operand[], span: Span): Expr =>
  concatenate(
    items.map(({ expr }) => flatItems(expr, span)),
    span,
  );

/** `items` may be written many times. */
function distinct(items: Expr, span: Span): Expr {
  return withRepeats(items, span, (isRepeat) =>
    collect(items, (item, index) => part(item, not(isRepeat(item, index)))),
  );
}

/** Three-valued, like a chain of `or`. `all` is the same on the negations. */
function anyOrAll(isAll: boolean): Builtin {
  const check = (args: Operands, span: Span): Expr => {
    const list = args.length === 1 && args[0].expr.type.kind === "list" ? args[0].expr : makeList(args);
    expectSort(itemType(list), span, "boolean");
    return strict([list], (present) =>
      share(present, nameFor(present), (items) => {
        const yes = someItem(items, (item) => conditionOf(item)[isAll ? "no" : "yes"]);
        const no = and([not(yes), not(someItem(items, isNull))]);
        const decided = { yes, no, total: !itemType(items).nullable, ifYes: noFacts, ifNo: noFacts };
        return valueOfCondition(isAll ? negation(decided) : decided);
      }),
    );
  };
  return [...builtin({ list: "boolean[]" }, "boolean", check), ...builtin({ "b...": "boolean" }, "boolean", check)];
}

export const LIST_BUILTINS = {
  not: builtin({ negand: "boolean" }, "boolean", ([{ expr }]) => valueOfCondition(negation(conditionOf(expr)))),
  count: simple({ list: "list" }, "number", (_, list) => sizeOf(list)),
  any: anyOrAll(false),
  all: anyOrAll(true),
  "list contains": builtin({ list: "list", element: "item" }, "boolean", ([list, value]) =>
    valueOfCondition(membership(value, list)),
  ),
  "index of": builtin({ list: "list", match: "item" }, "number[]", ([list, value], span) => {
    noteSoughtDates(list, value);
    return strict([list.expr], (items) =>
      share(value.expr, "wanted", (wanted) =>
        collect(items, (item, index) => part(combine("add", index, integer(1), span), equal(item, wanted, value.span))),
      ),
    );
  }),
  append: builtin({ list: "list", "item...": "item" }, "same", ([list, ...more], span) =>
    strict([list.expr], (items) => concatenate([items, makeList(more)], span)),
  ),
  concatenate: simple({ "list...": "list" }, "same", (span, ...lists) => concatenate(lists, span)),
  flatten: simple({ list: "list" }, "list", (span, list) => flatten(list, span)),
  "distinct values": ofList(distinct),
  union: simple({ "list...": "list" }, "same", (span, ...lists) =>
    share(concatenate(lists, span), "items", (items) => distinct(items, span)),
  ),
  reverse: ofList((items, span) => {
    const last = combine("subtract", sizeOf(items), integer(1), span);
    return mapList(items, (_, index) => itemAt(items, combine("subtract", last, index, span)));
  }),
  sublist: simple(
    { list: "list", "start position": "whole", "length?": "whole" },
    "same",
    (span, whole, position, length?) => {
      const bindings: Binding[] = [];
      const items = hold(bindings, whole, nameFor(whole));
      const from = hold(bindings, indexOfPosition(hold(bindings, position, "position"), sizeOf(items), span), "from");
      const to = length && hold(bindings, combine("add", from, length, span), "to");
      const outside = or([compare("<", from, integer(0)), compare(">=", from, sizeOf(items))]);
      const inside = (index: Expr): Expr => and([compare(">=", index, from), ...(to ? [compare("<", index, to)] : [])]);
      return bind(
        bindings,
        nullIf(outside, () => collect(items, (item, index) => part(item, inside(index)))),
      );
    },
  ),
} satisfies Record<string, Builtin>;
