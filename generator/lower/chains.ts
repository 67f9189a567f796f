import { type Binding, bind, call, read } from "../compose/build.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { SHORT_CHAIN, type Step, stepOf, stepsTo } from "../ir/steps.ts";
import { freeVariables } from "../ir/walk.ts";
import { worksheetBodies } from "./worksheet.ts";

// The checker gives each decision a body that works out all that it uses. Printed so, a chain would be repeated for
// each of its links. Here a decision calls the one before it instead, wherever that works nothing out twice.

/** So few long bodies are simply spelled out. */
const MAX_LONG_BODIES = 8;

/** mawk's stack has 1,024 cells for the parameters and locals of all live calls. Chains may take so many of them. */
const MAX_STACK_CELLS = 256;
const CELLS_PER_CALL = 4;

/** A function that gives one decision from inputs alone. */
interface Link {
  readonly func: Func;
  /** The decisions that it works out on the way. */
  readonly within: ReadonlySet<Variable>;
  readonly cells: number;
}

/** `func`'s body, with a call of a link in place of each part of its plan that nothing else in it needs. */
function linked(func: Func, links: ReadonlyMap<Variable, Link>): { body: Expr; cells: number } {
  const written: Binding[] = [];
  let last = func.body as Expr;
  for (; last.kind === "let"; last = last.body) written.push(last);
  const readers = new Map<Variable, (Variable | undefined)[]>(written.map(({ variable }) => [variable, []]));
  for (const { variable, value } of [...written, { variable: undefined, value: last }])
    for (const used of freeVariables([value])) readers.get(used)?.push(variable);

  const own = func.params.length + written.length;
  const [kept, dropped] = [[] as Binding[], new Set<Variable>()];
  let deepest = 0;
  for (const binding of written.toReversed()) {
    const { variable } = binding;
    if (dropped.has(variable)) continue;
    const link = links.get(variable);
    const isInner = (reader: Variable | undefined): boolean =>
      reader === variable || (reader !== undefined && link?.within.has(reader) === true);
    if (link && link.cells <= MAX_STACK_CELLS && [...link.within].every((one) => readers.get(one)?.every(isInner))) {
      for (const one of link.within) dropped.add(one);
      deepest = Math.max(deepest, link.cells);
      kept.push({ variable, value: call(link.func, link.func.params.map(read)) });
    } else kept.push(binding);
  }
  return { body: bind(kept.reverse(), last), cells: own - dropped.size + CELLS_PER_CALL + deepest };
}

/** Whether a decision needs many more steps than it names itself. */
function isLong(step: Step): boolean {
  const most = step.uses.length + SHORT_CHAIN;
  return step.depth > SHORT_CHAIN || stepsTo(step.uses, undefined, most).length > most;
}

/**
 * Bodies for the decisions and entry points that use other decisions, which together grow only with the policy.
 * Those in `plain` are ready for printing as they stand.
 */
export function chainBodies({ decisions, bindings }: Policy): { bodies: Map<Func, Expr>; plain: Map<Func, Expr> } {
  const planned = new Map<Step, Func>();
  for (const { func } of decisions) {
    const step = stepOf(func);
    if (step) planned.set(step, func);
  }
  const long = new Map([...planned].filter(([step]) => isLong(step)));
  const plain = long.size > MAX_LONG_BODIES ? worksheetBodies(long) : new Map<Func, Expr>();

  const bodies = new Map<Func, Expr>();
  const links = new Map<Variable, Link>();
  for (const [step, func] of [...planned].sort(([a], [b]) => a.depth - b.depth)) {
    if (plain.has(func)) continue;
    const { body, cells } = linked(func, links);
    bodies.set(func, body);
    links.set(step.variable, { func, cells, within: new Set(stepsTo(step.uses).map(({ variable }) => variable)) });
  }
  for (const { value, shell } of bindings.entries)
    for (const func of [value, shell?.func]) if (func) bodies.set(func, linked(func, links).body);
  return { bodies, plain };
}
