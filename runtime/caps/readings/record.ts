import type { Stats } from "node:fs";
import { join } from "node:path";
import { accountLimits, currentTime } from "../../../generated/ts/spend-cap.node.ts";
import type { AccountLimitsResult } from "../../../generated/ts/spend-cap.ts";
import { readText } from "../../system/store/file.ts";
import { isObject, type JsonObject, objectAt } from "../../system/store/object.ts";
import { parseObject, withoutBom } from "../../system/store/read.ts";
import { updateCache } from "./cache.ts";
import { appendHistory } from "./history.ts";
import { mergeReport, type Report } from "./merge.ts";

export const HEALTH_FILE = "health_cache.json";

/** Gives the account's new entry, or nothing if the sightings change nothing. */
function merged(
  health: JsonObject,
  stats: Stats | undefined,
  slug: string,
  sightings: readonly Report[],
  caps: AccountLimitsResult,
): JsonObject | undefined {
  const stored = Object.hasOwn(health, slug) ? health[slug] : undefined;
  const entry = isObject(stored) ? { ...stored } : {};
  if (isObject(stored)) stamp(entry, stats);
  const before = JSON.stringify(entry);
  const now = currentTime();
  for (const sighting of sightings) mergeReport(entry, sighting, caps, now);
  return JSON.stringify(entry) === before ? undefined : entry;
}

/** An entry with no time is as old as the file, so it keeps the old time when the file is rewritten. */
function stamp(entry: JsonObject, stats: Stats | undefined): void {
  if (stats) entry.checked_at ??= Math.floor(stats.mtimeMs / 1000);
}

function stampAll(health: JsonObject, stats: Stats | undefined): void {
  for (const entry of Object.values(health)) if (isObject(entry)) stamp(entry, stats);
}

export function forgetReading(directory: string, slug: string): Promise<void> {
  return updateCache(join(directory, HEALTH_FILE), (health, stats) => {
    if (!Object.hasOwn(health, slug)) return;
    delete health[slug];
    stampAll(health, stats);
  });
}

/** The entry that recording these would leave, or nothing if they would change nothing. It takes no lock. */
export function entryAfter(directory: string, slug: string, sightings: readonly Report[]): JsonObject | undefined {
  if (sightings.length === 0) return undefined;
  const path = join(directory, HEALTH_FILE);
  let [health, stats]: [JsonObject, Stats | undefined] = [{}, undefined];
  try {
    const old = readText(path);
    if (old) [health, stats] = [parseObject(path, withoutBom(old.text)), old.stats];
  } catch {
    // A write starts a broken file afresh.
  }
  return merged(health, stats, slug, sightings, accountLimits(slug, directory));
}

/** Merges sightings, oldest first, into the account's stored reading. */
export async function recordSightings(directory: string, slug: string, sightings: readonly Report[]): Promise<void> {
  if (!entryAfter(directory, slug, sightings)) return;
  const path = join(directory, HEALTH_FILE);
  const caps = accountLimits(slug, directory);
  const entry = await updateCache(path, (health, stats) => {
    const next = merged(health, stats, slug, sightings, caps);
    if (!next) return undefined;
    stampAll(health, stats);
    const draft = objectAt(health, slug);
    for (const field of Object.keys(draft)) if (!Object.hasOwn(next, field)) delete draft[field];
    return Object.assign(draft, next);
  });
  if (entry) await appendHistory(directory, slug, entry, sightings.at(-1)?.at ?? currentTime());
}

/** Whether `next` says all that `last` did: it is later, from the same job, and no lower in any window. */
function supersedes(next: Report, last: Report): boolean {
  if (last.source !== "timed" || next.source !== "timed" || last.beganAt !== next.beganAt) return false;
  const now = currentTime();
  const [lastAt, nextAt] = [last.at ?? now, next.at ?? now];
  if (lastAt > nextAt || nextAt > now) return false;
  return [...last.windows].every(([key, { used_pct, reset_at }]) => {
    const window = next.windows.get(key);
    return window !== undefined && window.used_pct >= used_pct && window.reset_at === reset_at;
  });
}

/** Adds a sighting to those that wait to be recorded. In a torrent of events, most make the last one needless. */
export function enqueue(pending: Report[], next: Report): void {
  const last = pending.at(-1);
  if (last && supersedes(next, last)) pending.pop();
  pending.push(next);
}
