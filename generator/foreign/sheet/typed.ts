import { Fault, type Faults, type Span, spanAt, suggest } from "../../diagnostic.ts";
import { feelName, feelText } from "../../feel/print.ts";
import { counted, lengthsOf } from "../../ir/constraints.ts";
import type { HitPolicy } from "../../ir/policy.ts";
import { isNumeric, type Type } from "../../ir/type.ts";
import { unitOf } from "../../ir/zoned.ts";
import type { SheetScope } from "../../load/sheets.ts";
import { samplerOf } from "../../solve/conform.ts";
import { type Feel, oneLine, usesOnly } from "../feel.ts";
import { label } from "../row-names.ts";
import { refuseDoubts } from "./doubts/index.ts";
import type { ReadColumn } from "./doubts/reading.ts";
import { cellsOf, type Grid, type Heading, having, type Layout, mayNameRows, readLayout } from "./header.ts";
import { mayBeLimit, refuseLoneLimit } from "./limits.ts";
import { findTable, type ReadingOptions, type Rule, readHit, readRows } from "./rules.ts";
import type { Sheet, SheetCell } from "./sheet.ts";

/** A sheet in the names and types of the policy that uses it. */
export interface TypedTable {
  /** The header, and then the rules. */
  readonly lines: readonly Rule[];
  /** What the sheet itself says. */
  readonly hit: HitPolicy | undefined;
}

const NO_NAMES: ReadonlySet<string> = new Set();
const loose = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");

/** `Net Amount` heads the column of `net_amount`, if nothing else is so spelled. */
function nameLike(written: string, names: Iterable<string>): string | undefined {
  const alike = [...names].filter((name) => loose(name) === loose(written));
  return alike.length === 1 ? alike[0] : alike.find((name) => name === written);
}

/** What an input column tests, as FEEL. */
function subjectOf({ name, span }: Heading, { names, functions }: SheetScope): string | undefined {
  if (names.has(name)) return feelName(name);
  if (usesOnly(name, names, "expression", functions) && !usesOnly(name, NO_NAMES)) return oneLine(name, span).text;
  const like = nameLike(name, names);
  return like === undefined ? undefined : feelName(like);
}

/** Where nothing marks an output and the last column is plainly an input, the only column that is none. */
function misplacedOutput({ headings, outputAssumed }: Layout, scope: SheetScope): string[] {
  const columns = headings.filter(({ role }) => role === "input" || role === "output");
  const others = columns.filter((one) => subjectOf(one, scope) === undefined && !mayBeLimit(one));
  const endsInInput = columns.slice(-1).every((last) => subjectOf(last, scope)) || columns.slice(-2).every(mayBeLimit);
  return outputAssumed && endsInInput && others.length === 1 ? others.map(({ name }) => name) : [];
}

/** A column past the first that is headed as the rows' names are, if it is no input and another can be the output. */
function laterNames(sheet: Sheet, layout: Layout, scope: SheetScope): number | undefined {
  if (having(layout, "name").length > 0) return undefined;
  const unknown = layout.headings.filter((one) => one.role !== "note" && subjectOf(one, scope) === undefined);
  const rules = sheet.rows.slice(layout.firstRule);
  const names = unknown.find((one) => one.isGuessed && one.name !== "" && mayNameRows(one, rules));
  const hasOutput = !layout.outputAssumed || unknown.some((one) => one !== names && !mayBeLimit(one));
  return hasOutput ? names?.index : undefined;
}

function layoutIn(sheet: Sheet, options: ReadingOptions, scope: SheetScope): Layout {
  const start = spanAt(sheet.file, 0);
  const { across } = options;
  const { headings } = readLayout(sheet, start, { across });
  const written = headings.map(({ name }) => name);
  const heading = (name: string): string => {
    const found = nameLike(name, written);
    if (found !== undefined) return found;
    throw new Fault(headings[0]?.span ?? start, `no column is named ${JSON.stringify(name)}`, suggest(name, written));
  };
  const input = options.input?.map(heading) ?? [];
  const named = [...scope.outputs.keys()].flatMap((name) => nameLike(name, written) ?? []);
  const output = [...named.filter((name) => !input.includes(name)), ...(options.output?.map(heading) ?? [])];
  const names = laterNames(sheet, readLayout(sheet, start, { across, input, output }), scope);
  if (output.length === 0 && !across) output.push(...misplacedOutput(readLayout(sheet, start, { names }), scope));
  const layout = readLayout(sheet, start, { across, input, output, names });
  for (const one of having(layout, "input")) one.isLiteral ||= subjectOf(one, scope) !== undefined;
  return layout;
}

const TRUTHS = { true: ["yes", "y"], false: ["no", "n"] };

/** Cells that spell a type's own values, in any case, as FEEL. */
function speller(type: Type | undefined, isTest: boolean): ((text: string) => string) | undefined {
  const values = type?.kind === "text" ? (type.values?.filter((value) => !/^-?$/.test(value)) ?? []) : [];
  const words =
    type?.kind === "boolean"
      ? Object.entries(TRUTHS).flatMap(([feel, spellings]) => spellings.map((word) => [word, feel] as const))
      : values.map((value) => [value, feelText(value)] as const);
  if (words.length === 0) return undefined;
  const exact = new Map(words);
  const folded = new Map<string, string | undefined>();
  for (const [word, feel] of words) folded.set(word.toLowerCase(), folded.has(word.toLowerCase()) ? undefined : feel);
  const one = (text: string): string | undefined => exact.get(text) ?? folded.get(text.toLowerCase());
  return (text) => {
    const parts = one(text) !== undefined || !isTest ? [one(text)] : text.split(",").map((part) => one(part.trim()));
    return parts.includes(undefined) ? text : parts.join(", ");
  };
}

function withOwnValues(grid: Grid, types: ReadonlyMap<Heading, Type | undefined>): Grid {
  const spellers = new Map([...types].map(([{ index, role }, type]) => [index, speller(type, role === "input")]));
  const respelled = (cell: SheetCell, index: number): SheetCell => {
    const text = spellers.get(index)?.(cell.text);
    return text === undefined ? cell : { text, span: cell.span };
  };
  return { ...grid, rules: grid.rules.map((row) => row.map(respelled)) };
}

function isCodeRange({ text }: SheetCell): boolean {
  const ends = /(?:^|[,[(] ?)(\d+) ?(?:[-–]|\.\.|to) ?(\d+)(?:$|[,\])])/.exec(text);
  return !!ends && ends[1]?.length === ends[2]?.length && (ends[1] ?? "") <= (ends[2] ?? "");
}

/** Text is ordered as numbers are only where it has one length: "1200" lies between "10000" and "14999". */
function expectOneLength({ span }: Heading, type: Type | undefined, digits: number): void {
  const rules = (type?.kind === "text" && type.rules) || {};
  const [least, most] = lengthsOf(rules);
  const other =
    samplerOf({ ...rules, maxLength: Math.min(most, digits - 1) }).sample() ??
    samplerOf({ ...rules, minLength: Math.max(least, digits + 1) }).sample();
  if (other === undefined) return;
  throw new Fault(
    span,
    `these ranges are of codes of ${counted(digits, digits, "digit")}, but the input may be ${JSON.stringify(other)}`,
    `give it the pattern "^[0-9]{${digits}}$", or write the codes at its length`,
  );
}

/** How the cells of a column of this type are read. */
function readingOf(heading: Heading, type: Type | undefined, grid: Grid): string | undefined {
  if (!type) return /^(text|string)$/.test(heading.type ?? "") ? "string" : undefined;
  if (unitOf(type)) return "temporal";
  if (type.kind !== "text") return isNumeric(type) ? "number" : type.kind === "boolean" ? "boolean" : "compound";
  const range =
    heading.role === "input" && !type.values && !heading.type && cellsOf(grid.rules, heading).find(isCodeRange);
  if (!range) return "string";
  const { pattern, minLength, maxLength } = type.rules ?? {};
  if (pattern !== undefined || (minLength !== undefined && minLength === maxLength)) return "codes";
  throw new Fault(
    range.span,
    `${range.text} may be a range of codes or a label`,
    'for ranges, give the input a pattern such as "^[0-9]{5}$"; for labels, end the heading with (text)',
  );
}

/** With no type to say which, `base` alone may be that text or that input. */
function refuseBareNames(heading: Heading, grid: Grid, { names }: SheetScope): void {
  const cells = cellsOf(grid.rules, heading).filter(({ text }) => !/^([-–—]|null)?$/.test(text));
  if (!cells[0] || !cells.every(({ text }) => names.has(text))) return;
  const help = "give the output a type, or end its heading with (text)";
  throw new Fault(cells[0].span, `${cells[0].text} may be text, or the value of that name`, help);
}

/** A column that is passed over for its heading, as `Comment` is, may be meant to test the input of that name. */
function refuseHiddenInputs({ headings }: Layout, scope: SheetScope, faults: Faults): void {
  for (const heading of headings) {
    const { name, role, isGuessed, span } = heading;
    const subject = isGuessed && (role === "name" || role === "note") && subjectOf(heading, scope);
    if (!subject) continue;
    const [other, safe] = role === "name" ? ["the rows' names", "#"] : ["comments", "Annotations"];
    faults.add(
      span,
      `this column may test ${subject}, or hold ${other}`,
      `head it in:${name}, or ${safe} for ${other}`,
    );
  }
}

function unknownColumn({ name, span }: Heading, { names }: SheetScope): Fault {
  const near = suggest(name, names);
  const help = "beside table, give it an expression under columns, or list it under outputs";
  const message = `this column is taken for an input, but nothing is named ${JSON.stringify(name)}`;
  return new Fault(span, message, near?.startsWith("did") ? `${near} Or, ${help}` : help);
}

/** Throws Fault or PolicyError, and adds the faults of single cells to `faults`. */
export function readTyped(sheet: Sheet, options: ReadingOptions, scope: SheetScope, faults: Faults): TypedTable {
  const layout = layoutIn(sheet, options, scope);
  const table = findTable(sheet, layout, options, () => undefined);
  const { grid, span, context } = table;
  if (!context.declared) refuseHiddenInputs(layout, scope, faults);
  const types = new Map<Heading, Type | undefined>();
  const tests = faults.each(having(grid, "input"), (heading): Feel => {
    const text = subjectOf(heading, scope);
    if (text === undefined) throw unknownColumn(heading, scope);
    // An alias says which input `Max weight` is about, but not that its cells are to be matched exactly.
    if (heading.isGuessed && scope.aliases.has(text)) refuseLoneLimit(grid, heading, context);
    types.set(heading, scope.typeOf({ text, span: (): Span => heading.span }));
    return { text, span: heading.span };
  });
  const results = having(grid, "output").map((heading, _, { length }): Feel => {
    const [only] = length === 1 && scope.outputs.size === 1 && heading.name === "result" ? scope.outputs.keys() : [];
    const name = only ?? nameLike(heading.name, scope.outputs.keys()) ?? heading.name;
    types.set(heading, scope.outputs.get(name) ?? (length === 1 ? scope.result : undefined));
    if (!readingOf(heading, types.get(heading), grid) && !context.declared) refuseBareNames(heading, grid, scope);
    return { text: label(name), span: heading.span };
  });
  const rules = readRows(
    context.declared ? grid : withOwnValues(grid, types),
    {
      of: (heading) => readingOf(heading, types.get(heading), grid),
      onCodes: (heading, digits) => expectOneLength(heading, types.get(heading), digits),
    },
    { ...context, names: scope.names, functions: scope.functions },
    faults,
  );
  faults.throwIfAny();
  const subjects = [...tests, ...results];
  const read = rules.map((rule) => [...rule.tests, ...rule.results]);
  const columns = [...types].map(
    ([heading, type], at): ReadColumn => ({
      heading,
      type,
      subject: (subjects[at] as Feel).text,
      cells: cellsOf(grid.rules, heading).map((cell, row) => ({ ...cell, feel: read[row]?.[at]?.text ?? "null" })),
    }),
  );
  const { headings } = layout;
  refuseDoubts({ ...table, sheet, options, headings, rules, columns, isMultiHit: scope.isMultiHit }, faults);
  return { lines: [{ name: "row", tests, results, span }, ...rules], hit: readHit(layout) };
}
