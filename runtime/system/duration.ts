export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Longer spellings come first, so that "ms" is not read as "m". */
const UNITS: readonly (readonly [spellings: string, ms: number])[] = [
  ["milliseconds?|msecs?|ms", 1],
  ["seconds?|secs?|s", SECOND_MS],
  ["minutes?|mins?|m", MINUTE_MS],
  ["hours?|hrs?|h", HOUR_MS],
  ["days?|d", DAY_MS],
  ["weeks?|w", 7 * DAY_MS],
];
const AMOUNT = String.raw`\d{1,15}(?:\.\d{1,15})?`;
const PART = `${AMOUNT} ?(?:${UNITS.map(([spellings]) => spellings).join("|")})(?![a-z])`;

/** The source of a pattern for a duration such as `1h30m`, `34.3s` or `2 days, 3 hours and 5 minutes`. */
export const DURATION_PATTERN = `${PART}(?:,? ?(?:and )?${PART}){0,5}`;

const WHOLE = new RegExp(`^${DURATION_PATTERN}$`, "i");
const PARTS = new RegExp(`(${AMOUNT}) ?(?:${UNITS.map(([spellings]) => `(${spellings})`).join("|")})`, "gi");

/** A duration in milliseconds, or nothing if the text is not one. A bare number is not: its unit would be a guess. */
export function parseDurationMs(text: string): number | undefined {
  if (!WHOLE.test(text.trim())) return undefined;
  let total = 0;
  for (const [, amount, ...units] of text.matchAll(PARTS)) {
    total += Number(amount) * (UNITS[units.findIndex(Boolean)]?.[1] ?? 0);
  }
  // To the microsecond, which drops binary noise such as 1.1 * 3600000.
  return Math.round(total * 1000) / 1000;
}
