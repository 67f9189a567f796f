import { Fault, type Span } from "../diagnostic.ts";
import { meetsConstraints } from "../interpret/constraints.ts";
import { hasConstraints, lengthsOf, stepOf } from "../ir/constraints.ts";
import { describeType } from "../ir/describe.ts";
import type { Expr } from "../ir/expr.ts";
import { notNull, shapeOf, type Type } from "../ir/type.ts";

function isAssured(expr: Expr, declared: Type): boolean {
  const { type } = expr;
  if (expr.kind === "literal" && shapeOf(notNull(type)) === shapeOf(notNull(declared)))
    return meetsConstraints(declared, expr.value);
  if (declared.kind === "text" && type.kind === "text") {
    if (type.values) return type.values.every((value) => meetsConstraints(declared, value));
    const [mine, wanted] = [type.rules ?? {}, declared.rules ?? {}];
    const [[min, max], [least, most]] = [lengthsOf(mine), lengthsOf(wanted)];
    return (
      min >= least &&
      max <= most &&
      (["format", "pattern"] as const).every((key) => (wanted[key] ?? mine[key]) === mine[key])
    );
  }
  if (declared.kind === "number") return stepOf(type) % stepOf(declared) === 0;
  if (declared.kind !== "list" || type.kind !== "list") return false;
  const count =
    expr.kind === "list" ? expr.args.length : expr.kind === "literal" ? type.maxItems : (type.minItems ?? 0);
  const staysUnique = type.unique && shapeOf(type.item) === shapeOf(declared.item);
  return count >= (declared.minItems ?? 0) && (!declared.unique || staysUnique || type.maxItems <= 1);
}

/** A declared type is a claim, and only a constant or a value of a like type is known to keep to its constraints. */
export function expectConstraints(expr: Expr, declared: Type, span: Span): void {
  if (!hasConstraints(declared) || isAssured(expr, declared)) return;
  const help = "give it a type without pattern, format, lengths, multipleOf, minItems and uniqueItems";
  throw new Fault(span, `this is not known to be ${describeType(declared)}`, help);
}
