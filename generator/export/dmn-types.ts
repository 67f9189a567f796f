import { Names } from "../emit/names.ts";
import { wideOf } from "../interpret/wide.ts";
import { decimalText, endsOf } from "../ir/describe.ts";
import type { Type, WideType } from "../ir/type.ts";
import { wideText } from "../ir/wide.ts";
import { isPlainRecord, unitOf } from "../ir/zoned.ts";
import { pascalCase } from "../words.ts";
import { fieldSchema, type Schema, typeSchema } from "./json-schema.ts";
import { feelValue } from "./source.ts";
import { type Tag, tag, textTag } from "./xml.ts";

const TEMPORALS = {
  date: "date",
  time: "time",
  instant: "dateTime",
  duration: "dayTimeDuration",
  months: "yearMonthDuration",
};

/** The FEEL type that a type's values have. */
export function feelType(type: Type): string {
  const unit = unitOf(type);
  if (unit) return TEMPORALS[unit];
  if (type.kind === "wide") return "number";
  return type.kind === "text" ? "string" : type.kind === "number" || type.kind === "boolean" ? type.kind : "Any";
}

function wideRange(type: WideType): string | undefined {
  const { low, high } = endsOf(type);
  const [from, to] = [low, high].map((end) => end && wideText(wideOf(end.value)));
  if (low && high) return `${low.isOpen ? "(" : "["}${from}..${to}${high.isOpen ? ")" : "]"}`;
  return low ? `${low.isOpen ? ">" : ">="} ${from}` : high && `${high.isOpen ? "<" : "<="} ${to}`;
}

function allowedValues(type: Type): string | undefined {
  if (type.kind === "wide") return wideRange(type)?.concat(type.nullable ? ", null" : "");
  if (type.kind !== "number" && type.kind !== "text") return undefined;
  const listed = type.values?.map((value) => feelValue(type, value)).join(", ");
  const range =
    type.kind === "number" && `[${decimalText(type.min, type.scale)}..${decimalText(type.max, type.scale)}]`;
  const tests = listed || range;
  return tests ? tests + (type.nullable ? ", null" : "") : undefined;
}

/**
 * A model's item definitions. DMN's own elements say all that they can. The rest of the schema, such as a number's
 * places or a default, goes in an attribute that `import` reads and other tools ignore.
 */
export class ItemDefinitions {
  readonly tags: Tag[] = [];
  private readonly names = new Names();
  private readonly bySchema = new Map<string, string>();

  /** The name of an item definition for this type. */
  define(hint: string, type: Type, schema = typeSchema(type)): string {
    const key = JSON.stringify([type.name ?? hint, schema]);
    const known = this.bySchema.get(key);
    if (known) return known;
    const name = this.names.fresh(`t${pascalCase(type.name ?? hint)}`);
    this.bySchema.set(key, name);
    this.tags.push(this.item("itemDefinition", name, type, schema));
    return name;
  }

  private item(element: string, name: string, type: Type, schema: Schema): Tag {
    const { properties, items, enum: listed, minimum, maximum, ...keywords } = schema;
    if (unitOf(type)) delete keywords.format;
    const attributes = {
      name,
      isCollection: type.kind === "list" ? "true" : undefined,
      "policygen:keywords": JSON.stringify(keywords),
    };
    if (isPlainRecord(type)) {
      return tag(
        element,
        attributes,
        type.fields.map((field) => this.item("itemComponent", field.name, field.declared, fieldSchema(field))),
      );
    }
    const tests = allowedValues(type);
    return tag(element, attributes, [
      textTag("typeRef", type.kind === "list" ? this.define(`${name} item`, type.item) : feelType(type)),
      tests ? tag("allowedValues", {}, [textTag("text", tests)]) : undefined,
    ]);
  }
}
