import { type Cuts, covers } from "../cuts.ts";
import type { Cell, Row, Table, TableFunc } from "../ir/policy.ts";
import { isScalar } from "../ir/type.ts";
import { wholeSet } from "../ir/value-set.ts";
import { Budget } from "./budget.ts";
import { uncovered } from "./cover.ts";
import { type Axis, type Box, type Grid, gridOf, type Placed } from "./grid.ts";
import { FALSE, type Formula, TRUE } from "./logic.ts";
import type { Sym, Symbols } from "./symbols.ts";
import type { Term } from "./term.ts";

/** Larger tables have each row's formula made only when a search gets to it. */
const EAGER_ROWS = 40;
const COVER_STEPS_PER_ROW = 5000;

/** An ordering or equality between two numbers or times, met while `when` holds. */
export interface Probe {
  readonly when: Formula;
  readonly left: Term;
  readonly right: Term;
  readonly op: string;
}

/** A cell that is no constant set. */
export interface Test {
  readonly holds: Formula;
  readonly probes: readonly Probe[];
}

const complete = new WeakMap<Table, boolean>();

/** Whether the constant cells alone leave no gap. */
function isComplete(table: Table, grid: Grid): boolean {
  let known = complete.get(table);
  if (known === undefined) {
    const budget = new Budget(COVER_STEPS_PER_ROW * (1 + grid.rows.length));
    const rows = grid.meeting(grid.whole).filter(({ exact }) => exact);
    known = budget.attempt(budget.left, () => uncovered({ box: grid.whole, rows }, budget).next().done) === true;
    complete.set(table, known);
  }
  return known;
}

/** One use of a table, on particular symbolic values. */
export class Site {
  readonly func: TableFunc;
  readonly grid: Grid;
  readonly columns: readonly Sym[];
  readonly tests = new Map<Cell, Test>();
  /** What each row gives, unless it plainly never fires here. */
  readonly values = new Map<Row, Sym>();
  private readonly symbols: Symbols;
  private readonly key: string;
  private readonly matches: Formula[] = [];

  constructor(symbols: Symbols, func: TableFunc, columns: readonly Sym[], key: string) {
    this.symbols = symbols;
    this.func = func;
    this.grid = gridOf(func.body);
    this.columns = columns;
    this.key = key;
  }

  private lazily(name: string, build: () => Formula): Formula {
    if (this.grid.rows.length <= EAGER_ROWS) return build();
    let built: Formula | undefined;
    return this.symbols.logic.later(this.key + name, (holds) => {
      built ??= build();
      return holds ? built : built.not;
    });
  }

  /** The column is in one of these classes. */
  inClasses(column: number, cuts: Cuts<number>): Formula {
    const axis = this.grid.axes[column] as Axis;
    if (covers(cuts, axis.whole)) return TRUE;
    return this.symbols.member(this.columns[column] as Sym, axis.setOf(cuts));
  }

  inBox(box: Box): Formula {
    return this.symbols.logic.all(box.map((cuts, column) => this.inClasses(column, cuts)));
  }

  cell(row: Row, column: number): Formula {
    const cell = row.cells[column] as Cell;
    return cell.set
      ? this.symbols.member(this.columns[column] as Sym, cell.set)
      : (this.tests.get(cell)?.holds ?? TRUE);
  }

  match({ row, order }: Placed): Formula {
    this.matches[order] ??= this.lazily(`m${order}`, () =>
      this.symbols.logic.all(row.cells.map((_, column) => this.cell(row, column))),
    );
    return this.matches[order];
  }

  noneOf(rows: readonly Placed[]): Formula {
    return this.symbols.logic.all(rows.map((row) => this.match(row).not));
  }

  /** No row that comes before this one matches. Only meaningful where this one does. */
  unshadowed(placed: Placed): Formula {
    return this.lazily(`u${placed.order}`, () => this.noneOf(this.grid.rivals(placed)));
  }

  /** The row is the first that matches. */
  wins(placed: Placed): Formula {
    return this.symbols.logic.all([this.match(placed), this.unshadowed(placed)]);
  }

  noMatch(): Formula {
    return this.lazily("none", () => this.noneOf(this.grid.rows));
  }

  /** The same as `noMatch`, but plainly false if every value that the columns can have has a row. */
  gap(): Formula {
    if (!isComplete(this.func.body, this.grid)) return this.noMatch();
    // A column's type holds only where the table is reached. Elsewhere it may have any value.
    const { symbols } = this;
    const typed = this.grid.axes.map(({ type }, column) =>
      isScalar(type) ? symbols.member(this.columns[column] as Sym, wholeSet(type)) : TRUE,
    );
    const strays = symbols.logic.all(typed).not;
    return strays === FALSE ? FALSE : symbols.logic.all([strays, this.noMatch()]);
  }
}
