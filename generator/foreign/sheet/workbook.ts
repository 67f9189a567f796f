import { convertBinary, type Workbook } from "@borgar/xlsx-convert";
import { unzipSync } from "fflate";
import { format, getFormatDateInfo, isDateFormat, isPercentFormat } from "numfmt";
import { refusal, spanAt, suggest } from "../../diagnostic.ts";
import { type Sheet, type SheetCell, type SheetFile, sheetOf } from "./sheet.ts";
import { type DecimalMark, detectSpelling } from "./spelling.ts";
import { struckStyles } from "./struck.ts";

type Worksheet = Workbook["sheets"][number];
type Cell = Worksheet["cells"][string];
/** By row and column, from 1. */
type Cells = Map<number, Map<number, Cell>>;

/** The reader takes about sixty times as much memory. */
const MAX_UNPACKED_BYTES = 32 * 1024 * 1024;
const DAYS_FROM_1900_TO_1904 = 1462;
/** Spreadsheets show no more, and the rest is the noise of binary fractions. */
const DIGITS = 15;

type StyledWorkbook = Workbook & { readonly struck: ReadonlySet<number> };

async function openWorkbook(path: string, bytes: Buffer): Promise<StyledWorkbook> {
  let unpacked = 0;
  try {
    unzipSync(bytes, {
      filter({ name, originalSize }): boolean {
        if (name.endsWith(".xml")) unpacked += originalSize;
        return false;
      },
    });
    if (unpacked <= MAX_UNPACKED_BYTES)
      return { ...(await convertBinary(bytes, path, { skipStyledEmptyCells: true })), struck: struckStyles(bytes) };
  } catch (error) {
    throw new Error(`${path} is no .xlsx workbook (${(error as Error).message}); save it as one, or as CSV`);
  }
  throw new Error(`${path} unpacks to more than ${MAX_UNPACKED_BYTES >> 20} MiB; save the table's sheet as CSV`);
}

const isFilled = ({ v, f }: Cell): boolean => (v ?? "") !== "" || (v === undefined && f !== undefined);

function chooseSheet(path: string, { sheets }: Workbook, wanted: string | undefined): Worksheet {
  const filled = sheets.filter(({ hidden, cells }) => !hidden && Object.values(cells).some(isFilled));
  const names = filled.map(({ name }) => name);
  const sheet = wanted === undefined ? filled[0] : sheets.find(({ name }) => name === wanted);
  if (sheet && (wanted !== undefined || filled.length === 1)) return sheet;
  if (filled.length === 0) throw new Error(`${path} has no sheet with anything in it`);
  if (wanted !== undefined)
    throw new Error(`${path} has no sheet ${JSON.stringify(wanted)}; ${suggest(wanted, names)}`);
  throw new Error(`${path} has several sheets; choose one with --sheet: ${JSON.stringify(names).slice(1, -1)}`);
}

function placeOf(address: string): [row: number, column: number] {
  const letters = [...address.replace(/[^A-Z]/g, "")];
  return [Number(address.replace(/\D/g, "")), letters.reduce((all, one) => all * 26 + one.charCodeAt(0) - 64, 0)];
}

/** A merged cell stands in each row and column that it covers, unless it is a row by itself, as a title is. */
function cellsOf({ cells, merges = [] }: Worksheet): Cells {
  const rows: Cells = new Map();
  for (const [address, cell] of Object.entries(cells).filter(([, one]) => isFilled(one))) {
    const [row, column] = placeOf(address);
    rows.set(row, (rows.get(row) ?? new Map<number, Cell>()).set(column, cell));
  }
  const columns = [...new Set([...rows.values()].flatMap((row) => [...row.keys()]))];
  for (const merge of merges) {
    const [first = "", last = first] = merge.split(":");
    const [[top, left], [bottom, right]] = [placeOf(first), placeOf(last)];
    const cell = rows.get(top)?.get(left);
    if (!cell || rows.get(top)?.size === 1) continue;
    const covered = columns.filter((column) => left <= column && column <= right);
    for (let row = top; row <= bottom; row++) for (const column of covered) rows.get(row)?.set(column, cell);
  }
  return rows;
}

function temporalText(serial: number, pattern: string, is1904: boolean): string {
  if (/\[[hms]+\]/i.test(pattern)) return `PT${Math.round(serial * 86_400)}S`;
  const { year, month, day, hours, minutes } = getFormatDateInfo(pattern);
  if (!year && !month && !day) return format("hh:mm:ss", serial);
  return format(
    hours || minutes ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd",
    serial + (is1904 ? DAYS_FROM_1900_TO_1904 : 0),
  );
}

const patternOf = ({ s }: Cell, { styles }: Workbook): string => styles?.[s ?? 0]?.numberFormat ?? "General";

/** Whether a row or column is hidden, by its number. */
function hiddenAmong(sizes: Worksheet["rows"]): (at: number) => boolean {
  const hidden = (sizes ?? []).filter(({ size }) => size === 0);
  return (at) => hidden.some(({ start, end }) => start <= at && at <= end);
}

function looksOf(cell: Cell, workbook: StyledWorkbook, isHidden: boolean): Omit<SheetCell, "text" | "span"> {
  const isNumber = typeof cell.v === "number";
  const isStruck = isFilled(cell) && workbook.struck.has(cell.s ?? 0);
  return {
    isNumber,
    isPercent: isNumber && isPercentFormat(patternOf(cell, workbook)),
    setAside: isHidden ? "hidden" : isStruck ? "struck out" : undefined,
  };
}

/** A number keeps its whole value, whatever its format hides. Only dates and codes with leading zeros follow theirs. */
function textOf(cell: Cell, workbook: Workbook, decimal: DecimalMark): string {
  const { v } = cell;
  if (typeof v !== "number") return String(v ?? "");
  const pattern = patternOf(cell, workbook);
  if (isDateFormat(pattern)) return temporalText(v, pattern, workbook.calculationProperties?.epoch === 1904);
  if (/^00+$/.test(pattern) && Number.isInteger(v)) return format(pattern, v);
  return String(Number(v.toPrecision(DIGITS))).replace(".", decimal);
}

export interface WorkbookOptions {
  readonly sheet?: string | undefined;
  readonly decimal?: DecimalMark | undefined;
}

/** One sheet of an .xlsx file. Messages show it as text, with a line for each of its rows. */
export async function readWorkbook(path: string, bytes: Buffer, options: WorkbookOptions): Promise<Sheet> {
  const workbook = await openWorkbook(path, bytes);
  const chosen = chooseSheet(path, workbook, options.sheet);
  const rows = [...cellsOf(chosen)].sort(([a], [b]) => a - b);
  const typed = rows.flatMap(([, row]) =>
    [...row.values()].flatMap(({ v }) => (typeof v === "string" ? { text: v } : [])),
  );
  const decimal = options.decimal ?? detectSpelling(typed, [], ".").decimal ?? ".";
  const columns = [...new Set(rows.flatMap(([, row]) => [...row.keys()]))].sort((a, b) => a - b);
  const file: SheetFile = { path, text: "", sheet: { name: chosen.name, cells: [] } };
  const faulty: SheetCell[] = [];
  const hiddenColumns = new Set(columns.filter(hiddenAmong(chosen.columns)));
  const isHiddenRow = hiddenAmong(chosen.rows);
  let line = 1;
  const records = function* (): Generator<SheetCell[]> {
    for (const [number, row] of rows) {
      file.text += "\n".repeat(number - line);
      line = number;
      const isHidden = isHiddenRow(number);
      yield columns.map((column, index) => {
        const cell = row.get(column) ?? {};
        const text = textOf(cell, workbook, decimal).replace(/\r\n?/g, "\n").trim();
        file.text += index > 0 ? " | " : "";
        file.sheet.cells.push({ start: file.text.length, row: number, column });
        const looks = looksOf(cell, workbook, isHidden || hiddenColumns.has(column));
        const read = { text, span: spanAt(file, file.text.length, text.length), ...looks };
        file.text += text.replaceAll("\n", " ");
        if (cell.t === "e" || (cell.f !== undefined && cell.v === undefined)) faulty.push(read);
        return read;
      });
    }
  };
  const sheet = sheetOf(file, records(), decimal);
  const [cell] = faulty;
  if (!cell) return { ...sheet, decimal };
  if (cell.text) throw refusal(cell.span, `this cell holds the error ${cell.text}`, "correct its formula");
  throw refusal(
    cell.span,
    "this formula has no saved value",
    "open the workbook in a spreadsheet program, and save it",
  );
}
