import { and, not, TRUE } from "../compose/build.ts";
import type { Span } from "../diagnostic.ts";
import type { Ast, Test } from "../feel/ast.ts";
import { partsOf, testOperands } from "../feel/walk.ts";
import type { Expr } from "../ir/expr.ts";
import { condition, negation } from "./condition.ts";
import { operand } from "./expression.ts";
import type { Operand, Scope } from "./scope.ts";

/** A value that a test hangs on where `when` holds, which may be null, and which the test does not compare with null. */
export interface Doubt {
  readonly value: Expr;
  readonly text: string;
  readonly span: Span;
  readonly when: Expr;
}

const isNullConstant = (ast: Ast): boolean => ast.kind === "constant" && ast.value === null;

/** Text in which spacing is no matter. */
export const unspaced = (text: string): string => text.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1");

/** What an expression compares with null, anywhere in it. */
function comparedWithNull(ast: Ast): string[] {
  if (ast.kind === "instance") return [unspaced(ast.of.text)];
  const sides = ast.kind === "compare" ? [ast.left, ast.right] : [];
  const own = ast.kind === "in" && mentionsNull(ast.tests) ? [ast.subject] : sides.some(isNullConstant) ? sides : [];
  return [...own.map(({ text }) => unspaced(text)), ...partsOf(ast).flatMap(comparedWithNull)];
}

/** Whether tests compare their subject with null. */
export function mentionsNull(tests: readonly Test[]): boolean {
  return tests.flatMap(testOperands).some((ast) => isNullConstant(ast) || comparedWithNull(ast).includes("?"));
}

function doubt({ expr, text, span }: Operand): Doubt[] {
  return expr.type.nullable && expr.kind !== "literal" ? [{ value: expr, text, span, when: TRUE }] : [];
}

function untested(doubts: readonly Doubt[], asts: readonly Ast[]): Doubt[] {
  const tested = new Set(doubts.length > 0 ? asts.flatMap(comparedWithNull) : []);
  return doubts.filter(({ text }) => !tested.has(unspaced(text)));
}

/** An operand counts only where no other settles the whole. Those after it may rely on it unless it can be null. */
function ofJunction(ast: Ast & { kind: "and" | "or" }, outer: Scope): Doubt[] {
  let scope = outer;
  const parts = ast.args.map((arg) => {
    const own = condition(arg, scope);
    const { no, total, ifYes } = ast.kind === "and" ? own : negation(own);
    const part = { leavesOpen: not(no), total, doubts: ofTest(arg, scope) };
    if (total) scope = scope.assume(ifYes());
    return part;
  });
  return parts.flatMap((part, at) => {
    const others = part.total ? parts.slice(0, at) : parts.toSpliced(at, 1);
    return part.doubts.map((one) => ({ ...one, when: and([...others.map(({ leavesOpen }) => leavesOpen), one.when]) }));
  });
}

function ofTests(subject: Operand, tests: readonly Test[], scope: Scope): Doubt[] {
  const isCompared = tests.some(({ kind }) => kind !== "condition") && !mentionsNull(tests);
  const others = tests.flatMap((test) =>
    test.kind === "condition"
      ? ofTest(test.value, scope)
      : testOperands(test).flatMap((ast) => doubt(operand(ast, scope))),
  );
  return [...(isCompared ? doubt(subject) : []), ...others];
}

function ofTest(ast: Ast, scope: Scope): Doubt[] {
  if (ast.kind === "and" || ast.kind === "or") return ofJunction(ast, scope);
  if (ast.kind === "call" && ast.name === "not" && ast.args[0]) return ofTest(ast.args[0], scope);
  if (ast.kind === "in") {
    const subject = operand(ast.subject, scope);
    return ofTests(subject, ast.tests, scope.bind("?", subject.expr));
  }
  if (ast.kind !== "compare") return doubt(operand(ast, scope));
  // `x = true` is how FEEL says that null is to count as false.
  const sides = [ast.left, ast.right];
  const isExplicit = sides.some((side) => side.kind === "constant" && typeof side.value !== "string");
  return isExplicit ? [] : sides.flatMap((side) => doubt(operand(side, scope)));
}

export function doubtsOf(test: Ast, scope: Scope): Doubt[] {
  return untested(ofTest(test, scope), [test]);
}

/** `scope` has `?` for the subject. */
export function doubtsOfCell(subject: Operand, tests: readonly Test[], scope: Scope): Doubt[] {
  return untested(ofTests(subject, tests, scope), tests.flatMap(testOperands));
}
