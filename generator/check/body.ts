import { type Binding, bind, call, holdAs, makeRecord, read } from "../compose/build.ts";
import { AlreadyReported, Fault, type Span, suggest } from "../diagnostic.ts";
import { parseExpression } from "../feel/parser.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Func, Table, TableFunc } from "../ir/policy.ts";
import { child, type Member, members, type Node, snippetOf, textOf } from "../ir/tree.ts";
import type { Type } from "../ir/type.ts";
import { freeVariables, tableExprs } from "../ir/walk.ts";
import { noteEntry } from "../ir/written.ts";
import { withAliases } from "./aliases.ts";
import { byParameter } from "./calls.ts";
import { fitTo } from "./convert.ts";
import { checkAs } from "./expression.ts";
import type { Scope } from "./scope.ts";
import { withSheetRead } from "./sheet.ts";
import { type CheckedTable, checkTable } from "./table.ts";

const KINDS = ["expression", "table", "context", "invoke"] as const;

export function checkExpression(node: Node, scope: Scope, declared?: Type): Expr {
  const source = snippetOf(node);
  if (source.text.trim() === "") throw new Fault(node.span, "this is empty", "write an expression, or null");
  return checkAs(parseExpression(source, scope.context.known), scope, declared);
}

function tableInputs(table: Table): Variable[] {
  const own = new Set([...table.columns.map(({ variable }) => variable), table.multi?.hits]);
  return freeVariables(tableExprs(table)).filter((variable) => !own.has(variable));
}

function makeFunc(
  owner: Member,
  checked: Expr | CheckedTable,
  scope: Scope,
  defines?: Func["defines"],
  params?: readonly Variable[],
): Func {
  const head = { name: owner.name, description: textOf(child(owner.node, "description")), span: owner.span, defines };
  if ("kind" in checked)
    return { ...head, params: params ?? freeVariables([checked]), result: checked.type, body: checked };
  const { table, result } = checked;
  const func: TableFunc = { ...head, params: params ?? tableInputs(table), result, body: table };
  scope.context.tables.push(func);
  return func;
}

/** A table within a larger body becomes a function of the variables that it reads. */
function asExpr(owner: Member, checked: Expr | CheckedTable, scope: Scope): Expr {
  if ("kind" in checked) return checked;
  const func = makeFunc(owner, checked, scope);
  return call(func, func.params.map(read));
}

function checkInner(owner: Member, inner: Member, scope: Scope, declared?: Type): Expr {
  const named = { ...inner, name: `${owner.name}.${inner.name}` };
  refuseParameters(inner.node);
  return asExpr(named, checkBody(named, scope, declared), scope);
}

export function refuseParameters(node: Node): void {
  const parameters = child(node, "parameters");
  if (parameters) throw new Fault(parameters.span, "only a function has parameters", "move this under functions:");
}

function checkContext(owner: Member, outer: Scope, declared: Type | undefined): Expr {
  const bindings: Binding[] = [];
  let scope = outer;
  const entries = outer.context.faults.attempt(() =>
    outer.context.faults.each(members(child(owner.node, "context")), (entry): [string, Expr] => {
      const before = scope;
      scope = before.bind(entry.name, () => {
        throw new AlreadyReported();
      });
      const value = checkInner(owner, entry, before);
      const held = holdAs(bindings, value, entry.name);
      if (held !== value && held.kind === "variable") noteEntry(held.variable, `${owner.name}.${entry.name}`);
      scope = before.bind(entry.name, held);
      return [entry.name, held];
    }),
  );
  const result = members(owner.node).find(({ name }) => name === "result");
  const value = result && checkInner(owner, result, scope, child(result.node, "type") ? undefined : declared);
  if (!entries) throw new AlreadyReported();
  return bind(bindings, value ?? makeRecord(entries));
}

function checkInvocation(owner: Member, target: Node, scope: Scope): Expr {
  const { functions, faults } = scope.context;
  const name = textOf(target) ?? "";
  const callee = functions.get(name);
  if (!callee)
    throw new Fault(target.span, `no function is named ${JSON.stringify(name)}`, suggest(name, functions.keys()));
  const args = faults.each(members(child(owner.node, "with")), (arg) => {
    const span: Span = arg.node.span;
    return { expr: checkInner(owner, arg, scope), span, text: "", name: arg.name, nameSpan: arg.span };
  });
  return callee.call(byParameter(callee, args, target.span), target.span);
}

function checkValue(owner: Member, scope: Scope, inherited?: Type): Expr | CheckedTable {
  const { node } = owner;
  if (node.kind !== "map") return checkExpression(node, scope, inherited);
  const [kind, second] = KINDS.filter((key) => child(node, key));
  if (!kind || second) {
    const found = second ? `both ${kind} and ${second}` : "no body";
    throw new Fault(owner.span, `${JSON.stringify(owner.name)} has ${found}`, `give it one of ${KINDS.join(", ")}`);
  }
  const typeNode = child(node, "type");
  const declared = typeNode ? scope.context.schema.reference(typeNode) : inherited;
  const source = child(node, kind) as Node;
  if (kind === "expression") return checkExpression(source, scope, declared);
  const checked =
    kind === "table"
      ? withAliases(node, scope, (inner) => checkTable(withSheetRead(owner, inner, declared), inner, declared))
      : kind === "context"
        ? checkContext(owner, scope, declared)
        : checkInvocation(owner, source, scope);
  if (!declared || ("result" in checked && checked.result === declared)) return checked;
  return fitTo(asExpr(owner, checked, scope), declared, (typeNode ?? source).span);
}

function checkBody(owner: Member, scope: Scope, inherited?: Type): Expr | CheckedTable {
  const checked = checkValue(owner, scope, inherited);
  scope.context.onType?.(owner.span, "kind" in checked ? checked.type : checked.result);
  return checked;
}

/** A decision's or function's body as a function of `params`, or else of whichever variables it reads. */
export function checkFunc(owner: Member, scope: Scope, params?: readonly Variable[]): Func {
  return makeFunc(owner, checkBody(owner, scope), scope, params ? "function" : "decision", params);
}
