// Arithmetic to 34 digits: random answers from a model on big.js. Those worked by hand are in test/cases/accepted.
import { join } from "node:path";
import type Big from "big.js";
import { describe, expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { compareWithTarget, describeDisagreement } from "../../generator/run/agreement.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { big, floor, held, power, quotient, remainder, root } from "../agreement/feel-numbers.ts";
import { describeEachAwk } from "../sh/awks.ts";
import { available, ROOT } from "../support/cli.ts";
import { ask, compile, inputs } from "../support/policy.ts";

const open = { type: "number" };
const schema = inputs({
  x: open,
  y: open,
  z: open,
  n: { type: "integer" },
  debt: { ...open, minimum: 0, maximum: 1e7, "x-scale": 2 },
  rate: { ...open, minimum: 0, maximum: 1, "x-scale": 4 },
  growth: { ...open, minimum: 1, maximum: 1.5, "x-scale": 14 },
  bytes: { type: "integer", minimum: 0, maximum: 1e13 },
  amounts: { type: "array", items: open },
});

/** Steps on two long operands, with every digit of each answer. */
const STEPS: [string, (a: Big, b: Big, n: number) => Big | boolean | null][] = [
  ["a + b", (a, b) => held(a.plus(b))],
  ["a - b", (a, b) => held(a.minus(b))],
  ["a * b", (a, b) => held(a.times(b))],
  ["a / b", quotient],
  ["modulo(a, b)", remainder],
  ["a ** n", (a, _, n) => power(a, n)],
  ["sqrt(a)", root],
  ["a < b", (a, b) => a.lt(b)],
  ["a * 3 / 3 = a", (a) => quotient(held(a.times(3)), big(3))?.eq(a) ?? null],
  ["decimal(a * b, 2)", (a, b) => held(a.times(b)).round(2, 2)],
  ["floor(a + b, 3)", (a, b) => floor(held(a.plus(b)), 3)],
  ["floor(a * 3)", (a) => floor(held(a.times(3)))],
];

const policy = compile(schema, {
  decisions: {
    a: "x / z",
    b: "y / 7",
    steps: `[${STEPS.map(([text]) => `string(${text})`).join(", ")}]`,
    sevenths: "sum(for a in amounts return a / 7) * 7 > 999.999",
  },
});

const random = new Random(Number(process.env.POLICYGEN_SEED ?? 1));
const RUNS = Number(process.env.POLICYGEN_FUZZ ?? 40);
const operand = () => {
  const digits = random.pick([random.int(1, 30), random.int(0, 1e5), random.int(0, 2 ** 53 - 1), 21, 5, 999_999_999]);
  return (
    Number(`${random.pick(["", "-"])}${digits}e${random.pick([0, 0, -3, random.int(-20, 5), random.int(-200, 200)])}`) +
    0
  );
};
const drawn = random.times(RUNS, RUNS, (at) => {
  const input = { x: operand(), y: operand(), z: random.pick([1, 3, operand() || 1]), n: random.int(-12, 20) };
  const [a, b] = [quotient(big(input.x), big(input.z)) as Big, quotient(big(input.y), big(7)) as Big];
  const answers = STEPS.map(([, step]) => step(a, b, input.n));
  const shown = answers.map((one) =>
    one === null ? null : typeof one === "boolean" ? `${one}` : one.eq(0) ? "0" : one.toFixed(),
  );
  return { id: `random ${at}`, decision: "steps", input, expect: shown };
});

const fixtures = [
  ...drawn,
  { id: "a thousand quotients", decision: "sevenths", input: { amounts: Array(1000).fill(1) }, expect: true },
];

test("the interpreter gives each answer", () => {
  for (const { id, decision, input, expect: answer } of fixtures) {
    expect(ask(policy, decision, input), `${id} of ${JSON.stringify(input).slice(0, 200)}`).toEqual(answer);
  }
});

test("a result that no double holds is refused in the fixtures too", () => {
  const huge = compile(inputs({ x: open }), {
    decisions: { d: "x * 1e400" },
    bindings: { entries: { scaled: { arguments: ["x"], returns: "d" } } },
  });
  const all = synthesizeFixtures(huge);
  expect(all.filter((one) => "expect" in one && one.expect !== 0)).toEqual([]);
  expect(all.some(({ id, refused }) => id.includes("random") && refused)).toBe(true);
});

describe("scaled integers stay where they are proven to give the answer", () => {
  const isWide = (body: string) =>
    JSON.stringify(compile(schema, { decisions: { d: body } }).decisions[0]?.func.body, (_, part) =>
      typeof part === "bigint" ? "" : part,
    ).includes('"wide"');

  test.each([
    "debt * rate",
    "debt / 100",
    "decimal(debt / rate, 2)",
    "floor(bytes / 1073741824)",
    "decimal(growth * growth, 13)",
    "debt / bytes < 0.36",
    "rate ** 2",
  ])("%s", (body) => expect(isWide(body)).toBe(false));

  test("and nowhere else", () => expect(isWide("decimal(debt * (rate / 12), 2)")).toBe(true));
});

const loan = loadPolicy(join(ROOT, "examples/loan"));

async function expectAgreement(target: (typeof TARGET_IDS)[number]) {
  await withTarget(target, [policy, loan], async (prepared, folder) => {
    for (const [one, all] of [[policy, fixtures] as const, [loan, synthesizeFixtures(loan)] as const]) {
      const { cases, disagreements } = await compareWithTarget({ target, prepared, folder }, one, all);
      expect(disagreements.slice(0, 3).map(describeDisagreement)).toEqual([]);
      expect(cases).toBe(all.length);
    }
  });
}

for (const target of TARGET_IDS.filter((one) => one !== "sh")) {
  const missing = (await DRIVERS[target]()).missing();
  test.runIf(available(`${missing} (the ${target} target)`, !missing))(`${target} gives the same answers`, () =>
    expectAgreement(target),
  );
}

describeEachAwk(() => test("sh gives the same answers", () => expectAgreement("sh")));
