/** The stated limits of docs/policy-format.md and docs/bindings.md. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Of one policy, with all that it includes and refers to. */
export const MAX_FILES = 1000;
export const MAX_POLICY_BYTES = 64 * 1024 * 1024;
export const MAX_INCLUDE_DEPTH = 32;
export const MAX_NESTING = 64;
export const MAX_OPERATORS_IN_A_ROW = 200;
export const MAX_ROWS = 50_000;
export const MAX_COLUMNS = 100;
/** Of one value's type, with those of the records within it. */
export const MAX_FIELDS = 10_000;
/** Decisions in a row, each of which uses the one before. */
export const MAX_CHAIN_LENGTH = 2000;
/** Of all decisions together, each with the inputs that it takes through others. */
export const MAX_INPUT_USES = 1_000_000;
/** Under `trace`, of all decisions together, each with every decision that it uses. */
export const MAX_TRACED_USES = 100_000;
/** What a decision may build and do where each text and list of its input has this length. */
export const SMALL_INPUT = 4;
export const MAX_VALUE_SIZE = 16_000_000;
export const MAX_STEPS = 100_000_000;
export const MAX_EXPRESSION_STEPS = 5_000_000;
export const MAX_SCALE = 15;
export const DEFAULT_SCALE = 6;
export const MAX_ITEMS = 10_000_000;
export const MAX_PATTERN_LENGTH = 10_000;
/** The entries of one of a pattern's tables, and the work of making them. */
export const MAX_PATTERN_CELLS = 100_000;
export const MAX_PATTERN_STEPS = 10_000_000;
export const DEFAULT_MAX_ITEMS = 10_000;
export const DEFAULT_MAX_KEYS = 1_000_000;

/**
 * The largest count of its last place that a number may reach. Past 2^52 two neighbouring decimals can share a
 * double, so they would not survive JSON.
 */
export function magnitudeLimit(scale: number): number {
  return scale === 0 ? Number.MAX_SAFE_INTEGER : 2 ** 52;
}

/** A wide number has FEEL's 34 digits, at most so many places, and a size of at most 10^WIDE_MAGNITUDE. */
export const WIDE_DIGITS = 34;
export const WIDE_PLACES = 360;
export const WIDE_MAGNITUDE = 6145;
/** The digits that each step inside a power keeps, and the largest exponent, which is FEEL's. */
export const POWER_DIGITS = 50;
export const MAX_EXPONENT = 999_999_999;

/** A limit as messages spell it. */
export const counted = (limit: number): string => limit.toLocaleString("en");
