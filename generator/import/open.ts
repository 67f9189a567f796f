import { Fault, refusal, spanAt } from "../diagnostic.ts";
import { readCsv } from "../foreign/sheet/sheet.ts";
import { type DmnOptions, openDmn } from "./dmn/read.ts";
import { declaredEncoding } from "./dmn/xml.ts";
import type { Draft } from "./draft.ts";
import { draftSheet, type SheetOptions } from "./sheet.ts";
import { decodeSource, openWorkbook, readBytes } from "./source.ts";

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

function refusing<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Fault ? refusal(error.span, error.message, error.help) : error;
  }
}

/** A DMN model or a CSV file. */
export function openText(path: string, bytes: Uint8Array, options: SourceOptions): Source {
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
  const sheet = await openWorkbook(path, bytes, options);
  return sheet ? (chosen) => refusing(() => draftSheet(sheet, chosen)) : openText(path, bytes, options);
}
