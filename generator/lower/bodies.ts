import { constraintChecks } from "../check/constraints.ts";
import { bind, retype } from "../compose/build.ts";
import { groupBy } from "../group.ts";
import type { Expr } from "../ir/expr.ts";
import type { Func, Policy, TableFunc } from "../ir/policy.ts";
import { rewriteAll, visitAll } from "../ir/walk.ts";
import { chainBodies } from "./chains.ts";
import { inlined } from "./inline.ts";
import { withListRoutines } from "./list-routines.ts";
import { merged } from "./merge.ts";
import { simplify } from "./simplify.ts";
import { lowerTable } from "./table.ts";
import { throughWidest, widestOf } from "./widest.ts";
import { expandZoneOffset } from "./zones.ts";

/** The functions that a target calls by itself. */
function rootsOf(policy: Policy): Func[] {
  const entries = policy.bindings.entries.flatMap(({ value, shell }) => [value ?? [], shell?.func ?? []].flat());
  return [...policy.decisions.map(({ func }) => func), ...entries, ...constraintChecks(policy)];
}

function callsIn(body: Expr): Func[] {
  const calls: Func[] = [];
  visitAll(body, (expr) => expr.kind === "call" && calls.push(expr.func));
  return calls;
}

function bodyOf(func: Func, written = func.body): Expr {
  const first = written.kind === "table" ? lowerTable(func as TableFunc) : simplify(written);
  // Dropping variables brings loops together, which can then be joined.
  const fewer = inlined(first);
  const body = fewer === first ? first : inlined(simplify(fewer));
  return rewriteAll(body, (expr) => {
    if (expr.kind === "op" && expr.op === "zoneOffset") return expandZoneOffset(expr);
    return func.routine ? expr : withListRoutines(expr);
  });
}

/** A function that only one other calls, as its last step and on its own variables, is written in that place. */
function withoutWrappers(bodies: ReadonlyMap<Func, Expr>, isRoot: (func: Func) => boolean): Map<Func, Expr> {
  const calls = groupBy([...bodies.values()].flatMap(callsIn), (func) => func);
  const result = new Map<Func, Expr>();
  for (const [func, body] of bodies) {
    const bindings = [];
    let last = body;
    for (; last.kind === "let"; last = last.body) bindings.push(last);
    const callee = last.kind === "call" ? last.func : undefined;
    const isOwnPart =
      callee &&
      ((last === body && !callee.routine && callee.body.kind !== "table" && isRoot(func)) ||
        (callee.span === func.span && !callee.routine) ||
        callee.name === `${func.name}.result`);
    if (last.kind !== "call" || !isOwnPart || isRoot(callee) || calls.get(callee)?.length !== 1) {
      result.set(func, body);
      continue;
    }
    const { args } = last;
    const passed = callee.params.flatMap((variable, at) => {
      const value = args[at] as Expr;
      return value.kind === "variable" && value.variable === variable ? [] : [{ variable, value }];
    });
    result.set(func, inlined(retype(bind([...bindings, ...passed], result.get(callee) as Expr), body.type)));
    result.delete(callee);
  }
  return result;
}

/** The bodies of `roots` and of all that they call, callees first. */
function calleesFirst(roots: Iterable<Func>, make: (func: Func) => Expr): Map<Func, Expr> {
  const bodies = new Map<Func, Expr>();
  const visit = (func: Func): void => {
    if (bodies.has(func)) return;
    const body = make(func);
    callsIn(body).forEach(visit);
    bodies.set(func, body);
  };
  for (const root of roots) visit(root);
  return bodies;
}

/** One expression for each function that a target may print, callees first. It has no tables or `zoneOffset` left. */
export function lowerBodies(policy: Policy): Map<Func, Expr> {
  const roots = new Set(rootsOf(policy));
  const isRoot = (func: Func): boolean => roots.has(func);
  const chains = chainBodies(policy);
  const all = calleesFirst(roots, (func) => chains.plain.get(func) ?? bodyOf(func, chains.bodies.get(func)));
  const standIns = widestOf(all.keys());
  const redirected = (func: Func): Expr => rewriteAll(all.get(func) as Expr, (expr) => throughWidest(expr, standIns));
  return withoutWrappers(merged(standIns.size > 0 ? calleesFirst(roots, redirected) : all, isRoot), isRoot);
}
