const POWERS = new Map<number, bigint>();

export function tenTo(exponent: number): bigint {
  const power = POWERS.get(exponent) ?? 10n ** BigInt(exponent);
  POWERS.set(exponent, power);
  return power;
}

export function floorDivide(a: bigint, b: bigint): bigint {
  if (a === 0n || a < 0n === b < 0n) return a / b;
  return (a < 0n ? a + 1n : a - 1n) / b - 1n;
}

export function divideHalfEven(a: bigint, b: bigint): bigint {
  if (b < 0n) return divideHalfEven(-a, -b);
  const floor = floorDivide(a, b);
  const twiceRest = 2n * (a - floor * b);
  return twiceRest > b || (twiceRest === b && floor % 2n !== 0n) ? floor + 1n : floor;
}

export const least = (x: bigint, y: bigint): bigint => (x < y ? x : y);
export const greatest = (x: bigint, y: bigint): bigint => (x > y ? x : y);
