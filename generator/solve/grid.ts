import { type Cuts, covers, intersect, meets, rank, stretches, unite, uniteAll } from "../cuts.ts";
import { meetsConstraints } from "../interpret/constraints.ts";
import { stepOf } from "../ir/constraints.ts";
import type { Row, Table, ValueSet } from "../ir/policy.ts";
import { isOrdered, isScalar, type Type, type Value } from "../ir/type.ts";
import { type Range, wholeSet } from "../ir/value-set.ts";
import { freshText } from "./conform.ts";
import { plainNumber, plainValue } from "./plain.ts";
import { RowIndex } from "./row-index.ts";

/** A set of classes for each column. */
export type Box = readonly Cuts<number>[];

/** A row as a box. Unless it is `exact`, some cell is no constant set, and the row matches only part of the box. */
export interface Placed {
  readonly row: Row;
  /** Its position in the order in which rows win. */
  readonly order: number;
  readonly box: Box;
  readonly exact: boolean;
}

/** A column's values, numbered in classes that no constant cell tells apart. Null is the last class. */
export class Axis {
  readonly type: Type;
  /** Of an ordered or boolean column: class i starts at `edges[i]`. */
  readonly edges: Float64Array;
  /** Of a text column: class i is `texts[i]`, and the class after them is every other text. */
  readonly texts: readonly string[];
  readonly nullClass: number;
  readonly whole: Cuts<number>;
  private readonly classes = new Map<string | number, number>();

  constructor(type: Type, sets: readonly ValueSet[]) {
    this.type = type;
    const all = isScalar(type) ? wholeSet(type) : undefined;
    const ranges = all?.kind === "ranges" ? all.ranges : [];
    const edges = new Set<number>();
    const texts = new Set(type.kind === "text" ? type.values : []);
    for (const set of all ? [all, ...sets] : []) {
      if (set.kind === "ranges")
        for (const range of set.ranges) for (const edge of this.edgesOf(range)) edges.add(edge);
      else if (type.kind === "text" && !type.values)
        for (const text of set.texts) if (meetsConstraints(type, text)) texts.add(text);
    }
    this.edges = Float64Array.from(edges).sort();
    this.texts = [...texts];
    (type.kind === "text" ? this.texts : Array.from(this.edges)).forEach((value, index) => {
      this.classes.set(value, index);
    });
    const counted = ranges.length > 0;
    this.nullClass = counted ? this.edges.length - 1 : texts.size + (type.kind === "text" && type.values ? 0 : 1);
    const values = counted ? this.rangeCuts(ranges) : [0, this.nullClass];
    this.whole = unite(values, type.nullable ? [this.nullClass, this.nullClass + 1] : []);
  }

  /** The first value in a range and the first after it. Where values come in steps, so do the edges. */
  private edgesOf([low, high]: Range): [number, number] {
    const step = stepOf(this.type);
    return [Math.ceil(low / step) * step + 0, (Math.floor(high / step) + 1) * step];
  }

  private rangeCuts(ranges: readonly Range[]): Cuts<number> {
    const cuts: number[] = [];
    for (const range of ranges) for (const edge of this.edgesOf(range)) cuts.push(this.classes.get(edge) as number);
    return cuts;
  }

  cutsOf(set: ValueSet): Cuts<number> {
    let cuts: Cuts<number>;
    if (set.kind === "ranges") cuts = this.rangeCuts(set.ranges);
    else {
      cuts = uniteAll(
        set.texts.map((text) => {
          const at = this.classes.get(text);
          return at === undefined ? [] : [at, at + 1];
        }),
      );
      if (set.except) cuts = [0, ...cuts, this.nullClass];
    }
    return intersect(set.withNull ? [...cuts, this.nullClass, this.nullClass + 1] : cuts, this.whole);
  }

  classOf(value: Value): number {
    if (value === null) return this.nullClass;
    if (typeof value === "string") return this.classes.get(value) ?? this.texts.length;
    return typeof value === "object" ? 0 : rank(this.edges, Number(value)) - 1;
  }

  /** A plain value from some classes: null only if there is no other. */
  example(cuts: Cuts<number>): Value {
    const { type } = this;
    const set = this.setOf(cuts);
    if (cuts[0] === this.nullClass) return null;
    if (set.kind === "texts") return set.except ? this.otherText() : (set.texts[0] as string);
    if (!isOrdered(type)) return isScalar(type) ? set.ranges[0]?.[0] === 1 : plainValue(type);
    return plainNumber(type, set.ranges);
  }

  /** A text that no cell mentions. */
  otherText(): string {
    const rules = this.type.kind === "text" ? this.type.rules : undefined;
    const fitting = rules && freshText(rules, (one) => this.classes.has(one), this.texts.length);
    if (fitting !== undefined) return fitting;
    let text = "example";
    for (let n = 2; this.classes.has(text); n++) text = `example${n}`;
    return text;
  }

  /** The values of some classes of a scalar column. */
  setOf(cuts: Cuts<number>): ValueSet {
    const withNull = (cuts.at(-1) ?? 0) > this.nullClass;
    const parts = stretches(withNull ? intersect(cuts, [0, this.nullClass]) : cuts);
    if (this.type.kind !== "text") {
      const ranges = parts.map(
        ([from, to]) => [this.edges[from] as number, (this.edges[to] as number) - stepOf(this.type)] as const,
      );
      return { kind: "ranges", withNull, ranges };
    }
    const texts = parts.flatMap(([from, to]) => this.texts.slice(from, to));
    const except = (parts.at(-1)?.[1] ?? 0) > this.texts.length;
    const inside = new Set(except ? texts : []);
    return { kind: "texts", withNull, except, texts: except ? this.texts.filter((text) => !inside.has(text)) : texts };
  }
}

export function boxesMeet(a: Box, b: Box): boolean {
  for (let d = 0; d < a.length; d++) if (!meets(a[d] as Cuts<number>, b[d] as Cuts<number>)) return false;
  return true;
}

export function boxCovers(outer: Box, inner: Box): boolean {
  for (let d = 0; d < outer.length; d++) if (!covers(outer[d] as Cuts<number>, inner[d] as Cuts<number>)) return false;
  return true;
}

export const boxIntersection = (a: Box, b: Box): Box => a.map((cuts, d) => intersect(cuts, b[d] as Cuts<number>));
export const isEmptyBox = (box: Box): boolean => box.some((cuts) => cuts.length === 0);

const MAX_REMEMBERED = 5_000_000;

/** A table's rows as boxes. */
export class Grid {
  readonly axes: readonly Axis[];
  readonly whole: Box;
  /** In the order in which they win. */
  readonly rows: readonly Placed[];
  private index: RowIndex | undefined;
  private readonly known: (readonly Placed[])[] = [];
  private remembered = 0;
  /** A bit for each row that is not yet known to lie within another. */
  private standing: Int32Array | undefined;

  constructor(table: Table) {
    this.axes = table.columns.map(({ variable }, d) => new Axis(variable.type, setsOf(table.rows, d)));
    this.whole = this.axes.map(({ whole }) => whole);
    this.rows = table.ranked.map((row, order) => place(row, order, this.axes));
  }

  /** The rows that meet a box, in order, among the first `count`. */
  meeting(box: Box, count = this.rows.length, among?: Int32Array): Placed[] {
    this.index ??= new RowIndex(this.rows, this.whole);
    return this.index.candidates(box, count, among).filter((placed) => boxesMeet(placed.box, box));
  }

  /**
   * Earlier rows that together match all that any earlier row matches in this row's box. A row that lies within
   * another is left out, so that a long run of tiers (`< 1`, `< 2`, ...) does not cost the square of its length.
   */
  rivals(placed: Placed): readonly Placed[] {
    const { known } = this;
    this.standing ??= new Int32Array((this.rows.length + 31) >> 5).fill(-1);
    const { standing } = this;
    const drop = ({ order }: Placed): void => {
      (standing[order >> 5] as number) &= ~(1 << order);
    };
    while (known.length <= placed.order && this.remembered < MAX_REMEMBERED) {
      const row = this.rows[known.length] as Placed;
      const rivals = this.meeting(row.box, row.order, standing);
      this.remembered += rivals.length;
      known.push(rivals);
      if (rivals.some((rival) => rival.exact && boxCovers(rival.box, row.box))) drop(row);
      else if (row.exact) for (const rival of rivals) if (boxCovers(row.box, rival.box)) drop(rival);
    }
    return known[placed.order] ?? this.meeting(placed.box, placed.order, standing);
  }
}

export function setsOf(rows: readonly Row[], column: number): ValueSet[] {
  return rows.map(({ cells }) => cells[column]?.set).filter((set) => set !== undefined);
}

/** `columns` says which of the row's cells each axis stands for, if not the one at its own position. */
export function place(row: Row, order: number, axes: readonly Axis[], columns?: readonly number[]): Placed {
  const box = axes.map((axis, d) => {
    const set = row.cells[columns?.[d] ?? d]?.set;
    return set ? axis.cutsOf(set) : axis.whole;
  });
  return { row, order, box, exact: row.cells.every(({ set, any }) => any || set) };
}

const grids = new WeakMap<Table, Grid>();

export function gridOf(table: Table): Grid {
  let grid = grids.get(table);
  if (!grid) {
    grid = new Grid(table);
    grids.set(table, grid);
  }
  return grid;
}
