import { and, type Binding, bind, compare, FALSE, hold, integer, op, or, retype, share } from "../compose/build.ts";
import { nameFor } from "../compose/names.ts";
import { nullIf } from "../compose/nulls.ts";
import { Fault, type Span } from "../diagnostic.ts";
import { greatest } from "../interpret/integers.ts";
import { applyWide, WIDE_MAX, wideStep } from "../interpret/wide.ts";
import type { Expr } from "../ir/expr.ts";
import { numberType, type WideType } from "../ir/type.ts";
import { MAX_EXPONENT, WIDE_DIGITS, WIDE_PLACES } from "../limits.ts";
import { absolute, compareWithZero, multiply } from "./numbers.ts";
import { corners, ends, fitting, scaleOf, wideOver } from "./reach.ts";
import { asCount } from "./whole.ts";
import { applyWidely, constantNumber, settled, widen } from "./wide.ts";

// Powers and roots of non-null numbers.

/** Up to this power, a scaled integer is multiplied out where the result is one too. */
const MULTIPLIED_OUT = 4;

/** The values that bound a power. It rises or falls steadily with the base's size, and with the exponent. */
function powerEnds(base: Expr, exponents: readonly number[]): bigint[] {
  const [smallest, largest] = ends(absolute(base).type, WIDE_PLACES);
  const sizes = [smallest, largest, ...(smallest === 0n && largest > 0n ? [wideStep(scaleOf(base.type))] : [])];
  const reached = corners(sizes, exponents, (size, exponent) => applyWide("widePower", [size, exponent]) as bigint);
  const isEven = exponents.every((exponent) => exponent === exponents[0] && exponent % 2 === 0);
  return ends(base.type)[0] >= 0n || isEven ? reached : [...reached, -reached.reduce(greatest)];
}

/** Null where the result is too large. */
function widePower(base: Expr, exponent: Expr, [fewest, most]: readonly [number, number]): Expr {
  const reached = powerEnds(base, [fewest, most, ...(fewest < 0 && most > 0 ? [0] : [])]);
  const scale = fewest < 0 ? WIDE_PLACES : Math.min(WIDE_PLACES, scaleOf(base.type) * most);
  const result = op("widePower", { ...wideOver(reached, WIDE_PLACES), scale }, widen(base), exponent);
  if (!reached.includes(WIDE_MAX)) return settled(result);
  return share(result, "power", (held) =>
    nullIf(or([WIDE_MAX, -WIDE_MAX].map((end) => compare("=", held, constantNumber(end)))), () => settled(held)),
  );
}

export function power(left: Expr, right: Expr, span: Span): Expr {
  const count = asCount(right);
  if (!count) {
    const help = "round it with floor(...), or make it an integer in the schema; for a square root, write sqrt(x)";
    throw new Fault(span, "the exponent has to be a whole number", help);
  }
  const bindings: Binding[] = [];
  const [base, exponent] = [hold(bindings, left, nameFor(left)), hold(bindings, count, "exponent")];
  const [low, high] = ends(exponent.type).map(Number) as [number, number];
  const isSmall = low === high && low > 0 && low <= MULTIPLIED_OUT;
  if (
    isSmall &&
    fitting(
      ends(base.type).map((end) => end ** BigInt(low)),
      scaleOf(base.type) * low,
    )
  ) {
    const product = Array.from({ length: low }, () => base).reduce((a, b) => multiply(a, b, span));
    const type = low % 2 === 0 ? absolute(product).type : product.type;
    return bind(bindings, retype(product, type));
  }
  const [min, max] = ends(base.type);
  const isUndefined = or([
    low < -MAX_EXPONENT ? compare("<", exponent, integer(-MAX_EXPONENT)) : FALSE,
    high > MAX_EXPONENT ? compare(">", exponent, integer(MAX_EXPONENT)) : FALSE,
    min <= 0n && max >= 0n && low < 0 ? and([compareWithZero("=", base), compareWithZero("<", exponent)]) : FALSE,
  ]);
  const range = [low, high].map((end) => Math.max(-MAX_EXPONENT, Math.min(end, MAX_EXPONENT))) as [number, number];
  return bind(
    bindings,
    nullIf(isUndefined, () => widePower(base, retype(exponent, numberType(...range)), range)),
  );
}

/** Null below 0. */
export function squareRoot(a: Expr): Expr {
  const reached = ends(a.type, WIDE_PLACES).map((end) => applyWide("wideRoot", [end]) as bigint);
  const scale = Math.min(WIDE_PLACES, Math.ceil(scaleOf(a.type) / 2) + WIDE_DIGITS);
  const type: WideType = { ...wideOver(reached, WIDE_PLACES), scale };
  const root = (of: Expr): Expr => applyWidely("wideRoot", type, widen(of));
  if (ends(a.type)[0] >= 0n) return root(a);
  return share(a, nameFor(a), (held) => nullIf(compareWithZero("<", held), () => root(held)));
}
