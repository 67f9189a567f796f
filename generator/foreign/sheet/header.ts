import { refusal, type Span, suggest } from "../../diagnostic.ts";
import type { HitPolicy } from "../../ir/policy.ts";
import { parseHitPolicy } from "../hit-policy.ts";
import type { Sheet, SheetCell } from "./sheet.ts";

export type Role = "input" | "output" | "name" | "note";

export interface Heading {
  readonly index: number;
  readonly name: string;
  /** The type that the heading names, as in `age (integer)`. */
  readonly type: string | undefined;
  readonly span: Span;
  role: Role | undefined;
  /** Neither the sheet nor the user gives its role, which goes by its heading and its place. */
  isGuessed?: boolean;
  /** It is an input just as it stands: no limit of a range, and no part of a matrix. */
  isLiteral?: boolean;
}

export type Row = readonly SheetCell[];

/** A table's columns and its rules. */
export interface Grid {
  readonly headings: readonly Heading[];
  readonly rules: readonly Row[];
}

export const having = ({ headings }: Pick<Grid, "headings">, role: Role): Heading[] =>
  headings.filter((heading) => heading.role === role);
export const cellsOf = (rules: readonly Row[], { index }: Heading): SheetCell[] =>
  rules.flatMap((row) => row[index] ?? []);

/** What the user says of the columns. */
export interface Roles {
  readonly input?: readonly string[] | undefined;
  readonly output?: readonly string[] | undefined;
  /** The index of the column that names the rows. */
  readonly names?: number | undefined;
  /** The name of an input whose values head the last columns. */
  readonly across?: string | undefined;
}

/** A row above the header such as `hit policy, FIRST`. */
export interface Setting {
  readonly key: string;
  readonly values: readonly SheetCell[];
}

export interface Layout {
  readonly settings: readonly Setting[];
  /** Other rows above the header. */
  readonly titles: readonly Span[];
  readonly headings: readonly Heading[];
  /** The hit policy in the header's corner, or heading a column of row numbers. */
  readonly cornerHit: HitPolicy | undefined;
  /** Nothing marks an output, so the last column is taken for it. */
  readonly outputAssumed: boolean;
  /** The index of the first rule among the sheet's rows. */
  readonly firstRule: number;
}

const INPUT = "in|inputs?|if|when|conditions?";
const OUTPUT = "out|outputs?|then|actions?|results?";
const TYPES = "number|integer|string|text|boolean|date|time|date-time|duration";
const NAME_HEADING = /^(|#|no\.|nr\.?|row|rule|rule[ _]?(id|name|no\.?|number|#))$/i;
const NOTE_HEADING = /^(annotations?|comments?|notes?|remarks?)$/i;

const filled = (row: Row): SheetCell[] => row.filter(({ text }) => text);
const reach = (row: Row): number => row.findLastIndex(({ text }) => text) + 1;

function readSetting(row: Row): Setting | undefined {
  const [first, ...rest] = filled(row);
  const found =
    /^#?\s*(hit[ _-]?policy)\s*[:=]?\s*(.*)$/is.exec(first?.text ?? "") ??
    /^#?\s*(decision)\s*:\s*(.*)$/is.exec(first?.text ?? "") ??
    /^#\s*(decision|description|input|output)()$/i.exec(first?.text ?? "");
  if (!first || !found) return undefined;
  const [, key = "", inline] = found;
  const isHit = /^hit/i.test(key);
  // With more cells beside it, "Hit policy: U" is the header's corner.
  if (isHit && rest.length > (inline ? 0 : 1)) return undefined;
  return { key: isHit ? "hit" : key.toLowerCase(), values: inline ? [{ text: inline, span: first.span }] : rest };
}

function markedRole(word: string): Role | undefined {
  if (new RegExp(`^(${INPUT})$`, "i").test(word)) return "input";
  if (new RegExp(`^(${OUTPUT})$`, "i").test(word)) return "output";
  return NOTE_HEADING.test(word) ? "note" : undefined;
}

/** A row such as `input, input, output`. A blank continues the mark on its left, as a merged cell does. */
function markerRoles(row: Row | undefined): (Role | undefined)[] | undefined {
  const marks = (row ?? []).map(({ text }) => markedRole(text));
  const isMarker = row?.every(({ text }, index) => marks[index] || !text || (index === 0 && parseHitPolicy(text)));
  if (!isMarker || !marks.includes("input") || !marks.includes("output")) return undefined;
  return marks.map((_, index) => marks.slice(0, index + 1).findLast(Boolean));
}

function readHeading({ text, span }: SheetCell, index: number, isDeclared: boolean): Heading {
  let name = text.replace(/\s*\n\s*/g, " ");
  const take = (pattern: string): string | undefined => {
    const found = new RegExp(pattern, "i").exec(name);
    if (!found || found[0] === name) return undefined;
    name = name.replace(found[0], "").trim();
    return (found[1] ?? found[2])?.toLowerCase();
  };
  const mark = take(`^(${INPUT}|${OUTPUT}) ?:|^(=>|->|→)`) ?? take(`[(\\[](${INPUT}|${OUTPUT})[)\\]]$`);
  const type = isDeclared ? undefined : take(`[(\\[](${TYPES})[)\\]]$|: ?(${TYPES})$`);
  return { index, name, type, span, role: mark ? (markedRole(mark) ?? "output") : undefined };
}

/** The first row that is about as full as the rules below it. */
function findHeader(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const row of rows) if (!readSetting(row)) counts.set(reach(row), (counts.get(reach(row)) ?? 0) + 1);
  const ranked = [...counts].filter(([width]) => width > 1).sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  const usual = ranked[0]?.[0] ?? 2;
  return rows.findIndex(
    (row) => !readSetting(row) && !/^# ./.test(row[0]?.text ?? "") && filled(row).length > Math.max(1, usual / 2),
  );
}

/** Whether a column is headed as the rows' names are, or is an `id` that counts the rules. */
export function mayNameRows({ name, index }: Heading, rules: readonly Row[]): boolean {
  const isCount = (row: Row, at: number): boolean =>
    row[index]?.text.replace(/^(rule|row|r)?[ _-]?0*/i, "") === String(at + 1);
  return NAME_HEADING.test(name) || (/^(id|no|name)$/i.test(name) && rules.every(isCount));
}

function assignRoles(headings: readonly Heading[], roles: Roles): boolean {
  for (const role of ["input", "output"] as const) {
    for (const name of roles[role] ?? []) {
      const heading = headings.find((one) => one.name === name);
      const names = headings.map((one) => one.name);
      if (!heading) throw new Error(`--${role}: no column is named ${JSON.stringify(name)}; ${suggest(name, names)}`);
      Object.assign(heading, { role, isLiteral: true, isGuessed: false });
    }
  }
  const isMarked = headings.some(({ role }) => role === "output");
  const open = (): Heading[] => headings.filter(({ role }) => !role);
  for (const heading of open().reverse()) {
    const isAside = NOTE_HEADING.test(heading.name) || (isMarked && /^description$/i.test(heading.name));
    if (isAside && (isMarked || open().length > 2)) heading.role = "note";
  }
  const last = open().at(-1);
  if (!isMarked && last) last.role = "output";
  for (const heading of open()) heading.role = "input";
  return !isMarked;
}

export function readLayout(sheet: Sheet, start: Span, roles: Roles): Layout {
  const { rows } = sheet;
  let at = findHeader(rows);
  const looksLikeRule = (row: Row | undefined): boolean =>
    !!row?.some(({ text }) => /^([<>≤≥"]|[[(\]]-?\d|-$|-?[\d.,]+$|(true|false)$)/i.test(text));
  // Marks repeat or leave blanks. Distinct words, such as `when, condition, action`, are the headings themselves.
  const words = (rows[at] ?? []).map(({ text }) => text.toLowerCase());
  const repeats = words.includes("") || new Set(words).size < words.length;
  if (repeats && markerRoles(rows[at]) && !looksLikeRule(rows[at + 1])) at++;
  const header = rows[at];
  if (!header) throw refusal(start, "found no header", "name each input column, and then the output, in the first row");
  if (looksLikeRule(header) && !roles.across && !header[0]?.text.includes("\\")) {
    const help = "name each column in a row above it; if these are the values of an input, name it with --across";
    throw refusal(header[0]?.span ?? start, "this row reads like a rule", help);
  }
  const below = markerRoles(rows[at + 1]);
  const marks = markerRoles(rows[at - 1]) ?? below;
  const firstRule = at + (below ? 2 : 1);
  const rules = rows.slice(firstRule);
  const above = rows.slice(0, at).filter((row) => !markerRoles(row));
  const settings = above.flatMap((row) => readSetting(row) ?? []);
  const isDeclared = settings.some(({ key }) => key === "input");
  const headings = header
    .map((cell, index) => readHeading(cell, index, isDeclared))
    .filter(({ name, index }) => name || rules.some((row) => row[index]?.text));
  for (const heading of headings) {
    heading.role ??= heading.index === roles.names ? "name" : marks?.[heading.index];
    heading.isGuessed = !heading.role;
  }

  const [corner] = headings;
  const labels = rules.map((row) => row[corner?.index ?? 0]?.text);
  const cornerText = corner?.name.replace(/^hit[ _-]?policy\W*/i, "") ?? "";
  // A column may well be called A or Priority: it is the corner only if it numbers the rows, or is blank.
  const isNumbered = labels.every((label, index) => !label || label === String(index + 1));
  const isCorner = cornerText !== corner?.name || (isNumbered && cornerText === cornerText.toUpperCase());
  const cornerHit = corner?.role || headings.length < 3 || !isCorner ? undefined : parseHitPolicy(cornerText);
  const namesRows = corner && mayNameRows(corner, rules) && (headings.length > 2 || headings[1]?.role);
  if (corner && !corner.role && (cornerHit || namesRows)) corner.role = "name";

  return {
    settings,
    titles: above.filter((row) => !readSetting(row)).map((row) => filled(row)[0]?.span ?? start),
    headings,
    cornerHit: cornerHit ?? (marks && parseHitPolicy(rows[at - 1]?.[0]?.text ?? "")),
    outputAssumed: assignRoles(headings, roles),
    firstRule,
  };
}
