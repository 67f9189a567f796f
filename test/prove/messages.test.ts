import { expect, test } from "vitest";
import { locate } from "../../generator/diagnostic.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { tableProofs } from "../../generator/prove/prove.ts";
import { examine } from "../../generator/verify.ts";
import { policygen, ROOT } from "../support/cli.ts";
import { compile, inputs } from "../support/policy.ts";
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
