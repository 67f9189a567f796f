import { read } from "../compose/build.ts";
import { boundedList } from "../compose/loops.ts";
import { Fault, type Span } from "../diagnostic.ts";
import type { Expr } from "../ir/expr.ts";
import type { HitPolicy, Output, Row, Table } from "../ir/policy.ts";
import { items, type Node } from "../ir/tree.ts";
import { ANY_WIDE, isOrdered, type Type, type Value } from "../ir/type.ts";
import { isPlainRecord } from "../ir/zoned.ts";
import { decodeNode } from "../load/schema.ts";
import { BUILTINS } from "./builtins/index.ts";

export function isMultiHit(hit: HitPolicy): boolean {
  return hit.startsWith("COLLECT") || hit.endsWith("ORDER");
}

/** What a multi-hit table makes of its hits, of which it has from `least` to `most`. */
export function aggregateOf(hit: HitPolicy, row: Type, least: number, most: number, span: Span): Table["multi"] {
  const hits = { name: "hits", type: boundedList(row, most, least) };
  const builtin = BUILTINS.get(hit.replace("COLLECT ", "").toLowerCase());
  if (builtin && hit !== "COLLECT COUNT" && isPlainRecord(row)) {
    throw new Fault(span, `${hit} takes one output`, "remove the others, or use COLLECT");
  }
  return { hits, aggregate: builtin ? builtin[0].check([{ expr: read(hits), span, text: "" }], span) : read(hits) };
}

/** The listed order, or else that of the output's declared enumeration. */
export function priorityOf(listed: Node | undefined, type: Type): readonly Value[] | undefined {
  if (!listed) return type.kind === "text" && type.listed ? type.values : undefined;
  // The list may name values that no row gives.
  const wide: Type = isOrdered(type)
    ? { ...type, min: -Infinity, max: Infinity, ...{ values: undefined } }
    : type.kind === "text"
      ? { kind: "text", nullable: true }
      : type.kind === "wide"
        ? ANY_WIDE
        : type;
  return items(listed).map((item) => decodeNode(item, { ...wide, nullable: true }, "this priority"));
}

/** Equal for equal scalars, and for times that are written alike. */
const keyOf = (value: Value): Value => (Array.isArray(value) ? value.join() : value);

/** The rows in the order in which they win or are listed. */
export function rank(hit: HitPolicy, rows: readonly Row[], outputs: readonly Output[], span: Span): readonly Row[] {
  if (hit !== "PRIORITY" && hit !== "OUTPUT ORDER") return rows;
  const ranking = outputs.flatMap(({ priority }, index) =>
    priority ? [{ index, places: new Map(priority.map((value, place) => [keyOf(value), place])) }] : [],
  );
  if (ranking.length === 0) {
    throw new Fault(
      span,
      `${hit} needs an order of the outputs' values`,
      "add outputs: { name: { priority: [highest, ...] } }",
    );
  }
  const placed = rows.map((row) => {
    const key = ranking.map(({ index, places }) => {
      const result = row.results[index] as { value: Expr; span: Span };
      if (result.value.kind !== "literal")
        throw new Fault(result.span, "a ranked output has to be a constant", "rank another output");
      const place = places.get(keyOf(result.value.value)) ?? (result.value.value === null ? places.size : undefined);
      if (place === undefined)
        throw new Fault(result.span, "this value has no place in the output's priority", "add it to the list");
      return place;
    });
    return { row, key };
  });
  const order = (a: readonly number[], b: readonly number[]): number =>
    a.map((place, at) => place - (b[at] ?? 0)).find(Boolean) ?? 0;
  return placed.sort((a, b) => order(a.key, b.key)).map(({ row }) => row);
}
