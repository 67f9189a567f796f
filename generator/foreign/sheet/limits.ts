import { Fault } from "../../diagnostic.ts";
import { isAny, saysDefault } from "./cells.ts";
import { cellsOf, type Grid, type Heading, having } from "./header.ts";
import { isCode, isValue, type Operand, readOperand, type SheetContext } from "./operand.ts";
import type { SheetCell } from "./sheet.ts";
import { LESS, MORE } from "./term.ts";

/** The words that mark a lower and an upper limit. All but the first pair may also name two things, such as two zones. */
const PAIRS = [
  ["min|minimum|lower|low|at least", "max|maximum|upper|high|at most|up to"],
  ["from|since", "to|until|till|through|thru|up to"],
  ["start|begin|effective", "end|expiry|expiration|expires"],
].map((pair) => pair.map((words) => new RegExp(`(?:^| )(?:${words})(?: (?:limit|bound))?(?= |$)`, "i")));

const ALONE = /(?:^| )(min|minimum|max|maximum|at least|at most|up to|not over|not exceeding|from|effective)(?= |$)/i;
const NO_LIMIT =
  /^([-+]?(∞|inf|infinity)|\+|n\/?a|none|null|max|no (limit|max|min|end)|unlimited|open|(and|or|&) \w+)$/i;
/** `and above` leaves no lower limit open, nor `or less` an upper one. */
const WRONG_WAY = { ">": new RegExp(` (${MORE})$`, "i"), "<": new RegExp(` (${LESS})$`, "i") };

/** A heading's words, however it joins them. */
const spaced = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_.\s-]+/g, " ")
    .trim();

/** What a limit's heading is about: `Age` in `Min Age`. */
function subjectOf({ name }: Heading, marker: RegExp): string | undefined {
  const words = spaced(name.replace(/\((min|max|from|to)\.?\)/i, " $1 "));
  if (!marker.test(words)) return undefined;
  const rest = words.replace(marker, "").trim();
  if (name.includes(" ")) return rest;
  const joined = rest.replaceAll(" ", /[_.-]/.exec(name)?.[0] ?? "");
  return /^\p{Ll}/u.test(name) ? joined.replace(/^./, (first) => first.toLowerCase()) : joined;
}

export const mayBeLimit = (heading: Heading): boolean =>
  PAIRS.flat().some((marker) => subjectOf(heading, marker) !== undefined);

interface Limit {
  readonly cell: SheetCell;
  readonly operator: string;
  /** Undefined where there is no limit. */
  readonly operand: Operand | undefined;
}

/** A column's cells as limits, unless one is something else. */
function readLimits(cells: readonly SheetCell[], sign: "<" | ">", context: SheetContext): Limit[] | undefined {
  const limits = cells.map((cell) => {
    const operator = cell.text.startsWith(sign) ? (/^.=?/.exec(cell.text)?.[0] ?? "") : "";
    const isOpen = isAny(cell.text) || (NO_LIMIT.test(cell.text) && !WRONG_WAY[sign].test(cell.text));
    const operand = isOpen ? undefined : readOperand(cell.text.slice(operator.length).trim(), cell, context);
    return { cell, operator, operand };
  });
  const operands = limits.flatMap(({ operand }) => operand ?? []);
  const isLimit = (one: Operand): boolean =>
    one.kind !== "boolean" && (isValue(one) || /^\d.* \p{L}+$|^\d+$/u.test(one.raw));
  return operands.filter(isLimit).length * 2 >= operands.length ? limits : undefined;
}

function joinLimits(low: Limit, high: Limit): SheetCell {
  const [from, to] = [low.operand, high.operand];
  const span = { ...low.cell.span, end: Math.max(low.cell.span.end, high.cell.span.end) };
  if (from && !to && saysDefault(from.raw)) return low.cell;
  const isNumber = [low, high].every(({ operand, cell }) => !operand || cell.isNumber);
  const lower = from && `${low.operator || ">="} ${from.raw}`;
  const upper = to && `${high.operator || "<="} ${to.raw}`;
  const text = lower && upper ? `${lower} and ${upper}` : (lower ?? upper ?? "");
  return { text, span, isNumber, isPercent: low.cell.isPercent || high.cell.isPercent };
}

function isFalling(from: Operand | undefined, to: Operand | undefined): boolean {
  return from?.kind.startsWith("date") && to ? from.feel > to.feel : Number(from?.feel) > Number(to?.feel);
}

/** Whether numbers under `From` and `To` are plainly bands: no two that differ begin or end alike. */
function areBands(rows: readonly (readonly [Limit, Limit])[], others: readonly string[]): boolean {
  const operands = rows.flatMap((row) => row.flatMap(({ operand }) => operand ?? []));
  if (operands.some((one) => one.kind !== "number" && !isCode(one))) return true;
  const count = (key: (row: readonly [Limit, Limit]) => unknown): number =>
    new Set(rows.map((row, index) => `${others[index]}\n${key(row)}`)).size;
  const bands = count(([low, high]) => [low.cell.text, high.cell.text]);
  return bands === count(([low]) => low.cell.text) && bands === count(([, high]) => high.cell.text);
}

function joinPair(grid: Grid, low: Heading, high: Heading, name: string, isSure: boolean, context: SheetContext): Grid {
  const lows = readLimits(cellsOf(grid.rules, low), ">", context);
  const highs = readLimits(cellsOf(grid.rules, high), "<", context);
  if (!lows || !highs) return grid;
  const rows = lows.map((one, index) => [one, highs[index] as Limit] as const);
  const both = `${JSON.stringify(low.name)} and ${JSON.stringify(high.name)}`;
  const apart = `if they are two inputs, pass --input ${JSON.stringify(low.name)}`;
  const falling = rows.find(([from, to]) => isFalling(from.operand, to.operand));
  if (falling)
    throw new Fault(falling[0].cell.span, `this row's ${both} hold nothing between them`, `correct it; ${apart}`);
  const rest = having(grid, "input").filter((one) => one !== low && one !== high);
  const others = grid.rules.map((row) => rest.map(({ index }) => row[index]?.text).join("\n"));
  if (!isSure && !areBands(rows, others))
    throw new Fault(low.span, `${both} may be one range or two inputs`, `for a range, head them Min and Max; ${apart}`);
  const kind = rows.flat().find(({ operand }) => operand)?.operand?.kind ?? "";
  const subject = name || (/^(date|time)$/.test(kind) ? kind : "value");
  context.assume(
    both,
    { text: "", span: low.span },
    `${both} are read as a range of ${JSON.stringify(subject)}`,
    apart,
  );
  return {
    headings: grid.headings.flatMap((one) => (one === high ? [] : one === low ? { ...low, name: subject } : one)),
    rules: grid.rules.map((row, index) => row.with(low.index, joinLimits(...(rows[index] as [Limit, Limit])))),
  };
}

export function refuseLoneLimit(grid: Grid, heading: Heading, context: SheetContext): void {
  const word = ALONE.exec(spaced(heading.name))?.[1];
  const cells = word ? cellsOf(grid.rules, heading).filter(({ text }) => !isAny(text) && !saysDefault(text)) : [];
  const isPlain = (cell: SheetCell): boolean => /^(number|date|time)/.test(readOperand(cell.text, cell, context).kind);
  if (!word || !cells[0] || !cells.every(isPlain)) return;
  const example = `${/max|most|up|not/i.test(word) ? "<=" : ">="} ${cells[0].text}`;
  throw new Fault(
    heading.span,
    `${JSON.stringify(heading.name)} may hold limits, or values to be matched exactly`,
    `for limits, write cells such as ${example}, the strictest first; else pass --input or --output ${JSON.stringify(heading.name)}`,
  );
}

/** Makes one column of ranges out of each two such as `Min Age` and `Max Age`. */
export function joinLimitColumns(given: Grid, context: SheetContext): Grid {
  let grid = given;
  const open = (): Heading[] => having(grid, "input").filter(({ isLiteral }) => !isLiteral);
  const joined = new Set<number>();
  for (const [rank, [lower, upper]] of PAIRS.entries()) {
    for (const low of open()) {
      const name = subjectOf(low, lower as RegExp);
      const high = open().find(
        (one) => one !== low && subjectOf(one, upper as RegExp)?.toLowerCase() === name?.toLowerCase(),
      );
      if (name === undefined || !high) continue;
      grid = joinPair(grid, low, high, name, rank === 0, context);
      joined.add(low.index);
    }
  }
  for (const heading of open()) if (!joined.has(heading.index)) refuseLoneLimit(grid, heading, context);
  return grid;
}
