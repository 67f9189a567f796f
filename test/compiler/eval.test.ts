import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { available, CLI, policygen, ROOT, scratch } from "../support/cli.ts";

const SHIPPING = join(ROOT, "examples/shipping");
const order = (zone: string, kilos: number) => JSON.stringify({ zone, items: [{ euros: 20, kilos }] });
const WAYS = [[[]], [["--target", "ts"]], [["--target", "sh"]], [["--target", "py"]]];

test.each(WAYS)("a refused line keeps its place and exits 2 %j", (way) => {
  const input = `\ufeff${order("home", 1)}\r\n\n{oops\n${order("mars", 1)}\n${order("world", 1)}`;
  const { code, stdout, stderr } = policygen(["eval", SHIPPING, "postage", ...way], { input });
  const problem = 'zone must be one of "home", "europe", "world"';
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([4.5, { error: expect.stringContaining("not valid JSON") }, { error: problem }, 27.4]);
  expect(stderr).toContain(`stdin line 4: ${problem}`);
  expect(code).toBe(2);
});

// mawk waits for a full buffer.
const PROMPT_WAYS = WAYS.filter(([way]) => !way?.includes("sh") || available("gawk"));

test.each(PROMPT_WAYS)("each line is answered before the next is sent %j", async (way) => {
  const child = spawn(process.execPath, [CLI, "eval", SHIPPING, "postage", ...way]);
  onTestFinished(() => void child.kill());
  for (const [kilos, answer] of [
    [1, "4.5\n"],
    [3, "6.9\n"],
  ] as const) {
    child.stdin.write(`${order("home", kilos)}\n`);
    expect(String(await once(child.stdout, "data"))).toBe(answer);
  }
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("--explain gives the row that fired, the values used and the cell on which each earlier row failed", () => {
  const { stdout } = policygen(["eval", SHIPPING, "postage", "--explain"], { input: order("home", 3) });
  const failed = [
    { row: "home-free", column: "order value", cell: ">= free_from" },
    { row: "home-light", column: "weight", cell: "<= 2" },
  ];
  const values = { zone: "home", "order value": 20, weight: 3 };
  expect(JSON.parse(stdout)).toEqual({
    result: 6.9,
    steps: [
      { name: "order value", value: 20 },
      { name: "weight", value: 3 },
    ],
    tables: [{ table: "postage", hit: "UNIQUE", values, fired: ["home-heavy"], failed }],
  });
  const throughCode = policygen(["eval", SHIPPING, "postage", "--explain", "--target", "ts"], {
    input: order("home", 3),
  });
  expect(throughCode.stdout).toBe(stdout);
});

test("--explain gives each decision, context entry and call on the way, with its value", () => {
  const folder = scratch({
    "schema.json": { properties: { nets: { type: "array", items: { type: "number" } } } },
    "decisions.yaml": `
functions:
  gross:
    parameters: { net: null }
    context: { tax: "decimal(net * 0.2, 2)" }
    result: net + tax
decisions:
  lines: for net in get or else(nets, []) return gross(net)
  size: count(lines)
  bill:
    context: { sum: "get or else(sum(lines), 0)" }
    result: sum + size
`,
  });
  const { stdout } = policygen(["eval", folder, "bill", "--explain"], { input: '{"nets": [10, 0.99]}' });
  expect(JSON.parse(stdout)).toEqual({
    result: 15.19,
    steps: [
      { name: "gross.tax", value: 2 },
      { name: "gross", arguments: { net: 10 }, value: 12 },
      { name: "gross.tax", value: 0.2 },
      { name: "gross", arguments: { net: 0.99 }, value: 1.19 },
      { name: "lines", value: [12, 1.19] },
      { name: "size", value: 2 },
      { name: "bill.sum", value: 13.19 },
    ],
    tables: [],
  });
});

test("--explain shows a column under its alias, though an input has that name", () => {
  const folder = scratch({
    "schema.json": { properties: { age: { type: "integer" } }, required: ["age"] },
    "decisions.yaml": `
decisions:
  adult:
    columns: { age: age + 1 }
    table: |
      row       | age   || adult
      grown     | >= 18 || true
      otherwise | -     || false
`,
  });
  const { stdout } = policygen(["eval", folder, "adult", "--explain"], { input: '{"age": 17}' });
  expect(JSON.parse(stdout).tables).toMatchObject([{ values: { age: 18 }, fired: ["grown"] }]);
});

test("--explain gives a traced variant's answer, with the steps that the policy has", () => {
  const folder = scratch({
    "schema.json": { properties: { age: { type: "integer" } }, required: ["age"] },
    "decisions.yaml":
      "trace: true\ndecisions:\n  adult:\n    table: |\n      row | age || adult\n      all | - || true",
  });
  const { stdout } = policygen(["eval", folder, "adult_traced", "--explain"], { input: '{"age": 17}' });
  expect(JSON.parse(stdout)).toEqual({
    result: { value: true, rows: [{ table: "adult", row: "all" }] },
    steps: [],
    tables: [{ table: "adult", hit: "UNIQUE", values: { age: 17 }, fired: ["all"], failed: [] }],
  });
});

test("an unknown decision is offered the nearest", () => {
  expect(policygen(["eval", SHIPPING, "postag"], { input: "" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "postage"'),
  });
});

test.each(["UNIQUE", "ANY"])("an input in a forbidden overlap of %s gets no answer, with any line ends", (hit) => {
  const folder = scratch({
    "schema.json": '{"type": "object", "properties": {"x": {"type": "integer", "minimum": 0, "maximum": 20}}}',
    "decisions.yaml": `decisions:\r  d:\r    hit: ${hit}\r    table: |\r      row | x || o\r      a | <= 10 || 1\r      b | >= 10 || 2\r`,
  });
  expect(policygen(["eval", folder, "d"], { input: '{"x": 11}\n{"x": 10}\n' })).toMatchObject({
    code: 2,
    stdout: "2\n",
    stderr: expect.stringContaining('rows "a" and "b" of d both match'),
  });
});
