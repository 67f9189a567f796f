// Faulty policies that are too large to keep, or drawn at random. The others are in test/cases/errors.
import fc from "fast-check";
import { expect, test } from "vitest";
import { PolicyError } from "../../generator/diagnostic.ts";
import { readSources } from "../../generator/load/policy.ts";
import { ROOT } from "../support/cli.ts";
import { compile, faultsOf, inputs } from "../support/policy.ts";

const schema = inputs({
  weight: { type: "number", minimum: 0, maximum: 1e6 },
  zone: { enum: ["home", "abroad"] },
  note: { type: ["string", "null"] },
});

test.each([
  ["brackets", `d: ${"(".repeat(100)}1${")".repeat(100)}`, /nested deeper than 64 levels/],
  ["operators", `d: 1${" + 1".repeat(300)}`, /more than 200 operators/],
  ["lists in YAML", `${"[".repeat(5000)}${"]".repeat(5000)}`, /nested deeper than 64 levels/],
  [
    "rows",
    `d:\n    table: |\n      row || out\n${"      r || 1\n".repeat(50_001)}`,
    /50001 rows, and the limit is 50000/,
  ],
])("too many %s are refused", (_, decisions, message) => {
  expect(faultsOf(schema, `decisions:\n  ${decisions}`).diagnostics).toMatchObject([
    { message: expect.stringMatching(message) },
  ]);
});

function compilesOrIsRefused(schemaText: unknown, decisions: unknown) {
  try {
    compile(schemaText, decisions);
  } catch (error) {
    expect(error).toBeInstanceOf(PolicyError);
    for (const { span } of (error as PolicyError).diagnostics)
      expect(span.start).toBeLessThanOrEqual(span.file.text.length);
  }
}

test("fuzz: any run of FEEL's tokens compiles or is refused with a position", () => {
  const tokens =
    `weight zone note null true 1 0 -1 0.5 1e9 "home" "" [] {} ( ) [ ] { } , : .. . + - * / = != < >= ? @"P1D" \` " and or not in between if then else for some every return satisfies item x min sum count string date floor decimal substring flatten`.split(
      " ",
    );
  const text = fc.array(fc.constantFrom(...tokens), { maxLength: 9 }).map((parts) => parts.join(" "));
  fc.assert(
    fc.property(text, (source) =>
      compilesOrIsRefused(schema, { decisions: { d: source, e: { table: `r | weight || o\na | ${source} || 1` } } }),
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test("fuzz: a function given any arguments compiles or is refused", async () => {
  const { BUILTINS } = await import("../../generator/check/builtins/index.ts");
  const values = [
    "weight",
    "zone",
    "note",
    "null",
    "[]",
    "[null]",
    "[[1], []]",
    "[weight, null]",
    "[note]",
    "{a: 1}",
    "[{a: null}]",
    "{}",
    "true",
    "0",
    "-1",
    "2",
    '""',
    '@"2024-02-29"',
    '@"P1M"',
    '@"10:00:00"',
    "[][1]",
    "weight / 0",
  ];
  const call = (arg: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom(...BUILTINS.keys()), fc.array(arg, { minLength: 1, maxLength: 3, size: "xsmall" }))
      .map(([name, args]) => `${name}(${args.join(", ")})`);
  const value = fc.constantFrom(...values);
  fc.assert(
    fc.property(call(fc.oneof(value, value, call(value))), (source) =>
      compilesOrIsRefused(schema, { decisions: { d: source } }),
    ),
    { seed: 1, numRuns: 6000 },
  );
});

test("fuzz: a real policy with a piece cut out or doubled compiles or is refused", () => {
  const { schemaFile, decisionsFile } = readSources(`${ROOT}/examples/shipping`);
  const edit = (text: string, at: number, length: number) =>
    text.slice(0, at % text.length) + text.slice(Math.max(0, (at % text.length) + length));
  fc.assert(
    fc.property(fc.boolean(), fc.nat(), fc.integer({ min: -20, max: 20 }), (inSchema, at, length) =>
      compilesOrIsRefused(
        inSchema ? edit(schemaFile.text, at, length) : schemaFile.text,
        inSchema ? decisionsFile.text : edit(decisionsFile.text, at, length),
      ),
    ),
    { seed: 1, numRuns: 500 },
  );
});
