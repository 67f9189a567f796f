import Big from "big.js";
import type { Snippet } from "../ir/tree.ts";

/** Replaces a stretch of some text. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export type Kind =
  "flipped comparison" | "moved boundary" | "changed output" | "changed condition" | "dropped row" | "changed constant";

/** A token with what might be written there by mistake. */
export interface Slip {
  readonly kind: Kind;
  readonly from: number;
  readonly to: number;
  readonly texts: readonly string[];
}

/** Comments, quoted text and names are matched only to be passed over. */
const TOKENS =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|[\p{L}_][\p{L}\p{N}_]*|\.\.|(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?|[<>!]=|[<>=]/gu;

/** Including or leaving out the end comes first, as that is the likelier slip. */
const FLIPS = new Map([
  ["<", ["<=", ">="]],
  ["<=", ["<", ">"]],
  [">", [">=", "<="]],
  [">=", [">", "<"]],
  ["=", ["!="]],
  ["!=", ["="]],
]);
const SWAPS = new Map([
  ["true", "false"],
  ["false", "true"],
  ["and", "or"],
  ["or", "and"],
  ["min", "max"],
  ["max", "min"],
  ["some", "every"],
  ["every", "some"],
]);
const NUMBER = /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const DAY = /\d{4}-\d\d-\d\d/;
const DAY_MS = 86_400_000;

/** A number with its last written place one up or down, or a date a day later or earlier. */
export function nudged(text: string, by: 1 | -1): string | undefined {
  if (NUMBER.test(text)) {
    const places = /\.(\d+)$/.exec(text)?.[1]?.length ?? 0;
    return new Big(text).plus(`${by}e-${places}`).toFixed(/e/i.test(text) ? undefined : places);
  }
  const day = new Date(Date.parse(DAY.exec(text)?.[0] ?? "") + by * DAY_MS).toJSON();
  return day ? text.replace(DAY, day.slice(0, 10)) : undefined;
}

export const neighbours = (text: string): string[] => ([1, -1] as const).flatMap((by) => nudged(text, by) ?? []);

/** The slips in an expression or a cell. `numbers` says what a changed number amounts to there. */
export function slipsIn(text: string, numbers: Kind): Slip[] {
  return Array.from(text.matchAll(TOKENS)).flatMap(({ 0: token, index: from }): Slip[] => {
    const place = { from, to: from + token.length };
    const [flips, swap] = [FLIPS.get(token), SWAPS.get(token)];
    if (flips) return [{ kind: "flipped comparison", ...place, texts: flips }];
    if (swap) return [{ kind: numbers === "changed output" ? numbers : "changed condition", ...place, texts: [swap] }];
    const texts = /^[\d."]/.test(token) ? neighbours(token) : [];
    return texts.length > 0 ? [{ kind: numbers, ...place, texts }] : [];
  });
}

/** One end of a cell's comparison or range. */
export interface Bound {
  readonly value: Edit;
  /** The operator or bracket, with the text that moves the end itself to the other side. */
  readonly mark: Edit;
  /** The end itself belongs with the values below it. */
  readonly withLower: boolean;
  readonly bracket: boolean;
}

const END = String.raw`(?:"[^"]*"|\([^()]*\)|\.(?!\.)|[^,.()[\]"])+?`;
const BOUNDS = new RegExp(
  String.raw`(?<=^|[,(])\s*(?:([<>]=?)\s*(${END})(?=\s*(?:$|[,)]))|([[(\]])\s*(${END})\s*\.\.\s*(${END})\s*([\])[]))`,
  "dg",
);
const MAX_CELL_LENGTH = 2000;

export function boundsIn(cell: string): Bound[] {
  return Array.from(cell.length > MAX_CELL_LENGTH ? [] : cell.matchAll(BOUNDS)).flatMap((match): Bound[] => {
    const part = (group: number, text = match[group] ?? ""): Edit => {
      const [from = 0, to = 0] = match.indices?.[group] ?? [];
      return { from, to, text };
    };
    const [, op, , open, , , close] = match;
    if (op)
      return [
        { value: part(2), mark: part(1, FLIPS.get(op)?.[0]), withLower: op === "<=" || op === ">", bracket: false },
      ];
    return [
      { value: part(4), mark: part(3, open === "[" ? "(" : "["), withLower: open !== "[", bracket: true },
      { value: part(5), mark: part(6, close === "]" ? ")" : "]"), withLower: close === "]", bracket: true },
    ];
  });
}

/** The edits must not overlap. Positions in the result are those of the source, so that its steps stay apart. */
export function edited(source: Snippet, edits: readonly Edit[]): Snippet {
  const inOrder = edits.toSorted((a, b) => a.from - b.from);
  let text = "";
  let at = 0;
  for (const edit of inOrder) {
    text += source.text.slice(at, edit.from) + edit.text;
    at = edit.to;
  }
  const before = (offset: number): number =>
    inOrder.reduce(
      (place, { from, to, text: { length } }) => (place > from ? Math.max(to, place + to - from - length) : place),
      offset,
    );
  return { text: text + source.text.slice(at), span: (start, end) => source.span(before(start), before(end)) };
}
