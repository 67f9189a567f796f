import { and, choose, compare, integer, op, share, unwrap } from "../compose/build.ts";
import { itemType, mapList, maxItems, sizeOf, someItem } from "../compose/loops.ts";
import type { Span } from "../diagnostic.ts";
import type { Expr } from "../ir/expr.ts";
import { orNull, type Type } from "../ir/type.ts";
import { at, COUNT, minus, naming, routine, size, TEXTS } from "../routines/build.ts";
import { json } from "./as-text.ts";
import { equal } from "./compare.ts";
import { sortOf } from "./expect.ts";

/** Up to this many items are compared in pairs. */
const FEW_ITEMS = 32;

const firstPlaces = routine(
  {
    name: "first places",
    description: "For each key, the index of the first that is equal to it.",
    takes: { keys: TEXTS },
  },
  (keys) =>
    naming((name) => {
      const backward = name(
        "backward",
        mapList(keys, (_, index) => minus(minus(size(keys), 1), index)),
      );
      const type = { kind: "map", nullable: false, item: COUNT, maxItems: maxItems(keys) } as const;
      const places = name(
        "places",
        op(
          "toMap",
          type,
          mapList(backward, (index) => at(keys, index), "index"),
          backward,
        ),
      );
      return mapList(keys, (key) => unwrap(op("lookup", orNull(COUNT), places, key)), "key");
    }),
);

/** Whether equal values, and no others, are spelled alike. Equal times may be written with different offsets. */
function hasOneSpelling(type: Type): boolean {
  if (sortOf(type) === "time" || sortOf(type) === "instant") return false;
  if (type.kind === "record") return type.fields.every((field) => hasOneSpelling(field.type));
  return "item" in type ? hasOneSpelling(type.item) : true;
}

/**
 * What `use` makes of a test for whether an item equals an earlier one. `items` may be written many times.
 * A long list is looked up by each item's spelling, so that the time grows with its length alone.
 */
export function withRepeats(items: Expr, span: Span, use: (isRepeat: (item: Expr, index: Expr) => Expr) => Expr): Expr {
  const type = itemType(items);
  const inPairs = use((item, index) =>
    someItem(items, (other, earlier) => and([compare("<", earlier, index), equal(other, item, span)]), "other"),
  );
  if (maxItems(items) <= FEW_ITEMS || !hasOneSpelling(type)) return inPairs;
  const keys = type.kind === "text" && !type.nullable ? items : mapList(items, (item) => json(item, span));
  const byKey = share(firstPlaces(keys), "firsts", (firsts) =>
    use((_, index) => compare("<", at(firsts, index), index)),
  );
  return choose(compare("<=", sizeOf(items), integer(FEW_ITEMS)), inPairs, byKey);
}
