import { compile, type JSONSchema } from "json-schema-to-typescript";
import { paragraph } from "../../emit/layout.ts";
import type { Names } from "../../emit/names.ts";
import type { Field, Type } from "../../ir/type.ts";
import { pascalCase } from "../../words.ts";
import { listOf } from "./module.ts";
import { dateReader } from "./readers.ts";
import { inert, quoted } from "./syntax.ts";

/** A longer enumeration is typed as any string. */
const MAX_UNION = 64;
const ROOT = "PolicyTypes";

/** Inputs may leave out what has a fallback. Results always have every field. */
export type Side = "input" | "result";

const described = (text: string | undefined): JSONSchema =>
  text ? { description: paragraph(text, 110).map(inert).join("\n") } : {};

const temporal = (type: Type, side: Side): string =>
  side === "input" && dateReader(type) ? "string | Date" : "string";

/** The library calls this method on the object of properties, so such a field wears one more `$` on its way through. */
const masked = (name: string): string => name.replace(/^hasOwnProperty\$*$/, "$&$$");
const unmasked = (source: string): string => source.replace(/^( *hasOwnProperty\$*)\$(?=\??:)/gm, "$1");

/** json-schema-to-typescript leaves layout to Prettier, which is too slow to load for so little. */
function indent(source: string): string {
  let depth = 0;
  const lines = source.split("\n").flatMap((raw) => {
    const text = raw.trim();
    if (text === "") return [];
    if (text === "}") depth--;
    const isComment = /^\/?\*/.test(text);
    const end = isComment || text === "}" || text.endsWith("{") || text.endsWith(";") ? "" : ";";
    const laidOut = `${"  ".repeat(depth)}${text.startsWith("*") ? " " : ""}${text}${end}`;
    if (!isComment && text.endsWith("{")) depth++;
    return depth === 0 && !isComment ? [laidOut, ""] : [laidOut];
  });
  return lines
    .join("\n")
    .replace(/\/\*\*\n +\* (.*)\n +\*\//g, "/** $1 */")
    .trim();
}

/** The types that callers see: plain numbers and ISO text, under the policy's own field names. Inputs take more. */
export class PublicTypes {
  private readonly names: Names;
  private readonly known = new Map<string, string>();
  private readonly schemas: JSONSchema[] = [];

  constructor(names: Names) {
    this.names = names;
    names.fresh(ROOT);
  }

  of(type: Type, side: Side, hint: string): string {
    return this.notNull(type, side, hint) + (type.nullable ? " | null" : "");
  }

  /** An interface with these fields. With `distinct` it gets its own name even if another is the same. */
  record(fields: readonly Field[], side: Side, name: string, description?: string, distinct = false): string {
    const properties = fields.map((field): [string, JSONSchema] => {
      const tsType = this.of(side === "input" ? field.declared : field.type, side, field.name);
      return [masked(field.name), { tsType, ...described(field.description) }];
    });
    const required = fields
      .filter(({ fallback }) => side === "result" || fallback === undefined)
      .map((field) => masked(field.name));
    const schema: JSONSchema =
      fields.length > 0
        ? { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false }
        : { tsType: "object" };
    return this.declare(JSON.stringify([distinct && name, schema]), name, { ...schema, ...described(description) });
  }

  async render(): Promise<string> {
    const root: JSONSchema = {
      type: "object",
      properties: { ...this.schemas } as Record<number, JSONSchema>,
      additionalProperties: false,
    };
    const source = await compile(root, ROOT, {
      bannerComment: "",
      format: false,
      $refOptions: { resolve: { external: false } },
    });
    return indent(unmasked(source).replace(new RegExp(`^export interface ${ROOT} \\{[^}]*\\}`, "m"), ""));
  }

  private declare(key: string, wanted: string, schema: JSONSchema): string {
    let name = this.known.get(key);
    if (name === undefined) {
      // The library capitalises a letter that follows a digit, so the name is spelled that way from the start.
      name = this.names.fresh(pascalCase(wanted).replace(/\d[a-z]/g, (pair) => pair.toUpperCase()));
      this.known.set(key, name);
      this.schemas.push({ ...schema, title: name });
    }
    return name;
  }

  private notNull(type: Type, side: Side, hint: string): string {
    switch (type.kind) {
      case "boolean":
        return "boolean";
      case "number":
      case "wide":
        return side === "input" ? "number | string" : "number";
      case "temporal":
        return temporal(type, side);
      case "text": {
        const { values, name } = type;
        if (!values?.length || values.length > MAX_UNION) return "string";
        const union = values.map((value) => quoted(value).text).join(" | ");
        return name ? this.declare(`${name} ${union}`, name, { tsType: union, ...described(type.description) }) : union;
      }
      case "list":
        return (side === "input" ? "readonly " : "") + listOf(this.of(type.item, side, `${hint} item`));
      case "map":
        return `Record<string, ${this.of(type.item, side, `${hint} item`)}>`;
      case "record":
        if (type.zoning) return temporal(type, side);
        return this.record(type.fields, side, type.name ?? hint, type.name && type.description);
    }
  }
}
