import { and, type Binding, bind, choose, hold, isLiteral, literal, not, or, TRUE, wrap } from "../compose/build.ts";
import { itemType, someItem } from "../compose/loops.ts";
import { nameFor } from "../compose/names.ts";
import { strict, takeApart } from "../compose/nulls.ts";
import type { Ast, Test, UnaryTests } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { BOOLEAN, isNothing, orNull, type Value } from "../ir/type.ts";
import { type Condition, comparison, equal, plainCondition } from "./compare.ts";
import { expecting } from "./expect.ts";
import { operand } from "./expression.ts";
import { commonFacts, type LazyFacts, lazyFacts, mergeFacts, noFacts } from "./facts.ts";
import { instanceOf } from "./instance.ts";
import { noteSoughtDates } from "./moment-text.ts";
import type { Operand, Scope } from "./scope.ts";

/** A boolean that may be null, as a condition. */
export function conditionOf(expr: Expr): Condition {
  if (!expr.type.nullable && !isNothing(expr.type)) return plainCondition(expr);
  const behind = conditionsBehind.get(expr);
  if (behind) return { ...plainCondition(behind.yes), no: behind.no, total: false };
  const bindings: Binding[] = [];
  const { absent, value } = takeApart(expr, bindings);
  const [yes, no] = [value, not(value)].map((test) => bind(bindings, and([not(absent), test]))) as [Expr, Expr];
  return { yes, no, total: false, ifYes: noFacts, ifNo: noFacts };
}

/** The condition that each three-valued boolean was made of, so that testing it does not work out both outcomes. */
const conditionsBehind = new WeakMap<Expr, Condition>();

export function valueOfCondition(condition: Condition): Expr {
  const { yes, no, total } = condition;
  if (total) return yes;
  const maybe = (value: boolean | null): Expr => literal(value, orNull(BOOLEAN));
  const value = choose(yes, wrap(TRUE), choose(no, maybe(false), maybe(null)));
  if (value.kind === "if") conditionsBehind.set(value, condition);
  return value;
}

export function negation({ yes, no, total, ifYes, ifNo }: Condition): Condition {
  return { yes: no, no: yes, total, ifYes: ifNo, ifNo: ifYes };
}

export function allOf(parts: readonly Condition[]): Condition {
  if (parts.length === 1 && parts[0]) return parts[0];
  return {
    yes: and(parts.map(({ yes }) => yes)),
    no: or(parts.map(({ no }) => no)),
    total: parts.every(({ total }) => total),
    ifYes: lazyFacts(() => mergeFacts(parts.map(({ ifYes }) => ifYes()))),
    ifNo: lazyFacts(() => commonFacts(parts.map(({ ifNo }) => ifNo()))),
  };
}

export function anyOf(parts: readonly Condition[]): Condition {
  return parts.length === 1 && parts[0] ? parts[0] : negation(allOf(parts.map(negation)));
}

function within(bindings: readonly Binding[], condition: Condition): Condition {
  return bindings.length === 0
    ? condition
    : { ...condition, yes: bind(bindings, condition.yes), no: bind(bindings, condition.no) };
}

/** Whether a list, which may be null, holds a value. */
export function membership(subject: Operand, list: Operand): Condition {
  noteSoughtDates(list, subject);
  const bindings: Binding[] = [];
  const held = { ...subject, expr: hold(bindings, subject.expr, nameFor(subject.expr)) };
  if (list.expr.kind === "literal" && Array.isArray(list.expr.value)) {
    const item = (value: Value): Operand => ({ ...list, text: "", expr: literal(value, itemType(list.expr)) });
    // Compared with the list's own type first, so that an empty list of the wrong type is refused too.
    someItem(list.expr, (one) => equal(held.expr, one, list.span));
    return within(bindings, anyOf(list.expr.value.map((value) => comparison("=", held, item(value)))));
  }
  const found = strict([list.expr], (items) => someItem(items, (item) => equal(held.expr, item, list.span)));
  return within(bindings, conditionOf(found));
}

function passes(subject: Operand, test: Test, scope: Scope): Condition {
  if (test.kind === "bounds")
    return allOf(test.bounds.map(({ op, value }) => comparison(op, subject, operand(value, scope))));
  if (test.kind === "condition") return condition(test.value, scope);
  const value = operand(test.value, scope);
  const [mine, theirs] = [subject.expr.type, value.expr.type];
  // A truth value can equal nothing in such a column, so it decides by itself, as in Camunda's engine.
  if (theirs.kind === "boolean" && mine.kind !== "boolean" && !isNothing(mine) && test.value.kind !== "constant")
    return conditionOf(value.expr);
  const depth = (type: typeof mine): number => (type.kind === "list" ? 1 + depth(type.item) : 0);
  return depth(theirs) > depth(mine) ? membership(subject, value) : comparison("=", subject, value);
}

/** `scope` already has `?` for the subject, which may be written many times. */
export function unaryTests(subject: Operand, { negated, tests }: UnaryTests, scope: Scope): Condition {
  if (tests.length === 0) return plainCondition(TRUE);
  const any = anyOf(tests.map((test) => passes(subject, test, scope)));
  return negated ? negation(any) : any;
}

/** An operand is narrowed by those before it only if they cannot be null, as a null does not short-circuit. */
function conjunction(args: readonly Ast[], outer: Scope, each: (condition: Condition) => Condition): Condition {
  let scope = outer;
  const parts = outer.context.faults.each(args, (arg) => {
    const part = each(condition(arg, scope));
    if (part.total) scope = scope.assume(part.ifYes());
    return part;
  });
  return each(allOf(parts));
}

function quantified(ast: Ast & { kind: "for" | "some" | "every" }, scope: Scope): Condition {
  const isEvery = ast.kind === "every";
  const search = (depth: number, inner: Scope): Expr => {
    const over = ast.over[depth];
    if (!over) {
      const { yes } = condition(ast.body, inner);
      const holds = scope.context.watch?.test(ast.body, inner, yes, "a quantifier") ?? yes;
      return isEvery ? not(holds) : holds;
    }
    const list = expecting(operand(over.value, inner), "list");
    const found = strict([list], (items) =>
      someItem(items, (item) => search(depth + 1, inner.bind(over.name, item)), over.name),
    );
    return depth === 0 ? found : conditionOf(found).yes;
  };
  const found = conditionOf(search(0, scope));
  return isEvery ? negation(found) : found;
}

/** The condition that `ast` is by its form, if it is one. */
export function logical(ast: Ast, scope: Scope): Condition | undefined {
  switch (ast.kind) {
    case "compare": {
      const [left, right] = scope.context.faults.each([ast.left, ast.right], (side) => operand(side, scope));
      const behind = ast.op === "=" && left && conditionsBehind.get(left.expr);
      if (behind && right && isLiteral(right.expr, true)) return plainCondition(behind.yes);
      return comparison(ast.op, left as Operand, right as Operand);
    }
    case "in": {
      const bindings: Binding[] = [];
      const subject = operand(ast.subject, scope);
      const expr = hold(bindings, subject.expr, nameFor(subject.expr));
      const result = unaryTests({ ...subject, expr }, { negated: false, tests: ast.tests }, scope.bind("?", expr));
      // Facts about `?` would be taken for those of a cell around this expression.
      const outward = (facts: LazyFacts): LazyFacts =>
        lazyFacts(() => new Map([...facts()].filter(([text]) => !text.includes("?"))));
      return within(bindings, { ...result, ifYes: outward(result.ifYes), ifNo: outward(result.ifNo) });
    }
    case "instance":
      return instanceOf(ast, scope);
    case "and":
      return conjunction(ast.args, scope, (part) => part);
    case "or":
      return conjunction(ast.args, scope, negation);
    case "some":
    case "every":
      return quantified(ast, scope);
    case "call":
      return ast.name === "not" && ast.args.length === 1 && ast.args[0]
        ? negation(condition(ast.args[0], scope))
        : undefined;
    default:
      return undefined;
  }
}

export function condition(ast: Ast, scope: Scope): Condition {
  return logical(ast, scope) ?? conditionOf(expecting(operand(ast, scope), "boolean"));
}
