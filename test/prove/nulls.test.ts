import { expect, test } from "vitest";
import { checkPolicy } from "../../generator/check/policy.ts";
import { NullWatch } from "../../generator/check/watch.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { parseSources } from "../../generator/load/policy.ts";
import { checkNulls, silentNulls } from "../../generator/prove/nulls.ts";
import { sampleInputs } from "../../generator/prove/sample.ts";
import { randomPolicy } from "../agreement/random-policy.ts";
import { policygen, scratch } from "../support/cli.ts";
import { compile, inputs, policyFiles } from "../support/policy.ts";
import { seeds } from "./small-tables.ts";

const whole = { type: "integer", minimum: 0, maximum: 1000 };
const SCHEMA = inputs({
  claims: { type: "array", items: whole },
  gaps: { type: "array", items: { ...whole, type: ["integer", "null"] } },
  lines: {
    type: "array",
    items: { type: "object", properties: { paid: whole, due: whole }, required: ["paid", "due"] },
  },
  rates: { type: "object", additionalProperties: whole },
  debt: whole,
  income: whole,
  bonus: { ...whole, type: ["integer", "null"] },
  note: { type: "string" },
  at: { type: "string", format: "date-time" },
  site: { type: "object", properties: { timezone: { type: "string" } } },
});

const table = (hit, ...lines) => ({ hit, table: lines.join("\n") });
const found = (d, more = {}, rest = {}) =>
  silentNulls(compile(SCHEMA, { decisions: { ...more, d }, ...rest })).map(({ step, severity }) =>
    severity === "finding" ? step : `${step}?`,
  );

test.each([
  ["if sum(claims) + debt > 500 then 0 else 1", "sum(claims)"],
  ["if debt / income > 0.4 then 0 else 1", "debt / income"],
  ["if decimal(debt / income, 2) > 0.4 then 0 else 1", "debt / income"],
  ["if debt / (income - 777) != 2 then 0 else 1", "debt / (income - 777)"],
  ['if date(note) < date("2027-01-01") then 0 else 1', "date(note)"],
  ["if claims[1] in [1..5] then 0 else 1", "claims[1]"],
  ["if get value(rates, note) > 5 then 0 else 1", "get value(rates, note)"],
  ["if not(max(claims) > 5 or debt > 5) then 0 else 1", "max(claims)"],
  ["if sum(gaps) > 5 then 0 else 1", "sum(gaps)"],
  ['if at.time offset < @"PT0S" then 0 else 1', "at.time offset"],
  ["lines[paid / due < 1]", "paid / due"],
  ["sort(lines, function(a, b) a.paid / a.due < b.paid)", "a.paid / a.due"],
  ["list replace(claims, function(a, b) b / a > 2, debt)", "b / a"],
  ["claims[item > debt / income]", "debt / income"],
  ["every line in lines satisfies line.paid / line.due >= 1", "line.paid / line.due"],
  ["(for line in lines return line.paid / line.due)[item < 1]", "line.paid / line.due"],
  ["if {mean: mean(claims), bonus: bonus}.mean > 5 then 0 else 1", "mean(claims)"],
  ["if count(claims) > 1 or debt > 5 then (if min(claims) > 2 then 0 else 1) else 2", "min(claims)"],
])("%s hangs on a null from %s", (expression, step) => {
  expect(found(expression)).toEqual([step]);
  expect(found(expression, {}, { accept_null: [step.replaceAll(" ", "  ")] })).toEqual([]);
  expect(found(expression, {}, { accept_null: ["d"] })).toEqual([]);
});

test.each([
  "sum(claims) + debt",
  'if site.timezone = "UTC" then 0 else 1',
  'if date and time(at, "Asia/Tokyo").time offset < @"PT0S" then 0 else 1',
  "sort(gaps, function(a, b) a < b)",
  "sort(lines, function(a, b) get or else(a.paid / a.due, 0) < b.paid)",
  "if get or else(sum(claims), 0) + bonus > 500 then 0 else 1",
  "if sum(claims) = null then 2 else if sum(claims) > 500 then 0 else 1",
  "if sum(claims) > 500 or sum(claims) = null then 0 else 1",
  "if sum(claims) in (5, null) then 0 else 1",
  "if count(claims) > 0 and sum(claims) > 500 then 0 else 1",
  "if sum(claims) > 500 and count(claims) > 0 then 0 else 1",
  "if (count(claims) > 0 and sum(claims) > 500) or bonus > 3 then 0 else 1",
  "if count(gaps) = 0 then 2 else if sum(gaps) > 5 then 0 else 1",
  "if income = 0 then 2 else if debt / income > 0.4 then 0 else 1",
  "if bonus / (income + 1) > 0.4 then 0 else 1",
  "if (debt / income > 0.4) = true then 0 else 1",
  "if {mean: mean(claims), bonus: bonus}.bonus > 5 then 0 else 1",
  "if (if sum(claims) = null then null else debt) > 5 then 0 else 1",
  "claims[item > mean(claims)]",
  "lines[due > 0 and paid / due < 1]",
])("%s hangs on no null of its own making", (expression) => {
  expect(found(expression)).toEqual([]);
});

test("a null is followed through decisions, functions and a table's sum", () => {
  const ratio = { ratio: "debt / income", high: "ratio > 0.4" };
  expect(found("if high then 0 else 1", ratio)).toEqual(["debt / income"]);
  expect(found("if high then 0 else 1", ratio, { accept_null: ["ratio"] })).toEqual([]);
  expect(found("if income > 0 and high then 0 else 1", ratio)).toEqual([]);
  for (const type of [null, { type: ["integer", "null"], minimum: 0, maximum: 1000 }]) {
    const functions = { grade: { parameters: { n: type }, expression: "if n > 5 then 0 else 1" } };
    expect(found("grade(max(claims))", {}, { functions })).toEqual(["max(claims)"]);
    expect(found("grade(bonus) + get or else(max(claims), 0)", {}, { functions })).toEqual([]);
  }
  const points = table("COLLECT SUM", "row | debt || points", "some | > 10 || 1", "much | > 100 || 2");
  expect(found("if points < 2 then 0 else 1", { points })).toEqual(["points"]);
});

test.each(["UNIQUE", "FIRST", "COLLECT"])("a cell of a %s table hangs on a null unless a row sees to it", (hit) => {
  const rows = (...more) => table(hit, "row | count(claims) | max(claims) || out", ...more, "otherwise | - | - || 0");
  expect(found(rows("big | - | > 500 || 1"))).toEqual(["max(claims)"]);
  expect(found(rows("odd | - | not(7) || 1"))).toEqual(["max(claims)"]);
  expect(found(rows("big | - | > 500 || 1", "none | - | null || 2"))).toEqual([]);
  expect(found(rows("big | > 0 | > 500 || 1"))).toEqual([]);
  expect(found(table(hit, "row | debt || out", "big | > max(claims) || 1", "otherwise | - || 0"))).toEqual([
    "max(claims)",
  ]);
  if (hit !== "UNIQUE")
    expect(found(rows("none | 0 | - || 2", "big | - | > 500 || 1"))).toEqual(hit === "FIRST" ? [] : ["max(claims)"]);
});

test.each(["UNIQUE", "FIRST"])("so does a cell on a quotient, in a %s table", (hit) => {
  const rows = (...more) =>
    table(hit, "row | debt / income || out", "high | > 0.4 || 1", ...more, "otherwise | - || 0");
  expect(found(rows())).toEqual(["debt / income"]);
  expect(found(rows("none | null || 2"))).toEqual([]);
});

test("any policy can be marked, and then gives the same answers", () => {
  let tests = 0;
  for (const seed of seeds(8)) {
    const { policy } = randomPolicy(seed);
    const watch = new NullWatch();
    const marked = checkPolicy(parseSources(policy), watch);
    for (const [at, decision] of policy.decisions.entries()) {
      for (const args of sampleInputs({ func: decision.func, inputs: policy.inputs }, 20)) {
        const input = encodeFields(policy.inputs, args);
        expect(decide(marked.decisions[at], input), `seed ${seed}: ${decision.name}`).toEqual(decide(decision, input));
      }
    }
    tests += watch.sinks.size;
    for (const { step } of silentNulls(policy)) expect(step, `seed ${seed}`).not.toBe("");
  }
  expect(tests).toBeGreaterThan(0);
});

test("the input that is shown makes the null", () => {
  const policy = compile(SCHEMA, {
    decisions: { ratio: "debt / (income - 777)", d: "if debt > 9 and ratio > 1 then 0 else 1" },
  });
  const input = JSON.parse(/\{.*\}/.exec(silentNulls(policy)[0].message)[0]);
  expect(input.debt).toBeGreaterThan(9);
  expect(decide(policy.decisions[0], input)).toEqual({ value: null });
});

test("an entry that names nothing is a finding", () => {
  const policy = compile(SCHEMA, { decisions: { d: "sum(claims)" }, accept_null: ["sum(claim)"] });
  expect(checkNulls(policy)).toMatchObject([
    { severity: "finding", help: 'remove it, or did you mean "sum(claims)"?' },
  ]);
});

test("the build fails with the input and the remedy, and the remedy makes it pass", () => {
  const decisions = "decisions:\n  refund: if sum(claims) + debt > 500 then 0 else debt\n";
  const check = (text) => policygen(["check", scratch(policyFiles(SCHEMA, text))]);
  const { code, stderr } = check(decisions);
  expect(code).toBe(1);
  expect(stderr).toContain(
    'decisions.yaml:2:14: error: sum(claims) is null on the input {"claims":[],"debt":0}, and that silently decides an if of refund',
  );
  expect(check(decisions + /accept_null: .*/.exec(stderr)[0])).toMatchObject({ code: 0, stderr: "" });
});
