import type { Expr } from "../ir/expr.ts";
import { isNothing, notNull, orNull } from "../ir/type.ts";
import { noteWritten, writtenAs } from "../ir/written.ts";
import {
  type Binding,
  bind,
  choose,
  FALSE,
  hold,
  isLiteral,
  isNull,
  literal,
  NULL,
  or,
  retype,
  TRUE,
  unwrap,
  wrap,
} from "./build.ts";
import { nameFor } from "./names.ts";

/** A nullable value taken apart. `value` may be evaluated only where `absent` is false. */
export interface Parts {
  readonly absent: Expr;
  readonly value: Expr;
}

/** Sees through the null tests that `strict` adds, so that a chain of steps is tested once. */
export function takeApart(expr: Expr, bindings: Binding[]): Parts {
  const parts = partsOf(expr, bindings);
  if (parts.value !== expr) noteWritten(parts.value, writtenAs(expr));
  return parts;
}

function partsOf(expr: Expr, bindings: Binding[]): Parts {
  if (isLiteral(expr, null) || isNothing(expr.type)) return { absent: TRUE, value: unwrap(expr) };
  if (!expr.type.nullable) return { absent: FALSE, value: expr };
  if (expr.kind === "op" && expr.op === "wrap") return { absent: FALSE, value: unwrap(expr) };
  if (expr.kind === "let") {
    bindings.push({ variable: expr.variable, value: expr.value });
    return takeApart(retype(expr.body, expr.type), bindings);
  }
  if (expr.kind === "if" && isLiteral(expr.yes, null)) {
    const inner: Binding[] = [];
    const { absent, value } = takeApart(expr.no, inner);
    // Bindings under the test may rely on it, so they cannot be moved above it.
    if (inner.length === 0 && !isNothing(value.type)) {
      return { absent: or([expr.test, absent]), value: retype(value, notNull(expr.type)) };
    }
  }
  const held = hold(bindings, expr, nameFor(expr));
  return { absent: isNull(held), value: unwrap(held) };
}

export function knownNotNull(expr: Expr): Expr {
  const bindings: Binding[] = [];
  const { value } = takeApart(expr, bindings);
  return bind(bindings, value);
}

/** Null where `absent` holds, and else `value()`, which is not even built if it can never be reached. */
export function nullIf(absent: Expr, value: () => Expr): Expr {
  if (isLiteral(absent, true)) return NULL;
  const result = value();
  if (isLiteral(absent, false)) return result;
  if (isNothing(result.type)) return NULL;
  return choose(absent, literal(null, orNull(result.type)), wrap(result));
}

/** FEEL's rule for most steps: null if any operand is, and else `apply` on the operands. */
export function strict<const T extends readonly Expr[]>(
  operands: T,
  apply: (...values: { -readonly [K in keyof T]: Expr }) => Expr,
): Expr {
  const bindings: Binding[] = [];
  const parts = operands.map((operand) => takeApart(operand, bindings));
  const values = parts.map(({ value }) => value) as { -readonly [K in keyof T]: Expr };
  return bind(
    bindings,
    nullIf(or(parts.map(({ absent }) => absent)), () => apply(...values)),
  );
}
