import { read } from "../compose/build.ts";
import type { Variable } from "../ir/expr.ts";
import type { Cell, Column, Decision, Func, Policy, Row, Table } from "../ir/policy.ts";
import { stepOf, stepsTo } from "../ir/steps.ts";
import type { Field } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";
import { reachable } from "../prove/roots.ts";
import { type Key, numberKey, textKey } from "./input-keys.ts";

// A table that only tests an input against constants needs just a key: a small integer that stands where the input
// does among them. Reading the input straight as that key makes such a table as fast as one on bounded integers.

type Keyer = (column: Column, cells: readonly Cell[], table: Table) => Key | undefined;

/** By column, the keys of the parameters that nothing else in the table reads. */
function keysOf(table: Table, keyer: Keyer): Map<Column, Key> {
  const { columns, rows, otherwise, multi } = table;
  const cellsIn = (at: number): Cell[] => rows.map(({ cells }) => cells[at] as Cell);
  const keys = new Map<Column, Key>();
  for (const [at, column] of columns.entries()) {
    const key = keyer(column, cellsIn(at), table);
    if (key) keys.set(column, key);
  }
  if (keys.size === 0) return keys;
  const others = new Set<Variable>(
    freeVariables([
      ...columns.flatMap((column, at) =>
        keys.has(column) ? [] : [column.value, ...cellsIn(at).map(({ test }) => test)],
      ),
      ...[...rows, ...(otherwise ? [otherwise] : [])].map(({ value }) => value),
      ...(multi ? [multi.aggregate] : []),
    ]),
  );
  const params = Array.from(keys.values(), ({ param }) => param);
  const isAlone = (param: Variable): boolean =>
    !others.has(param) && params.indexOf(param) === params.lastIndexOf(param);
  return new Map([...keys].filter(([{ variable }, { param }]) => isAlone(param) && !others.has(variable)));
}

function withKeys(decision: Decision, table: Table, keys: ReadonlyMap<Column, Key>): Decision {
  const { func } = decision;
  const [params, inputs] = [[...func.params], [...decision.inputs]];
  const columns = table.columns.map((column) => {
    const key = keys.get(column);
    if (!key) return column;
    const at = func.params.indexOf(key.param);
    const param = { name: key.param.name, type: key.variable.type };
    params[at] = param;
    inputs[at] = key.field(inputs[at] as Field);
    return { label: column.label, span: column.span, variable: key.variable, value: read(param) };
  });
  const restated = (cell: Cell, at: number): Cell =>
    cell.any ? cell : (keys.get(table.columns[at] as Column)?.cell(cell) ?? cell);
  const rows = new Map(table.rows.map((row) => [row, { ...row, cells: row.cells.map(restated) }]));
  const ranked = table.ranked.map((row) => rows.get(row) as Row);
  return {
    ...decision,
    inputs,
    func: { ...func, params, body: { ...table, columns, rows: [...rows.values()], ranked } },
  };
}

/** Every function that another calls. */
function calledIn({ decisions, bindings }: Policy): Set<Func> {
  const entries = bindings.entries.flatMap(({ value, shell }) => [value ?? [], shell?.func ?? []].flat());
  const rules = stepsTo(decisions.flatMap(({ func }) => stepOf(func) ?? [])).map(({ rule }) => rule);
  const roots = [...decisions.flatMap(({ func }) => (stepOf(func) ? [] : func)), ...entries, ...rules];
  return new Set([...rules, ...roots.flatMap((root) => [...reachable(root)].filter((func) => func !== root))]);
}

/** A table that others use keeps its parameters, so that it is printed once. */
function keyed(policy: Policy, keyer: Keyer): Policy {
  let called: Set<Func> | undefined;
  const decisions = policy.decisions.map((decision) => {
    if (stepOf(decision.func)) return decision;
    const { body } = decision.func;
    const keys = body.kind === "table" ? keysOf(body, keyer) : undefined;
    if (!keys?.size) return decision;
    called ??= calledIn(policy);
    return called.has(decision.func) ? decision : withKeys(decision, body as Table, keys);
  });
  return decisions.some((one, at) => one !== policy.decisions[at]) ? { ...policy, decisions } : policy;
}

/** The same policy for a target to print, with open numbers read as keys. */
export const withKeyedInputs = (policy: Policy): Policy => keyed(policy, numberKey);

/** The same for the texts of large tables, for a target whose readers know `placeAmong`. */
export const withKeyedTexts = (policy: Policy): Policy => keyed(policy, textKey);
