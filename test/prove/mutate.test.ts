import { basename } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { locate } from "../../generator/diagnostic.ts";
import { mutate } from "../../generator/mutate/mutate.ts";
import { policygen, scratch } from "../support/cli.ts";
import { compile, policyFiles } from "../support/policy.ts";
import { PRICES, SCHEMA, table } from "./parcels.ts";

const example = (zone, weight, answer) =>
  `  ${zone} ${weight}: { decision: price, given: { zone: ${zone}, weight: ${weight} }, expect: ${answer} }\n`;
const LOOSE = `examples:\n${example("home", 1, 4.5)}${example("home", 20, 9)}`;
const TIGHT = LOOSE + example("home", 9.999, 4.5) + example("home", 10, 9) + example("abroad", 1, 19);

function survivors(decisions: string) {
  return mutate(compile(SCHEMA, decisions)).survivors.map(({ span, message }) => {
    const { line, column } = locate(span);
    return `${span.file.path === "schema.json" ? "schema" : `${line}:${column}`} ${message.replace("no example or invariant notices when ", "")}`;
  });
}

test("changes that the examples miss are listed with their positions", () => {
  expect(survivors(table("UNIQUE", PRICES, LOOSE))).toEqual([
    "6:24 flipped comparison: heavy_from itself changes sides in every cell under weight in price",
    '8:32 changed output: 19 becomes 20 in row "abroad" of price',
    "schema changed constant: 10 becomes 11 in the constant heavy_from",
  ]);
  expect(survivors(table("UNIQUE", PRICES, TIGHT))).toEqual([]);
});

test("every kind of change is tried in a table where the proof cannot catch it", () => {
  const rows = [
    "row | zone | weight || euros",
    'light | "home" | [0..10) || 4.50',
    'far | "abroad" | > 25 || 30',
    "rest | - | - || 9",
  ];
  expect(survivors(table("FIRST", rows, LOOSE))).toEqual([
    '6:15 changed condition: "home" becomes - in row "light" of price',
    '6:25 moved boundary: 0 becomes 1 in row "light" of price',
    '6:28 moved boundary: 10 becomes 11 in row "light" of price',
    '6:24 flipped comparison: [ becomes ( in row "light" of price',
    '6:30 flipped comparison: ) becomes ] in row "light" of price',
    '7:7 dropped row: row "far" of price is dropped',
    '7:13 changed condition: "abroad" becomes - in row "far" of price',
    '7:24 flipped comparison: > becomes >= in row "far" of price',
    '7:26 moved boundary: 25 becomes 26 in row "far" of price',
    '7:32 changed output: 30 becomes 31 in row "far" of price',
  ]);
});

test("an invariant notices a change too, and a change that alters no answer is not listed", () => {
  const decisions = "decisions:\n  price: if count < 5 then 5 else count\n";
  expect(survivors(decisions)).toEqual([
    "2:19 flipped comparison: < becomes >= in price",
    "2:21 changed constant: 5 becomes 4 in price",
    "2:28 changed constant: 5 becomes 6 in price",
  ]);
  expect(survivors(`${decisions}invariants:\n  at least five: price = max(5, count)\n`)).toEqual([]);
});

test("adding the examples that it suggests leaves no survivor", () => {
  let decisions = table(
    "FIRST",
    ["row | zone | count || euros", 'few | "home" | <= 3 || 1', "some | - | [2..8) || count * 2", "rest | - | - || 9"],
    "examples:\n",
  );
  decisions += "  first: { decision: price, given: { zone: home, count: 0 }, expect: 1 }\n";
  for (let round = 0; round < 3; round++) {
    for (const [at, { help }] of mutate(compile(SCHEMA, decisions)).survivors.entries())
      decisions += `  case ${round} ${at}: ${help.slice(help.indexOf("{"))}\n`;
  }
  expect(decisions).toContain("case 0 5");
  expect(survivors(decisions)).toEqual([]);
});

test("a change is followed into aliases and included files, and judged by all that use it", () => {
  const run = (examples: string) => {
    const folder = scratch({
      ...policyFiles(SCHEMA, `include: [rules.yaml]\ndecisions:\n  total: fee + 1\nexamples:\n${examples}`),
      "rules.yaml": [
        "decisions:",
        "  fee:",
        "    columns: { pairs: count * 2 }",
        "    hit: FIRST",
        "    table: |",
        "      row  | pairs || fee",
        "      none | 0     || 0",
        "      some | -     || pairs",
      ].join("\n"),
    });
    return mutate(loadPolicy(folder)).survivors.map(({ span }) => `${basename(span.file.path)}:${locate(span).line}`);
  };
  const none = "  none: { decision: total, given: { count: 0 }, expect: 1 }\n";
  expect(run(none)).toEqual(["rules.yaml:3", "rules.yaml:8"]);
  expect(run(`${none}  two: { decision: total, given: { count: 2 }, expect: 5 }\n`)).toEqual([]);
});

test("a row that only another caller fires does not make every change to its function look noticed", () => {
  const decisions = [
    "functions:",
    "  band:",
    "    parameters: { n: null }",
    "    hit: FIRST",
    "    table: |",
    "      row  | n    || band",
    "      low  | < 0  || 1",
    "      high | -    || 2",
    "decisions:",
    "  up: band(count)",
    "  down: if count > 50 then band(-count) else 3",
    "examples:",
    "  up: { decision: up, given: { count: 0 }, expect: 2 }",
  ];
  expect(survivors(decisions.join("\n"))).toContain('7:22 changed output: 1 becomes 2 in row "low" of band');
});

test("the command exits 1 if any change survives, and says when it tried only some places", () => {
  const run = (examples, ...flags) =>
    policygen(["test", scratch(policyFiles(SCHEMA, table("UNIQUE", PRICES, examples))), "--target", "ts", ...flags]);
  const loose = run(LOOSE, "--mutate");
  expect(loose.code).toBe(1);
  expect(loose.stdout).toContain(
    "decisions.yaml:8:32: error: changed output: no example or invariant notices when 19 becomes 20",
  );
  expect(loose.stdout).toContain('{ decision: "price", given: {"zone":"abroad","weight":0}, expect: 19 }');
  const tight = run(TIGHT, "--places", "3");
  expect(tight.code).toBe(0);
  expect(tight.stdout).toMatch(
    /mutated 3 of (\d+) places \(--places \1 tries them all\); changes go unnoticed in none/,
  );
  expect(JSON.parse(run(LOOSE, "--mutate", "--json").stdout)).toMatchObject({
    ok: false,
    mutation: [{ survivors: [{ line: 6 }, { line: 8 }, {}] }],
  });
});
