import { compare, integer, or, part } from "../../compose/build.ts";
import { boundedList, collect, itemType, mapList, maxItems, sizeOf } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { nullIf, strict } from "../../compose/nulls.ts";
import type { Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { gather, naming } from "../../routines/build.ts";
import { indexOfPosition } from "../access.ts";
import { conditionOf } from "../condition.ts";
import { branch, convert, join } from "../convert.ts";
import { expecting } from "../expect.ts";
import type { Context, Operand } from "../scope.ts";
import { sorted } from "../sorting.ts";
import type { Sink } from "../watch.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";

// Lists with an item added, removed or replaced, or in another order.

/** Null where the list has no such position. */
function edited(list: Expr, position: Expr, span: Span, edit: (items: Expr, index: Expr) => Expr): Expr {
  return naming((name) => {
    const items = name(nameFor(list), list);
    const index = name("index", indexOfPosition(name("position", position), sizeOf(items), span));
    return nullIf(or([compare("<", index, integer(0)), compare(">=", index, sizeOf(items))]), () => edit(items, index));
  });
}

function insertBefore(items: Expr, wanted: Expr, { expr, span }: Operand): Expr {
  const item = join([itemType(items), expr.type].map((type) => ({ type, span })));
  const step = (old: Expr, index: Expr): Expr =>
    gather(boundedList(item, 2), [
      part(convert(expr, item, span), compare("=", index, wanted)),
      part(convert(old, item, span)),
    ]);
  const longer = collect(items, (old, index) => part(step(old, index), undefined, true));
  return { ...longer, type: boundedList(item, maxItems(items) + 1) } as Expr;
}

/** Whether a function that is given as an argument gives true. */
function holdsFor(
  { callee, span }: Operand,
  values: readonly Expr[],
  context: Context | undefined,
  decides: Sink["decides"],
): Expr {
  const args = values.map((expr) => ({ expr, span, text: "" }));
  const result = { expr: callee?.call(args, span) as Expr, span, text: "" };
  const yesOf = (expr: Expr): Expr => conditionOf(expecting({ ...result, expr }, "boolean")).yes;
  return context?.watch?.outcome(result, yesOf, decides) ?? yesOf(result.expr);
}

export const EDIT_BUILTINS = {
  sort: builtin({ list: "list", precedes: "function" }, "same", ([list, precedes], _, context) =>
    strict([list.expr], (items) => sorted(items, (a, b) => holdsFor(precedes, [a, b], context, "a sort"))),
  ),
  "insert before": builtin({ list: "list", position: "whole", newItem: "item" }, "same", ([list, at, item], span) =>
    strict([list.expr, at.expr], (whole, position) =>
      edited(whole, position, span, (items, index) => insertBefore(items, index, item)),
    ),
  ),
  remove: simple({ list: "list", position: "whole" }, "same", (span, list, position) =>
    edited(list, position, span, (items, gone) =>
      collect(items, (item, index) => part(item, compare("!=", index, gone))),
    ),
  ),
  "list replace": [
    ...builtin({ list: "list", match: "function", newItem: "item" }, "same", ([list, match, item], _, context) =>
      strict([list.expr], (items) =>
        naming((name) => {
          const fresh = name("new item", item.expr);
          return mapList(items, (old) =>
            branch(holdsFor(match, [old, fresh], context, "a replacement"), fresh, old, item.span),
          );
        }),
      ),
    ),
    ...builtin({ list: "list", position: "whole", newItem: "item" }, "same", ([list, at, item], span) =>
      strict([list.expr, at.expr], (whole, position) =>
        edited(whole, position, span, (items, wanted) =>
          mapList(items, (old, index) => branch(compare("=", index, wanted), item.expr, old, item.span)),
        ),
      ),
    ),
  ],
} satisfies Record<string, Builtin>;
