import type { Cuts } from "../cuts.ts";
import { encode, isObject } from "../interpret/codec.ts";
import { evaluate } from "../interpret/evaluate.ts";
import type { Column, Row, TableFunc } from "../ir/policy.ts";
import { notNull, shapeOf, type Type, type Value } from "../ir/type.ts";
import { columnPaths, inputFor, put } from "../prove/direct.ts";
import { constantKey } from "../prove/table.ts";
import { mergeBoxes, type Piece, split, stepsFor } from "../solve/cover.ts";
import { Axis, type Box, boxCovers, boxesMeet, type Placed, place, setsOf } from "../solve/grid.ts";
import { same } from "../solve/lists.ts";
import { TRUE } from "../solve/logic.ts";
import { plainValue } from "../solve/plain.ts";
import type { Site } from "../solve/site.ts";
import type { Sym } from "../solve/symbols.ts";
import { conditionOn } from "./conditions.ts";
import { type Region, type Regions, solvedRegions } from "./cubes.ts";
import { spell } from "./fingerprint.ts";
import { commonType } from "./inputs.ts";
import type { Pair } from "./pair.ts";

/** A row of the old (0) or the new (1) table. Rows with one `print` match the same inputs and give the same. */
interface Sided extends Placed {
  readonly side: 0 | 1;
  readonly print: number;
  readonly answer: number;
}

interface JointColumn {
  readonly name: string;
  /** Within the pair's inputs. */
  readonly path: readonly number[];
  readonly axis: Axis;
  /** As one of the tables has it. */
  readonly column: Column;
  /** Its position in each table, or -1. */
  readonly at: readonly [number, number];
}

const STEPS = 100_000_000;
const MAX_PIECES = 200_000;
/** Many boxes may yet merge into one region. */
const PIECES_PER_REGION = 400;

/** JSON that does not depend on the order of keys. */
const sortedJson = (json: unknown): string =>
  JSON.stringify(json, (_, value) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );

function jointColumns(pair: Pair, tables: readonly [TableFunc, TableFunc]): JointColumn[] | undefined {
  const paths = tables.map((table, side) =>
    columnPaths(table, pair.decisions[side])?.map(({ names }) => JSON.stringify(names)),
  );
  const [old, now] = paths;
  if (!old || !now) return undefined;
  const columns: JointColumn[] = [];
  for (const key of new Set([...old, ...now])) {
    const names = JSON.parse(key) as string[];
    let type: Type = { kind: "record", nullable: false, closed: false, fields: pair.inputs };
    const path = names.map((name) => {
      const fields = type.kind === "record" ? type.fields : [];
      const at = fields.findIndex((field) => field.name === name);
      type = fields[at]?.type ?? type;
      return at;
    });
    const at = [old.indexOf(key), now.indexOf(key)] as const;
    const sides = tables.flatMap(({ body }, side) => body.columns[at[side] as number] ?? []);
    const [column, other = column] = sides as [Column, ...Column[]];
    // A column that is tested through a key has the key's values, and both versions need the same key.
    const values = column.exact ? commonType(column.variable.type, other.variable.type) : type;
    const isAlike = ({ variable, exact }: Column): boolean =>
      values !== undefined && !exact === !column.exact && shapeOf(notNull(variable.type)) === shapeOf(notNull(values));
    if (!values || !sides.every(isAlike)) return undefined;
    const sets = tables.flatMap(({ body }, side) => setsOf(body.rows, at[side] as number));
    columns.push({ name: names.join("."), path, at, column, axis: new Axis(values, sets) });
  }
  return columns;
}

/** Compares two tables of constant cells over plain inputs, box by box. It passes over all that no edit touches. */
class TableDiff {
  private readonly pair: Pair;
  private readonly tables: readonly [TableFunc, TableFunc];
  private readonly columns: readonly JointColumn[];
  private readonly rows: readonly (readonly Sided[])[];
  private readonly fallbacks: readonly (Sided | undefined)[];
  private readonly whole: Box;
  /** Answers that do not depend on the input. */
  private readonly constants = new Set<number>();
  private readonly plain: readonly Value[];

  constructor(pair: Pair, tables: readonly [TableFunc, TableFunc], columns: readonly JointColumn[]) {
    this.pair = pair;
    this.tables = tables;
    this.columns = columns;
    this.plain = pair.inputs.map(({ type }) => plainValue(type));
    const axes = columns.map(({ axis }) => axis);
    this.whole = axes.map(({ whole }) => whole);
    const { prints } = pair;
    const placers = ([0, 1] as const).map((side) => {
      const names = prints.namesIn(tables[side], prints.func);
      const at = columns.map((column) => column.at[side]);
      return (row: Row, order: number): Sided => {
        const { value } = row;
        const constant = constantKey(value) !== undefined;
        const answer = prints.id(
          constant
            ? sortedJson(encode(value.type, evaluate(value, new Map())))
            : shapeOf(value.type) + spell(value, names, prints.func),
        );
        if (constant) this.constants.add(answer);
        const { box, exact } = place(row, order, axes, at);
        return { row, order, box, exact, side, answer, print: prints.id(`${box.join("|")}=${answer}`) };
      };
    });
    this.fallbacks = placers.map((placer, side) => {
      const otherwise = tables[side]?.body.otherwise;
      return otherwise && placer(otherwise, Infinity);
    });
    this.rows = placers.map((placer, side) => {
      const rows = (tables[side] as TableFunc).body.ranked.map(placer).filter(({ box }) => boxesMeet(box, this.whole));
      return this.inAnyOrder(side) && this.inAnyOrder(1 - side) ? rows.sort((a, b) => a.print - b.print) : rows;
    });
  }

  private inAnyOrder(side: number): boolean {
    return ["UNIQUE", "ANY"].includes(this.tables[side]?.body.hit ?? "");
  }

  /** The rows of one table that can have a say in a box. */
  private relevant({ box, rows }: Piece<Sided>, side: number): Sided[] {
    const own = rows.filter((row) => row.side === side);
    const winner = this.tables[side]?.body.multi ? -1 : own.findIndex((row) => boxCovers(row.box, box));
    return winner < 0 ? own : own.slice(this.inAnyOrder(side) ? winner : 0, winner + 1);
  }

  /** The boxes in which different rows decide, with those rows. Gives false if it had to stop. */
  private partition(visit: (box: Box, old: readonly Sided[], now: readonly Sided[]) => boolean): boolean {
    const [a, b] = this.tables.map(
      ({ body }, side) => `${body.multi && body.hit.replace(/.* ORDER/, "COLLECT")} ${this.fallbacks[side]?.answer}`,
    );
    const prints = this.rows.map((rows) => new Set(rows.map(({ print }) => print)));
    const waiting: Piece<Sided>[] = [{ box: this.whole, rows: this.rows.flat() }];
    for (let piece = waiting.pop(); piece; piece = waiting.pop()) {
      this.pair.solver.budget.spend(stepsFor(piece));
      const { box } = piece;
      const [old, now] = [this.relevant(piece, 0), this.relevant(piece, 1)];
      if (a === b && old.length === now.length && old.every(({ print }, at) => print === now[at]?.print)) continue;
      const rest = { box, rows: old.concat(now) };
      const edited = rest.rows.filter(({ side, print }) => !prints[1 - side]?.has(print));
      const parts = split(rest, edited) ?? split(rest);
      if (parts) waiting.push(parts[1], parts[0]);
      else if (!visit(box, old, now)) return false;
    }
    return true;
  }

  private compareIn(box: Box): ReturnType<Pair["compareAt"]> {
    const args = this.columns.reduce(
      (all, { path, axis, column }, d) => put(all, path, inputFor(column, axis.example(box[d] as Cuts<number>))),
      this.plain,
    );
    return this.pair.compareAt(args);
  }

  run(most: number): Regions {
    const groups = new Map<string, { deciders: readonly (readonly Sided[])[]; boxes: Box[] }>();
    const multi = this.tables.some(({ body }) => body.multi);
    const answers = new Set<string>();
    let pieces = 0;
    const finished = this.pair.solver.budget.attempt(STEPS, () =>
      this.partition((box, ...matching) => {
        const deciders = matching.map((rows, side) => (rows.length > 0 ? rows : [this.fallbacks[side] ?? []].flat()));
        const [old, now] = deciders.map((rows) => rows.map(({ answer }) => answer).join());
        if (old === now && !multi) return true;
        let key = `${old} ${now}`;
        if (multi && this.areConstant(deciders)) {
          const change = this.compareIn(box);
          if (change === "same") return true;
          if (change !== "unknown") key = sortedJson([change.before, change.after]);
        }
        const group = groups.get(key) ?? { deciders, boxes: [] };
        groups.set(key, group);
        group.boxes.push(box);
        if (!this.areConstant(deciders)) return true;
        return answers.add(key).size <= most && ++pieces < Math.min(most * PIECES_PER_REGION, MAX_PIECES);
      }),
    );
    let rest: Regions["rest"] = finished ? "unchanged" : finished === false ? "more" : "undecided";
    const found = [...groups.values()].flatMap(({ deciders, boxes }) =>
      mergeBoxes(boxes).map((box) => ({ deciders, box })),
    );
    const start = ({ box }: { box: Box }, d: number): number => box[d]?.[0] ?? 0;
    found.sort((a, b) => this.whole.map((_, d) => start(a, d) - start(b, d)).find(Boolean) ?? 0);
    const regions: Region[] = [];
    for (const { deciders, box } of found) {
      if (regions.length > most) return { regions, rest: "more" };
      const inside = this.areConstant(deciders)
        ? this.constantRegion(box)
        : this.solved(box, multi ? [] : deciders.flat(), most);
      if (rest === "unchanged") rest = inside.rest;
      regions.push(...inside.regions);
    }
    return { regions, rest };
  }

  private areConstant(deciders: readonly (readonly Sided[])[]): boolean {
    return deciders.every((rows) => rows.every(({ answer }) => this.constants.has(answer)));
  }

  private constantRegion(box: Box): Regions {
    const change = this.compareIn(box);
    if (typeof change !== "object") return { regions: [], rest: "undecided" };
    const where = this.columns.map(({ name, axis }, d) =>
      conditionOn(name, axis.setOf(box[d] as Cuts<number>), axis.type),
    );
    const region: Region = { where: where.filter(({ test }) => test !== "-"), all: true, sameAnswers: true, ...change };
    return { regions: [region], rest: "unchanged" };
  }

  /** `winners` are the two rows whose formulas give the answers in the box, where one row does on each side. */
  private solved(box: Box, winners: readonly Sided[], most: number): Regions {
    const symbolic = this.pair.symbolic();
    const { logic, symbols, budget } = this.pair.solver;
    const search = budget.attempt(STEPS, () => {
      if (!symbolic) return undefined;
      const sites = symbolic.versions.map(({ sites }) => sites.keys().next().value as Site);
      const within = this.columns.map(({ at, axis }, d) => {
        const sym = (sites[0]?.columns[at[0]] ?? sites[1]?.columns[at[1]]) as Sym;
        return symbols.member(sym, axis.setOf(box[d] as Cuts<number>));
      });
      const [a, b] = winners.map(({ row, side }) => sites[side]?.values.get(row));
      const types = winners.map(({ row }) => row.value.type) as [Type, Type];
      const values = a && b ? ([a, b] as const) : ([symbolic.versions[0].value, symbolic.versions[1].value] as const);
      return {
        within: logic.all(within),
        focus: TRUE,
        values,
        differs: a && b ? same(symbols, a, b, types).not : symbolic.differs,
      };
    });
    return symbolic && search ? solvedRegions(this.pair, symbolic, search, most) : { regions: [], rest: "undecided" };
  }
}

/** Undefined unless both versions are tables of constant cells whose columns are plain inputs. */
export function tableRegions(pair: Pair, most: number): Regions | undefined {
  const tables = pair.decisions.map(({ func }) => func) as unknown as readonly [TableFunc, TableFunc];
  const isConstant = ({ cells }: Row): boolean => cells.every(({ any, set }) => any || set);
  if (!tables.every(({ body }) => body.kind === "table" && body.rows.every(isConstant))) return undefined;
  const columns = jointColumns(pair, tables);
  return columns && new TableDiff(pair, tables, columns).run(most);
}
