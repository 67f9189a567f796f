import {
  type AccountLimitsResult,
  advancesCheckedAt,
  believed,
  cappedWindows,
  mergedReset,
  mergeWindow,
  overLimit,
  type Reading,
} from "../../../generated/ts/spend-cap.ts";
import type { Sighting } from "../../agents/sightings.ts";
import { isObject, type JsonObject } from "../../system/store/object.ts";

/** A sighting, with what its receiver knows of its age. */
export interface Report extends Sighting {
  /** When the job or refresh that made it began, in epoch seconds. That decides whether it may lower a value. */
  readonly beganAt?: number | undefined;
}

/** When each window was read, for those that are newer than the entry's `checked_at`. */
const NEWER = "window_checked_at";
/** Other programs that read the file expect these in every entry. */
const ALWAYS_THERE = ["primary_used_pct", "secondary_used_pct", "primary_reset_at", "secondary_reset_at"];

/** A stored number, or null where the policy would refuse it: a bad value must not keep a good one out. */
function usable(entry: JsonObject, field: string, as: string = field): number | null {
  try {
    cappedWindows({ [as]: entry[field] } as Reading, {});
    return (entry[field] as number | undefined) ?? null;
  } catch {
    entry[field] = null;
    return null;
  }
}

/** Whether any value in a sighting is at or past the account's limit on its window. */
export function reachesLimit(sighting: Sighting, { limits }: AccountLimitsResult, now: number): boolean {
  return limits.some(({ window: { key }, cap_pct, paced }) => {
    const seen = sighting.windows.get(key);
    return seen !== undefined && cap_pct !== null && overLimit({ seen, limit: { key, cap_pct, paced }, now });
  });
}

/** Merges one report into an account's entry of health_cache.json, in place, as the policy's tables say. */
export function mergeReport(entry: JsonObject, report: Report, caps: AccountLimitsResult, now: number): void {
  const { source, at = now, beganAt: began_at } = report;
  const storedTime = (holder: JsonObject, field: string): number | null =>
    believed({ time_s: usable(holder, field, "checked_at"), now });
  const checkedAt = storedTime(entry, "checked_at");
  const newer = isObject(entry[NEWER]) ? entry[NEWER] : {};
  const merges = caps.limits.map(({ window: { key, minutes, used_field, reset_field }, cap_pct, paced }) => {
    const storedAt = Math.max(storedTime(newer, key) ?? 0, checkedAt ?? 0);
    const stored = { used_pct: usable(entry, used_field), reset_at: usable(entry, reset_field), at: storedAt };
    const seen = { used_pct: null, reset_at: null, ...report.windows.get(key), at, began_at };
    const action = mergeWindow({ source, seen, stored, length_s: minutes * 60, bound_s: caps.bound_s, now });
    const replaced = action === "take" || action === "clear";
    const { used_pct, reset_at } = replaced ? { ...seen, reset_at: mergedReset({ seen, stored }) } : stored;
    if (replaced) Object.assign(entry, { [used_field]: used_pct, [reset_field]: reset_at });
    const over_limit = overLimit({ seen: { used_pct, reset_at }, limit: { key, cap_pct, paced }, now });
    return { key, action, used_pct, cap_pct, over_limit, at: replaced ? Math.max(at, storedAt) : storedAt };
  });
  if (merges.every(({ action }) => action === "keep" || action === "repeat")) return;
  for (const field of ALWAYS_THERE) entry[field] ??= null;
  // An entry with no time would take the file's, and look fresh.
  const checked = Math.max(checkedAt ?? 0, advancesCheckedAt({ merges }) ? at : 0);
  entry.checked_at = checked;
  const later = merges.filter((merge) => merge.at > checked).map((merge) => [merge.key, merge.at]);
  if (later.length > 0) entry[NEWER] = Object.fromEntries(later);
  else delete entry[NEWER];
}
