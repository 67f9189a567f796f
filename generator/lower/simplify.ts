import {
  and,
  choose,
  compare,
  FALSE,
  field,
  list,
  literal,
  not,
  op,
  or,
  part,
  read,
  record,
  retype,
  unwrap,
  wrap,
} from "../compose/build.ts";
import type { Collect, Expr, Let, Part, Variable } from "../ir/expr.ts";
import { type ListType, notNull, type Value } from "../ir/type.ts";
import { children, freeVariables } from "../ir/walk.ts";

/** A loop over a constant list up to this long is written out, so that each step knows its item. */
const MAX_UNROLLED = 4;

/** What is known where an expression stands. */
interface Known {
  /** Variables that a literal or another variable can stand in for. */
  readonly values: ReadonlyMap<Variable, Expr>;
  readonly present: readonly Variable[];
  /** It is inside a loop that is written out, so no other is. */
  readonly unrolled: boolean;
}

const NOTHING_KNOWN: Known = { values: new Map(), present: [], unrolled: false };

const knowing = (known: Known, variable: Variable, value: Expr): Known => ({
  ...known,
  values: new Map(known.values).set(variable, value),
});

/** The variables that cannot be null when `test` has this outcome. */
function presentIf(test: Expr, outcome: boolean): Variable[] {
  if (test.kind === (outcome ? "and" : "or")) return test.args.flatMap((arg) => presentIf(arg, outcome));
  const [subject] = test.kind === "op" ? test.args : [];
  if (!subject || test.kind !== "op") return [];
  if (test.op === "not") return presentIf(subject, !outcome);
  return test.op === "isNull" && !outcome && subject.kind === "variable" ? [subject.variable] : [];
}

function given(known: Known, test: Expr, outcome: boolean): Known {
  const present = presentIf(test, outcome);
  return present.length > 0 ? { ...known, present: [...known.present, ...present] } : known;
}

const letIn = (variable: Variable, value: Expr, body: Expr): Expr => ({
  kind: "let",
  type: body.type,
  variable,
  value,
  body,
});

/** The loop's step, for the items that `earlier` would have put in its list. No list is built between them. */
function after(earlier: Part, { item, part: step, type }: Collect): Part {
  return part(letIn(item, earlier.value, { kind: "gather", type, parts: [step] }), earlier.when, true);
}

function simplifyCollect(expr: Collect, known: Known): Expr {
  const { type, item, index } = expr;
  const source = simplify(expr.list, known);
  const usesIndex = index !== undefined && freeVariables(children(expr)).includes(index);
  const items =
    source.kind === "literal" && !usesIndex && !known.unrolled ? (source.value as readonly Value[]) : undefined;
  if (items && items.length <= MAX_UNROLLED) {
    const at = (value: Value): Known =>
      knowing({ ...known, unrolled: true }, item, literal(value, (source.type as ListType).item));
    return { kind: "gather", type, parts: items.map((value) => simplifyPart(expr.part, at(value))) };
  }
  const own = { ...expr, list: source, part: simplifyPart(expr.part, known) };
  if (usesIndex) return own;
  if (source.kind === "collect" && !source.part.spread) return { ...source, type, part: after(source.part, own) };
  if (source.kind !== "gather" || source.parts.length > MAX_UNROLLED || source.parts.some(({ spread }) => spread))
    return own;
  return { kind: "gather", type, parts: source.parts.map((earlier) => after(earlier, own)) };
}

function simplifyPart({ when, value, spread }: Part, known: Known): Part {
  const test = when && simplify(when, known);
  // What is never added may not be worked out: it can rely on the test.
  if (test?.kind === "literal" && !test.value) return { when: test, value, spread };
  return part(simplify(value, test ? given(known, test, true) : known), test, spread);
}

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

function simplifyLet({ variable, value: written, body, type }: Let, known: Known): Expr {
  const value = simplify(written, known);
  if (value.kind === "literal" || value.kind === "variable")
    return retype(simplify(body, knowing(known, variable, value)), type);
  if (value.kind !== "op" || value.op !== "wrap") return retype(letIn(variable, value, simplify(body, known)), type);
  const bare = { ...variable, type: notNull(variable.type) };
  return retype(letIn(bare, unwrap(value), simplify(body, knowing(known, variable, wrap(read(bare))))), type);
}

function simplifyOp(expr: Expr & { kind: "op" }, known: Known): Expr {
  const args = expr.args.map((arg) => simplify(arg, known));
  const first = args[0] as Expr;
  if (expr.op === "not") return not(first);
  if (expr.op === "unwrap") return retype(unwrap(first), expr.type);
  const isPresent =
    first.kind === "variable" ? known.present.includes(first.variable) : first.kind === "op" && first.op === "wrap";
  return expr.op === "isNull" && isPresent ? FALSE : op(expr.op, expr.type, ...args);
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
    case "compare":
      return compare(expr.op, inner(expr.left), inner(expr.right));
    case "and":
    case "or":
      return simplifyJunction(expr, known);
    case "if": {
      const test = inner(expr.test);
      if (test.kind === "literal") return retype(inner(test.value ? expr.yes : expr.no), expr.type);
      return choose(
        test,
        simplify(expr.yes, given(known, test, true)),
        simplify(expr.no, given(known, test, false)),
        expr.type,
      );
    }
    case "let":
      return simplifyLet(expr, known);
    case "collect":
      return simplifyCollect(expr, known);
    case "gather":
      return { ...expr, parts: expr.parts.map((one) => simplifyPart(one, known)) };
    case "some":
      return { ...expr, list: inner(expr.list), test: inner(expr.test) };
    case "fold":
      return { ...expr, list: inner(expr.list), initial: inner(expr.initial), step: inner(expr.step) };
    case "label":
      return { ...expr, value: inner(expr.value) };
  }
}
