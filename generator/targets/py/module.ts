import { Declarations, perObject } from "../../emit/declarations.ts";
import { Names } from "../../emit/names.ts";
import { Vocabulary } from "../../emit/outline.ts";
import { spellingOf, zoneArgument } from "../../emit/temporal.ts";
import type { Func, Policy } from "../../ir/policy.ts";
import type { RecordType, Type, Value } from "../../ir/type.ts";
import { wideSpelling, wideText } from "../../ir/wide.ts";
import type { Program, Words } from "../../lower/program.ts";
import { pascalCase, snakeCase } from "../../words.ts";
import { LIBRARY_NAMES } from "./library.ts";
import {
  atom,
  attributeNames,
  call,
  definition,
  dictionary,
  enclosed,
  integer,
  KEYWORDS,
  line,
  type Python,
  quoted,
  unlabelled,
} from "./syntax.ts";

/** The builtins that a policy's own functions use. No local name may hide them. */
export const BUILTINS = "abs bool dict enumerate float frozenset int len list max min object sorted str type".split(
  " ",
);

/** The other built-ins that helpers use, and the template's own names. A public name gives way to these, so add none lightly. */
const GLOBALS =
  `all annotations any bytearray bytes callable chr divmod evaluate getattr isinstance map memoryview open ord
  property range repr round set super tuple zip Exception FileNotFoundError KeyError NotADirectoryError OSError OverflowError
  RecursionError TypeError UnicodeEncodeError UserWarning ValueError POLICY_HASH TYPE_CHECKING _DECISIONS`.split(/\s+/);

const globalNames = (): Names => new Names([...KEYWORDS, ...BUILTINS, "l", ...GLOBALS, ...LIBRARY_NAMES]);

export const vocabularyOf = (policy: Policy, names = globalNames()): Vocabulary =>
  new Vocabulary(policy, names, snakeCase, "Python");

export type Section = "types" | "records" | "constants" | "readers" | "results";

const shortest = (value: bigint): string => (wideText(value).length > 40 ? wideSpelling(value) : wideText(value));

/** One generated module: its names, and the declarations that its code has asked for. */
export class Module {
  readonly names = globalNames();
  readonly vocabulary: Vocabulary;
  readonly words: Words;
  readonly used = new Set(["InputError", "SpellingWarning", "Mapping", "Callable", "Any"]);
  readonly hinted = new Set(["_Row"]);
  /** The functions that its code calls, which the module has to hold. */
  readonly called = new Map<Func, string>();
  readonly sections: Readonly<Record<Section, Declarations>>;

  constructor({ policy, words }: Program) {
    const section = (): Declarations => new Declarations(this.names);
    this.sections = {
      types: section(),
      records: section(),
      constants: section(),
      readers: section(),
      results: section(),
    };
    this.vocabulary = vocabularyOf(policy, this.names);
    this.words = words;
  }

  /** The name of a helper or an import, which the module then holds. */
  use(name: string): string {
    this.used.add(name);
    return name;
  }

  /** The same for a name that only type checkers need. */
  hint(name: string): string {
    this.hinted.add(name);
    return name;
  }

  /** The name of the declaration known by `key`, which `write` prints the first time. */
  declare(section: Section, key: string, wanted: string, write: (name: string) => string): string {
    return this.sections[section].once(key, this.spare(wanted), write);
  }

  functionName(func: Func): string {
    const name = this.called.get(func) ?? this.names.fresh(this.spare(`_${snakeCase(this.words.func(func))}`));
    this.called.set(func, name);
    return name;
  }

  readonly attributes = perObject((fields: RecordType["fields"]): string[] => attributeNames(fields, ["self", "l"]));

  /** The class that holds a record of this shape. */
  recordClass(type: RecordType): string {
    if (type.zoning) return this.use("_Zoned");
    const words = this.words.held(type);
    return this.declare("records", words, `_${pascalCase(words)}`, (name) => {
      const attributes = this.attributes(type.fields);
      if (attributes.length === 0) return `class ${name}:\n    __slots__ = ()`;
      const slots = enclosed("[", unlabelled(attributes.map(quoted)), "]");
      const head = `class ${name}:\n${line(1, "__slots__ = ", slots)}`;
      const parameters = type.fields.map(({ type }, at) => `${attributes[at]}: ${this.held(type)}`);
      const stores = attributes.map((attribute) => `        self.${attribute} = ${attribute}`);
      return [head, "", definition("__init__", ["self", ...parameters], "None", 1), ...stores].join("\n");
    });
  }

  /** The annotation of a value as the policy's functions hold it. */
  held(type: Type): string {
    return this.heldNotNull(type) + (type.nullable ? ` | ${this.hint("_Null")}` : "");
  }

  value(value: Value, type: Type): Python {
    if (value === null) return atom("None");
    if (typeof value === "boolean") return atom(value ? "True" : "False");
    if (typeof value === "number") return integer(value);
    if (typeof value === "bigint") return call(this.use("_Wide"), [quoted(shortest(value))]);
    if (typeof value === "string") return quoted(value);
    if (type.kind === "record") {
      const fields = type.fields.map((field, at) => this.value((value as Value[])[at] ?? null, field.type));
      return call(this.recordClass(type), fields);
    }
    const item = (each: Value): Python => this.value(each, "item" in type ? type.item : type);
    if (value instanceof Map) return dictionary([...value].map(([key, each]) => [key, item(each)]));
    return enclosed("[", unlabelled((value as Value[]).map(item)), "]");
  }

  /** A wide number that stands in a rule, made once. */
  wideConstant(value: bigint, type: Type): Python {
    return this.constant(value, type, `decimal ${shortest(value).replaceAll("-", " minus ").replace(".", " point ")}`);
  }

  /** Text as a date, time or duration, or None. */
  parsed(text: Python, type: Type): Python {
    const zones = zoneArgument(type).map(({ value, type: of, name }) => this.constant(value, of, name));
    return call(this.use(`_parse_${snakeCase(spellingOf(type))}`), [text, ...zones]);
  }

  /** A value under a name of its own, made once. */
  constant(value: Value, type: Type, words: string): Python {
    const code = this.value(value, type);
    const annotation = value === null || "item" in type ? `: ${this.held(type)}` : "";
    const write = (name: string): string => line(0, `${name}${annotation} = `, code);
    return atom(this.declare("constants", `${words} = ${code.text}`, `_${snakeCase(words).toUpperCase()}`, write));
  }

  private heldNotNull(type: Type): string {
    switch (type.kind) {
      case "number":
      case "temporal":
        return "int";
      case "wide":
        return this.use("_Wide");
      case "text":
        return "str";
      case "boolean":
        return "bool";
      case "list":
        return `list[${this.held(type.item)}]`;
      case "map":
        return `dict[str, ${this.held(type.item)}]`;
      case "record":
        return this.recordClass(type);
    }
  }

  /** The policy's words may be those of a helper. */
  private spare(wanted: string): string {
    return this.names.has(wanted) ? `${wanted}_` : wanted;
  }
}
