/** Times as people read them: "3pm (Asia/Tokyo)", "Mon 12:00am", "Jun 18th, 2026 8:41 AM". */
import { casual, type ParsedResult } from "chrono-node/en";
import { Temporal } from "temporal-polyfill";
import { HOUR_MS } from "../../system/duration.ts";
import { isTimeZone, zonedAt } from "../../system/zones.ts";

const NAMED_ZONE = /\b[A-Z][A-Za-z]{1,12}(?:\/[A-Za-z][\w+-]{1,30}){1,2}/;
/** A clock time that passed this recently is the reset that was just waited for, not tomorrow's. */
const JUST_PASSED_MS = HOUR_MS;

export interface WallTime {
  readonly atMs: number;
  /** Whether the text gave the zone. */
  readonly zoned: boolean;
}

function offsetZone(minutes: number): string {
  const clock = new Temporal.PlainTime().add({ minutes: Math.abs(minutes) }).toString({ smallestUnit: "minute" });
  return `${minutes < 0 ? "-" : "+"}${clock}`;
}

function resolve(
  parts: ParsedResult["start"],
  statesYear: boolean,
  timeZone: string,
  nowMs: number,
): number | undefined {
  const stated = (name: "hour" | "minute" | "second" | "millisecond"): number =>
    (parts.isCertain("hour") && parts.get(name)) || 0;
  const plainTime = new Temporal.PlainTime(stated("hour"), stated("minute"), stated("second"), stated("millisecond"));
  const on = (date: Temporal.PlainDate): number => date.toZonedDateTime({ timeZone, plainTime }).epochMilliseconds;
  const today = zonedAt(nowMs, timeZone).toPlainDate();

  if (parts.isCertain("day")) {
    const date = today.with({
      year: parts.get("year") ?? 1,
      month: parts.get("month") ?? 1,
      day: parts.get("day") ?? 1,
    });
    if (statesYear) return on(date);
    // The nearest such date: yesterday's date is a reset in the past, not next year's.
    const instants = [-1, 0, 1].map((years) => on(date.with({ year: today.year + years })));
    return instants.sort((a, b) => Math.abs(a - nowMs) - Math.abs(b - nowMs))[0];
  }
  if (!parts.isCertain("hour") && !parts.isCertain("weekday")) return undefined;
  for (let days = -1; days <= 7; days++) {
    const date = today.add({ days });
    if (parts.isCertain("weekday") && date.dayOfWeek % 7 !== parts.get("weekday")) continue;
    if (on(date) >= nowMs - JUST_PASSED_MS) return on(date);
  }
  return undefined;
}

/** The time at the very start of `text`, which may be in the past. */
export function readWallTime(text: string, nowMs: number, machineZone: string): WallTime | undefined {
  const name = NAMED_ZONE.exec(text)?.[0];
  const namedZone = name && isTimeZone(name) ? name : undefined;
  const phrase = text
    .replace(NAMED_ZONE, "")
    .replace(/\bmidnight\b/i, "12:00am")
    .replace(/\bnoon\b/i, "12:00pm")
    .replace(/\b([PMCE])(?:acific|ountain|entral|astern)(?: [Tt]ime)?\b/, "$1T");
  const offsetMinutes = zonedAt(nowMs, namedZone ?? machineZone).offsetNanoseconds / 6e10;
  const [found] = casual.parse(phrase, { instant: new Date(nowMs), timezone: offsetMinutes });
  if (!found || !/^(?:(?:at|on|the|about|around) )*$/i.test(phrase.slice(0, found.index))) return undefined;

  const { start } = found;
  const offset = start.isCertain("timezoneOffset") ? start.get("timezoneOffset") : null;
  const zone = namedZone ?? (offset === null ? undefined : offsetZone(offset));
  const atMs = resolve(start, start.isCertain("year"), zone ?? machineZone, nowMs);
  return atMs === undefined ? undefined : { atMs, zoned: zone !== undefined };
}
