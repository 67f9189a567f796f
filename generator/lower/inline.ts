import { retype } from "../compose/build.ts";
import type { Expr, Let, Variable } from "../ir/expr.ts";
import { children, mapChildren } from "../ir/walk.ts";

/** A longer value reads better on a line of its own. */
const MAX_INLINED_STEPS = 12;

const isLoop = ({ kind }: Expr): boolean => kind === "collect" || kind === "some" || kind === "fold";

/** How long an expression is to read, counted no further than matters. It is endless if it takes statements. */
export function lengthOf(expr: Expr, most: number): number {
  if (isLoop(expr) || expr.kind === "let" || expr.kind === "gather") return Infinity;
  const isSilent = expr.kind === "field" || (expr.kind === "op" && (expr.op === "wrap" || expr.op === "unwrap"));
  let length = expr.kind === "if" ? MAX_INLINED_STEPS : Number(!isSilent);
  for (const child of children(expr)) if (length <= most) length += lengthOf(child, most - length);
  return length;
}

interface Reads {
  /** How many loops stand around the binding. */
  readonly depth: number;
  count: number;
  /** The last read already gives the value a name, or needs none: it is a whole result, item or field. */
  standsAlone: boolean;
  /** It stands where statements may: it is a whole result or item, or a list that is only walked. */
  isWhole: boolean;
}

/** The reads of each binding, in the order in which a walk meets the bindings. One inside a loop counts as many. */
function countReads(body: Expr): Reads[] {
  const all: Reads[] = [];
  const current = new Map<Variable, Reads>();
  const visit = (start: Expr, depth: number, isWhole: boolean, field?: string): void => {
    let expr = start;
    for (; expr.kind === "let"; expr = expr.body) {
      const reads = { depth, count: 0, standsAlone: false, isWhole: false };
      all.push(reads);
      visit(expr.value, depth, false);
      current.set(expr.variable, reads);
    }
    const reads = expr.kind === "variable" && current.get(expr.variable);
    if (reads && expr.kind === "variable") {
      reads.count += depth > reads.depth ? 2 : 1;
      reads.isWhole = isWhole;
      reads.standsAlone = isWhole || field === expr.variable.name;
    }
    const inner = children(expr);
    for (let at = 0; at < inner.length; at++) {
      const child = inner[at] as Expr;
      if (child.kind === "literal" || (child.kind === "variable" && !current.has(child.variable))) continue;
      const isItem =
        expr.kind === "gather"
          ? expr.parts.some(({ value }) => value === child)
          : expr.kind === "collect" && child === expr.part.value;
      const passesOn = expr.kind === "label" || (expr.kind === "if" && at > 0);
      const name = expr.kind === "record" ? expr.type.fields[at]?.name : undefined;
      const isWalked = at === 0 && (isLoop(expr) || (expr.kind === "op" && expr.op === "size"));
      const isPassing = isWalked && child.kind === "variable" && !child.variable.declared;
      visit(child, depth + Number(isLoop(expr) && at > 0), isItem || isPassing || (isWhole && passesOn), name);
    }
  };
  visit(body, 0, true);
  return all;
}

function isNeedless({ declared }: Variable, value: Expr, { count, standsAlone, isWhole }: Reads): boolean {
  if (count !== 1) return false;
  if (isWhole) return true;
  if (standsAlone) return lengthOf(value, MAX_INLINED_STEPS) <= MAX_INLINED_STEPS;
  return !declared && lengthOf(value, MAX_INLINED_STEPS) <= MAX_INLINED_STEPS;
}

/** The same value, without the variables that are read once and whose names would tell a reader nothing. */
export function inlined(body: Expr): Expr {
  const all = countReads(body);
  if (all.every(({ count }) => count > 1)) return body;
  const values = new Map<Variable, Expr>();
  let next = 0;
  const rewrite = (start: Expr): Expr => {
    if (start.kind === "variable") return retype(values.get(start.variable) ?? start, start.type);
    if (start.kind !== "let") return mapChildren(start, rewrite);
    const kept: Let[] = [];
    let expr: Expr = start;
    for (; expr.kind === "let"; expr = expr.body) {
      const reads = all[next++] as Reads;
      const value = rewrite(expr.value);
      values.delete(expr.variable);
      if (isNeedless(expr.variable, value, reads)) values.set(expr.variable, value);
      else if (reads.count > 0) kept.push({ ...expr, value });
    }
    return retype(
      kept.reduceRight<Expr>((inner, binding) => ({ ...binding, body: inner }), rewrite(expr)),
      start.type,
    );
  };
  return rewrite(body);
}
