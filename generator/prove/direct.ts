import type { Expr } from "../ir/expr.ts";
import type { TableFunc } from "../ir/policy.ts";
import { isScalar, type Value } from "../ir/type.ts";
import { plainValue } from "../solve/plain.ts";
import { domainKey } from "../solve/symbols.ts";
import type { Root } from "./roots.ts";

/** A table whose columns are separate inputs, or fields of them: any values of its columns are an input. */
export interface Direct {
  readonly root: Root;
  argsFor(columns: readonly Value[]): Value[];
}

/** The parameter's position and then each field's, if the expression only picks out part of a parameter. */
function pathOf(expr: Expr, table: TableFunc): number[] | undefined {
  if (expr.kind === "variable") return [table.params.indexOf(expr.variable)];
  const outer = expr.kind === "field" ? pathOf(expr.of, table) : undefined;
  return outer && expr.kind === "field" ? [...outer, expr.index] : undefined;
}

function put(into: readonly Value[], path: readonly number[], value: Value, depth = 0): Value[] {
  const at = path[depth] as number;
  return into.with(at, depth === path.length - 1 ? value : put(into[at] as Value[], path, value, depth + 1));
}

export function directOf(table: TableFunc, root: Root | undefined): Direct | undefined {
  if (root?.func !== table) return undefined;
  const paths: number[][] = [];
  for (const { value } of table.body.columns) {
    const path = isScalar(value.type) ? pathOf(value, table) : undefined;
    if (!path || paths.some((other) => `${other}` === `${path}`)) return undefined;
    const declared = path
      .slice(1)
      .reduce(
        (type, at) => (type.kind === "record" ? (type.fields[at]?.type ?? type) : type),
        root.inputs[path[0] as number]?.type ?? value.type,
      );
    if (domainKey(declared) !== domainKey(value.type)) return undefined;
    paths.push(path);
  }
  const plain = root.inputs.map(({ type }) => plainValue(type));
  const argsFor = (columns: readonly Value[]): Value[] => {
    let args = plain.slice();
    for (let column = 0; column < paths.length; column++) {
      const path = paths[column] as number[];
      if (path.length === 1) args[path[0] as number] = columns[column] as Value;
      else args = put(args, path, columns[column] as Value);
    }
    return args;
  };
  return { root, argsFor };
}
