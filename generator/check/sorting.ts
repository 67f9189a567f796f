import { and, choose, or, retype, share } from "../compose/build.ts";
import { mapList, maxItems } from "../compose/loops.ts";
import type { Expr } from "../ir/expr.ts";
import { at, either, fold, is, least, minus, naming, plus, rest, size, table } from "../routines/build.ts";

type Precedes = (a: Expr, b: Expr) => Expr;

/**
 * Merges each pair of sorted runs of `width` items. A first pass finds, for each place, where the left run stands
 * after that place is filled; the right run's stand follows from it.
 */
function merged(items: Expr, width: Expr, precedes: Precedes): Expr {
  const count = size(items);
  const stands = (place: Expr, before: Expr, use: (left: Expr, right: Expr, middle: Expr) => Expr): Expr =>
    naming((name) => {
      const start = name("start", minus(place, rest(place, plus(width, width))));
      const left = name("left", either(is(place, "=", start), start, before));
      const middle = name("middle", least(plus(start, width), count));
      return use(left, name("right", plus(middle, minus(place, left))), middle);
    });
  const step = (before: Expr, _: Expr, place: Expr): Expr =>
    stands(place, before, (left, right, middle) => {
      const ahead = naming((name) => precedes(name("later", at(items, right)), name("earlier", at(items, left))));
      const takesRight = and([is(right, "<", least(plus(middle, width), count)), or([is(left, "=", middle), ahead])]);
      return either(takesRight, left, plus(left, 1));
    });
  return share(fold(items, ["stand", "item"], 0, step, true), "stands", (lefts) =>
    mapList(
      lefts,
      (after, place) =>
        stands(place, either(is(place, ">", 0), at(lefts, minus(place, 1)), 0), (left, right) =>
          at(items, either(is(after, ">", left), left, right)),
        ),
      "stand",
    ),
  );
}

/** A stable merge sort of a non-null list. It stands in the policy's own function, as `precedes` may use a table. */
export function sorted(list: Expr, precedes: Precedes): Expr {
  const widths = Array.from({ length: Math.ceil(Math.log2(Math.max(1, maxItems(list)))) }, (_, power) => 2 ** power);
  const pass = (items: Expr, width: Expr): Expr =>
    choose(is(width, "<", size(items)), retype(merged(items, width, precedes), items.type), items);
  return fold(table("run widths", widths), ["sorted", "width"], list, pass);
}
