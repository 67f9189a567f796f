import { PolicyError } from "../../generator/diagnostic.ts";
import type { Random } from "../../generator/fuzz/values.ts";
import { compile, inputs } from "../support/policy.ts";

/** POLICYGEN_TABLES=2000 runs more tables, and POLICYGEN_SEED=n starts at another. */
export function seeds(count: number) {
  const first = Number(process.env.POLICYGEN_SEED ?? 1);
  return Array.from({ length: Number(process.env.POLICYGEN_TABLES ?? count) }, (_, at) => first + at);
}

export const SCHEMA = inputs({
  a: { type: "integer", minimum: 0, maximum: 5 },
  b: { type: ["integer", "null"], minimum: -1, maximum: 3 },
  c: { enum: ["x", "y", "z"] },
  d: { type: "number", minimum: 0, maximum: 0.3, "x-scale": 1 },
  f: { type: "boolean" },
});

const DOMAINS = {
  a: [0, 1, 2, 3, 4, 5],
  b: [null, -1, 0, 1, 2, 3],
  c: ["x", "y", "z"],
  d: [0, 0.1, 0.2, 0.3],
  f: [false, true],
};

/** Every input over these names. */
export function everyInput(names: Iterable<string>) {
  let all: Record<string, unknown>[] = [{}];
  for (const name of new Set(names))
    all = all.flatMap((input) => DOMAINS[name].map((value) => ({ ...input, [name]: value })));
  return all;
}

export const HITS = [
  "UNIQUE",
  "FIRST",
  "ANY",
  "PRIORITY",
  "RULE ORDER",
  "OUTPUT ORDER",
  "COLLECT",
  "COLLECT SUM",
  "COLLECT MIN",
  "COLLECT MAX",
  "COLLECT COUNT",
];

const PLAIN = ["a", "b", "c", "d", "f"];
const DERIVED = [
  "5 - a",
  "a + b",
  "band",
  "a * b",
  "floor(a / 2)",
  "modulo(a, 3)",
  "decimal(a * d, 0)",
  "max(a, b)",
  "abs(b)",
  "count([1, 2, 3][item < a])",
];

const BAND = { hit: "FIRST", table: 'row | a | c || band\nlow | < 2 | - || 0\nodd | - | "x" || a\nrest | - | - || 4' };

export function randomCell(column: string, random: Random, plain: boolean) {
  if (random.chance(0.3)) return "-";
  if (column === "c") return random.pick(['"x"', '"y"', '"z"', '"x", "z"', 'not("y")', '< "y"', '>= "y"']);
  if (column === "f") return random.pick(plain ? ["true", "false"] : ["true", "false", "a > 2"]);
  const constant = () => (column === "d" ? random.int(0, 3) / 10 : random.int(-1, 5));
  const value = () => (plain || random.chance(0.65) ? constant() : random.pick(["a", "b", "b + 1", "d * 10"]));
  const one = () =>
    random.pick([
      () => `${value()}`,
      () => `${random.pick(["<", "<=", ">", ">="])} ${value()}`,
      () => `${random.pick(["<", "<=", ">", ">="])} ${value()}`,
      () =>
        `${random.pick(["[", "("])}${random.int(-1, 0)}..${column === "d" ? 0.2 : random.int(1, 4)}${random.pick(["]", ")"])}`,
      () => (column === "b" ? "null" : `!= ${value()}`),
    ])();
  return random.pick([one, one, one, () => `${one()}, ${one()}`, () => `not(${one()})`])();
}

export interface SmallTable {
  hit: string;
  plain: boolean;
  columns: string[];
  rows: { cells: string[]; output: string }[];
  otherwise: string | undefined;
}

export function randomOutput({ hit, plain }: Pick<SmallTable, "hit" | "plain">, random: Random) {
  const ranked = hit === "PRIORITY" || hit === "OUTPUT ORDER";
  return ranked || random.chance(plain ? 0.85 : 0.7) ? `${random.int(1, 3)}` : random.pick(["a", "a + 1", "5 - a"]);
}

/** Half of them have constant cells over plain inputs. The others have related columns and cells with inputs in them. */
export function randomTable(hit: string, random: Random): SmallTable {
  const plain = random.chance(0.5);
  const columns = [...new Set(random.times(1, 3, () => random.pick(plain || random.chance(0.5) ? PLAIN : DERIVED)))];
  const rows = random.times(1, random.chance(0.1) ? 45 : 6, () => ({
    cells: columns.map((column) => randomCell(column, random, plain)),
    output: randomOutput({ hit, plain }, random),
  }));
  return { hit, plain, columns, rows, otherwise: random.chance(0.2) ? "3" : undefined };
}

export function decisionsOf({ hit, columns, rows, otherwise }: SmallTable, more = {}) {
  const lines = [
    ["row", ...columns],
    ...rows.map(({ cells }, at) => [`r${at}`, ...cells]),
    ...(otherwise ? [["otherwise", ...columns.map(() => "-")]] : []),
  ];
  const outputs = ["out", ...rows.map(({ output }) => output), otherwise];
  const table = lines.map((cells, at) => `${cells.join(" | ")} || ${outputs[at]}`).join("\n");
  const ranked = hit === "PRIORITY" || hit === "OUTPUT ORDER" ? { outputs: { out: { priority: [2, 3, 1] } } } : {};
  return { decisions: { band: BAND, main: { hit, table, ...ranked }, ...more } };
}

/** Undefined for the few that the type checker refuses. */
export function compiled(decisions: unknown) {
  try {
    return compile(SCHEMA, decisions);
  } catch (error) {
    if (error instanceof PolicyError) return undefined;
    throw error;
  }
}
