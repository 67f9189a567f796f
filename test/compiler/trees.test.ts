import { expect, test } from "vitest";
import { compareWithTarget } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { compile, inputs } from "../support/policy.ts";

const axis = { type: "integer", minimum: 0, maximum: 9999 };

function table(hit: string, count: number, cells: (row: number) => string) {
  const rows = Array.from({ length: count }, (_, row) => `r${row} | ${cells(row)} || ${row}`);
  return compile(inputs({ x: axis, y: axis }), {
    decisions: { d: { hit, table: ["row | x | y || out", ...rows, "otherwise | - | - || -1"].join("\n") } },
  });
}

const ROWS = 3000;
const within = (row: number) => (row < ROWS ? row : -1);

// Shapes in which no cut separates the rows evenly.
test.each([
  ["tiers", "FIRST", (row) => `<= ${row} | -`, (x) => within(x)],
  ["nested squares", "FIRST", (row) => `<= ${row} | <= ${row}`, (x, y) => within(Math.max(x, y))],
  [
    "stripes that cross",
    "FIRST",
    (row) => (row % 2 ? `${row} | -` : `- | ${row}`),
    (x, y) => within(Math.min(x % 2 ? x : ROWS, y % 2 ? ROWS : y)),
  ],
  ["thresholds that all count", "COLLECT COUNT", (row) => `>= ${row} | -`, (x) => Math.min(x + 1, ROWS)],
  ["cells that name another input", "FIRST", (row) => `<= y + ${row} | -`, (x, y) => within(Math.max(0, x - y))],
] as [string, string, (row: number) => string, (x: number, y: number) => number][])(
  "%s give linear code with the right answers",
  async (_, hit, cells, answer) => {
    const [small, large] = [table(hit, ROWS / 10, cells), table(hit, ROWS, cells)];
    const size = async (policy: typeof small) => (await emitTarget(policy, "ts"))[0]?.text.length ?? 0;
    expect(await size(large)).toBeLessThan(15 * (await size(small)));

    const points = [0, 1, 2, 749, 1500, 1501, 2998, 2999, 3000, 9999];
    const fixtures = points.flatMap((x) =>
      points.map((y) => ({ id: `${x} ${y}`, decision: "d", input: { x, y }, expect: answer(x, y) })),
    );
    const result = await withTarget("ts", [large], (prepared, folder) =>
      compareWithTarget({ target: "ts", prepared, folder }, large, fixtures),
    );
    expect(result).toEqual({ cases: fixtures.length, disagreements: [] });
  },
);

// A few texts are compared one by one, and more are looked up.
test.each([
  [4, "listed"],
  [4, "free"],
  [12, "listed"],
  [12, "free"],
  [40, "listed"],
  [40, "free"],
])("a large table on %i %s texts finds each, and refuses what the schema does", async (count, kind) => {
  const codes = Array.from({ length: count }, (_, at) => `c${at}`);
  const rows = codes.flatMap((code, at) =>
    [0, 1, 2, 3, 4].map((x) => `${code}-${x} | "${code}" | ${x} || ${at * 5 + x}`),
  );
  const policy = compile(inputs({ code: kind === "listed" ? { enum: codes } : { type: "string" }, x: axis }), {
    decisions: { d: { table: ["row | code | x || out", ...rows, "otherwise | - | - || -1"].join("\n") } },
  });
  const asked = (code: unknown, x: number, answer?: number) => ({
    id: `${code} ${x}`,
    decision: "d",
    input: { code, x },
    ...(answer === undefined ? { refused: true } : { expect: answer }),
  });
  const fixtures = [
    ...codes.flatMap((code, at) => [asked(code, at % 5, at * 5 + (at % 5)), asked(code, 5, -1)]),
    ...["C0", "", "__proto__"].map((code) => asked(code, 0, kind === "free" ? -1 : undefined)),
    ...[0, "\ud800"].map((code) => asked(code, 0)),
  ];
  const result = await withTarget("ts", [policy], (prepared, folder) =>
    compareWithTarget({ target: "ts", prepared, folder }, policy, fixtures),
  );
  expect(result).toEqual({ cases: fixtures.length, disagreements: [] });
});
