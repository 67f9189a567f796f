import { type Binding, bind } from "../compose/build.ts";
import { Fault, type Span } from "../diagnostic.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import { freeVariables } from "../ir/walk.ts";

/**
 * Wraps `body` in the definitions that it needs, each evaluated once and before its first use.
 * Returns that with the variables that are left without a definition.
 */
export function plan(
  body: Expr,
  define: (variable: Variable) => Expr | undefined,
  span: Span,
): { body: Expr; free: Set<Variable> } {
  const bindings: Binding[] = [];
  const free = new Set<Variable>();
  const state = new Map<Variable, "open" | "done">();
  // A chain of decisions can be longer than the call stack is deep.
  const open = [{ binding: undefined as Binding | undefined, needs: freeVariables([body]).values() }];
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const { value: variable } = top.needs.next();
    if (!variable) {
      open.pop();
      if (!top.binding) continue;
      bindings.push(top.binding);
      state.set(top.binding.variable, "done");
    } else if (state.get(variable) === "open") {
      throw new Fault(span, `reading ${variable.name} depends on its own content`, "change its entry or when");
    } else if (!state.has(variable)) {
      const value = define(variable);
      state.set(variable, value ? "open" : "done");
      if (value) open.push({ binding: { variable, value }, needs: freeVariables([value]).values() });
      else free.add(variable);
    }
  }
  return { body: bind(bindings, body), free };
}
