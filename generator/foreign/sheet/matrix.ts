import { Fault } from "../../diagnostic.ts";
import { cellsOf, type Grid, type Heading, having } from "./header.ts";
import { isValue, readOperand, type SheetContext } from "./operand.ts";
import type { SheetCell } from "./sheet.ts";
import { readTerm } from "./term.ts";

/** The last columns of a sheet whose headings are the values of one more input, and whose cells are all outputs. */
interface Across {
  readonly name: string;
  readonly columns: readonly Heading[];
}

/** The most columns at the end that pass a test. */
function trailing(headings: readonly Heading[], passes: (heading: Heading) => boolean): Heading[] {
  return headings.slice(headings.findLastIndex((one) => one.isLiteral || !passes(one)) + 1);
}

const asCell = ({ name, span }: Heading): SheetCell => ({ text: name, span });
const stemOf = ({ name }: Heading): string | undefined => /^(\p{L}.*) (\d+|\p{Lu})$/u.exec(name)?.[1];

class Columns {
  readonly all: readonly Heading[];
  private readonly grid: Grid;
  private readonly context: SheetContext;

  constructor(grid: Grid, context: SheetContext) {
    this.all = grid.headings.filter(({ role }) => role === "input" || role === "output");
    this.grid = grid;
    this.context = context;
  }

  cells(heading: Heading): SheetCell[] {
    return cellsOf(this.grid.rules, heading);
  }

  isTest(cell: SheetCell): boolean {
    return !!readTerm(cell.text, cell, this.context).open;
  }

  /** Numbers, but for a few blanks. */
  holdsNumbers(heading: Heading): boolean {
    const cells = this.cells(heading);
    const filled = cells.filter(({ text }) => !/^[-–—]?$/.test(text));
    const isNumber = (cell: SheetCell): boolean =>
      /number|ambiguous/.test(readOperand(cell.text, cell, this.context).kind);
    return filled.length * 2 > cells.length && filled.every(isNumber);
  }

  /** Headed `Zone 1`, `Zone 2` and so on, over no tests. */
  numbered(): Heading[] {
    const stem = stemOf(this.all.at(-1) as Heading);
    const isPlain = (one: Heading): boolean => !this.cells(one).some((cell) => this.isTest(cell));
    return trailing(this.all, (one) => !!stem && stemOf(one) === stem && isPlain(one));
  }

  /** Headed by values or ranges. */
  valued(): Heading[] {
    const isValued = (cell: SheetCell): boolean =>
      this.isTest(cell) || isValue(readOperand(cell.text, cell, this.context));
    return trailing(this.all, (one) => isValued(asCell(one)));
  }

  /** Whether these columns alone tell every row from the others. */
  tellApart(keys: readonly Heading[]): boolean {
    const { rules } = this.grid;
    return new Set(rules.map((row) => keys.map(({ index }) => row[index]?.text).join("\n"))).size === rules.length;
  }
}

/** Amounts that no row needs for telling it from the others are hardly inputs, though they stand where inputs do. */
function refuseAmountsAsInputs(columns: Columns): void {
  const [, ...inputs] = columns.all.slice(0, -1);
  const amounts = trailing(inputs, (one) => columns.holdsNumbers(one));
  const isMoney = (one: Heading): boolean =>
    columns.cells(one).every(({ text }) => /[$€£¥]|[.,]\d\d?$|^\W?$/.test(text));
  const isLabelledNumbers =
    columns.holdsNumbers(columns.all.at(-1) as Heading) && !columns.holdsNumbers(columns.all[0] as Heading);
  for (const [index, first] of amounts.entries()) {
    const keys = columns.all.slice(0, columns.all.indexOf(first));
    const isWide = isLabelledNumbers && (amounts.length - index > 1 || columns.cells(first).length > 2);
    if (columns.cells(first).length < 2 || !(isWide || isMoney(first)) || !columns.tellApart(keys)) continue;
    const name = JSON.stringify(first.name);
    throw new Fault(
      first.span,
      `${name} may be an input, an output, or one value of an input that runs across the sheet`,
      `say which: --input ${name}; --output for each output; or --across NAME, with that input's name`,
    );
  }
}

function findAcross(columns: Columns, chosen: string | undefined): Across | undefined {
  const [numbered, valued] = [columns.numbered(), columns.valued()];
  const [first, ...rest] = columns.all;
  const name = chosen ?? first?.name.split("\\")[1]?.trim();
  if (name) {
    const found = [numbered, valued, trailing(rest, (one) => columns.holdsNumbers(one))].find(
      ({ length }) => length > 1,
    );
    return { name, columns: found ?? trailing(rest, () => true) };
  }
  if (numbered[0] && numbered.length > 1) return { name: stemOf(numbered[0]) as string, columns: numbered };
  if (valued[0] && valued.length > 1)
    throw new Fault(valued[0].span, "these headings are values of an input that has no name", "name it: --across NAME");
  refuseAmountsAsInputs(columns);
  return undefined;
}

/** A sheet with one input down and another across, as a rule for each of its cells. Any other sheet stays as it is. */
export function unfoldMatrix(grid: Grid, chosen: string | undefined, context: SheetContext): Grid {
  const all = new Columns(grid, context);
  const across = all.all.length > 1 ? findAcross(all, chosen) : undefined;
  const [first] = across?.columns ?? [];
  if (!across || !first) return grid;
  const { name, columns } = across;
  const kept = grid.headings.filter((one) => !columns.includes(one));
  if (having({ headings: kept }, "input").length === 0)
    throw new Fault(
      first.span,
      `nothing but ${JSON.stringify(name)} is an input`,
      "head the first column with its input's name, or pass --output",
    );
  const message = `the columns from ${JSON.stringify(first.name)} on are taken for values of the input ${JSON.stringify(name)}`;
  context.assume("across", asCell(first), message, "if they are not, name the outputs with --output");
  const values = columns.map((one) => ({
    text: one.name.toLowerCase().startsWith(`${name.toLowerCase()} `) ? one.name.slice(name.length).trim() : one.name,
    span: one.span,
  }));
  const index = grid.rules[0]?.length ?? 0;
  return {
    headings: [
      ...kept.map((one) => ({ ...one, name: one.name.split("\\")[0]?.trim() ?? "" })),
      { index, name, type: undefined, span: first.span, role: "input", isLiteral: true },
      { index: index + 1, name: "result", type: first.type, span: first.span, role: "output" },
    ],
    rules: grid.rules.flatMap((row) => columns.map((one, at) => [...row, values[at], row[one.index]] as SheetCell[])),
  };
}
