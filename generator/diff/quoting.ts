import type { Json } from "../ir/type.ts";

/** A pull request's comment holds 65,536 characters. */
export const MARKDOWN_ROOM = 50_000;
const MARKDOWN_ROWS = 50;
const VALUE_WIDTH = 1000;

export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** `--json` has the whole of a value that is too long to read. */
export function brief(json: Json): string {
  const text = JSON.stringify(json);
  return text.length > VALUE_WIDTH
    ? `${text.slice(0, VALUE_WIDTH).replace(/\p{Cs}$/u, "")}... (${text.length} characters)`
    : text;
}

/** Users' text as a code span, in which Markdown, HTML, mentions and links are all inert. */
export function code(text: string): string {
  const fence = "`".repeat(1 + (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0));
  const padding = /^[` ]|[` ]$|^$/.test(text) ? " " : "";
  return fence + padding + printable(text) + padding + fence;
}

/** In a table, a pipe ends the cell even within a code span. A backslash before its escape would undo that. */
export const cell = (text: string): string =>
  code(text).replace(/\\*\|/g, (run) => (run.length > 1 ? `${run.slice(0, -1)}\\u007c` : "\\|"));

/** A Markdown table of as many rows as fit in `room` characters, and at least one; and how many are left out. */
export function markdownTable(
  heads: readonly string[],
  rows: readonly (readonly string[])[],
  room: number,
): { table: string; leftOut: number } {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  let used = 0;
  const shown = rows.slice(0, MARKDOWN_ROWS).flatMap((row, at) => {
    used += line(row).length;
    return used <= room || at === 0 ? [row] : [];
  });
  const table = shown.length > 0 ? [heads, heads.map(() => "---"), ...shown].map(line).join("\n") : "";
  return { table, leftOut: rows.length - shown.length };
}
