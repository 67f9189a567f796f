import Big from "big.js";
import { describeType } from "../ir/describe.ts";
import type { Field, Json, NumberType, Type, Value, WideType } from "../ir/type.ts";
import { mayBeTooLarge, TOO_LARGE } from "../ir/wide.ts";
import { isZoned, type Zoned } from "../ir/zoned.ts";
import { meetsConstraints } from "./constraints.ts";
import { formatTemporal, formatZoned, parseTemporal, parseZoned } from "./temporal.ts";
import { applyWide, doubleOf, wideOf } from "./wide.ts";

/** An input that the policy's schema refuses. */
export class InputError extends Error {
  constructor(path: readonly (string | number)[], problem: string) {
    super(path.length > 0 ? `${path.join(".")} ${problem}` : problem);
  }
}

/** By code point, which is not JavaScript's own order above U+FFFF. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function isObject(json: unknown): json is Readonly<Record<string, unknown>> {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

function decodeNumber(type: NumberType, json: number): number | undefined {
  let units = json * 10 ** type.scale;
  if (!Number.isInteger(json)) {
    if (!Number.isFinite(json)) return undefined;
    const floor = json < 0 ? Big.roundUp : Big.roundDown;
    units = new Big(json)
      .times(10 ** type.scale)
      .round(0, type.excess === "floor" ? floor : Big.roundHalfEven)
      .toNumber();
    if (type.excess === "refuse" && units / 10 ** type.scale !== json) return undefined;
  }
  return units >= type.min && units <= type.max && (type.values?.includes(units) ?? true) ? units + 0 : undefined;
}

function decodeWide({ scale, min, max }: WideType, json: number): bigint | undefined {
  const value = applyWide("wideRound", [wideOf(json), scale]) as bigint;
  return doubleOf(value) >= min && doubleOf(value) <= max ? value : undefined;
}

function decodeOrUndefined(type: Type, json: unknown, path: readonly (string | number)[]): Value | undefined {
  if (json === null) return type.nullable ? null : undefined;
  switch (type.kind) {
    case "number":
      return typeof json === "number" ? decodeNumber(type, json) : undefined;
    case "wide":
      return typeof json === "number" && Number.isFinite(json) ? decodeWide(type, json) : undefined;
    case "temporal":
      return typeof json === "string" ? (parseTemporal(type.unit, json) ?? undefined) : undefined;
    case "text":
      if (typeof json === "string" && !type.values && !json.isWellFormed())
        throw new InputError(path, "is not well-formed Unicode");
      return typeof json === "string" && (type.values?.includes(json) ?? true) ? json : undefined;
    case "boolean":
      return typeof json === "boolean" ? json : undefined;
    case "list":
      if (!Array.isArray(json) || json.length > type.maxItems) return undefined;
      return json.map((item, index) => decode(type.item, item, [...path, index]));
    case "map": {
      if (!isObject(json) || Object.keys(json).length > type.maxItems) return undefined;
      const keys = Object.keys(json).sort(compareText);
      if (!keys.every((key) => key.isWellFormed()))
        throw new InputError(path, "has a key that is not well-formed Unicode");
      return new Map(keys.map((key) => [key, decode(type.item, json[key], [...path, key])]));
    }
    case "record": {
      if (isZoned(type)) return typeof json === "string" ? (parseZoned(type, json) ?? undefined) : undefined;
      if (!isObject(json)) return undefined;
      const onlyKeys = type.closed ? type.fields.map(({ name }) => name) : undefined;
      return decodeFields(type.fields, json, path, onlyKeys);
    }
  }
}

/** Throws InputError. */
export function decode(type: Type, json: unknown, path: readonly (string | number)[] = []): Value {
  const value = decodeOrUndefined(type, json, path);
  if (value === undefined || !meetsConstraints(type, value))
    throw new InputError(path, `must be ${describeType(type)}`);
  return value;
}

/** A record's fields, or a decision's inputs. */
export function decodeFields(
  fields: readonly Field[],
  json: unknown,
  path: readonly (string | number)[] = [],
  onlyKeys?: readonly string[],
): Value[] {
  if (!isObject(json)) throw new InputError(path, "must be an object");
  const strays = onlyKeys && Object.keys(json).filter((key) => !onlyKeys.includes(key));
  const stray = strays?.sort(compareText)[0];
  if (stray !== undefined) throw new InputError([...path, stray], "is not allowed");
  return fields.map(({ name, declared, fallback }) => {
    const given = Object.hasOwn(json, name) ? json[name] : undefined;
    if (given !== undefined) return decode(declared, given, [...path, name]);
    if (fallback === undefined) throw new InputError([...path, name], "is required");
    return fallback;
  });
}

/** A value as `eval` prints it. */
export function encode(type: Type, value: Value): Json {
  return encodeWith(type, value, false);
}

const isBounded = (json: Json): boolean =>
  typeof json === "object" && json ? Object.values(json).every(isBounded) : json !== Infinity && json !== -Infinity;

/** The same, for what a caller gets. Throws InputError if that holds a number which no double can. */
export function encodeResult(type: Type, value: Value): Json {
  const json = encode(type, value);
  if (mayBeTooLarge(type) && !isBounded(json)) throw new InputError([], TOO_LARGE);
  return json;
}

/** A value as an input that decodes to it. A field is left out if it holds what it would when absent. */
export function encodeInput(type: Type, value: Value): Json {
  return encodeWith(type, value, true);
}

function isFallback({ fallback }: Field, value: Value): boolean {
  if (typeof value !== "object" || typeof fallback !== "object" || !value || !fallback) return value === fallback;
  return [value, fallback].every((items) => ("size" in items ? items.size : items.length) === 0);
}

/** The object of inputs that decodes to `values`. */
export function encodeFields(fields: readonly Field[], values: readonly Value[], asInput = true, brief = false): Json {
  const object: Record<string, Json> = {};
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] as Field;
    const value = values[at] ?? null;
    if (asInput && ((value === null && !field.declared.nullable) || (brief && isFallback(field, value)))) continue;
    const json = encodeWith(field.type, value, asInput);
    if (field.name !== "__proto__") object[field.name] = json;
    else
      Object.defineProperty(object, field.name, { value: json, enumerable: true, writable: true, configurable: true });
  }
  return object;
}

function encodeWith(type: Type, value: Value, asInput: boolean): Json {
  if (value === null) return null;
  switch (type.kind) {
    case "number":
      // Both are exact doubles, so their quotient is the double nearest to the decimal.
      return (value as number) / 10 ** type.scale;
    case "wide":
      return doubleOf(value as bigint);
    case "temporal":
      return formatTemporal(type.unit, value as number);
    case "text":
    case "boolean":
      return value as string | boolean;
    case "list":
      return (value as readonly Value[]).map((item) => encodeWith(type.item, item, asInput));
    case "map": {
      const entries = [...(value as ReadonlyMap<string, Value>)].sort(([a], [b]) => compareText(a, b));
      return Object.fromEntries(entries.map(([key, item]) => [key, encodeWith(type.item, item, asInput)]));
    }
    case "record":
      if (type.zoning) return formatZoned(type.zoning, value as Zoned, asInput);
      return encodeFields(type.fields, value as readonly Value[], asInput, asInput);
  }
}
