import { spellingOf } from "../../emit/temporal.ts";
import type { Comparison, Op } from "../../ir/expr.ts";
import type { OrderedType, Type, WideType } from "../../ir/type.ts";
import { isWideOp } from "../../ir/wide.ts";
import { namesRead } from "../../ir/zoned.ts";
import type { Primitive } from "../../lower/program.ts";
import { snakeCase } from "../../words.ts";
import { at, atom, awkNumber, awkString, type Code, call, concat, Level, NULL } from "./syntax.ts";

/** The primitives that are one call of the helper library. */
const HELPERS = {
  abs: "abs",
  least: "least",
  greatest: "greatest",
  floorDivide: "floor_divide",
  modulo: "modulo",
  mulDiv: "mul_div",
  textLength: "text_length",
  slice: "slice",
  startsWith: "starts_with",
  endsWith: "ends_with",
  contains: "contains",
  join: "join",
  codePoints: "code_points",
  fromCodePoints: "from_code_points",
  split: "split_text",
  hash: "murmur3",
  upTo: "up_to",
  toMap: "to_map",
  quote: "quote",
  civilDate: "civil_date",
  epochDay: "epoch_day",
  sortIntegers: "sorted_integers",
  lookup: "lookup",
  keys: "sorted_keys",
} as const satisfies Partial<Record<Op, string>>;

const infix = (level: number, a: Code, sign: string, b: Code): Code => ({
  text: `${at(level, a)} ${sign} ${at(level + 1, b)}`,
  level,
});

export const relation = (a: Code, sign: string, b: Code): Code => ({
  text: `${at(Level.concat, a)} ${sign} ${at(Level.concat, b)}`,
  level: Level.compare,
});

export const junction = (kind: "and" | "or", args: readonly Code[]): Code => ({
  text: args.map((arg) => at(Level.compare, arg)).join(kind === "and" ? " && " : " || "),
  level: Level[kind],
});

export const choice = (test: Code, yes: Code, no: Code): Code => ({
  text: `${at(Level.or, test)} ? ${at(Level.or, yes)} : ${no.text}`,
  level: Level.choice,
});

export function compare(op: Comparison, operand: Type, a: Code, b: Code): Code {
  if (operand.kind === "wide") return relation(call("wide_compare", a, b), op === "=" ? "==" : op, awkNumber(0));
  if (op === "=" || op === "!=") return relation(a, op === "=" ? "==" : op, b);
  return operand.kind === "text" ? relation(call("text_order", a), op, call("text_order", b)) : relation(a, op, b);
}

export function format(type: OrderedType | WideType, value: Code): Code {
  if (type.kind === "wide") return call("wide_text", value);
  return type.kind === "number" ? call("decimal_text", value, awkNumber(type.scale)) : call(`${type.unit}_text`, value);
}

/** What the parser of a type takes after the text: for a date and time, the zones that need no offset. */
export function zonesOf(type: Type): Code[] {
  const zones = type.kind === "record" && type.zoning ? namesRead(type.zoning) : [];
  return zones.length > 0 ? [awkString(` ${zones.join(" ")} `)] : [];
}

/** Text as a date, time or duration, or NULL. */
export const parsed = (text: Code, type: Type, zones = zonesOf(type)): Code =>
  call(`parse_${snakeCase(spellingOf(type))}`, text, ...zones);

/** `type` is the result's and `operand` the first operand's. */
export function apply(op: Primitive["op"], args: readonly Code[], type: Type, operand: Type): Code {
  const [a, b] = args as readonly [Code, Code];
  if (isWideOp(op)) return call(snakeCase(op), ...args);
  switch (op) {
    case "add":
      return infix(Level.sum, a, "+", b);
    case "subtract":
      return infix(Level.sum, a, "-", b);
    case "multiply":
      return infix(Level.product, a, "*", b);
    case "negate":
      return { text: `-${at(Level.atom, a)}`, level: Level.unary };
    case "not":
      if (a.level === Level.compare && a.text.endsWith(" == NULL"))
        return { ...a, text: `${a.text.slice(0, -7)}!= NULL` };
      return { text: `!${at(Level.atom, a)}`, level: Level.unary };
    case "isNull":
      return relation(a, "==", NULL);
    case "wrap":
    case "unwrap":
      return a;
    case "concat":
      return concat(args);
    case "format":
      return format(operand as OrderedType, a);
    case "parse":
      return parsed(a, type);
    case "size":
      return atom(`Size[${a.text}]`);
    case "at":
      // Adding 0 turns a -0, which one awk spells with its sign, into 0.
      return atom(
        `Value[${a.text}, ${/^\d+$/.test(b.text) || (b.level === Level.sum && / [-+] [1-9]\d*$/.test(b.text)) ? b.text : `${at(Level.sum, b)} + 0`}]`,
      );
    default:
      return call(HELPERS[op], ...args);
  }
}
