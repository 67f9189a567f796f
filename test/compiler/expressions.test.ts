// Each answer is written from docs/expressions.md, and is asked of the interpreter and of every target.
import { describe, expect, test } from "vitest";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { compareWithTarget, describeDisagreement } from "../../generator/run/agreement.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { available } from "../support/cli.ts";
import { ask, compile, inputs } from "../support/policy.ts";

const decimal = { type: "number", minimum: -1000, maximum: 1000 };
const schema = inputs({
  a: decimal,
  b: decimal,
  cents: { ...decimal, "x-scale": 2 },
  maybe: { ...decimal, type: ["number", "null"] },
  big: { type: "integer", minimum: -1e15, maximum: 1e15 },
  n: { type: "integer", minimum: -100, maximum: 3000 },
  word: { type: ["string", "null"] },
  other: { type: "string" },
  words: { type: "array", items: { type: "string" } },
  scores: { type: "object", additionalProperties: decimal },
  day: { type: "string", format: "date" },
  clock: { type: "string", format: "time" },
  moment: { type: "string", format: "date-time" },
  wait: { type: "string", format: "duration" },
  term: { type: "string", format: "year-month-duration" },
  stamp: { type: "number", format: "epoch-seconds" },
});

const matches = (column: string, cell: string) => ({
  hit: "FIRST",
  table: `row | ${column} || out\nyes | ${cell} || true\nno | - || false`,
});
const refused = (error: string) => ({ error });

const CASES: [string, unknown, [object, unknown][]][] = [
  [
    "a null separator is none",
    "string join(words, word)",
    [
      [{ words: ["a", "b"] }, "ab"],
      [{ words: ["a", "b"], word: "-" }, "a-b"],
    ],
  ],
  [
    "a field may be named as an object's method",
    "{hasOwnProperty: n, `$ref`: n}",
    [[{ n: 1 }, { hasOwnProperty: 1, $ref: 1 }]],
  ],
  [
    "the four roundings go by size, and keep the sign",
    "[round up(a, 1), round down(a, 1), round half up(a, 1), round half down(a, 1), round half up(a), round up(a, -1)]",
    [
      [{ a: 1.25 }, [1.3, 1.2, 1.3, 1.2, 1, 10]],
      [{ a: -1.25 }, [-1.3, -1.2, -1.3, -1.2, -1, -10]],
      [{ a: 2.550001 }, [2.6, 2.5, 2.6, 2.6, 3, 10]],
      [{ a: -0.01 }, [-0.1, 0, 0, 0, 0, -10]],
      [{ a: 0 }, [0, 0, 0, 0, 0, 0]],
    ],
  ],
  [
    "days and months have names",
    "[day of week(day), month of year(day), day of week(moment)]",
    [[{ day: "2024-12-01", moment: "1969-12-29T23:00:00Z" }, ["Sunday", "December", "Monday"]]],
  ],
  [
    "null is not below 0",
    matches("maybe", "< 0"),
    [
      [{ maybe: null }, false],
      [{ maybe: -1 }, true],
    ],
  ],
  [
    "null is not at least 0",
    matches("maybe", ">= 0"),
    [
      [{}, false],
      [{ maybe: 0 }, true],
    ],
  ],
  [
    "null does not equal 0",
    matches("maybe", "0"),
    [
      [{ maybe: null }, false],
      [{ maybe: 0 }, true],
    ],
  ],
  [
    "null matches not(0)",
    matches("maybe", "not(0)"),
    [
      [{ maybe: null }, true],
      [{ maybe: 0 }, false],
    ],
  ],
  [
    "null does not match not(< 0)",
    matches("maybe", "not(< 0)"),
    [
      [{ maybe: null }, false],
      [{ maybe: 0 }, true],
    ],
  ],
  ["an ordering with null is null", "maybe <= 0", [[{ maybe: null }, null]]],
  [
    "empty text is not a missing value",
    matches("word", '""'),
    [
      [{ word: "" }, true],
      [{}, false],
      [{ word: null }, false],
    ],
  ],
  [
    "a missing value is not empty text",
    matches("word", "null"),
    [
      [{ word: "" }, false],
      [{}, true],
    ],
  ],
  ["3.14159 - 3 is 0.14159", "a - 3", [[{ a: Number("3.14159") }, 0.14159]]],
  ["1.5 + 0.1 is 1.6", "a + b", [[{ a: 1.5, b: 0.1 }, 1.6]]],
  [
    "0.1 + 0.2 is at most 0.3",
    "a + b <= 0.3",
    [
      [{ a: 0.1, b: 0.2 }, true],
      [{ a: 0.1, b: 0.200001 }, false],
    ],
  ],
  [
    "ten-digit integers add exactly",
    "big + 1",
    [
      [{ big: 9_999_999_999 }, 10_000_000_000],
      [{ big: 4_294_967_295 }, 4_294_967_296],
    ],
  ],
  [
    "ten-digit integers compare exactly",
    matches("big", "> 9999999998"),
    [
      [{ big: 9_999_999_998 }, false],
      [{ big: 9_999_999_999 }, true],
    ],
  ],
  [
    "a large integer compares with a fine decimal",
    "big < a",
    [
      [{ big: 5, a: 5.000001 }, true],
      [{ big: 5, a: 5 }, false],
      [{ big: -1e15, a: -1000 }, true],
    ],
  ],
  [
    "a negated list test",
    matches("word", 'not("a", "b")'),
    [
      [{ word: "a" }, false],
      [{ word: "b" }, false],
      [{ word: "c" }, true],
    ],
  ],
  [
    "a negated test of a list input",
    matches("other", "not(words)"),
    [
      [{ other: "a", words: ["b", "a"] }, false],
      [{ other: "a", words: [] }, true],
    ],
  ],
  [
    "inputs round half to even",
    "cents",
    [
      [{ cents: 0.125 }, 0.12],
      [{ cents: 0.135 }, 0.14],
      [{ cents: -1.005 }, -1],
      [{ cents: 2.675 }, 2.68],
      [{ cents: 0.12500001 }, 0.13],
      [{ cents: 1000.004 }, 1000],
    ],
  ],
  ["float noise is rounded away", "a = 29", [[{ a: 0.29 * 100 }, true]]],
  [
    "a bad input is an error and no quiet miss",
    matches("a", "> 0"),
    [
      [{ a: "1" }, refused("a must be a number from -1000 to 1000")],
      [{ a: 1001 }, refused("a must be a number from -1000 to 1000")],
      [{}, refused("a is required")],
    ],
  ],
  ["an integer takes no fraction", "n", [[{ n: 1.5 }, refused("n must be an integer from -100 to 3000")]]],
  [
    "a quotient is not cut short",
    "a / b",
    [
      [{ a: 2, b: 3 }, 0.6666666666666666],
      [{ a: -1, b: 0 }, null],
      [{ a: 0.000001, b: 2 }, 0.0000005],
      [{ a: 0.000003, b: -2 }, -0.0000015],
    ],
  ],
  ["a product is rounded once", "decimal(big * 0.123456789, 0)", [[{ big: 999_999_999_999_999 }, 123_456_789_000_000]]],
  ["floor and ceiling of negatives", "[floor(a), ceiling(a), modulo(n, 3)]", [[{ a: -1.5, n: -7 }, [-2, -1, 2]]]],
  ["mean", "mean([a, b, 1])", [[{ a: 0, b: 1 }, 0.6666666666666666]]],
  [
    "text orders by code point",
    "word < other",
    [
      [{ word: "Z", other: "a" }, true],
      [{ word: "\uffee", other: "😀" }, true],
      [{ word: "10", other: "9" }, true],
    ],
  ],
  ["text that looks like a number stays text", "word = other", [[{ word: "1.0", other: "1" }, false]]],
  [
    "lists",
    '{at: index of(words, "a"), rest: sublist(words, 2), last: words[-1], none: words[9]}',
    [[{ words: ["a", "b", "a"] }, { at: [1, 3], rest: ["b", "a"], last: "a", none: null }]],
  ],
  [
    "maps list their keys in code point order",
    "get entries(scores)[value > 0].key",
    [[{ scores: { b: 1, 10: 1, 9: 1, a: 0 } }, ["10", "9", "b"]]],
  ],
  [
    "a map has no inherited keys",
    "get value(scores, other)",
    [
      [{ scores: {}, other: "constructor" }, null],
      [JSON.parse('{"scores":{"__proto__":2},"other":"__proto__"}'), 2],
    ],
  ],
  [
    "to json",
    "to json({n: a, t: word, m: scores})",
    [[{ a: 1.5, word: 'a"\n', scores: { k: 2 } }, '{"n":1.5,"t":"a\\"\\n","m":{"k":2}}']],
  ],
  [
    "adding months takes the month's last day",
    "day + term",
    [
      [{ day: "2024-01-31", term: "P1M" }, "2024-02-29"],
      [{ day: "2024-02-29", term: "-P1Y" }, "2023-02-28"],
    ],
  ],
  [
    "an instant keeps its offset",
    "moment + wait",
    [[{ moment: "2026-01-01T00:30:00+01:00", wait: "PT90M0.25S" }, "2026-01-01T02:00:00.250+01:00"]],
  ],
  ["times wrap at midnight", "clock + wait", [[{ clock: "23:30:00", wait: "PT1H" }, "00:30:00"]]],
  [
    "durations are normalised",
    "[moment - day, -wait]",
    [[{ moment: "2026-01-03T01:02:03Z", day: "2026-01-01", wait: "PT36H" }, ["P2DT1H2M3S", "-P1DT12H"]]],
  ],
  ["a date has to exist", "day", [[{ day: "2023-02-29" }, refused("day must be a date such as 2026-08-06")]]],
  [
    "a date from numbers",
    "date(n, 2, 29)",
    [
      [{ n: 2024 }, "2024-02-29"],
      [{ n: 2100 }, null],
      [{ n: 0 }, null],
    ],
  ],
  ["epoch seconds are cut down", "from epoch(stamp)", [[{ stamp: 1786365653.9999 }, "2026-08-10T12:40:53.999Z"]]],
  [
    "a context's entries see those above",
    { context: { twice: "a * 2", sign: matches("twice", "> 0") } },
    [[{ a: 1 }, { twice: 2, sign: true }]],
  ],
  ["an invocation", { invoke: "scaled", with: { by: "n", value: "cents" } }, [[{ n: 3, cents: 1.25 }, 3.75]]],
  [
    "a declared type rounds",
    { type: { ...decimal, "x-scale": 1 }, expression: "a / 4" },
    [
      [{ a: 1 }, 0.2],
      [{ a: 3 }, 0.8],
    ],
  ],
  [
    "a lone null stands for all outputs",
    { table: "row | n || p | q\none | 1 || 1 | 2\notherwise | - || null" },
    [
      [{ n: 1 }, { p: 1, q: 2 }],
      [{ n: 2 }, null],
    ],
  ],
];

const functions = { scaled: { parameters: { value: null, by: null }, expression: "value * by" } };
const policy = compile(schema, {
  functions,
  decisions: Object.fromEntries(CASES.map(([, body], at) => [`case ${at}`, body])),
});

describe("the interpreter", () => {
  test.each(CASES.map(([name, , pairs], at) => [name, at, pairs] as const))("%s", (_, at, pairs) => {
    for (const [input, answer] of pairs) expect(ask(policy, `case ${at}`, input)).toEqual(answer);
  });
});

const fixtures = CASES.flatMap(([id, , pairs], at) =>
  pairs.map(([input, answer]) => ({
    id,
    decision: `case ${at}`,
    input,
    ...((answer as { error?: string })?.error ? { refused: true } : { expect: answer }),
  })),
);

for (const target of TARGET_IDS) {
  const missing = (await DRIVERS[target]()).missing();
  test.runIf(available(`${missing} (the ${target} target)`, !missing))(`${target} gives the same answers`, async () => {
    const { cases, disagreements } = await withTarget(target, [policy], (prepared, folder) =>
      compareWithTarget({ target, prepared, folder }, policy, fixtures),
    );
    expect(disagreements.map(describeDisagreement)).toEqual([]);
    expect(cases).toBe(fixtures.length);
  });
}
