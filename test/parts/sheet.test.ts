import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { provenPolicies } from "../../generator/build.ts";
import { diagnosticJson, PolicyError, renderDiagnostics } from "../../generator/diagnostic.ts";
import { mutate } from "../../generator/mutate/mutate.ts";
import { tablesPage } from "../../generator/targets/docs/page.ts";
import { examine } from "../../generator/verify.ts";
import { ROOT } from "../support/cli.ts";
import { ask, inputs } from "../support/policy.ts";
import { type Cell, shown, struck, workbook, worksheet } from "../support/workbook.ts";
import { diagnosticsOf, fromFiles } from "./support.ts";

const schema = inputs({
  zone: { enum: ["1", "2", "any"] },
  weight_kg: { type: "number", minimum: 0, maximum: 30, "x-scale": 1 },
  express: { type: "boolean" },
  zip: { type: "string", pattern: "^[0-9]{5}$" },
  part: { type: "string" },
  day: { type: "string", format: "date" },
  base: { const: 3 },
});

const withSheet = (sheet: unknown, body: object = {}, table: object = {}, more: object = {}) => ({
  "p/schema.json": schema,
  "p/decisions.yaml": { decisions: { fee: { table: { file: "rates.csv", ...table }, ...body } }, ...more },
  "p/rates.csv": sheet,
});

function answers(files: Record<string, unknown>, ...given: object[]) {
  const policy = fromFiles(files);
  expect(examine(policy)).toEqual([]);
  return given.map((input) => ask(policy, "fee", input));
}

const cells = (files: Record<string, unknown>) =>
  diagnosticsOf(files).map((one) => {
    const { file, cell } = diagnosticJson(one) as { file: string; cell?: string };
    return `${cell ?? file} ${one.message}`;
  });

const BANDS = "Weight kg,Fee\nup to 2,4.50\nover 2,7\n";
const WEIGHTS = [{ weight_kg: 2 }, { weight_kg: 2.1 }];

describe("a sheet is read as import reads it", () => {
  test.each([
    ["a title, CRLF, a BOM and decimal commas", "\ufeffFees;\r\n\r\nweight_kg;fee\r\n<= 2;4,50\r\n> 2;7\r\n", {}],
    ["UTF-16", Buffer.from(`\ufeff${BANDS.replaceAll(",", "\t")}`, "utf16le"), {}],
    ["a named encoding", Buffer.from(BANDS.replace("4.50", "\x804.50"), "latin1"), { encoding: "windows-1252" }],
  ])("%s", (_, sheet, options) => {
    expect(answers(withSheet(sheet, {}, options), ...WEIGHTS)).toEqual([4.5, 7]);
  });

  test("a workbook, whose findings name the sheet and the cell", () => {
    const rows = (second: string) => [
      [],
      [null, "Weight kg", "Fee"],
      [null, "up to 2", shown(4.5, "0.0")],
      [null, second, 7],
    ];
    const bytes = readFileSync(workbook({ Good: worksheet(rows("over 2")), Bad: worksheet(rows("2+")) }));
    const files = (sheet?: string) => ({ ...withSheet("", {}, { file: "rates.xlsx", sheet }), "p/rates.xlsx": bytes });
    expect(answers(files("Good"), ...WEIGHTS)).toEqual([4.5, 7]);
    expect(renderDiagnostics(diagnosticsOf(files("Bad")))).toMatch(
      /^p\/rates.xlsx:4:1: error: .*\^ cell B4 of sheet "Bad"/s,
    );
    expect(cells(files())).toEqual([
      'p/decisions.yaml p/rates.xlsx has several sheets; choose one with table.sheet: "Good","Bad"',
    ]);
  });
});

describe("what only a workbook shows", () => {
  const kept = (last: Cell[], hidden = {}, body = {}) => {
    const rows = [["Rule", "Weight kg", "Fee", "Note"], ["light", "up to 2", shown(0.05, "0%"), struck(1)], last];
    const bytes = readFileSync(workbook({ One: worksheet(rows, [], hidden) }));
    return { ...withSheet("", body, { file: "rates.xlsx" }), "p/rates.xlsx": bytes };
  };
  const heavy = ["heavy", "over 2", shown(0.125, "0%")];

  test("a struck-out comment and hidden row names change nothing", () => {
    expect(answers(kept(heavy, { column: 1 }), ...WEIGHTS)).toEqual([0.05, 0.125]);
  });

  test("a typed decimal comma leaves a real number as it is", () => {
    expect(answers(kept(["heavy", "over 2,0", 0.125]), ...WEIGHTS)).toEqual([0.05, 0.125]);
    expect(answers(kept(["heavy", "over 2,0", shown(1.125, "0%")]), ...WEIGHTS)).toEqual([0.05, 1.125]);
  });

  test.each([
    ["C3 this cell is struck out", () => kept(["heavy", "over 2", struck(0.5)])],
    ["B3 this cell is hidden", () => kept(heavy, { row: 3 })],
    ["C2 this cell is hidden", () => kept(heavy, { column: 3 })],
    ["C3 20 is no percentage", () => kept(["heavy", "over 2", 20])],
    ["C2 this percentage is read as 0.05", () => kept(heavy, {}, { type: { type: "number", maximum: 100 } })],
  ])("%s", (message, files) => {
    expect(cells(files())).toEqual([expect.stringContaining(message)]);
  });
});

test("accept_null, the docs page and mutation follow a sheet", () => {
  const sheet = "1 / weight_kg,fee\n< 1,4\notherwise,5\n";
  expect(cells(withSheet(sheet))).toEqual([expect.stringMatching(/^A1 1 \/ weight_kg is null/)]);
  const policy = fromFiles(withSheet(sheet, {}, {}, { accept_null: ["fee"] }));
  expect(examine(policy)).toEqual([]);
  expect(policy.data.files).toContain("p/rates.csv");
  expect(tablesPage(policy).text).toContain("`< 1`");
  expect(mutate(policy).survivors.map(diagnosticJson)).toContainEqual(expect.objectContaining({ cell: "B2" }));
});

test("fuzz: any sheet compiles or is refused with a position", () => {
  const words = [
    "zone",
    "zip",
    "day",
    "weight_kg",
    "Min base",
    "fee",
    "out:a|b",
    "`",
    "1",
    "0-2",
    "01-05",
    "yes",
    "",
    "-",
  ];
  const odd = [
    "otherwise",
    "fee + 1",
    '""""',
    "1/2/27",
    "#",
    "// x",
    "row",
    "note",
    "Zone 1",
    "Zone 2",
    "null",
    "a\\b",
  ];
  const rows = fc.array(fc.array(fc.constantFrom(...words, ...odd), { minLength: 1, maxLength: 4 }), { maxLength: 5 });
  const property = fc.property(rows, (all) => {
    try {
      fromFiles(withSheet(all.map((row) => row.join(",")).join("\n")));
    } catch (error) {
      expect(error).toBeInstanceOf(PolicyError);
      expect((error as Error).message).toMatch(/^p\/rates.csv:\d+:\d+: error/m);
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.POLICYGEN_FUZZ ?? 200) });
});

test("the shop's two policies share a type and a function", () => {
  const [checkout, invoice] = provenPolicies(join(ROOT, "examples/shop")).policies;
  expect(ask(checkout, "total", { goods: 10, country: "FR", weight: 2.5 })).toBe(35.88);
  expect(ask(invoice, "tax due", { net: 10, customer: { country: "FR" } })).toBe(2);
});
