import { Declarations, perObject } from "../../emit/declarations.ts";
import { Names } from "../../emit/names.ts";
import { spellingOf, zoneArgument } from "../../emit/temporal.ts";
import type { Func } from "../../ir/policy.ts";
import { notNull, type RecordType, type Type, type Value } from "../../ir/type.ts";
import { asWidened, wideSpelling } from "../../ir/wide.ts";
import type { Constant, Words } from "../../lower/program.ts";
import { camelCase, pascalCase, snakeCase } from "../../words.ts";
import { SUPPORT } from "./library.ts";
import {
  array,
  atom,
  bracket,
  call,
  integer,
  line,
  object,
  propertyKey,
  quoted,
  RESERVED,
  type Script,
} from "./syntax.ts";

/** The rules of Biome that a policy may give cause to break, and why that is sound. */
const WAIVERS = {
  "suspicious/noSelfCompare": "the policy compares a value with itself",
  "suspicious/noThenProperty": "the policy has a field of that name, which is never a function",
};

/** One generated module: its private names, and the declarations that its code has asked for. */
export class Module {
  readonly words: Words;
  private readonly builtIn = new Names([...RESERVED, ...SUPPORT.names, "evaluate", "evaluateJson", "policyHash"]);
  /** The top-level names. */
  readonly names = new Names(["input", "decision"], this.builtIn);
  readonly used = new Set(["InputError", "readingJson"]);
  /** The linter's rules that do not apply, each with its reason. */
  readonly waivers = new Set<string>();
  /** Whether any number so far has decimal places. */
  holdsFractions = false;
  readonly records = new Declarations(this.names);
  readonly constants = new Declarations(this.names);
  readonly loaders = new Declarations(this.names);
  readonly readers = new Declarations(this.names);
  readonly writers = new Declarations(this.names);

  constructor(words: Words) {
    this.words = words;
  }

  /**
   * The names within one function. They may hide an export, which no rule calls, but not a private function:
   * those all start with one of these verbs.
   */
  locals(taken: readonly string[]): (wanted: string) => string {
    const names = new Names(taken, this.builtIn);
    const isTaken = (wanted: string): boolean =>
      /^(decide|read|write|load|placeOf)[A-Z]/.test(wanted) || names.has(wanted);
    return (wanted) => names.fresh(isTaken(wanted) ? `${wanted}_` : wanted);
  }

  /** A top-level name for an export or a public type. */
  claimPublic(wanted: string): string {
    return this.names.fresh(this.names.has(wanted) ? `${wanted}_` : wanted);
  }

  /** The name of a helper, which the module then holds. */
  use(name: string): string {
    this.used.add(name);
    return name;
  }

  waive(rule: keyof typeof WAIVERS): void {
    this.waivers.add(`${rule}: ${WAIVERS[rule]}`);
  }

  readonly functionName = perObject((func: Func): string =>
    this.names.fresh(`decide${pascalCase(this.words.func(func))}`),
  );

  readonly attributes = perObject((fields: RecordType["fields"]): string[] => {
    const names = new Names();
    // An object with a `then` would pass for a promise.
    const spelt = (name: string): string =>
      /^\d+[a-z]+$/i.test(name) ? name : camelCase(name).replace(/^then$/, "then_");
    return fields.map(({ name }) => names.fresh(spelt(name)));
  });

  private recordName(type: RecordType): string {
    const words = this.words.held(type);
    return this.records.once(words, `Held${pascalCase(words)}`, (name) => {
      const attributes = this.attributes(type.fields);
      const fields = type.fields.map(
        (field, at) => `  readonly ${propertyKey(attributes[at] as string)}: ${this.held(field.type)};\n`,
      );
      return fields.length > 0 ? `interface ${name} {\n${fields.join("")}}` : `type ${name} = Record<string, never>;`;
    });
  }

  /** The type of a value as the policy's functions hold it. */
  held(type: Type): string {
    return this.heldNotNull(type) + (type.nullable ? " | null" : "");
  }

  private heldNotNull(type: Type): string {
    switch (type.kind) {
      case "number":
        this.holdsFractions ||= type.scale > 0;
        return "number";
      case "temporal":
        return "number";
      case "wide":
        return this.use("Wide");
      case "text":
        return "string";
      case "boolean":
        return "boolean";
      case "list":
        return listOf(this.held(type.item));
      case "map":
        return `Map<string, ${this.held(type.item)}>`;
      case "record":
        return type.zoning ? this.use("Zoned") : this.recordName(type);
    }
  }

  record(type: RecordType, fields: readonly Script[]): Script {
    return object(this.attributes(type.fields).map((name, at) => [name, fields[at] as Script]));
  }

  value(value: Value, type: Type): Script {
    if (typeof value === "number") return integer(value, type.kind === "number" ? type.scale : 0);
    if (typeof value === "bigint") {
      const short = asWidened(value);
      return short
        ? call(
            this.use("widen"),
            short.map((part) => integer(part)),
          )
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
    const made = call(`new ${this.held(notNull(type))}`, []);
    return value.size === 0 ? made : bracket(made.text.slice(0, -1), entries, ")");
  }

  /** Text as a date, time or duration, or null. */
  parsed(text: Script, type: Type): Script {
    const zones = zoneArgument(type).map(({ value, type: of, name }) => this.constant(value, of, name));
    return call(this.use(`parse${pascalCase(spellingOf(type))}`), [text, ...zones]);
  }

  readonly sharedConstant = perObject(({ value, type, name }: Constant): Script => this.constant(value, type, name));

  /** A value under a name of its own, made once. */
  constant(value: Value, type: Type, words: string): Script {
    return atom(this.declared(words, this.value(value, type), this.held(type)));
  }

  declared(words: string, code: Script, type?: string): string {
    const write = (name: string): string => line(0, `const ${name}${type ? `: ${type}` : ""} = `, code, ";");
    return this.constants.once(`${words} ${type} ${code.text}`, snakeCase(words).toUpperCase(), write);
  }

  /** The name of a function that gives a text's place among these, or null. */
  finder(texts: readonly string[], words: string): string {
    const code = bracket(`${this.use("placesAmong")}(`, array(texts.map(quoted)), ")");
    return this.constants.once(code.text, `placeOf${pascalCase(words)}`, (name) =>
      line(0, `const ${name} = `, code, ";"),
    );
  }
}

export const listOf = (item: string): string => (/[ |]/.test(item) ? `(${item})[]` : `${item}[]`);
