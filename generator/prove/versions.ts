import { type Diagnostic, placeKey, type Span } from "../diagnostic.ts";
import type { Expr } from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { children } from "../ir/walk.ts";
import { ownFunc, reachable } from "./roots.ts";

const VERSION = /^v?\d+(\.\d+){1,3}([-+][\w.+-]+)?$/;

/** A constant that looks like a version, and that the expression orders some text against. */
function orderedVersion(root: Expr): string | undefined {
  const waiting = [root];
  for (let expr = waiting.pop(); expr; expr = waiting.pop()) {
    const isOrdering = expr.kind === "compare" && expr.op !== "=" && expr.op !== "!=";
    for (const part of children(expr)) {
      if (isOrdering && part.kind === "literal" && typeof part.value === "string" && VERSION.test(part.value))
        return part.value;
      waiting.push(part);
    }
  }
  return undefined;
}

function placesIn({ body, span }: Func): { readonly value: Expr; readonly span: Span }[] {
  if (body.kind !== "table") return [{ value: body, span }];
  const cells = body.rows.flatMap((row) => row.cells.filter(({ set, any }) => !set && !any));
  return [...body.columns, ...cells.map(({ test, span }) => ({ value: test, span })), ...body.rows];
}

/** A note for the first place in each definition that orders versions as text. */
export function versionNotes({ decisions, invariants }: Policy): Diagnostic[] {
  const funcs = new Set<Func>();
  for (const root of [...decisions, ...invariants]) for (const one of reachable(ownFunc(root), funcs)) funcs.add(one);
  const notes = new Map<string, Diagnostic>();
  for (const func of funcs) {
    const place = func.routine ? undefined : placesIn(func).find(({ value }) => orderedVersion(value));
    if (!place) continue;
    notes.set(placeKey(place.span), {
      severity: "note",
      span: place.span,
      message: 'this orders text letter by letter, so "2.10.0" comes before "2.9.0"',
      help: `for versions, test the sign of compare versions(x, "${orderedVersion(place.value)}")`,
    });
  }
  return [...notes.values()];
}
