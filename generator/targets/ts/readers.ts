import { constraintCheck } from "../../check/constraints.ts";
import { perObject } from "../../emit/declarations.ts";
import { describeType } from "../../ir/describe.ts";
import type { Document, Func } from "../../ir/policy.ts";
import {
  type Field,
  isScalar,
  type NumberType,
  notNull,
  type RecordType,
  type Type,
  type WideType,
} from "../../ir/type.ts";
import { unitOf } from "../../ir/zoned.ts";
import { WIDE_PLACES } from "../../limits.ts";
import { pascalCase, snakeCase } from "../../words.ts";
import { bracket, type Module } from "./module.ts";
import {
  access,
  array,
  arrow,
  atom,
  call,
  indented,
  integer,
  line,
  PRECEDENCE,
  quoted,
  type Script,
} from "./syntax.ts";

/** Up to this many values, testing each is quicker than asking a set. */
const FEW_VALUES = 8;

/** One of each other kind of value that has properties. */
const NOT_OBJECTS: readonly object[] = [
  ...[[], new Map(), new Set(), new Uint8Array(), new ArrayBuffer(0), new Date(0), Promise.resolve(), /./, new Error()],
  ...[Object(""), Object(0), Object, Object(Symbol())],
];

/** A name for a type that says nothing but its kind, as one reader then serves many inputs. */
function plainName(type: Type): string | undefined {
  const item = type.kind === "list" ? (type.item.name ?? plainName(type.item)) : undefined;
  const isPlain = type.kind === "boolean" || (type.kind === "text" && !type.values && !type.rules);
  const name = unitOf(type) ?? (isPlain ? type.kind : item && `${item} list`);
  return name && type.nullable ? `${name} or null` : name;
}

/** The helper that reads a Date as this type, if one can stand for it. */
export function dateReader(type: Type): string | undefined {
  const unit = unitOf(type);
  return unit === "date" ? "dayOfDate" : unit === "instant" ? "instantOfDate" : undefined;
}

/** In a reader's body, it stands for the reader's name. */
const SELF = "\0";

/** A function per type that checks a plain value and gives it as it is held. */
export class Readers {
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  readonly of = perObject((type: Type, hint: string): string => {
    const name = type.name ?? plainName(type) ?? hint;
    const check = constraintCheck(type);
    const lines = check ? this.constrained(type, name, check) : this.body(type, name);
    // A scalar's usual case goes first, which lets the engine keep it unboxed.
    const at = isScalar(type) && !check ? lines.length - 1 : 0;
    const orNull = "  if (value === null || value === undefined) return null;";
    return this.reading(type, name, type.nullable ? lines.toSpliced(at, 0, orNull) : lines);
  });

  private reading(type: Type, name: string, lines: readonly string[]): string {
    const { module } = this;
    const [body, result] = [lines.join("\n"), module.held(type, name)];
    const parameters = ["value: unknown", `key: ${module.use("Key")}`];
    return module.readers.once(`${result} ${body}`, `read${pascalCase(name)}`, (reader) =>
      arrow(reader, parameters, result, [body.replace(SELF, reader)]),
    );
  }

  /** `source` is the plain value, which is undefined if it is absent. */
  field({ name, type, declared, fallback }: Field, source: string): Script {
    const read = call(this.of(declared, name), [atom(source), quoted(name)]);
    // A reader takes an absent value as null if it takes null, and refuses it if not.
    if (fallback === (declared.nullable ? null : undefined)) return read;
    const absent = this.whenAbsent(name, type, fallback);
    return { text: `${source} === undefined ? ${absent.text} : ${read.text}`, precedence: PRECEDENCE.if };
  }

  private whenAbsent(name: string, type: Type, fallback: Field["fallback"]): Script {
    const { module } = this;
    if (fallback === undefined) return call(module.use("missing"), [quoted(name)]);
    return fallback === null || isScalar(type)
      ? module.value(fallback, type)
      : module.constant(fallback, type, `default ${name}`);
  }

  /** The same as `field`, from the object `owner`. */
  member(field: Field, owner: string): Script {
    const isInherited = field.name in Object.prototype;
    return this.field(
      field,
      isInherited ? call(this.module.use("own"), [atom(owner), quoted(field.name)]).text : owner + access(field.name),
    );
  }

  /** Lines that make sure that `value` is an object, and name it `fields` if anything will read it. */
  opening(fields: readonly Field[], value: string, key: Script, expected: Script, isRead = false): string[] {
    const checked = call(this.module.use("fieldsOf"), [atom(value), key, expected]);
    const witness = fields.find(({ name }) => !NOT_OBJECTS.some((other) => name in other) && !/^\d+$/.test(name));
    if (!witness) return [line(1, fields.length > 0 || isRead ? "const fields = " : "", checked, ";")];
    // Only an object has such a field, so finding it spares the slower test.
    return [
      `  let fields = ${value} as ${value === "value" ? "" : "unknown as "}Fields;`,
      line(1, `if (fields?${access(witness.name).replace(/^\.?/, ".")} === undefined) fields = `, checked, ";"),
    ];
  }

  readonly document = perObject((document: Document): string => {
    const { module } = this;
    const { name, file, keyed, within, content, type } = document;
    const isNarrowed = within.length > 0;
    const key = keyed || isNarrowed ? [atom("key")] : [];
    const args = [quoted(name), quoted(file), atom(this.of(content, name)), ...key];
    const load = isNarrowed
      ? call("documents.loadWithin", [...args, array(within.map(quoted))])
      : call("documents.load", args);
    const after = isNarrowed ? this.narrowing(document) : this.stamping(document);
    const body = after.length > 0 ? [line(1, "const loaded = ", load, ";"), ...after] : [line(1, "return ", load, ";")];
    const parameters = ["documents: Documents", ...key.map(() => "key: string")];
    return module.readers.once(`document ${name}`, `load${pascalCase(name)}`, (loader) =>
      arrow(loader, parameters, module.held(type, `${name} document`), body),
    );
  });

  /** Lines that put the file's time in place of a null `modified` field. */
  private stamping({ content, modifiedField }: Document): string[] {
    if (modifiedField === undefined) return [];
    const stamp = this.module.attributes((content as RecordType).fields)[modifiedField];
    return [
      `  if (loaded.value?.${stamp} !== null) return loaded;`,
      `  return { ...loaded, value: { ...loaded.value, ${stamp}: loaded.modified * 1000 } };`,
    ];
  }

  /** Lines that leave each `within` map only the entry under the key. */
  private narrowing({ content, within }: Document): string[] {
    const { module } = this;
    const { fields } = content as RecordType;
    const maps = module.attributes(fields).flatMap((attribute, index) => {
      const field = fields[index];
      if (!field || !within.includes(field.name)) return [];
      const held = `loaded.value.${attribute}`;
      return [`    ${attribute}: ${field.type.nullable ? `${held} && ` : ""}${module.use("onlyEntry")}(${held}, key),`];
    });
    return [
      "  if (loaded.value === null) return loaded;",
      "  const value = {",
      "    ...loaded.value,",
      ...maps,
      "  };",
      "  return { ...loaded, value };",
    ];
  }

  private oneOf(subject: string, values: readonly Script[], hint: string): string {
    if (values.length <= FEW_VALUES) return values.map(({ text }) => `${subject} === ${text}`).join(" || ") || "false";
    const set = bracket("new Set<unknown>(", array(values), ")");
    const name = this.module.constants.once(set.text, `${snakeCase(hint).toUpperCase()}_VALUES`, (own) =>
      line(0, `const ${own} = `, set, ";"),
    );
    return `${name}.has(${subject})`;
  }

  private number(type: NumberType, hint: string): string[] {
    const allows = (subject: string): string =>
      type.values
        ? `(${this.oneOf(subject, type.values.map(integer), hint)})`
        : `${subject} >= ${integer(type.min).text} && ${subject} <= ${integer(type.max).text}`;
    if (type.excess === "refuse" && type.scale === 0) {
      // Each form also turns -0 into 0.
      const isSmall = type.min >= -(2 ** 31) && type.max < 2 ** 31;
      const [isWhole, whole] = isSmall
        ? ["(value | 0) === value", "value | 0"]
        : ["Number.isInteger(value)", "value + 0"];
      return [`if (typeof value === "number" && ${isWhole} && ${allows("value")}) return ${whole};`];
    }
    const scaled = call(this.module.use(type.excess === "floor" ? "unitsBelow" : "units"), [
      atom("value"),
      integer(10 ** type.scale),
    ]);
    const isExact = type.excess === "refuse" ? `count / ${integer(10 ** type.scale).text} === value && ` : "";
    return [
      'if (typeof value === "number") {',
      `  const count = ${scaled.text};`,
      `  if (${isExact}${allows("count")}) return count;`,
      "}",
    ];
  }

  private decimal({ scale, excess }: NumberType): string {
    const number = `${this.module.use("numberOfDecimal")}(value, ${scale}, "${excess}")`;
    return `if (${this.module.use("isDecimal")}(value)) return ${SELF}(${number}, key);`;
  }

  private wideDecimal({ scale, min, max }: WideType, key?: NumberType): string[] {
    const { module } = this;
    const ends = [min > -Infinity ? min : "-Number.MAX_VALUE", max].slice(
      0,
      max < Infinity ? 2 : min > -Infinity ? 1 : 0,
    );
    const places = scale === WIDE_PLACES ? module.use("WIDE_PLACES") : scale;
    const held = key ? `${module.use("exactNarrowed")}(exact, ${key.scale})` : `${module.use("wideOfExact")}(exact)`;
    return [
      `const exact = ${module.use("decimalWithin")}(${["value", places, ...ends].join(", ")});`,
      `if (exact !== null) return ${held};`,
    ];
  }

  /** With `key`, it holds only that key. */
  private wide({ scale, min, max }: WideType, key?: NumberType): string[] {
    const { module } = this;
    const within = (near: string): string[] => [
      ...(min > -Infinity ? [`${near} >= ${min}`] : []),
      ...(max < Infinity ? [`${near} <= ${max}`] : []),
    ];
    const isNumber = ['typeof value === "number"', "Number.isFinite(value)"];
    if (scale === WIDE_PLACES) {
      const held = key
        ? `${module.use("unitsOrOdd")}(value, ${integer(10 ** key.scale).text})`
        : `${module.use("wideOf")}(value)`;
      return [`if (${[...isNumber, ...within("value")].join(" && ")}) return ${held};`];
    }
    const tests = min > -Infinity || max < Infinity ? within(`${module.use("nearestDouble")}(held)`) : [];
    return [
      `if (${isNumber.join(" && ")}) {`,
      `  const held = ${module.use("wideRound")}(${module.use("wideOf")}(value), ${scale});`,
      `  ${tests.length > 0 ? `if (${tests.join(" && ")}) ` : ""}return held;`,
      "}",
    ];
  }

  private record(type: RecordType, expected: Script): string[] {
    const { module } = this;
    const opening = this.opening(type.fields, "value", atom("key"), expected, type.closed);
    if (type.fields.length === 0 && !type.closed) return [...opening, "  return {};"];
    const names = type.fields.map(({ name }) => quoted(name));
    const refuse = (): Script => call(module.use("refuseUnknown"), [atom("fields"), array(names)]);
    const strays = (): string[] => [
      "    for (const name in fields) {",
      `      if (!(${this.oneOf("name", names, "field")})) ${refuse().text};`,
      "    }",
    ];
    return [
      ...opening,
      "  try {",
      ...(type.closed ? strays() : []),
      line(
        2,
        "return ",
        module.record(
          type,
          type.fields.map((field) => this.member(field, "fields")),
        ),
        ";",
      ),
      ...indented(["} catch (error) {", `  throw ${module.use("under")}(key, error);`, "}"]),
    ];
  }

  private constrained(type: Type, hint: string, check: Func): string[] {
    const { module } = this;
    const [unchecked, test] = [
      this.reading(notNull(type), `unchecked ${hint}`, this.body(type, hint)),
      module.functionName(check),
    ];
    const refusal = call(module.use("refused"), [atom("value"), atom("key"), quoted(describeType(type))]);
    return [
      `  const held = ${unchecked}(value, key);`,
      `  if (${test}(held)) return held;`,
      line(1, "throw ", refusal, ";"),
    ];
  }

  private body(type: Type, hint: string): string[] {
    const { module } = this;
    const expected = quoted(describeType(type));
    const orRefuse = (accept: readonly string[]): string[] => [
      ...indented(accept),
      line(1, "throw ", call(module.use("refused"), [atom("value"), atom("key"), expected]), ";"),
    ];
    const ofDate = (): string => {
      const helper = dateReader(type);
      return helper ? `${module.use(helper)}(value, key)` : "null";
    };
    const temporal = (): string[] =>
      orRefuse([
        `const held = typeof value === "string" ? ${module.parsed(atom("value"), type).text} : ${ofDate()};`,
        "if (held !== null) return held;",
      ]);
    switch (type.kind) {
      case "boolean":
        return orRefuse(['if (typeof value === "boolean") return value;']);
      case "number":
        return orRefuse(
          type.keyOf
            ? [...this.wide(type.keyOf, type), ...this.wideDecimal(type.keyOf, type)]
            : [...this.number(type, hint), this.decimal(type)],
        );
      case "wide":
        return orRefuse([...this.wide(type), ...this.wideDecimal(type)]);
      case "text": {
        const listed = type.values && this.oneOf("value", type.values.map(quoted), hint);
        if (listed !== undefined) return orRefuse([`if (typeof value === "string" && (${listed})) return value;`]);
        const checked = `${module.use("isUnicode")}(value) ? value : ${module.use("malformed")}(key)`;
        return orRefuse([`if (typeof value === "string") return ${checked};`]);
      }
      case "temporal":
        return temporal();
      case "list":
      case "map": {
        const args = [
          atom("value"),
          atom("key"),
          expected,
          integer(type.maxItems),
          atom(this.of(type.item, `${hint} item`)),
        ];
        return [line(1, "return ", call(module.use(`${type.kind}Of`), args), ";")];
      }
      case "record":
        return type.zoning ? temporal() : this.record(type, expected);
    }
  }
}
