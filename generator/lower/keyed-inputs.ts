import { read } from "../compose/build.ts";
import { applyWide } from "../interpret/wide.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Column, Decision, Func, Policy, Table } from "../ir/policy.ts";
import { stepOf, stepsTo } from "../ir/steps.ts";
import type { Field, NumberType, Type, WideType } from "../ir/type.ts";
import { freeVariables, tableExprs } from "../ir/walk.ts";
import { WIDE_PLACES } from "../limits.ts";
import { reachable } from "../prove/roots.ts";

// A table that only tests an open number against constants needs just its key. Reading the input straight as that key
// makes such a table as fast as one whose inputs have ranges.

/** The columns that are keys of a parameter which nothing else in the table reads. */
function keyColumns(table: Table): Map<Variable, Column> {
  const found = new Map<Variable, Column>();
  for (const column of table.columns) {
    const { exact } = column;
    if (exact?.kind !== "variable" || exact.type !== exact.variable.type) continue;
    if ((exact.type as WideType).scale === WIDE_PLACES) found.set(exact.variable, column);
  }
  if (found.size === 0) return found;
  const keys = new Set([...found.values()].map(({ value }) => value));
  for (const variable of freeVariables(tableExprs(table).filter((expr) => !keys.has(expr)))) found.delete(variable);
  return found;
}

function keyField(field: Field, key: NumberType): Field {
  const keyed = (type: Type): NumberType => ({
    ...key,
    nullable: type.nullable,
    description: type.description,
    keyOf: type as WideType,
  });
  const { type, declared, fallback } = field;
  const held = typeof fallback === "bigint" ? applyWide("narrow", [fallback, key.scale]) : fallback;
  return { ...field, type: keyed(type), declared: keyed(declared), fallback: held };
}

function withKeys(decision: Decision, table: Table, keys: ReadonlyMap<Variable, Column>): Decision {
  const { func } = decision;
  const values = new Map<Column, Expr>();
  const inputs = [...decision.inputs];
  const params = func.params.map((param, at) => {
    const column = keys.get(param);
    if (!column) return param;
    const key = { name: param.name, type: column.variable.type };
    values.set(column, read(key));
    inputs[at] = keyField(inputs[at] as Field, key.type as NumberType);
    return key;
  });
  const columns = table.columns.map((column) => ({ ...column, value: values.get(column) ?? column.value }));
  return { ...decision, inputs, func: { ...func, params, body: { ...table, columns } } };
}

/** Every function that another calls. */
function calledIn({ decisions, bindings }: Policy): Set<Func> {
  const entries = bindings.entries.flatMap(({ value, shell }) => [value ?? [], shell?.func ?? []].flat());
  const rules = stepsTo(decisions.flatMap(({ func }) => stepOf(func) ?? [])).map(({ rule }) => rule);
  const roots = [...decisions.flatMap(({ func }) => (stepOf(func) ? [] : func)), ...entries, ...rules];
  return new Set([...rules, ...roots.flatMap((root) => [...reachable(root)].filter((func) => func !== root))]);
}

/** The same policy for a target to print. A table that others use keeps its parameters, so that it is printed once. */
export function withKeyedInputs(policy: Policy): Policy {
  let called: Set<Func> | undefined;
  const decisions = policy.decisions.map((decision) => {
    if (stepOf(decision.func)) return decision;
    const { body } = decision.func;
    const keys = body.kind === "table" ? keyColumns(body) : undefined;
    if (!keys?.size) return decision;
    called ??= calledIn(policy);
    return called.has(decision.func) ? decision : withKeys(decision, body as Table, keys);
  });
  return called ? { ...policy, decisions } : policy;
}
