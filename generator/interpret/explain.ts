import type { Expr, Variable } from "../ir/expr.ts";
import type { Decision, Row, TableFunc } from "../ir/policy.ts";
import type { Json } from "../ir/type.ts";
import { entryName } from "../ir/written.ts";
import { encode } from "./codec.ts";
import { decide } from "./decide.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { REFUSE_OVERLAPS } from "./overlap.ts";

/** Why one table gave its answer. */
export interface TableExplanation {
  readonly table: string;
  readonly hit: string;
  /** Each column's value, and each other name that the table reads. */
  readonly values: Readonly<Record<string, Json>>;
  readonly fired: readonly string[];
  /** The rows that were tried and did not match, each with the first cell on which it failed. */
  readonly failed: readonly { readonly row: string; readonly column: string; readonly cell: string }[];
}

const read = (variable: Variable): Expr => ({ kind: "variable", type: variable.type, variable });

function explainTable({ name, params, body: table }: TableFunc, scope: Scope, fired: readonly Row[]): TableExplanation {
  const shown = [
    ...table.columns.map(({ label, variable, exact }) => [label, exact ?? read(variable)] as const),
    // A column's alias may hide an input's name.
    ...params.flatMap((one) =>
      table.columns.some(({ label }) => label === one.name) ? [] : [[one.name, read(one)] as const],
    ),
  ];
  const winner = table.multi ? -1 : table.ranked.indexOf(fired[0] as Row);
  const failed = (winner < 0 ? table.ranked : table.ranked.slice(0, winner)).flatMap((row) => {
    const at = row.cells.findIndex(({ test }) => !evaluate(test, scope));
    return at < 0 ? [] : [{ row: row.name, column: table.columns[at]?.label ?? "", cell: row.cells[at]?.text ?? "" }];
  });
  const values = Object.fromEntries(shown.map(([label, value]) => [label, encode(value.type, evaluate(value, scope))]));
  return { table: name, hit: table.hit, values, fired: fired.map((row) => row.name), failed };
}

/** A decision that is used, an entry of a context, or a call of a function. */
export interface StepExplanation {
  readonly name: string;
  readonly arguments?: Readonly<Record<string, Json>>;
  readonly value: Json;
}

export interface Explanation {
  readonly steps: readonly StepExplanation[];
  readonly tables: readonly TableExplanation[];
}

/** Each value on the way to the answer, and each table that was consulted, in order. */
export function explain(decision: Decision, input: unknown): Explanation {
  const steps: StepExplanation[] = [];
  const tables: TableExplanation[] = [];
  decide(decision, input, {
    onTable(func, scope, fired): void {
      REFUSE_OVERLAPS.onTable?.(func, scope, fired);
      tables.push(explainTable(func, scope, fired));
    },
    onResult(func, args, value): void {
      const { name, defines, params, result } = func;
      if (!defines || func === decision.func || name === decision.name) return;
      const given = params.map((param, at) => [param.name, encode(param.type, args[at] ?? null)]);
      steps.push({
        name,
        ...(defines === "function" && { arguments: Object.fromEntries(given) }),
        value: encode(result, value),
      });
    },
    onNamed(variable, value): void {
      const name = entryName(variable);
      if (name !== undefined) steps.push({ name, value: encode(variable.type, value) });
    },
  });
  return { steps, tables };
}
