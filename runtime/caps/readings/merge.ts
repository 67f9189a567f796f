import {
  advancesCheckedAt,
  believed,
  cappedWindows,
  mergedReset,
  mergeWindow,
  type Reading,
  type windowCapsFrom,
} from "../../../generated/ts/spend-cap.ts";
import type { Sighting } from "../../agents/sightings.ts";
import { isObject, type JsonObject } from "../../system/store/object.ts";

export type WindowCaps = ReturnType<typeof windowCapsFrom>;

/** When each window was read, for those that are newer than the entry's `checked_at`. */
const NEWER = "window_checked_at";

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

/** Merges one sighting into an account's entry of health_cache.json, in place, as the policy's tables say. */
export function mergeSighting(entry: JsonObject, sighting: Sighting, caps: WindowCaps, now: number): void {
  const at = sighting.at ?? now;
  const storedTime = (holder: JsonObject, field: string): number | null =>
    believed({ time_s: usable(holder, field, "checked_at"), now });
  const checkedAt = storedTime(entry, "checked_at");
  const newer = isObject(entry[NEWER]) ? entry[NEWER] : {};
  const merges = caps.map(({ window: { key, minutes, used_field, reset_field }, cap_pct }) => {
    const storedAt = Math.max(storedTime(newer, key) ?? 0, checkedAt ?? 0);
    const stored = { used_pct: usable(entry, used_field), reset_at: usable(entry, reset_field), at: storedAt };
    const seen = { used_pct: null, reset_at: null, ...sighting.windows.get(key), at };
    const action = mergeWindow({ source: sighting.source, seen, stored, length_s: minutes * 60, now });
    const replaced = action === "take" || action === "clear";
    const { used_pct, reset_at } = replaced ? { ...seen, reset_at: mergedReset({ seen, stored }) } : stored;
    if (replaced) Object.assign(entry, { [used_field]: used_pct, [reset_field]: reset_at });
    return { key, action, used_pct, cap_pct, at: replaced ? Math.max(at, storedAt) : storedAt };
  });
  if (merges.every(({ action }) => action === "keep" || action === "repeat")) return;
  for (const { window } of caps) {
    entry[window.used_field] ??= null;
    entry[window.reset_field] ??= null;
  }
  // An entry with no time would take the file's, and look fresh.
  const checked = Math.max(checkedAt ?? 0, advancesCheckedAt({ merges }) ? at : 0);
  entry.checked_at = checked;
  const later = merges.filter((merge) => merge.at > checked).map((merge) => [merge.key, merge.at]);
  if (later.length > 0) entry[NEWER] = Object.fromEntries(later);
  else delete entry[NEWER];
}
