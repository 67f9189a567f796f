// Arithmetic to 34 digits: answers worked out from docs/expressions.md, and random ones from a model on big.js.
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
  maybe: { type: ["number", "null"], default: 0.36 },
  cents: { ...open, "x-scale": 2 },
  positive: { ...open, exclusiveMinimum: 0 },
  trillions: { ...open, minimum: 0, maximum: 1e15 },
  debt: { ...open, minimum: 0, maximum: 1e7, "x-scale": 2 },
  rate: { ...open, minimum: 0, maximum: 1, "x-scale": 4 },
  growth: { ...open, minimum: 1, maximum: 1.5, "x-scale": 14 },
  bytes: { type: "integer", minimum: 0, maximum: 1e13 },
  stock: { type: "object", additionalProperties: { type: "integer", minimum: 0, maximum: 9 } },
  amounts: { type: "array", items: open },
});

const REFUSED = Symbol("refused");
const bands = (column: string) => ({
  table: `row | ${column} || band
    low | < 0.36 || "low"
    edge | 0.36 || "edge"
    high | (0.36..1e9] || "high"
    huge | > 1e9 || "huge"
    otherwise | - || "none"`,
});

const CASES: [body: unknown, ...pairs: [input: object, answer: unknown][]][] = [
  ["decimal(debt * (rate / 12), 2)", [{ debt: 400_000, rate: 0.0625 }, 2083.33]],
  ["decimal(debt * monthly, 2)", [{ debt: 1_000_000, rate: 0.07 }, 5833.33]],
  [{ type: { ...open, "x-scale": 2 }, expression: "debt * monthly" }, [{ debt: 1_000_000, rate: 0.07 }, 5833.33]],
  [
    "[floor(bytes / 86400000), ceiling(bytes / 86400000), round half up(bytes / 86400000, 0)]",
    [{ bytes: 86_399_999 }, [0, 1, 1]],
    [{ bytes: 1 }, [0, 1, 0]],
    [{ bytes: 43_199_999 }, [0, 1, 0]],
    [{ bytes: 43_200_000 }, [0, 1, 1]],
  ],
  ["bytes / 3 > 0.333333", [{ bytes: 1 }, true]],
  ["decimal(growth * growth, 12)", [{ growth: 1.02 }, 1.0404]],
  [
    "string(x / y)",
    [{ x: 2, y: 3 }, `0.${"6".repeat(33)}7`],
    [{ x: 1, y: 0 }, null],
    [{ x: -1e21, y: 8 }, "-125000000000000000000"],
  ],
  ["x + y", [{ x: 0.1, y: 0.2 }, 0.3], [{ x: 1e300, y: -1e300 }, 0], [{ x: 1e308, y: 1e308 }, REFUSED]],
  ["x * y / z", [{ x: 1e300, y: 1e300, z: 1e299 }, 1e301], [{ x: 0, y: -5, z: 1 }, 0]],
  ["x", [{ x: 1e-30 }, 1e-30], [{ x: 5e-324 }, 5e-324], [{ x: 2 ** -44 }, 2 ** -44], [{ x: "1" }, REFUSED]],
  ["x", [{ x: Number.MAX_VALUE }, Number.MAX_VALUE], [{ x: 0.1 + 0.2 }, 0.1 + 0.2]],
  ["cents", [{ cents: 0.125 }, 0.12], [{ cents: -0.135 }, -0.14], [{ cents: -0.001 }, 0], [{ cents: 1e20 }, 1e20]],
  ["1 / positive > 0", [{ positive: 1e-300 }, true], [{ positive: 0 }, REFUSED]],
  [
    "trillions",
    [{ trillions: 28.999999999999996 }, 29],
    [{ trillions: 1e15 }, 1e15],
    [{ trillions: 1e15 + 1 }, REFUSED],
  ],
  ["string(n * n + 1)", [{ n: 2 ** 53 - 1 }, "81129638414606663681390495662082"], [{ n: 2 ** 53 }, REFUSED]],
  ["string(12345678901234567890 + n)", [{ n: 1 }, "12345678901234567891"]],
  [
    "string(x ** n)",
    [{ x: 2, n: 100 }, "1267650600228229401496703205376"],
    [{ x: -2, n: -3 }, "-0.125"],
    [{ x: 0, n: 0 }, "1"],
    [{ x: 0, n: -1 }, null],
    [{ x: 10, n: 6145 }, null],
    [{ x: 0.1, n: 999_999_999 }, "0"],
    [{ x: -1, n: 999_999_999 }, "-1"],
    [{ x: 1, n: 1e9 }, null],
  ],
  ["[-2 ** 2, 2 ** 3 ** 2, 2 * 3 ** 2, 2 ** -1, 1.5 ** 2.0]", [{}, [4, 64, 18, 0.5, 2.25]]],
  ["string(sqrt(x))", [{ x: 2 }, "1.414213562373095048801688724209698"], [{ x: 0.0144 }, "0.12"], [{ x: -1 }, null]],
  [
    "[string(decimal(x / 3, 25)), string(floor(x, 30)), string(round half up(x, 6176))]",
    [{ x: 2e-24 }, ["0.0000000000000000000000007", "0.000000000000000000000002", "0.000000000000000000000002"]],
  ],
  ["modulo(x, y)", [{ x: 1e40, y: 7 }, 4], [{ x: -10.5, y: 3 }, 1.5], [{ x: 1, y: 0 }, null]],
  [
    "[round half up(x, 1), round half down(x, 1), round up(x, 1), round down(x, 1), decimal(x, -1)]",
    [{ x: -25.25 }, [-25.3, -25.2, -25.3, -25.2, -30]],
  ],
  ["[sum(amounts), mean(amounts), max(amounts)]", [{ amounts: [1e15, 0.25, -1e15] }, [0.25, 0.25 / 3, 1e15]]],
  ["sum(for a in amounts return a / 7) * 7 > 999.999", [{ amounts: Array(1000).fill(1) }, true]],
  [
    { type: { type: "object", additionalProperties: open }, expression: "stock" },
    [{ stock: { b: 2, a: 1 } }, { a: 1, b: 2 }],
  ],
  ["amounts[floor(x)]", [{ amounts: [5, 6], x: 2.5 }, 6], [{ amounts: [5], x: 1e30 }, null]],
  ['x * duration("PT1H")', [{ x: 1.5 }, "PT1H30M"], [{ x: 1e30 }, null]],
  ['x * duration("P1Y11M")', [{ x: -2.5 }, "-P4Y9M"]],
  ["from epoch(x)", [{ x: 1.0009 }, "1970-01-01T00:00:01Z"], [{ x: 1e30 }, null]],
  [
    bands("x / y"),
    [{ x: 9, y: 25 }, "edge"],
    [{ x: 1.0799999999999, y: 3 }, "low"],
    [{ x: 1.0800000000001, y: 3 }, "high"],
    [{ x: 1e200, y: 1e-200 }, "huge"],
    [{ x: 1, y: 0 }, "none"],
  ],
  [bands("if true then null else x"), [{}, "none"]],
  [bands("positive"), [{ positive: 5e-324 }, "low"], [{ positive: 0 }, REFUSED], [{ positive: 1e99 }, "huge"]],
  [
    bands("maybe"),
    [{}, "edge"],
    [{ maybe: null }, "none"],
    [{ maybe: 0.35999999999999993 }, "low"],
    [{ maybe: "1" }, REFUSED],
  ],
  [bands("x"), [{ x: 1e9 + 2 ** -23 }, "huge"], [{ x: 4_503_599_627.370_497 }, "huge"], [{ x: -0.000_000_1 }, "low"]],
  [bands("x"), [{ x: 0.36000000000000004 }, "high"], [{ x: -1e300 }, "low"], [{ x: 1e9 }, "high"]],
];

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
    monthly: "rate / 12",
    a: "x / z",
    b: "y / 7",
    steps: `[${STEPS.map(([text]) => `string(${text})`).join(", ")}]`,
    ...Object.fromEntries(CASES.map(([body], at) => [`case ${at}`, body])),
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
  ...CASES.flatMap(([body, ...pairs], at) =>
    pairs.map(([input, answer]) => ({
      id: JSON.stringify(body),
      decision: `case ${at}`,
      input,
      ...(answer === REFUSED ? { refused: true } : { expect: answer }),
    })),
  ),
  ...drawn,
];

test("the interpreter gives each answer", () => {
  for (const { id, decision, input, expect: answer, refused } of fixtures) {
    const wanted = refused ? { error: expect.any(String) } : answer;
    expect(ask(policy, decision, input), `${id} of ${JSON.stringify(input).slice(0, 200)}`).toEqual(wanted);
  }
});

test.each([
  [{}, "a number"],
  [{ exclusiveMinimum: 0 }, "a number above 0"],
  [{ exclusiveMaximum: 5 }, "a number below 5"],
  [{ minimum: 0.5, "x-scale": 2 }, "a number of 0.5 or more"],
  [{ minimum: 0, maximum: 1e15 }, "a number from 0 to 1000000000000000"],
])("a wrong input is told the range %j", (range, told) => {
  const one = compile(inputs({ x: { ...open, ...range } }), { decisions: { d: "x" } });
  expect(ask(one, "d", { x: "1" })).toEqual({ error: `x must be ${told}` });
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
