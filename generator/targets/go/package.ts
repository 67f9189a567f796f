import containers from "../../../templates/go/containers.hbs";
import documents from "../../../templates/go/documents.hbs";
import inputs from "../../../templates/go/inputs.hbs";
import json from "../../../templates/go/json.hbs";
import scalars from "../../../templates/go/scalars.hbs";
import temporal from "../../../templates/go/temporal.hbs";
import text from "../../../templates/go/text.hbs";
import values from "../../../templates/go/values.hbs";
import wide from "../../../templates/go/wide.hbs";
import { Declarations, perObject } from "../../emit/declarations.ts";
import { LIBRARY_VIEW, Library } from "../../emit/library.ts";
import { Names } from "../../emit/names.ts";
import { Vocabulary } from "../../emit/outline.ts";
import { spellingOf, zoneArgument } from "../../emit/temporal.ts";
import type { Func, Policy } from "../../ir/policy.ts";
import { type Field, notNull, type RecordType, shapeOf, type Type, type Value } from "../../ir/type.ts";
import { asWidened, wideSpelling } from "../../ir/wide.ts";
import { camelCase, pascalCase } from "../../words.ts";
import { atom, call, composite, type Go, integer, isUntyped, line, quoted, struct, typed } from "./syntax.ts";

export const KEYWORDS =
  `break case chan const continue default defer else fallthrough for func go goto if import interface
  map package range return select struct switch type var`.split(/\s+/);

/** Go's own names that generated code relies on, and those that the templates declare or import. */
const GLOBALS =
  `any append bool byte comparable error false float64 init int int64 len main make new nil panic recover rune string true uint64
  Call Evaluate TestFixtures filepath testing
  fixture fixtureFile loadFixtures runFixture decodeForComparison`.split(/\s+/);

const IMPORTS =
  "bytes encoding/json errors fmt math math/big math/bits os reflect regexp sort strconv strings syscall time unicode/utf16 unicode/utf8";
const importName = (path: string): string => path.slice(path.indexOf("/") + 1);

/** The standard packages that some code refers to. */
export const importsOf = (code: string): string[] =>
  IMPORTS.split(" ").filter((path) => new RegExp(`(?<![\\w.])${importName(path)}\\.`).test(code));

/** A distinct name for each field, in order. */
export function fieldNames(fields: readonly Field[], spell: (name: string) => string): string[] {
  const names = new Names();
  return fields.map(({ name }) => spell(name)).map((name) => names.fresh(KEYWORDS.includes(name) ? `${name}_` : name));
}

/** Declarations are made while functions are printed, so each has to avoid the locals that would hide it. */
class PackageNames extends Names {
  readonly locals = new Set<string>();

  override fresh(wanted: string): string {
    const name = super.fresh(wanted);
    return this.locals.has(name) ? this.fresh(wanted) : name;
  }
}

export const LIBRARY = new Library(
  [inputs, scalars, containers, json, values, wide, text, temporal, documents]
    .map((render) => render(LIBRARY_VIEW))
    .join("\n"),
  /^(?:func \(\w+ \*?(\w+)|(?:func|type|var|const) (\w+))/m,
  /^\s*\/\/.*/gm,
);

/** One generated package: its names, and the declarations that its code has asked for. */
export class Package {
  readonly names = new PackageNames([...KEYWORDS, ...GLOBALS, ...IMPORTS.split(" ").map(importName), ...LIBRARY.names]);
  readonly vocabulary: Vocabulary;
  /** The helpers that the policy's own file uses, and the standard packages, each with a dot. */
  readonly used = new Set(["InputError", "Ptr", "json."]);
  readonly publicTypes = new Declarations(this.names);
  readonly records = new Declarations(this.names);
  readonly constants = new Declarations(this.names);
  readonly checks = new Declarations(this.names);
  readonly results = new Declarations(this.names);

  constructor(policy: Policy) {
    this.vocabulary = new Vocabulary(policy, this.names, pascalCase, "Go");
  }

  /** A name in a function's `scope`. */
  local(scope: Names, wanted: string): string {
    const name = scope.fresh(this.names.has(wanted) ? `${wanted}Value` : wanted);
    this.names.locals.add(name);
    return name;
  }

  use(name: string): string {
    this.used.add(name);
    return name;
  }

  helper(name: string, ...args: Go[]): Go {
    return call(this.use(name), ...args);
  }

  standard(packageName: string, name: string, ...args: Go[]): Go {
    return call(this.use(`${packageName}.`) + name, ...args);
  }

  /** Functions and types take a prefix or suffix, so that the plain names are left for variables. */
  readonly functionName = perObject((func: Func): string =>
    this.names.fresh(`decide${pascalCase(this.vocabulary.functionWords(func))}`),
  );

  readonly fields = perObject((fields: readonly Field[]): string[] => fieldNames(fields, camelCase));

  recordStruct(type: RecordType, hint: string): string {
    return type.zoning ? this.use("zoned") : this.ownStruct(type, hint);
  }

  private readonly ownStruct = perObject((type: RecordType, hint: string): string =>
    this.records.once(shapeOf(notNull(type)), `${camelCase(this.vocabulary.typeWords(type, hint))}Record`, (name) => {
      const names = this.fields(type.fields);
      return struct(
        name,
        type.fields.map((field, at) => ({ name: names[at] ?? "", type: this.held(field.type, field.name) })),
      );
    }),
  );

  /** The Go type of a value as the policy's functions hold it. */
  held(type: Type, hint: string): string {
    const present = this.heldNotNull(type, hint);
    return type.nullable ? `${this.use("nullable")}[${present}]` : present;
  }

  private heldNotNull(type: Type, hint: string): string {
    switch (type.kind) {
      case "number":
      case "temporal":
        return "int64";
      case "wide":
        return this.use("wide");
      case "text":
        return "string";
      case "boolean":
        return "bool";
      case "list":
        return `[]${this.held(type.item, `${hint} item`)}`;
      case "map":
        return `map[string]${this.held(type.item, `${hint} item`)}`;
      case "record":
        return this.recordStruct(type, hint);
    }
  }

  some(value: Go): Go {
    return this.helper("some", typed(value));
  }

  record(type: RecordType, hint: string, values: readonly Go[]): Go {
    const names = this.fields(type.fields);
    const items = values.map((value, at) => ({ key: names[at], value }));
    return composite(this.recordStruct(type, hint), items);
  }

  /** A list or map. The type of a record within it goes without saying. */
  collection(type: Type, hint: string, values: readonly Go[], keys?: readonly string[]): Go {
    const items = values.map((value, at) => ({
      key: keys?.[at],
      value: value.kind === "composite" ? { ...value, type: "" } : value,
    }));
    return composite(this.heldNotNull(type, hint), items);
  }

  value(value: Value, type: Type, hint: string): Go {
    if (value === null) return composite(this.held(type, hint), []);
    const present = this.presentValue(value, type, hint);
    return type.nullable ? this.some(present) : present;
  }

  private presentValue(value: NonNullable<Value>, type: Type, hint: string): Go {
    if (typeof value === "boolean") return atom(String(value));
    if (typeof value === "number") return integer(value);
    if (typeof value === "bigint") {
      const short = asWidened(value);
      return short
        ? this.helper("widen", ...short.map(integer))
        : this.helper("wideOfText", quoted(wideSpelling(value)));
    }
    if (typeof value === "string") return quoted(value);
    const all = [...value.values()];
    if (type.kind === "record") {
      const fields = type.fields.map((field, at) => this.value(all[at] ?? null, field.type, field.name));
      return this.record(type, hint, fields);
    }
    const items = all.map((item) => this.value(item, "item" in type ? type.item : type, `${hint} item`));
    const keys = value instanceof Map ? [...value.keys()].map((key) => line(0, "", quoted(key))) : undefined;
    return this.collection(type, hint, items, keys);
  }

  /** The function from text to a date, time or duration. */
  parser(type: Type): Go {
    const [zones] = zoneArgument(type).map(({ value, type: of, name }) => this.constant(value, of, name));
    return zones ? this.helper("zonedInstantParser", zones) : atom(this.use(`parse${pascalCase(spellingOf(type))}`));
  }

  /** A value under a name of its own, made once. */
  constant(value: Value, type: Type, hint: string): Go {
    const code = this.value(value, type, hint);
    const keyword = typeof value === "object" || type.kind === "wide" || type.nullable ? "var" : "const";
    const write = (name: string): string => line(0, `${keyword} ${name} = `, code);
    const text = this.constants.once(write(keyword === "var" ? "" : hint), `the${pascalCase(hint)}`, write);
    return { kind: "atom", text, untyped: isUntyped(code) };
  }
}
