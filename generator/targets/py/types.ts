import { perObject } from "../../emit/declarations.ts";
import type { Decision } from "../../ir/policy.ts";
import { type Field, isNumeric, notNull, type RecordType, type TextType, type Type } from "../../ir/type.ts";
import { isPlainRecord, unitOf } from "../../ir/zoned.ts";
import { pascalCase } from "../../words.ts";
import type { Module } from "./module.ts";
import { call, comment, dictionary, docstring, enclosed, KEYWORDS, line, quoted, unlabelled } from "./syntax.ts";

const TEMPORALS = { date: "_Date", time: "_Time", instant: "_DateTime", duration: "_Duration" } as const;

/** A result that the schema does not list is plain text if it has more values than this. */
const MOST_LITERALS = 32;
/** The length of a Literal that needs no name. */
const MOST_INLINE = 60;

/** As a key in a class, these would be no name, or would hide one that annotations use. */
const UNFIT = new Set([...KEYWORDS, "bool", "float", "int", "l", "str"]);

/** Whether some scalar in a value of the type passes the test. */
const holds = (test: (type: Type) => boolean): ((type: Type) => boolean) => {
  const within: (type: Type) => boolean = perObject((type: Type): boolean => {
    if (isPlainRecord(type)) return type.fields.some((field) => within(field.type));
    return "item" in type ? within(type.item) : test(type);
  });
  return within;
};

const isWhole = (type: Type): boolean => type.kind === "number" && !type.keyOf && type.scale === 0;
const takesFraction = holds(
  (type) => isNumeric(type) && !(isWhole(type) && "excess" in type && type.excess === "refuse"),
);

/** Whether callers get a `float` or a `Decimal` in it. */
export const givesFraction = holds((type) => isNumeric(type) && !isWhole(type));

export const isLiteralResult = (type: Type): type is TextType =>
  type.kind === "text" &&
  type.values !== undefined &&
  (type.listed ? type.values.length > 0 : type.values.length > 1 && type.values.length <= MOST_LITERALS);

/** Prints the types of what callers give. They exist for type checkers, and at run time a built-in stands for each. */
export class InputTypes {
  readonly dictionaries: string[] = [];
  readonly enumerations: string[] = [];
  private readonly module: Module;
  /** Some result follows the class of the numbers that were given, so the types have that class as a parameter. */
  private readonly isGeneric: boolean;
  private readonly decisionTypes = new Map<string, string>();

  constructor(module: Module, results: readonly Type[]) {
    this.module = module;
    this.isGeneric = results.some(givesFraction);
  }

  annotation(type: Type): string {
    const { module } = this;
    if (type.nullable) return `${this.annotation(notNull(type))} | None`;
    if (isPlainRecord(type)) return `${this.applied(this.record(type), type.fields)} | ${module.hint("_Row")}`;
    if (isNumeric(type)) {
      if (!takesFraction(type)) return "int";
      const number = this.isGeneric ? `${module.hint("_Number")} | int` : `float | ${module.hint("Decimal")}`;
      return type.kind === "number" && type.excess === "floor"
        ? `${number} | ${module.hint("_datetime")}.datetime`
        : number;
    }
    if (type.kind === "list") return `${module.use("Iterable")}[${this.annotation(type.item)}]`;
    if (type.kind === "map") return `Mapping[str, ${this.annotation(type.item)}]`;
    if (type.kind === "text") return type.values?.length ? this.enumeration(type) : "str";
    const unit = unitOf(type);
    return !unit ? "bool" : unit === "months" ? "str" : module.hint(TEMPORALS[unit]);
  }

  /** One that has no name in the policy, or many, is written where it is used. */
  enumeration(type: TextType): string {
    const words = this.module.words.shown(type, "input");
    const literal = enclosed(`${this.module.hint("Literal")}[`, unlabelled((type.values ?? []).map(quoted)), "]");
    const isNamed = type.name !== undefined || (type.listed && !/ or |^one of /.test(words));
    if (!isNamed && literal.text.length <= MOST_INLINE) return literal.text;
    return this.module.declare("types", words, pascalCase(words), (name) => {
      this.enumerations.push(name);
      return line(1, `${name} = `, literal);
    });
  }

  /** The inputs of all decisions, which each of them takes. */
  all(fields: readonly Field[]): void {
    this.inputs("inputs", fields, "The inputs of every decision.");
  }

  decision({ name, variantOf = name, inputs }: Decision): string {
    return inputs.length > 0 ? this.applied(this.inputs(`${variantOf} input`, inputs), inputs) : "Mapping[str, object]";
  }

  private inputs(words: string, fields: readonly Field[], description?: string): string {
    const key = JSON.stringify(fields.map((field) => [field.name, this.fieldAnnotation(field)]).sort());
    return this.module.declare("types", `inputs ${words}`, pascalCase(words), (name) => {
      const twin = this.decisionTypes.get(key);
      this.dictionaries.push(name);
      this.decisionTypes.set(key, twin ?? name);
      return twin ? `    ${name} = ${this.applied(twin, fields)}` : this.typedDict(name, fields, description);
    });
  }

  private record(type: RecordType): string {
    const words = this.module.words.shown(type, "input");
    return this.module.declare("types", words, pascalCase(words), (name) => {
      this.dictionaries.push(name);
      return this.typedDict(name, type.fields, type.description);
    });
  }

  private applied(name: string, fields: readonly Field[]): string {
    return this.isGeneric && fields.some(({ declared }) => takesFraction(declared)) ? `${name}[_Number]` : name;
  }

  private fieldAnnotation({ declared, fallback }: Field): string {
    const annotation = this.annotation(declared);
    return fallback === undefined ? annotation : `${this.module.hint("NotRequired")}[${annotation}]`;
  }

  private typedDict(name: string, fields: readonly Field[], description: string | undefined): string {
    const base = this.module.hint("TypedDict");
    if (fields.length === 0 || fields.some(({ name }) => !/^[a-z]\w*$/.test(name) || UNFIT.has(name))) {
      const entries = dictionary(fields.map((field) => [field.name, quoted(this.fieldAnnotation(field))]));
      return line(1, `${name} = `, call(base, [quoted(name), entries]));
    }
    const generic = this.applied("", fields) && `, ${this.module.hint("Generic")}[_Number]`;
    const about = docstring(2, description);
    return [
      `    class ${name}(${base}${generic}):`,
      ...(about.length > 0 ? [...about, ""] : []),
      ...fields.flatMap((field) => [
        ...(field.description ? [comment(2, field.description)] : []),
        `        ${field.name}: ${this.fieldAnnotation(field)}`,
      ]),
    ].join("\n");
  }
}
