import { fstatSync, statSync, writeSync } from "node:fs";
import { unless } from "./store/errors.ts";

/** A longer cell pushes its own row out of line, not every row. */
const MAX_COLUMN = 40;

/** Users' text for a terminal, where a control character would be a command. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is removed
export const printable = (text: string): string => text.replace(/[\0-\x1f\x7f-\x9f]/g, " ");

/** Lines of aligned cells. `style` may colour a cell once it is padded. */
export function columns(
  rows: readonly (readonly string[])[],
  style: (cell: string, row: number, column: number) => string = (cell) => cell,
): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.min(MAX_COLUMN, Math.max(width, row[column]?.length ?? 0)), 0),
  );
  return rows.map((cells, row) =>
    cells
      .map((cell, column) => style(printable(cell).padEnd(widths[column] ?? 0), row, column))
      .join("  ")
      .trimEnd(),
  );
}

const pause = new Int32Array(new SharedArrayBuffer(4));

/** Writes to the descriptor itself: setting up `process.stdout` for a pipe costs a quick command a tenth of its time. */
function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    // A reader that has left, such as head, wants no more.
    const count = unless(["EAGAIN"], () => unless(["EPIPE"], () => writeSync(descriptor, bytes, done)) ?? bytes.length);
    if (count === undefined) Atomics.wait(pause, 0, 0, 1);
    else done += count;
  }
}

/** Whether stdout is a terminal that wants colour. `process.stdout` is set up only where it may be one. */
export function showsColour(): boolean {
  const out = fstatSync(1);
  const mayBeTerminal = out.isCharacterDevice() && out.rdev !== statSync("/dev/null").rdev;
  return mayBeTerminal && process.stdout.isTTY && process.stdout.hasColors();
}

export const print = (text: string, end: string = "\n"): void => write(1, text + end);

export const printJson = (value: unknown): void => print(JSON.stringify(value));

/** One line on stderr. */
export const warn = (line: string): void => write(2, `${printable(line)}\n`);
