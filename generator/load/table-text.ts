import { Fault, type Faults, type Span } from "../diagnostic.ts";
import { parseName } from "../feel/scanner.ts";
import { type Snippet, subSnippet } from "../ir/tree.ts";
import { MAX_COLUMNS, MAX_ROWS } from "../limits.ts";

/** The name of the row that fires when no other does. */
export const OTHERWISE = "otherwise";

/** One line of a table, cut into trimmed cells. */
export interface TableLine {
  readonly name: string;
  readonly inputs: readonly Snippet[];
  readonly outputs: readonly Snippet[];
  readonly note: string | undefined;
  /** The row's name. */
  readonly span: Span;
}

export interface TableText {
  readonly header: TableLine;
  /** The rows of the right width. The faults of the others are recorded. */
  readonly rows: readonly TableLine[];
  /** No row was left out. */
  readonly whole: boolean;
}

/** Quoted text, which is passed over, or what ends a cell. */
const TOKENS = /"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|\|\|?|\/\/|$/g;

function trimmed(line: Snippet, from: number, to: number): Snippet {
  const raw = line.text.slice(from, to);
  const start = to - raw.trimStart().length;
  return subSnippet(line, start, start + raw.trim().length);
}

export function wholeSpan(snippet: Snippet): Span {
  return snippet.span(0, snippet.text.length);
}

function splitLine(line: Snippet): TableLine {
  const cells: Snippet[] = [];
  let inputCount: number | undefined;
  let note: string | undefined;
  let from = 0;
  TOKENS.lastIndex = 0;
  for (let match = TOKENS.exec(line.text); match; match = TOKENS.exec(line.text)) {
    const [token] = match;
    if (token[0] === '"' || token[0] === "`") continue;
    cells.push(trimmed(line, from, match.index));
    from = match.index + token.length;
    if (cells.length > MAX_COLUMNS + 1) {
      throw new Fault(wholeSpan(line), `a table has at most ${MAX_COLUMNS} columns`, "split it into several decisions");
    }
    if (token === "||" && inputCount !== undefined) {
      throw new Fault(line.span(match.index, from), "this line has a second ||", "separate cells with one |");
    }
    if (token === "||") inputCount = cells.length;
    if (token === "//") note = line.text.slice(from).trim();
    if (token === "//" || token === "") break;
  }
  const [first] = cells;
  if (inputCount === undefined || !first) {
    throw new Fault(wholeSpan(line), "this line has no ||", "put || before the outputs, and close every quote");
  }
  const empty = cells.findIndex(({ text }) => text === "");
  if (empty === 0) throw new Fault(wholeSpan(line), "this line has no name", "start it with a name, not with |");
  if (empty > 0) {
    const help = empty < inputCount ? "write - to match anything" : "write a value, or null";
    throw new Fault(wholeSpan(cells[empty] ?? line), "this cell is empty", help);
  }
  const [inputs, outputs] = [cells.slice(1, inputCount), cells.slice(inputCount)];
  return { name: parseName(first), inputs, outputs, note, span: wholeSpan(first) };
}

export function splitTable(source: Snippet, faults: Faults): TableText {
  const lines: Snippet[] = [];
  let from = 0;
  for (const text of source.text.split("\n")) {
    // Blank lines, comments and a Markdown rule under the header say nothing.
    if (!/^\s*(#|\/\/|$)|^\s*[|+]?\s*:?---[-\s|:+]*$/.test(text)) lines.push(trimmed(source, from, from + text.length));
    from += text.length + 1;
  }
  const [first, ...rest] = lines;
  if (!first || rest.length === 0) {
    throw new Fault(
      wholeSpan(source),
      "a table needs a header line and a row",
      /^[^|]+\.(csv|tsv|xlsx)$/i.test(source.text.trim())
        ? `for a sheet, write table: { file: ${source.text.trim()} }`
        : "write it in a block, after `table: |`",
    );
  }
  checkRowCount(rest.length, wholeSpan(first));
  const header = splitLine(first);
  const names = new Set<string>();
  const readRow = (line: Snippet): TableLine => {
    const row = splitLine(line);
    const isLoneNull = row.name === OTHERWISE && row.outputs.length === 1 && row.outputs[0]?.text === "null";
    if (row.inputs.length !== header.inputs.length || (row.outputs.length !== header.outputs.length && !isLoneNull)) {
      const count = ({ inputs, outputs }: TableLine): string =>
        `${inputs.length} input and ${outputs.length} output cells`;
      throw new Fault(wholeSpan(line), `this row has ${count(row)}`, `the header has ${count(header)}`);
    }
    if (names.has(row.name)) faults.add(row.span, `two rows are named ${JSON.stringify(row.name)}`, "rename one");
    names.add(row.name);
    return row;
  };
  const rows = rest.flatMap((line) => faults.attempt(() => readRow(line)) ?? []);
  return { header, rows, whole: rows.length === rest.length };
}

export function checkRowCount(count: number, span: Span): void {
  if (count > MAX_ROWS)
    throw new Fault(
      span,
      `this table has ${count} rows, and the limit is ${MAX_ROWS}`,
      "split it into several decisions",
    );
}
