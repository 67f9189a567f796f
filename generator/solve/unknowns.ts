import { type Cuts, uniteAll } from "../cuts.ts";
import { WIDE_ONE, wideStep } from "../interpret/wide.ts";
import { constraintKey, stepOf } from "../ir/constraints.ts";
import {
  isNothing,
  isOrdered,
  type ListType,
  type MapType,
  numberType,
  orNull,
  type Type,
  type Value,
} from "../ir/type.ts";
import { isZoned } from "../ir/zoned.ts";
import { FALSE, type Formula, TRUE } from "./logic.ts";
import { likingOf } from "./plain.ts";
import type { ListSym, MapSym, ScalarSym, Sym, Symbols } from "./symbols.ts";
import { constant, soleUnknown, type Term, termKey, times, type Unknown } from "./term.ts";
import { wideUnknown } from "./wide.ts";
import { inventZoned } from "./zoned.ts";

/** Where in the inputs a value is, as people would name it, and what has to hold for it to be there at all. */
export interface Place {
  readonly path: string;
  readonly present: Formula;
  /** What it is when it is left out, which an example then does if it can. */
  readonly fallback?: Value | undefined;
  /** It is the length of a list. */
  readonly isCount?: boolean;
}

/** Codes from here up stand for texts that the policy never mentions. */
export const UNMENTIONED = 1n << 30n;
export const ANY_TEXT: Cuts<bigint> = [0n, UNMENTIONED * 2n];
/** How many items of an input list are followed one by one. */
const ITEMS_FOLLOWED = 3;
/** From this depth in an input on, only one is. */
const SHALLOW = 3;

/** Any non-null value of a scalar type, as a term. */
export function unknownTerm(
  symbols: Symbols,
  type: Type,
  key: string,
  more: Pick<Unknown, "input" | "opaque" | "liking">,
): Term {
  return symbols.logic.unknown(key, (self) => {
    if (type.kind === "text") {
      if (!type.values) return { domain: ANY_TEXT, ...more };
      const liking = { near: symbols.text(type.values[0] ?? "").constant, step: 1n };
      return { domain: symbols.textCuts(type.values.length > 0 ? type.values : [""]), liking, ...more };
    }
    if (type.kind === "wide") return { ...wideUnknown(type, more.input !== undefined), ...more };
    if (!isOrdered(type)) return { domain: [0n, 2n], ...more };
    const { near, step } = likingOf(type);
    const domain =
      type.kind === "number" && type.values
        ? uniteAll(type.values.map((value) => [BigInt(value), BigInt(value) + 1n]))
        : [BigInt(type.min), BigInt(type.max) + 1n];
    const liking = { near: BigInt(near), step: BigInt(stepOf(type) > 1 ? stepOf(type) : step) };
    if (stepOf(type) === 1) return { domain, liking, ...more };
    const multiple = (): Term => {
      const counts = numberType(Math.floor(type.min / stepOf(type)), Math.ceil(type.max / stepOf(type)));
      return times(unknownTerm(symbols, counts, `${key}/step`, {}), BigInt(stepOf(type)));
    };
    return { domain, liking, definition: () => symbols.logic.equal(self(), multiple()), ...more };
  });
}

function inventList(symbols: Symbols, type: ListType, key: string, place: Place | undefined, depth: number): ListSym {
  const { logic } = symbols;
  const counted = symbols.unknown(
    numberType(type.minItems ?? 0, type.maxItems),
    `${key}#`,
    place && { present: place.present, path: `count(${place.path})`, isCount: true },
  );
  const size = (counted as ScalarSym).term;
  const followed = Math.min(type.maxItems, depth < SHALLOW ? ITEMS_FOLLOWED : 1);
  const items = Array.from({ length: followed }, (_, at) => {
    const when = logic.atMost(constant(at + 1), size);
    const inner = place && { path: `${place.path}[${at + 1}]`, present: logic.all([place.present, when]) };
    return { when, value: symbols.unknown(type.item, `${key}.${at}`, inner, depth + 1) };
  });
  const open = logic.atMost(size, constant(followed)).not;
  if (place) symbols.longLists.push(open);
  return { kind: "list", isNull: FALSE, items, open, origin: key, size };
}

function inventMap(symbols: Symbols, type: MapType, key: string, place: Place | undefined, depth: number): MapSym {
  const asked: { key: Term; value: Sym }[] = [];
  const lookup = (wanted: Term): Sym => {
    const name = wanted.sum[0] ? wanted.sum[0][0].input?.path : JSON.stringify(symbols.texts[Number(wanted.constant)]);
    const inner = place && { present: place.present, path: `${place.path}[${name ?? "..."}]` };
    const value = symbols.unknown(orNull(type.item), `${key}[${termKey(wanted)}]`, inner, depth + 1);
    if (!asked.some((entry) => entry.value === value)) asked.push({ key: wanted, value });
    return value;
  };
  return { kind: "map", isNull: FALSE, origin: key, asked, lookup };
}

/** A new value of a type, made of unknowns. */
export function invent(symbols: Symbols, type: Type, key: string, outer: Place | undefined, depth: number): Sym {
  let isNull = isNothing(type) ? TRUE : FALSE;
  if (type.nullable && isNull === FALSE) {
    // An example leaves out the fields and entries that do not matter.
    const liking = { near: depth > 0 && (outer?.fallback ?? null) === null ? 1n : 0n, step: 1n };
    const input = outer && { ...outer, type, nullFlag: true };
    isNull = symbols.isOne(symbols.logic.unknown(`${key}?`, () => ({ domain: [0n, 2n], liking, input })));
  }
  const place = outer && { ...outer, present: symbols.logic.all([outer.present, isNull.not]) };
  if (type.kind === "list") return { ...inventList(symbols, type, key, place, depth), isNull };
  if (type.kind === "map") return { ...inventMap(symbols, type, key, place, depth), isNull };
  if (isZoned(type)) return { kind: "record", isNull, fields: inventZoned(symbols, type, key, place, depth) };
  if (type.kind === "record") {
    const fields = type.fields.map((field, at) =>
      symbols.unknown(
        field.type,
        `${key}.${at}`,
        place && { ...place, path: `${place.path}.${field.name}`, fallback: field.fallback },
        depth + 1,
      ),
    );
    return { kind: "record", isNull, fields };
  }
  const usual = place?.fallback ?? undefined;
  const step = type.kind === "wide" ? wideStep(type.scale) : 1n;
  const near = usual === undefined ? undefined : symbols.termOf(symbols.constant(usual, type)).constant / step;
  const input = place && { ...place, type, nullFlag: false };
  const term = unknownTerm(symbols, type, key, {
    input,
    ...(near !== undefined && { liking: { near, step: type.kind === "wide" ? WIDE_ONE / step : 1n } }),
  });
  if (input && type.kind === "wide") symbols.wideInputs.set(soleUnknown(term) as Unknown, type.scale);
  return type.kind === "boolean"
    ? { kind: "flag", isNull, holds: symbols.isOne(term) }
    : { kind: "scalar", isNull, term: step === 1n ? term : times(term, step) };
}

/** Types with equal keys have the same values. */
export function domainKey(type: Type): string {
  const mark = constraintKey(type) + (type.nullable ? "?" : "");
  switch (type.kind) {
    case "number":
      return `${type.scale}n${type.values ?? `${type.min}..${type.max}`}${mark}`;
    case "wide":
      return `${type.scale}w${type.min}..${type.max}${mark}`;
    case "temporal":
      return `${type.unit}${type.min}..${type.max}${mark}`;
    case "text":
      return `t${type.values ? JSON.stringify(type.values) : ""}${mark}`;
    case "boolean":
      return `b${mark}`;
    case "list":
    case "map":
      return `${type.kind}${type.maxItems}<${domainKey(type.item)}>${mark}`;
    case "record":
      return `{${type.fields.map((field) => JSON.stringify(field.name) + domainKey(field.type)).join()}}${type.zoning ? JSON.stringify(type.zoning) : ""}${mark}`;
  }
}
