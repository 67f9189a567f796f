import { commentLines } from "./names.ts";

export const LINE_WIDTH = 120;

/** An expression on one line and, if it has one, the way to spread it over several. */
export interface Code {
  readonly text: string;
  readonly group?: Group | undefined;
}

export interface Group {
  readonly open: string;
  readonly items: readonly Item[];
  readonly close: string;
  /** What ends each item's line. */
  readonly separator: string;
}

export interface Item {
  /** What stands before the item, such as its key. */
  readonly label: string;
  readonly code: Code;
}

/** Items between brackets, with commas. */
export function bracketed(open: string, items: readonly Item[], close: string): Code {
  const text = `${open}${items.map(({ label, code }) => label + code.text).join(", ")}${close}`;
  return { text, group: items.length > 0 ? { open, items, close, separator: "," } : undefined };
}

/** An integer's digits, without its sign, and with underscores if there are many. */
export function groupedDigits(value: number): string {
  const digits = String(Math.abs(value));
  if (digits.length <= 4) return digits;
  let grouped = digits.slice(0, digits.length % 3 || 3);
  for (let at = digits.length % 3 || 3; at < digits.length; at += 3) grouped += `_${digits.slice(at, at + 3)}`;
  return grouped;
}

export interface LayoutStyle {
  readonly indent: string;
  /** Pads the labels of each run of one-line items to one width, as gofmt does. */
  readonly align: boolean;
}

/** `before`, `code` and `after` as one line or, if that is too long, with an item a line. Numbers fill their lines. */
export function layout(style: LayoutStyle, depth: number, before: string, code: Code, after = ""): string {
  const margin = style.indent.repeat(depth);
  const fits = (level: number, width: number, { text, group }: Code): boolean =>
    !group || level * 4 + width + text.length <= LINE_WIDTH;
  if (!code.group || fits(depth, before.length + after.length, code)) return margin + before + code.text + after;

  const { open, items, close, separator } = code.group;
  const lines = [margin + before + open];
  if (separator === "," && items.every(({ label, code }) => !label && /^-?[\d_]+$/.test(code.text))) {
    const numbers = items.map(({ code }) => `${code.text},`).join(" ");
    const rows =
      numbers.match(new RegExp(`\\S.{0,${Math.max(20, LINE_WIDTH - 4 * depth - 6)}},(?= |$)|\\S+`, "g")) ?? [];
    return [...lines, ...rows.map((row) => margin + style.indent + row), margin + close + after].join("\n");
  }
  let run: Item[] = [];
  const endRun = (): void => {
    const width = style.align ? run.reduce((widest, { label }) => Math.max(widest, label.length), 0) : 0;
    for (const item of run) lines.push(margin + style.indent + item.label.padEnd(width) + item.code.text + separator);
    run = [];
  };
  for (const item of items) {
    if (fits(depth + 1, item.label.length + separator.length, item.code)) {
      run.push(item);
    } else {
      endRun();
      lines.push(layout(style, depth + 1, item.label, item.code, separator));
    }
  }
  endRun();
  return `${lines.join("\n")}\n${margin}${close}${after}`;
}

/** Any text as one paragraph of comment lines. Each but the first starts with a word, so none reads as markup. */
export function paragraph(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of commentLines(text).join(" ").split(/\s+/).filter(Boolean)) {
    const last = lines.at(-1);
    if (last === undefined || (last.length + word.length >= width && /^\p{L}/u.test(word))) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
