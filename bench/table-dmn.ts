/** A table as a DMN model, whose columns are free text and numbers with no range. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, execute } from "./measure.ts";
import { cellTexts, type Shape } from "./table-shapes.ts";

function model({ hit, columns, rows, complete }: Shape): string {
  const inputs = columns.map((column) => {
    const type = "texts" in column ? "string" : "number";
    return `<input><inputExpression typeRef="${type}"><text>${column.name}</text></inputExpression></input>`;
  });
  const rule = (cells: readonly string[], answer: number): string => {
    const entries = cells.map((cell) => `<inputEntry><text>${cell}</text></inputEntry>`);
    return `<rule>${entries.join("")}<outputEntry><text>${answer}</text></outputEntry></rule>`;
  };
  return [
    '<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="table" name="table" namespace="bench">',
    `<decision id="answer" name="answer"><decisionTable hitPolicy="${hit}">`,
    ...inputs,
    '<output name="answer" typeRef="number"/>',
    ...rows.map((row, at) => rule(cellTexts(row, "-"), at)),
    ...(complete ? [] : [rule(cellTexts(Array(columns.length).fill(undefined), "-"), -1)]),
    "</decisionTable></decision></definitions>",
  ].join("\n");
}

/** As `writePolicy`, through `policygen import`. */
export function importPolicy(shape: Shape, parent: string): string {
  const [file, folder] = [join(parent, "table.dmn"), join(parent, "table")];
  writeFileSync(file, model(shape));
  execute(process.execPath, [CLI, "import", file, "--out", folder]);
  return folder;
}
