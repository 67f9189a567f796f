import documents from "../../../templates/py/documents.hbs";
import inputs from "../../../templates/py/inputs.hbs";
import temporal from "../../../templates/py/temporal.hbs";
import text from "../../../templates/py/text.hbs";
import values from "../../../templates/py/values.hbs";
import wide from "../../../templates/py/wide.hbs";
import { Declarations, perObject } from "../../emit/declarations.ts";
import { LIBRARY_VIEW, Library } from "../../emit/library.ts";
import { Names } from "../../emit/names.ts";
import { Vocabulary } from "../../emit/outline.ts";
import { spellingOf, zoneArgument } from "../../emit/temporal.ts";
import type { Func, Policy } from "../../ir/policy.ts";
import { notNull, type RecordType, shapeOf, type Type, type Value } from "../../ir/type.ts";
import { wideSpelling, wideText } from "../../ir/wide.ts";
import { pascalCase, snakeCase } from "../../words.ts";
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

/** The other global names that the helpers and the template use. */
const GLOBALS =
  `all annotations any bytearray bytes chr divmod evaluate getattr isinstance map memoryview open ord os property
  range re repr round set super tuple zip Any Callable Iterable Mapping NotADirectoryError FileNotFoundError OSError
  OverflowError RecursionError SupportsFloat TypeError TypeVar ValueError _ABSENT _DECISIONS _decimal _Null _Reader _T`.split(
    /\s+/,
  );

export const LIBRARY = new Library(
  [inputs, values, wide, text, temporal, documents].map((render) => render(LIBRARY_VIEW)).join("\n\n"),
  /^(?:def |class )?(\w+)/,
  /"""[\s\S]*?"""|#.*|from \w+ import/g,
);

const shortest = (value: bigint): string => (wideText(value).length > 40 ? wideSpelling(value) : wideText(value));

/** One generated module: its names, and the declarations that its code has asked for. */
export class Module {
  readonly names = new Names([...KEYWORDS, ...BUILTINS, "l", ...GLOBALS, ...LIBRARY.names]);
  readonly vocabulary: Vocabulary;
  readonly used = new Set(["InputError", "Mapping", "Callable", "Any"]);
  readonly records = new Declarations(this.names);
  readonly constants = new Declarations(this.names);
  readonly readers = new Declarations(this.names);
  readonly results = new Declarations(this.names);

  constructor(policy: Policy) {
    this.vocabulary = new Vocabulary(policy, this.names, snakeCase, "Python");
  }

  /** The name of a helper or an import, which the module then holds. */
  use(name: string): string {
    this.used.add(name);
    return name;
  }

  readonly functionName = perObject((func: Func): string =>
    this.names.fresh(`_${snakeCase(this.vocabulary.functionWords(func))}`, "_"),
  );

  readonly attributes = perObject((fields: RecordType["fields"]): string[] => attributeNames(fields, ["self", "l"]));

  /** The class that holds a record of this shape. */
  recordClass(type: RecordType, hint: string): string {
    return type.zoning ? this.use("_Zoned") : this.ownClass(type, hint);
  }

  private readonly ownClass = perObject((type: RecordType, hint: string): string =>
    this.records.once(shapeOf(notNull(type)), `_${pascalCase(this.vocabulary.typeWords(type, hint))}`, (name) => {
      const attributes = this.attributes(type.fields);
      if (attributes.length === 0) return `class ${name}:\n    __slots__ = ()`;
      const slots = enclosed("[", unlabelled(attributes.map(quoted)), "]");
      const head = `class ${name}:\n${line(1, "__slots__ = ", slots)}`;
      const parameters = type.fields.map(({ name, type }, at) => `${attributes[at]}: ${this.held(type, name)}`);
      const stores = attributes.map((attribute) => `        self.${attribute} = ${attribute}`);
      return [head, "", definition("__init__", ["self", ...parameters], "None", 1), ...stores].join("\n");
    }),
  );

  /** The annotation of a value as the policy's functions hold it. */
  held(type: Type, hint: string): string {
    return this.heldNotNull(type, hint) + (type.nullable ? ` | ${this.use("_Null")}` : "");
  }

  private heldNotNull(type: Type, hint: string): string {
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
        return `list[${this.held(type.item, `${hint} item`)}]`;
      case "map":
        return `dict[str, ${this.held(type.item, `${hint} item`)}]`;
      case "record":
        return this.recordClass(type, hint);
    }
  }

  value(value: Value, type: Type, hint: string): Python {
    if (value === null) return atom("None");
    if (typeof value === "boolean") return atom(value ? "True" : "False");
    if (typeof value === "number") return integer(value);
    if (typeof value === "bigint") return call(this.use("_Wide"), [quoted(shortest(value))]);
    if (typeof value === "string") return quoted(value);
    if (type.kind === "record") {
      const fields = type.fields.map((field, at) => this.value((value as Value[])[at] ?? null, field.type, field.name));
      return call(this.recordClass(type, hint), fields);
    }
    const item = (each: Value): Python => this.value(each, "item" in type ? type.item : type, `${hint} item`);
    if (value instanceof Map) return dictionary([...value].map(([key, each]) => [key, item(each)]));
    return enclosed("[", unlabelled((value as Value[]).map(item)), "]");
  }

  /** A wide number that stands in a rule, made once. */
  wideConstant(value: bigint, type: Type): Python {
    return this.constant(value, type, `number ${shortest(value).replaceAll("-", " minus ")}`);
  }

  /** Text as a date, time or duration, or None. */
  parsed(text: Python, type: Type): Python {
    const zones = zoneArgument(type).map(({ value, type: of, name }) => this.constant(value, of, name));
    return call(this.use(`_parse_${snakeCase(spellingOf(type))}`), [text, ...zones]);
  }

  /** A value under a name of its own, made once. */
  constant(value: Value, type: Type, hint: string): Python {
    const code = this.value(value, type, hint);
    const annotation = typeof value === "object" ? `: ${this.held(type, hint)}` : "";
    const key = annotation ? `${annotation} = ${code.text}` : `${hint} = ${code.text}`;
    const write = (name: string): string => line(0, `${name}${annotation} = `, code);
    return atom(this.constants.once(key, `_${snakeCase(hint).toUpperCase()}`, write));
  }
}
