import {
  and,
  type Binding,
  bind,
  call,
  choose,
  compare,
  integer,
  isPlain,
  label,
  literal,
  op,
  part,
  read,
  share,
  someValue,
  TRUE,
} from "../compose/build.ts";
import type { Expr, Part } from "../ir/expr.ts";
import type { Cell, Column, Func, Row, Table, TableFunc } from "../ir/policy.ts";
import { isOrdered, isScalar, listType, numberType, type Type, type Value } from "../ir/type.ts";
import { intersectRanges, type Range } from "../ir/value-set.ts";
import { children, freeVariables } from "../ir/walk.ts";
import { type Axis, axisOf } from "./axis.ts";
import {
  type Box,
  boxAfter,
  covers,
  isEmpty,
  partition,
  type Region,
  rankAt,
  type Tree,
  type Wanted,
} from "./partition.ts";
import { simplify } from "./simplify.ts";

/** Up to this many rows are tried in order, as written. */
export const SMALL_TABLE = 16;
/** A subtree with more tests than this becomes a function, as compilers give up on very long ones. */
const MAX_WEIGHT = 160;

const MAX_POSITIONS_PER_ROW = 4;

const answerOf = (row: Row): Expr => label(row.name, row.value);

/** Whether a test compares with a plain number that no value of the other side's type goes past. */
function isIdleBound(test: Expr): boolean {
  if (test.kind !== "compare" || test.right.kind !== "literal" || test.right.name || !isOrdered(test.left.type))
    return false;
  const [{ min, max }, bound] = [test.left.type, test.right.value as number];
  return { "<": max < bound, "<=": max <= bound, ">": min > bound, ">=": min >= bound, "=": false, "!=": false }[
    test.op
  ];
}

/** A range's end that the column's own range ensures is left out. Engines inline only short functions. */
const cellTest = ({ test, set }: Cell): Expr =>
  set && test.kind === "and" ? and(test.args.filter((part) => !isIdleBound(part))) : test;
const testOf = (row: Row): Expr => and(row.cells.map(cellTest));

interface Case {
  /** What to work out first, if the cases before this one fail. */
  readonly needs?: readonly Binding[];
  readonly test: Expr;
  readonly value: Expr;
}

/** The value of the first case that holds. Without a fallback one of them must, so the last is not tested. */
function firstOf(cases: readonly Case[], fallback: Expr | undefined, type: Type): Expr {
  const last = fallback ?? cases.at(-1)?.value ?? literal(someValue(type), type);
  return (fallback ? cases : cases.slice(0, -1)).reduceRight((rest, { needs = [], test, value }): Expr => {
    const chosen = test.kind === "literal" && (test.value ? value : rest);
    return bind(needs, chosen || { kind: "if", type, test, yes: value, no: rest });
  }, last);
}

const gather = (type: Type, parts: readonly Part[]): Expr => ({ kind: "gather", type, parts });

interface Piece {
  readonly expr: Expr;
  readonly weight: number;
}

const rowsOfParts = new WeakMap<Func, readonly string[]>();

/** The first and the last row that a part of a tree names, after which that part is called. */
function rowsIn(whole: Expr): readonly string[] {
  const rows: string[] = [];
  const visit = (expr: Expr): void => {
    const ofPart = expr.kind === "call" && rowsOfParts.get(expr.func);
    if (expr.kind === "label") rows.push(expr.label);
    else if (ofPart) rows.push(...ofPart);
    else children(expr).forEach(visit);
  };
  visit(whole);
  return rows.toSpliced(1, Math.max(0, rows.length - 2));
}

/** Writes a proven table as a search tree. */
class TreeWriter {
  readonly bindings: Binding[] = [];
  private readonly func: TableFunc;
  private readonly table: Table;
  private readonly wanted: Wanted;
  private readonly axes: readonly { readonly axis: Axis; readonly column: number }[];
  /** A row's rank; the number of rows stands for none. */
  private readonly rankType: Type;
  private readonly rowType: Type;
  private picker: ((rank: Expr) => Expr) | undefined;

  constructor(func: TableFunc, rowType: Type) {
    const table = func.body;
    this.func = func;
    this.table = table;
    this.rowType = rowType;
    this.wanted = table.multi ? "all" : table.hit === "UNIQUE" || table.hit === "ANY" ? "any" : "best";
    this.rankType = numberType(0, table.ranked.length);
    this.axes = table.columns.flatMap((column, index) => {
      const sets = table.ranked.flatMap(({ cells }) => cells[index]?.set ?? []);
      return sets.length > 0 ? [{ axis: axisOf(column, sets, this.bindings), column: index }] : [];
    });
  }

  /** The winning row's value, or for a multi-hit table the list of the matching rows' values. */
  write(): Expr {
    const regions = this.table.ranked.map(({ cells }, rank) => ({
      rank,
      ranges: this.axes.map(({ axis, column }) => cells[column]?.set && axis.rangesOf(cells[column].set)),
      plain: cells.every(({ any, set }) => any || set),
    }));
    const possible = regions.filter(({ ranges }) => ranges.every((one) => one?.length !== 0));
    const tree = partition(
      possible,
      this.axes.map(({ axis }) => axis.whole),
      this.wanted,
    );
    if (this.wanted !== "all") return this.indexed(tree, possible) ?? this.answer(tree).expr;
    const ranks = this.allRanks(tree).expr;
    const item = { name: "row", type: this.rankType };
    const type = listType(this.rowType, regions.length);
    return {
      kind: "collect",
      type,
      item,
      index: undefined,
      list: op("sortIntegers", ranks.type, ranks),
      part: part(this.pick(read(item))),
    };
  }

  /** A table on one dense column, such as a price list, needs no search: the value's position gives the row. */
  private indexed(tree: Tree, regions: readonly Region[]): Expr | undefined {
    const [only, second] = this.axes;
    const key = only?.axis.key;
    if (!key || second || regions.some(({ plain }) => !plain)) return undefined;
    const [low, high] = only.axis.whole;
    if (high - low >= regions.length * MAX_POSITIONS_PER_ROW) return undefined;
    const ranks = Array.from({ length: high - low + 1 }, (_, at) => rankAt(tree, low + at));
    // A position without a row is one that the proof rules out, unless `otherwise` takes it.
    const spare = this.table.otherwise ? this.table.ranked.length : 0;
    const found = ranks.map((rank) => rank ?? spare);
    const index =
      low === 0 ? key : op(low < 0 ? "add" : "subtract", numberType(0, high - low), key, integer(Math.abs(low)));
    const results = isScalar(this.rowType) && this.constantResults();
    if (results)
      return this.itemOf(
        "results",
        found.map((rank) => results[rank] as Value),
        this.rowType,
      )(index);
    return this.pick(this.itemOf("rows", found, this.rankType)(index));
  }

  /** Reads from a constant list, which is named after the table. */
  private itemOf(words: string, values: readonly Value[], type: Type): (index: Expr) => Expr {
    const all = { ...literal(values, listType(type, values.length)), name: `${this.func.name} ${words}` };
    return (index) => op("at", type, all, index);
  }

  /** The rows that can answer, by rank. */
  private answering(): readonly Row[] {
    const { ranked, otherwise, multi } = this.table;
    return otherwise && !multi ? [...ranked, otherwise] : ranked;
  }

  private constantResults(): Value[] | undefined {
    const values = this.answering().map(({ value }) => value);
    return values.every((value) => value.kind === "literal") ? values.map(({ value }) => value) : undefined;
  }

  private outlined(expr: Expr, weight: number): Piece {
    if (weight <= MAX_WEIGHT) return { expr, weight };
    const params = freeVariables([expr]);
    const rows = rowsIn(expr);
    const name = `${this.func.name} ${rows.join(" to ")}`;
    const func = { name, description: undefined, params, result: expr.type, body: expr, span: this.func.span };
    rowsOfParts.set(func, rows);
    return { expr: call(func, params.map(read)), weight: 1 };
  }

  /** What is left to test of a row inside a box. */
  private remaining({ rank, ranges }: Region, box: Box): Expr {
    const inBox = this.axes.map(({ axis }, index) => {
      const own = ranges[index];
      const known = box[index] as Range;
      return !own || covers(own, known) ? TRUE : axis.test(intersectRanges(own, [known]), known);
    });
    const others = (this.table.ranked[rank] as Row).cells.filter(({ set }) => !set).map(({ test }) => test);
    return and(inBox.concat(others));
  }

  private cut(tree: Tree & { kind: "cut" }, type: Type, side: (tree: Tree) => Piece): Piece {
    const known = tree.box[tree.axis] as Range;
    // A side with no rows goes first, where it reads as a guard.
    const [taken, first, second]: [Range, Tree, Tree] = isEmpty(tree.above)
      ? [[tree.at, known[1]], tree.above, tree.below]
      : [[known[0], tree.at - 1], tree.below, tree.above];
    const test = (this.axes[tree.axis] as { axis: Axis }).axis.test([taken], known);
    const [yes, no] = [side(first), side(second)];
    return this.outlined({ kind: "if", type, test, yes: yes.expr, no: no.expr }, yes.weight + no.weight + 1);
  }

  private leaf(expr: Expr, { regions }: Tree & { kind: "rows" }): Piece {
    return { expr, weight: 1 + regions.length * 3 };
  }

  private answer(tree: Tree): Piece {
    const { ranked, otherwise } = this.table;
    if (tree.kind === "cut") {
      // Without `otherwise`, the proof rules out a side that has no rows.
      const sides = [tree.below, tree.above].filter((side) => otherwise || !isEmpty(side));
      return sides.length === 1
        ? this.answer(sides[0] as Tree)
        : this.cut(tree, this.rowType, (side) => this.answer(side));
    }
    if (tree.kind === "rows") {
      let { box } = tree;
      const cases = tree.regions.map((region) => {
        const test = this.remaining(region, box);
        box = boxAfter(region, box);
        return { test, value: answerOf(ranked[region.rank] as Row) };
      });
      return this.leaf(firstOf(cases, otherwise && answerOf(otherwise), this.rowType), tree);
    }
    const { expr, weight } = this.bestRank(tree, literal(ranked.length, this.rankType));
    return this.outlined(
      share(expr, "row", (rank) => this.pick(rank)),
      weight + 1,
    );
  }

  /** The best rank that matches, or `best` if none beats it. */
  private bestRank(tree: Tree, best: Expr): Piece {
    const { rankType } = this;
    if (tree.kind === "cut") return this.cut(tree, rankType, (side) => this.bestRank(side, best));
    if (tree.kind === "rows") {
      const cases = tree.regions.map((region) => {
        const { name } = this.table.ranked[region.rank] as Row;
        const beats = this.wanted === "best" ? compare(">", best, integer(region.rank)) : TRUE;
        return { test: and([beats, this.remaining(region, tree.box)]), value: label(name, integer(region.rank)) };
      });
      return this.leaf(firstOf(cases, best, rankType), tree);
    }
    const first = this.bestRank(tree.first, best);
    const variable = { name: "best", type: rankType };
    const second = this.bestRank(tree.second, read(variable));
    const settled = compare(
      "<",
      read(variable),
      integer(this.wanted === "best" ? tree.secondBest : this.table.ranked.length),
    );
    const expr = bind([{ variable, value: first.expr }], choose(settled, read(variable), second.expr, rankType));
    return this.outlined(expr, first.weight + second.weight + 1);
  }

  private allRanks(tree: Tree): Piece {
    const type = listType(this.rankType, this.table.ranked.length);
    if (tree.kind === "cut") return this.cut(tree, type, (side) => this.allRanks(side));
    if (tree.kind === "rows") {
      const name = (rank: number): string => (this.table.ranked[rank] as Row).name;
      const parts = tree.regions.map((region) =>
        part(label(name(region.rank), integer(region.rank)), this.remaining(region, tree.box)),
      );
      return this.leaf(gather(type, parts), tree);
    }
    const pieces = [this.allRanks(tree.first), this.allRanks(tree.second)];
    const weight = pieces.reduce((total, piece) => total + piece.weight, 1);
    return this.outlined(
      gather(
        type,
        pieces.map(({ expr }) => part(expr, undefined, true)),
      ),
      weight,
    );
  }

  /** The value of the row with this rank: from a list if all are constants, and else from a search of its own. */
  private pick(rank: Expr): Expr {
    this.picker ??= this.makePicker();
    return this.picker(rank);
  }

  private makePicker(): (rank: Expr) => Expr {
    const results = this.constantResults();
    if (results) return this.itemOf("results", results, this.rowType);
    const rows = this.answering();
    const variable = { name: "row", type: this.rankType };
    const search = (from: number, to: number): Piece => {
      if (to - from === 1) return { expr: answerOf(rows[from] as Row), weight: 2 };
      const middle = (from + to) >> 1;
      const [low, high] = [search(from, middle), search(middle, to)];
      const test = compare("<", read(variable), integer(middle));
      return this.outlined(
        { kind: "if", type: this.rowType, test, yes: low.expr, no: high.expr },
        low.weight + high.weight + 1,
      );
    };
    const { expr } = this.outlined(search(0, rows.length).expr, Infinity);
    return (rank) => bind([{ variable, value: rank }], expr);
  }
}

const costsNothing = ({ value }: Column): boolean =>
  isPlain(value) || (value.kind === "op" && value.op === "size" && value.args.every(isPlain));

/**
 * The rows as written. A single-hit table works out a column when the first row that tests it is reached, unless that
 * costs nothing: then it stands above the rows, which stay together.
 */
function inOrder({ columns, ranked, otherwise, multi }: Table, rowType: Type): Expr {
  if (multi)
    return bind(
      columns,
      gather(
        multi.hits.type,
        ranked.map((row) => part(answerOf(row), testOf(row))),
      ),
    );
  const cases = ranked.map((row) => {
    const needs = columns.filter(
      (column, at) => !costsNothing(column) && ranked.find(({ cells }) => !cells[at]?.any) === row,
    );
    return { needs, test: testOf(row), value: answerOf(row) };
  });
  return bind(columns.filter(costsNothing), firstOf(cases, otherwise && answerOf(otherwise), rowType));
}

/** A table's function as an expression. It relies on the proof: where no row could match, any answer may come. */
export function lowerTable(func: TableFunc): Expr {
  const table = func.body;
  const { multi, otherwise } = table;
  const rowType = multi?.hits.type.kind === "list" ? multi.hits.type.item : func.result;
  const writer = table.ranked.length > SMALL_TABLE ? new TreeWriter(func, rowType) : undefined;
  let result = writer
    ? bind([...table.columns, ...writer.bindings], writer.write())
    : simplify(inOrder(table, rowType));
  if (multi) {
    const { type } = multi.hits;
    const isEmpty = (hits: Expr): Expr =>
      compare("=", op("size", numberType(0, table.ranked.length), hits), integer(0));
    const hits = otherwise
      ? share(result, "matches", (found) =>
          choose(isEmpty(found), gather(type, [part(answerOf(otherwise))]), found, type),
        )
      : result;
    result = bind([{ variable: multi.hits, value: hits }], multi.aggregate);
  }
  return result;
}
