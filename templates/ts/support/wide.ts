import {
  type Exact,
  exactCount,
  exactDifference,
  exactHeld,
  exactMagnitude,
  exactNarrowed,
  exactOfText,
  exactPower,
  exactProduct,
  exactQuotient,
  exactRemainder,
  exactRoot,
  exactRounded,
  exactSum,
} from "./exact.ts";
import { InputError } from "./inputs.ts";
import { TOO_LARGE } from "./limits.ts";
import { modulo } from "./values.ts";

/**
 * A decimal of up to `WIDE_DIGITS` digits. A step works on doubles and keeps a bound on their error. Its exact digits
 * are worked out only where that bound leaves a comparison or a rounding open.
 */
export interface Wide {
  readonly near: number;
  /** The number is no further than this from `near`. */
  readonly slack: number;
  /**
   * If positive, the number is a count of `1 / per` that has at most 15 digits. Unless it is 0, no double is nearer to
   * the number than `near`.
   */
  readonly per: number;
  /** How many steps have to be worked out before this one. */
  readonly depth: number;
  exact: Exact | ((a: Exact, b: Exact) => Exact) | undefined;
  readonly a: Wide | undefined;
  readonly b: Wide | undefined;
}

export function wideNear(near: number, per: number, exact?: Exact): Wide {
  return { near, slack: Math.abs(near) * 3e-16 + 1e-300, per, depth: 0, exact, a: undefined, b: undefined };
}

export function wideExactly(exact: Exact): Wide {
  return wideNear(Number(`${exact[0]}e${exact[1]}`) + 0, -1, exact);
}

export function exactOf(x: Wide): Exact {
  if (typeof x.exact === "function") x.exact = x.exact(exactOf(x.a as Wide), exactOf(x.b as Wide));
  x.exact ??= exactOfText(String(x.near));
  return x.exact;
}

/** `slack` is the error that the operands bring in. */
export function wideStep(near: number, slack: number, exact: Wide["exact"], a: Wide, b: Wide, per = 0): Wide {
  const depth = Math.max(a.depth, b.depth) + 1;
  const x = { near, slack: slack * 1.001 + Math.abs(near) * 3e-16 + 1e-300, per, depth, exact, a, b };
  return depth > 100 ? wideExactly(exactOf(x)) : x;
}

export function tenTo(places: number): number {
  let per = 1;
  for (let place = 0; place < places; place++) per *= 10;
  return per;
}

/** A count of `10^-scale`. */
export function widen(count: number, scale: number): Wide {
  const per = tenTo(scale);
  return Math.abs(count) < 1e15 ? wideNear(count / per, per) : wideExactly([BigInt(count), -scale]);
}

/** A double, at its shortest decimal spelling. */
export function wideOf(near: number): Wide {
  let per = 1;
  while (Math.abs(near * per) < 1e14 && per < 1e15 && Math.round(near * per) / per !== near) per *= 100;
  return wideNear(near + 0, Math.abs(near * per) < 1e14 && per < 1e15 ? per : -1);
}

export function wideOfExact(exact: Exact): Wide {
  return exact[1] <= 0 && exact[1] >= -15 && exactMagnitude([exact[0], 0]) <= 15
    ? widen(Number(exact[0]), -exact[1])
    : wideExactly(exact);
}

export function wideOfText(spelling: string): Wide {
  return wideExactly(exactHeld(exactOfText(spelling)));
}

export function wideParse(text: string): Wide | null {
  return /^-?(\d+(\.\d+)?|\.\d+)$/.test(text) ? wideOfText(text) : null;
}

/** The `per` at which both are counts with room for their sum, or 0. */
export function widePer(a: Wide, b: Wide): number {
  const per = Math.max(a.per, b.per);
  return a.per > 0 && b.per > 0 && (Math.abs(a.near) + Math.abs(b.near)) * per < 9e14 ? per : 0;
}

export function wideAdd(a: Wide, b: Wide): Wide {
  const per = widePer(a, b);
  if (per > 0) return wideNear((Math.round(a.near * per) + Math.round(b.near * per)) / per, per);
  return wideStep(a.near + b.near, a.slack + b.slack, exactSum, a, b);
}

export function wideSubtract(a: Wide, b: Wide): Wide {
  const per = widePer(a, b);
  if (per > 0) return wideNear((Math.round(a.near * per) - Math.round(b.near * per)) / per, per);
  return wideStep(a.near - b.near, a.slack + b.slack, exactDifference, a, b);
}

export function wideMultiply(a: Wide, b: Wide): Wide {
  const near = a.near * b.near;
  const per = a.per * b.per;
  if (a.per > 0 && b.per > 0 && per <= 1e22 && Math.abs(near) * per < 9e14) {
    return wideNear((Math.round(a.near * a.per) * Math.round(b.near * b.per)) / per + 0, per);
  }
  return wideStep(near, (Math.abs(a.near) + a.slack) * b.slack + Math.abs(b.near) * a.slack, exactProduct, a, b);
}

export function wideDivide(a: Wide, b: Wide): Wide {
  const per = widePer(a, b);
  // A quotient of two such counts is never so near to the middle of two doubles that its held digits cross it.
  if (per > 0) return wideStep(Math.round(a.near * per) / Math.round(b.near * per) + 0, 0, exactQuotient, a, b, -1);
  const near = a.near / b.near;
  const least = Math.abs(b.near) - b.slack;
  return wideStep(near, least > b.slack ? (a.slack + Math.abs(near) * b.slack) / least : Infinity, exactQuotient, a, b);
}

export function wideModulo(a: Wide, b: Wide): Wide {
  const per = widePer(a, b);
  if (per > 0) return wideNear(modulo(Math.round(a.near * per), Math.round(b.near * per)) / per, per);
  return wideExactly(exactRemainder(exactOf(a), exactOf(b)));
}

export function widePower(base: Wide, exponent: number): Wide {
  let near = 1;
  for (let bits = Math.abs(exponent), square = base.near; bits > 0; bits >>>= 1, square *= square) {
    if (bits & 1) near *= square;
  }
  const share = (base.slack / Math.abs(base.near) + 3e-16) * Math.abs(exponent);
  const isBounded = share < 1e-4 && Math.abs(near) > 1e-280 && Math.abs(near) < 1e280;
  if (exponent < 0) near = 1 / near;
  return wideStep(near, isBounded ? Math.abs(near) * share : Infinity, exactPower, base, wideNear(exponent, 1));
}

export function wideRoot(x: Wide): Wide {
  const near = Math.sqrt(x.near);
  return wideStep(near, x.slack / near, exactRoot, x, x);
}

/** Below, at or above 0, as `a` is to `b`. */
export function wideCompare(a: Wide, b: Wide): number {
  const gap = a.near - b.near;
  if ((a.per > 0 && b.per > 0) || Math.abs(gap) > (a.slack + b.slack) * 1.001) return gap;
  return Number(exactDifference(exactOf(a), exactOf(b))[0]);
}

/** A double that stands where `x * per` does among the multiples of a half, or NaN if only its digits can tell. */
export function wideScaled(x: Wide, per: number): number {
  const scaled = x.near * per;
  const half = Math.round(scaled * 2) / 2;
  if (per > 1e22 || Math.abs(half) >= 1e14) return NaN;
  if (Math.abs(scaled - half) > x.slack * per + Math.abs(scaled) * 3e-16) return scaled;
  return x.per > 0 && half / per === x.near ? half : NaN;
}

/** Half to even. */
export function wideRound(x: Wide, places: number): Wide {
  const per = tenTo(places);
  if (x.per > 0 && x.per <= per && places >= 0) return x;
  const scaled = places < 0 ? NaN : wideScaled(x, per);
  if (Number.isNaN(scaled)) return wideExactly(exactRounded(exactOf(x), -places));
  const count = Math.round(scaled);
  return wideNear((count - scaled === 0.5 && count % 2 !== 0 ? count - 1 : count) / per + 0, per);
}

export function wideFloor(x: Wide, places: number): Wide {
  const per = tenTo(places);
  if (x.per > 0 && x.per <= per && places >= 0) return x;
  const scaled = places < 0 ? NaN : wideScaled(x, per);
  if (Number.isNaN(scaled)) return wideExactly(exactRounded(exactOf(x), -places, true));
  return wideNear(Math.floor(scaled) / per + 0, per);
}

/** As a count of `10^-scale` within 2^53: the odd one, if it lies between two. */
export function narrow(x: Wide, scale: number): number {
  const per = tenTo(scale);
  const count = Math.round(x.near * per);
  return x.per > 0 && x.per <= per && Math.abs(count) < 1e15 ? count : narrowInexactly(x, scale);
}

export function narrowInexactly(x: Wide, scale: number): number {
  const scaled = wideScaled(x, tenTo(scale));
  if (Number.isNaN(scaled)) return exactNarrowed(exactOf(x), scale);
  return Math.floor(scaled / 2) + Math.ceil(scaled / 2) + 0;
}

export function formatWide(x: Wide): string {
  const exact = exactOf(x);
  const places = Math.max(0, -exact[1]);
  const count = exactCount(exact, -places);
  const figures = String(count < 0n ? -count : count).padStart(places + 1, "0");
  const point = figures.length - places;
  return `${count < 0n ? "-" : ""}${figures.slice(0, point)}${`.${figures.slice(point)}`.replace(/\.?0*$/, "")}`;
}

/** The nearest double. */
export function nearestDouble(x: Wide): number {
  return x.per === 0 ? wideExactly(exactOf(x)).near : x.near;
}

export function wideResult(x: Wide): number {
  const near = nearestDouble(x);
  if (!Number.isFinite(near)) throw new InputError([], TOO_LARGE);
  return near;
}
