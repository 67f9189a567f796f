import {
  compare,
  integer,
  isNull,
  literal,
  makeRecord,
  NULL,
  op,
  or,
  part,
  share,
  unwrap,
} from "../../compose/build.ts";
import { collect, isEmptyList, itemAt, itemType, mapList, maxItems, sizeOf, someItem } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { nullIf, strict } from "../../compose/nulls.ts";
import { Fault, type Span } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import type { MapType, Type } from "../../ir/type.ts";
import { naming } from "../../routines/build.ts";
import { member } from "../access.ts";
import { makeList } from "../convert.ts";
import { expectSort, sortOf } from "../expect.ts";
import { combine } from "../numbers.ts";
import type { Operand } from "../scope.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";
import { concatenate } from "./lists.ts";
import { entriesOf, entry, fieldsOf, keysOf } from "./records.ts";

// Records and maps made from others. With constant keys, records give a record; anything else gives a map.

const mapType = (item: Type, maxItems: number): MapType => ({ kind: "map", nullable: false, item, maxItems });

/** Of a non-null list of entries with non-null keys. Of equal keys, the last wins. */
function mapOf(list: Expr, span: Span): Expr {
  return naming((name) => {
    const entries = name("entries", list);
    const keys = mapList(entries, (one) => unwrap(member(unwrap(one), "key", span)), "entry");
    const values = mapList(entries, (one) => member(unwrap(one), "value", span), "entry");
    return op("toMap", mapType(itemType(values), maxItems(entries)), keys, values);
  });
}

/** The entries of all, in order, as a map. */
const mergedMap = (lists: readonly Expr[], span: Span): Expr => mapOf(concatenate(lists, span), span);

/** The items of a list whose length is known at build time. */
function knownItems(list: Expr): readonly Expr[] | undefined {
  if (list.kind === "list") return list.args;
  return list.kind === "literal" && Array.isArray(list.value)
    ? list.value.map((item) => literal(item, itemType(list)))
    : undefined;
}

const constantKey = (key: Expr): string | undefined =>
  key.kind === "literal" && typeof key.value === "string" ? key.value : undefined;

function put(source: Expr, [key, ...deeper]: readonly Expr[], value: Expr, span: Span): Expr {
  if (!key) throw new Fault(span, "context put needs a key", 'write one, such as "name"');
  expectSort(source.type, span, "record", "map");
  return strict([source, key], (whole, wanted) =>
    naming((name) => {
      const held = name(nameFor(whole), whole);
      const known = sortOf(held.type) === "record" ? constantKey(wanted) : undefined;
      if (known === undefined && deeper.length > 0)
        throw new Fault(span, "a path of keys has to be constants, and lead through records", "put one key at a time");
      if (known === undefined)
        return mergedMap([entriesOf(held, span), makeList([{ expr: entry(wanted, value), span }])], span);
      const withField = (inner: Expr): Expr => makeRecord([...new Map(fieldsOf(held)).set(known, inner)]);
      return deeper.length > 0
        ? strict([put(member(held, known, span), deeper, value, span)], withField)
        : withField(value);
    }),
  );
}

/** Later keys win. */
export function merge(contexts: readonly Pick<Operand, "expr" | "span">[], span: Span): Expr {
  for (const one of contexts) expectSort(one.expr.type, one.span, "record", "map");
  return strict(
    contexts.map(({ expr }) => expr),
    (...all) =>
      naming((name) => {
        const held = all.map((one) => name(nameFor(one), one));
        if (held.every(({ type }) => type.kind !== "map")) return makeRecord([...new Map(held.flatMap(fieldsOf))]);
        return mergedMap(
          held.map((one) => entriesOf(one, span)),
          span,
        );
      }),
  );
}

function mergeList(span: Span, list: Expr): Expr {
  const known = knownItems(list);
  if (known)
    return merge(
      known.map((expr) => ({ expr, span })),
      span,
    );
  expectSort(itemType(list), span, "record", "map");
  return naming((name) => {
    const all = name(nameFor(list), list);
    if (itemType(all).kind !== "map") {
      // The records all have the same fields, so the last wins them all.
      const last = (): Expr => itemAt(all, combine("subtract", sizeOf(all), integer(1), span));
      return nullIf(or([isEmptyList(all), someItem(all, isNull)]), last);
    }
    return nullIf(someItem(all, isNull), () =>
      mapOf(
        collect(all, (one) => part(entriesOf(unwrap(one), span), undefined, true)),
        span,
      ),
    );
  });
}

/** Null if a key is null or stands twice. */
function contextOf(span: Span, list: Expr): Expr {
  const known = knownItems(list)?.map(
    (one) => [constantKey(member(one, "key", span)), member(one, "value", span)] as const,
  );
  if (known?.every((pair): pair is readonly [string, Expr] => pair[0] !== undefined))
    return new Map(known).size < known.length ? NULL : makeRecord(known);
  return naming((name) => {
    const entries = name("entries", list);
    const keys = name("keys", member(entries, "key", span));
    expectSort(itemType(keys), span, "text");
    return nullIf(someItem(keys, isNull), () =>
      share(mapOf(entries, span), "map", (map) =>
        nullIf(compare("<", sizeOf(keysOf(map)), sizeOf(entries)), () => map),
      ),
    );
  });
}

function putAlong([source, keys, value]: readonly [Operand, Operand, Operand, ...Operand[]], span: Span): Expr {
  const path = knownItems(keys.expr);
  if (path) return put(source.expr, path, value.expr, span);
  throw new Fault(keys.span, "a path of keys has to be written in place", 'write one such as ["address", "city"]');
}

export const CONTEXT_BUILTINS = {
  context: simple({ entries: "record[]" }, "any", contextOf),
  "context merge": simple({ contexts: "list" }, "any", mergeList),
  "context put": [
    ...builtin({ context: ["record", "map"], key: "text", value: "any" }, "any", ([source, key, value], span) =>
      put(source.expr, [key.expr], value.expr, span),
    ),
    ...builtin({ context: ["record", "map"], keys: "text[]", value: "any" }, "any", putAlong),
  ],
} satisfies Record<string, Builtin>;
