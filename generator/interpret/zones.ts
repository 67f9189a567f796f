import { createRequire } from "node:module";
import type { MomentTimezone, MomentZone } from "moment-timezone";
import { DAY_MS, DAYS_IN_400_YEARS, epochDay } from "./temporal.ts";

// The time zone database: the one that our pinned moment-timezone holds, whatever the machine has.

/** The package lists each change of offset up to the end of this year. */
export const LAST_LISTED_YEAR = 2499;

let loaded: MomentTimezone | undefined;

/** Loaded on first use, as most policies name no zone. */
function database(): MomentTimezone {
  loaded ??= (createRequire(import.meta.url)("moment-timezone") as { tz: MomentTimezone }).tz;
  return loaded;
}

export const zoneNames = (): string[] => database().names();

/** The package ignores letter case, which a name in an input would not. */
export const isZone = (name: string): boolean => database().zone(name)?.name === name;

/** `offsets[i]` holds before `changes[i]`, and the last after them all. Both are in seconds. */
export interface ZoneHistory {
  readonly changes: readonly number[];
  readonly offsets: readonly number[];
}

const eastSeconds = (westMinutes: number): number => 0 - Math.round(westMinutes * 60);

export function historyOf(name: string): ZoneHistory {
  const { untils, offsets } = database().zone(name) as MomentZone;
  const moves = offsets.flatMap((offset, at) => (offset === offsets[at + 1] ? [] : [at]));
  return {
    changes: moves.slice(0, -1).map((at) => Math.round((untils[at] as number) / 1000)),
    offsets: moves.map((at) => eastSeconds(offsets[at] as number)),
  };
}

/** The offset at an instant, and the instants around it, from `from` and before `to`, that have it too. */
export function stretchAt(name: string, utc: number): { offset: number; from: number; to: number } {
  const zone = database().zone(name);
  if (!zone) return { offset: 0, from: -Infinity, to: Infinity };
  // The calendar, and so each zone's last rule, repeats every 400 years.
  const [cycle, end] = [DAYS_IN_400_YEARS * DAY_MS, epochDay(LAST_LISTED_YEAR + 1, 1, 1) * DAY_MS];
  const shift = Math.max(0, Math.floor((utc - end) / cycle) + 1) * cycle;
  const at = zone.untils.findIndex((until) => utc - shift < until);
  return {
    offset: eastSeconds(zone.offsets[at] as number),
    from: Math.max(zone.untils[at - 1] ?? -Infinity, shift > 0 ? end - cycle : -Infinity) + shift,
    to: Math.min(zone.untils[at] as number, end) + shift,
  };
}
