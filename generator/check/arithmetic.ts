import { concat } from "../compose/build.ts";
import { strict } from "../compose/nulls.ts";
import { Fault, type Span } from "../diagnostic.ts";
import type { Arithmetic } from "../feel/ast.ts";
import type { Expr } from "../ir/expr.ts";
import { isNothing } from "../ir/type.ts";
import { asUnit } from "./calendar.ts";
import { sortOf, sortWords } from "./expect.ts";
import { asNumber, combine, divide, multiply } from "./numbers.ts";
import { power } from "./powers.ts";
import { round, roundBySize } from "./rounding.ts";
import { momentRules } from "./time-arithmetic.ts";
import { asTemporal } from "./whole.ts";

type Rule = (a: Expr, b: Expr, span: Span) => Expr;

const RULES = new Map<string, Rule>([
  ["text + text", (a, b) => concat([a, b])],
  ["number + number", (a, b, span) => combine("add", a, b, span)],
  ["number - number", (a, b, span) => combine("subtract", a, b, span)],
  ["number * number", multiply],
  ["number / number", divide],
  ["number ** number", power],
]);

/** Sums and products also take their operands the other way round. */
function define(left: string, operator: Arithmetic, right: string, rule: Rule): void {
  RULES.set(`${left} ${operator} ${right}`, rule);
  if (left !== right && (operator === "+" || operator === "*")) {
    RULES.set(`${right} ${operator} ${left}`, (a, b, span) => rule(b, a, span));
  }
}

for (const rule of momentRules()) define(...rule);
for (const unit of ["duration", "months"] as const) {
  define(unit, "+", unit, (a, b, span) => asUnit(unit, combine("add", a, b, span)));
  define(unit, "-", unit, (a, b, span) => asUnit(unit, combine("subtract", a, b, span)));
  // Months are cut toward zero, as in FEEL.
  const whole = (count: Expr, span: Span): Expr =>
    asTemporal(unit, unit === "months" ? roundBySize(count, 0, "down", span) : round(count, 0, span), 0, span);
  define(unit, "*", "number", (a, b, span) => whole(multiply(asNumber(a), b, span), span));
  define(unit, "/", "number", (a, b, span) => strict([divide(a, b, span)], (count) => whole(count, span)));
  define(unit, "/", unit, divide);
}

export function arithmetic(operator: Arithmetic, left: Expr, right: Expr, span: Span): Expr {
  const rule = RULES.get(`${sortOf(left.type)} ${operator} ${sortOf(right.type)}`);
  if (!rule && !isNothing(left.type) && !isNothing(right.type)) {
    const joinsText = operator === "+" && (left.type.kind === "text" || right.type.kind === "text");
    const message = `${operator} does not take ${sortWords(left.type)} and ${sortWords(right.type)}`;
    throw new Fault(span, message, joinsText ? "make both text, with string(x)" : "check the operands' types");
  }
  return strict([left, right], (a, b) => (rule as Rule)(a, b, span));
}
