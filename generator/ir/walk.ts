import type { Expr, Let, Part, Variable } from "./expr.ts";
import type { Table } from "./policy.ts";

const partExprs = ({ when, value }: Part): Expr[] => (when ? [when, value] : [value]);

const NO_CHILDREN: readonly Expr[] = [];

export function children(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "literal":
    case "variable":
      return NO_CHILDREN;
    case "field":
      return [expr.of];
    case "record":
    case "list":
    case "call":
    case "op":
    case "and":
    case "or":
    case "document":
      return expr.args;
    case "compare":
      return [expr.left, expr.right];
    case "if":
      return [expr.test, expr.yes, expr.no];
    case "let":
      return [expr.value, expr.body];
    case "collect":
      return [expr.list, ...partExprs(expr.part)];
    case "gather":
      return expr.parts.flatMap(partExprs);
    case "some":
      return [expr.list, expr.test];
    case "fold":
      return [expr.list, expr.initial, expr.step];
    case "label":
      return [expr.value];
  }
}

/** `expr` with `change` of each child, called in the order of `children`. It is the same object if none changes. */
export function mapChildren(expr: Expr, change: (child: Expr) => Expr): Expr {
  const before = children(expr);
  let after: Expr[] | undefined;
  for (let at = 0; at < before.length; at++) {
    const child = change(before[at] as Expr);
    if (child === before[at]) continue;
    after ??= before.slice();
    after[at] = child;
  }
  return after ? withChildren(expr, after) : expr;
}

function withChildren(expr: Expr, after: readonly Expr[]): Expr {
  let taken = 0;
  const next = (): Expr => after[taken++] as Expr;
  const nextPart = ({ when, spread }: Part): Part => ({ when: when && next(), value: next(), spread });
  switch (expr.kind) {
    case "literal":
    case "variable":
      return expr;
    case "field":
      return { ...expr, of: next() };
    case "compare":
      return { ...expr, left: next(), right: next() };
    case "if":
      return { ...expr, test: next(), yes: next(), no: next() };
    case "let":
      return { ...expr, value: next(), body: next() };
    case "collect":
      return { ...expr, list: next(), part: nextPart(expr.part) };
    case "gather":
      return { ...expr, parts: expr.parts.map(nextPart) };
    case "some":
      return { ...expr, list: next(), test: next() };
    case "fold":
      return { ...expr, list: next(), initial: next(), step: next() };
    case "label":
      return { ...expr, value: next() };
    default:
      return { ...expr, args: after };
  }
}

/** Visits each expression, and then those within it. A chain of `let` may be longer than the call stack is deep. */
export function visitAll(start: Expr, visit: (expr: Expr) => void): void {
  let expr = start;
  for (; expr.kind === "let"; expr = expr.body) {
    visit(expr);
    visitAll(expr.value, visit);
  }
  visit(expr);
  const inner = children(expr);
  for (let at = 0; at < inner.length; at++) visitAll(inner[at] as Expr, visit);
}

/** `start` with `change` of each expression but a `let`, from the innermost outward. */
export function rewriteAll(start: Expr, change: (expr: Expr) => Expr): Expr {
  const chain: Let[] = [];
  let expr = start;
  for (; expr.kind === "let"; expr = expr.body) chain.push(expr);
  return chain.reduceRight<Expr>(
    (body, binding) => ({ ...binding, value: rewriteAll(binding.value, change), body }),
    change(mapChildren(expr, (child) => rewriteAll(child, change))),
  );
}

/** Each expression of a table. */
export function tableExprs(table: Table): Expr[] {
  const rows = table.otherwise ? [...table.rows, table.otherwise] : table.rows;
  return [
    ...table.columns.map(({ value }) => value),
    ...rows.flatMap(({ cells, value }) => [...cells.map(({ test }) => test), value]),
    ...(table.multi ? [table.multi.aggregate] : []),
  ];
}

/** The variables that are read but not bound, in the order of their first use. */
export function freeVariables(exprs: readonly Expr[]): Variable[] {
  const read = new Set<Variable>();
  const bound = new Set<Variable | undefined>();
  const visit = (expr: Expr): void => {
    const { kind } = expr;
    if (kind === "variable") read.add(expr.variable);
    if (kind === "let") bound.add(expr.variable);
    if (kind === "fold") bound.add(expr.total);
    if (kind === "fold" || kind === "collect" || kind === "some") bound.add(expr.item).add(expr.index);
  };
  for (const expr of exprs) visitAll(expr, visit);
  return [...read].filter((variable) => !bound.has(variable));
}
