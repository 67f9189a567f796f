import { WIDE_PLACES } from "../limits.ts";
import type { FormatName } from "../pattern/formats.ts";
import type { Zoning } from "./zoned.ts";

/**
 * A value as the compiler holds it. Numbers, dates, times and durations are integers (see their types),
 * and a wide number is a bigint; a list is an array; a record is an array in the order of its type's fields; a map
 * is a Map.
 */
export type Value = null | boolean | number | bigint | string | readonly Value[] | ReadonlyMap<string, Value>;

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

interface Common {
  readonly nullable: boolean;
  /** The name under the schema's `$defs`, if the type has one. */
  readonly name?: string | undefined;
  readonly description?: string | undefined;
}

/** An exact decimal, held as the integer `value * 10^scale`. `min`, `max` and `values` are in that unit. */
export interface NumberType extends Common {
  readonly kind: "number";
  readonly scale: number;
  readonly min: number;
  readonly max: number;
  /**
   * What becomes of an input with more places than `scale`. The input is first read as the nearest double, and
   * that as its shortest decimal. The range is checked after rounding.
   */
  readonly excess: "half-even" | "floor" | "refuse";
  readonly values?: readonly number[] | undefined;
  /** Set by the lowering alone: the input has that type, and only its key is held, as the primitive `narrow` gives it. */
  readonly keyOf?: WideType;
  /** Set by the lowering alone: the input is text, held as its place among `texts`, or as their count if it is none. */
  readonly placeAmong?: { readonly texts: readonly string[]; readonly type: TextType };
  /** Every value is a multiple of this many units, which is more than 1. */
  readonly step?: number | undefined;
  /** Its schema names no places, with `x-scale` or `multipleOf`, so it is a measurement and no exact amount. */
  readonly measured?: boolean | undefined;
}

/**
 * A decimal of up to 34 digits, for what no scaled integer is proven to hold. The compiler holds it as a count of
 * 10^-WIDE_PLACES, and each target in a form of its own. An input is rounded half to even to `scale`.
 */
export interface WideType extends Common {
  readonly kind: "wide";
  /** The most places that a value has. */
  readonly scale: number;
  /**
   * Plain numbers, taken at their shortest spelling, and infinite at an open end. The double that is nearest to 0
   * stands for "past 0", as a value may be nearer still.
   */
  readonly min: number;
  readonly max: number;
  /** As on a NumberType. */
  readonly measured?: boolean | undefined;
}

/**
 * ISO 8601 text outside, an integer inside: `date` in days since 1970-01-01, `time` in milliseconds since midnight,
 * `instant` in milliseconds since the epoch, `duration` in milliseconds and `months` in months. See also zoned.ts.
 */
export type TemporalUnit = "date" | "time" | "instant" | "duration" | "months";

export interface TemporalType extends Common {
  readonly kind: "temporal";
  readonly unit: TemporalUnit;
  readonly min: number;
  readonly max: number;
}

/** What a schema asks of a text. Lengths are in code points, and `pattern` may match anywhere in it. */
export interface TextRules {
  readonly minLength?: number | undefined;
  readonly maxLength?: number | undefined;
  readonly pattern?: string | undefined;
  readonly format?: FormatName | undefined;
}

/** With `values`, an enumeration. The literal `null`, and the items of `[]`, have the empty one. */
export interface TextType extends Common {
  readonly kind: "text";
  readonly values?: readonly string[] | undefined;
  /** The schema lists `values`, so comparing with any other constant is a typo. */
  readonly listed?: boolean | undefined;
  readonly rules?: TextRules | undefined;
}

export interface BooleanType extends Common {
  readonly kind: "boolean";
}

export interface ListType extends Common {
  readonly kind: "list";
  readonly item: Type;
  readonly maxItems: number;
  readonly minItems?: number | undefined;
  /** No two items are equal. */
  readonly unique?: boolean | undefined;
}

/** A JSON object with any keys. Wherever its keys are listed or printed, they are in code point order. */
export interface MapType extends Common {
  readonly kind: "map";
  readonly item: Type;
  readonly maxItems: number;
}

export interface RecordType extends Common {
  readonly kind: "record";
  readonly fields: readonly Field[];
  /** Whether an input with an unknown key is refused. Otherwise such keys are ignored. */
  readonly closed: boolean;
  /** Set on a time, or a date and time, that is held with its offset. */
  readonly zoning?: Zoning | undefined;
}

/** A field of a record, or an input. */
export interface Field {
  readonly name: string;
  /** What is held. It differs from `declared` only in being nullable when the field may be absent with no default. */
  readonly type: Type;
  /** What a value that is present must be. */
  readonly declared: Type;
  /** What is held when the key is absent; `undefined` if that is an error. */
  readonly fallback: Value | undefined;
  readonly description?: string | undefined;
}

export type Type = NumberType | WideType | TemporalType | TextType | BooleanType | ListType | MapType | RecordType;

/** The types held as an integer. */
export type OrderedType = NumberType | TemporalType;

export const BOOLEAN: BooleanType = { kind: "boolean", nullable: false };
export const TEXT: TextType = { kind: "text", nullable: false };
export const NOTHING: TextType = { kind: "text", nullable: false, values: [] };

export const ANY_WIDE: WideType = { kind: "wide", nullable: false, scale: WIDE_PLACES, min: -Infinity, max: Infinity };

export function numberType(min: number, max: number, scale = 0): NumberType {
  return { kind: "number", nullable: false, scale, min, max, excess: "half-even" };
}

export function listType(item: Type, maxItems: number): ListType {
  return { kind: "list", nullable: false, item, maxItems };
}

export function requiredField(name: string, type: Type): Field {
  return { name, type, declared: type, fallback: undefined };
}

export function recordType(fields: readonly Field[]): RecordType {
  return { kind: "record", nullable: false, fields, closed: false };
}

export function orNull<T extends Type>(type: T, nullable = true): T {
  return nullable && !type.nullable ? { ...type, nullable: true } : type;
}

export function notNull<T extends Type>(type: T): T {
  return type.nullable ? { ...type, nullable: false } : type;
}

export function isOrdered(type: Type): type is OrderedType {
  return type.kind === "number" || type.kind === "temporal";
}

export function isNumeric(type: Type): type is NumberType | WideType {
  return type.kind === "number" || type.kind === "wide";
}

export const hasRange = (type: Type): type is OrderedType | WideType => isOrdered(type) || type.kind === "wide";

export function isScalar(type: Type): boolean {
  return type.kind !== "list" && type.kind !== "map" && type.kind !== "record";
}

export function isNothing(type: Type): boolean {
  return type.kind === "text" && type.values?.length === 0;
}

/**
 * How a type is held, without its ranges and enumerations. Wherever the IR passes, stores or joins values, the
 * shapes on both sides are equal, so a target needs no implicit conversion and may name a struct by its shape.
 */
export function shapeOf(type: Type): string {
  const mark = type.nullable ? "?" : "";
  switch (type.kind) {
    case "number":
      return `number${type.scale}${mark}`;
    case "temporal":
      return type.unit + mark;
    case "wide":
    case "text":
    case "boolean":
      return type.kind + mark;
    case "list":
    case "map":
      return `${type.kind}<${shapeOf(type.item)}>${mark}`;
    case "record":
      if (type.zoning) return `zoned ${type.zoning.unit}${mark}`;
      return `{${type.fields.map((field) => `${JSON.stringify(field.name)}:${shapeOf(field.type)}`).join(",")}}${mark}`;
  }
}

/** JSON text of types or values, which may hold maps and wide numbers. It serves as a key. */
export const spelled = (data: unknown): string =>
  JSON.stringify(data, (key, part) =>
    part instanceof Map ? [...part] : typeof part === "bigint" ? `${part}n` : key === "description" ? undefined : part,
  );
