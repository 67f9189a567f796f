import { Fault, Faults, refusal, type Span, spanAt } from "../../diagnostic.ts";
import type { HitPolicy } from "../../ir/policy.ts";
import { checkRowCount, OTHERWISE } from "../../load/table-text.ts";
import type { Feel } from "../feel.ts";
import { HIT_POLICY_HELP, parseHitPolicy } from "../hit-policy.ts";
import { rowNames } from "../row-names.ts";
import { isAny, readResultColumn, readTestColumn, saysDefault } from "./cells.ts";
import { cellsOf, type Grid, type Heading, having, type Layout, type Role, type Roles, type Row } from "./header.ts";
import { joinLimitColumns } from "./limits.ts";
import { unfoldMatrix } from "./matrix.ts";
import type { SheetContext } from "./operand.ts";
import type { Sheet, SheetCell } from "./sheet.ts";
import { type DateOrder, type DecimalMark, detectSpelling } from "./spelling.ts";
import { refuseTotals } from "./totals.ts";

/** What the user says of a sheet. */
export interface ReadingOptions extends Roles {
  readonly decimal?: DecimalMark | undefined;
  readonly dates?: DateOrder | undefined;
}

export interface Rule {
  readonly name: string;
  readonly tests: readonly Feel[];
  readonly results: readonly Feel[];
  readonly note?: string | undefined;
  readonly span: Span;
}

export interface SheetTable {
  /** With a column for each input and a rule for each answer, however the sheet lays them out. */
  readonly grid: Grid;
  /** The rows as they stand in the sheet. */
  readonly written: readonly Row[];
  readonly isMatrix: boolean;
  readonly context: SheetContext;
  /** The header. */
  readonly span: Span;
}

export const setting = (layout: Layout, key: string): SheetCell | undefined =>
  layout.settings.find((one) => one.key === key)?.values[0];

function checkHeadings(layout: Layout, rules: readonly Row[], faults: Faults): void {
  const outputs = new Set<string>();
  for (const heading of layout.headings.filter(({ role }) => role === "input" || role === "output")) {
    if (!heading.name) {
      const stray = cellsOf(rules, heading).find(({ text }) => text) ?? heading;
      faults.add(
        stray.span,
        "this cell's column has no heading",
        "name the column, or quote a cell that holds the separator",
      );
    } else if (heading.role === "output") {
      if (outputs.has(heading.name)) faults.add(heading.span, `two outputs are named ${JSON.stringify(heading.name)}`);
      outputs.add(heading.name);
    }
  }
}

/** The rows under the header, without comments. A row that is no rule is a fault, as guessing would change answers. */
function readRules(sheet: Sheet, layout: Layout, faults: Faults): Row[] {
  const outputs = having(layout, "output");
  const header = sheet.rows[layout.firstRule - 1]?.map(({ text }) => text).join("\n");
  return sheet.rows.filter((row, index) => {
    const [first, second] = row.filter(({ text }) => text);
    if (index < layout.firstRule || !first || (!second && first.text.startsWith("#") && first === row[0])) return false;
    if (row.map(({ text }) => text).join("\n") === header) return false;
    // A line under the header, or a row of units that has none, would be a rule that takes every input.
    if (index === layout.firstRule && row.every(({ text }) => /^:?[-–—]*:?$/.test(text))) return false;
    const isShort = outputs.some((output) => output.index >= (sheet.lengths[index] ?? 0));
    const isEmpty = outputs.every((output) => !row[output.index]?.text);
    if (isEmpty && (isShort || (!second && layout.headings.length > 2))) {
      faults.add(first.span, "this row has no output", "give it one, or null; or remove the row, or start it with #");
    }
    return true;
  });
}

export function readHit(layout: Layout): HitPolicy | undefined {
  const cell = setting(layout, "hit");
  if (!cell) return layout.cornerHit;
  const hit = parseHitPolicy(cell.text);
  if (!hit) throw new Fault(cell.span, `${JSON.stringify(cell.text)} is no hit policy`, HIT_POLICY_HELP);
  return hit;
}

/** Finds the rules of a sheet. Throws Fault or PolicyError. */
export function findTable(
  sheet: Sheet,
  layout: Layout,
  options: ReadingOptions,
  assume: SheetContext["assume"],
): SheetTable {
  const span = layout.headings[0]?.span ?? spanAt(sheet.file, 0);
  const faults = new Faults();
  checkHeadings(layout, sheet.rows.slice(layout.firstRule), faults);
  faults.throwIfAny();
  const rules = readRules(sheet, layout, faults);
  checkRowCount(rules.length, span);
  if (rules.length === 0) throw refusal(span, "the table has no rules", "write a rule a row, under the header");
  faults.throwIfAny();

  const cells = (role: Role): SheetCell[] => having(layout, role).flatMap((heading) => cellsOf(rules, heading));
  const detected = detectSpelling(cells("input"), cells("output"), sheet.usualDecimal);
  const declared = setting(layout, "input") !== undefined;
  const spelling = {
    decimal: options.decimal ?? sheet.decimal ?? ((declared && sheet.usualDecimal) || detected.decimal),
    dates: options.dates ?? detected.dates,
  };
  const context = { spelling, names: new Set<string>(), declared, assume };
  refuseTotals(rules, layout, context, faults);
  faults.throwIfAny();
  if (options.across && !layout.outputAssumed)
    throw refusal(
      span,
      "--across takes the last columns for the output, but another is marked",
      "remove one of the two",
    );
  const plain: Grid = { headings: layout.headings, rules };
  const ranged = declared ? plain : joinLimitColumns(plain, context);
  const grid = layout.outputAssumed && !declared ? unfoldMatrix(ranged, options.across, context) : ranged;
  checkRowCount(grid.rules.length, span);
  return { grid, written: rules, isMatrix: grid !== ranged, context, span };
}

/** Whether a row is the default: it says so in its name or in its first test, and tests nothing. */
function isDefault(row: Row, layout: Grid, { declared }: SheetContext): boolean {
  const [first, ...rest] = [...having(layout, "name"), ...having(layout, "input")].map(
    ({ index }) => row[index]?.text ?? "",
  );
  // An exported sheet keeps the names of the policy's rows, of which only one spelling is the default.
  const isExact = declared && having(layout, "name").length > 0;
  return (isExact ? first === OTHERWISE : saysDefault(first ?? "")) && rest.every(isAny);
}

/** What is known of a sheet's columns. */
export interface ColumnTypes {
  /** A JSON Schema type, "temporal", "compound" for lists and records, "codes" for ranges of digits, or none. */
  of(heading: Heading): string | undefined;
  /** Is told of each input that holds ranges of codes, and how many digits those have. */
  onCodes?(heading: Heading, digits: number): void;
}

/** Each rule, with its cells as FEEL. */
export function readRows(layout: Grid, types: ColumnTypes, context: SheetContext, faults: Faults): Rule[] {
  const { rules } = layout;
  const defaults = new Set(rules.filter((row) => isDefault(row, layout, context)));
  const cleared = rules.map((row) => (defaults.has(row) ? row.map(({ span }) => ({ text: "", span })) : row));
  const tests = having(layout, "input").map((one) => {
    const { cells, digits } = readTestColumn(cellsOf(cleared, one), types.of(one), context, faults);
    if (digits) types.onCodes?.(one, digits);
    return cells;
  });
  const results = having(layout, "output").map((one) =>
    readResultColumn(cellsOf(rules, one), types.of(one), context, faults),
  );
  const texts = (row: Row, role: Role): string[] => having(layout, role).flatMap(({ index }) => row[index]?.text || []);
  const names = rowNames(rules.map((row) => texts(row, "name")[0]));
  return rules.map((row, index) => {
    const isNull = defaults.has(row) && texts(row, "output").join() === "null";
    const own = results.map((column) => column[index] as Feel);
    return {
      name: defaults.has(row) ? OTHERWISE : (names[index] as string),
      tests: tests.map((column) => column[index] as Feel),
      results: isNull ? own.slice(0, 1) : own,
      note: texts(row, "note").join("; ") || undefined,
      span: (row[0] as SheetCell).span,
    };
  });
}
