import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { type ImportOptions, importFile } from "../../generator/import/import.ts";
import { policygen, scratch } from "../support/cli.ts";
import { ask } from "../support/policy.ts";
import { type Cell, shown, workbook, worksheet } from "../support/workbook.ts";

async function answers(path: string, inputs: object[], options: ImportOptions = {}) {
  const { policy } = await importFile(path, options);
  return inputs.map((input) => ask(policy, "fees", input));
}

test("a merged cell holds for each row that it covers, and a merged title stays one", async () => {
  const rows = [["Fees"], [], ["kind", "weight", "fee"], ["box", "0-2 kg", 4], [null, "2+ kg", 7], ["tube", null, 9]];
  const path = workbook({ One: worksheet(rows, ["A1:C1", "A4:A5"]), Empty: worksheet([]) });
  const inputs = [1, 3].flatMap((weight) => ["box", "tube"].map((kind) => ({ kind, weight })));
  expect(await answers(path, inputs)).toEqual([4, 9, 7, 9]);
});

test.for([
  ["", 47485],
  ['date1904="1"', 46023],
] as const)("cells give their values, whatever their formats show (%s)", async ([properties, serial]) => {
  const tests = [shown(serial, "d/m/yy"), shown(1067, "00000"), shown(0.75, "h:mm"), ['t="b"', "<v>1</v>"]] as Cell[];
  const rows: Cell[][] = [
    ["day", "zip", "at", "member", "out:rate", "out:fee"],
    [...tests, shown(0.125, "0%"), ['s="5"', "<f>0.1+0.27</f><v>0.37000000000000005</v>"]],
  ];
  const input = { day: "2030-01-02", zip: "01067", at: "18:00:00", member: true };
  expect(await answers(workbook({ One: worksheet(rows) }, properties), [input])).toEqual([{ rate: 0.125, fee: 0.37 }]);
});

test("typed decimal commas stand beside real numbers", async () => {
  const path = workbook({
    One: worksheet([
      ["x", "y"],
      ["0,5-7", 1.125],
      [7.5, 2],
    ]),
  });
  expect(await answers(path, [{ x: 0 }, { x: 0.5 }, { x: 7.5 }])).toEqual([null, 1.125, 2]);
});

test("one of several sheets is chosen by name", async () => {
  const path = workbook({
    Old: worksheet([
      ["x", "y"],
      [1, 2],
    ]),
    New: worksheet([
      ["x", "y"],
      [1, 3],
    ]),
  });
  await expect(importFile(path)).rejects.toThrow('choose one with --sheet: "Old","New"');
  expect(await answers(path, [{ x: 1 }], { sheet: "New" })).toEqual([3]);
  expect(policygen(["import", path, "--sheet", "Old", "--out", join(scratch(), "p")]).code).toBe(0);
});

test.for<[Cell, string]>([
  [['t="e"', "<f>1/0</f><v>#DIV/0!</v>"], "this cell holds the error #DIV/0!"],
  [["", "<f>1+1</f>"], "this formula has no saved value"],
])("a cell without a value stops at its row", async ([cell, message]) => {
  const path = workbook({ One: worksheet([["x", "y"], [], ["a", cell]]) });
  await expect(importFile(path)).rejects.toThrow(`fees.xlsx:3:5: error: ${message}`);
});

test.for<[string, string | Uint8Array, string]>([
  ["t.csv", '{\n "a": 1,\n "b": 2,\n "c": 3\n}', "this is JSON"],
  ["t.txt", '[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "this is JSON"],
  ["t.yaml", "a: 1, 2\nb: 3, 4", "this is YAML"],
  ["t.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"), "is an .xls workbook"],
  ["t.xlsx", zipSync({ "a.xml": new Uint8Array(33 << 20) }, { level: 1 }), "unpacks to more than 32 MiB"],
  ["t.ods", zipSync({ "content.xml": strToU8("<a/>") }), "is no .xlsx workbook"],
  ["t.xlsx", zipSync({ a: strToU8("cut short") }).slice(0, 40), "is no .xlsx workbook"],
])("%s is refused for what it is", async ([name, content, message]) => {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  await expect(importFile(path)).rejects.toThrow(message);
});
