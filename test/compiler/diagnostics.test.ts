import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnosticJson, PolicyError } from "../../generator/diagnostic.ts";
import { readSources } from "../../generator/load/policy.ts";
import { ROOT } from "../support/cli.ts";
import { ask, compile, faultsOf, inputs } from "../support/policy.ts";

const schema = inputs({
  weight: { type: "number", minimum: 0, maximum: 1e6 },
  zone: { enum: ["home", "abroad"] },
  note: { type: ["string", "null"] },
});

/** Each fault as `line:column message / help`. */
const told = (decisions: string, of: unknown = schema) =>
  faultsOf(of, decisions)
    .diagnostics.map(diagnosticJson)
    .map(({ line, column, message, help }) => `${line}:${column} ${message} / ${help}`);

describe("a faulty expression is told its place, cause and remedy", () => {
  test.each([
    ["wieght > 1", /^2:6 nothing here is named "wieght" \/ did you mean "weight"\?/],
    ["2 ** weight", /^2:6 the exponent has to be a whole number .*floor.*sqrt/],
    ['zone = "hme"', /^2:13 "hme" is not among .* did you mean "home"\?/],
    ['weight + "1"', /^2:6 \+ does not take a number and text \/ make both text/],
    ["weight == 1", /^2:13 FEEL has no == \/ write =/],
    ["zone = ‘home’", /^2:13 expected a value.*straight double quotes/],
    ["if weight then 1 else 2", /^2:9 expected a boolean, found a number/],
    ['if weight > 1 then 1 else "a"', /^2:32 expected a number, like the first/],
    ["exp(weight)", /^2:6 the function "exp" is not defined or supported/],
    ["now()", /make the time an input/],
    ['date("2023-02-29")', /^2:6 "2023-02-29" is no valid date/],
    ["1 + 1e7000", /^2:10 this number is too large to be held/],
    ["d + 1", /^2:6 "d" depends on itself: d -> d/],
    [`${"(".repeat(100)}1${")".repeat(100)}`, /nested deeper than 64 levels/],
    [`1${" + 1".repeat(300)}`, /more than 200 operators/],
  ])("%s", (expression, message) => {
    expect(told(`decisions:\n  d: ${expression}\n`)).toEqual([expect.stringMatching(message)]);
  });
});

test("every independent fault comes at once, and none that follows from another", () => {
  const error = faultsOf(
    schema,
    `decisions:
  price:
    table: |
      row | zone   | weight || out
      a   | "hme"  | < x    || 1
      b   | "home" || 2
      c   | -      | [1..   || oops
  twice: price * 2
  other: note.length
`,
  );
  expect(error.exitCode).toBe(2);
  expect([...error.message.matchAll(/^decisions\.yaml:(\d+:\d+): error/gm)].map((match) => match[1])).toEqual([
    "5:13",
    "5:24",
    "6:7",
    "7:26",
    "7:32",
    "9:15",
  ]);
  expect(error.message).toContain('  5 |       a   | "hme"  | < x    || 1\n    |             ^^^^^\n');
});

test("a value has to be proven to fit its declared type", () => {
  const typed = (type: string, expression: string) =>
    `decisions:\n  d:\n    type: ${type}\n    expression: ${expression}\n`;
  const percent = "{type: number, minimum: 0, maximum: 100}";
  expect(told(typed(percent, "weight"))[0]).toMatch(
    /^4:17 this can be 1000000, but the type is a number from 0 to 100/,
  );
  expect(told(typed("{type: string}", "note"))[0]).toMatch(/^4:17 this can be null/);
  expect(ask(compile(schema, typed(percent, "if weight <= 100 then weight else 100")), "d", { weight: 500 })).toBe(100);
  expect(ask(compile(schema, typed("{type: string}", 'if note != null then note else "-"')), "d")).toBe("-");
});

describe("a faulty schema", () => {
  test.each([
    [{ type: "number", minimum: 2, exclusiveMaximum: 2 }, /no number fits this range/],
    [{ enum: [1, 1e10] }, /at 6 places a listed number stays within ±4503599627.370496 .*x-scale/],
    [{ type: "string", contentEncoding: "base64" }, /"contentEncoding" is not supported here/],
    [{ type: "string", minimum: 1 }, /"minimum" cannot be enforced on the type string/],
    [{ type: "nubmer" }, /did you mean "number"/],
    [{ $ref: "#/$defs/Gone" }, /no type is named "Gone"/],
    [{ type: "boolean", default: 1 }, /the default does not fit its type/],
  ])("%j", (x, message) => {
    expect(told("decisions:\n  d: x\n", { properties: { x } })).toEqual([expect.stringMatching(message)]);
  });

  test("is not valid JSON", () => {
    expect(told("decisions: {}", '{\n  "properties": {},\n}')).toEqual([
      expect.stringMatching(/^3:1 not valid JSON.*trailing commas/),
    ]);
  });
});

describe("a faulty decisions file", () => {
  test.each(
    [
      ["", /has to be a mapping/],
      ["decisions:\n  d: 1\n  d: 2\n", /^3:3 "d" is given twice/],
      ["decisions:\n  d:\n    hit: first\n    table: x\n", /^3:10 .* did you mean "FIRST"/],
      ["decisions:\n  d:\n    expresion: 1\n", /^3:5 "expresion" is not supported here \/ did you mean "expression"/],
      ["decisions:\n\td: 1\n", /^2:1 not valid YAML.*indent with spaces/],
      ["decisions:\n  weight: 1\n", /^2:3 "weight" is already an input/],
      ["decisions: {d: 1}\nexamples: {e: {decision: d, given: {wieght: 1}, expect: 1}}", /no input is named "wieght"/],
      ["decisions: {d: zone}\nbindings: {entries: {go: {returns: d}}}", /go needs the input "zone"/],
      ["decisions: {d: 1}\nbindings: {entries: {go: {set: {PATH: '\"a\"'}}}}", /this name is not allowed/],
      ...["within: [weight], entry: zone", "within: [rates]"].map((keys) => [
        `decisions: {d: 1}\nbindings: {documents: {doc: {file: a.json, ${keys}, type: {type: object, properties: {weight: {type: number}, rates: {type: object, additionalProperties: {type: number}}}}}}}`,
        /^2:53 within cannot narrow this \/ name a field that is a map, with entry/,
      ]),
      [`decisions: ${"[".repeat(5000)}${"]".repeat(5000)}`, /nested deeper than 64 levels/],
      [
        `a0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join("\n")}`,
        /aliases expand/,
      ],
      [
        `decisions:\n  d:\n    table: |\n      row || out\n${"      r || 1\n".repeat(50_001)}`,
        /50001 rows, and the limit is 50000/,
      ],
    ].map(([text, message]) => [message, text]),
  )("%s", (message, text) => {
    expect(told(text as string)[0]).toMatch(message);
  });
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
