import { isVague, itemName } from "../compose/names.ts";
import type { Expr, Part } from "../ir/expr.ts";
import { children } from "../ir/walk.ts";

/** Where an expression stands in its function. */
export interface Place {
  /** The row that it is in. */
  readonly row: string | undefined;
  /** What its value becomes: the function's result, a variable, a field or a parameter. */
  readonly role: string | undefined;
}

/** Visits each expression of a body, whose own value is called `result`. */
export function visitPlaces(body: Expr, result: string, visit: (expr: Expr, place: Place) => void): void {
  const walk = (start: Expr, row: string | undefined, role: string | undefined): void => {
    let expr = start;
    for (; expr.kind === "let"; expr = expr.body)
      walk(expr.value, row, isVague(expr.variable.name) ? undefined : expr.variable.name);
    visit(expr, { row, role });
    const walkPart = ({ when, value, spread }: Part): void => {
      if (when) walk(when, row, undefined);
      walk(value, row, spread ? role : role && itemName(role));
    };
    if (expr.kind === "label") walk(expr.value, expr.label, role);
    else if (expr.kind === "gather") expr.parts.forEach(walkPart);
    else if (expr.kind === "collect") {
      walk(expr.list, row, undefined);
      walkPart(expr.part);
    } else for (const [at, child] of children(expr).entries()) walk(child, row, roleOfChild(expr, at, role));
  };
  walk(body, undefined, result);
}

function roleOfChild(expr: Expr, at: number, role: string | undefined): string | undefined {
  switch (expr.kind) {
    case "record":
      return expr.type.fields[at]?.name;
    case "call":
      return expr.func.params[at]?.name;
    case "list":
      return role && itemName(role);
    case "if":
      return at > 0 ? role : undefined;
    case "fold":
      return at > 0 ? expr.total.name : undefined;
    case "op":
      return expr.op === "wrap" ? role : undefined;
    default:
      return undefined;
  }
}
