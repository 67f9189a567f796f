import { constraintCheck } from "../../check/constraints.ts";
import { describeType } from "../../ir/describe.ts";
import type { Decision, Func } from "../../ir/policy.ts";
import { stepOf } from "../../ir/steps.ts";
import { type Field, isScalar, type RecordType, type Type } from "../../ir/type.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import { namedTexts } from "../../lower/axis.ts";
import { pascalCase } from "../../words.ts";
import type { Module } from "./module.ts";
import { FEW_VALUES, OR_NULL, oneOf, refusal, ScalarReader } from "./scalars.ts";
import {
  access,
  allOf,
  array,
  arrow,
  atom,
  call,
  guard,
  indented,
  integer,
  line,
  margin,
  not,
  quoted,
  relation,
  type Script,
  ternary,
} from "./syntax.ts";

/** The texts that a decision's own table compares its input at `index` with. */
function textsTested({ func }: Decision, index: number): string[] {
  if (stepOf(func) || func.body.kind !== "table") return [];
  const { columns, rows } = func.body;
  const at = columns.findIndex(({ value }) => value.kind === "variable" && value.variable === func.params[index]);
  return namedTexts(rows.flatMap(({ cells }) => cells[at]?.set ?? [])).filter((text) => text.isWellFormed());
}

/** A function per type that checks a plain value and gives it as it is held. */
export class Readers {
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  of(type: Type): string {
    const words = this.module.words.reader(type);
    const check = constraintCheck(type);
    return this.reader(words, type, (self) =>
      check ? this.constrained(type, words, check) : this.body(type, words, self),
    );
  }

  /** `source` is the plain value, which is undefined if it is absent. */
  field(field: Field, source: string, reader = this.of(field.declared)): Script {
    const { name, declared, fallback } = field;
    const read = call(reader, [atom(source), quoted(name)]);
    // A reader takes an absent value as null if it takes null, and refuses it if not.
    if (fallback === (declared.nullable ? null : undefined)) return read;
    return ternary(relation(`${source} === undefined`), this.whenAbsent(field), read);
  }

  /** The lines that check a decision's `input`, and then the values to pass on. */
  inputs(decision: Decision): { opening: string[]; values: Script[] } {
    const { inputs, onlyKeys } = decision;
    const checked = `${this.module.use("fieldsOf")}(input, undefined, "an object")`;
    // Where the input has no field of that name, this is the quickest test for a plain object.
    const isPlain = inputs.some(({ name }) => name in Object.prototype)
      ? ""
      : "input?.constructor === Object ? input : ";
    const opening = [
      inputs.length > 0 || onlyKeys ? `  const fields = ${isPlain}${checked};` : `  ${checked};`,
      ...(onlyKeys ? [`  ${this.keyCheck(onlyKeys)}(fields);`] : []),
    ];
    return { opening, values: inputs.map((field, at) => this.member(field, this.expecting(decision, field, at))) };
  }

  private keyCheck(names: readonly string[]): string {
    return this.module.readers.once("the keys of inputs", "refuseOtherInputs", (self) =>
      arrow(self, ["fields: object"], "void", this.refusingOthers(1, names, "input")),
    );
  }

  private reader(words: string, type: Type, body: (self: string) => readonly string[]): string {
    const { module } = this;
    return module.readers.once(words, `read${pascalCase(words)}`, (self) =>
      arrow(self, ["value: unknown", `key: ${module.use("Key")}`], module.held(type), body(self)),
    );
  }

  /** A free text that the table names is known to be well formed, and comparing is quicker than checking. */
  private expecting(decision: Decision, { name, declared }: Field, at: number): string {
    const general = this.of(declared);
    const texts = declared.kind === "text" && !declared.values && !declared.rules ? textsTested(decision, at) : [];
    if (texts.length < 3 || texts.length > FEW_VALUES) return general;
    const words = `${name} for ${decision.name}`;
    const isNamed = allOf([relation('typeof value === "string"'), oneOf(this.module, "value", texts, words)]);
    return this.reader(words, declared, () => [
      ...guard(1, isNamed, "return value;"),
      `  return ${general}(value, key);`,
    ]);
  }

  private whenAbsent(field: Field): Script {
    const { module } = this;
    const { name, type, fallback } = field;
    if (fallback === undefined) return call(module.use("missing"), [quoted(name)]);
    const isShort = fallback === null || isScalar(type) || (Array.isArray(fallback) && fallback.length === 0);
    return isShort
      ? module.value(fallback, type)
      : module.constant(fallback, type, `default ${module.words.field(field)}`);
  }

  /** The same as `field`, from the object `fields`. */
  private member(field: Field, reader?: string): Script {
    const { name } = field;
    const source =
      name in Object.prototype ? `${this.module.use("own")}(fields, ${quoted(name).text})` : `fields${access(name)}`;
    return this.field(field, source, reader);
  }

  /** A loop that refuses any key of `fields` but these. */
  private refusingOthers(depth: number, names: readonly string[], words: string): string[] {
    const { module } = this;
    const refuse = call(module.use("refuseUnknown"), [atom("fields"), array(names.map(quoted))]);
    return [
      `${margin(depth)}for (const name in fields) {`,
      ...guard(depth + 1, not(oneOf(module, "name", names, words)), refuse),
      `${margin(depth)}}`,
    ];
  }

  private record(type: RecordType, words: string): string[] {
    const { module } = this;
    const checked = call(module.use("fieldsOf"), [atom("value"), atom("key"), quoted(describeType(type))]);
    if (type.fields.length === 0 && !type.closed) return [line(1, "", checked, ";"), "  return {};"];
    const names = type.fields.map(({ name }) => name);
    const values = type.fields.map((field) => this.member(field));
    return [
      "  let fields = value as Fields;",
      line(1, "if (fields?.constructor !== Object) fields = ", checked, ";"),
      "  try {",
      ...(type.closed ? this.refusingOthers(2, names, `${words} field`) : []),
      line(2, "return ", module.record(type, values), ";"),
      ...indented(["} catch (error) {", `  throw ${module.use("under")}(key, error);`, "}"]),
    ];
  }

  private constrained(type: Type, words: string, check: Func): string[] {
    const unchecked = this.reader(`unchecked ${words}`, type, (self) => this.body(type, words, self));
    const test = `${type.nullable ? "held === null || " : ""}${this.module.functionName(check)}(held)`;
    return [`  const held = ${unchecked}(value, key);`, `  if (${test}) return held;`, refusal(this.module, type)];
  }

  private body(type: Type, words: string, self: string): string[] {
    const { module } = this;
    const orNull = type.nullable ? [OR_NULL] : [];
    if (isPlainRecord(type)) return [...orNull, ...this.record(type, words)];
    if (type.kind !== "list" && type.kind !== "map") return new ScalarReader(module, words, self).body(type);
    const args = [
      atom("value"),
      atom("key"),
      quoted(describeType(type)),
      integer(type.maxItems),
      atom(this.of(type.item)),
    ];
    return [...orNull, line(1, "return ", call(module.use(`${type.kind}Of`), args), ";")];
  }
}
