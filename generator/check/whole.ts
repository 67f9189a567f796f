import { integer, literal, op, or, retype, share } from "../compose/build.ts";
import { nullIf, strict } from "../compose/nulls.ts";
import type { Span } from "../diagnostic.ts";
import { temporalType } from "../interpret/temporal.ts";
import type { Expr, Literal } from "../ir/expr.ts";
import { isNumeric, numberType, type TemporalUnit } from "../ir/type.ts";
import { compareOrdered } from "./compare.ts";
import { ends, fitting, scaleOf } from "./reach.ts";
import { constantNumber, narrowTo, widen } from "./wide.ts";

// Whole numbers of either kind as scaled integers, for what counts things.

/** More than any position, length or exponent, and small enough to add to them. */
const MAX_COUNT = 2 ** 51;

/** A non-null whole number, held to ±MAX_COUNT. */
function bounded(value: Expr): Expr {
  const within = (limit: number): [number, number] =>
    ends(value.type).map((end) => Math.max(-limit, Math.min(Number(end), limit))) as [number, number];
  const [min, max] = within(MAX_COUNT);
  const [low, high] = within(Number.MAX_SAFE_INTEGER);
  const count = value.type.kind === "wide" ? narrowTo(value, numberType(low, high)) : value;
  const capped = high > max ? op("least", numberType(Math.min(low, max), max), count, integer(max)) : count;
  return low < min ? op("greatest", numberType(min, max), capped, integer(min)) : capped;
}

/** A position, length or exponent, which may be null. Undefined if it need not be whole. */
export function asCount(given: Expr): Expr | undefined {
  if (!isNumeric(given.type)) return given;
  const isConstant = given.kind === "literal" && !given.type.nullable && given.type.scale > 0;
  const value = isConstant ? constantNumber((widen(given) as Literal).value as bigint) : given;
  if (scaleOf(value.type) > 0) return undefined;
  const isSmall =
    value.type.kind === "number" && ends(value.type).every((end) => end >= -MAX_COUNT && end <= MAX_COUNT);
  return isSmall ? value : strict([value], bounded);
}

/** A temporal this many times past its unit's range leaves no room for further steps. */
const FAR_PAST = 20;

/**
 * A non-null number that has `scale` places if it is scaled, and else at most so many, as a temporal that counts its
 * last place. If it could lie far outside the range that an input of the unit has, it is null outside that range.
 */
export function asTemporal(unit: TemporalUnit, value: Expr, scale: number, span: Span): Expr {
  const whole = temporalType(unit);
  const counted = (of: Expr, min: number, max: number): Expr =>
    retype(of.type.kind === "wide" ? narrowTo(of, numberType(min, max, scale)) : of, { ...whole, min, max });
  const type = fitting(ends(value.type, scale), scale);
  if (type && Math.max(-type.min, type.max) <= FAR_PAST * whole.max) return counted(value, type.min, type.max);
  const end = (count: number): Expr => literal(count, numberType(count, count, scale));
  return share(value, "count", (held) =>
    nullIf(or([compareOrdered("<", held, end(whole.min), span), compareOrdered(">", held, end(whole.max), span)]), () =>
      counted(held, whole.min, whole.max),
    ),
  );
}
