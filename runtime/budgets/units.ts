import type { Period } from "./views/types.ts";

export const PERIODS: readonly Period[] = ["day", "week", "month"];

/** The most that one counter holds: a billion dollars, or as many tokens. Anything larger has passed every cap. */
export const LARGEST_COUNT = 1e15;

/** Dollars from millionths. The nearest double to a six-place decimal reads back as that decimal. */
export const usd = (micros: number): number => Math.min(micros, LARGEST_COUNT) / 1e6;

export const iso = (ms: number): string => new Date(ms).toISOString().replace(".000Z", "Z");

export const isoOrNull = (ms: number | null): string | null => (ms === null ? null : iso(ms));

export const micros = (dollars: number): number => Math.round(dollars * 1e6);
