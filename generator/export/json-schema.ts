import { encode, encodeInput } from "../interpret/codec.ts";
import { endsOf } from "../ir/describe.ts";
import type { Field, Json, NumberType, Type, WideType } from "../ir/type.ts";
import { MAX_SCALE } from "../limits.ts";

export type Schema = Record<string, Json>;

const FORMATS = {
  date: "date",
  time: "time",
  instant: "date-time",
  duration: "duration",
  months: "year-month-duration",
};

const given = (keywords: object): Schema =>
  Object.fromEntries(Object.entries(keywords).filter(([, value]) => value !== undefined));

function numberSchema(type: NumberType): Schema {
  const plain = (units: number): Json => encode(type, units);
  return {
    type: type.excess === "refuse" && type.scale === 0 ? "integer" : "number",
    ...(type.values ? { enum: type.values.map(plain) } : { minimum: plain(type.min), maximum: plain(type.max) }),
    ...((type.step || (type.excess === "refuse" && type.scale > 0)) && { multipleOf: plain(type.step ?? 1) }),
    ...(type.excess === "floor" && { format: "epoch-seconds" }),
    ...(type.excess === "half-even" && { "x-scale": type.scale }),
  };
}

function wideSchema(type: WideType): Schema {
  const { low, high } = endsOf(type);
  return {
    type: "number",
    ...(low && { [low.isOpen ? "exclusiveMinimum" : "minimum"]: low.value }),
    ...(high && { [high.isOpen ? "exclusiveMaximum" : "maximum"]: high.value }),
    ...(type.scale <= MAX_SCALE && { "x-scale": type.scale }),
  };
}

function notNullSchema(type: Type): Schema {
  switch (type.kind) {
    case "number":
      return numberSchema(type);
    case "wide":
      return wideSchema(type);
    case "temporal":
      return { type: "string", format: FORMATS[type.unit] };
    case "text":
      return { type: "string", ...given(type.rules ?? {}), ...(type.values?.length && { enum: type.values }) };
    case "boolean":
      return { type: "boolean" };
    case "list":
      return {
        type: "array",
        items: typeSchema(type.item),
        maxItems: type.maxItems,
        ...given({ minItems: type.minItems, uniqueItems: type.unique }),
      };
    case "map":
      return { type: "object", additionalProperties: typeSchema(type.item), maxProperties: type.maxItems };
    case "record":
      if (type.zoning) return { type: "string", format: FORMATS[type.zoning.unit] };
      return {
        type: "object",
        properties: Object.fromEntries(type.fields.map((field) => [field.name, fieldSchema(field)])),
        required: type.fields.filter(({ fallback }) => fallback === undefined).map(({ name }) => name),
        ...(type.closed && { additionalProperties: false }),
      };
  }
}

/** A type as a JSON Schema that refers to nothing else. */
export function typeSchema(type: Type): Schema {
  const schema = notNullSchema(type);
  if (!type.nullable) return schema;
  return {
    ...schema,
    type: [schema.type ?? null, "null"],
    ...(Array.isArray(schema.enum) && { enum: [...schema.enum, null] }),
  };
}

export function fieldSchema({ declared, fallback }: Field): Schema {
  const hasDefault = fallback !== undefined && fallback !== null;
  return { ...typeSchema(declared), ...(hasDefault && { default: encodeInput(declared, fallback) }) };
}
