/** Seeded decision tables of several shapes, in the form of each engine. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../generator/fuzz/values.ts";

/** One of some texts, a half-open range, or anything. */
type Cell = { readonly text: string } | { readonly from: number; readonly to: number } | undefined;

/** An enumeration, or numbers from 0 to below `size` in steps of `10^-scale`. */
type Column = { readonly name: string } & (
  | { readonly texts: readonly string[] }
  | { readonly size: number; readonly scale: number }
);

export interface Shape {
  readonly hit: "UNIQUE" | "FIRST";
  readonly columns: readonly Column[];
  /** Row `n` answers `n`. Where none matches, the answer is -1. */
  readonly rows: readonly (readonly Cell[])[];
  readonly complete: boolean;
}

export type Input = Record<string, string | number>;

const COLUMNS: readonly Column[] = [
  { name: "region", texts: ["north", "south", "east", "west"] },
  { name: "tier", texts: ["free", "plus", "pro"] },
  { name: "age", size: 120, scale: 0 },
  { name: "amount", size: 100_000, scale: 2 },
  { name: "score", size: 1000, scale: 0 },
];

function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, at: random.int(0, 1e9) }))
    .sort((a, b) => a.at - b.at)
    .map(({ item }) => item);
}

/** Cuts the whole space into `count` rows, on one column after another. */
function partition(count: number, random: Random): Shape {
  const queue: Cell[][] = [COLUMNS.map((column) => ("size" in column ? { from: 0, to: column.size } : undefined))];
  while (queue.length < count) {
    const row = queue.shift() as Cell[];
    const open = COLUMNS.findIndex(
      (column, at) => "texts" in column && !row[at] && queue.length + column.texts.length <= count,
    );
    const at = open >= 0 ? open : random.int(2, 4);
    const [column, cell] = [COLUMNS[at] as Column, row[at]];
    if ("texts" in column) queue.push(...column.texts.map((text) => row.with(at, { text })));
    else if (cell && "from" in cell && cell.to - cell.from >= 4) {
      const middle = cell.from + Math.round(((cell.to - cell.from) * random.int(30, 70)) / 100);
      queue.push(row.with(at, { ...cell, to: middle }), row.with(at, { ...cell, from: middle }));
    } else queue.push(row);
  }
  return { hit: "UNIQUE", columns: COLUMNS, rows: shuffled(queue, random), complete: true };
}

/** Rows that overlap at random, with wildcards, sized so that about half of all inputs match one. */
function overlapping(count: number, random: Random): Shape {
  const share = Math.min(0.6, Math.cbrt(4 / count));
  const cell = (column: Column, wild: boolean): Cell => {
    if ("texts" in column) return random.chance(0.2) ? undefined : { text: random.pick(column.texts) };
    const width = Math.ceil((column.size * share * random.int(50, 130)) / 100);
    const from = random.int(0, column.size - width);
    return wild ? undefined : { from, to: from + width };
  };
  const rows = Array.from({ length: count }, () => {
    const wild = random.int(2, 40);
    return COLUMNS.map((column, at) => cell(column, at === wild));
  });
  // Rows with a wildcard go last, so that none hides another whole.
  const wildcards = (row: readonly Cell[]): number => row.filter((one) => !one).length;
  const width = (row: readonly Cell[]): number =>
    row.reduce((all, one) => all * (one && "from" in one ? one.to - one.from : 1), 1);
  return {
    hit: "FIRST",
    columns: COLUMNS,
    rows: rows.sort((a, b) => wildcards(a) - wildcards(b) || width(a) - width(b)),
    complete: false,
  };
}

/** A price list: one row per code. */
function lookup(count: number): Shape {
  const texts = Array.from({ length: count }, (_, at) => `SKU-${((at * 7919) % 100_003).toString(36)}`);
  return { hit: "UNIQUE", columns: [{ name: "code", texts }], rows: texts.map((text) => [{ text }]), complete: true };
}

/** Brackets: each row takes what is below its limit and was left by those above it. */
function tiers(count: number): Shape {
  const rows = Array.from({ length: count }, (_, at) => [{ from: 0, to: ((at + 1) * 100_000) / count }]);
  return { hit: "FIRST", columns: [{ name: "amount", size: 100_000, scale: 2 }], rows, complete: true };
}

export const SHAPES: Record<string, (count: number, random: Random) => Shape> = {
  partition,
  overlapping,
  tiers,
  lookup,
};

export function randomInputs({ columns }: Shape, count: number, random: Random): Input[] {
  const value = (column: Column): string | number =>
    "texts" in column
      ? random.pick(column.texts)
      : random.int(0, column.size * 10 ** column.scale - 1) / 10 ** column.scale;
  // Through JSON, as real inputs come.
  return JSON.parse(
    JSON.stringify(
      Array.from({ length: count }, () => Object.fromEntries(columns.map((column) => [column.name, value(column)]))),
    ),
  );
}

/** The answer by a plain scan. */
export function scan({ columns, rows }: Shape, input: Input): number {
  const values = columns.map(({ name }) => input[name]);
  const matches = (cell: Cell, at: number): boolean =>
    !cell ||
    ("text" in cell ? values[at] === cell.text : Number(values[at]) >= cell.from && Number(values[at]) < cell.to);
  return rows.findIndex((row) => row.every(matches));
}

/** A row's cells as unary tests, which policygen and ZEN spell alike but for the wildcard. */
export const cellTexts = (row: readonly Cell[], wildcard: string): string[] =>
  row.map((cell) => (!cell ? wildcard : "text" in cell ? JSON.stringify(cell.text) : `[${cell.from}..${cell.to})`));

export function jsonLogic({ columns, rows }: Shape): object {
  const tests = (row: readonly Cell[]): object[] =>
    row.flatMap((cell, at): object[] => {
      const value = { var: columns[at]?.name };
      return !cell
        ? []
        : "text" in cell
          ? [{ "===": [value, cell.text] }]
          : [{ ">=": [value, cell.from] }, { "<": [value, cell.to] }];
    });
  return { if: [...rows.flatMap((row, at) => [{ and: tests(row) }, at]), -1] };
}

/** Writes the policy `table`, whose one decision is `answer`, and returns its folder. */
export function writePolicy({ hit, columns, rows, complete }: Shape, parent: string): string {
  const folder = join(parent, "table");
  const schemaOf = (column: Column): object =>
    "texts" in column
      ? { enum: column.texts }
      : {
          minimum: 0,
          exclusiveMaximum: column.size,
          ...(column.scale ? { type: "number", "x-scale": column.scale } : { type: "integer" }),
        };
  const names = columns.map(({ name }) => name);
  const lines = [
    `row | ${names.join(" | ")} || answer`,
    ...rows.map((row, at) => `r${at} | ${cellTexts(row, "-").join(" | ")} || ${at}`),
    ...(complete ? [] : [`otherwise | ${names.map(() => "-").join(" | ")} || -1`]),
  ];
  mkdirSync(folder, { recursive: true });
  const properties = Object.fromEntries(columns.map((column) => [column.name, schemaOf(column)]));
  writeFileSync(join(folder, "schema.json"), JSON.stringify({ type: "object", properties, required: names }));
  writeFileSync(
    join(folder, "decisions.yaml"),
    `decisions:\n  answer:\n    hit: ${hit}\n    table: |\n${lines.map((line) => `      ${line}\n`).join("")}`,
  );
  return folder;
}

export const makeShape = (name: string, count: number): Shape =>
  (SHAPES[name] as (typeof SHAPES)[string])(count, new Random(count));
