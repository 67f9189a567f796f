import { LINE_WIDTH, paragraph } from "../../emit/layout.ts";

/** How tightly an awk expression binds, loosest first. */
export const Level = { choice: 0, or: 1, and: 2, compare: 3, concat: 4, sum: 5, product: 6, unary: 7, atom: 8 };

/** An awk expression. The user's text gets into one only through `awkString`. */
export interface Code {
  readonly text: string;
  readonly level: number;
}

export const atom = (text: string): Code => ({ text, level: Level.atom });

/** The expression's text, for a place that needs at least `level`. */
export const at = (level: number, code: Code): string => (code.level < level ? `(${code.text})` : code.text);

export const call = (name: string, ...args: readonly Code[]): Code =>
  atom(`${name}(${args.map(({ text }) => text).join(", ")})`);

/** From a million up, a power of ten is written with an exponent. */
export const awkNumber = (value: number): Code => ({
  text: String(value).replace(/(?<=^-?[1-9])0{6,}$/, (zeros) => `e${zeros.length}`),
  level: value < 0 ? Level.unary : Level.atom,
});

export const NULL = atom("NULL");

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t" };

/** The bytes that the helper library holds for a character: UTF-8, which also spells lone surrogates here. */
function bytesOf(character: string): Iterable<number> {
  const code = character.codePointAt(0) as number;
  if (code === 0) return [0xc0, 0x80];
  if (code >= 0xd800 && code <= 0xdfff) return [0xed, 0x80 | ((code >> 6) & 0x3f), 0x80 | (code & 0x3f)];
  return Buffer.from(character);
}

const octal = (character: string): string =>
  Array.from(bytesOf(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");

/** Escaped text is cut after a space or comma, so that it fits on lines. Very long text is cut less, as a cut costs a copy. */
const LINE_PARTS = /.{1,96}$|.{48,95}[ ,]|(?:\\[0-7]{3}|\\?.){1,48}/gsu;
const LONG_PARTS = /(?:\\[0-7]{3}|\\?.){1,400}/gsu;
const MAX_CUT_TO_LINES = 20_000;

/** Long text is joined from parts. mawk refuses a long literal. */
export function awkString(text: string): Code {
  const escaped = text.replace(/[\\"\p{C}\p{Zl}\p{Zp}]/gu, (one) => SHORT_ESCAPES[one] ?? octal(one));
  const parts = escaped.match(escaped.length > MAX_CUT_TO_LINES ? LONG_PARTS : LINE_PARTS) ?? [""];
  return { text: `"${parts.join('" "')}"`, level: parts.length > 1 ? Level.concat : Level.atom };
}

export const concat = (parts: readonly Code[]): Code =>
  parts.length === 1
    ? (parts[0] as Code)
    : { text: parts.map((part) => at(Level.atom, part)).join(" "), level: Level.concat };

/** Comment lines, for awk or the shell. A backslash cannot end one, and none reads as a directive to shellcheck. */
export function comment(text: string | undefined): string[] {
  if (!text) return [];
  return paragraph(text, LINE_WIDTH - 6).map(
    (line) => `# ${line.replace(/^(?=shellcheck)/i, "- ").replace(/\\$/, "\\ .")}`,
  );
}

export const INDENT = "  ";

export const indent = (lines: readonly string[]): string[] => lines.map((line) => INDENT + line);

/** One shell word that stands for exactly this text. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
