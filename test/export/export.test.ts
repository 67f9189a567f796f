import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { DmnModdle } from "dmn-moddle";
import { describe, expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { exportPolicy } from "../../generator/export/export.ts";
import { Random, randomValue } from "../../generator/fuzz/values.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { compile, imported } from "../import/support.ts";
import { fromFiles, MONEY, SCHEMA as PARTS_SCHEMA } from "../parts/support.ts";
import { available, ROOT } from "../support/cli.ts";

const SCHEMA = {
  type: "object",
  properties: {
    "Net (€)": { type: "number", minimum: -10, maximum: 10, "x-scale": 1 },
    zone: { enum: ["=1+1", "a|b", "<c>"], default: "a|b" },
    when: { type: ["string", "null"], format: "date" },
    floor: { const: -2.5 },
  },
  required: ["Net (€)"],
};

const tableWith = (hit: string) => {
  const isSingle = hit.startsWith("COLLECT ");
  const label = (feel: string) => (isSingle ? "" : `| ${feel}`);
  return compile(
    SCHEMA,
    `decisions:
  "@fee":
    hit: ${hit}
    outputs:
      points: { type: { type: number, minimum: -99, maximum: 99, x-scale: 1 } }
      ${isSingle ? "" : '"+label": { priority: ["-x", "@y\\n", "=z"] }'}
    table: |
      row       | \`Net (€)\` - 1 | zone        | when                 || points ${label("+label")}
      =low      | < floor       | ${/UNIQUE|ANY/.test(hit) ? '"=1+1"' : "-"} | - || -1.25 ${label('"=z"')} // +cheap
      home      | -             | "a|b"       | -                    || \`Net (€)\` / 3 ${label('"@y\\n"')}
      dated     | [-5..5)       | ${/UNIQUE|ANY/.test(hit) ? '"<c>"' : 'not("a|b")'} | > date("2000-01-01") || 7 ${label('"-x"')}
      otherwise | -             | -           | -                    || ${hit === "FIRST" ? "null" : `0 ${label('"-x"')}`}
`,
  );
};

function expectSameAnswers(policy: Policy, copy: Policy, runs: number) {
  const random = new Random(7);
  for (const decision of policy.decisions) {
    const twin = copy.decisions.find(({ name }) => name === decision.name);
    expect(twin, decision.name).toBeDefined();
    for (let run = 0; twin && run < runs; run++) {
      const values = decision.inputs.map(({ type }) => randomValue(type, random));
      const given = Object.entries(encodeFields(decision.inputs, values) as object).filter(() => random.chance(0.95));
      const [mine, theirs] = [decision, twin].map((one) => decide(one, Object.fromEntries(given)));
      // With several inputs at fault, either may be the one that is named.
      expect("error" in theirs ? "error" : theirs, JSON.stringify(given)).toEqual("error" in mine ? "error" : mine);
    }
  }
}

const HITS = [
  "UNIQUE",
  "FIRST",
  "ANY",
  "PRIORITY",
  "RULE ORDER",
  "OUTPUT ORDER",
  "COLLECT",
  ...["SUM", "MIN", "MAX", "COUNT"].map((one) => `COLLECT ${one}`),
];

describe.for(["dmn", "csv"] as const)("export as %s and then import", (format) => {
  test("follows includes, and writes aliases out", () => {
    const policy = fromFiles({
      "p/schema.json": {
        ...PARTS_SCHEMA,
        properties: { net: { $ref: "money.json" }, x: { type: "integer", minimum: 0, maximum: 9 } },
      },
      "p/money.json": MONEY,
      "p/decisions.yaml": "include: [fee.yaml]",
      "p/fee.yaml": `decisions:
  fee:
    hit: FIRST
    columns: { net: net - 300 // allowance, more: "get or else(x, 0) + 1" }
    table: |
      row  | net    | more || fee
      low  | < more | -    || 2 * net
      loop | -      | > 4  || sum(for x in [1, 2] return x * more)
      rest | -      | -    || more
`,
    });
    const [{ path, text }] = exportPolicy(policy, format).files;
    expectSameAnswers(policy, imported(path, text).policy, 100);
  });

  test.for(HITS)("gives the same answers under %s", (hit) => {
    const policy = tableWith(hit);
    const [file] = exportPolicy(policy, format).files;
    expectSameAnswers(policy, imported(`copy.${format}`, file.text).policy, 100);
  });
});

describe.for(["schema/spend-cap", "test/support/every-kind"])("%s as DMN", (folder) => {
  const policy = loadPolicy(join(ROOT, folder));
  const [{ text }] = exportPolicy(policy, "dmn").files;

  test("gives the same answers when imported", () => {
    expectSameAnswers(policy, imported("copy.dmn", text).policy, 5);
  });

  test("opens in dmn-moddle with no warning", async () => {
    const { rootElement, warnings } = await new DmnModdle().fromXML(text);
    expect(warnings).toEqual([]);
    expect(rootElement.drgElement.map(({ name }) => name)).toEqual(
      expect.arrayContaining(policy.decisions.map(({ name }) => name)),
    );
  });

  test.runIf(available("xmllint"))("is valid against the DMN schema", () => {
    const schema = join(ROOT, "node_modules/dmn-moddle/resources/dmn/xsd/DMN13.xsd");
    const { stderr } = spawnSync("xmllint", ["--nonet", "--noout", "--schema", schema, "-"], {
      input: text,
      encoding: "utf8",
    });
    expect(stderr).toBe("- validates\n");
  });
});

test("wide numbers, zones, patterns and named types come back from DMN", () => {
  const policy = compile(
    {
      type: "object",
      properties: {
        rate: { type: "number", exclusiveMinimum: 0 },
        months: { type: "integer", minimum: 1, maximum: 12 },
        at: { type: "string", format: "date-time" },
        names: { type: "array", items: { type: "string" }, maxItems: 4 },
        opens: { type: "string", format: "time", const: "09:00:00+10:00" },
      },
      required: ["rate", "months", "at", "names"],
      $defs: { Pair: { type: "object", properties: { n: { type: "number" } } } },
    },
    `accept_null: [grown]
functions:
  shorter: { parameters: { a: null, b: null }, expression: string length(a) < string length(b) }
decisions:
  grown: if (1 + rate / 12) ** months > 2 then sqrt(rate) else rate / 7
  local: '[date and time(at, "Asia/Tokyo").hour, at.hour, opens.hour]'
  ordered: for name in sort(names, shorter) return replace(trim(name), "[aeiou]+", "<$0>")
  counted: 'for i in 1..months return [{n: i}] instance of list<Pair>'
`,
  );
  const { files, notes } = exportPolicy(policy, "dmn");
  expectSameAnswers(policy, imported("copy.dmn", files[0].text).policy, 30);
  expect(notes.map(({ message }) => message)).toContain("FEEL has no function trim, so other engines may lack it");
});

test.for(["dmn", "csv"] as const)("a schema's rules for texts, numbers and lists come back from %s", (format) => {
  const properties = {
    code: { type: "string", pattern: "^[a-z]+$", minLength: 2, maxLength: 3 },
    host: { type: "string", format: "ipv4" },
    step: { type: "number", multipleOf: 0.25, minimum: 0, maximum: 9 },
    free: { type: "number", minimum: 0, maximum: 1e30 },
    tags: { type: "array", items: { type: "string" }, minItems: 1, uniqueItems: true },
  };
  const table = `row | ${Object.keys(properties).join(" | ")} || out\nall | - | - | - | - | - || 1`;
  const policy = compile({ type: "object", properties }, JSON.stringify({ decisions: { d: { table } } }));
  const { ask } = imported(`copy.${format}`, exportPolicy(policy, format).files[0].text);
  expect(ask({ code: "ab", host: "10.0.0.1", step: 0.75, free: 1e29, tags: ["a"] })).toBe(1);
  const strays = [
    { code: "A1" },
    { code: "a" },
    { code: "abcd" },
    { host: "x" },
    { step: 0.3 },
    { free: -1 },
    { tags: [] },
    { tags: ["a", "a"] },
  ];
  expect(strays.filter((one) => ask(one) === 1)).toEqual([]);
});

test.for([
  ["list contains(closed, day)", 'list contains((for day in ["2031-05-01"] return date(day)), day)'],
  ["day in closed", 'day in (for day in ["2031-05-01"] return date(day))'],
  ["index of(closed, day)", 'index of((for day in ["2031-05-01"] return date(day)), day)'],
  ['day in [first.."2031-02-01")', 'day in [date("2031-01-01")..date("2031-02-01"))'],
  ["first = day", 'date("2031-01-01") = day'],
  ["list contains([day], term)", "list contains([day], date(term))"],
  ["list contains(closed, string(day))", 'list contains(["2031-05-01"], string(day))'],
  [{ hit: "COLLECT", table: "row | day || n\na | closed || 1" }, '(for day in ["2031-05-01"] return date(day))'],
  [{ hit: "COLLECT", table: "row | term || n\na | = day || 1" }, "date(term)"],
])("text that stands for a date is written as one: %j", ([d, written]) => {
  const properties = {
    day: { type: "string", format: "date" },
    term: { enum: ["2031-03-01", "2031-09-01"] },
    closed: { const: ["2031-05-01"] },
    first: { const: "2031-01-01" },
  };
  const policy = compile(
    { type: "object", properties, required: ["day", "term"] },
    JSON.stringify({ decisions: { d } }),
  );
  const [{ text }] = exportPolicy(policy, "dmn").files;
  expect(text).toContain(`<text>${written}</text>`);
  expectSameAnswers(policy, imported("copy.dmn", text).policy, 10);
});

test("a function that sort is given by name comes back from DMN, whatever other fields the items have", () => {
  const line = { type: "object", properties: { sku: { type: "string" }, qty: { type: "integer" } } };
  const policy = compile(
    { type: "object", properties: { lines: { type: "array", items: line } } },
    `functions:
  fewer: { parameters: { a: null, b: null }, expression: a.qty < b.qty }
decisions:
  ordered: sort(lines, fewer)
`,
  );
  expectSameAnswers(policy, imported("copy.dmn", exportPolicy(policy, "dmn").files[0].text).policy, 20);
});

test("no cell of a sheet starts a formula", () => {
  const cells = parse(exportPolicy(tableWith("PRIORITY"), "csv").files[0].text, { bom: true }).flat();
  expect(cells).toEqual(expect.arrayContaining(["'@fee", "'=low", "'-1.25", "'+cheap", '"=z"']));
  expect(cells.filter((cell) => /^\s*[-+=@]/.test(cell))).toEqual([]);
});

test("what a sheet cannot hold is refused or named", () => {
  const policy = compile(
    { type: "object", properties: { x: { type: "boolean" } } },
    `functions:
  flip: { parameters: { b: null }, expression: not(b) }
decisions:
  y: not(x)
  uses: { table: "row | y || out\\nall | - || 1" }
  calls: { table: "row | flip(x) || out\\nall | - || 1" }
`,
  );
  expect(() => exportPolicy(policy, "csv", "calls")).toThrow(
    /decisions.yaml:6:\d+: error: "calls" calls the function "flip"/,
  );
  expect(exportPolicy(policy, "csv", "uses").notes[0].message).toContain('the decision "y" is an input');
});
