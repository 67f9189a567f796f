import type { Variable } from "./expr.ts";
import type { Func } from "./policy.ts";

/** A decision as others use it: `variable` holds what `rule` gives. The rule's parameters are inputs and `uses`. */
export interface Step {
  readonly variable: Variable;
  readonly rule: Func;
  readonly uses: readonly Step[];
  /** The inputs that it needs, directly or not. */
  readonly inputs: ReadonlySet<Variable>;
  /** The length of the longest chain of decisions that ends in it. */
  readonly depth: number;
}

/** Past this depth, work that is done for each decision over all that it uses would add up to the chain's square. */
export const SHORT_CHAIN = 48;

const steps = new WeakMap<Func, Step>();

/**
 * The step of a decision's function, if that first works out other decisions. Its body spells them all out, and is
 * built when it is first read. So whatever visits every decision should follow steps instead.
 */
export const stepOf = (func: Func): Step | undefined => steps.get(func);

export function noteStep(func: Func, step: Step): Func {
  steps.set(func, step);
  return func;
}

/**
 * `ends` and all that they use, each after those that it uses. It leaves out what is `done`, and gives up as soon as
 * it has met more than `most`.
 */
export function stepsTo(ends: readonly Step[], done = (_: Step): boolean => false, most = Infinity): Step[] {
  const [ordered, seen] = [[] as Step[], new Set<Step>()];
  const open = [{ step: undefined as Step | undefined, uses: ends.values() }];
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const { value: next } = top.uses.next();
    if (!next) {
      if (top.step) ordered.push(top.step);
      open.pop();
    } else if (!seen.has(next) && !done(next)) {
      if (seen.add(next).size > most) return [...seen];
      open.push({ step: next, uses: next.uses.values() });
    }
  }
  return ordered;
}
