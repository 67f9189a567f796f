import { describe, expect, test } from "vitest";
import { diagnosticJson } from "../../generator/diagnostic.ts";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { exchange } from "../../generator/targets/process.ts";
import { available } from "../support/cli.ts";
import { compile, faultsOf, inputs } from "../support/policy.ts";

const scores = { type: "array", items: { type: "integer", minimum: 0, maximum: 9 }, maxItems: 50_000 };
const schema = inputs({ word: { type: "string" }, n: { type: "integer", minimum: 0, maximum: 9 }, scores });

/** `count` definitions after the first, each made by `step` of the name of the one before. */
const chain = (first, count, step) =>
  Object.fromEntries(Array.from({ length: count + 1 }, (_, at) => [`s${at}`, at ? step(`s${at - 1}`) : first]));

const told = (policy, of = schema) =>
  faultsOf(of, policy)
    .diagnostics.map(diagnosticJson)
    .map(({ line, message }) => `${line} ${message}`);

describe("a small policy that would blow up is refused once, at the place", () => {
  test("text that doubles", () => {
    expect(told({ decisions: chain("word", 40, (last) => `${last} + ${last}`) })).toEqual([
      '25 even on a small input, "s22" can hold more than 16,000,000 characters and items',
    ]);
  });

  test("a list that doubles", () => {
    expect(told({ decisions: chain("scores", 40, (last) => `concatenate(${last}, ${last})`) })).toEqual([
      expect.stringContaining('"s22" can hold more than'),
    ]);
  });

  test("calls that double", () => {
    const step = (last) => ({ parameters: { x: null }, expression: `max(${last}(x), ${last}(9 - x))` });
    const functions = chain({ parameters: { x: null }, expression: "x" }, 40, step);
    expect(told({ functions, decisions: { d: "s40(n)" } })).toEqual([
      expect.stringMatching(/"s2\d" can take more than 100,000,000 steps/),
    ]);
  });

  test("constant text that doubles", () => {
    const context = chain('"ab"', 40, (last) => `${last} + ${last}`);
    expect(told({ decisions: { d: { context } } })).toEqual(["28 this text has more than 16,000,000 characters"]);
  });

  test("records that double, in decisions or in the schema", () => {
    expect(told({ decisions: chain("n", 40, (last) => `{left: ${last}, right: ${last}}`) })).toEqual([
      "16 this has more than 10,000 fields, with those of the records within it",
    ]);
    const pair = (last) => ({
      type: "object",
      properties: { left: { $ref: `#/$defs/${last}` }, right: { $ref: `#/$defs/${last}` } },
    });
    expect(told({ decisions: { d: "1" } }, { ...schema, $defs: chain({ type: "boolean" }, 40, pair) })).toEqual([
      expect.stringContaining("more than 10,000 fields"),
    ]);
  });

  test("lists that nest, one decision at a time", () => {
    expect(told({ decisions: chain("n", 100, (last) => `[${last}]`) })).toEqual(["68 types nest at most 64 deep"]);
  });

  test("a long chain of decisions", () => {
    expect(told({ decisions: chain("n", 20_000, (last) => `9 - ${last}`) })).toEqual([
      "2003 more than 2,000 decisions in a row use the one before",
    ]);
    expect(told({ trace: true, decisions: chain("n", 500, (last) => `9 - ${last}`) })).toEqual([
      "451 up to here the traced decisions use others more than 100,000 times, directly or not",
    ]);
  });

  test("loops within loops", () => {
    const over = Array.from({ length: 15 }, (_, at) => `x${at} in scores`).join(", ");
    expect(told({ decisions: { d: `some ${over} satisfies x0 > x14` } })).toEqual([
      expect.stringContaining('"d" can take more than'),
    ]);
  });
});

test("pairs of two lists, and a search through a long constant, are within the limits", () => {
  const codes = { const: Array.from({ length: 20_000 }, (_, code) => ({ code, next: code + 1 })) };
  const decisions = {
    pairs: "count(for a in scores, b in scores return a + b)",
    hops: "for one in codes[code = n] return codes[code = one.next][1].next",
  };
  const policy = compile(inputs({ ...schema.properties, codes }), { decisions });
  expect(policy.decisions.map((one) => decide(one, { scores: [1, 2, 3], n: 4 }))).toEqual([
    { value: 9 },
    { value: [6] },
  ]);
});

describe("work that a loop would repeat is done once", () => {
  const policy = compile(schema, {
    functions: { top: { parameters: { all: null }, expression: "max(all)" } },
    decisions: {
      all: `{
        above: count(scores[item > mean(scores)]),
        best: count(scores[item = top(scores)]),
        guarded: count(scores[item < n and item < sum(for x in scores return floor(9 / n))]),
        nested: sum(for x in [n, n + 1] return count(scores[item < count(scores[item = x])]))
      }`,
    },
  });
  const [decision] = policy.decisions;

  const long = { scores: Array.from({ length: 50_000 }, (_, at) => at % 10), n: 3 };
  const counts = { value: { above: 25_000, best: 5000, guarded: 15_000, nested: 100_000 } };

  test("in the interpreter", () => {
    expect(decide(decision, long)).toEqual(counts);
  });

  test.for(TARGET_IDS)("in %s", { timeout: 60_000 }, async (target, { skip }) => {
    const missing = (await DRIVERS[target]()).missing();
    if (missing && !available(missing, false)) skip();
    const small = [[], [3], [0, 4, 4, 9, 1, 1]].flatMap((some) => [0, 1, 4].map((n) => ({ scores: some, n })));
    await withTarget(target, [policy], async (prepared) => {
      expect(await exchange(prepared.decide(policy, decision), [...small, long])).toEqual([
        ...small.map((input) => decide(decision, input)),
        counts,
      ]);
    });
  });
});
