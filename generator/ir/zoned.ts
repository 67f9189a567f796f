import {
  type Field,
  numberType,
  orNull,
  type RecordType,
  TEXT,
  type TemporalType,
  type TemporalUnit,
  type Type,
} from "./type.ts";

/** What may follow a clock reading: nothing, an offset, a zone's name, or both of those. */
export type Suffix = "none" | "offset" | "zone" | "both";

export interface Zoning {
  readonly unit: "time" | "instant";
  /** Every suffix that a value may have. */
  readonly suffixes: readonly Suffix[];
  /** The zones whose rules the value follows if it names one. Any other name is a label beside its offset. */
  readonly zones: readonly string[];
}

/**
 * A time or a date and time as it was written: a record of `wall`, the clock's reading; `offset`, in seconds east of
 * UTC; and `zone`, a name. Past the checker it is a record like any other, except that it is text outside.
 * The plain temporals are the two cases that need no record: a time with no suffix, and an instant in UTC.
 */
export type ZonedType = RecordType & { readonly zoning: Zoning };

export type Zoned = readonly [wall: number, offset: number | null, zone: string | null];

export const [WALL, OFFSET, ZONE] = [0, 1, 2];

export const OFFSET_SECONDS = numberType(-86_399, 86_399);

/** Names that need no rules, so every policy reads them. */
const UTC_NAMES = ["UTC", "Etc/UTC"];

export function zonedType(zoning: Zoning, { min, max }: { readonly min: number; readonly max: number }): ZonedType {
  const field = (name: string, type: Type, fallback: Field["fallback"]): Field => ({
    name,
    type,
    declared: type,
    fallback,
  });
  const wall: TemporalType = { kind: "temporal", nullable: false, unit: zoning.unit, min, max };
  // The fallbacks are what examples have where nothing depends on them.
  const fields = [
    field("wall", wall, undefined),
    field("offset", orNull(OFFSET_SECONDS), zoning.unit === "instant" ? 0 : null),
    field("zone", orNull(TEXT), null),
  ];
  return { kind: "record", nullable: false, closed: false, fields, zoning };
}

export function isZoned(type: Type): type is ZonedType {
  return type.kind === "record" && type.zoning !== undefined;
}

/** A record that is one to the policy's author too. */
export function isPlainRecord(type: Type): type is RecordType & { readonly zoning?: undefined } {
  return type.kind === "record" && type.zoning === undefined;
}

/** The unit of a date, time or duration, however it is held. */
export function unitOf(type: Type): TemporalUnit | undefined {
  return type.kind === "temporal" ? type.unit : type.kind === "record" ? type.zoning?.unit : undefined;
}

export function wallType(type: TemporalType | ZonedType): TemporalType {
  return type.kind === "temporal" ? type : (type.fields[WALL]?.type as TemporalType);
}

export function suffixOf([, offset, zone]: Zoned): Suffix {
  return zone === null ? (offset === null ? "none" : "offset") : offset === null ? "zone" : "both";
}

/** The zone names that an input may give without an offset. A time has no date by which to find one. */
export function namesRead({ unit, zones }: Zoning): string[] {
  return unit === "instant" ? [...new Set([...zones, ...UTC_NAMES])] : [];
}
