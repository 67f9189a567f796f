import { Fault, type Span } from "../diagnostic.ts";
import { counted, MAX_EXPRESSION_STEPS, MAX_FIELDS, MAX_NESTING, MAX_VALUE_SIZE } from "../limits.ts";
import type { Expr } from "./expr.ts";
import { isScalar, type Type } from "./type.ts";
import { children } from "./walk.ts";

// Types and expressions share their parts, so a few lines can stand for more than any later stage could walk.

interface Extent {
  readonly fields: number;
  readonly depth: number;
}

const FLAT: Extent = { fields: 0, depth: 0 };
const extents = new WeakMap<object, Extent>();

function extentOf(type: Type): Extent {
  if (isScalar(type)) return FLAT;
  const key = type.kind === "record" ? type.fields : type;
  let extent = extents.get(key);
  if (!extent) {
    const inner = type.kind === "record" ? type.fields.map((field) => field.type) : "item" in type ? [type.item] : [];
    const parts = inner.map(extentOf);
    extent = {
      fields: parts.reduce((sum, { fields }) => sum + fields, type.kind === "record" ? inner.length : 0),
      depth: 1 + parts.reduce((most, { depth }) => Math.max(most, depth), 0),
    };
    extents.set(key, extent);
  }
  return extent;
}

export function expectModestType(type: Type, span: Span): void {
  const { fields, depth } = extentOf(type);
  if (fields > MAX_FIELDS) {
    const message = `this has more than ${counted(MAX_FIELDS)} fields, with those of the records within it`;
    throw new Fault(span, message, "pass on only the fields that are needed, or use a list or map");
  }
  if (depth > MAX_NESTING) throw new Fault(span, `types nest at most ${MAX_NESTING} deep`, "flatten it");
}

const stepCounts = new WeakMap<Expr, number>();

function stepsIn(expr: Expr): number {
  if (expr.kind === "literal" || expr.kind === "variable") return 1;
  const steps = stepCounts.get(expr) ?? children(expr).reduce((sum, inner) => sum + stepsIn(inner), 1);
  stepCounts.set(expr, steps);
  return steps;
}

export function expectModestExpr(expr: Expr, span: Span): void {
  expectModestType(expr.type, span);
  if (expr.kind === "literal" && typeof expr.value === "string" && expr.value.length > MAX_VALUE_SIZE) {
    const message = `this text has more than ${counted(MAX_VALUE_SIZE)} characters`;
    throw new Fault(span, message, "look for a value that is joined to itself");
  }
  if (stepsIn(expr) > MAX_EXPRESSION_STEPS) {
    const message = `spelled out, this takes more than ${counted(MAX_EXPRESSION_STEPS)} steps`;
    throw new Fault(span, message, "give its inner parts names, in a context or as decisions");
  }
}
