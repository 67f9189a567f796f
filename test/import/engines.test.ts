import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { column, decision, imported, literal, model, refusals, rule, table, text } from "./support.ts";

const ENGINES = {
  standard: 'namespace="urn:m"',
  flowable: 'namespace="http://www.flowable.org/dmn"',
  camunda7: 'namespace="http://camunda.org/schema/1.0/dmn"',
  camunda8: 'namespace="http://camunda.org/schema/1.0/dmn" xmlns:m="urn:modeler" m:executionPlatform="Camunda Cloud"',
};
const saved = (engine: keyof typeof ENGINES, body: string) =>
  model(decision("d", body)).replace(ENGINES.standard, ENGINES[engine]);
const juel = (source: string) => `\${${source}}`;

describe("a cell as Flowable writes it", () => {
  test.for<[string, string, unknown[], unknown[]]>([
    ['== "a"', "string", ["a"], ["b", null]],
    ["== 'it\\'s'", "string", ["it's"], ["its"]],
    ["!= 'a'", "string", ["b", null], ["a"]],
    ["== false", "boolean", [false, undefined], [true]],
    ["> 1 && x le 3", "number", [2, 3], [1, 4, null]],
    [".startsWith('ab')", "string", ["abc"], ["cab", null]],
    [".toLowerCase() == 'ab'", "string", ["Ab"], ["b"]],
    ["< date:toDate('2030-01-02')", "date", ["2030-01-01"], ["2030-01-02"]],
    [juel("!(x < 5)"), "number", [5, null], [4]],
    [juel("x % 2 == -1"), "number", [-3], [3, -4]],
    [juel("not empty x"), "string", ["a"], ["", null]],
    [juel("2 > 1"), "boolean", [true, false], []],
    [juel(`collection:allOf('"a", "b,c"', x)`), "string", ["a", "b,c"], ["b"]],
    [juel("collection:allOf(x, '1, 2')"), "collection", [[2, 3, 1]], [[1], []]],
    [juel("collection:anyOf(x, '1, 2')"), "collection", [[2]], [[3], []]],
    [juel("collection:noneOf(x, '1, 2')"), "collection", [[3], []], [[2]]],
    [juel("collection:notAllOf(x, '1, 2')"), "collection", [[1]], [[1, 2]]],
  ])("%s", ([cell, type, matching, others]) => {
    const { ask } = imported("m.dmn", saved("flowable", table("", column("x", type), "<output/>", rule([cell], "1"))));
    expect([...matching, ...others].map((x) => ask(x === undefined ? {} : { x }))).toEqual([
      ...matching.map(() => 1),
      ...others.map(() => null),
    ]);
  });

  test("is a plain test where it can be, so that the table is proven", () => {
    const body = table("", column("x"), "<output/>", rule(["== 1"], "'one'"), rule([juel("x >= 2")], "'more'"));
    expect(imported("m.dmn", saved("flowable", body)).decisions).toMatch(/\| 1 +\|\| "one"\n.*\| >= 2 +\|\| "more"/);
  });
});

test("JUEL takes null for 0 in a sum, and for false in a condition", () => {
  const value = (text: string, input: object) => imported("m.dmn", saved("camunda7", literal(text))).ask(input);
  expect(value(juel("a + b * 2"), { b: 3 })).toBe(6);
  expect(value("a > 1 || !b", { b: true })).toBe(false);
  expect(value("p.kind == 'x' ? 1 - (2 - n) : 0", { p: { kind: "x" }, n: 5 })).toBe(4);
});

test("JUEL means what JavaScript makes of the same text", () => {
  const { condition } = fc.letrec<{ condition: string; sum: string }>((tie) => {
    const joined = (part: string, ...operators: string[]) =>
      fc.tuple(tie(part), fc.constantFrom(...operators), tie(part)).map((parts) => parts.join(" "));
    const grouped = (part: string, sign = "") => tie(part).map((one) => `${sign}(${one})`);
    return {
      sum: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("a", "b", "2", "7"),
        joined("sum", "+", "-", "*"),
        grouped("sum"),
        grouped("sum").map((one) => `${one} % 3`),
      ),
      condition: fc.oneof(
        { maxDepth: 3 },
        joined("sum", "<", ">=", "==", "!="),
        joined("condition", "&&", "||"),
        grouped("condition", "!"),
      ),
    };
  });
  const small = fc.integer({ min: -5, max: 5 });
  fc.assert(
    fc.property(condition, fc.array(fc.record({ a: small, b: small }), { minLength: 8 }), (text, inputs) => {
      const { ask } = imported("m.dmn", saved("camunda7", literal(juel(`a * b > -99 && (${text})`))));
      const judge = new Function("{ a, b }", `return ${text}`);
      expect(inputs.map((one) => ask(one))).toEqual(inputs.map((one) => judge(one)));
    }),
    { seed: 1, numRuns: Number(process.env.POLICYGEN_FUZZ ?? 40) },
  );
});

test.for([
  [juel("bean.lookup(a)"), "the function lookup"],
  [juel("date:now()"), "the function date:now"],
  [juel("a ==="), "text that is no expression"],
  [juel(`${"(".repeat(50_000)}1`), "nesting this deep"],
  [`Dear ${juel("name")}`, "text around it"],
] as const)("JUEL that has no FEEL is refused by name (%#)", ([text, cause]) => {
  expect(refusals("m.dmn", saved("flowable", literal(text)))).toEqual([expect.stringContaining(cause)]);
});

test.for([
  ["camunda7", [7, 2, [3, 4]]],
  ["flowable", [7, 2, [3, 4]]],
  ["camunda8", [null, 3, [3, null, 4]]],
  ["standard", [null, 3, [3, null, 4]]],
] as const)("an empty output entry under %s", ([engine, expected]) => {
  const rules = ["3", "", "4"].map((result) => rule(["-"], result));
  const collect = (aggregation: string) =>
    imported(
      "m.dmn",
      saved(engine, table(`hitPolicy="COLLECT" ${aggregation}`, column("x"), "<output/>", ...rules)),
    ).ask({});
  expect(['aggregation="SUM"', 'aggregation="COUNT"', ""].map(collect)).toEqual(expected);
});

test("an output is converted to its type, and in Flowable may read an earlier one", () => {
  const outputs =
    '<output name="a" typeRef="number"/><output name="b" typeRef="string"/><output name="c" typeRef="number"/>';
  const body = table("", column("x"), outputs, rule(["-"], '"2"', "5", "a * 3"));
  expect(imported("m.dmn", saved("flowable", body)).ask({})).toEqual({ a: 2, b: "5", c: 6 });
});

test("output values are converted too, so that they rank", () => {
  const output = `<output typeRef="number"><outputValues>${text('"2", "1"')}</outputValues></output>`;
  const body = table('hitPolicy="OUTPUT ORDER"', column("x"), output, rule(["-"], "1"), rule(["-"], "2"));
  expect(imported("m.dmn", saved("flowable", body)).ask({})).toEqual([2, 1]);
});
