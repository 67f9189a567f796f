import { Declarations, perObject } from "../../emit/declarations.ts";
import { Names } from "../../emit/names.ts";
import { spellingOf, zoneArgument } from "../../emit/temporal.ts";
import type { Func } from "../../ir/policy.ts";
import { notNull, type RecordType, shapeOf, type Type, type Value } from "../../ir/type.ts";
import { asWidened, wideSpelling } from "../../ir/wide.ts";
import type { Constant } from "../../lower/program.ts";
import { camelCase, pascalCase, snakeCase } from "../../words.ts";
import { SUPPORT } from "./library.ts";
import { array, atom, call, integer, line, object, quoted, RESERVED, type Script } from "./syntax.ts";

/** One generated module: its private names, and the declarations that its code has asked for. */
export class Module {
  private readonly builtIn = new Names([...RESERVED, ...SUPPORT.names, "evaluate", "evaluateJson"]);
  /** The top-level names. */
  readonly names = new Names(["input", "decision"], this.builtIn);
  readonly used = new Set(["InputError", "readingJson"]);
  readonly records = new Declarations(this.names);
  readonly constants = new Declarations(this.names);
  readonly readers = new Declarations(this.names);
  readonly writers = new Declarations(this.names);

  /**
   * The names within one function. They may hide an export, which no rule calls, but not a private function:
   * those all start with one of these verbs.
   */
  locals(taken: readonly string[]): (wanted: string) => string {
    const names = new Names(taken, this.builtIn);
    return (wanted) => names.fresh(/^(decide|read|write|load)[A-Z]/.test(wanted) ? `${wanted}_` : wanted);
  }

  /** The name under which an export is declared. */
  claimPublic(exported: string): string {
    return this.names.fresh(this.names.has(exported) ? `${exported}_` : exported);
  }

  /** The name of a helper, which the module then holds. */
  use(name: string): string {
    this.used.add(name);
    return name;
  }

  readonly functionName = perObject((func: Func): string => this.names.fresh(`decide${pascalCase(func.name)}`));

  readonly attributes = perObject((fields: RecordType["fields"]): string[] => {
    // An object with a `then` would pass for a promise.
    const names = new Names(["then"]);
    return fields.map(({ name }) => names.fresh(camelCase(name)));
  });

  private readonly recordName = perObject((type: RecordType, hint: string): string =>
    this.records.once(shapeOf(notNull(type)), `Held${pascalCase(type.name ?? hint)}`, (name) => {
      const attributes = this.attributes(type.fields);
      const fields = type.fields.map(
        (field, at) => `  readonly ${attributes[at]}: ${this.held(field.type, field.name)};\n`,
      );
      return fields.length > 0 ? `interface ${name} {\n${fields.join("")}}` : `type ${name} = Record<string, never>;`;
    }),
  );

  /** The type of a value as the policy's functions hold it. */
  held(type: Type, hint: string): string {
    return this.heldNotNull(type, hint) + (type.nullable ? " | null" : "");
  }

  private heldNotNull(type: Type, hint: string): string {
    switch (type.kind) {
      case "number":
      case "temporal":
        return "number";
      case "wide":
        return this.use("Wide");
      case "text":
        return "string";
      case "boolean":
        return "boolean";
      case "list":
        return listOf(this.held(type.item, `${hint} item`));
      case "map":
        return `Map<string, ${this.held(type.item, `${hint} item`)}>`;
      case "record":
        return type.zoning ? this.use("Zoned") : this.recordName(type, hint);
    }
  }

  record(type: RecordType, fields: readonly Script[]): Script {
    return object(this.attributes(type.fields).map((name, at) => [name, fields[at] as Script]));
  }

  value(value: Value, type: Type): Script {
    if (typeof value === "number") return integer(value);
    if (typeof value === "bigint") {
      const short = asWidened(value);
      return short
        ? call(this.use("widen"), short.map(integer))
        : call(this.use("wideOfText"), [quoted(wideSpelling(value))]);
    }
    if (typeof value === "string") return quoted(value);
    if (value === null || typeof value === "boolean") return atom(String(value));
    if (type.kind === "record")
      return this.record(
        type,
        type.fields.map((field, at) => this.value((value as Value[])[at] ?? null, field.type)),
      );
    const item = (each: Value): Script => this.value(each, "item" in type ? type.item : type);
    if (!(value instanceof Map)) return array((value as Value[]).map(item));
    const entries = array([...value].map(([key, each]) => array([quoted(key), item(each)])));
    const made = call(`new ${this.held(notNull(type), "map")}`, []);
    return value.size === 0 ? made : bracket(made.text.slice(0, -1), entries, ")");
  }

  /** Text as a date, time or duration, or null. */
  parsed(text: Script, type: Type): Script {
    const zones = zoneArgument(type).map(({ value, type: of, name }) => this.constant(value, of, name));
    return call(this.use(`parse${pascalCase(spellingOf(type))}`), [text, ...zones]);
  }

  readonly sharedConstant = perObject(({ value, type, name }: Constant): Script => this.constant(value, type, name));

  /** A value under a name of its own, made once. */
  constant(value: Value, type: Type, hint: string): Script {
    const code = this.value(value, type);
    const annotation = this.held(type, hint);
    const key = `${typeof value === "object" ? "" : hint} ${annotation} = ${code.text}`;
    const write = (name: string): string => line(0, `const ${name}: ${annotation} = `, code, ";");
    return atom(this.constants.once(key, snakeCase(hint).toUpperCase(), write));
  }
}

export const listOf = (item: string): string => (/[ |]/.test(item) ? `(${item})[]` : `${item}[]`);

/** `inner` between two texts that stay on its first and last lines. */
export function bracket(before: string, inner: Script, after: string): Script {
  const { group } = inner;
  return {
    ...inner,
    text: before + inner.text + after,
    group: group && { ...group, open: before + group.open, close: group.close + after },
  };
}
