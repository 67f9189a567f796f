import type { Stats } from "node:fs";
import { join } from "node:path";
import { currentTime, windowCaps } from "../../../generated/ts/spend-cap.node.ts";
import type { Sighting } from "../../agents/sightings.ts";
import { readText } from "../../system/store/file.ts";
import { isObject, type JsonObject, objectAt } from "../../system/store/object.ts";
import { parseObject, withoutBom } from "../../system/store/read.ts";
import { updateCache } from "./cache.ts";
import { appendHistory } from "./history.ts";
import { mergeSighting, type WindowCaps } from "./merge.ts";

export const HEALTH_FILE = "health_cache.json";

/** Gives the account's new entry, or nothing if the sightings change nothing. */
function merged(
  health: JsonObject,
  stats: Stats | undefined,
  slug: string,
  sightings: readonly Sighting[],
  caps: WindowCaps,
): JsonObject | undefined {
  const stored = Object.hasOwn(health, slug) ? health[slug] : undefined;
  const entry = isObject(stored) ? { ...stored } : {};
  if (isObject(stored)) stamp(entry, stats);
  const before = JSON.stringify(entry);
  const now = currentTime();
  for (const sighting of sightings) mergeSighting(entry, sighting, caps, now);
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

/** Merges sightings, oldest first, into the account's stored reading. */
export async function recordSightings(directory: string, slug: string, sightings: readonly Sighting[]): Promise<void> {
  if (sightings.length === 0) return;
  const path = join(directory, HEALTH_FILE);
  const caps = windowCaps(slug, directory);
  try {
    const old = readText(path);
    if (old && !merged(parseObject(path, withoutBom(old.text)), old.stats, slug, sightings, caps)) return;
  } catch {
    // That was only a short cut past the lock. The write deals with a broken file.
  }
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

/** Adds a sighting to those that wait to be recorded. In a torrent of dated events, each overwrites the last, so that is dropped now. */
export function enqueue(pending: Sighting[], next: Sighting): void {
  const last = pending.at(-1);
  if (last?.source === "timed" && next.source === "timed") {
    const now = currentTime();
    const [lastAt, nextAt] = [last.at ?? now, next.at ?? now];
    if (lastAt <= nextAt && nextAt <= now && [...last.windows.keys()].every((key) => next.windows.has(key)))
      pending.pop();
  }
  pending.push(next);
}
