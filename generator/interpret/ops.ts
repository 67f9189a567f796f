import { decimalText } from "../ir/describe.ts";
import type { Comparison, Op } from "../ir/expr.ts";
import type { OrderedType, TemporalType, Type, Value } from "../ir/type.ts";
import { isWideOp, wideText } from "../ir/wide.ts";
import { isZoned } from "../ir/zoned.ts";
import { compareText } from "./codec.ts";
import { divideHalfEven, floorDivide } from "./integers.ts";
import { murmur3 } from "./murmur.ts";
import { civil, epochDay, formatTemporal, parseTemporal, parseZoned } from "./temporal.ts";
import { applyWide } from "./wide.ts";
import { stretchAt } from "./zones.ts";

/** `type` is the result's and `operand` the first operand's. Adding 0 turns a -0 into 0. */
export function applyOp(op: Op, args: readonly Value[], type: Type, operand: Type): Value {
  if (isWideOp(op)) return applyWide(op, args);
  const [a, b, c] = args as readonly [number, number, number];
  const [text, other] = args as readonly [string, string];
  const list = args[0] as readonly Value[];
  const map = args[0] as ReadonlyMap<string, Value>;
  switch (op) {
    case "add":
      return a + b;
    case "subtract":
      return a - b;
    case "multiply":
      return a * b + 0;
    case "negate":
      return 0 - a;
    case "abs":
      return Math.abs(a);
    case "least":
      return Math.min(a, b);
    case "greatest":
      return Math.max(a, b);
    case "floorDivide":
      return Number(floorDivide(BigInt(a), BigInt(b)));
    case "modulo":
      return Number(BigInt(a) - floorDivide(BigInt(a), BigInt(b)) * BigInt(b));
    case "mulDiv":
      return Number(divideHalfEven(BigInt(a) * BigInt(b), BigInt(c)));
    case "not":
      return !args[0];
    case "isNull":
      return args[0] === null;
    case "wrap":
    case "unwrap":
      return args[0] ?? null;
    case "concat":
      return args.join("");
    case "textLength":
      return [...text].length;
    case "slice":
      return [...text].slice(b, b + c).join("");
    case "startsWith":
      return text.startsWith(other);
    case "endsWith":
      return text.endsWith(other);
    case "contains":
      return text.includes(other);
    case "codePoints":
      return Array.from(text, (letter) => letter.codePointAt(0) as number);
    case "fromCodePoints":
      return list.map((point) => String.fromCodePoint(point as number)).join("");
    case "split":
      return text.split(other);
    case "hash":
      return murmur3(text);
    case "upTo":
      return Array.from({ length: a }, (_, index) => index);
    case "toMap":
      return new Map(list.map((key, index) => [key as string, (args[1] as readonly Value[])[index] ?? null]));
    case "join":
      return list.join(other);
    case "quote":
      return JSON.stringify(text);
    case "format": {
      if (operand.kind === "wide") return wideText(args[0] as bigint);
      const ordered = operand as OrderedType;
      return ordered.kind === "number" ? decimalText(a, ordered.scale) : formatTemporal(ordered.unit, a);
    }
    case "parse":
      return isZoned(type) ? parseZoned(type, text) : parseTemporal((type as TemporalType).unit, text);
    case "civilDate": {
      const { year, month, day } = civil(a);
      return year * 10_000 + month * 100 + day;
    }
    case "epochDay":
      return epochDay(a, b, c);
    case "zoneOffset":
      return stretchAt(text, b).offset;
    case "size":
      return list.length;
    case "at":
      return list[b] ?? null;
    case "sortIntegers":
      return list.toSorted((x, y) => Number(x) - Number(y));
    case "lookup":
      return map.get(other) ?? null;
    case "keys":
      return [...map.keys()].sort(compareText);
  }
}

export function applyComparison(op: Comparison, left: Value, right: Value): boolean {
  if (op === "=") return left === right;
  if (op === "!=") return left !== right;
  const order = typeof left === "string" ? compareText(left, right as string) : (left as number) - (right as number);
  return op === "<" ? order < 0 : op === "<=" ? order <= 0 : op === ">" ? order > 0 : order >= 0;
}
