import schema from "../../../schema/spend-cap/schema.json" with { type: "json" };

/** The caps that the policy allows. */
export const { minimum: MIN_CAP, maximum: MAX_CAP } = schema.$defs.CapPct;

export function isCap(pct: unknown): pct is number {
  return typeof pct === "number" && Number.isInteger(pct) && pct >= MIN_CAP && pct <= MAX_CAP;
}

/** A percentage as people type it ("10", "10 %", "7,5"), or NaN. "1,000" may be a thousand, so it is NaN too. */
export function parsePercent(text: string): number {
  const digits = /^\s*([+-]?\d+(?:[.,](?!\d{3})\d*)?)\s*%?\s*$/.exec(text)?.[1];
  return Number(digits?.replace(",", "."));
}
