import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { scratch } from "./cli.ts";

const OOXML = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${OOXML}/spreadsheetml/2006/main" xmlns:r="${OOXML}/officeDocument/2006/relationships"`;
const FORMATS = ["General", "d/m/yy", "0%", "00000", "h:mm", "0.0"];

/** Text, a number, or a cell's attributes and content as XML. */
export type Cell = string | number | null | [string, string];
export const shown = (value: number, format: string): Cell => [`s="${FORMATS.indexOf(format)}"`, `<v>${value}</v>`];
export const struck = (value: number): Cell => [`s="${FORMATS.length}"`, `<v>${value}</v>`];

/** `hidden` counts from 1. */
export function worksheet(rows: Cell[][], merges: string[] = [], hidden: { row?: number; column?: number } = {}) {
  const cell = (one: Cell, address: string): string => {
    if (typeof one === "string") return cell(['t="inlineStr"', `<is><t>${one.replace("<", "&lt;")}</t></is>`], address);
    if (typeof one === "number") return cell(shown(one, "General"), address);
    return one ? `<c r="${address}" ${one[0]}>${one[1]}</c>` : "";
  };
  const lines = rows.map(
    (row, at) =>
      `<row r="${at + 1}"${at + 1 === hidden.row ? ' hidden="1"' : ""}>${row.map((one, index) => cell(one, `${"ABCDEF"[index]}${at + 1}`)).join("")}</row>`,
  );
  const columns = hidden.column ? `<cols><col min="${hidden.column}" max="${hidden.column}" hidden="1"/></cols>` : "";
  return `<worksheet ${MAIN}>${columns}<sheetData>${lines.join("")}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells></worksheet>`;
}

export function workbook(sheets: Record<string, string>, properties = "") {
  const links = (...targets: string[][]) =>
    `<Relationships xmlns="${OOXML}/package/2006/relationships">${targets.map(([type, target], at) => `<Relationship Id="r${at}" Type="${OOXML}/officeDocument/2006/relationships/${type}" Target="${target}"/>`).join("")}</Relationships>`;
  const names = Object.keys(sheets);
  const files = {
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": links(...names.map((name) => ["worksheet", `${name}.xml`]), ["styles", "styles.xml"]),
    "xl/workbook.xml": `<workbook ${MAIN}><workbookPr ${properties}/><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join("")}</sheets></workbook>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts>${FORMATS.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode="${code}"/>`).join("")}</numFmts><fonts><font><strike val="false"/></font><font><strike/></font></fonts><cellXfs>${FORMATS.map((_, at) => `<xf numFmtId="${200 + at}" applyNumberFormat="1"/>`).join("")}<xf fontId="1"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, sheets[name]])),
  };
  const path = join(scratch(), "fees.xlsx");
  writeFileSync(path, zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)]))));
  return path;
}
