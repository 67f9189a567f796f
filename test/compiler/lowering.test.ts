import { describe, expect, test } from "vitest";
import { lower } from "../../generator/lower/lower.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { compile, inputs } from "../support/policy.ts";

describe("the lowered program", () => {
  const upTo = (maximum: number, minimum = 0) => ({ type: "integer", minimum, maximum });
  const line = {
    type: "object",
    properties: { price: upTo(99), free: { type: "boolean" } },
    required: ["price", "free"],
  };
  const schema = inputs({
    age: upTo(120),
    score: upTo(120),
    debt: upTo(0, -50),
    bonus: { type: ["integer", "null"], minimum: 0, maximum: 500 },
    left: { type: "number", minimum: 0, maximum: 100, "x-scale": 2 },
    limit: { const: 40 },
    lines: { type: "array", items: line },
  });
  const lowered = (source: object) => {
    const { policy, procedures, words: chosen } = lower(compile(schema, source), true);
    return { policy, words: chosen, all: procedures(policy.decisions.map(({ func }) => func)) };
  };
  const typescript = async (source: object) => (await emitTarget(compile(schema, source), "ts"))[0].text;

  test("calls a shared check by a name that is true of all its uses", () => {
    const { policy, words } = lowered({ decisions: { sum: "age + score + debt" } });
    const names = policy.decisions[0].inputs.map(({ declared }) => words.reader(declared));
    expect(names).toEqual(["age or score", "age or score", "debt"]);
  });

  test("calls an enumeration that several fields hold after the table that gives it", () => {
    const size = { parameters: { n: null }, table: 'row | n || size\nfew | < 9 || "few"\nmany | >= 9 || "many"' };
    const { policy, words } = lowered({
      functions: { size },
      decisions: { d: "{one: size(age), other: size(score)}" },
    });
    expect(policy.decisions[0].func.result.fields.map(({ type }) => words.shown(type, "result"))).toEqual([
      "size",
      "size",
    ]);
  });

  test("reuses a name in loops that lie apart, and calls an item after its list", () => {
    const { all } = lowered({ decisions: { d: "{paid: sum(lines.price), gifts: count(lines[free])}" } });
    expect(all[0].locals.map(({ name }) => name).sort()).toEqual(["gifts", "line", "paid", "total"]);
  });

  test("calls a row's constant after the row", () => {
    const table = 'row | age || kind | rate\nchild | < 18 || "a" | 1\nadult | >= 18 || "b" | 2';
    const { all } = lowered({ decisions: { fare: { table } } });
    expect(all[0].constants.map(({ name }) => name)).toEqual(["fare child", "fare adult"]);
  });

  test("has one function for specialisations that differ in their ranges, with steps wide enough for all", () => {
    const functions = { triple: { parameters: { n: null }, expression: "n * 3" } };
    const { all, words } = lowered({ functions, decisions: { d: "triple(age) + triple(debt)" } });
    expect(all.map(({ func }) => words.func(func))).toEqual(["triple", "d"]);
    expect(all[0].body).toMatchObject([{ kind: "return", value: { type: { min: -150, max: 360 } } }]);
  });

  test("lets the specialisation that takes null serve for one that does not, if its range is wide enough", () => {
    const functions = { capped: { parameters: { n: null }, expression: "if n = null then 0 else min(n, 99)" } };
    const count = (expression: string) => lowered({ functions, decisions: { d: expression } }).all.length - 1;
    expect(count("capped(bonus) + capped(age)")).toBe(1);
    expect(count("capped(bonus) + capped(debt)")).toBe(2);
  });

  test("prints 16 rows in source order, each once", async () => {
    const rows = Array.from({ length: 16 }, (_, row) => `r${row} | ${(row * 7) % 16} | > ${row} || ${row}`);
    const table = ["row | age | score || out", ...rows, "otherwise | - | - || -1"].join("\n");
    const printed = (await typescript({ decisions: { d: { table } } })).match(/(?<=\/\/ )(r\d+|otherwise)$/gm);
    expect(printed).toEqual([...rows.map((row) => row.split(" ")[0]), "otherwise"]);
  });

  test("keeps a comparison's direction and its constant's name, whatever the scales", async () => {
    const code = await typescript({ decisions: { near: "100 - left <= age", low: "left <= limit" } });
    expect(code.replace(/(?<=\d)_/g, "")).toContain("10000 - left <= age * 100");
    expect(code).toContain("left <= LIMIT_IN_HUNDREDTHS");
  });
});
