import { decimalText } from "../ir/describe.ts";
import type { Comparison, Op } from "../ir/expr.ts";
import type { OrderedType, TemporalType, Type, Value } from "../ir/type.ts";
import { compareText } from "./codec.ts";
import { murmur3 } from "./murmur.ts";
import { civil, epochDay, formatTemporal, parseTemporal } from "./temporal.ts";

export function floorDivide(a: bigint, b: bigint): bigint {
  return a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
}

export function divideHalfEven(a: bigint, b: bigint): bigint {
  if (b < 0n) return divideHalfEven(-a, -b);
  const floor = floorDivide(a, b);
  const twiceRest = 2n * (a - floor * b);
  return twiceRest > b || (twiceRest === b && floor % 2n !== 0n) ? floor + 1n : floor;
}

/** `type` is the result's and `operand` the first operand's. Adding 0 turns a -0 into 0. */
export function applyOp(op: Op, args: readonly Value[], type: Type, operand: Type): Value {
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
      const ordered = operand as OrderedType;
      return ordered.kind === "number" ? decimalText(a, ordered.scale) : formatTemporal(ordered.unit, a);
    }
    case "parse":
      return parseTemporal((type as TemporalType).unit, text);
    case "civilDate": {
      const { year, month, day } = civil(a);
      return year * 10_000 + month * 100 + day;
    }
    case "epochDay":
      return epochDay(a, b, c);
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
  const order = typeof left === "string" ? compareText(left, right as string) : Number(left) - Number(right);
  return op === "<" ? order < 0 : op === "<=" ? order <= 0 : op === ">" ? order > 0 : order >= 0;
}
