import { POWER_DIGITS, POWER_REACH, WIDE_DIGITS, WIDE_MAGNITUDE, WIDE_PLACES } from "./limits.ts";

/** A decimal: `coefficient * 10^exponent`. */
export type Exact = readonly [coefficient: bigint, exponent: number];

export function exactOfText(spelling: string): Exact {
  const [mantissa = "", exponent = "0"] = spelling.split(/e/i);
  const [whole, fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

/** How many digits stand before the point. */
export function exactMagnitude([coefficient, exponent]: Exact): number {
  return String(coefficient).length - (coefficient < 0n ? 1 : 0) + exponent;
}

/** As a count of `10^last`, which is no coarser than its own last place. */
export function exactCount([coefficient, exponent]: Exact, last: number): bigint {
  return exponent === last ? coefficient : coefficient * 10n ** BigInt(exponent - last);
}

/** To a multiple of `10^last`: half to even, or else downward. */
export function exactRounded(x: Exact, last: number, isFloor = false): Exact {
  if (x[1] >= last) return x;
  const step = 10n ** BigInt(last - x[1]);
  const rest = ((x[0] % step) + step) % step;
  const below = (x[0] - rest) / step;
  return [!isFloor && 2n * rest + (below & 1n) > step ? below + 1n : below, last];
}

/** The nearest number that can be held. */
export function exactHeld(x: Exact, places = WIDE_PLACES): Exact {
  const rounded = exactRounded(x, Math.max(exactMagnitude(x) - WIDE_DIGITS, -places));
  if (rounded[0] === 0n) return [0n, 0];
  return exactMagnitude(rounded) > WIDE_MAGNITUDE ? [rounded[0] < 0n ? -1n : 1n, WIDE_MAGNITUDE] : rounded;
}

export function exactIsBelow(a: Exact, b: Exact): boolean {
  const last = Math.min(a[1], b[1]);
  return exactCount(a, last) < exactCount(b, last);
}

/** As a count of `10^-scale` within 2^53: the odd one, if it lies between two. */
export function exactNarrowed(x: Exact, scale: number): number {
  const below = exactRounded(x, -scale, true);
  const count = Number(exactCount(below, -scale) | (exactIsBelow(below, x) ? 1n : 0n));
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(count, Number.MAX_SAFE_INTEGER));
}

export function exactSum(a: Exact, b: Exact): Exact {
  const last = Math.min(a[1], b[1]);
  return exactHeld([exactCount(a, last) + exactCount(b, last), last]);
}

export function exactDifference(a: Exact, b: Exact): Exact {
  return exactSum(a, [-b[0], b[1]]);
}

export function exactProduct(a: Exact, b: Exact): Exact {
  return exactHeld([a[0] * b[0], a[1] + b[1]]);
}

export function exactQuotient(a: Exact, b: Exact): Exact {
  const last = a[1] - exactMagnitude([b[0], WIDE_DIGITS + 1]);
  const dividend = exactCount(a, last);
  // One more digit stands for whatever is left over.
  const tail = dividend % b[0] === 0n ? 0n : dividend < 0n === b[0] < 0n ? 1n : -1n;
  return exactHeld([(dividend / b[0]) * 10n + tail, last - b[1] - 1]);
}

export function exactRemainder(a: Exact, b: Exact): Exact {
  const last = Math.min(a[1], b[1]);
  const divisor = exactCount(b, last);
  return exactHeld([((exactCount(a, last) % divisor) + divisor) % divisor, last]);
}

export function exactPower(base: Exact, [count]: Exact): Exact {
  let result: Exact = [1n, 0];
  const times = (factor: Exact): Exact => {
    const product: Exact = [result[0] * factor[0], result[1] + factor[1]];
    return product[0] === 0n ? [0n, 0] : exactRounded(product, exactMagnitude(product) - POWER_DIGITS);
  };
  for (const bit of (count < 0n ? -count : count).toString(2)) {
    result = times(result);
    if (bit === "1") result = times(base);
    // It only moves further from what can be held.
    if (Math.abs(result[1]) > POWER_REACH) break;
  }
  return count < 0n ? exactQuotient([1n, 0], result) : exactHeld(result);
}

export function exactRoot(x: Exact): Exact {
  if (x[0] === 0n) return x;
  const last = Math.floor(x[1] / 2) - WIDE_DIGITS - 1;
  const square = exactCount(x, 2 * last);
  let root = BigInt(Math.ceil(Math.sqrt(Number(square)) * (1 + 1e-15)));
  while (root * root > square) root = (root + square / root) / 2n;
  return exactHeld([root * 10n + (root * root === square ? 0n : 1n), last - 1]);
}
