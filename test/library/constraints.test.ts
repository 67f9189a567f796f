import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { typeSchema } from "../../generator/export/json-schema.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { Random, randomValue } from "../../generator/fuzz/values.ts";
import { encodeInput } from "../../generator/interpret/codec.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { examine } from "../../generator/verify.ts";
import { ask, compile, faultsOf, inputs } from "../support/policy.ts";
import { answersEverywhere, type Case, targets } from "./support.ts";

const text = (rules: object) => ({ type: "string", ...rules });
const list = (items: object, rules: object) => ({ type: "array", items, ...rules });
const point = inputs({ x: { type: "number" }, tag: text({ pattern: "^[a-z]$" }) });
const many = Array.from({ length: 40 }, (_, at) => `w${at}`);

/** A schema, the end of its message, what it takes and what it refuses. */
const TYPES: Record<string, [object, string, unknown[], unknown[]]> = {
  code: [text({ pattern: "^[A-Z]{2}\\d" }), "text that matches ^[A-Z]{2}\\d", ["AB1", "AB1x"], ["ab1", " AB1", "", 5]],
  short: [text({ minLength: 2, maxLength: 3 }), "text of 2 to 3 characters", ["ab", "😀😀😀"], ["😀", "abcd"]],
  maybe: [{ type: ["string", "null"], minLength: 1 }, "text of at least 1 character, or null", [null, " "], [""]],
  email: [
    text({ format: "email" }),
    "an email address",
    ["a.b+c@x-y.org"],
    ["a@b", "a..b@x.org", "a b@x.org", "a@x.org\n"],
  ],
  staff: [
    text({ format: "email", pattern: "@corp\\.test$" }),
    "an email address that matches @corp\\.test$",
    ["a@corp.test"],
    ["@corp.test", "a@b.org"],
  ],
  id: [text({ format: "uuid" }), "a UUID", ["00000000-aaaa-BBBB-0000-000000000000"], ["0".repeat(32)]],
  v4: [text({ format: "ipv4" }), "an IPv4 address", ["0.10.200.255"], ["1.2.3", "1.2.3.256", "01.2.3.4", "::1"]],
  v6: [
    text({ format: "ipv6" }),
    "an IPv6 address",
    ["::", "1::", "::1.2.3.4", "1:2:3:4:5:6:7::"],
    [":::", "1::2::3", "12345::"],
  ],
  host: [
    text({ format: "hostname" }),
    "a host name",
    ["a", "a-b.c", `${"a".repeat(63)}.org`],
    ["", "-a.org", "a_b", "a".repeat(64), `${"a.".repeat(127)}a`],
  ],
  link: [
    text({ format: "uri" }),
    "a URI",
    ["https://a.org/%20?x=1#y", "mailto:a@b.org"],
    ["/path", "http://a b", "a:%zz"],
  ],
  version: [text({ format: "semver" }), "a version such as 2.10.0", ["1.0.0-rc.1"], ["1.0.x"]],
  price: [
    { type: "number", minimum: 0, maximum: 100, multipleOf: 0.01 },
    "a multiple of 0.01 from 0 to 100",
    [0.07, 19.99, 100],
    [19.999, 0.0100001, 100.01],
  ],
  nickel: [
    { type: "number", exclusiveMinimum: -1, maximum: 0.99, multipleOf: 0.05 },
    "a multiple of 0.05 from -0.95 to 0.95",
    [-0.95, 0, 0.35],
    [0.07, -0.01],
  ],
  dozens: [
    { type: "integer", minimum: 1, maximum: 100, multipleOf: 12 },
    "a multiple of 12 from 12 to 96",
    [12, 96],
    [0, 13],
  ],
  roles: [
    list({ enum: ["a", "b"] }, { uniqueItems: true }),
    "a list of at most 2 different items",
    [[], ["b", "a"]],
    [
      ["a", "a"],
      ["a", "b", "a"],
    ],
  ],
  words: [
    list(text({}), { uniqueItems: true, minItems: 2, maxItems: 50 }),
    "a list of 2 to 50 different items",
    [["1", "1.0"], many],
    [["a"], [...many, "w7"]],
  ],
  points: [
    list(point, { uniqueItems: true, minItems: 3, maxItems: 9 }),
    "a list of 3 to 9 different items",
    [[1, 2, 0.5].map((x) => ({ x, tag: "a" }))],
    [[1, 2, 1].map((x) => ({ x, tag: "a" }))],
  ],
  days: [
    list(text({ format: "date-time" }), { uniqueItems: true, minItems: 2, maxItems: 9 }),
    "a list of 2 to 9 different items",
    [["2026-01-01T01:00:00+01:00", "2026-01-01T00:00:00Z"]],
    [["2026-01-01T00:00:00Z", "2026-01-01T00:00:00Z"]],
  ],
};

const schema = inputs(Object.fromEntries(Object.entries(TYPES).map(([name, [type]]) => [name, type])));

describe("the check of inputs", () => {
  const cases = Object.entries(TYPES).map(
    ([name, [, words, good, bad]]): Case => [
      name,
      ...good.map((value): [object, unknown] => [{ [name]: value }, value]),
      ...bad.map((value): [object, unknown] => [{ [name]: value }, { error: `${name} must be ${words}` }]),
    ],
  );
  answersEverywhere(schema, cases);
});

describe("made-up inputs", () => {
  const decisions = {
    ...Object.fromEntries(Object.keys(TYPES).map((name) => [`the ${name}`, name])),
    packs: {
      table: "row | dozens | nickel || n\nfew | <= 24 | - || 1\nfree | >= 36 | <= 0 || 2\npaid | >= 36 | >= 0.05 || 3",
    },
    boxes: { table: "row | dozens + 1 || n\none | <= 13 || 1\nmore | >= 25 || 2" },
    size: { table: "row | string length(short) || n\ntwo | 2 || 1\nthree | 3 || 2" },
    region: { table: 'row | code || n\nhome | "AA1" || 1\notherwise | - || 2' },
    total: "if sum(points.x) > 0 then words[2] else words[-1]",
  };
  const policy = compile(schema, { decisions });

  test("the proof knows steps, lengths and the fewest items", () => {
    expect(examine(policy)).toEqual([]);
  });

  test("random values keep to their schema, by ajv", () => {
    const [ajv, random] = [new Ajv2020({ validateFormats: false, multipleOfPrecision: 9 }), new Random(1)];
    for (const { name, type } of policy.inputs) {
      const values = random.times(40, 40, () => encodeInput(type, randomValue(type, random)));
      expect(
        values.filter((value) => !ajv.validate(TYPES[name][0], value)),
        name,
      ).toEqual([]);
      for (const value of values)
        expect(JSON.stringify(ask(policy, `the ${name}`, { [name]: value }))).not.toContain("must be");
      expect(new Set(values.map((value) => JSON.stringify(value))).size, name).toBeGreaterThan(3);
    }
  });

  test("an exported type takes and refuses the same", () => {
    const again = compile(inputs(Object.fromEntries(policy.inputs.map(({ name, type }) => [name, typeSchema(type)]))), {
      decisions,
    });
    expect(again.inputs.map(({ type }) => type)).toEqual(policy.inputs.map(({ type }) => type));
  });

  test.each(targets)("%s passes the fixtures and random inputs", { timeout: 240_000 }, async (target) => {
    const fixtures = [...synthesizeFixtures(policy), ...randomFixtures(policy, 20, new Random(1))];
    const isRefused = (id: string) => "refused" in (fixtures.find((one) => one.id.endsWith(id)) as object);
    expect(["input short of length 4", "input dozens off its step"].map(isRefused)).toEqual([true, true]);
    expect(["few/dozens = 24", 'region/home/code = "BA1"'].map(isRefused)).toEqual([false, false]);
    const { disagreements } = await withTarget(target, [policy], (prepared, folder) =>
      compareWithTarget({ target, prepared, folder }, policy, fixtures),
    );
    expect(disagreements.slice(0, 3).map(describeDisagreement)).toEqual([]);
  });
});

test.each([
  ["code", '"AA1"'],
  ["dozens", "<= 30"],
  ["staff", 'starts with(?, "a")'],
  ["count(words) + count(points)", "< 9"],
])("a gap on %s is shown with an input that the schema takes", (column, cell) => {
  const [{ message, help }] = examine(
    compile(schema, { decisions: { it: { table: `row | ${column} || n\none | ${cell} || 1` } } }),
  );
  const input = JSON.parse(/\{.*\}/.exec(`${message}\n${help}`)?.[0] ?? "null");
  const whole = { table: `row | ${column} || n\none | ${cell} || 1\notherwise | - || 2` };
  expect(ask(compile(schema, { decisions: { it: whole } }), "it", input)).toBe(2);
});

test("a row for a value that the schema refuses can never fire", () => {
  const table = 'row | code | dozens || n\nlower | "aa1" | - || 1\nodd | - | [13..23] || 2\notherwise | - | - || 3';
  expect(examine(compile(schema, { decisions: { it: { table } } })).map(({ code }) => code)).toEqual([
    "dead-row",
    "dead-row",
  ]);
});

test("a declared type's constraints have to be known to hold", () => {
  const typed = (name: string, expression: string) => ({ decisions: { it: { type: TYPES[name][0], expression } } });
  expect(
    ask(compile(schema, typed("code", 'if dozens > 12 then code else "ZZ9"')), "it", { code: "AB1", dozens: 12 }),
  ).toBe("ZZ9");
  expect(ask(compile(schema, typed("price", "price / 3")), "it", { price: 1 })).toBe(0.33);
  for (const [name, expression] of [
    ["code", '"zz9"'],
    ["code", "lower case(code)"],
    ["dozens", "min(dozens + 1, 96)"],
    ["words", 'words[item != ""]'],
  ])
    expect(faultsOf(schema, typed(name, expression)).message).toContain("is not known to be");
});

test("on a column in steps, gaps, overlaps and dead rows are those that brute force finds", {
  timeout: 240_000,
}, async () => {
  const random = new Random(1);
  const values = Array.from({ length: 9 }, (_, at) => at * 5 - 20);
  const stepped = inputs({ x: { type: "integer", minimum: -22, maximum: 24, multipleOf: 5 } });
  const proven = [];
  for (let round = 0; round < 150; round++) {
    // Rows that nearly tile the range, with their ends anywhere between two multiples.
    const cuts = [-20, ...values.slice(1).filter(() => random.chance(0.6)), 25];
    const slack = () => (random.chance(0.1) ? random.int(-6, 6) : 0);
    const ranges = cuts
      .slice(1)
      .map((end, at) => [cuts[at] - random.int(0, 4) + slack(), end - random.int(1, 5) + slack()]);
    const rows = ranges.map(([low, high], at) => `r${at} | [${low}..${high}] || ${at}`);
    const table = [`row | ${random.pick(["x", "x * 1", "max(x, -99)"])} || n`, ...rows].join("\n");
    const hits = values.map((x) => [...ranges.keys()].filter((at) => ranges[at][0] <= x && x <= ranges[at][1]));
    const expected = [
      ...(ranges.some((_, at) => !hits.flat().includes(at)) ? ["dead-row"] : []),
      ...(hits.some(({ length }) => length === 0) ? ["gap"] : []),
      ...(hits.some(({ length }) => length > 1) ? ["overlap"] : []),
    ];
    const policy = compile(stepped, { decisions: { it: { table } } }, `steps-${round}`);
    expect([...new Set(examine(policy).map(({ code }) => code))].sort(), table).toEqual(expected);
    const fixtures = values.map((x, at) => ({ id: table, decision: "it", input: { x }, expect: hits[at][0] }));
    if (expected.length === 0) proven.push({ policy, fixtures });
  }
  expect(proven.length).toBeGreaterThan(5);
  await withTarget(
    "sh",
    proven.map(({ policy }) => policy),
    async (prepared, folder) => {
      for (const { policy, fixtures } of proven)
        expect((await compareWithTarget({ target: "sh", prepared, folder }, policy, fixtures)).disagreements).toEqual(
          [],
        );
    },
  );
});
