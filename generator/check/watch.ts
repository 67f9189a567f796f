import {
  and,
  type Binding,
  bind,
  call,
  FALSE,
  field,
  hold,
  isNull,
  label,
  not,
  or,
  read,
  share,
  TRUE,
  unwrap,
} from "../compose/build.ts";
import { someItem } from "../compose/loops.ts";
import { placeKey, type Span } from "../diagnostic.ts";
import type { Ast, UnaryTests } from "../feel/ast.ts";
import { partsOf } from "../feel/walk.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Cell, Column, Func, Row, Table, TableFunc } from "../ir/policy.ts";
import { BOOLEAN, type Field, type Type } from "../ir/type.ts";
import { type Doubt, doubtsOf, doubtsOfCell, mentionsNull } from "./doubts.ts";
import { sortOf } from "./expect.ts";
import { OPTIONAL_PROPERTIES } from "./properties.ts";
import type { Operand, Scope } from "./scope.ts";

/** A place that has a beacon: a table with no rows, which is consulted when something happens there. */
interface Marked {
  readonly span: Span;
  readonly beacon: TableFunc;
}

/** Its beacon is consulted when it gives null on values that hold none. */
export interface Step extends Marked {
  /** As it is written. The aggregate of a table has no text. */
  readonly text: string | undefined;
}

/** A value that a test is on. Its beacon is consulted, with the value, when that is null and the test hangs on it. */
export interface Sink extends Marked {
  readonly decides: "a cell" | "a filter" | "an if" | "a quantifier" | "a sort" | "a replacement";
}

function beaconAt(span: Span, params: readonly Variable[]): TableFunc {
  const otherwise = { name: "", cells: [], results: [], value: TRUE, unreachable: false, note: undefined, span };
  const empty = { columns: [], outputs: [], rows: [], ranked: [], multi: undefined };
  const body: Table = { kind: "table", hit: "FIRST", ...empty, otherwise, span };
  return { name: "", description: undefined, params, result: BOOLEAN, body, span };
}

const fieldsOf = (type: Type): readonly Field[] =>
  type.kind === "record" && sortOf(type) === "record" ? type.fields : [];

function mayHoldNull(type: Type): boolean {
  if (type.nullable) return true;
  return "item" in type ? mayHoldNull(type.item) : fieldsOf(type).some((one) => mayHoldNull(one.type));
}

function holdsNull(expr: Expr): Expr {
  const { type } = expr;
  if (!mayHoldNull(type)) return FALSE;
  if (type.nullable) return or([isNull(expr), holdsNull(unwrap(expr))]);
  if (type.kind === "list") return someItem(expr, holdsNull);
  return or(fieldsOf(type).map((_, at) => holdsNull(field(expr, at))));
}

function isStep(ast: Ast, { context }: Scope): boolean {
  if (ast.kind === "call") return ast.name !== "not" && !context.functions.has(ast.name);
  if (ast.kind === "path") return OPTIONAL_PROPERTIES.includes(ast.name);
  return ast.kind === "arithmetic" || ast.kind === "filter";
}

/** Checks one expression by `work`, and notes whether it is a step that can give null. */
export function watched(ast: Ast, scope: Scope, work: () => Expr): Expr {
  const { context } = scope;
  const expr = context.watch ? context.watch.expression(ast, scope, work) : work();
  context.hasNullSteps ||= expr.type.nullable && isStep(ast, scope);
  return expr;
}

/**
 * Marks a policy, while it is checked for a second time, with where nulls are made and where they decide.
 * The marked policy gives the same answers. It is for the proof alone, and no code is generated from it.
 */
export class NullWatch {
  /** By the functions that stand for them, which take the step's result and then its operands. */
  readonly steps = new Map<Func, Step>();
  readonly sinks = new Map<Func, Sink>();
  private readonly stepAt = new Map<string, Step>();
  private readonly cells = new Map<Expr, readonly Doubt[]>();
  private readonly testedColumns = new Set<Variable>();
  private open: { ast: Ast; scope: Scope; bindings: Binding[]; operands: Expr[] } | undefined;
  /** While a test is checked again for its doubts, the tests within it have their marks already. */
  private repeating = false;

  /** A step's operands are worked out first, to tell their nulls from its own. */
  expression(ast: Ast, scope: Scope, work: () => Expr): Expr {
    const outer = this.open;
    const own = isStep(ast, scope) ? { ast, scope, bindings: [], operands: [] } : undefined;
    this.open = own;
    let expr = work();
    this.open = outer;
    if (own) expr = bind(own.bindings, this.step(expr, own.operands, ast.span, ast.text));
    if (!outer || !mayHoldNull(expr.type) || !partsOf(outer.ast).includes(ast)) return expr;
    // What sees more names than the step may read an item. A position in brackets does not.
    if (outer.scope !== scope && !(outer.ast.kind === "filter" && sortOf(expr.type) === "number")) return expr;
    const held = hold(outer.bindings, expr);
    outer.operands.push(held);
    return held;
  }

  private step(result: Expr, operands: readonly Expr[], span: Span, text?: string): Expr {
    if (!result.type.nullable || result.kind === "literal") return result;
    const place = placeKey(span);
    const step = this.stepAt.get(place) ?? { span, text, beacon: beaconAt(span, []) };
    this.stepAt.set(place, step);
    const params = [result, ...operands].map(({ type }) => ({ name: "value", type }));
    const [value, ...given] = params.map(read) as [Expr, ...Expr[]];
    const made = and([isNull(value), not(or(given.map(holdsNull))), call(step.beacon, [])]);
    const body = bind([{ variable: { name: "made", type: BOOLEAN }, value: made }], value);
    const func = { name: "", description: undefined, params, result: result.type, body, span };
    this.steps.set(func, step);
    return call(func, [result, ...operands]);
  }

  private again<T>(work: () => T): T {
    const outer = this.open;
    [this.repeating, this.open] = [true, undefined];
    const result = work();
    [this.repeating, this.open] = [false, outer];
    return result;
  }

  /** Consults the beacon of each doubt that stands, and is true. */
  private alarm(doubts: readonly Doubt[], decides: Sink["decides"]): Expr {
    const alarms = doubts.map(({ value, span, when }) => {
      const beacon = beaconAt(span, [{ name: "value", type: value.type }]);
      this.sinks.set(beacon, { span, beacon, decides });
      return or([not(when), share(value, "value", (held) => or([not(isNull(held)), call(beacon, [held])]))]);
    });
    return and(alarms);
  }

  /** `yes` is when `test` is true. The label tells the policy's own tests from those that pass a null on. */
  test(test: Ast, scope: Scope, yes: Expr, decides: Sink["decides"]): Expr {
    if (yes.kind === "literal") return yes;
    const doubts = this.repeating ? [] : this.again(() => doubtsOf(test, scope));
    return label(decides, and([this.alarm(doubts, decides), yes]));
  }

  /** The same for what a function gives, where a built-in takes that as a test. */
  outcome({ expr, text, span }: Operand, yesOf: (result: Expr) => Expr, decides: Sink["decides"]): Expr {
    if (!expr.type.nullable || this.repeating) return yesOf(expr);
    return share(expr, "outcome", (value) =>
      label(decides, and([this.alarm([{ value, text, span, when: TRUE }], decides), yesOf(value)])),
    );
  }

  /** `yes` is when the cell matches, and `subject` reads the column's variable. */
  cell(subject: Operand, tests: UnaryTests, scope: Scope, yes: Expr): void {
    if (subject.expr.kind === "variable" && mentionsNull(tests.tests)) this.testedColumns.add(subject.expr.variable);
    if (yes.kind !== "literal")
      this.cells.set(
        yes,
        this.again(() => doubtsOfCell(subject, tests.tests, scope)),
      );
  }

  /** Whether a column has to stay as it is, with no key, for the marks on its cells to hold. */
  follows({ variable }: Column): boolean {
    return variable.type.nullable;
  }

  /** The table with one more column, which no cell tests, to sound the alarms of its cells. */
  table(table: Table): Table {
    const { columns, ranked, otherwise, multi, span } = table;
    const doubts = ({ test }: Cell): Doubt[] =>
      (this.cells.get(test) ?? []).filter(
        ({ value }) => value.kind !== "variable" || !this.testedColumns.has(value.variable),
      );
    const aggregated = multi && { ...multi, aggregate: this.step(multi.aggregate, [read(multi.hits)], span) };
    if (!ranked.some(({ cells }) => cells.some((cell) => doubts(cell).length > 0)))
      return { ...table, multi: aggregated };

    const alarms = new Map<Expr, Expr>();
    const alarmOf = (cell: Cell): Expr => {
      const alarm = alarms.get(cell.test) ?? this.alarm(doubts(cell), "a cell");
      alarms.set(cell.test, alarm);
      return alarm;
    };
    const matches = ({ cells }: Row): Expr => and(cells.map(({ test }) => test));
    const mayMatch = (cell: Cell): Expr =>
      or([cell.test, ...doubts(cell).map(({ value, when }) => and([when, isNull(value)]))]);
    // False, so that it can stand among the rows' own tests.
    const sound = ({ cells }: Row): Expr => and([...cells.map(mayMatch), not(and(cells.map(alarmOf)))]);
    const inOrder = multi || table.hit === "FIRST" || table.hit === "PRIORITY";
    // Where order is no matter, a row that matches would have won whatever the null had been.
    const value = inOrder
      ? or(ranked.flatMap((row) => (multi ? [sound(row)] : [sound(row), matches(row)])))
      : or([...ranked.map((row) => and([matches(row), not(sound(row))])), ...(otherwise ? ranked.map(sound) : [])]);
    const column = { label: "", variable: { name: "alarm", type: BOOLEAN }, value, span };
    const any: Cell = { text: "-", test: TRUE, set: undefined, any: true, span };
    const longer = (row: Row): Row => ({ ...row, cells: [...row.cells, any] });
    const rows = ranked.map(longer);
    return {
      ...table,
      columns: [...columns, column],
      rows,
      ranked: rows,
      otherwise: otherwise && longer(otherwise),
      multi: aggregated,
    };
  }
}
