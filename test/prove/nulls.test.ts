import { expect, test } from "vitest";
import { checkPolicy } from "../../generator/check/policy.ts";
import { NullWatch } from "../../generator/check/watch.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { parseSources } from "../../generator/load/policy.ts";
import { silentNulls } from "../../generator/prove/nulls.ts";
import { sampleInputs } from "../../generator/prove/sample.ts";
import { randomPolicy } from "../agreement/random-policy.ts";
import { policygen, scratch } from "../support/cli.ts";
import { compile, inputs, policyFiles } from "../support/policy.ts";
import { seeds } from "./small-tables.ts";

const whole = { type: "integer", minimum: 0, maximum: 1000 };
const SCHEMA = inputs({
  claims: { type: "array", items: whole },
  debt: whole,
  income: whole,
  bonus: { ...whole, type: ["integer", "null"] },
});

const table = (hit, ...lines) => ({ hit, table: lines.join("\n") });
const found = (d, more = {}, rest = {}) =>
  silentNulls(compile(SCHEMA, { decisions: { ...more, d }, ...rest })).map(({ step, severity }) =>
    severity === "finding" ? step : `${step}?`,
  );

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
