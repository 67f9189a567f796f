// The solver trusts a type's constraints, so none may outlive the step that breaks it.
import { expect, test } from "vitest";
import { PolicyError } from "../../generator/diagnostic.ts";
import { diffPolicies, hasChanged } from "../../generator/diff/diff.ts";
import { meetsConstraints } from "../../generator/interpret/constraints.ts";
import { callFunc } from "../../generator/interpret/evaluate.ts";
import { sampleInputs } from "../../generator/prove/sample.ts";
import { compile, inputs } from "../support/policy.ts";

const fives = { type: "integer", multipleOf: 5, minimum: -100, maximum: 100 };
const PROPERTIES = {
  m: fives,
  k: { type: "integer", minimum: 1, maximum: 4 },
  cents: { type: "number", multipleOf: 0.25, minimum: 0, maximum: 9 },
  code: { type: "string", pattern: "^[0-9]+$", minLength: 3, maxLength: 4 },
  ms: { type: "array", items: fives, minItems: 2, uniqueItems: true },
  f: { type: "boolean" },
};

const STEPS = [
  ...[
    "m + 1",
    "m * cents",
    "m - k",
    "k - m",
    "m * 0.1",
    "m / 5",
    "floor(m / 3)",
    "modulo(m, 3)",
    "abs(m) + k",
    "-m + k",
  ],
  ...["min(m, k)", "max(m, 3)", "if f then m else k", "if f then m else 3", "get or else(ms[5], 3)"],
  ...[
    "floor(cents, 1)",
    "decimal(cents, 1)",
    "ceiling(cents)",
    "cents + 0.01",
    "sum(ms) + k",
    "mean(ms)",
    "median(ms)",
  ],
  ...["[m, k]", "append(ms, k)", "append(ms, ms[1])", "concatenate(ms, ms)", "concatenate(ms, [1])", "ms[item > 50]"],
  ...[
    "for x in ms return 0",
    "for x in ms return abs(x)",
    "sublist(ms, 2)",
    "remove(ms, 1)",
    "insert before(ms, 1, k)",
  ],
  ...["if f then ms else []", "if f then ms else [5, 5]", "distinct values(for x in ms return 0)", "union(ms, [k])"],
  ...['code + "x"', "substring(code, 3)", 'if f then code else "x"', 'min(code, "")', 'replace(code, "[0-9]", "")'],
  ...['split(code, "0")', '[code, "x"]', "{a: m, b: code}.a + k", "if m = k then k else k + 1"],
];

test.each(STEPS)("%s keeps only the constraints that still hold", (d) => {
  const policy = compile(inputs(PROPERTIES), { decisions: { d } });
  const [{ func, inputs: used }] = policy.decisions;
  const holds = (type, value) =>
    value === null ||
    (meetsConstraints(type, value) && (type.kind !== "list" || value.every((item) => holds(type.item, item))));
  for (const args of sampleInputs({ func, inputs: used }, 60))
    expect(holds(func.result, callFunc(func, args)), JSON.stringify(args)).toBe(true);
});

test.each([
  [fives, "k"],
  [PROPERTIES.code, 'code + "x"'],
  [PROPERTIES.ms, "ms[item > 50]"],
])("%j cannot be claimed for %s", (type, expression) => {
  const functions = { same: { parameters: { value: type }, expression: "value" } };
  for (const policy of [
    { decisions: { d: { type, expression } } },
    { functions, decisions: { d: `same(${expression})` } },
  ])
    expect(() => compile(inputs(PROPERTIES), policy)).toThrow(PolicyError);
});

test.each([
  ["m", { multipleOf: 10 }],
  ["code", { pattern: "^[0-8]+$" }],
  ["code", { maxLength: 5 }],
  ["ms", { minItems: 3 }],
  ["ms", { uniqueItems: false }],
])("diff lists %s when it gets %j", (name, change) => {
  const version = (properties) => compile(inputs(properties), { decisions: { d: name } });
  const diff = diffPolicies(
    version(PROPERTIES),
    version({ ...PROPERTIES, [name]: { ...PROPERTIES[name], ...change } }),
  );
  expect(diff.inputs.map(({ input }) => input)).toEqual([name]);
  expect(hasChanged(diff)).toBe(true);
});
