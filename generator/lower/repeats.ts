import type { Expr, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import { children, freeVariables, tableExprs } from "../ir/walk.ts";

const looping = new WeakMap<Func, boolean>();

function funcLoops(func: Func): boolean {
  const { body } = func;
  const loops = looping.get(func) ?? (body.kind === "table" ? tableExprs(body) : [body]).some(holdsLoop);
  looping.set(func, loops);
  return loops;
}

/** Its own step runs over a list, so it takes longer than remembering its value does. */
function isSlow(expr: Expr): boolean {
  if (expr.kind === "op") return expr.op === "sortIntegers" || expr.op === "keys" || expr.op === "join";
  if (expr.kind === "call") return funcLoops(expr.func);
  return expr.kind === "collect" || expr.kind === "some" || expr.kind === "fold";
}

const holdsLoop = (expr: Expr): boolean => isSlow(expr) || children(expr).some(holdsLoop);

/** Finds slow work that the loops around it would repeat with the same operands, such as a mean in a filter. */
export class Repeats {
  /** How many of the open loops a variable's value depends on. */
  private readonly depths = new Map<Variable, number>();
  private open = 0;
  /** How many of the open loops are already known not to repeat what is being flattened. */
  private settled = 0;

  private depthOf(expr: Expr): number {
    return freeVariables([expr]).reduce((deepest, one) => Math.max(deepest, this.depths.get(one) ?? 0), 0);
  }

  define(variable: Variable, value: Expr): void {
    this.depths.set(variable, this.open > 0 ? this.depthOf(value) : 0);
  }

  /** Runs `work` inside one more loop, in which `changing` take new values. */
  inLoop(changing: readonly (Variable | undefined)[], work: () => void): void {
    this.open++;
    for (const variable of changing) if (variable) this.depths.set(variable, this.open);
    work();
    this.open--;
  }

  /** Runs `work` for a value that is remembered, whose own parts therefore need not be, except within their own loops. */
  once(work: () => void): void {
    const before = this.settled;
    this.settled = this.open;
    work();
    this.settled = before;
  }

  /** The outermost open loop, counted from 0, all through which `expr` keeps one value that is worth remembering. */
  steadyThrough(expr: Expr): number | undefined {
    if (this.open === this.settled || !isSlow(expr)) return undefined;
    const depth = Math.max(this.depthOf(expr), this.settled);
    return depth < this.open ? depth : undefined;
  }

  /** Whether any part of `expr` is to be remembered, which takes statements. */
  within(expr: Expr): boolean {
    if (this.open === this.settled) return false;
    return this.steadyThrough(expr) !== undefined || children(expr).some((inner) => this.within(inner));
  }
}
