import { NULL } from "../compose/build.ts";
import { Fault, type Span, suggest } from "../diagnostic.ts";
import type { Ast } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { isNothing } from "../ir/type.ts";
import { wholeNumber } from "./access.ts";
import type { Builtin, Form } from "./builtins/builtin.ts";
import { merge } from "./builtins/contexts.ts";
import { BUILTINS } from "./builtins/index.ts";
import { flattenItems } from "./builtins/lists.ts";
import { formsFor, inOrder, itemSort, type Kind, parameterAt } from "./builtins/signature.ts";
import { expectSort, type Sort, sortOf } from "./expect.ts";
import { check, operand, operands } from "./expression.ts";
import type { Callable, Operand, Scope } from "./scope.ts";

type CallAst = Ast & { kind: "call" };

/** These also take a list that is written in place with items of several types. */
const OF_MIXED_ITEMS: ReadonlyMap<string, (items: readonly Operand[], span: Span) => Expr> = new Map([
  ["flatten", flattenItems],
  ["context merge", merge],
]);

/** What to do instead of calling a function that people look for. */
const INSTEAD: ReadonlyMap<string, string> = new Map([
  ["now", "make the time an input"],
  ["today", "make the time an input"],
  ["round", "write round half up(n, places), or decimal(n, places) to round half to even"],
  ["is defined", "write x != null"],
  ["hash", "write bucket(text, n) for a number from 0 to n - 1"],
]);

function checkNames(named: readonly { name: string; nameSpan: Span }[], parameters: readonly string[]): void {
  for (const [index, { name, nameSpan }] of named.entries()) {
    if (!parameters.includes(name))
      throw new Fault(nameSpan, `no parameter is named ${JSON.stringify(name)}`, suggest(name, parameters));
    if (named.findIndex((other) => other.name === name) < index)
      throw new Fault(nameSpan, `${JSON.stringify(name)} is given twice`, "remove one of them");
  }
}

/** Named arguments in the order of the parameters. One that is left out is null. */
export function byParameter(
  callee: Callable,
  named: readonly (Operand & { name: string; nameSpan: Span })[],
  span: Span,
): Operand[] {
  checkNames(named, callee.parameters);
  return callee.parameters.map(
    (parameter) => named.find(({ name }) => name === parameter) ?? { expr: NULL, span, text: "null" },
  );
}

function wrongCount({ name, args, span }: CallAst, arities: readonly Form["arity"][], help: string): Fault {
  const isOpen = arities.find(([, most]) => most === Infinity);
  const counts = arities.map(([least, most]) => (least === most ? `${least}` : `${least} to ${most}`));
  const count = isOpen ? `${isOpen[0]} or more` : [...new Set(counts)].join(" or ");
  return new Fault(span, `${name} takes ${count} argument${count === "1" ? "" : "s"}, not ${args.length}`, help);
}

function userCall(ast: CallAst, callee: Callable, scope: Scope): Expr {
  const { args, named, span } = ast;
  const { length } = callee.parameters;
  if (named.length > 0) {
    const given = named.map((one) => ({ ...operand(one.value, scope), name: one.name, nameSpan: one.span }));
    return callee.call(byParameter(callee, given, span), span);
  }
  if (args.length !== length) throw wrongCount(ast, [[length, length]], `they are ${callee.parameters.join(", ")}`);
  return callee.call(operands(args, scope), span);
}

/** The sorts that kinds allow, or undefined if the function decides that by itself. */
function sortsOf(kinds: readonly Kind[]): Sort[] | undefined {
  if (kinds.some((kind) => kind === "any" || kind === "same" || kind === "item")) return undefined;
  return [...new Set(kinds.map((kind) => (itemSort(kind) ? "list" : kind === "whole" ? "number" : (kind as Sort))))];
}

function fits({ expr: { type }, callee }: Operand, kinds: readonly Kind[]): boolean {
  if (callee || kinds.includes("function")) return callee !== undefined && kinds.includes("function");
  return isNothing(type) || (sortsOf(kinds)?.includes(sortOf(type)) ?? true);
}

/** An argument where a function may stand: a literal, or the name of one of the policy's. */
function functionOrValue(ast: Ast, scope: Scope): Operand {
  const { span, text } = ast;
  const inPlace = ast.kind === "function" && {
    parameters: ast.parameters,
    call: (args: readonly Operand[]): Expr =>
      check(
        ast.body,
        args.reduce((inner, { expr }, at) => inner.bind(ast.parameters[at] as string, expr), scope),
      ),
  };
  const callee = inPlace || (ast.kind === "name" && scope.context.functions.get(ast.name));
  return callee ? { expr: NULL, span, text, callee } : operand(ast, scope);
}

function checkArgument(arg: Operand, kinds: readonly Kind[]): Operand {
  if (kinds.includes("function")) {
    if (arg.callee?.parameters.length === 2) return arg;
    throw new Fault(arg.span, "expected a function of two parameters", "write one such as function(a, b) a < b");
  }
  const { type } = arg.expr;
  const sorts = sortsOf(kinds);
  const items = kinds.flatMap((kind) => itemSort(kind) ?? []);
  if (sorts) expectSort(type, arg.span, ...sorts);
  if (type.kind === "list" && items.length > 0) expectSort(type.item, arg.span, ...items);
  return sortOf(type) === "number" && kinds.includes("whole") ? { ...arg, expr: wholeNumber(arg) } : arg;
}

/** The forms that a call can mean, and its arguments by position. */
function resolve(ast: CallAst, builtin: Builtin): [Form[], readonly Ast[]] {
  const { name, args, named, span } = ast;
  const spellings = builtin.map(({ parameters }) => `${name}(${parameters.map((one) => one.name).join(", ")})`);
  const help = `write ${[...new Set(spellings)].join(" or ")}`;
  checkNames(
    named.map((one) => ({ name: one.name, nameSpan: one.span })),
    builtin.flatMap(({ parameters }) => parameters.map((one) => one.name)),
  );
  const forms = formsFor(
    builtin,
    args.length,
    named.map((one) => one.name),
  );
  const [first] = forms;
  if (!first && named.length > 0) throw new Fault(span, `${name} cannot be called with just these names`, help);
  if (!first)
    throw wrongCount(
      ast,
      builtin.map(({ arity }) => arity),
      help,
    );
  const absent: Ast = { kind: "constant", value: null, span, text: "null" };
  return [forms, named.length > 0 ? inOrder(first, named).map((one) => one?.value ?? absent) : args];
}

function builtinCall(ast: CallAst, builtin: Builtin, scope: Scope): Expr {
  const { name, span } = ast;
  const [forms, args] = resolve(ast, builtin);
  const [first] = args;
  const inPlace = first?.kind === "list" && first.items.length > 0 && OF_MIXED_ITEMS.get(name);
  if (inPlace) return inPlace(operands(first.items, scope), span);
  const takesFunction = (at: number): boolean => forms.some((form) => parameterAt(form, at).kinds.includes("function"));
  const given = scope.context.faults.each(args, (arg, at) =>
    (takesFunction(at) ? functionOrValue : operand)(arg, scope),
  );
  const fitting = forms.find((form) => given.every((arg, at) => fits(arg, parameterAt(form, at).kinds)));
  const form = fitting ?? (forms.at(-1) as Form);
  return form.check(
    given.map((arg, index) => checkArgument(arg, parameterAt(form, index).kinds)),
    span,
    scope.context,
  );
}

/** A call of one of the policy's functions, or else of a built-in. */
export function callOf(ast: CallAst, scope: Scope): Expr {
  const { name, span } = ast;
  const { functions } = scope.context;
  const callee = functions.get(name);
  if (callee) return userCall(ast, callee, scope);
  const builtin = BUILTINS.get(name);
  if (builtin) return builtinCall(ast, builtin, scope);
  const help = INSTEAD.get(name) ?? suggest(name, [...functions.keys(), ...BUILTINS.keys()]);
  throw new Fault(span, `the function ${JSON.stringify(name)} is not defined or supported`, help);
}
