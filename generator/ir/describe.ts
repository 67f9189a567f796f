import { MAX_SCALE } from "../limits.ts";
import { counted, describeRules, stepOf } from "./constraints.ts";
import { type Field, isNumeric, type TemporalUnit, type Type, type WideType } from "./type.ts";
import { isPlainRecord, type Zoning } from "./zoned.ts";

/** A scaled integer as plain decimal text, with no trailing zeros. */
export function decimalText(units: number | bigint, scale: number): string {
  const digits = String(units < 0 ? -units : units).padStart(scale + 1, "0");
  const fraction = digits.slice(digits.length - scale).replace(/0+$/, "");
  return `${units < 0 ? "-" : ""}${digits.slice(0, digits.length - scale)}${fraction && `.${fraction}`}`;
}

const TEMPORALS: Record<TemporalUnit, string> = {
  date: "a date such as 2026-08-06",
  time: "a time such as 14:23:05",
  instant: "a date and time such as 2026-08-06T14:23:05Z",
  duration: "a days and time duration such as P1DT2H",
  months: "a years and months duration such as P1Y2M",
};

function describeZoned({ unit, zones }: Zoning): string {
  const aside =
    unit === "instant" && zones.length > 0 ? " (a zone that the policy does not name needs its offset)" : "";
  return TEMPORALS[unit] + aside;
}

const MAX_VALUES_SHOWN = 12;

function oneOf(values: readonly string[]): string {
  const more = values.length > MAX_VALUES_SHOWN ? ` and ${values.length - MAX_VALUES_SHOWN} more` : "";
  return `one of ${values.slice(0, MAX_VALUES_SHOWN).join(", ")}${more}`;
}

export interface End {
  readonly value: number;
  /** The value itself is left out. */
  readonly isOpen: boolean;
}

/** The ends that a wide type has. One that is the double next to a shorter number is put as leaving that out. */
export function endsOf({ min, max }: WideType): { low: End | undefined; high: End | undefined } {
  const end = (bound: number, outward: number): End | undefined => {
    if (!Number.isFinite(bound)) return undefined;
    const value = Math.abs(bound) === Number.MIN_VALUE ? 0 : Number(bound.toPrecision(15));
    const isOpen = Math.sign(value - bound) === outward && [value, bound].includes(bound + (value - bound) / 2);
    return { value: isOpen ? value : bound, isOpen };
  };
  return { low: end(min, -1), high: end(max, 1) };
}

function wideRange(type: WideType): string {
  const { low, high } = endsOf(type);
  if (low && high)
    return ` ${low.isOpen ? `above ${low.value}, up` : `from ${low.value}`} to ${high.isOpen ? "below " : ""}${high.value}`;
  if (low) return low.isOpen ? ` above ${low.value}` : ` of ${low.value} or more`;
  return !high ? "" : high.isOpen ? ` below ${high.value}` : ` of ${high.value} or less`;
}

function describeNotNull(type: Type): string {
  switch (type.kind) {
    case "number": {
      const given = type.keyOf ?? type.placeAmong?.type;
      if (given) return describeNotNull(given);
      if (type.values) return oneOf(type.values.map((value) => decimalText(value, type.scale)));
      const range = `from ${decimalText(type.min, type.scale)} to ${decimalText(type.max, type.scale)}`;
      const step = decimalText(stepOf(type), type.scale);
      if (type.step || (type.excess === "refuse" && type.scale > 0)) return `a multiple of ${step} ${range}`;
      return `${type.excess === "refuse" ? "an integer" : "a number"} ${range}`;
    }
    case "wide":
      return `a number${wideRange(type)}`;
    case "temporal":
      return TEMPORALS[type.unit];
    case "text":
      return type.values ? oneOf(type.values.map((value) => JSON.stringify(value))) : describeRules(type.rules ?? {});
    case "boolean":
      return "true or false";
    case "list":
      return `a list of ${counted(type.minItems ?? 0, type.maxItems, type.unique ? "different item" : "item")}`;
    case "map":
      return `an object of at most ${type.maxItems} keys`;
    case "record":
      return type.zoning ? describeZoned(type.zoning) : "an object";
  }
}

/** What an input of this type has to be: the end of the message "<path> must be ...", in every target. */
export function describeType(type: Type): string {
  if (type.kind === "text" && type.values?.length === 0) return "null";
  return describeNotNull(type) + (type.nullable ? ", or null" : "");
}

/** Inputs and the fields under them, each with its path and what it holds, for people to read. */
export function describeFields(fields: readonly Field[], prefix = ""): { path: string; field: Field; holds: string }[] {
  return fields.flatMap((field) => {
    const { name, type } = field;
    const [inner, mark] = type.kind === "list" ? [type.item, "[]"] : [type, ""];
    const describe = (one: Type): string =>
      describeType(one) +
      (isNumeric(one) && one.scale > 0 && one.scale <= MAX_SCALE ? ` (to ${decimalText(1, one.scale)})` : "");
    const holds = describe(type) + (mark && !isPlainRecord(inner) ? `; each is ${describe(inner)}` : "");
    const below = isPlainRecord(inner) ? describeFields(inner.fields, `${prefix}${name}${mark}.`) : [];
    return [{ path: prefix + name, field, holds }, ...below];
  });
}
