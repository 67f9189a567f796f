import { expect, test } from "vitest";
import { locate } from "../../generator/diagnostic.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { tableProofs } from "../../generator/prove/prove.ts";
import { examine } from "../../generator/verify.ts";
import { policygen, ROOT, scratch } from "../support/cli.ts";
import { compile, inputs, policyFiles } from "../support/policy.ts";
import { SCHEMA, table } from "./parcels.ts";

function findings(decisions: string, schema: unknown = SCHEMA) {
  return examine(compile(schema, decisions)).map(({ severity, span, message, help, related = [] }) => {
    const at = (place) => `${locate(place).line}:${locate(place).column}`;
    return [
      `${at(span)} ${severity}: ${message}`,
      ...related.map((other) => `${at(other.span)} ${other.message}`),
      help,
    ];
  });
}

test("a gap comes with an input and the cells of the missing row", () => {
  const decisions = table("UNIQUE", [
    "row | zone | weight || euros",
    'light | "home" | < 10 || 4',
    'heavy | "home" | >= 12.5 || 9',
    'abroad | "abroad" | - || 19',
  ]);
  expect(findings(decisions)).toEqual([
    [
      '5:7 finding: gap in price: no row matches the input {"zone":"home","weight":10}',
      'add a row with the cells "home" | [10..12.5), or an otherwise row',
    ],
  ]);
  const { code, stderr } = policygen(["check", "."], { cwd: scratch(policyFiles(SCHEMA, decisions)) });
  expect(code).toBe(1);
  expect(stderr).toContain("decisions.yaml:5:7: error: gap in price");
});

test("null and unmentioned text are gaps too", () => {
  const gaps = (column, ...cells) =>
    findings(table("UNIQUE", [`row | ${column} || out`, ...cells.map((cell, at) => `r${at} | ${cell} || 1`)]));
  expect(gaps("limit", "< 5", ">= 5")[0]).toEqual([
    '5:7 finding: gap in price: no row matches the input {"limit":null}',
    "add a row with the cells null, or an otherwise row",
  ]);
  expect(gaps("note", '"example"', '"b"')[0]).toEqual([
    '5:7 finding: gap in price: no row matches the input {"note":"example2"}',
    'add a row with the cells not("example", "b"), or an otherwise row',
  ]);
});

test("an overlap shows both rows and an input that they share", () => {
  const rows = ["row | weight || euros", "light | <= 10 || 4", "heavy | >= 10 || 9"];
  const rest = ["6:7 the other row", "narrow one of them, or set hit: FIRST to let the earlier row win"];
  expect(findings(table("UNIQUE", rows))).toEqual([
    ['7:7 finding: overlap in price: rows "light" and "heavy" both match the input {"weight":10}', ...rest],
  ]);
  expect(findings(table("ANY", rows))).toEqual([
    [
      '7:7 finding: overlap in price: rows "light" and "heavy" give different answers for the input {"weight":10}',
      ...rest,
    ],
  ]);
  expect(findings(table("ANY", ["row | weight || euros", "light | <= 10 || 10", "heavy | >= 10 || weight"]))).toEqual(
    [],
  );
});

test("a dead row shows the row that takes its input, or the cell that matches nothing", () => {
  const rows = [
    "row | weight || euros",
    "light | < 10 || 4",
    "heavy | >= 10 || 9",
    "middle | [5..15] || 6",
    "huge | > 30 || 99",
  ];
  expect(findings(table("FIRST", rows))).toEqual([
    [
      '8:7 finding: row "middle" of price can never fire: other rows take all that it matches, as "light" takes the input {"weight":5}',
      "6:7 this row wins",
      'move it up, remove it, or list it under unreachable: ["middle"]',
    ],
    [
      '9:14 finding: row "huge" of price can never fire: weight never matches > 30',
      'correct the cell, remove the row, or list it under unreachable: ["huge"]',
    ],
  ]);
  expect(
    findings(table("FIRST", [...rows, "otherwise | - || 0"], "    unreachable: [middle, huge, otherwise]\n")),
  ).toEqual([]);
  expect(findings(table("FIRST", rows, "    unreachable: [middle, huge, heavy]\n"))).toEqual([
    [
      '7:7 finding: row "heavy" of price is listed as unreachable, but it fires on the input {"weight":10}',
      "take it off the list, or correct the rows",
    ],
  ]);
});

test.each([
  ["a comparison with another input", "weight", "< count", ">= count"],
  ["three-way comparison", "weight", "< count", "count", "> count"],
  ["list membership", "zone", "list contains(tags, ?)", "not(list contains(tags, ?))"],
  ["a test on a list", "tags", 'list contains(?, "a")', 'not(list contains(?, "a"))'],
  ["ordered text", "note", '< "g"', '["g".."m")', '"m"', '> "m"'],
  ["parts of a text", "note", 'starts with(?, "EU-")', 'not(starts with(?, "EU-"))'],
  ["related columns", "weight | 30 - weight", "< 10 | > 20", ">= 10 | <= 20"],
  ["a quotient of inputs", "weight / (count + 1)", "< 0.5", "[0.5..2)", ">= 2"],
  ["the parts of a date", "day.month | day.weekday", "12 | > 5", "12 | <= 5", "< 12 | -"],
  ["a remainder", "modulo(count, 2) | odd(count)", "0 | false", "1 | true"],
])("%s proves complete, with every row alive", (_, header, ...rows) => {
  expect(
    findings(table("UNIQUE", [`row | ${header} || out`, ...rows.map((cells, at) => `r${at} | ${cells} || ${at}`)])),
  ).toEqual([]);
});

test("a column from another decision is traced back to the inputs", () => {
  const band = '  band: if weight < 10 then "light" else if zone = "home" then "heavy" else "freight"\n';
  const rows = ["row | band | zone || euros", 'light | "light" | - || 4', 'heavy | "heavy" | "home" || 9'];
  expect(findings(table("UNIQUE", [...rows, 'freight | "freight" | "abroad" || 50'], band))).toEqual([]);
  expect(
    findings(table("UNIQUE", [...rows, 'freight | "freight" | "home" || 50'], band)).map(([message]) => message),
  ).toEqual([
    '5:7 finding: gap in price: no row matches the input {"zone":"abroad","weight":10}, where band is "freight"',
    '8:7 finding: row "freight" of price can never fire: no input makes all of its cells match',
  ]);
});

test("a function's row is dead only if no call can fire it", () => {
  const decisions = (second) => `functions:
  sign:
    parameters: { n: null }
    table: |
      row | n || sign
      below | < 0 || -1
      rest | >= 0 || 1
decisions:
  one: sign(count)
  two: sign(${second})
`;
  expect(findings(decisions("count - 200"))).toEqual([]);
  expect(findings(decisions("count + 1"))).toHaveLength(1);
});

test("what cannot be decided is never passed off as proven", () => {
  const hard = "string length(note + note) = 2 * string length(note)";
  expect(findings(table("UNIQUE", [`row | ${hard} || out`, "always | true || 1"]))).toEqual([
    [
      "5:7 finding: could not decide whether price has a gap",
      "add an otherwise row, or pair each test with its exact opposite",
    ],
  ]);
  expect(findings(table("UNIQUE", [`row | ${hard} || out`, "always | true || 1", "never | false || 0"]))).toEqual([
    ['7:7 note: could not decide whether row "never" of price can fire', "an example that fires it settles this"],
  ]);
  expect(
    findings(table("UNIQUE", [`row | ${hard} | count || out`, "any | - | - || 1", "never | false | - || 0"]))[0][0],
  ).toBe('7:7 finding: could not decide whether rows "any" and "never" of price both match some input');
  expect(findings(`decisions: { one: 1 }\ninvariants:\n  lengths add: ${hard}\n`)[0][0]).toBe(
    '3:3 finding: invariant "lengths add" could not be proven, though no input that was tried breaks it',
  );
});

test("a broken invariant shows the one input that breaks it, and the rows that fired", () => {
  const rows = ["row | weight || euros", "light | < 10 || weight * 3", "heavy | >= 10 || 9"];
  expect(findings(table("UNIQUE", rows, "invariants:\n  no odd price: price != 21.369\n"))).toEqual([
    [
      '9:3 finding: invariant "no odd price" fails on the input {"weight":7.123}',
      "6:7 this row of price fired",
      "correct the rules or, if the change is meant, the claim",
    ],
  ]);
  expect(findings(table("UNIQUE", rows, "invariants:\n  no odd price: price != 21.37\n"))).toEqual([]);
});

test("the shipped policies are proven outright, with nothing only tested", () => {
  expect(JSON.parse(policygen(["check", "schema", "--json"], { cwd: ROOT }).stdout)).toMatchObject({
    ok: true,
    diagnostics: [],
  });
});

test("a table that is wrong everywhere gets a bounded number of findings, and every dead row's name", () => {
  const rows = ["row | count || out", ...Array.from({ length: 2000 }, (_, at) => `r${at} | < 50 || ${at}`)];
  const [unique] = tableProofs(compile(SCHEMA, table("UNIQUE", rows)));
  expect([unique.hasGap, unique.overlaps.length, unique.diagnostics.length]).toEqual([true, 20, 22]);
  const [first] = tableProofs(compile(SCHEMA, table("FIRST", rows)));
  expect([first.deadRows.length, first.diagnostics.length]).toEqual([1999, 22]);
  expect(first.diagnostics.at(-1).message).toBe("in price, 1979 more rows can never fire");
});

test("a table that encodes a hard puzzle ends undecided, and not in a hang", () => {
  const random = new Random(1);
  const names = Array.from({ length: 90 }, (_, at) => `x${at}`);
  const row = (at) => {
    const tested = new Set(random.times(5, 5, () => random.pick(names)));
    return `r${at} | ${names.map((name) => (tested.has(name) ? random.chance(0.5) : "-")).join(" | ")} || 1`;
  };
  const schema = inputs(Object.fromEntries(names.map((name) => [name, { type: "boolean" }])));
  const decisions = table("ANY", [
    `row | ${names.join(" | ")} || out`,
    ...Array.from({ length: 1900 }, (_, at) => row(at)),
  ]);
  expect(findings(decisions, schema).map(([message]) => message)).toEqual([
    "5:7 finding: could not decide whether price has a gap",
  ]);
});
