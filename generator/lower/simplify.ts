import {
  and,
  type Binding,
  bind,
  choose,
  compare,
  FALSE,
  field,
  isLiteral,
  isPlain,
  list,
  literal,
  not,
  op,
  or,
  part,
  read,
  record,
  retype,
  TRUE,
  unwrap,
  wrap,
} from "../compose/build.ts";
import { itemName } from "../compose/names.ts";
import type { Collect, Expr, Fold, Let, Literal, Part, Some, Variable } from "../ir/expr.ts";
import { type ListType, type NumberType, notNull, type Value } from "../ir/type.ts";
import { children } from "../ir/walk.ts";
import { counted, fused, stepAfter, testAfter, usesIndex } from "./fuse.ts";
import { inlined, lengthOf } from "./inline.ts";

/** A loop over a list of up to so many known items is written out, if each of its steps then fits on a line. */
const MAX_UNROLLED = 4;
const MAX_UNROLLED_LENGTH = 20;

/** What is known where an expression stands. */
interface Known {
  /** Variables that a literal or another variable can stand in for. */
  readonly values: ReadonlyMap<Variable, Expr>;
  /** Variables and their fields that are not null. */
  readonly present: readonly Expr[];
  /** For a list that has an item for each of another's, that other. */
  readonly sources: ReadonlyMap<Variable, Expr>;
  /** It is inside a loop that is written out, so no other is. */
  readonly unrolled: boolean;
}

const NOTHING_KNOWN: Known = { values: new Map(), present: [], sources: new Map(), unrolled: false };

function isSamePath(a: Expr, b: Expr): boolean {
  if (a.kind === "field") return b.kind === "field" && a.index === b.index && isSamePath(a.of, b.of);
  if (a.kind === "op") return b.kind === "op" && a.op === b.op && isSamePath(a.args[0] as Expr, b.args[0] as Expr);
  return a.kind === "variable" && b.kind === "variable" && a.variable === b.variable;
}

/** The variables and fields that cannot be null when `test` has this outcome. */
function presentIf(test: Expr, outcome: boolean): Expr[] {
  if (test.kind === (outcome ? "and" : "or")) return test.args.flatMap((arg) => presentIf(arg, outcome));
  const [subject] = test.kind === "op" ? test.args : [];
  if (!subject || test.kind !== "op") return [];
  if (test.op === "not") return presentIf(subject, !outcome);
  return test.op === "isNull" && !outcome && isPlain(subject) ? [subject] : [];
}

function given(known: Known, test: Expr, outcome: boolean): Known {
  const present = presentIf(test, outcome);
  return present.length > 0 ? { ...known, present: [...known.present, ...present] } : known;
}

/** An item of a named list is called after it, and after the text that the item starts with. */
function itemOf({ name, type }: Literal, value: Value): Literal {
  const item = literal(value, (type as ListType).item);
  const key = Array.isArray(value) ? value[0] : undefined;
  return name !== undefined && typeof key === "string" ? { ...item, name: `${itemName(name)} ${key}` } : item;
}

/** What makes each item of a short list. */
function knownParts(source: Expr): readonly Part[] | undefined {
  if (source.kind === "gather") return source.parts.length <= MAX_UNROLLED ? source.parts : undefined;
  if (source.kind === "list")
    return source.args.length <= MAX_UNROLLED ? source.args.map((arg) => part(arg)) : undefined;
  const values = source.kind === "literal" ? (source.value as readonly Value[]) : undefined;
  if (source.kind !== "literal" || !values || values.length > MAX_UNROLLED) return undefined;
  return values.map((value) => part(itemOf(source, value)));
}

function fitsLines(expr: Expr): boolean {
  if (expr.kind !== "gather" && expr.kind !== "list") return lengthOf(expr, MAX_UNROLLED_LENGTH) <= MAX_UNROLLED_LENGTH;
  return children(expr).every(fitsLines);
}

function unrolled(loop: Collect | Some, parts: readonly Part[], known: Known): Expr | undefined {
  const steps: Expr =
    loop.kind === "some"
      ? or(parts.map((earlier) => testAfter(earlier, loop)))
      : { kind: "gather", type: loop.type, parts: parts.map((earlier) => stepAfter(earlier, loop)) };
  const simple = inlined(simplify(steps, { ...known, unrolled: true }));
  return parts.length <= 1 || fitsLines(simple) ? simple : undefined;
}

function simplifyLoop(loop: Collect | Some | Fold, known: Known): Expr {
  const source = simplify(loop.list, known);
  const joined = source.kind === "collect" && fused(loop, source);
  if (joined) return simplify(joined, known);
  if (loop.kind === "fold")
    return { ...loop, list: source, initial: simplify(loop.initial, known), step: simplify(loop.step, known) };
  const parts = known.unrolled || usesIndex(loop) ? undefined : knownParts(source);
  const written = parts && unrolled(loop, parts, known);
  if (written) return written;
  return loop.kind === "some"
    ? { ...loop, list: source, test: simplify(loop.test, known) }
    : { ...loop, list: source, part: simplifyPart(loop.part, known) };
}

function simplifyPart({ when, value, spread }: Part, known: Known): Part {
  const test = when && simplify(when, known);
  // What is never added may not be worked out: it can rely on the test.
  if (test?.kind === "literal" && !test.value) return { when: test, value, spread };
  const simple = simplify(value, test ? given(known, test, true) : known);
  const [only, more] = (spread && knownParts(simple)) || [];
  if (!only || more) return part(simple, test, spread);
  return part(only.value, and([test ?? TRUE, only.when ?? TRUE]), only.spread);
}

const addsAny = ({ when }: Part): boolean => when?.kind !== "literal" || when.value === true;

/** Stops at the first operand that decides, as those after it may rely on its not doing so. */
function simplifyJunction(expr: Expr & { kind: "and" | "or" }, outer: Known): Expr {
  const args: Expr[] = [];
  let known = outer;
  for (const arg of expr.args) {
    const simple = simplify(arg, known);
    args.push(simple);
    if (simple.kind === "literal" && simple.value === (expr.kind === "or")) break;
    known = given(known, simple, expr.kind === "and");
  }
  return expr.kind === "and" ? and(args) : or(args);
}

/** How often `variable` is read other than for one of its fields. */
function wholeReads(variable: Variable, expr: Expr): number {
  if (expr.kind === "variable") return Number(expr.variable === variable);
  if (expr.kind === "field" && expr.of.kind === "variable") return 0;
  return children(expr).reduce((count, child) => count + wholeReads(variable, child), 0);
}

/** Whether `value` reads as well as its variable would, and costs no more. */
function standsIn(variable: Variable, value: Expr, body: Expr): boolean {
  if (value.kind === "literal" || value.kind === "variable") return true;
  if (variable.declared) return false;
  return isPlain(value) || (value.kind === "record" && value.args.every(isPlain) && wholeReads(variable, body) <= 1);
}

function simplifyLet(first: Let, outer: Known): Expr {
  const bindings: Binding[] = [];
  const [values, sources] = [new Map(outer.values), new Map(outer.sources)];
  const known = { ...outer, values, sources };
  let rest: Expr = first;
  for (; rest.kind === "let"; rest = rest.body) {
    const { variable } = rest;
    const value = simplify(rest.value, known);
    const isMapping = value.kind === "collect" && !value.part.when && !value.part.spread && isPlain(value.list);
    if (isMapping && !variable.declared) sources.set(variable, value.list);
    if (standsIn(variable, value, rest.body)) values.set(variable, value);
    else if (value.kind !== "op" || value.op !== "wrap") {
      values.delete(variable);
      bindings.push({ variable, value });
    } else {
      const bare = { ...variable, type: notNull(variable.type) };
      values.set(variable, wrap(read(bare)));
      bindings.push({ variable: bare, value: unwrap(value) });
    }
  }
  return retype(bind(bindings, simplify(rest, known)), first.type);
}

function simplifyOp(expr: Expr & { kind: "op" }, known: Known): Expr {
  const args = expr.args.map((arg) => simplify(arg, known));
  const first = args[0] as Expr;
  if (expr.op === "not") return not(first);
  if (expr.op === "unwrap") return retype(unwrap(first), expr.type);
  const source = expr.op === "size" && first.kind === "variable" && known.sources.get(first.variable);
  if (source) return op("size", expr.type, source);
  const count = expr.op === "size" && first.kind === "collect" && counted(first, expr.type as NumberType);
  if (count) return count;
  const isPresent = (): boolean =>
    (first.kind === "op" && first.op === "wrap") || known.present.some((path) => isSamePath(path, first));
  return expr.op === "isNull" && isPresent() ? FALSE : op(expr.op, expr.type, ...args);
}

/** The same value with fewer loops, lists and tests for null. */
export function simplify(expr: Expr, known: Known = NOTHING_KNOWN): Expr {
  const inner = (child: Expr): Expr => simplify(child, known);
  switch (expr.kind) {
    case "literal":
      return expr;
    case "variable":
      return retype(known.values.get(expr.variable) ?? expr, expr.type);
    case "field":
      return retype(field(inner(expr.of), expr.index), expr.type);
    case "record":
      return record(expr.type, expr.args.map(inner));
    case "list":
      return list(expr.type, expr.args.map(inner));
    case "call":
    case "document":
      return { ...expr, args: expr.args.map(inner) };
    case "op":
      return simplifyOp(expr, known);
    case "compare": {
      const left = simplify(expr.left, known);
      const right = simplify(expr.right, known);
      if (left.kind !== "literal" && left === expr.left && right === expr.right) return expr;
      // Equality has no direction, and reads best with its constant last.
      const swaps = left.kind === "literal" && (expr.op === "=" || expr.op === "!=");
      return swaps ? compare(expr.op, right, left) : compare(expr.op, left, right);
    }
    case "and":
    case "or":
      return simplifyJunction(expr, known);
    case "if": {
      const test = inner(expr.test);
      if (test.kind === "literal") return retype(inner(test.value ? expr.yes : expr.no), expr.type);
      const yes = simplify(expr.yes, given(known, test, true));
      const no = simplify(expr.no, given(known, test, false));
      const [tested] = test.kind === "op" && test.op === "isNull" && isLiteral(yes, null) ? test.args : [];
      return tested && isPlain(tested) && isSamePath(tested, no)
        ? retype(no, expr.type)
        : choose(test, yes, no, expr.type);
    }
    case "let":
      return simplifyLet(expr, known);
    case "collect":
    case "some":
    case "fold":
      return simplifyLoop(expr, known);
    case "gather": {
      const parts = expr.parts.map((one) => simplifyPart(one, known)).filter(addsAny);
      const isList = parts.every(({ when, spread, value }) => !when && !spread && value.kind !== "label");
      return isList
        ? list(
            expr.type,
            parts.map(({ value }) => value),
          )
        : { ...expr, parts };
    }
    case "label":
      return { ...expr, value: inner(expr.value) };
  }
}
