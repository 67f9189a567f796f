import type { Expr, Variable } from "../ir/expr.ts";
import type { Value } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";

interface LastRun {
  readonly reads: readonly Variable[];
  operands?: readonly (Value | undefined)[];
  result: Value;
}

const lastRuns = new WeakMap<Expr, LastRun>();

/** What a loop gave last time if it reads the very same values again, as a mean within a filter does, and else `run()`. */
export function unlessRepeated(loop: Expr, scope: ReadonlyMap<Variable, Value>, run: () => Value): Value {
  const last = lastRuns.get(loop) ?? { reads: freeVariables([loop]), result: null };
  if (last.operands?.every((value, at) => value === scope.get(last.reads[at] as Variable))) return last.result;
  const result = run();
  lastRuns.set(loop, Object.assign(last, { operands: last.reads.map((variable) => scope.get(variable)), result }));
  return result;
}
