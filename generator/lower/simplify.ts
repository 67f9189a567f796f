import { and, choose, compare, field, list, literal, op, or, part, record, retype } from "../ir/build.ts";
import type { Collect, Expr, Literal, Part, Variable } from "../ir/expr.ts";
import type { ListType, Value } from "../ir/type.ts";
import { children, freeVariables } from "../ir/walk.ts";

/** A loop over a constant list up to this long is written out, so that each step knows its item. */
const MAX_UNROLLED = 4;

type Known = ReadonlyMap<Variable, Literal>;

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

function simplifyCollect(expr: Collect, known: Known, unrolled: boolean): Expr {
  const { type, item, index } = expr;
  const source = simplify(expr.list, known, unrolled);
  const usesIndex = index !== undefined && freeVariables(children(expr)).includes(index);
  if (
    source.kind === "literal" &&
    !usesIndex &&
    (source.value as readonly Value[]).length <= MAX_UNROLLED &&
    !unrolled
  ) {
    const knowing = (value: Value): Known => new Map(known).set(item, literal(value, (source.type as ListType).item));
    return {
      kind: "gather",
      type,
      parts: (source.value as readonly Value[]).map((value) => simplifyPart(expr.part, knowing(value), true)),
    };
  }
  const own = { ...expr, list: source, part: simplifyPart(expr.part, known, unrolled) };
  if (usesIndex) return own;
  if (source.kind === "collect" && !source.part.spread) return { ...source, type, part: after(source.part, own) };
  if (source.kind !== "gather" || source.parts.length > MAX_UNROLLED || source.parts.some(({ spread }) => spread))
    return own;
  return { kind: "gather", type, parts: source.parts.map((earlier) => after(earlier, own)) };
}

function simplifyPart({ when, value, spread }: Part, known: Known, unrolled: boolean): Part {
  const test = when && simplify(when, known, unrolled);
  // What is never added may not be worked out: it can rely on the test.
  return test?.kind === "literal" && !test.value
    ? { when: test, value, spread }
    : part(simplify(value, known, unrolled), test, spread);
}

/** Stops at the first operand that decides, as those after it may rely on its not doing so. */
function simplifyJunction(expr: Expr & { kind: "and" | "or" }, inner: (expr: Expr) => Expr): Expr {
  const args: Expr[] = [];
  for (const arg of expr.args) {
    const simple = inner(arg);
    args.push(simple);
    if (simple.kind === "literal" && simple.value === (expr.kind === "or")) break;
  }
  return expr.kind === "and" ? and(args) : or(args);
}

/** The same value with fewer loops and lists. Inside a loop that is `unrolled`, no other is. */
export function simplify(expr: Expr, known: Known = new Map(), unrolled = false): Expr {
  const inner = (child: Expr): Expr => simplify(child, known, unrolled);
  switch (expr.kind) {
    case "literal":
      return expr;
    case "variable":
      return retype(known.get(expr.variable) ?? expr, expr.type);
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
      return op(expr.op, expr.type, ...expr.args.map(inner));
    case "compare":
      return compare(expr.op, inner(expr.left), inner(expr.right));
    case "and":
    case "or":
      return simplifyJunction(expr, inner);
    case "if": {
      const test = inner(expr.test);
      if (test.kind === "literal") return retype(inner(test.value ? expr.yes : expr.no), expr.type);
      return choose(test, inner(expr.yes), inner(expr.no), expr.type);
    }
    case "let": {
      const value = inner(expr.value);
      if (value.kind !== "literal") return { ...expr, value, body: inner(expr.body) };
      return retype(simplify(expr.body, new Map(known).set(expr.variable, value), unrolled), expr.type);
    }
    case "collect":
      return simplifyCollect(expr, known, unrolled);
    case "gather":
      return { ...expr, parts: expr.parts.map((one) => simplifyPart(one, known, unrolled)) };
    case "some":
      return { ...expr, list: inner(expr.list), test: inner(expr.test) };
    case "fold":
      return { ...expr, list: inner(expr.list), initial: inner(expr.initial), step: inner(expr.step) };
    case "label":
      return { ...expr, value: inner(expr.value) };
  }
}
