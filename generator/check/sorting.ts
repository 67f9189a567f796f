import { and, bind, choose, op, or, read, retype, share } from "../compose/build.ts";
import { itemType, mapList, maxItems } from "../compose/loops.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import { isOrdered } from "../ir/type.ts";
import { at, either, fold, is, least, minus, naming, plus, rest, size, table, times } from "../routines/build.ts";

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
      const ahead = precedes(at(items, right), at(items, left));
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

/** The positions of the fields that lead from `item` to `key`, if they are all that it takes. */
function pathTo(key: Expr, item: Variable): string | undefined {
  if (key.kind === "variable") return key.variable === item ? "" : undefined;
  const outer = key.kind === "field" ? pathTo(key.of, item) : undefined;
  return key.kind === "field" && outer !== undefined ? `${outer}.${key.index}` : undefined;
}

/**
 * The usual sort, by one number or date of each item. That key and the item's index make one integer, and integers are
 * what each target sorts by itself.
 */
function sortedByKey(list: Expr, test: Expr, later: Variable, earlier: Variable): Expr | undefined {
  if (test.kind !== "compare" || (test.op !== "<" && test.op !== ">")) return undefined;
  const isTurned = pathTo(test.left, later) === undefined;
  const [key, other] = isTurned ? [test.right, test.left] : [test.left, test.right];
  const [path, { type }] = [pathTo(key, later), key];
  if (path === undefined || path !== pathTo(other, earlier) || !isOrdered(type)) return undefined;
  if ((type.max - type.min + 1) * maxItems(list) > Number.MAX_SAFE_INTEGER) return undefined;
  const rises = (test.op === "<") !== isTurned;
  const rank = rises ? (type.min === 0 ? key : minus(key, type.min)) : minus(type.max, key);
  return share(list, "items", (items) =>
    share(size(items), "count", (count) => {
      const places = mapList(items, (value, index) =>
        bind([{ variable: later, value }], plus(times(rank, count), index)),
      );
      return retype(
        mapList(op("sortIntegers", places.type, places), (place) => at(items, rest(place, count)), "place"),
        list.type,
      );
    }),
  );
}

/** A stable sort of a non-null list. It stands in the policy's own function, as `precedes` may use a table. */
export function sorted(list: Expr, precedes: Precedes): Expr {
  const [later, earlier] = ["later", "earlier"].map((name) => ({ name, type: itemType(list) })) as [Variable, Variable];
  const test = precedes(read(later), read(earlier));
  const isAhead: Precedes = (a, b) =>
    bind(
      [
        { variable: later, value: a },
        { variable: earlier, value: b },
      ],
      test,
    );
  const widths = Array.from({ length: Math.ceil(Math.log2(Math.max(1, maxItems(list)))) }, (_, power) => 2 ** power);
  const pass = (items: Expr, width: Expr): Expr =>
    choose(is(width, "<", size(items)), retype(merged(items, width, isAhead), items.type), items);
  return sortedByKey(list, test, later, earlier) ?? fold(table("run widths", widths), ["sorted", "width"], list, pass);
}
