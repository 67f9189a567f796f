import { basename, extname } from "node:path";
import { Fault, Faults, type Span } from "../../diagnostic.ts";
import { feelName } from "../../feel/print.ts";
import type { HitPolicy } from "../../ir/policy.ts";
import type { Json } from "../../ir/type.ts";
import { checkRowCount, OTHERWISE } from "../../load/table-text.ts";
import {
  addNote,
  type Draft,
  type DraftOutput,
  type DraftRow,
  type DraftTable,
  emptyDraft,
  type Feel,
  type Keywords,
} from "../draft.ts";
import { literalsIn, usesOnly } from "../feel.ts";
import { HIT_POLICY_HELP, isRanked, parseHitPolicy } from "../hit-policy.ts";
import { rowNames } from "../row-names.ts";
import { builtInShape, parseKeywords } from "../shape.ts";
import { refusal, spanAt } from "../source.ts";
import { isAny, readResultColumn, readTestColumn } from "./cells.ts";
import {
  cellsOf,
  type Grid,
  type Heading,
  having,
  type Layout,
  type Role,
  type Roles,
  type Row,
  readLayout,
} from "./header.ts";
import { joinLimitColumns } from "./limits.ts";
import { unfoldMatrix } from "./matrix.ts";
import type { SheetContext } from "./operand.ts";
import type { Sheet, SheetCell } from "./sheet.ts";
import { type DateOrder, type DecimalMark, detectSpelling } from "./spelling.ts";
import { isHeadedTotal, refuseTotals } from "./totals.ts";

export interface SheetOptions extends Roles {
  /** The last is the decision's name. The default is the sheet's own, or else the file's. */
  readonly decision?: readonly string[] | undefined;
  /** The first output's values, highest first, with commas between. */
  readonly priority?: string | undefined;
  readonly hit?: HitPolicy | undefined;
  readonly decimal?: DecimalMark | undefined;
  readonly dates?: DateOrder | undefined;
}

const setting = (layout: Layout, key: string): SheetCell | undefined =>
  layout.settings.find((one) => one.key === key)?.values[0];

/** The `# input` or `# output` rows: a name, and JSON that describes it. */
function declarations(layout: Layout, key: string, faults: Faults): Map<string, { keywords: Keywords; span: Span }> {
  const found = new Map<string, { keywords: Keywords; span: Span }>();
  for (const { values } of layout.settings.filter((one) => one.key === key)) {
    const [name, json] = values;
    const keywords = json && faults.attempt(() => parseKeywords(json.text, json.span));
    if (name && keywords) found.set(name.text, { keywords, span: json.span });
  }
  return found;
}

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

function readHit(layout: Layout, options: SheetOptions): HitPolicy | undefined {
  const cell = setting(layout, "hit");
  if (options.hit || !cell) return options.hit ?? layout.cornerHit;
  const hit = parseHitPolicy(cell.text);
  if (!hit) throw new Fault(cell.span, `${JSON.stringify(cell.text)} is no hit policy`, HIT_POLICY_HELP);
  return hit;
}

function readOutputs(layout: Layout, ranking: string | undefined, faults: Faults): DraftOutput[] {
  const ranked = ranking && (literalsIn(ranking, true) ?? ranking.split(",").map((value) => value.trim()));
  const declared = declarations(layout, "output", faults);
  return having(layout, "output").map(({ name }, index) => {
    const { type, priority } = declared.get(name)?.keywords ?? {};
    return {
      name,
      type: type ? { exact: type as Keywords } : undefined,
      priority: ranked && index === 0 ? ranked : Array.isArray(priority) ? (priority as Json[]) : undefined,
    };
  });
}

/** Whether a row is the default: it says so in its name or in its first test, and tests nothing. */
function isDefault(row: Row, layout: Grid): boolean {
  const [first, ...rest] = [...having(layout, "name"), ...having(layout, "input")].map(
    ({ index }) => row[index]?.text ?? "",
  );
  const isNamed = having(layout, "name").length > 0;
  return (isNamed ? first === OTHERWISE : /^(otherwise|else)$/i.test(first ?? "")) && rest.every(isAny);
}

function readRows(layout: Grid, draft: Draft, context: SheetContext, faults: Faults): DraftRow[] {
  const { rules } = layout;
  const defaults = new Set(rules.filter((row) => isDefault(row, layout)));
  const cleared = rules.map((row) => (defaults.has(row) ? row.map(({ span }) => ({ text: "", span })) : row));
  const typeOf = ({ type }: Heading): string | undefined =>
    type && builtInShape(type)?.format ? "temporal" : type && builtInShape(type)?.kind;
  const tests = having(layout, "input").map((one) => {
    const { cells, digits } = readTestColumn(cellsOf(cleared, one), typeOf(one), context, faults);
    const shape = draft.inputs.get(one.name)?.shape;
    if (digits && shape) shape.allowed = { pattern: `^\\d{${digits}}$` };
    return cells;
  });
  const results = having(layout, "output").map((one) =>
    readResultColumn(cellsOf(rules, one), typeOf(one), context, faults),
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

function noteLayout(draft: Draft, layout: Layout, rules: readonly Row[]): void {
  const total = rules.findLast(isHeadedTotal)?.[0];
  if (total) addNote(draft, total.span, "this row is taken for a rule", "remove it if it is a total");
  for (const span of layout.titles.slice(0, 1)) addNote(draft, span, "the rows above the header are taken for a title");
  for (const { role, name, span } of layout.headings) {
    const quoted = JSON.stringify(name);
    if (role === "output" && layout.outputAssumed) {
      addNote(
        draft,
        span,
        `${quoted} is taken for the only output`,
        "name others with --output, or head them out:name",
      );
    } else if (role === "name" && /^(id|no|name)$/i.test(name)) {
      addNote(draft, span, `${quoted} is taken for the rows' names`, `if it is an input, head it in:${name}`);
    } else if (role === "note" && !layout.settings.some(({ key }) => key === "input")) {
      addNote(
        draft,
        span,
        `${quoted} is kept as comments`,
        `if it is an input or an output, head it in:${name} or out:${name}`,
      );
    }
  }
}

function contextOf(sheet: Sheet, grid: Grid, draft: Draft, options: SheetOptions): SheetContext {
  const cells = (role: Role): SheetCell[] => having(grid, role).flatMap((heading) => cellsOf(grid.rules, heading));
  const detected = detectSpelling(cells("input"), cells("output"), sheet.usualDecimal);
  const declared = draft.inputs.size > 0;
  const topics = new Set<string>();
  return {
    spelling: {
      decimal: options.decimal ?? sheet.decimal ?? ((declared && sheet.usualDecimal) || detected.decimal),
      dates: options.dates ?? detected.dates,
    },
    names: new Set(),
    declared,
    assume(topic: string, cell: SheetCell, message: string, help?: string): void {
      if (!topics.has(topic)) addNote(draft, cell.span, message, help);
      topics.add(topic);
    },
  };
}

/** One sheet as a policy with one table. */
export function draftSheet(sheet: Sheet, options: SheetOptions): Draft {
  const { file } = sheet;
  const layout = readLayout(sheet, spanAt(file, 0), options);
  const span = layout.headings[0]?.span ?? spanAt(file, 0);
  const faults = new Faults();
  checkHeadings(layout, sheet.rows.slice(layout.firstRule), faults);
  faults.throwIfAny();
  const rules = readRules(sheet, layout, faults);
  checkRowCount(rules.length, span);
  if (rules.length === 0) throw refusal(span, "the table has no rules", "write a rule a row, under the header");
  faults.throwIfAny();

  const draft = emptyDraft();
  for (const [name, { keywords, span }] of declarations(layout, "input", faults)) {
    draft.inputs.set(name, {
      shape: { exact: { ...(keywords.type as Keywords) } },
      span,
      required: keywords.required === true,
    });
  }
  const declared = new Set(draft.inputs.keys());
  const written: Grid = { headings: layout.headings, rules };
  const spelled = contextOf(sheet, written, draft, options);
  refuseTotals(rules, layout, spelled, faults);
  faults.throwIfAny();
  if (options.across && !layout.outputAssumed)
    throw refusal(
      span,
      "--across takes the last columns for the output, but another is marked",
      "remove one of the two",
    );
  const ranged = spelled.declared ? written : joinLimitColumns(written, spelled);
  const grid = layout.outputAssumed && !spelled.declared ? unfoldMatrix(ranged, options.across, spelled) : ranged;
  checkRowCount(grid.rules.length, span);
  const inputs = having(grid, "input");
  const isFormula = ({ name }: Heading): boolean =>
    declared.size > 0 && !declared.has(name) && usesOnly(name, declared);
  for (const heading of inputs.filter((one) => !isFormula(one) && !declared.has(one.name))) {
    draft.inputs.set(heading.name, { shape: builtInShape(heading.type ?? "") ?? {}, span: heading.span });
  }

  const context = { ...spelled, names: new Set(draft.inputs.keys()) };
  const hit = faults.attempt(() => readHit(layout, options));
  const body: DraftTable = {
    kind: "table",
    hit: hit ?? "UNIQUE",
    hitAssumed: !hit,
    columns: inputs.map((heading) => ({
      feel: { text: isFormula(heading) ? heading.name : feelName(heading.name), span: heading.span },
      shape: {},
    })),
    outputs: readOutputs({ ...layout, ...grid }, options.priority, faults),
    rows: readRows(grid, draft, context, faults),
    unreachable: new Set(),
    span,
  };
  if (isRanked(body.hit) && !body.outputs.some(({ priority }) => priority)) {
    faults.add(
      span,
      `${body.hit} needs an order of the output's values`,
      "give it, highest first: --priority high,medium,low",
    );
  }
  faults.throwIfAny();
  noteLayout(draft, { ...layout, outputAssumed: layout.outputAssumed && grid === ranged }, rules);
  const stem = basename(file.path, extname(file.path));
  draft.definitions.push({
    name:
      options.decision?.at(-1) ??
      setting(layout, "decision")?.text ??
      (draft.inputs.has(stem) ? `${stem} table` : stem),
    description: setting(layout, "description")?.text,
    parameters: undefined,
    body,
    aliases: new Map(),
    span,
  });
  return draft;
}
