import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { refusal, type SourceFile, spanAt } from "../diagnostic.ts";
import type { Sheet } from "../foreign/sheet/sheet.ts";
import type { WorkbookOptions } from "../foreign/sheet/workbook.ts";

export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;

/** A file's text with LF line ends. A byte order mark outranks `encoding`. */
export function decodeSource(path: string, bytes: Uint8Array, encoding = "utf-8"): SourceFile {
  const known = normalizeEncoding(encoding);
  const file = { path, text: legacyHookDecode(bytes, known ?? "utf-8").replace(/\r\n?/g, "\n") };
  if (!known)
    throw refusal(spanAt(file, 0), `the encoding ${JSON.stringify(encoding)} is unknown`, "try utf-8 or windows-1252");
  const bad = file.text.search(/[\0\ufffd]/);
  if (bad >= 0) {
    const help = "save it as .xlsx, or as CSV or DMN in UTF-8, or name its encoding, such as --encoding windows-1252";
    throw refusal(spanAt(file, bad), `the file is not text in ${known}`, help);
  }
  return file;
}

export function readBytes(path: string): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(`${path}: ${stats ? "not a regular file" : "no such file"}`);
  if (stats.size > MAX_SOURCE_BYTES) throw new Error(`${path} is larger than ${MAX_SOURCE_BYTES >> 20} MiB; split it`);
  return readFileSync(path);
}

const ZIP = "504b0304";
/** The container of .xls files, and of workbooks that have a password. */
const COMPOUND_FILE = "d0cf11e0";

/** The chosen sheet, if the bytes are a workbook. */
export async function openWorkbook(path: string, bytes: Buffer, options: WorkbookOptions): Promise<Sheet | undefined> {
  const start = bytes.toString("hex", 0, 4);
  if (start === COMPOUND_FILE)
    throw new Error(`${path} is an .xls workbook, or one with a password; save it as .xlsx without one, or as CSV`);
  if (start !== ZIP && options.sheet !== undefined) throw new Error(`--sheet is for .xlsx, and ${path} is text`);
  if (start !== ZIP) return undefined;
  const { readWorkbook } = await import("../foreign/sheet/workbook.ts");
  return readWorkbook(path, bytes, options);
}
