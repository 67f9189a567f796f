import type { Collect, Expr, Fold, Loop, Part, Some, Variable } from "../ir/expr.ts";
import type { Document, Func, Row, Table, TableFunc } from "../ir/policy.ts";
import type { Value } from "../ir/type.ts";
import { visitCandidates } from "./candidates.ts";
import { unlessRepeated } from "./last-run.ts";
import { applyComparison, applyOp } from "./ops.ts";

/** Evaluation adds to it. */
export type Scope = Map<Variable, Value>;

export interface Hooks {
  /** Called when a table has chosen its rows. `scope` holds its parameters and its columns' variables. */
  readonly onTable?: (func: TableFunc, scope: Scope, fired: readonly Row[]) => void;
  /** Called when a function has its value. `fired` is given if the function is a table. */
  readonly onResult?: (func: Func, args: readonly Value[], value: Value, fired?: readonly Row[]) => void;
  /** Told of each call, each item that a loop visits, and the items that a step makes or copies. */
  readonly onSteps?: (count: number) => void;
  readonly readDocument?: (document: Document, key: string | undefined) => Value;
}

const NO_HOOKS: Hooks = {};

/** No row of a single-hit table matched, which a proven table rules out. */
export class GapError extends Error {
  constructor(func: Func) {
    super(`no row of ${func.name} matches this input; \`policygen check\` shows the gap`);
  }
}

/** Binds the loop's variables to each item in turn, until `visit` returns true. */
function loop({ item, index, list }: Loop, scope: Scope, hooks: Hooks, visit: () => boolean): boolean {
  return (evaluate(list, scope, hooks) as readonly Value[]).some((value, position) => {
    hooks.onSteps?.(1);
    scope.set(item, value);
    if (index) scope.set(index, position);
    return visit();
  });
}

function addPart(into: Value[], { when, value, spread }: Part, scope: Scope, hooks: Hooks): false {
  if (when && !evaluate(when, scope, hooks)) return false;
  const result = evaluate(value, scope, hooks);
  if (spread) hooks.onSteps?.((result as readonly Value[]).length);
  for (const item of spread ? (result as readonly Value[]) : [result]) into.push(item);
  return false;
}

/** The reference meaning of an expression. It shares no code with the lowering or with any target. */
export function evaluate(expr: Expr, scope: Scope, hooks: Hooks = NO_HOOKS): Value {
  switch (expr.kind) {
    case "literal":
      return expr.value;
    case "variable": {
      const value = scope.get(expr.variable);
      if (value === undefined) throw new Error(`${expr.variable.name} has no value`);
      return value;
    }
    case "field":
      return (evaluate(expr.of, scope, hooks) as readonly Value[])[expr.index] ?? null;
    case "record":
    case "list":
      return evaluateAll(expr.args, scope, hooks);
    case "call":
      return callFunc(expr.func, evaluateAll(expr.args, scope, hooks), hooks);
    case "op": {
      const value = applyOp(expr.op, evaluateAll(expr.args, scope, hooks), expr.type, (expr.args[0] ?? expr).type);
      if (expr.op === "upTo" || expr.op === "sortIntegers") hooks.onSteps?.((value as readonly Value[]).length);
      return value;
    }
    case "compare":
      return applyComparison(expr.op, evaluate(expr.left, scope, hooks), evaluate(expr.right, scope, hooks));
    case "and":
      for (const arg of expr.args) if (!evaluate(arg, scope, hooks)) return false;
      return true;
    case "or":
      for (const arg of expr.args) if (evaluate(arg, scope, hooks)) return true;
      return false;
    case "if":
      return evaluate(evaluate(expr.test, scope, hooks) ? expr.yes : expr.no, scope, hooks);
    case "document":
      if (!hooks.readDocument) throw new Error(`${expr.document.name} cannot be read here`);
      return hooks.readDocument(expr.document, evaluateAll(expr.args, scope, hooks)[0] as string | undefined);
    case "let": {
      // A decision that uses many others is a long chain of these.
      let rest: Expr = expr;
      for (; rest.kind === "let"; rest = rest.body) scope.set(rest.variable, evaluate(rest.value, scope, hooks));
      return evaluate(rest, scope, hooks);
    }
    case "gather": {
      const list: Value[] = [];
      for (const part of expr.parts) addPart(list, part, scope, hooks);
      return list;
    }
    case "collect":
    case "some":
    case "fold":
      // Whoever watches the tables has to see each time that one is consulted.
      if (hooks.onTable || hooks.onResult || hooks.readDocument) return evaluateLoop(expr, scope, hooks);
      return unlessRepeated(expr, scope, () => evaluateLoop(expr, scope, hooks));
    case "label":
      return evaluate(expr.value, scope, hooks);
  }
}

function evaluateLoop(expr: Collect | Some | Fold, scope: Scope, hooks: Hooks): Value {
  switch (expr.kind) {
    case "collect": {
      const list: Value[] = [];
      loop(expr, scope, hooks, () => addPart(list, expr.part, scope, hooks));
      return list;
    }
    case "some":
      return loop(expr, scope, hooks, () => evaluate(expr.test, scope, hooks) === true);
    case "fold": {
      const totals: Value[] = [];
      scope.set(expr.total, evaluate(expr.initial, scope, hooks));
      loop(expr, scope, hooks, () => {
        const total = evaluate(expr.step, scope, hooks);
        if (expr.running) totals.push(total);
        return !scope.set(expr.total, total);
      });
      return expr.running ? totals : (scope.get(expr.total) ?? null);
    }
  }
}

function evaluateAll(exprs: readonly Expr[], scope: Scope, hooks: Hooks): Value[] {
  return exprs.map((expr) => evaluate(expr, scope, hooks));
}

/** `scope` holds the table's parameters and its columns' variables. */
export function rowMatches(row: Row, scope: Scope, hooks: Hooks = NO_HOOKS): boolean {
  for (const cell of row.cells) if (!cell.any && !evaluate(cell.test, scope, hooks)) return false;
  return true;
}

/** Binds the columns' variables in `scope`, and returns the rows that fire: none if there is a gap. */
export function firingRows(table: Table, scope: Scope, hooks: Hooks = NO_HOOKS): Row[] {
  const values = table.columns.map(({ variable, value }) => {
    const result = evaluate(value, scope, hooks);
    scope.set(variable, result);
    return result;
  });
  const fired: Row[] = [];
  visitCandidates(table, values, (row) => rowMatches(row, scope, hooks) && fired.push(row) > 0 && !table.multi);
  return fired.length === 0 && table.otherwise ? [table.otherwise] : fired;
}

export function bindParameters(func: Func, args: readonly Value[]): Scope {
  const scope: Scope = new Map();
  for (let at = 0; at < func.params.length; at++) scope.set(func.params[at] as Variable, args[at] ?? null);
  return scope;
}

/** Throws GapError on a table that has not been proven. */
export function callFunc(func: Func, args: readonly Value[], hooks: Hooks = NO_HOOKS): Value {
  hooks.onSteps?.(1);
  const scope = bindParameters(func, args);
  const { body } = func;
  if (body.kind !== "table") {
    const value = evaluate(body, scope, hooks);
    hooks.onResult?.(func, args, value);
    return value;
  }
  const fired = firingRows(body, scope, hooks);
  hooks.onTable?.(func as TableFunc, scope, fired);
  const hits = fired.map((row) => evaluate(row.value, scope, hooks));
  const value = body.multi ? evaluate(body.multi.aggregate, scope.set(body.multi.hits, hits), hooks) : hits[0];
  if (value === undefined) throw new GapError(func);
  hooks.onResult?.(func, args, value, fired);
  return value;
}
