// FEEL's arithmetic as docs/expressions.md states it: each step is exact, and then rounded to 34 digits.
import Big from "big.js";

const Exact = Big();
export const big = (value: number | string | Big) => new Exact(value);

const LIMIT = big("1e6145");

export function held(x: Big): Big {
  const rounded = x.round(Math.min(33 - x.e, 360), Big.roundHalfEven);
  return rounded.abs().gte(LIMIT) ? LIMIT.times(x.s) : rounded;
}

export const floor = (x: Big, places = 0) => x.round(places, x.lt(0) ? Big.roundUp : Big.roundDown);

/** A step on numbers near 1, to far more digits than are kept. */
function closely(step: () => Big, exponent: number): Big {
  Exact.DP = 120;
  return held(step().times(`1e${exponent}`));
}

const nearOne = (x: Big, exponent = x.e) => x.times(`1e${-exponent}`);

export const quotient = (a: Big, b: Big) => (b.eq(0) ? null : closely(() => nearOne(a).div(nearOne(b)), a.e - b.e));

export function remainder(a: Big, b: Big) {
  if (b.eq(0)) return null;
  const rest = a.mod(b);
  return held(rest.eq(0) || rest.s === b.s ? rest : rest.plus(b));
}

export function root(x: Big) {
  const half = Math.floor(x.e / 2);
  return x.lt(0) ? null : closely(() => nearOne(x, 2 * half).sqrt(), half);
}

/** Multiplied out in full, which the compiler never does. */
export function power(base: Big, exponent: number) {
  const whole = base.pow(Math.abs(exponent));
  const result = exponent < 0 ? quotient(big(1), whole.prec(150)) : held(whole);
  return result?.abs().lt(LIMIT) ? result : null;
}
