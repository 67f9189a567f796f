import { describeType } from "../../ir/describe.ts";
import type { NumberType, TextType, Type, WideType } from "../../ir/type.ts";
import { unitOf } from "../../ir/zoned.ts";
import { WIDE_PLACES } from "../../limits.ts";
import type { Module } from "./module.ts";
import {
  allOf,
  anyOf,
  array,
  atom,
  bracket,
  call,
  guard,
  indented,
  integer,
  line,
  quoted,
  relation,
  type Script,
} from "./syntax.ts";

/** Up to this many values, testing each is quicker than looking one up. */
export const FEW_VALUES = 16;

const [IS_NUMBER, IS_TEXT] = [relation('typeof value === "number"'), relation('typeof value === "string"')];

/** The helper that reads a Date as this type, if one can stand for it. */
export function dateReader(type: Type): string | undefined {
  const unit = unitOf(type);
  return unit === "date" ? "dayOfDate" : unit === "instant" ? "instantOfDate" : undefined;
}

export const refusal = (module: Module, type: Type): string =>
  line(1, "throw ", call(module.use("refused"), [atom("value"), atom("key"), quoted(describeType(type))]), ";");

export const OR_NULL = "  if (value === null || value === undefined) return null;";

/** `words` name the list, if it is long enough to be a constant. */
export function oneOf(module: Module, subject: string, values: readonly (string | number)[], words: string): Script {
  const codes = values.map((value) => (typeof value === "string" ? quoted(value) : integer(value)));
  if (values.length <= FEW_VALUES) return anyOf(codes.map(({ text }) => relation(`${subject} === ${text}`)));
  if (values.every((value) => typeof value === "string"))
    return relation(`${module.finder(values, words)}(${subject}) !== null`);
  return atom(`${module.declared(`${words} values`, bracket("new Set(", array(codes), ")"))}.has(${subject})`);
}

/** The body of the function that checks a plain `value` of a scalar type, and gives it as it is held. */
export class ScalarReader {
  private readonly module: Module;
  private readonly words: string;
  private readonly self: string;

  /** `self` is the function's own name. */
  constructor(module: Module, words: string, self: string) {
    this.module = module;
    this.words = words;
    this.self = self;
  }

  /** The usual case goes first and the rest is kept short, so that the engine inlines the function. */
  body(type: Type): string[] {
    return [...this.usual(type), ...(type.nullable ? [OR_NULL] : []), ...this.rest(type)];
  }

  private usual(type: Type): string[] {
    switch (type.kind) {
      case "boolean":
        return guard(1, relation('typeof value === "boolean"'), "return value;");
      case "number":
        if (type.placeAmong) return this.place(type.placeAmong);
        return type.keyOf ? this.wide(type.keyOf, type) : this.number(type);
      case "wide":
        return this.wide(type);
      case "text":
        return this.text(type);
      default:
        return this.temporal(type);
    }
  }

  /** Decimal text, and the refusal of anything else. */
  private rest(type: Type): string[] {
    const refuse = (): string => refusal(this.module, type);
    if (type.kind === "wide") return [...this.wideDecimal(type), refuse()];
    if (type.kind !== "number" || type.placeAmong) return [refuse()];
    return type.keyOf ? [...this.wideDecimal(type.keyOf, type), refuse()] : [this.decimal(type)];
  }

  private ifUnicode(held: string | number): string {
    return `return ${this.module.use("isUnicode")}(value) ? ${held} : ${this.module.use("malformed")}(key);`;
  }

  private text({ values }: TextType): string[] {
    if (!values) return guard(1, IS_TEXT, this.ifUnicode("value"));
    return guard(1, allOf([IS_TEXT, oneOf(this.module, "value", values, this.words)]), "return value;");
  }

  private place({ texts, type }: NonNullable<NumberType["placeAmong"]>): string[] {
    const found =
      texts.length > FEW_VALUES
        ? [`const place = ${this.module.finder(texts, this.words)}(value);`, "if (place !== null) return place;"]
        : texts.map((text, place) => `if (value === ${quoted(text).text}) return ${place};`);
    const others = type.values ? [] : [this.ifUnicode(texts.length)];
    return indented([`if (${IS_TEXT.text}) {`, ...indented([...found, ...others]), "}"]);
  }

  private temporal(type: Type): string[] {
    const helper = dateReader(type);
    const otherwise = helper ? `${this.module.use(helper)}(value, key)` : "null";
    return indented([
      `const held = ${IS_TEXT.text} ? ${this.module.parsed(atom("value"), type).text} : ${otherwise};`,
      "if (held !== null) return held;",
    ]);
  }

  private number({ values, min, max, scale, excess }: NumberType): string[] {
    const allows = (subject: string): Script[] =>
      values
        ? [oneOf(this.module, subject, values, this.words)]
        : [
            relation(`${subject} >= ${integer(min, scale).text}`),
            relation(`${subject} <= ${integer(max, scale).text}`),
          ];
    if (excess === "refuse" && scale === 0) {
      // Each form also turns -0 into 0.
      if (min >= -(2 ** 31) && max < 2 ** 31)
        return guard(1, allOf([IS_NUMBER, relation("(value | 0) === value"), ...allows("value")]), "return value | 0;");
      const isAny = !values && min === Number.MIN_SAFE_INTEGER && max === Number.MAX_SAFE_INTEGER;
      const tests = [IS_NUMBER, atom("Number.isSafeInteger(value)"), ...(isAny ? [] : allows("value"))];
      return guard(1, allOf(tests), "return value + 0;");
    }
    const per = integer(10 ** scale).text;
    const isExact = excess === "refuse" ? [relation(`count / ${per} === value`)] : [];
    return [
      `  if (${IS_NUMBER.text}) {`,
      `    const count = ${this.module.use(excess === "floor" ? "unitsBelow" : "units")}(value, ${per});`,
      ...guard(2, allOf([...isExact, ...allows("count")]), "return count;"),
      "  }",
    ];
  }

  private decimal(type: NumberType): string {
    const rule = [integer(type.scale), ...(type.excess === "half-even" ? [] : [quoted(type.excess)])];
    const args = [atom(this.self), atom("value"), atom("key"), quoted(describeType(type)), ...rule];
    return line(1, "return ", call(this.module.use("readDecimal"), args), ";");
  }

  /** With `key`, it holds only that key. */
  private wide({ scale, min, max }: WideType, key?: NumberType): string[] {
    const { module } = this;
    const within = (near: string): Script[] => [
      ...(min > -Infinity ? [relation(`${near} >= ${min}`)] : []),
      ...(max < Infinity ? [relation(`${near} <= ${max}`)] : []),
    ];
    const isNumber = [IS_NUMBER, atom("Number.isFinite(value)")];
    if (scale === WIDE_PLACES) {
      const held = key
        ? `${module.use("unitsOrOdd")}(value, ${integer(10 ** key.scale).text})`
        : `${module.use("wideOf")}(value)`;
      return guard(1, allOf([...isNumber, ...within("value")]), `return ${held};`);
    }
    const tests = min > -Infinity || max < Infinity ? within(`${module.use("nearestDouble")}(held)`) : [];
    return [
      `  if (${allOf(isNumber).text}) {`,
      `    const held = ${module.use("wideRound")}(${module.use("wideOf")}(value), ${scale});`,
      ...(tests.length > 0 ? guard(2, allOf(tests), "return held;") : ["    return held;"]),
      "  }",
    ];
  }

  private wideDecimal({ scale, min, max }: WideType, key?: NumberType): string[] {
    const { module } = this;
    const ends = max < Infinity ? [min > -Infinity ? min : "-Number.MAX_VALUE", max] : min > -Infinity ? [min] : [];
    const places = scale === WIDE_PLACES ? module.use("WIDE_PLACES") : scale;
    const held = key ? `${module.use("exactNarrowed")}(exact, ${key.scale})` : `${module.use("wideOfExact")}(exact)`;
    return indented([
      `const exact = ${module.use("decimalWithin")}(${["value", places, ...ends].join(", ")});`,
      `if (exact !== null) return ${held};`,
    ]);
  }
}
