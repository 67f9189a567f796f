import { decimalText } from "../ir/describe.ts";
import type { Comparison, Op } from "../ir/expr.ts";
import type { OrderedType, TemporalType, Type, Value } from "../ir/type.ts";
import { isWideOp, type WideOp, wideText } from "../ir/wide.ts";
import { isZoned } from "../ir/zoned.ts";
import { compareText } from "./codec.ts";
import { divideHalfEven, floorDivide } from "./integers.ts";
import { murmur3 } from "./murmur.ts";
import { civil, epochDay, formatTemporal, parseTemporal, parseZoned } from "./temporal.ts";
import { applyWide } from "./wide.ts";
import { stretchAt } from "./zones.ts";

type Operands<T> = Readonly<Record<0 | 1 | 2, T>> & readonly T[];
type Numbers = Operands<number>;
type Texts = Operands<string>;
type Lists = Operands<readonly Value[]>;
type Table = ReadonlyMap<string, Value>;

const itself = (args: Operands<Value>): Value => args[0] ?? null;

/** `type` is the result's and `operand` the first operand's. Adding 0 turns a -0 into 0. */
const OPS: Record<Exclude<Op, WideOp>, (args: never, type: Type, operand: Type) => Value> = {
  add: (n: Numbers) => n[0] + n[1],
  subtract: (n: Numbers) => n[0] - n[1],
  multiply: (n: Numbers) => n[0] * n[1] + 0,
  negate: (n: Numbers) => 0 - n[0],
  abs: (n: Numbers) => Math.abs(n[0]),
  least: (n: Numbers) => Math.min(n[0], n[1]),
  greatest: (n: Numbers) => Math.max(n[0], n[1]),
  floorDivide: ([a, b]: Numbers) => Number(floorDivide(BigInt(a), BigInt(b))),
  modulo: ([a, b]: Numbers) => Number(BigInt(a) - floorDivide(BigInt(a), BigInt(b)) * BigInt(b)),
  mulDiv: ([a, b, c]: Numbers) => Number(divideHalfEven(BigInt(a) * BigInt(b), BigInt(c))),
  not: (args: Operands<Value>) => !args[0],
  isNull: (args: Operands<Value>) => args[0] === null,
  wrap: itself,
  unwrap: itself,
  concat: (texts: Texts) => texts.join(""),
  textLength: ([text]: Texts) => [...text].length,
  slice: ([text, start, count]: [string, number, number]) => [...text].slice(start, start + count).join(""),
  startsWith: ([text, other]: Texts) => text.startsWith(other),
  endsWith: ([text, other]: Texts) => text.endsWith(other),
  contains: ([text, other]: Texts) => text.includes(other),
  codePoints: ([text]: Texts) => Array.from(text, (letter) => letter.codePointAt(0) as number),
  fromCodePoints: ([points]: Lists) => points.map((point) => String.fromCodePoint(point as number)).join(""),
  split: ([text, separator]: Texts) => text.split(separator),
  hash: ([text]: Texts) => murmur3(text),
  upTo: ([length]: Numbers) => Array.from({ length }, (_, index) => index),
  toMap: ([keys, items]: Lists) => new Map(keys.map((key, index) => [key as string, items[index] ?? null])),
  join: ([texts, separator]: [string[], string]) => texts.join(separator),
  quote: ([text]: Texts) => JSON.stringify(text),
  format([value]: Operands<number | bigint>, _, operand): string {
    if (operand.kind === "wide") return wideText(value as bigint);
    const ordered = operand as OrderedType;
    return ordered.kind === "number"
      ? decimalText(value, ordered.scale)
      : formatTemporal(ordered.unit, value as number);
  },
  parse: ([text]: Texts, type) =>
    isZoned(type) ? parseZoned(type, text) : parseTemporal((type as TemporalType).unit, text),
  civilDate([days]: Numbers): number {
    const { year, month, day } = civil(days);
    return year * 10_000 + month * 100 + day;
  },
  epochDay: ([year, month, day]: Numbers) => epochDay(year, month, day),
  zoneOffset: ([zone, instant]: [string, number]) => stretchAt(zone, instant).offset,
  size: (lists: Lists) => lists[0].length,
  at: (args: [Value[], number]) => args[0][args[1]] ?? null,
  sortIntegers: ([list]: Lists) => list.toSorted((x, y) => Number(x) - Number(y)),
  lookup: (args: [Table, string]) => args[0].get(args[1]) ?? null,
  keys: ([map]: [Table]) => [...map.keys()].sort(compareText),
};

export function operation(op: Op, type: Type, operand: Type): (args: readonly Value[]) => Value {
  if (isWideOp(op)) return (args) => applyWide(op, args);
  const apply = OPS[op];
  return (args) => apply(args as never, type, operand);
}

const COMPARISONS: Record<Comparison, (left: never, right: never) => boolean> = {
  "=": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

/** `operand` is the type of the left side. */
export function comparisonOf(op: Comparison, operand: Type): (left: Value, right: Value) => boolean {
  const holds = COMPARISONS[op] as (left: Value, right: Value) => boolean;
  if (operand.kind !== "text" || op === "=" || op === "!=") return holds;
  return (left, right) => holds(compareText(left as string, right as string), 0);
}
