import type { Apply, Collect, Compare, Expr, Fold, Let, Loop, Part, Some, Variable } from "../ir/expr.ts";
import type { Cell, Document, Func, Row, Table, TableFunc } from "../ir/policy.ts";
import type { Value } from "../ir/type.ts";
import { visitCandidates } from "./candidates.ts";
import { unlessRepeated } from "./last-run.ts";
import { comparisonOf, operation } from "./ops.ts";

/** Evaluation adds to it. */
export type Scope = Map<Variable, Value>;

export interface Hooks {
  /** Called when a table has chosen its rows. `scope` holds its parameters and its columns' variables. */
  readonly onTable?: (func: TableFunc, scope: Scope, fired: readonly Row[]) => void;
  /** Called when a function has its value. `fired` is given if the function is a table. */
  readonly onResult?: (func: Func, args: readonly Value[], value: Value, fired?: readonly Row[]) => void;
  /** Called when a variable that the policy itself names gets its value. */
  readonly onNamed?: (variable: Variable, value: Value) => void;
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

/** An expression, made ready once to be evaluated many times. */
type Step = (scope: Scope, hooks: Hooks) => Value;

/** Binds the loop's variables to each item in turn, until `visit` returns true. */
function loopOf({ item, index, list }: Loop): (scope: Scope, hooks: Hooks, visit: () => boolean) => boolean {
  const items = stepOf(list);
  return (scope, hooks, visit) =>
    (items(scope, hooks) as readonly Value[]).some((value, position) => {
      hooks.onSteps?.(1);
      scope.set(item, value);
      if (index) scope.set(index, position);
      return visit();
    });
}

function adderOf({ when, value, spread }: Part): (into: Value[], scope: Scope, hooks: Hooks) => false {
  const [test, step] = [when && stepOf(when), stepOf(value)];
  return (into, scope, hooks) => {
    if (test && !test(scope, hooks)) return false;
    const result = step(scope, hooks);
    if (spread) {
      hooks.onSteps?.((result as readonly Value[]).length);
      for (const item of result as readonly Value[]) into.push(item);
    } else into.push(result);
    return false;
  };
}

function listOf(exprs: readonly Expr[]): (scope: Scope, hooks: Hooks) => Value[] {
  const steps = exprs.map(stepOf);
  return (scope, hooks) => steps.map((step) => step(scope, hooks));
}

function compareStep({ op, left, right }: Compare<Expr>): Step {
  const holds = comparisonOf(op, left.type);
  const one = stepOf(left);
  if (right.kind === "literal") return (scope, hooks) => holds(one(scope, hooks), right.value);
  const other = stepOf(right);
  return (scope, hooks) => holds(one(scope, hooks), other(scope, hooks));
}

/** The first test that gives `decisive` decides, and those after it are not evaluated. */
function junctionStep(tests: readonly Expr[], decisive: boolean): Step {
  const steps = tests.map(stepOf);
  return (scope, hooks) => {
    for (let at = 0; at < steps.length; at++) if ((steps[at] as Step)(scope, hooks) === decisive) return decisive;
    return !decisive;
  };
}

function opStep({ op, args, type }: Apply<Expr>): Step {
  const apply = operation(op, type, args[0]?.type ?? type);
  if (args.length > 1) {
    const operands = listOf(args);
    return (scope, hooks) => apply(operands(scope, hooks));
  }
  const operand = stepOf(args[0] as Expr);
  if (op !== "upTo" && op !== "sortIntegers") return (scope, hooks) => apply([operand(scope, hooks)]);
  return (scope, hooks) => {
    const made = apply([operand(scope, hooks)]) as readonly Value[];
    hooks.onSteps?.(made.length);
    return made;
  };
}

/** A decision that uses many others is a long chain of these. */
function letStep(first: Let): Step {
  const bindings: { readonly variable: Variable; readonly step: Step }[] = [];
  let rest: Expr = first;
  for (; rest.kind === "let"; rest = rest.body) bindings.push({ variable: rest.variable, step: stepOf(rest.value) });
  const body = stepOf(rest);
  return (scope, hooks) => {
    for (const { variable, step } of bindings) {
      const value = step(scope, hooks);
      scope.set(variable, value);
      if (variable.declared) hooks.onNamed?.(variable, value);
    }
    return body(scope, hooks);
  };
}

function loopStep(expr: Collect | Some | Fold): Step {
  const loop = loopOf(expr);
  switch (expr.kind) {
    case "collect": {
      const add = adderOf(expr.part);
      return (scope, hooks) => {
        const list: Value[] = [];
        loop(scope, hooks, () => add(list, scope, hooks));
        return list;
      };
    }
    case "some": {
      const test = stepOf(expr.test);
      return (scope, hooks) => loop(scope, hooks, () => test(scope, hooks) === true);
    }
    case "fold": {
      const [initial, step] = [stepOf(expr.initial), stepOf(expr.step)];
      return (scope, hooks) => {
        const totals: Value[] = [];
        scope.set(expr.total, initial(scope, hooks));
        loop(scope, hooks, () => {
          const total = step(scope, hooks);
          if (expr.running) totals.push(total);
          return !scope.set(expr.total, total);
        });
        return expr.running ? totals : (scope.get(expr.total) ?? null);
      };
    }
  }
}

/** The reference meaning of an expression. It uses no code of the lowering or of any target. */
function stepOf(expr: Expr): Step {
  switch (expr.kind) {
    case "literal": {
      const { value } = expr;
      return () => value;
    }
    case "variable": {
      const { variable } = expr;
      return (scope) => {
        const value = scope.get(variable);
        if (value === undefined) throw new Error(`${variable.name} has no value`);
        return value;
      };
    }
    case "field": {
      const [record, index] = [stepOf(expr.of), expr.index];
      return (scope, hooks) => (record(scope, hooks) as readonly Value[])[index] ?? null;
    }
    case "record":
    case "list":
      return listOf(expr.args);
    case "call": {
      const [func, args] = [expr.func, listOf(expr.args)];
      return (scope, hooks) => callFunc(func, args(scope, hooks), hooks);
    }
    case "op":
      return opStep(expr);
    case "compare":
      return compareStep(expr);
    case "and":
    case "or":
      return junctionStep(expr.args, expr.kind === "or");
    case "if": {
      const test = stepOf(expr.test);
      let yes: Step | undefined;
      let no: Step | undefined;
      return (scope, hooks) => {
        if (test(scope, hooks)) {
          yes ??= stepOf(expr.yes);
          return yes(scope, hooks);
        }
        no ??= stepOf(expr.no);
        return no(scope, hooks);
      };
    }
    case "document": {
      const [document, args] = [expr.document, listOf(expr.args)];
      return (scope, hooks) => {
        if (!hooks.readDocument) throw new Error(`${document.name} cannot be read here`);
        return hooks.readDocument(document, args(scope, hooks)[0] as string | undefined);
      };
    }
    case "let":
      return letStep(expr);
    case "gather": {
      const adders = expr.parts.map(adderOf);
      return (scope, hooks) => {
        const list: Value[] = [];
        for (const add of adders) add(list, scope, hooks);
        return list;
      };
    }
    case "collect":
    case "some":
    case "fold": {
      const run = loopStep(expr);
      // Whoever watches the tables has to see each time that one is consulted.
      return (scope, hooks) =>
        hooks.onTable || hooks.onResult || hooks.readDocument
          ? run(scope, hooks)
          : unlessRepeated(expr, scope, () => run(scope, hooks));
    }
    case "label":
      return stepOf(expr.value);
  }
}

const steps = new WeakMap<Expr, Step>();

export function evaluate(expr: Expr, scope: Scope, hooks: Hooks = NO_HOOKS): Value {
  if (expr.kind === "literal") return expr.value;
  let step = steps.get(expr);
  if (!step) {
    step = stepOf(expr);
    steps.set(expr, step);
  }
  return step(scope, hooks);
}

/** `scope` holds the table's parameters and its columns' variables. */
export function rowMatches(row: Row, scope: Scope, hooks: Hooks = NO_HOOKS): boolean {
  const { cells } = row;
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at] as Cell;
    if (!cell.any && !evaluate(cell.test, scope, hooks)) return false;
  }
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
