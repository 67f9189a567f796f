import { compile, type JSONSchema } from "json-schema-to-typescript";
import { paragraph } from "../../emit/layout.ts";
import type { Field, Type } from "../../ir/type.ts";
import { pascalCase } from "../../words.ts";
import { listOf, type Module } from "./module.ts";
import { dateReader } from "./scalars.ts";
import { doubleQuoted, inert } from "./syntax.ts";

/** A longer enumeration is typed as any string. */
const MAX_UNION = 64;
/** A longer union gets a name. */
const LONGEST_IN_PLACE = 60;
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
    .replace(
      /^(?=.{121})(export type \w+ =) (".*);$/gm,
      (_, head: string, union: string) => `${head}${union.replace(/("(?:[^"\\]|\\.)*")(?: \| )?/g, "\n  | $1")};`,
    )
    .replace(/\/\*\*\n +\* (.*)\n +\*\//g, "/** $1 */")
    .trim();
}

/** The types that callers see: plain numbers and ISO text, under the policy's own field names. Inputs take more. */
export class PublicTypes {
  private readonly module: Module;
  private readonly known = new Map<string, string>();
  private readonly schemas: JSONSchema[] = [];

  constructor(module: Module) {
    this.module = module;
    module.claimPublic(ROOT);
  }

  of(type: Type, side: Side): string {
    return this.notNull(type, side) + (type.nullable ? " | null" : "");
  }

  /** The interface with these words for a name. */
  record(words: string, fields: readonly Field[], side: Side, description?: string): string {
    return this.declare(words, description, () => {
      const properties = fields.map((field): [string, JSONSchema] => {
        const tsType = this.of(side === "input" ? field.declared : field.type, side);
        return [masked(field.name), { tsType, ...described(field.description) }];
      });
      const required = fields
        .filter(({ fallback }) => side === "result" || fallback === undefined)
        .map((field) => masked(field.name));
      return fields.length > 0
        ? { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false }
        : { tsType: "object" };
    });
  }

  /** Declares those of the schema's own types that nothing has asked for. */
  include(types: ReadonlyMap<string, Type>): void {
    for (const [name, type] of types) if (!this.known.has(name)) this.of(type, "input");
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

  private declare(words: string, description: string | undefined, schema: () => JSONSchema): string {
    let name = this.known.get(words);
    if (name === undefined) {
      // The library capitalises a letter that follows a digit, so the name is spelled that way from the start.
      const wanted = pascalCase(words).replace(/\d[a-z]/g, (pair) => pair.toUpperCase());
      name = this.module.names.fresh(this.module.names.has(wanted) ? `${wanted}Type` : wanted);
      this.known.set(words, name);
      this.schemas.push({ ...schema(), ...described(description), title: name });
    }
    return name;
  }

  private notNull(type: Type, side: Side): string {
    const { words } = this.module;
    switch (type.kind) {
      case "boolean":
        return "boolean";
      case "number":
      case "wide":
        if (type.kind === "number" && type.placeAmong) return this.notNull(type.placeAmong.type, side);
        return side === "input" ? "number | string" : "number";
      case "temporal":
        return temporal(type, side);
      case "text": {
        const { values, name } = type;
        if (!values?.length || values.length > MAX_UNION) return "string";
        const union = values.map((value) => doubleQuoted(value).text).join(" | ");
        if (!name && union.length <= LONGEST_IN_PLACE) return union;
        return this.declare(words.shown(type, side), name && type.description, () => ({ tsType: union }));
      }
      case "list":
        return (side === "input" ? "readonly " : "") + listOf(this.of(type.item, side));
      case "map":
        return `Record<string, ${this.of(type.item, side)}>`;
      case "record":
        if (type.zoning) return temporal(type, side);
        return this.record(words.shown(type, side), type.fields, side, type.name && type.description);
    }
  }
}
