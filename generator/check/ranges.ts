import { choose, compare, integer, op } from "../compose/build.ts";
import { mapList } from "../compose/loops.ts";
import { strict } from "../compose/nulls.ts";
import { Fault } from "../diagnostic.ts";
import type { Ast } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { listType, numberType, type OrderedType } from "../ir/type.ts";
import { MAX_ITEMS } from "../limits.ts";
import { naming } from "../routines/build.ts";
import { wholeNumber } from "./access.ts";
import { expecting, sortOf } from "./expect.ts";
import { operands } from "./expression.ts";
import type { Scope } from "./scope.ts";

/** `from..to` in a loop: the whole numbers or dates from one to the other, downward if `to` is less. */
export function countedRange(ast: Ast & { kind: "range" }, scope: Scope): Expr {
  const both = operands([ast.from, ast.to], scope);
  const isDate = both.some(({ expr }) => sortOf(expr.type) === "date");
  const ends = both.map((end) => (isDate ? expecting(end, "date") : wholeNumber(end))) as [Expr, Expr];
  return strict(ends, (first, last) =>
    naming((name) => {
      const [from, to] = [name("first", first), name("last", last)];
      const [a, b] = [from.type, to.type] as [OrderedType, OrderedType];
      const most = Math.max(b.max - a.min, a.max - b.min) + 1;
      if (most > MAX_ITEMS) {
        const help = "give its ends a minimum and a maximum in the schema, or bound them with min and max";
        throw new Fault(ast.span, `this range can have more than ${MAX_ITEMS} items`, help);
      }
      const range = { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) };
      const item = isDate ? { ...a, ...range, name: undefined } : numberType(range.min, range.max);
      const isUpward = a.max <= b.min;
      const distance = op("subtract", numberType(b.min - a.max, b.max - a.min), to, from);
      const steps = isUpward ? distance : op("abs", numberType(0, most - 1), distance);
      const count = op("add", numberType(1, most), steps, integer(1));
      const offsets = op("upTo", { ...listType(numberType(0, most - 1), most), minItems: 1 }, count);
      const nth = (offset: Expr): Expr => {
        const up = op("add", item, from, offset);
        return isUpward ? up : choose(compare("<=", from, to), up, op("subtract", item, from, offset));
      };
      return mapList(offsets, nth, "offset");
    }),
  );
}
