import { isDeepStrictEqual } from "node:util";
import { encodeInput } from "../interpret/codec.ts";
import { wideEnds, wideStep } from "../interpret/wide.ts";
import { describeType } from "../ir/describe.ts";
import type { Policy } from "../ir/policy.ts";
import {
  type Field,
  isNothing,
  isNumeric,
  type NumberType,
  numberType,
  shapeOf,
  type Type,
  type WideType,
} from "../ir/type.ts";
import { isPlainRecord, isZoned, unitOf } from "../ir/zoned.ts";
import { WIDE_PLACES } from "../limits.ts";
import type { MapSym, Sym } from "../solve/symbols.ts";
import { type Term, times } from "../solve/term.ts";
import { domainKey } from "../solve/unknowns.ts";

/** What an input, or a part of one, had to be and now has to be. Null where it does not exist. */
export interface InputChange {
  readonly input: string;
  readonly before: string | null;
  readonly after: string | null;
}

function describe(type: Type, full: boolean): string {
  const listed = type.kind === "text" && full ? type.values : undefined;
  const base = listed
    ? `one of ${listed.map((text) => JSON.stringify(text)).join(", ")}${type.nullable ? ", or null" : ""}`
    : describeType(type);
  if (isZoned(type) && type.zoning.unit === "instant" && type.zoning.zones.length > 0)
    return `${base}, with the zones ${type.zoning.zones.toSorted().join(", ")}`;
  if (type.kind === "record" && type.closed) return `${base} with no unknown keys`;
  if (!isNumeric(type) || (type.kind === "wide" ? type.scale === WIDE_PLACES : type.excess === "refuse")) return base;
  return `${base}, ${type.kind === "number" && type.excess === "floor" ? "cut down" : "rounded"} to ${type.scale} ${type.scale === 1 ? "place" : "places"}`;
}

/** Equal for types that take the same values, leaving their parts aside. */
function ownKey(type: Type): string {
  const values = type.kind === "text" || type.kind === "number" ? type.values?.map(String).sort() : undefined;
  return `${describe({ ...type, ...(values && { values: undefined }) } as Type, false)}${JSON.stringify(values)}`;
}

function absence({ fallback, type }: Field): string {
  return fallback === undefined ? "" : `; ${JSON.stringify(encodeInput(type, fallback))} if absent`;
}

function typeChanges(path: string, a: Type, b: Type, absent: readonly [string, string] = ["", ""]): InputChange[] {
  const changes: InputChange[] = [];
  if (ownKey(a) + absent[0] !== ownKey(b) + absent[1]) {
    const full = describe(a, false) === describe(b, false);
    changes.push({ input: path, before: describe(a, full) + absent[0], after: describe(b, full) + absent[1] });
  }
  if (isPlainRecord(a) && isPlainRecord(b)) return [...changes, ...inputChanges(a.fields, b.fields, `${path}.`)];
  return "item" in a && "item" in b ? [...changes, ...typeChanges(`${path}[]`, a.item, b.item)] : changes;
}

/** The fields of each name, in the order of the old ones and then the new. */
export function byName<T extends { readonly name: string }>(
  before: readonly T[],
  after: readonly T[],
): [string, T | undefined, T | undefined][] {
  const [old, now] = [before, after].map((all) => new Map(all.map((one) => [one.name, one]))) as [
    Map<string, T>,
    Map<string, T>,
  ];
  return [...new Set([...old.keys(), ...now.keys()])].map((name) => [name, old.get(name), now.get(name)]);
}

export function inputChanges(before: readonly Field[], after: readonly Field[], prefix = ""): InputChange[] {
  const whole = (field: Field | undefined): string | null =>
    field ? describe(field.declared, false) + absence(field) : null;
  return byName(before, after).flatMap(([name, a, b]) =>
    a && b
      ? typeChanges(prefix + name, a.declared, b.declared, [absence(a), absence(b)])
      : [{ input: prefix + name, before: whole(a), after: whole(b) }],
  );
}

/** Whether one version refuses keys that are no input, and the other does not. */
export function rootChanges(...versions: [Policy, Policy]): InputChange[] {
  const [before, after] = versions.map(({ decisions }) =>
    decisions.some(({ onlyKeys }) => onlyKeys) ? "refused" : "ignored",
  ) as [string, string];
  return before === after ? [] : [{ input: "(any other key)", before, after }];
}

function commonNumber(a: NumberType, b: NumberType): NumberType | undefined {
  const [coarse, fine] = a.scale <= b.scale ? [a, b] : [b, a];
  const factor = 10 ** (fine.scale - coarse.scale);
  const min = Math.max(coarse.min, Math.ceil(fine.min / factor));
  const max = Math.min(coarse.max, Math.floor(fine.max / factor));
  const theirs = fine.values?.map((value) => value / factor).filter(Number.isInteger);
  const values = (coarse.values ?? theirs)?.filter(
    (value) => value >= min && value <= max && (theirs?.includes(value) ?? true),
  );
  return min <= max && values?.length !== 0 ? { ...coarse, min, max, values } : undefined;
}

function commonWithWide(other: NumberType | WideType, wide: WideType): Type | undefined {
  const scale = Math.min(other.scale, wide.scale);
  const [low, high] = wideEnds({ ...wide, scale }).map((end) => end / wideStep(scale));
  if (other.kind === "number") return commonNumber(other, numberType(Number(low), Number(high), scale));
  const [min, max] = [Math.max(other.min, wide.min), Math.min(other.max, wide.max)];
  return min <= max ? { ...wide, scale, min, max } : undefined;
}

function commonContent(a: Type, b: Type): Type | undefined {
  if (a.kind === "number" && b.kind === "number") return commonNumber(a, b);
  if (a.kind === "wide" && isNumeric(b)) return commonWithWide(b, a);
  if (b.kind === "wide" && isNumeric(a)) return commonWithWide(a, b);
  if (unitOf(a) || unitOf(b)) return unitOf(a) === unitOf(b) ? a : undefined;
  if (a.kind === "text" && b.kind === "text") {
    const theirs = new Set(b.values ?? a.values);
    const values = (a.values ?? b.values)?.filter((text) => theirs.has(text));
    return values?.length === 0 ? undefined : { ...a, values };
  }
  if (a.kind === "record" && b.kind === "record") {
    const fields = commonFields(a.fields, b.fields);
    return fields && { ...a, fields };
  }
  if (a.kind !== b.kind) return undefined;
  if (!("item" in a && "item" in b)) return a;
  const item = commonType(a.item, b.item);
  return item && { ...a, item, maxItems: Math.min(a.maxItems, b.maxItems) };
}

/** The values that both types take exactly, or undefined if there are none but null. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (isNothing(a) && isNothing(b)) return a;
  const content = commonContent(a, b);
  return content && { ...content, nullable: a.nullable && b.nullable };
}

/** Every field of either side. One that both have takes the values that both take. */
export function commonFields(before: readonly Field[], after: readonly Field[]): Field[] | undefined {
  const fields: Field[] = [];
  for (const [name, a, b] of byName(before, after)) {
    const type = a && b ? commonType(a.type, b.type) : (a ?? b)?.type;
    if (!type) return undefined;
    const nullable = [a, b].every((field) => field?.declared.nullable ?? true);
    const agreed = a && b && domainKey(a.type) === domainKey(b.type) && isDeepStrictEqual(a.fallback, b.fallback);
    const fallback = agreed ? a.fallback : undefined;
    fields.push({ name, type, declared: { ...type, nullable }, fallback });
  }
  return fields;
}

/** A value of a common type as one side holds it. */
export function asType(sym: Sym, common: Type, type: Type): Sym {
  if (domainKey(common) === domainKey(type)) return sym;
  if (sym.kind === "scalar" && common.kind === "number" && isNumeric(type)) {
    const scale = type.kind === "wide" ? WIDE_PLACES : type.scale;
    return { ...sym, term: times(sym.term, 10n ** BigInt(scale - common.scale)) };
  }
  if (sym.kind === "record" && common.kind === "record" && type.kind === "record") {
    return { ...sym, fields: asFields(sym.fields, common.fields, type.fields) };
  }
  if (!("item" in common && "item" in type)) return sym;
  const item = (value: Sym): Sym => asType(value, common.item, type.item);
  const suffix = shapeOf(common.item) === shapeOf(type.item) ? "" : shapeOf(type.item);
  if (sym.kind === "list") {
    return {
      ...sym,
      origin: sym.origin + suffix,
      items: sym.items.map(({ when, value }) => ({ when, value: item(value) })),
    };
  }
  const map = sym as MapSym;
  return { ...map, origin: map.origin + suffix, lookup: (key: Term) => item(map.lookup(key)) };
}

export function asFields(syms: readonly Sym[], common: readonly Field[], fields: readonly Field[]): Sym[] {
  return fields.map(({ name, type }) => {
    const at = common.findIndex((field) => field.name === name);
    return asType(syms[at] as Sym, (common[at] as Field).type, type);
  });
}
