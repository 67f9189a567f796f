import { CsvError, type Options, parse } from "csv-parse/sync";
import type { CellStart, SourceFile, Span } from "../../diagnostic.ts";
import { refusal, spanAt } from "../../diagnostic.ts";
import { MAX_COLUMNS } from "../../limits.ts";
import type { DecimalMark } from "./spelling.ts";

export interface SheetCell {
  /** Trimmed. */
  readonly text: string;
  readonly span: Span;
  /** A workbook holds it as a number, so its spelling is not in question. */
  readonly isNumber?: boolean;
  /** A workbook shows it as a percentage. */
  readonly isPercent?: boolean | undefined;
  /** How a workbook keeps it from its readers, or tells them to pass it over. */
  readonly setAside?: "hidden" | "struck out" | undefined;
}

/** The rows that hold anything, all of one width, without the columns that hold nothing. */
export interface Sheet {
  readonly file: SourceFile;
  /** The decimal mark, where the file's kind settles it. */
  readonly decimal?: DecimalMark;
  /** The one to take where the cells show none. */
  readonly usualDecimal: DecimalMark | undefined;
  /** Of a CSV file. */
  readonly delimiter?: string;
  readonly rows: readonly (readonly SheetCell[])[];
  /** How many of each row's cells the file really has. */
  readonly lengths: readonly number[];
}

/** A file whose cells are being found. */
export interface SheetFile extends SourceFile {
  text: string;
  readonly sheet: { readonly name: string | undefined; readonly cells: CellStart[] };
}

const DELIMITERS = [",", ";", "\t", "|"];
/** A table's columns, its row names and its notes. */
const MAX_WIDTH = MAX_COLUMNS + 2;
/** As in Excel. */
const MAX_CELL_LENGTH = 32_767;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };

/** The delimiter that splits the most of the first lines into the same number of cells. */
function findDelimiter(text: string): string {
  const head = text.slice(0, 1 << 16);
  const scores = DELIMITERS.map((delimiter) => {
    const records = parse(head, { ...LENIENT, delimiter, to: 50, skip_records_with_error: true });
    const widths = records.map((record) => record.length).filter((width) => width > 1);
    const agreeing = (width: number): number => widths.filter((other) => other === width).length;
    return Math.max(0, ...widths.map((width) => agreeing(width) + width / 1000));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}

function readRecords(file: SheetFile, start: number, delimiter: string): SheetCell[][] {
  let records: { record: string[]; raw: string }[];
  try {
    records = parse(file.text.slice(start), { ...LENIENT, delimiter, raw: true }) as unknown as typeof records;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The parser stops at the end of the file; the fault is in the last record that it began.
    const at = file.text.length - String(error.raw ?? "").length;
    throw refusal(
      spanAt(file, Math.max(0, at)),
      "a quote in this row is never closed",
      'write a quote inside a cell as ""',
    );
  }
  let rowStart = start;
  return records.map(({ record, raw }, row) => {
    let at = rowStart;
    rowStart += raw.length;
    return record.map((field, column) => {
      file.sheet.cells.push({ start: at, row: row + 1, column: column + 1 });
      const quoted = file.text[at] === '"' && !file.text.startsWith(field + delimiter, at);
      const span = spanAt(file, at, quoted ? field.length + field.split('"').length + 1 : field.length);
      if (field.length > MAX_CELL_LENGTH) throw refusal(span, `this cell is longer than ${MAX_CELL_LENGTH} characters`);
      at = Math.min(span.end + delimiter.length, rowStart - 1);
      // The apostrophe is how a spreadsheet, and `export`, keep such text from being a formula.
      return { text: field.trim().replace(/^'(?=[-+=@＝＋－＠])/, ""), span };
    });
  });
}

export function sheetOf(file: SourceFile, all: Iterable<SheetCell[]>, usualDecimal: DecimalMark | undefined): Sheet {
  const records: SheetCell[][] = [];
  const used = new Set<number>();
  for (const record of all) {
    if (record.some(({ text }) => text)) records.push(record);
    for (const [index, { text }] of record.entries()) if (text) used.add(index);
    if (used.size > MAX_WIDTH) {
      throw refusal(
        record[0]?.span ?? spanAt(file, 0),
        `the sheet has more than ${MAX_COLUMNS} columns`,
        "split the table",
      );
    }
  }
  const columns = [...used].sort((a, b) => a - b);
  const blank = (record: SheetCell[]): SheetCell => ({ text: "", span: spanAt(file, record.at(-1)?.span.end ?? 0) });
  return {
    file,
    usualDecimal,
    rows: records.map((record) => columns.map((index) => record[index] ?? blank(record))),
    lengths: records.map((record) => columns.filter((index) => index < record.length).length),
  };
}

export function readCsv(source: SourceFile, chosen: string | undefined): Sheet {
  const file: SheetFile = { ...source, sheet: { name: undefined, cells: [] } };
  const sepLine = /^"?sep=(.)"?[,;\t]*\n/i.exec(file.text);
  const delimiter = chosen ?? sepLine?.[1] ?? findDelimiter(file.text);
  const records = readRecords(file, sepLine?.[0].length ?? 0, delimiter);
  return { ...sheetOf(file, records, delimiter === "," ? "." : undefined), delimiter };
}
