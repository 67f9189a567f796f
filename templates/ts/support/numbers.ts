import { type Exact, exactHeld, exactIsBelow, exactOfText, exactRounded } from "./exact.ts";
import { type Key, type Reader, refused } from "./inputs.ts";

export const fractionalUnitsBelow = (value: number, per: number): number => {
  const near = Math.floor(value * per);
  if (near / per > value) return near - 1;
  return (near + 1) / per <= value ? near + 1 : near + 0;
};

/** The largest count of `1 / per` that is not above `value`, taken at its shortest decimal spelling. */
export const unitsBelow = (value: number, per: number): number =>
  Number.isInteger(value) ? value * per + 0 : fractionalUnitsBelow(value, per);

export function unitsNearTie(value: number, per: number): number {
  const below = unitsBelow(value, per);
  const tie = (2 * below + 1) / (2 * per);
  if (below / per === value || value < tie) return below;
  if (value > tie) return below + 1;
  // With this many digits, the tie's double is also that of its neighbours, so the spelling has to decide.
  const rest = Math.abs(below) < 1e14 ? "5" : `${value}`.replace(/.*\./, "").slice(`${per}`.length - 1);
  if (rest === "5") return below % 2 === 0 ? below : below + 1;
  return rest > "5" === value > 0 ? below + 1 : below;
}

export const unitsOfAnySize = (value: number, per: number): number => {
  const scaled = value * per;
  const near = Math.floor(scaled + 0.5);
  // The product is off by less than 5e-16 of itself, so away from a tie it rounds as the decimal does.
  return Math.abs(scaled - near) + Math.abs(scaled) * 5e-16 < 0.5 ? near : unitsNearTie(value, per);
};

/** `value` as a count of `1 / per`, rounded half to even. Most counts are small, and need no more than 32 bits. */
export const units = (value: number, per: number): number => {
  const near = (value * per + 0.5) | 0;
  return Math.abs(value * per - near) < 0.49 ? near : unitsOfAnySize(value, per);
};

export const unitsOrOddExactly = (value: number, per: number): number => {
  const even = Math.floor((value * per) / 2 + 0.5) * 2;
  return Math.abs(even) > 2 ** 52 ? Math.sign(even) * Number.MAX_SAFE_INTEGER : even + Math.sign(value - even / per);
};

/** `value` as a count of `1 / per` within 2^53. Whatever lies between two even counts is the odd one. */
export const unitsOrOdd = (value: number, per: number): number => {
  const whole = (value * per) | 0;
  const rest = value * per - whole;
  if (rest === 0 && (value | 0) === value) return whole;
  // Below 2^31 the product is off by less than a millionth.
  return rest > 1e-6 && rest < 1 - 1e-6 ? whole | 1 : unitsOrOddExactly(value, per);
};

let isReadingJson = false;

/** Runs `read` as every language reads JSON, where text is never a number. */
export function readingJson<T>(read: () => T): T {
  const before = isReadingJson;
  isReadingJson = true;
  try {
    return read();
  } finally {
    isReadingJson = before;
  }
}

/** Whether a caller gave a number as text, such as "19.99". */
export function isDecimal(value: unknown): value is string {
  if (typeof value !== "string" || isReadingJson || value.length > 1000) return false;
  return /^[+-]?(\d+(\.\d+)?|\.\d+)(e[+-]?\d{1,3})?$/i.test(value);
}

/** Has `read` take decimal text as a double with the same count of `10^-places`. Any other value is refused. */
export function readDecimal<T>(
  read: Reader<T>,
  value: unknown,
  key: Key,
  expected: string,
  places: number,
  excess?: "floor" | "refuse",
): T {
  if (!isDecimal(value)) throw refused(value, key, expected);
  // A double holds any 15 digits.
  if (value.length <= 15 && !/e/i.test(value)) return read(Number(value), key);
  const exact = exactOfText(value);
  const rounded = exactRounded(exact, -places, excess !== undefined);
  if (excess === "refuse" && exactIsBelow(rounded, exact)) throw refused(value, key, expected);
  return read(Number(`${rounded[0]}e${rounded[1]}`), key);
}

/** A caller's decimal text, rounded half to even, if that lies in the range and is not too large for a double. */
export function decimalWithin(
  value: unknown,
  places: number,
  min = -Number.MAX_VALUE,
  max = Number.MAX_VALUE,
): Exact | null {
  if (!isDecimal(value)) return null;
  const exact = exactHeld(exactOfText(value), places);
  const near = Number(`${exact[0]}e${exact[1]}`);
  if (near > min && near < max) return exact;
  return exactIsBelow(exact, exactOfText(`${min}`)) || exactIsBelow(exactOfText(`${max}`), exact) ? null : exact;
}
