import { type Binding, bind } from "../compose/build.ts";
import { Fault, type Span } from "../diagnostic.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import { freeVariables } from "../ir/walk.ts";

/**
 * Wraps `body` in the definitions that it needs, each evaluated once and before its first use.
 * Returns that with the variables that are left without a definition, and the count of definitions.
 */
export function plan(
  body: Expr,
  define: (variable: Variable) => Expr | undefined,
  span: Span,
): { body: Expr; free: Set<Variable>; count: number } {
  const bindings: Binding[] = [];
  const free = new Set<Variable>();
  const state = new Map<Variable, "open" | "done">();
  const visit = (variable: Variable): void => {
    if (state.get(variable) === "open")
      throw new Fault(span, `reading ${variable.name} depends on its own content`, "change its entry or when");
    if (state.has(variable)) return;
    state.set(variable, "open");
    const value = define(variable);
    if (value) {
      freeVariables([value]).forEach(visit);
      bindings.push({ variable, value });
    } else free.add(variable);
    state.set(variable, "done");
  };
  freeVariables([body]).forEach(visit);
  return { body: bind(bindings, body), free, count: bindings.length };
}
