import { Fault } from "../diagnostic.ts";
import { type DmnOptions, openDmn } from "./dmn/read.ts";
import { declaredEncoding } from "./dmn/xml.ts";
import type { Draft } from "./draft.ts";
import { draftSheet, type SheetOptions } from "./sheet/read.ts";
import { readCsv } from "./sheet/sheet.ts";
import { decodeSource, readBytes, refusal, spanAt } from "./source.ts";

export interface SourceOptions extends SheetOptions, DmnOptions {
  readonly encoding?: string | undefined;
  readonly delimiter?: string | undefined;
  /** Of a workbook. */
  readonly sheet?: string | undefined;
}

/** A file that has been read, from which policies can be drafted. */
export type Source = (options: SourceOptions) => Draft;

const SHEET_ONLY = ["hit", "input", "output", "across", "priority", "delimiter", "decimal", "dates"] as const;
const FORMATS = "import reads a DMN model, or a table in a CSV or .xlsx file";
const ZIP = "504b0304";
/** The container of .xls files, and of workbooks that have a password. */
const COMPOUND_FILE = "d0cf11e0";

function refusing<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Fault ? refusal(error.span, error.message, error.help) : error;
  }
}

/** A DMN model or a CSV file. */
export function openText(path: string, bytes: Uint8Array, options: SourceOptions): Source {
  if (options.sheet !== undefined) throw new Error(`--sheet is for .xlsx, and ${path} is text`);
  const file = decodeSource(path, bytes, options.encoding ?? declaredEncoding(bytes));
  if (/^\s*(\{\s*["}]|\[\s*[{["\]])/.test(file.text) || /\.(jsonl?|ndjson|ya?ml)$/i.test(path))
    throw refusal(
      spanAt(file, 0),
      `this is ${/\.ya?ml$/i.test(path) ? "YAML" : "JSON"}, which cannot be imported`,
      FORMATS,
    );
  if (!/^\s*<(\?xml|!|([\w.-]+:)?definitions\b)/.test(file.text) && !/\.(dmn|xml)$/i.test(path)) {
    const sheet = readCsv(file, options.delimiter);
    return (chosen) => refusing(() => draftSheet(sheet, chosen));
  }
  const stray = SHEET_ONLY.find((name) => options[name] !== undefined);
  if (stray) throw new Error(`--${stray} is for sheets, and ${path} is XML`);
  return refusing(() => openDmn(file));
}

export async function openSource(path: string, options: SourceOptions): Promise<Source> {
  const bytes = readBytes(path);
  const start = bytes.toString("hex", 0, 4);
  if (start === COMPOUND_FILE)
    throw new Error(`${path} is an .xls workbook, or one with a password; save it as .xlsx without one, or as CSV`);
  if (start !== ZIP) return openText(path, bytes, options);
  const { readWorkbook } = await import("./sheet/workbook.ts");
  const sheet = await readWorkbook(path, bytes, options);
  return (chosen) => refusing(() => draftSheet(sheet, chosen));
}
