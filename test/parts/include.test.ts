import { describe, expect, test } from "vitest";
import { exportPolicy } from "../../generator/export/export.ts";
import { toJson } from "../../generator/ir/tree.ts";
import { tablesPage } from "../../generator/targets/docs/page.ts";
import { ask } from "../support/policy.ts";
import { fromFiles, MONEY, problems } from "./support.ts";

describe("include", () => {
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
});
