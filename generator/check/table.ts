import { isPlain, literal, read, record, wrap } from "../compose/build.ts";
import { nameFor } from "../compose/names.ts";
import { AlreadyReported, Fault, type Span, suggest } from "../diagnostic.ts";
import { parseExpression, parseUnaryTests } from "../feel/parser.ts";
import { parseName } from "../feel/scanner.ts";
import type { Expr } from "../ir/expr.ts";
import type { Cell, Column, HitPolicy, Output, Row, Table } from "../ir/policy.ts";
import { child, items, members, type Node, type Snippet, snippetOf, textOf } from "../ir/tree.ts";
import { orNull, recordType, requiredField, type Type } from "../ir/type.ts";
import { OTHERWISE, splitTable, type TableLine, wholeSpan } from "../load/table-text.ts";
import { setReader } from "./cell-set.ts";
import { momentKey } from "./column-key.ts";
import type { Condition } from "./compare.ts";
import { unaryTests } from "./condition.ts";
import { convert, join } from "./convert.ts";
import { checkAs } from "./expression.ts";
import { type Facts, mergeFacts, NO_FACTS } from "./facts.ts";
import { aggregateOf, isMultiHit, priorityOf, rank } from "./hit-policy.ts";
import type { Scope } from "./scope.ts";
import { keyed } from "./wide-column.ts";

export interface CheckedTable {
  readonly table: Table;
  readonly result: Type;
}

type Result = Row["results"][number];

interface CheckedCell {
  readonly cell: Cell;
  readonly condition: Condition;
}

/** Remembers what `work` made of each text, as the same cell tends to stand in many rows. */
function byText<T>(work: (source: Snippet) => T): (source: Snippet) => T {
  const seen = new Map<string, T>();
  return (source) => {
    const result = seen.get(source.text) ?? work(source);
    seen.set(source.text, result);
    return result;
  };
}

function checkColumn(
  source: Snippet,
  cells: () => readonly Snippet[],
  scope: Scope,
): { column: Column; checkCell(cell: Snippet): CheckedCell } {
  const { known } = scope.context;
  const ast = parseExpression(source, known);
  const whole = checkAs(ast, scope, undefined);
  const key = momentKey(whole, ast.span, cells, scope);
  const value = key ?? whole;
  // The heading may be an alias, a path or any expression.
  const declared = ast.kind === "name" && whole.kind !== "variable";
  const variable = { name: declared || isPlain(whole) ? source.text : nameFor(whole), type: value.type, declared };
  const subject = { expr: read(variable), span: ast.span, text: ast.text };
  const inner = scope.bind("?", subject.expr);
  const setOf = setReader(variable);
  const checked = byText((cell) => {
    const tests = parseUnaryTests(cell, known);
    const condition = unaryTests(subject, tests, inner);
    scope.context.watch?.cell(subject, tests, inner, condition.yes);
    const any = tests.tests.length === 0;
    return { condition, any, set: any ? undefined : setOf(condition.yes) };
  });
  return {
    column: { label: source.text, variable, value, span: ast.span, ...(key && { exact: whole }) },
    checkCell(cell: Snippet): CheckedCell {
      const { condition, any, set } = checked(cell);
      return { condition, cell: { text: cell.text, test: condition.yes, set, any, span: wholeSpan(cell) } };
    },
  };
}

/** Under FIRST, what later rows know from this one not having matched. */
function factsOfMiss(cells: readonly CheckedCell[]): Facts {
  const [only, ...more] = cells.filter(({ cell }) => !cell.any);
  return only?.condition.total && more.length === 0 ? only.condition.ifNo() : NO_FACTS;
}

function outputNames(header: TableLine, node: Node, scope: Scope): string[] {
  const names = header.outputs.map(parseName);
  const twice = header.outputs.find((output, index) => names.indexOf(parseName(output)) < index);
  if (twice) throw new Fault(wholeSpan(twice), `two outputs are named ${twice.text}`, "rename one");
  for (const { name, span } of members(child(node, "outputs"))) {
    if (!names.includes(name))
      scope.context.faults.add(span, `the header has no output ${JSON.stringify(name)}`, suggest(name, names));
  }
  return names;
}

function unreachableNames(node: Node, lines: readonly TableLine[], scope: Scope): Set<string> {
  const listed = items(child(node, "unreachable"));
  const names = new Set(listed.length > 0 ? lines.map(({ name }) => name) : []);
  for (const item of listed) {
    const name = textOf(item) ?? "";
    if (!names.has(name))
      scope.context.faults.add(item.span, `no row is named ${JSON.stringify(name)}`, suggest(name, names));
  }
  return new Set(listed.map((item) => textOf(item) ?? ""));
}

/** `declared` is the body's type. It is applied here only if it is the type of the one output. */
export function checkTable(node: Node, scope: Scope, declared: Type | undefined): CheckedTable {
  const { faults, schema, known } = scope.context;
  const hit = (textOf(child(node, "hit")) ?? "UNIQUE") as HitPolicy;
  const { header, rows: lines, whole } = splitTable(snippetOf(child(node, "table") as Node), faults);
  const names = outputNames(header, node, scope);
  const settings = names.map((name) => child(child(node, "outputs"), name));
  const declaredTypes = faults.each(settings, (setting) => {
    const type = child(setting, "type");
    return type ? schema.reference(type) : names.length === 1 && !isMultiHit(hit) ? declared : undefined;
  });
  const columns = faults.each(header.inputs, (source, at) =>
    checkColumn(source, () => lines.map(({ inputs }) => inputs[at] as Snippet), scope),
  );
  const unreachable = unreachableNames(node, lines, scope);

  const constants = names.map(() => new Map<string, Expr>());
  const checkResult = (source: Snippet, index: number, facts: () => Facts): Result => {
    let value = constants[index]?.get(source.text);
    if (!value) {
      const ast = parseExpression(source, known);
      const isConstant = ast.kind === "number" || ast.kind === "constant";
      value = checkAs(ast, isConstant ? scope : scope.assume(facts()), declaredTypes[index]);
      if (isConstant) constants[index]?.set(source.text, value);
    }
    return { text: source.text, value, span: wholeSpan(source) };
  };

  let missed = NO_FACTS;
  const checked = faults.each(lines, (line) => {
    const cells = faults.attempt(() =>
      faults.each(columns, ({ checkCell }, index) => checkCell(line.inputs[index] as Snippet)),
    );
    const before = line.name === OTHERWISE ? NO_FACTS : missed;
    const facts = (): Facts => mergeFacts([before, ...(cells ?? []).map(({ condition }) => condition.ifYes())]);
    // A lone null stands for the whole record.
    const sources = line.outputs.length === names.length ? line.outputs : [];
    const results = faults.each(sources, (source, index) => checkResult(source, index, facts));
    if (!cells) throw new AlreadyReported();
    const tested = line.name === OTHERWISE && cells.find(({ cell }) => !cell.any);
    if (tested)
      throw new Fault(tested.cell.span, `the ${OTHERWISE} row takes no test`, "write - here, or rename the row");
    if (hit === "FIRST") missed = mergeFacts([missed, factsOfMiss(cells)]);
    return { line, cells: cells.map(({ cell }) => cell), results };
  });
  if (!whole) throw new AlreadyReported();

  const tested = columns.map(({ column }, index) => {
    const cells = checked.map((row) => row.cells[index] as Cell);
    return scope.context.watch?.follows(column) ? { column, cells } : keyed(column, cells);
  });
  const outputs = names.map((name, index): Output => {
    const placed = checked
      .flatMap(({ results }) => results[index] ?? [])
      .map(({ value, span }) => ({ type: value.type, span }));
    const type = declaredTypes[index] ?? join(placed);
    return { name, type, priority: priorityOf(child(settings[index], "priority"), type) };
  });
  const fields = recordType(outputs.map(({ name, type }) => requiredField(name, type)));
  const rowType =
    outputs.length === 1
      ? (outputs[0] as Output).type
      : orNull(
          fields,
          checked.some(({ results }) => results.length === 0),
        );
  const all = checked.map(({ line, results: raw }, at): Row => {
    const results = raw.map((result, index) => ({
      ...result,
      value: convert(result.value, (outputs[index] as Output).type, result.span),
    }));
    const values = results.map(({ value }) => value);
    const bare =
      values.length === 0
        ? literal(null, rowType)
        : outputs.length === 1
          ? (values[0] as Expr)
          : record(fields, values);
    const { name, note, span } = line;
    return {
      name,
      cells: tested.map(({ cells }) => cells[at] as Cell),
      results,
      value: rowType.nullable ? wrap(bare) : bare,
      unreachable: unreachable.has(name),
      note,
      span,
    };
  });

  const rows = all.filter(({ name }) => name !== OTHERWISE);
  const span: Span = header.span;
  const otherwise = all.find(({ name }) => name === OTHERWISE);
  const multi = isMultiHit(hit)
    ? aggregateOf(hit, rowType, otherwise ? 1 : 0, Math.max(1, rows.length), span)
    : undefined;
  const ranked = rank(hit, rows, outputs, span);
  const table: Table = {
    kind: "table",
    hit,
    columns: tested.map(({ column }) => column),
    outputs,
    rows,
    ranked,
    otherwise,
    multi,
    span,
  };
  return { table: scope.context.watch?.table(table) ?? table, result: multi ? multi.aggregate.type : rowType };
}
