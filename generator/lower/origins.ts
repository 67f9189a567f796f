import { isVague, itemName } from "../compose/names.ts";
import type { Expr, Part } from "../ir/expr.ts";
import { isScalar } from "../ir/type.ts";
import { children } from "../ir/walk.ts";

/** Where an expression stands in its function. */
export interface Place {
  /** The row that it is in. */
  readonly row: string | undefined;
  /** What its value becomes: the function's result, a variable, a field or a parameter. */
  readonly role: string | undefined;
}

/** It holds nothing that needs a name. A large table's tree is mostly these. */
function isNameless(expr: Expr): boolean {
  if (expr.kind === "compare") return isNameless(expr.left) && isNameless(expr.right);
  return expr.kind === "variable" || (expr.kind === "literal" && expr.name === undefined && isScalar(expr.type));
}

/** Visits each expression of a body, whose own value is called `result`, but for variables, scalars and their tests. */
export function visitPlaces(body: Expr, result: string, visit: (expr: Expr, place: Place) => void): void {
  const walk = (start: Expr, row: string | undefined, role: string | undefined): void => {
    let expr = start;
    for (; expr.kind === "let"; expr = expr.body)
      walk(expr.value, row, isVague(expr.variable.name) ? undefined : expr.variable.name);
    if (isNameless(expr)) return;
    visit(expr, { row, role });
    if (expr.kind === "label") walk(expr.value, expr.label, role);
    else if (expr.kind === "gather") for (const part of expr.parts) walkPart(part, row, role);
    else if (expr.kind === "collect") {
      walk(expr.list, row, undefined);
      walkPart(expr.part, row, role);
    } else {
      const inner = children(expr);
      for (let at = 0; at < inner.length; at++) walk(inner[at] as Expr, row, roleOfChild(expr, at, role));
    }
  };
  const walkPart = ({ when, value, spread }: Part, row: string | undefined, role: string | undefined): void => {
    if (when) walk(when, row, undefined);
    walk(value, row, spread ? role : role && itemName(role));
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
