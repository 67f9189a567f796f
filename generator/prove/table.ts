import { isDeepStrictEqual } from "node:util";
import type { Cuts } from "../cuts.ts";
import { evaluate, rowMatches } from "../interpret/evaluate.ts";
import type { Expr } from "../ir/expr.ts";
import type { Cell, Row, TableFunc } from "../ir/policy.ts";
import type { Budget } from "../solve/budget.ts";
import { mergeBoxes, type Piece, uncovered } from "../solve/cover.ts";
import { type Box, boxCovers, boxIntersection, type Grid, gridOf, isEmptyBox, type Placed } from "../solve/grid.ts";
import { same } from "../solve/lists.ts";
import { FALSE, type Formula, TRUE } from "../solve/logic.ts";
import type { Site } from "../solve/site.ts";
import type { Verdict } from "../solve/solver.ts";
import type { Direct } from "./direct.ts";
import type { Accept, Explorer, Witness } from "./explorer.ts";

export interface Gap {
  readonly witness: Witness;
  /** Column values around it that no row matches, if constant cells alone show that. */
  readonly box: Box | undefined;
}

export interface Overlap {
  readonly first: Row;
  readonly second: Row;
  /** Undefined if it could not be decided. */
  readonly witness: Witness | undefined;
}

/** Why a row never fires: another takes its inputs, one cell matches nothing, or its cells never match together. */
export type Cause = { readonly taken: Witness } | { readonly cell: Cell } | "cells" | "unknown";

export const MAX_GAPS = 5;
export const MAX_OVERLAPS = 20;
const PIECES_MERGED = 256;
const ROW_STEPS = 3_000_000;

/** The steps that each of the three proofs may take. */
const stepsFor = (rows: number): number => 20_000_000 + 10_000 * rows;

/** Answers the proof's questions about one table. Constant cells are settled as boxes, and the rest by the solver. */
export class TableProver {
  readonly grid: Grid;
  readonly table: TableFunc;
  private readonly explorer: Explorer;
  private readonly budget: Budget;
  private readonly direct: Direct | undefined;
  private readonly ordered: boolean;

  constructor(table: TableFunc, explorer: Explorer) {
    this.table = table;
    this.explorer = explorer;
    this.budget = explorer.solver.budget;
    this.grid = gridOf(table.body);
    this.direct = explorer.direct(table);
    this.ordered = table.body.hit === "FIRST" || table.body.hit === "PRIORITY";
  }

  /** An input on which the columns are in the piece's box, its rows do not match, and `matching` do. */
  private find(
    { box, rows }: Piece,
    matching: readonly Placed[],
    accept: Accept,
    also?: (site: Site) => Formula,
  ): Verdict<Witness> {
    if (this.direct && rows.length === 0 && !also && matching.every(({ exact }) => exact)) {
      const args = this.direct.argsFor(this.grid.axes.map((axis, column) => axis.example(box[column] as Cuts<number>)));
      const found = this.explorer.confirm({ root: this.direct.root, args }, this.table, accept);
      return found ? { found } : "unknown";
    }
    const { logic } = this.explorer.solver;
    const goal = (site: Site): Formula =>
      logic.all([site.inBox(box), ...matching.map((row) => site.match(row)), site.noneOf(rows), also?.(site) ?? TRUE]);
    return this.explorer.find(this.table, goal, accept);
  }

  /** Some inputs that no row but `otherwise` matches. `decided` is false if there may be one though none is listed. */
  gaps(): { found: Gap[]; decided: boolean } {
    const found: Gap[] = [];
    const accept: Accept = (_, [fired]) => fired === this.table.body.otherwise;
    const decided = this.budget.attempt(stepsFor(this.grid.rows.length), () => {
      let sure = true;
      const ask = (piece: Piece): void => {
        const verdict = found.length < MAX_GAPS ? this.find(piece, [], accept) : "none";
        if (typeof verdict === "object")
          found.push({ witness: verdict.found, box: piece.rows.length === 0 ? piece.box : undefined });
        sure &&= verdict !== "unknown";
      };
      const boxes: Box[] = [];
      const flush = (): void => {
        for (const box of mergeBoxes(boxes.splice(0))) ask({ box, rows: [] });
      };
      const { whole } = this.grid;
      for (const piece of uncovered({ box: whole, rows: this.grid.meeting(whole) }, this.budget)) {
        if (piece.rows.length > 0) ask(piece);
        else if (boxes.push(piece.box) === PIECES_MERGED) flush();
        if (found.length >= MAX_GAPS) break;
      }
      flush();
      return sure;
    });
    return { found, decided: decided === true || found.length > 0 };
  }

  /** Pairs of rows that the hit policy forbids. `decided` is false if some pairs were never looked at. */
  overlaps(): { found: Overlap[]; decided: boolean } {
    const { hit, rows } = this.table.body;
    const found: Overlap[] = [];
    const answers = hit === "ANY" ? this.grid.rows.map(({ row }) => constantKey(row.value)) : [];
    const alike = hit === "ANY" && answers.every((answer) => answer !== undefined && answer === answers[0]);
    if ((hit !== "UNIQUE" && hit !== "ANY") || alike) return { found, decided: true };
    const decided = this.budget.attempt(stepsFor(rows.length), () => {
      for (const second of this.grid.rows) {
        const answer = answers[second.order];
        for (const first of this.grid.meeting(second.box, second.order)) {
          this.budget.spend(1);
          if (answer !== undefined && answer === answers[first.order]) continue;
          const verdict = this.clash(
            first,
            second,
            hit === "ANY" && (answer === undefined || answers[first.order] === undefined),
          );
          if (verdict === "none") continue;
          found.push({
            first: first.row,
            second: second.row,
            witness: verdict === "unknown" ? undefined : verdict.found,
          });
          if (found.length === MAX_OVERLAPS) return true;
          // One partner is enough to send someone to this row.
          if (verdict !== "unknown") break;
        }
      }
      return true;
    });
    return { found, decided: decided === true };
  }

  private clash(first: Placed, second: Placed, mayAgree: boolean): Verdict<Witness> {
    const [a, b] = [first.row, second.row];
    const accept: Accept = (scope) =>
      rowMatches(a, scope) &&
      rowMatches(b, scope) &&
      !(mayAgree && isDeepStrictEqual(evaluate(a.value, scope), evaluate(b.value, scope)));
    const differ = ({ values }: Site): Formula => {
      const [x, y] = [values.get(a), values.get(b)];
      return x && y ? same(this.explorer.solver.symbols, x, y, [a.value.type, b.value.type]).not : FALSE;
    };
    const piece = { box: boxIntersection(first.box, second.box), rows: [] };
    return this.find(piece, [first, second], accept, mayAgree ? differ : undefined);
  }

  /** For each row, in the order in which they win: whether it can fire. Undefined where that is not decided. */
  liveness(): (boolean | undefined)[] {
    const { rows } = this.grid;
    const alive: (boolean | undefined)[] = rows.map(() => undefined);
    const judge = (placed: Placed): boolean | undefined => {
      if (isEmptyBox(placed.box)) return false;
      if (this.explorer.firings.has(placed.row)) return true;
      const start = this.claim(placed);
      this.budget.spend(start.rows.length);
      if (this.direct && placed.exact && hasFreeCorner(start)) return true;
      let known: boolean | undefined = false;
      for (const piece of uncovered(start, this.budget)) {
        if (this.direct && placed.exact && piece.rows.length === 0) return true;
        const verdict = this.find(piece, [placed], this.fires(placed.row));
        if (typeof verdict === "object") return true;
        if (verdict === "unknown") known = undefined;
      }
      return known;
    };
    this.budget.attempt(stepsFor(rows.length), () => {
      for (const placed of rows) {
        this.budget.spend(1);
        alive[placed.order] = this.budget.attempt(ROW_STEPS, () => judge(placed));
      }
    });
    return alive;
  }

  /** A row's box with the rows that beat it there. */
  private claim(placed: Placed): Piece {
    return { box: placed.box, rows: this.ordered ? this.grid.rivals(placed) : [] };
  }

  private fires(row: Row): Accept {
    return (scope, fired) => (this.ordered ? fired[0] === row : rowMatches(row, scope));
  }

  /** An input on which a row fires. */
  firing(placed: Placed): Witness | undefined {
    return this.budget.attempt(ROW_STEPS, () => {
      for (const piece of uncovered(this.claim(placed), this.budget)) {
        const verdict = this.find(piece, [placed], this.fires(placed.row));
        if (typeof verdict === "object") return verdict.found;
      }
      return undefined;
    });
  }

  /** The same, for a row that the proof passed with no search, and so with no input. */
  plainFiring(placed: Placed): Witness | undefined {
    return this.direct && placed.exact ? this.firing(placed) : undefined;
  }

  /** For a row that is known never to fire. */
  causeOfDeath(placed: Placed): Cause {
    const { row, box } = placed;
    const empty = row.cells[box.findIndex((cuts) => cuts.length === 0)];
    if (empty) return { cell: empty };
    const verdict = this.find({ box, rows: [] }, [placed], (scope) => rowMatches(row, scope));
    if (verdict !== "none") return verdict === "unknown" ? verdict : { taken: verdict.found };
    const { solver } = this.explorer;
    const uses = this.explorer.uses(this.table) ?? [];
    const cell = row.cells.find(
      ({ any }, column) =>
        !any && uses.every(({ site, when }) => solver.refutes(() => solver.logic.all([site.cell(row, column), when]))),
    );
    return cell ? { cell } : "cells";
  }
}

/** Most rows that fire do so at their lowest or highest corner, which is quick to check. */
function hasFreeCorner({ box, rows }: Piece): boolean {
  if (rows.length === 0) return true;
  return [0, 1].some((high) => {
    const corner = box.map((cuts) =>
      high ? [(cuts.at(-1) as number) - 1, cuts.at(-1) as number] : [cuts[0] as number, (cuts[0] as number) + 1],
    );
    return !rows.some((row) => boxCovers(row.box, corner));
  });
}

/** Text that is equal for equal constants of one type; undefined for anything that has to be worked out. */
export function constantKey(expr: Expr): string | undefined {
  if (expr.kind === "literal")
    return JSON.stringify(expr.value, (_, value) =>
      value instanceof Map ? [...value].sort() : typeof value === "bigint" ? `${value}` : value,
    );
  if (expr.kind === "op" && expr.op === "wrap") return constantKey(expr.args[0] as Expr);
  if (expr.kind !== "record" && expr.kind !== "list") return undefined;
  const parts = expr.args.map(constantKey);
  return parts.includes(undefined) ? undefined : `[${parts}]`;
}
