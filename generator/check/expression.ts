import { type Binding, bind, choose, FALSE, holdAs, makeRecord, NULL, TRUE, text } from "../compose/build.ts";
import { strict } from "../compose/nulls.ts";
import { Fault } from "../diagnostic.ts";
import type { Ast, Named } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { expectModestExpr } from "../ir/size.ts";
import type { Type } from "../ir/type.ts";
import { noteWritten } from "../ir/written.ts";
import { filter, member } from "./access.ts";
import { arithmetic } from "./arithmetic.ts";
import { callOf } from "./calls.ts";
import { condition, logical, valueOfCondition } from "./condition.ts";
import { branch, fitTo, makeList } from "./convert.ts";
import { expecting } from "./expect.ts";
import { narrow } from "./facts.ts";
import { forLoop } from "./for-loop.ts";
import { temporalLiteral } from "./moment-text.ts";
import { negate, numberLiteral } from "./numbers.ts";
import { countedRange } from "./ranges.ts";
import type { Operand, Scope } from "./scope.ts";
import { watched } from "./watch.ts";

/** Type-checks an expression, and spells out its nulls and decimals. Throws a Fault. */
export function check(ast: Ast, scope: Scope): Expr {
  const expr = watched(ast, scope, () => checkBare(ast, scope));
  expectModestExpr(expr, ast.span);
  const narrowed = scope.facts.size === 0 ? expr : narrow(expr, scope.facts.get(ast.text));
  return scope.isGlobal ? noteWritten(narrowed, ast.text) : narrowed;
}

export function operand(ast: Ast, scope: Scope): Operand {
  return { expr: check(ast, scope), span: ast.span, text: ast.text };
}

/** As a value of a declared type, which is carried into branches so that each is rounded and proven by itself. */
export function checkAs(ast: Ast, scope: Scope, declared: Type | undefined): Expr {
  if (!declared) return check(ast, scope);
  if (ast.kind === "if") {
    const [test, yes, no] = branches(ast, scope, (side, inner) => checkAs(side, inner, declared));
    return choose(test, yes, no, declared);
  }
  return fitTo(check(ast, scope), declared, ast.span);
}

export function operands(asts: readonly Ast[], scope: Scope): Operand[] {
  return scope.context.faults.each(asts, (ast) => operand(ast, scope));
}

function binary(ast: Ast & { kind: "arithmetic" }, scope: Scope): Expr {
  const [left, right] = operands([ast.left, ast.right], scope) as [Operand, Operand];
  return arithmetic(ast.op, left.expr, right.expr, ast.span);
}

function branches(ast: Ast & { kind: "if" }, scope: Scope, side: (ast: Ast, scope: Scope) => Expr): [Expr, Expr, Expr] {
  const { yes, total, ifYes, ifNo } = condition(ast.test, scope);
  const sides = [() => side(ast.yes, scope.assume(ifYes())), () => side(ast.no, total ? scope.assume(ifNo()) : scope)];
  const test = scope.context.watch?.test(ast.test, scope, yes, "an if") ?? yes;
  return [test, ...(scope.context.faults.each(sides, (checked) => checked()) as [Expr, Expr])];
}

function context(entries: readonly Named[], outer: Scope): Expr {
  const bindings: Binding[] = [];
  const fields = new Map<string, Expr>();
  let scope = outer;
  for (const { name, span, value } of entries) {
    if (fields.has(name))
      throw new Fault(span, `${JSON.stringify(name)} is given twice`, "remove or rename one of them");
    const held = holdAs(bindings, check(value, scope), name);
    fields.set(name, held);
    scope = scope.bind(name, held);
  }
  return bind(bindings, makeRecord([...fields]));
}

function checkBare(ast: Ast, scope: Scope): Expr {
  switch (ast.kind) {
    case "number":
      return numberLiteral(ast.digits, ast.span);
    case "constant":
      return typeof ast.value === "string" ? text(ast.value) : ast.value === null ? NULL : ast.value ? TRUE : FALSE;
    case "temporal":
      return temporalLiteral(ast.value, ["date", "time", "instant", "duration", "months"], ast.span);
    case "name":
      return scope.resolve(ast);
    case "list":
      return makeList(operands(ast.items, scope));
    case "context":
      return context(ast.entries, scope);
    case "path":
      return member(check(ast.of, scope), ast.name, ast.nameSpan);
    case "filter":
      return filter(ast, scope);
    case "negate":
      return strict([expecting(operand(ast.of, scope), "number", "duration", "months")], negate);
    case "arithmetic":
      return binary(ast, scope);
    case "if":
      return branch(...branches(ast, scope, check), ast.yes.span, ast.no.span);
    case "range":
      return countedRange(ast, scope);
    case "function":
      throw new Fault(
        ast.span,
        "a function literal stands only in a call of sort or list replace",
        "define it under `functions:`",
      );
    case "for":
      return forLoop(ast, 0, scope);
    default: {
      const test = logical(ast, scope);
      return test ? valueOfCondition(test) : callOf(ast as Ast & { kind: "call" }, scope);
    }
  }
}
