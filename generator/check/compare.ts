import { Fault, type Span, suggest } from "../diagnostic.ts";
import { floorDivide } from "../interpret/ops.ts";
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
} from "../ir/build.ts";
import type { Comparison, Expr } from "../ir/expr.ts";
import { isNothing, isOrdered, notNull, numberType, type RecordType, type Type } from "../ir/type.ts";
import { magnitudeLimit } from "../limits.ts";
import { mismatch, sortOf, sortWords } from "./expect.ts";
import { type Facts, NO_FACTS } from "./facts.ts";
import { itemAt, sizeOf, someItem } from "./loops.ts";
import { nameFor, takeApart } from "./nulls.ts";
import { ends, rescale, scaleOf } from "./numbers.ts";
import type { Operand } from "./scope.ts";

/** A three-valued test as two plain ones. Where neither holds, it is null. */
export interface Condition {
  readonly yes: Expr;
  readonly no: Expr;
  /** It is never null. */
  readonly total: boolean;
  readonly ifYes: Facts;
  readonly ifNo: Facts;
}

export function plainCondition(yes: Expr): Condition {
  return { yes, no: not(yes), total: true, ifYes: NO_FACTS, ifNo: NO_FACTS };
}

/** The floor and ceiling of `units` at `from` places, as a count at `to` places. */
function bracket(units: bigint, from: number, to: number): [bigint, bigint] {
  if (to >= from) return [units * 10n ** BigInt(to - from), units * 10n ** BigInt(to - from)];
  const factor = 10n ** BigInt(from - to);
  return [floorDivide(units, factor), -floorDivide(-units, factor)];
}

/** Never overflows: a constant is moved to the other side's scale, and a finer side is rounded the safe way. */
function compareOrdered(op: Comparison, a: Expr, b: Expr, span: Span): Expr {
  const [scale, other] = [scaleOf(a.type), scaleOf(b.type)];
  if (scale === other) return compare(op, a, b);
  if (b.kind === "literal") {
    const [floor, ceiling] = bracket(BigInt(b.value as number), other, scale);
    const [min, max] = ends(a.type);
    if (floor > max || ceiling < min)
      return op === "!=" || (op !== "=" && op.startsWith("<") === floor > max) ? TRUE : FALSE;
    if (floor !== ceiling && (op === "=" || op === "!=")) return op === "=" ? FALSE : TRUE;
    const units = Number(op === "<" || op === ">=" ? ceiling : floor);
    return compare(op, a, literal(units, numberType(units, units, scale)));
  }
  if (a.kind === "literal" || scale > other) return compareOrdered(MIRRORED[op], b, a, span);
  const limit = magnitudeLimit(other);
  if (ends(a.type).every((end) => Math.abs(Number(bracket(end, scale, other)[0])) <= limit))
    return compare(op, rescale(a, other, span), b);
  if (op === "!=") return not(compareOrdered("=", a, b, span));
  if (op === "=") return and([compareOrdered("<=", a, b, span), compareOrdered(">=", a, b, span)]);
  return compare(op, a, rescale(b, scale, span, op === "<" || op === ">=" ? "ceiling" : "floor"));
}

function equalNotNull(left: Expr, right: Expr, span: Span): Expr {
  const { type } = left;
  if (isOrdered(type)) return compareOrdered("=", left, right, span);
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
export function equal(left: Expr, right: Expr, span: Span): Expr {
  expectAlike(left.type, right.type, span);
  const bindings: Binding[] = [];
  const [a, b] = [takeApart(left, bindings), takeApart(right, bindings)];
  const present = and([not(a.absent), not(b.absent)]);
  const same = isLiteral(present, false) ? FALSE : and([present, equalNotNull(a.value, b.value, span)]);
  return bind(bindings, or([and([a.absent, b.absent]), same]));
}

const MAX_NARROWED_VALUES = 256;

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
    if (!isOrdered(type) || other.value === null || (other.value !== 0 && scaleOf(type) !== scaleOf(other.type)))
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
  if (!isOrdered(type) || !isOrdered(other.type)) return { ...type, nullable };
  const [from, to] = [scaleOf(other.type), scaleOf(type)];
  const at = (units: number): number[] => (from === to ? [units, units] : bracket(BigInt(units), from, to).map(Number));
  const [lowFloor = 0, lowCeiling = 0] = at(other.type.min);
  const [highFloor = 0, highCeiling = 0] = at(other.type.max);
  const min = op === ">" ? lowFloor + 1 : op === ">=" || op === "=" ? lowCeiling : type.min;
  const max = op === "<" ? highCeiling - 1 : op === "<=" || op === "=" ? highFloor : type.max;
  return { ...type, nullable, min: Math.max(min, type.min), max: Math.min(max, type.max) };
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

export function comparison(op: Comparison, left: Operand, right: Operand): Condition {
  const { span } = right;
  const facts = { ifYes: factsOf(op, left, right), ifNo: factsOf(OPPOSITE[op], left, right) };
  if (op === "=" || op === "!=") {
    const same = equal(left.expr, right.expr, span);
    refuseTypo(left.expr, right);
    refuseTypo(right.expr, left);
    return op === "="
      ? { yes: same, no: not(same), total: true, ...facts }
      : { yes: not(same), no: same, total: true, ...facts };
  }
  expectAlike(left.expr.type, right.expr.type, span);
  const unordered = [left, right].find(({ expr }) => !isOrdered(expr.type) && expr.type.kind !== "text");
  if (unordered) throw new Fault(span, `${op} cannot order ${sortWords(unordered.expr.type)}`, "use = or !=");
  const bindings: Binding[] = [];
  const [a, b] = [takeApart(left.expr, bindings), takeApart(right.expr, bindings)];
  const present = and([not(a.absent), not(b.absent)]);
  if (isLiteral(present, false)) return { yes: FALSE, no: FALSE, total: false, ifYes: NO_FACTS, ifNo: NO_FACTS };
  const holds = compareOrdered(op, a.value, b.value, span);
  const [yes, no] = [bind(bindings, and([present, holds])), bind(bindings, and([present, not(holds)]))];
  return { yes, no, total: isLiteral(present, true), ...facts };
}
