import validateTypes from "validator:types";
import { AlreadyReported, type Diagnostic, Fault, type Faults, type Span, suggest } from "../diagnostic.ts";
import { decode, InputError } from "../interpret/codec.ts";
import { inputType } from "../interpret/temporal.ts";
import { expectModestType } from "../ir/size.ts";
import { child, items, type Member, members, type Node, numberAt, textOf, toJson } from "../ir/tree.ts";
import {
  BOOLEAN,
  type Field,
  listType,
  orNull,
  recordType,
  type TemporalUnit,
  type Type,
  type Value,
} from "../ir/type.ts";
import { DEFAULT_MAX_ITEMS, DEFAULT_MAX_KEYS, MAX_NESTING } from "../limits.ts";
import { isFormat } from "../pattern/formats.ts";
import { readText, withListRules } from "./constraints.ts";
import { readNumber } from "./number-type.ts";
import { validate } from "./validate.ts";

const UNITS: Readonly<Record<string, TemporalUnit>> = {
  date: "date",
  time: "time",
  "date-time": "instant",
  duration: "duration",
  "year-month-duration": "months",
};

const NUMBER_KEYWORDS = ["type", "enum", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];

/** The keywords that say something about each kind of type. Any other would be ignored, so it is refused. */
const KEYWORDS: ReadonlyMap<string, readonly string[]> = new Map([
  ["number", [...NUMBER_KEYWORDS, "x-scale", "format"]],
  ["integer", NUMBER_KEYWORDS],
  ["string", ["type", "enum", "format", "pattern", "minLength", "maxLength"]],
  ["boolean", ["type"]],
  ["array", ["type", "items", "minItems", "maxItems", "uniqueItems"]],
  ["object", ["type", "properties", "required", "additionalProperties", "maxProperties"]],
]);

export const ANNOTATIONS = [
  "$schema",
  "$id",
  "$comment",
  "title",
  "description",
  "examples",
  "deprecated",
  "readOnly",
  "writeOnly",
  "default",
];

function allowOnly(node: Node, keywords: readonly string[], where: string): void {
  const stray = members(node).find(({ name }) => !keywords.includes(name) && !ANNOTATIONS.includes(name));
  if (stray) throw new Fault(stray.span, `"${stray.name}" cannot be enforced ${where}`, "remove it");
}

/** Whether a record, or the root, refuses the keys that it does not name. */
export const isClosed = (node: Node): boolean => textOf(child(node, "additionalProperties")) === "false";

export function checkRoot(root: Node): void {
  allowOnly(root, ["$defs", "type", "properties", "required", "additionalProperties"], "here");
}

/** A schema for the keys that are no input is not enforced. No decision reads those, so it is no error. */
export function rootNotes(root: Node): Diagnostic[] {
  const rest = child(root, "additionalProperties");
  if (!rest || members(rest).length === 0) return [];
  const message = "this schema is not enforced: a key that is no input is ignored, whatever it holds";
  return [{ severity: "note", span: rest.span, message, help: "remove it, or write false to refuse such keys" }];
}

/** A part of a URI, without its percent escapes. */
export const unescaped = (text: string): string =>
  text.replace(/(%[0-9a-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());

/** The name in `#/$defs/Name`. */
export function definitionName(pointer: string, at: Span): string {
  const name = /^#\/\$defs\/([^/]*)$/.exec(pointer)?.[1];
  if (name === undefined) throw new Fault(at, "this reference leaves $defs", 'write "#/$defs/Name"');
  return unescaped(name).replaceAll("~1", "/").replaceAll("~0", "~");
}

/** Data from a policy file as a value of a type. */
export function decodeNode(node: Node, type: Type, what: string): Value {
  try {
    return decode(type, toJson(node));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new Fault(node.span, `${what} does not fit its type: ${error.message}`, "change the value, or the type");
  }
}

/** Turns JSON Schema into types. */
export class SchemaReader {
  /** The time zones that the policy names, which its inputs may therefore name without an offset. */
  readonly zones: readonly string[];
  private readonly definitions: ReadonlyMap<string, Member>;
  private readonly known = new Map<string, Type | "reading" | "faulty">();
  private readonly faults: Faults;
  private depth = 0;

  constructor(root: Node, faults: Faults, zones: readonly string[] = []) {
    this.zones = zones;
    this.definitions = new Map(members(child(root, "$defs")).map((member) => [member.name, member]));
    this.faults = faults;
    faults.attempt(() => checkRoot(root));
  }

  /** Each sound definition; the faults of the others are recorded. */
  namedTypes(): Map<string, Type> {
    const types = new Map<string, Type>();
    for (const { name, node } of this.definitions.values())
      this.faults.attempt(() => types.set(name, this.named(name, node)));
    return types;
  }

  /** A type as decisions.yaml gives it: a name, or a schema. */
  reference(node: Node): Type {
    const name = textOf(node);
    return name === undefined ? this.read(validate(node, validateTypes, this.faults)) : this.named(name, node);
  }

  /** The names that `owner` requires. */
  required(owner: Node): Set<string> {
    const names = members(child(owner, "properties")).map(({ name }) => name);
    const required = new Set<string>();
    for (const item of items(child(owner, "required"))) {
      const name = textOf(item) ?? "";
      if (names.includes(name)) required.add(name);
      else this.faults.add(item.span, `${JSON.stringify(name)} is required but is no property`, suggest(name, names));
    }
    return required;
  }

  field({ name, node }: Member, required: boolean): Field {
    const declared = this.read(node);
    const given = child(node, "default");
    const fallback = given ? decodeNode(given, declared, "the default") : null;
    const { description } = declared;
    if (required) return { name, type: declared, declared, fallback: undefined, description };
    return { name, type: orNull(declared, fallback === null), declared, fallback, description };
  }

  private named(name: string, at: Node): Type {
    const definition = this.definitions.get(name);
    if (!definition) {
      const help = /\.json(#|$)/i.test(name)
        ? `for a type in another file, write { $ref: ${JSON.stringify(name)} }`
        : (suggest(name, this.definitions.keys()) ?? "define it under $defs, or write a schema here");
      throw new Fault(at.span, `no type is named ${JSON.stringify(name)}`, help);
    }
    const state = this.known.get(name);
    if (state === "faulty") throw new AlreadyReported();
    if (state === "reading") throw new Fault(at.span, `${name} contains itself`, "types cannot be recursive");
    if (state) return state;
    this.known.set(name, "reading");
    const type = this.faults.attempt(() => ({ ...this.read(definition.node), name }));
    this.known.set(name, type ?? "faulty");
    if (!type) throw new AlreadyReported();
    return type;
  }

  private read(node: Node): Type {
    try {
      if (++this.depth > MAX_NESTING)
        throw new Fault(node.span, `types nest at most ${MAX_NESTING} deep`, "flatten it");
      const type = this.readBare(node);
      expectModestType(type, node.span);
      const description = textOf(child(node, "description"));
      return description === undefined ? type : { ...type, description };
    } finally {
      this.depth--;
    }
  }

  private readBare(node: Node): Type {
    const ref = child(node, "$ref");
    if (ref) {
      allowOnly(node, ["$ref"], "beside $ref");
      return this.named(definitionName(textOf(ref) ?? "", ref.span), ref);
    }
    const anyOf = child(node, "anyOf");
    if (anyOf) {
      allowOnly(node, ["anyOf"], "beside anyOf");
      const [only, ...more] = items(anyOf).filter((option) => textOf(child(option, "type")) !== "null");
      if (!only || more.length > 0)
        throw new Fault(anyOf.span, "anyOf takes one type and null", "split the input in two");
      return orNull(this.read(only), items(anyOf).length > 1);
    }
    const typeNode = child(node, "type");
    const listed = child(node, "enum") && items(child(node, "enum")).map(toJson);
    const named = typeNode && (typeNode.kind === "list" ? typeNode.items : [typeNode]).map(textOf);
    const kinds = named ?? listed?.map((value) => (value === null ? "null" : typeof value)) ?? [];
    const [kind = "", ...others] = new Set(kinds.filter((one) => one !== "null"));
    const keywords = KEYWORDS.get(kind);
    const at = (typeNode ?? node).span;
    if (!keywords) throw new Fault(at, "this has no known type", suggest(kind, KEYWORDS.keys()));
    if (others.length > 0) throw new Fault(at, "a value has one type, or that and null", "split the input in two");
    allowOnly(node, keywords, `on the type ${kind}`);
    const values = listed?.filter((value) => value !== null);
    if (values?.length === 0 || values?.some((value) => typeof value !== (kind === "integer" ? "number" : kind))) {
      throw new Fault(node.span, `this enum has to list values of the type ${kind}`, "change the values, or the type");
    }
    return orNull(this.readKind(node, kind, values), kinds.includes("null") && (!listed || listed.includes(null)));
  }

  private readKind(node: Node, kind: string, values: readonly unknown[] | undefined): Type {
    if (kind === "boolean") return BOOLEAN;
    if (kind === "number" || kind === "integer") {
      const format = child(node, "format");
      if (format && textOf(format) !== "epoch-seconds")
        throw new Fault(format.span, "this format is for text", "remove it");
      if (format) allowOnly(node, ["type", "format", "minimum", "maximum"], "on epoch seconds");
      return readNumber(node, kind === "integer", values?.map(Number));
    }
    if (kind === "string") {
      const format = child(node, "format");
      if (!format || isFormat(textOf(format) ?? "")) return readText(node, values?.map(String));
      allowOnly(node, ["type", "format"], "on a date, time or duration");
      const unit = UNITS[textOf(format) ?? ""];
      if (!unit) throw new Fault(format.span, "this format is for numbers", 'write "type": "number"');
      return inputType(unit, this.zones);
    }
    if (kind === "array") {
      const item = child(node, "items");
      if (!item) throw new Fault(node.span, "this list has no type for its items", 'add "items"');
      return withListRules(node, listType(this.read(item), numberAt(node, "maxItems") ?? DEFAULT_MAX_ITEMS));
    }
    const rest = child(node, "additionalProperties");
    if (rest?.kind === "map") {
      allowOnly(node, ["type", "additionalProperties", "maxProperties"], "on a map");
      const maxItems = numberAt(node, "maxProperties") ?? DEFAULT_MAX_KEYS;
      return { kind: "map", nullable: false, item: this.read(rest), maxItems };
    }
    allowOnly(node, ["type", "properties", "required", "additionalProperties"], "on a record");
    const required = this.required(node);
    const fields = this.faults.each(members(child(node, "properties")), (one) =>
      this.field(one, required.has(one.name)),
    );
    return { ...recordType(fields), closed: isClosed(node) };
  }
}
