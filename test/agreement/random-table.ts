// Random tables that have no gap or forbidden overlap by construction, each with its meaning as a plain scan.
import type { Random } from "../../generator/fuzz/values.ts";
import {
  type Any,
  all3,
  any3,
  big,
  COMPARISONS,
  compare,
  constant,
  type Env,
  type Expressions,
  type Names,
  not3,
  order,
  type Sample,
  type Sort,
  sum,
} from "./random-expression.ts";

interface Test {
  text: string;
  passes(value: Any, env: Env): boolean | null;
}

const ANY: Test = { text: "-", passes: () => true };
const HITS = [
  "FIRST",
  "FIRST",
  "UNIQUE",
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
const GRADES = ["high", "middle", "low"];

function randomTest(sort: Sort, value: () => Sample, random: Random): Test {
  const bound = (op: string, shown = `${op} `): Test => {
    const other = value();
    return { text: shown + other.text, passes: (subject, env) => compare(op, subject, other.at(env)) };
  };
  const simple = (): Test => {
    if (random.chance(0.08)) return { text: "null", passes: (subject) => subject === null };
    if (sort === "boolean" || random.chance(sort === "text" ? 0.85 : 0.2)) return bound("=", "");
    if (random.chance(0.5)) return bound(random.pick(COMPARISONS));
    const [[above, open], [below, close]] = [
      random.pick([
        [">=", "["],
        [">", "("],
        [">", "]"],
      ]),
      random.pick([
        ["<=", "]"],
        ["<", ")"],
        ["<", "["],
      ]),
    ] as Any;
    const ends = [bound(above, open), bound(below, "..")];
    return {
      text: ends.map(({ text }) => text).join("") + close,
      passes: (...args) => all3(ends.map((end) => end.passes(...args))),
    };
  };
  const tests = random.times(1, random.chance(0.3) ? 3 : 1, simple);
  const text = tests.map((test) => test.text).join(", ");
  const passes: Test["passes"] = (...args) => any3(tests.map((test) => test.passes(...args)));
  return random.chance(0.15) ? { text: `not(${text})`, passes: (...args) => not3(passes(...args)) } : { text, passes };
}

/** Disjoint boxes over number columns, with some left out. */
function disjointRows(columns: number, count: number, random: Random): Test[][] {
  const boxes = [Array.from({ length: columns }, () => [-60, 130])];
  while (boxes.length < count) {
    const [box] = boxes.splice(random.int(0, boxes.length - 1), 1) as [number[][]];
    const axis = random.int(0, columns - 1);
    const [low, high] = box[axis] as [number, number];
    const at = random.int(low * 2, high * 2) / 2;
    boxes.push(box.with(axis, [low, at]), box.with(axis, [at, high]));
  }
  return boxes
    .filter((_, at) => at === 0 || random.chance(0.9))
    .map((box) =>
      box.map(([low, high]) => ({ text: `[${low}..${high})`, passes: (value) => value?.gte(low) && value.lt(high) })),
    );
}

export function randomTable(names: Names, expressions: Expressions, random: Random) {
  const hit = random.pick(HITS);
  const isDisjoint = hit === "UNIQUE" || hit === "ANY";
  const isRanked = hit === "PRIORITY" || hit === "OUTPUT ORDER";
  const columns = random.times(1, 4, () => {
    const sort: Sort = isDisjoint ? "number" : random.pick(["number", "number", "text", "boolean", "date"]);
    return { sort, ...expressions.any(sort, names, random.int(0, 1)) };
  });
  const count = random.pick([random.int(1, 8), random.int(9, 30), random.int(30, 150)]);
  const variable = random.pick([0, 0, 0.15]);
  const wild = random.pick([0.05, 0.3, 0.6]);
  const cell = (sort: Sort) =>
    random.chance(wild)
      ? ANY
      : randomTest(
          sort,
          () => (random.chance(variable) ? expressions.any(sort, names, 0) : expressions.constant(sort)),
          random,
        );
  const tests = isDisjoint
    ? disjointRows(columns.length, count, random)
    : random.times(count, count, () => columns.map(({ sort }) => cell(sort)));

  const outputs: Sort[] = hit.includes("COLLECT ")
    ? ["number"]
    : isRanked
      ? ["text", "number"]
      : random.times(1, 2, () => random.pick(["number", "text", "boolean"]));
  const computed = random.pick([0, 0.3]);
  const result = (sort: Sort, at: number): Sample => {
    const grade = random.pick(GRADES);
    if (isRanked && at === 0) return constant(`"${grade}"`, grade);
    return random.chance(computed) ? expressions.any(sort, names, 1) : expressions.constant(sort);
  };
  const rows = tests.map((cells, at) => ({ name: `r${at}`, cells, results: outputs.map(result) }));
  const isMulti = hit.includes("COLLECT") || hit.includes("ORDER");
  const last = {
    name: hit === "FIRST" && random.chance(0.5) ? "rest" : "otherwise",
    cells: columns.map(() => ANY),
    results: outputs.map(result),
  };
  const fallback = !isMulti || random.chance(0.3) ? [last] : [];
  const line = (name: string, left: { text: string }[], right: { text: string }[]) =>
    `${[name, ...left.map(({ text }) => text)].join(" | ")} || ${right.map(({ text }) => text).join(" | ")}`;
  const table = [
    line(
      "row",
      columns,
      outputs.map((_, at) => ({ text: `out${at}` })),
    ),
    ...[...rows, ...fallback].map((row) => line(row.name, row.cells, row.results)),
  ].join("\n");

  const at = (env: Env) => {
    const values = columns.map((column) => column.at(env));
    const matching = rows.filter(({ cells }) => cells.every((test, index) => test.passes(values[index], env) === true));
    if (isRanked)
      matching.sort((a, b) => GRADES.indexOf(a.results[0]?.at(env)) - GRADES.indexOf(b.results[0]?.at(env)));
    const hits = (matching.length > 0 ? matching : fallback).map(({ results }) =>
      results.length === 1
        ? results[0]?.at(env)
        : Object.fromEntries(results.map((one, index) => [`out${index}`, one.at(env)])),
    );
    if (!hit.includes("COLLECT ")) return isMulti ? hits : hits[0];
    if (hit === "COLLECT COUNT") return big(hits.length);
    if (hits.length === 0 || hits.includes(null)) return null;
    return hit === "COLLECT SUM" ? sum(hits) : hits.sort(order).at(hit === "COLLECT MIN" ? 0 : -1);
  };
  const sort = hit.includes("COLLECT ") || (!isMulti && outputs.length === 1) ? outputs[0] : undefined;
  return { body: { hit, table, ...(isRanked && { outputs: { out0: { priority: GRADES } } }) }, sort, at };
}
