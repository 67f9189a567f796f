import { describe, expect, test } from "vitest";
import { exportPolicy } from "../../generator/export/export.ts";
import { toJson } from "../../generator/ir/tree.ts";
import { tablesPage } from "../../generator/targets/docs/page.ts";
import { ask } from "../support/policy.ts";
import { fromFiles, MONEY, problems } from "./support.ts";

const SHARED = {
  "shared/money.json": { $defs: { Money: MONEY }, properties: { vat: { const: 0.2 } } },
  "shared/tax.yaml":
    "include: [money.json]\nfunctions:\n  tax:\n    parameters: { on: Money }\n    expression: decimal(on * vat, 2)\n",
};

describe("include", () => {
  test("brings in functions, types and constants, once each in a diamond", () => {
    const policy = fromFiles({
      ...SHARED,
      "p/schema.json": { properties: { net: { $ref: "../shared/money.json#/$defs/Money" } }, required: ["net"] },
      "p/decisions.yaml": "include: [parts/gross.yaml, ../shared/tax.yaml]\ndecisions:\n  twice: gross * 2\n",
      "p/parts/gross.yaml": "include: [../../shared/./tax.yaml]\ndecisions:\n  gross: net + tax(net)\n",
    });
    expect(ask(policy, "twice", { net: 10 })).toBe(24);
    expect(policy.data.files.toSorted()).toEqual([
      "p/decisions.yaml",
      "p/parts/gross.yaml",
      "p/schema.json",
      "shared/money.json",
      "shared/tax.yaml",
    ]);
  });

  test("a library may hold a function that this policy never calls, but its own parts may not", () => {
    const spare =
      "accept_null: [spare]\nfunctions:\n  spare:\n    parameters: { x: null }\n    table: { file: ../shared/a.csv }";
    const files = (path: string) => ({
      "p/decisions.yaml": `include: [../${path}]\ndecisions: { same: net }`,
      "shared/a.csv": "1 / x,y\n< 1,2\n>= 1,3",
      [path]: spare,
    });
    expect(problems(files("shared/a.yaml"))).toEqual([]);
    expect(exportPolicy(fromFiles(files("shared/a.yaml")), "dmn").files[0]?.text).not.toContain("spare");
    expect(problems(files("p/a.yaml"))).toEqual(['p/a.yaml:3 | "spare" is never called, so it cannot be checked']);
  });

  test("checks the examples and invariants of each part, and points into it", () => {
    const found = problems({
      "p/decisions.yaml": "include: [a.yaml]\ndecisions:\n  double: net * 2\n",
      "p/a.yaml":
        "examples:\n  one: { decision: double, given: { net: 1 }, expect: 3 }\ninvariants:\n  small: double < 9\n",
    });
    expect(found.map((one) => one.split(" | ")[0]).sort()).toEqual(["p/a.yaml:2", "p/a.yaml:4"]);
  });

  test("tells apart what stands at the same place in two files", () => {
    const part = (name: string, result: string) =>
      `decisions:\n  ${name}:\n    table: |\n      row | 1 / net || out\n      low | < 1 || ${result}\n      otherwise | - || 0\n`;
    const files = { "p/a.yaml": part("a", "111"), "p/b.yaml": part("b", "222") };
    const accepting = (name: string) => ({
      ...files,
      "p/decisions.yaml": `include: [a.yaml, b.yaml]\naccept_null: [${name}]`,
    });
    expect(problems(accepting("a"))).toEqual([expect.stringMatching(/^p\/b.yaml:4 \| 1 \/ net is null/)]);
    expect(problems(accepting("b"))).toEqual([expect.stringMatching(/^p\/a.yaml:4 \| 1 \/ net is null/)]);
    expect(tablesPage(fromFiles(accepting("a, b"))).text).toMatch(/111[\s\S]*222/);
  });

  test.each([
    ["decisions: { x: 2 }", 'p/a.yaml:1 | two decisions are named "x" | p/decisions.yaml:2'],
    ["functions: { x: 2 }", 'p/decisions.yaml:2 | "x" is also a function | p/a.yaml:1'],
    ["\ninclude: [decisions.yaml]", "p/a.yaml:2 | p/decisions.yaml includes itself | p/decisions.yaml:1"],
    ["bindings: {}", "p/a.yaml:1 | two files have bindings | p/decisions.yaml:3"],
    ["export: [x]", "p/a.yaml:1 | an included file cannot say what is public"],
    ["include: [b.yaml]", "p/a.yaml:1 | there is no file p/b.yaml"],
    ["include: [rates.csv]", "p/a.yaml:1 | only a .yaml or .json file can be included"],
    ["include: [/a.yaml]", "p/a.yaml:1 | this is not a relative path"],
    ["include: ['https://example.invalid/a.yaml']", "p/a.yaml:1 | this is a URL, and nothing is fetched"],
    ["decision: {}", 'p/a.yaml:1 | "decision" is not supported here'],
  ])("refuses %j", (part, problem) => {
    const main = "include: [a.yaml]\ndecisions: { x: 1 }\nbindings: {}";
    expect(problems({ "p/decisions.yaml": main, "p/a.yaml": part })).toEqual([problem]);
  });

  test("has limits on depth and number", () => {
    const parts = (count: number, text: (at: number) => string) =>
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`p/${at}.yaml`, text(at)]));
    const chain = parts(40, (at) => `include: [${at + 1}.yaml]`);
    expect(problems({ ...chain, "p/decisions.yaml": "include: [0.yaml]" })).toEqual([
      "p/31.yaml:1 | includes nest at most 32 deep",
    ]);
    const many = parts(999, () => "{}");
    const include = Object.keys(many).map((path) => path.slice(2));
    expect(problems({ ...many, "p/decisions.yaml": { include } })).toEqual([
      "p/decisions.yaml:1 | a policy has at most 1,000 files",
    ]);
  });
});

describe("$ref to another file", () => {
  const types = {
    $defs: {
      Line: { type: "object", properties: { "unit price": { $ref: "#/$defs/Money" } }, required: ["unit price"] },
      Money: { $ref: "money.json" },
      Unused: { type: "boolean" },
    },
  };
  const files = { "my types/all.json": types, "my types/money.json": MONEY };
  const withSchema = (schema: object, decisions: object = { x: 1 }) => ({
    ...files,
    "p/schema.json": schema,
    "p/decisions.yaml": { decisions },
  });
  const ref = (name: string) => ({ $ref: `../my%20types/all.json#/$defs/${name}` });

  test("brings in that type and those that it uses, and no others", () => {
    const schema = { properties: { line: ref("Line") }, required: ["line"], $defs: { Money: ref("Money") } };
    const policy = fromFiles(withSchema(schema, { half: { type: "Money", expression: "line.unit price / 2" } }));
    expect(ask(policy, "half", { line: { "unit price": 0.05 } })).toBe(0.02);
    expect(ask(policy, "half", { line: { "unit price": 1001 } })).toHaveProperty("error");
    expect([...policy.types.keys()]).toEqual(["Money", "Line"]);
    expect(JSON.stringify(toJson(policy.data.schema))).not.toContain(".json");
  });

  test("works in a type that the decisions spell out, and leaves data alone", () => {
    const schema = { properties: { link: { const: { $ref: "nowhere.json" } } } };
    const policy = fromFiles(withSchema(schema, { third: { type: ref("Money"), expression: "1 / 3" }, same: "link" }));
    expect([ask(policy, "third"), ask(policy, "same")]).toEqual([0.33, { $ref: "nowhere.json" }]);
  });

  test.each([
    [{ properties: { a: ref("Mony") } }, 'p/schema.json:1 | my types/all.json has no type "Mony"'],
    [{ properties: { a: { $ref: "b.json" } } }, "p/schema.json:1 | there is no file p/b.json"],
    [
      { properties: { a: { $ref: "http://example.invalid/a.json" } } },
      "p/schema.json:1 | this is a URL, and nothing is fetched",
    ],
    [
      { properties: { a: ref("Line") }, $defs: { Money: MONEY } },
      'my types/money.json:1 | two types are named "Money" | p/schema.json:1',
    ],
    [{ $defs: { A: { $ref: "schema.json#/$defs/A" } } }, "p/schema.json:1 | A contains itself"],
  ])("refuses %j", (schema, problem) => {
    expect(problems(withSchema(schema))).toEqual([problem]);
  });
});
