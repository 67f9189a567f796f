import { Fault } from "../../../diagnostic.ts";
import { OTHERWISE } from "../../../load/table-text.ts";
import { isAny, saysDefault } from "../cells.ts";
import { cellsOf, having } from "../header.ts";
import type { Reading } from "./reading.ts";

/** A hidden or struck-out cell may be withdrawn, or only out of the way. */
export function doubtSetAside({ written, headings }: Reading): void {
  const read = headings.filter(({ role }) => role !== "note");
  for (const row of written) {
    // A hidden column of row names changes no answer, but a name that is struck out speaks for its row.
    const [cell] = read.flatMap(({ index, role }) => {
      const one = row[index];
      return one?.setAside && (role !== "name" || one.setAside !== "hidden") ? one : [];
    });
    if (cell)
      throw new Fault(
        cell.span,
        `this cell is ${cell.setAside}, but would still count`,
        "delete its row or column, or show it as the others are",
      );
  }
}

/** Only a row of one cell is a comment. */
export function doubtCommentedRows({ written, headings }: Reading): void {
  const [first] = headings;
  const isAside = first?.role === "name" || first?.role === "note";
  const cell = isAside && cellsOf(written, first).find(({ text }) => /^(#(?!\d)|\/\/)/.test(text));
  if (cell) throw new Fault(cell.span, "this row looks commented out, but would still count", "delete it, or its mark");
}

/** Two amounts add up to a third by chance too often. */
const FEWEST_SUMMED = 3;

/** A total tests nothing, so as a rule it would match every input. */
export function doubtTotals({ rules, columns }: Reading): void {
  const addsUp = (at: number): boolean =>
    columns.some(({ cells }) => {
      const above = cells.slice(0, at).flatMap(({ feel }) => Number(feel) || []);
      return above.length >= FEWEST_SUMMED && Math.abs(above.reduce((a, b) => a + b) - Number(cells[at]?.feel)) < 1e-6;
    });
  const isBlank = (at: number): boolean =>
    columns.every(({ heading, cells }) => heading.role === "output" || !cells[at]?.text);
  const total = rules.find(
    ({ name }, at) => name !== OTHERWISE && isBlank(at) && (/\b((sub)?totals?|sum)\b/i.test(name) || addsUp(at)),
  );
  if (total)
    throw new Fault(
      total.span,
      "this row looks like a total, not a rule",
      "remove it; if it is a rule, write - in its tests",
    );
}

/** A comma that is typed into a number pushes its last digits into the next column, where comments would hide them. */
export function doubtSplitNumbers({ sheet, written, headings }: Reading): void {
  for (const { index } of sheet.delimiter === "," ? having({ headings }, "note") : []) {
    if (!headings.some((one) => one.index === index - 1 && one.role === "output")) continue;
    for (const [before, note] of written.map((row) => row.slice(index - 1))) {
      if (!before || !note) continue;
      const span = { ...before.span, end: note.span.end };
      const both = span.file.text.slice(span.start, span.end);
      if (/^[-$€£¥]?\d{1,3},(\d\d|\d{3}(\.\d+)?)$/.test(both))
        throw new Fault(
          span,
          `${both} may be one number, or ${before.text} and a comment`,
          "put the number, or the comment, in double quotes",
        );
    }
  }
}

/** Merged cells that are saved as CSV leave each value once, over blanks that mean "the same" and not "anything". */
export function doubtDittoBlanks({ written, headings }: Reading): void {
  const [first, second] = having({ headings }, "input").map((one) => cellsOf(written, one));
  if (!first?.[0]?.text || !second) return;
  const values = first.flatMap(({ text }) => text || []);
  const last = first.findLastIndex(({ text }) => !isAny(text) && !saysDefault(text));
  const blank = first.find(({ text }, at) => !text && at < last && second[at]?.text && second[at - 1]?.text);
  if (blank && new Set(values).size === values.length)
    throw new Fault(blank.span, "this empty cell may mean anything, or the value above it", "write - or that value");
}
