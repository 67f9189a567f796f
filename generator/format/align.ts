import stringWidth from "string-width";

/** One very long cell does not widen every row of its column. */
const WIDEST_PADDED = 60;

/**
 * For each cell of a table's lines, what stands between it and the next: spaces and a bar, or nothing after the last.
 * A line is its name, `inputCount` tests, and its outputs.
 */
export function separators(lines: readonly (readonly string[])[], inputCount: number): string[][] {
  const own = lines.map((cells) => cells.map((text) => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text))));
  const columns: number[] = [];
  for (const widths of own) {
    for (const [at, width] of widths.entries())
      if (width <= WIDEST_PADDED) columns[at] = Math.max(columns[at] ?? 0, width);
  }
  return own.map((widths) =>
    widths.map((width, at) =>
      at === widths.length - 1
        ? ""
        : " ".repeat(Math.max(0, (columns[at] ?? 0) - width)) + (at === inputCount ? " || " : " | "),
    ),
  );
}
