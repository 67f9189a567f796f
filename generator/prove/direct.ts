import { greatest, least } from "../interpret/integers.ts";
import { applyWide, wideEnds } from "../interpret/wide.ts";
import type { Expr } from "../ir/expr.ts";
import type { Column, TableFunc } from "../ir/policy.ts";
import { type Field, isScalar, type Value } from "../ir/type.ts";
import { isZoned } from "../ir/zoned.ts";
import { plainValue } from "../solve/plain.ts";
import { domainKey } from "../solve/unknowns.ts";
import { withinCalendar } from "../solve/zoned.ts";
import type { Root } from "./roots.ts";

/** A table whose columns are separate inputs, or fields of them: any values of its columns are an input. */
export interface Direct {
  readonly root: Root;
  argsFor(columns: readonly Value[]): Value[];
}

/** An input and then the fields that lead to a part of it, by position and by name. */
interface Path {
  readonly indexes: readonly number[];
  readonly names: readonly string[];
  readonly field: Field;
}

function pathOf(expr: Expr, root: Root): Path | undefined {
  if (expr.kind !== "variable" && expr.kind !== "field") return undefined;
  const outer = expr.kind === "field" ? pathOf(expr.of, root) : undefined;
  const index = expr.kind === "field" ? expr.index : root.func.params.indexOf(expr.variable);
  const fields =
    expr.kind === "variable" ? root.inputs : outer?.field.type.kind === "record" ? outer.field.type.fields : [];
  const field = fields[index];
  return field && { indexes: [...(outer?.indexes ?? []), index], names: [...(outer?.names ?? []), field.name], field };
}

/** Where each column comes from, if the table is the whole of `root` and is direct. */
export function columnPaths(table: TableFunc, root: Root | undefined): Path[] | undefined {
  if (root?.func !== table) return undefined;
  const paths: Path[] = [];
  for (const column of table.body.columns) {
    const value = column.exact ?? column.value;
    const path = isScalar(column.value.type) && column.value.type.kind !== "wide" ? pathOf(value, root) : undefined;
    if (!path || domainKey(path.field.type) !== domainKey(value.type)) return undefined;
    if (paths.some(({ indexes }) => `${indexes}` === `${path.indexes}`)) return undefined;
    paths.push(path);
  }
  return paths;
}

/** Arguments with the part at `path` replaced. */
export function put(into: readonly Value[], path: readonly number[], value: Value, depth = 0): Value[] {
  const at = path[depth] as number;
  return into.with(at, depth === path.length - 1 ? value : put(into[at] as Value[], path, value, depth + 1));
}

/** The input that gives a column this value, which may be only a key. */
export function inputFor({ exact, variable }: Column, value: Value): Value {
  if (exact && isZoned(exact.type) && value !== null)
    return withinCalendar(exact.type, [value, exact.type.zoning.unit === "time" ? null : 0, null]);
  if (exact?.type.kind !== "wide" || variable.type.kind !== "number" || value === null) return value;
  const [low, high] = wideEnds(exact.type);
  const wide = applyWide("widen", [value, variable.type.scale]) as bigint;
  return greatest(low, least(wide, high));
}

export function directOf(table: TableFunc, root: Root | undefined): Direct | undefined {
  const paths = columnPaths(table, root)?.map(({ indexes }) => indexes);
  if (!paths || !root) return undefined;
  const plain = root.inputs.map(({ type }) => plainValue(type));
  const argsFor = (columns: readonly Value[]): Value[] => {
    let args = plain.slice();
    for (let column = 0; column < paths.length; column++) {
      const path = paths[column] as number[];
      const value = inputFor(table.body.columns[column] as Column, columns[column] as Value);
      if (path.length === 1) args[path[0] as number] = value;
      else args = put(args, path, value);
    }
    return args;
  };
  return { root, argsFor };
}
