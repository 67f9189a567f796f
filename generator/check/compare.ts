import {
  and,
  type Binding,
  bind,
  compare,
  FALSE,
  field,
  hold,
  isLiteral,
  literal,
  MIRRORED,
  not,
  OPPOSITE,
  or,
  TRUE,
} from "../compose/build.ts";
import { itemAt, sizeOf, someItem } from "../compose/loops.ts";
import { nameFor } from "../compose/names.ts";
import { takeApart } from "../compose/nulls.ts";
import { Fault, type Span, suggest } from "../diagnostic.ts";
import { floorDivide, tenTo } from "../interpret/integers.ts";
import type { Comparison, Expr } from "../ir/expr.ts";
import {
  hasRange,
  isNothing,
  isOrdered,
  notNull,
  numberType,
  type OrderedType,
  type RecordType,
  type Type,
  type WideType,
} from "../ir/type.ts";
import { noteDateText } from "../ir/written.ts";
import { isZoned } from "../ir/zoned.ts";
import { magnitudeLimit, WIDE_PLACES } from "../limits.ts";
import { mismatch, sortOf, sortWords } from "./expect.ts";
import { type Facts, type LazyFacts, lazyFacts, noFacts } from "./facts.ts";
import { compareMoments } from "./moment-order.ts";
import { readAsDate } from "./moment-text.ts";
import { asNumber, multiply, namedAfter } from "./numbers.ts";
import { ends, scaleOf, wideOver } from "./reach.ts";
import { rescale } from "./rounding.ts";
import type { Operand } from "./scope.ts";
import { scaledOperands, widen } from "./wide.ts";

/** A three-valued test as two plain ones. Where neither holds, it is null. */
export interface Condition {
  readonly yes: Expr;
  readonly no: Expr;
  /** It is never null. */
  readonly total: boolean;
  readonly ifYes: LazyFacts;
  readonly ifNo: LazyFacts;
}

export function plainCondition(yes: Expr): Condition {
  return { yes, no: not(yes), total: true, ifYes: noFacts, ifNo: noFacts };
}

/** The floor and ceiling of `units` at `from` places, as a count at `to` places. */
function bracket(units: bigint, from: number, to: number): [bigint, bigint] {
  if (to >= from) return [units * tenTo(to - from), units * tenTo(to - from)];
  const factor = tenTo(from - to);
  return [floorDivide(units, factor), -floorDivide(-units, factor)];
}

/** The places of the counts that a constant of this type is held as. */
const heldScale = (type: Type): number => (type.kind === "wide" ? WIDE_PLACES : scaleOf(type));

/**
 * `dividend / divisor op other` without dividing, if all are scaled integers and stay so. The two sides then differ
 * by nothing, or by more than rounding the quotient to 34 digits can change.
 */
function crossMultiplied(op: Comparison, quotient: Expr, other: Expr, span: Span): Expr | undefined {
  const [dividend, divisor] = scaledOperands(quotient, "wideDivide") ?? [];
  if (!dividend || !divisor || other.type.kind === "wide" || ends(divisor.type)[0] < 0n) return undefined;
  const product = multiply(asNumber(divisor), other, span);
  return product.type.kind === "wide" ? undefined : compareOrdered(op, asNumber(dividend), product, span);
}

/** A test that was worked out with its sides swapped, as the policy wrote it. */
function swappedBack(test: Expr): Expr {
  return test.kind === "compare" ? compare(MIRRORED[test.op], test.right, test.left) : test;
}

function compareWide(op: Comparison, a: Expr, b: Expr, span: Span): Expr {
  const direct = crossMultiplied(op, a, b, span);
  if (direct) return direct;
  const swapped = crossMultiplied(MIRRORED[op], b, a, span);
  return swapped ? swappedBack(swapped) : compare(op, widen(a), widen(b));
}

/**
 * Of two non-null values of one sort. Scaled integers stay so: a constant is moved to the other side's scale, and a
 * finer side is rounded the safe way.
 */
export function compareOrdered(op: Comparison, a: Expr, b: Expr, span: Span): Expr {
  if (isZoned(a.type) || isZoned(b.type)) return compareMoments(op, a, b, span);
  if (a.type.kind === "wide" || (b.type.kind === "wide" && b.kind !== "literal")) return compareWide(op, a, b, span);
  const [scale, other] = [heldScale(a.type), heldScale(b.type)];
  if (scale === other) return compare(op, a, b);
  if (b.kind === "literal") {
    const [floor, ceiling] = bracket(BigInt(b.value as number), other, scale);
    const [min, max] = ends(a.type);
    if (floor > max || ceiling < min)
      return op === "!=" || (op !== "=" && op.startsWith("<") === floor > max) ? TRUE : FALSE;
    if (floor !== ceiling && (op === "=" || op === "!=")) return op === "=" ? FALSE : TRUE;
    const units = Number(op === "<" || op === ">=" ? ceiling : floor);
    const moved = literal(units, numberType(units, units, scale));
    return compare(op, a, floor === ceiling ? namedAfter(b, moved) : moved);
  }
  if (a.kind === "literal" || scale > other) return swappedBack(compareOrdered(MIRRORED[op], b, a, span));
  const limit = magnitudeLimit(other);
  if (ends(a.type).every((end) => Math.abs(Number(bracket(end, scale, other)[0])) <= limit))
    return compare(op, rescale(a, other, span), b);
  if (op === "!=") return not(compareOrdered("=", a, b, span));
  if (op === "=") return and([compareOrdered("<=", a, b, span), compareOrdered(">=", a, b, span)]);
  return compare(op, a, rescale(b, scale, span, op === "<" || op === ">=" ? "ceiling" : "floor"));
}

function equalNotNull(left: Expr, right: Expr, span: Span): Expr {
  const { type } = left;
  if (hasRange(type) || isZoned(type)) return compareOrdered("=", left, right, span);
  if (type.kind === "boolean" && right.kind === "literal") return right.value ? left : not(left);
  if (type.kind === "text" || type.kind === "boolean") return compare("=", left, right);
  if (type.kind === "map") throw new Fault(span, "maps cannot be compared", "compare get entries(...) of each");
  const bindings: Binding[] = [];
  const [a, b] = [hold(bindings, left, nameFor(left)), hold(bindings, right, nameFor(right))];
  if (type.kind === "list") {
    const sameSize = compare("=", sizeOf(a), sizeOf(b));
    if (isLiteral(sameSize, false)) return FALSE;
    return bind(bindings, and([sameSize, not(someItem(a, (item, index) => not(equal(item, itemAt(b, index), span))))]));
  }
  const others = (b.type as RecordType).fields.map(({ name }) => name);
  if (others.length !== type.fields.length || !type.fields.every(({ name }) => others.includes(name))) {
    throw new Fault(span, "these records have different fields", "compare the fields that they share");
  }
  return bind(
    bindings,
    and(type.fields.map(({ name }, index) => equal(field(a, index), field(b, others.indexOf(name)), span))),
  );
}

function expectAlike(a: Type, b: Type, span: Span): void {
  if (!isNothing(a) && !isNothing(b) && sortOf(a) !== sortOf(b)) throw mismatch(span, b, sortWords(a));
}

/** FEEL's `=`, which is never null: null equals null and nothing else. */
export function equal(one: Expr, other: Expr, span: Span): Expr {
  const [left, right] = [readAsDate(one, other.type), readAsDate(other, one.type)];
  expectAlike(left.type, right.type, span);
  const bindings: Binding[] = [];
  const [a, b] = [takeApart(left, bindings), takeApart(right, bindings)];
  const present = and([not(a.absent), not(b.absent)]);
  const same = isLiteral(present, false) ? FALSE : and([present, equalNotNull(a.value, b.value, span)]);
  return bind(bindings, or([and([a.absent, b.absent]), same]));
}

const MAX_NARROWED_VALUES = 256;

/** The part of a type's range in which `op` can hold against a value of the other type. */
function within<T extends OrderedType | WideType>(type: T, op: Comparison, other: Type): T {
  const [[lowFloor, lowCeiling], [highFloor, highCeiling]] = ends(other).map((end) =>
    bracket(end, scaleOf(other), scaleOf(type)),
  ) as [[bigint, bigint], [bigint, bigint]];
  const bounds = (count: bigint): { min: number; max: number } =>
    type.kind === "wide" ? wideOver([count], type.scale) : { min: Number(count), max: Number(count) };
  const { min } = op.startsWith("<") ? type : bounds(op === ">" ? lowFloor + 1n : lowCeiling);
  const { max } = op.startsWith(">") ? type : bounds(op === "<" ? highCeiling - 1n : highFloor);
  return { ...type, min: Math.max(min, type.min), max: Math.min(max, type.max) };
}

/** What `subject op other` being true says of the subject. */
function learn(op: Comparison, subject: Expr, other: Expr): Type | undefined {
  const { type } = subject;
  if (subject.kind === "literal") return undefined;
  if (op === "!=") {
    if (isNothing(other.type)) return notNull(type);
    if (other.kind !== "literal") return undefined;
    // A table with a row for each value would make as many copies of the list.
    if (type.kind === "text" && (type.values?.length ?? 0) > MAX_NARROWED_VALUES) return undefined;
    if (type.kind === "text") return { ...type, values: type.values?.filter((value) => value !== other.value) };
    if (type.kind === "wide" && (other.value === 0 || other.value === 0n) && type.min === 0)
      return within(type, ">", other.type);
    if (!isOrdered(type) || other.value === null || (other.value !== 0 && heldScale(type) !== heldScale(other.type)))
      return undefined;
    return {
      ...type,
      min: type.min + Number(type.min === other.value),
      max: type.max - Number(type.max === other.value),
    };
  }
  if (isNothing(other.type) || isNothing(type)) return undefined;
  const nullable = op === "=" && type.nullable && other.type.nullable;
  if (type.kind === "text" && other.type.kind === "text" && op === "=")
    return { ...type, nullable, values: other.type.values };
  if (!hasRange(type) || !hasRange(other.type)) return { ...type, nullable };
  return { ...within(type, op, other.type), nullable };
}

function factsOf(op: Comparison, left: Operand, right: Operand): Facts {
  const facts = new Map<string, Type>();
  const [ofLeft, ofRight] = [learn(op, left.expr, right.expr), learn(MIRRORED[op], right.expr, left.expr)];
  if (ofLeft) facts.set(left.text, ofLeft);
  if (ofRight) facts.set(right.text, ofRight);
  return facts;
}

function refuseTypo({ type }: Expr, { expr, span, text }: Operand): void {
  if (type.kind !== "text" || !type.listed || expr.kind !== "literal" || !text.startsWith('"')) return;
  const value = String(expr.value);
  if (!type.values?.includes(value)) {
    throw new Fault(span, `${text} is not among the values that the schema lists`, suggest(value, type.values ?? []));
  }
}

/** Nothing is learnt of text from the date that it stands for. */
function beside(operand: Operand, other: Operand): Operand {
  const expr = readAsDate(operand.expr, other.expr.type);
  if (expr === operand.expr) return operand;
  noteDateText(operand.span, "date");
  return { ...operand, expr, text: "" };
}

export function comparison(op: Comparison, one: Operand, other: Operand): Condition {
  const left = beside(one, other);
  const right = beside(other, one);
  const { span } = right;
  const ifYes = lazyFacts(() => factsOf(op, left, right));
  const ifNo = lazyFacts(() => factsOf(OPPOSITE[op], left, right));
  if (op === "=" || op === "!=") {
    const same = equal(left.expr, right.expr, span);
    refuseTypo(left.expr, right);
    refuseTypo(right.expr, left);
    return op === "="
      ? { yes: same, no: not(same), total: true, ifYes, ifNo }
      : { yes: not(same), no: same, total: true, ifYes, ifNo };
  }
  expectAlike(left.expr.type, right.expr.type, span);
  const unordered = [left, right].find(
    ({ expr }) => !hasRange(expr.type) && !isZoned(expr.type) && expr.type.kind !== "text",
  );
  if (unordered) throw new Fault(span, `${op} cannot order ${sortWords(unordered.expr.type)}`, "use = or !=");
  const bindings: Binding[] = [];
  const a = takeApart(left.expr, bindings);
  const b = takeApart(right.expr, bindings);
  const present = and([not(a.absent), not(b.absent)]);
  if (isLiteral(present, false)) return { yes: FALSE, no: FALSE, total: false, ifYes: noFacts, ifNo: noFacts };
  const holds = compareOrdered(op, a.value, b.value, span);
  const yes = bind(bindings, and([present, holds]));
  const no = bind(bindings, and([present, not(holds)]));
  return { yes, no, total: isLiteral(present, true), ifYes, ifNo };
}
