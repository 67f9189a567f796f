import { type Key, malformed } from "./inputs.ts";
import { FIRST_INSTANT_MS, LAST_INSTANT_MS, MAX_DURATION_MS, MAX_MONTHS } from "./limits.ts";
import { floorDivide, modulo } from "./values.ts";

export const DAY_MS = 86_400_000;

export function digits(value: number, width: number): string {
  return String(value).padStart(width, "0");
}

/** Days since 1970-01-01. Years count from March, so that the leap day comes last. */
export function epochDay(year: number, month: number, day: number): number {
  const y = month > 2 ? year : year - 1;
  const leapDays = Math.floor(y / 4) - Math.floor(y / 100) + Math.floor(y / 400);
  return y * 365 + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 719_469;
}

/** The inverse of `epochDay`, as year * 10000 + month * 100 + day. */
export function civilDate(days: number): number {
  let year = Math.floor(days / 365.2425) + 1971;
  while (epochDay(year, 3, 1) > days) year--;
  const month = ((Math.floor((5 * (days - epochDay(year, 3, 1)) + 2) / 153) + 2) % 12) + 1;
  if (month < 3) year++;
  return year * 10_000 + month * 100 + days - epochDay(year, month, 0);
}

export function formatDate(days: number): string {
  const date = civilDate(days);
  const year = floorDivide(date, 10_000);
  const monthDay = digits(modulo(date, 10_000), 4);
  return `${year < 0 ? "-" : ""}${digits(Math.abs(year), 4)}-${monthDay.slice(0, 2)}-${monthDay.slice(2)}`;
}

export function fractionOf(ms: number): string {
  return ms % 1000 === 0 ? "" : `.${digits(ms % 1000, 3)}`;
}

export function formatTime(ms: number): string {
  const parts = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60];
  return parts.map((part) => digits(Math.floor(part), 2)).join(":") + fractionOf(ms);
}

export function formatInstant(ms: number): string {
  return `${formatDate(floorDivide(ms, DAY_MS))}T${formatTime(modulo(ms, DAY_MS))}Z`;
}

export function durationPart(size: number, unit: number, letter: string): string {
  return size < unit ? "" : `${floorDivide(size, unit)}${letter}`;
}

export function formatDuration(ms: number): string {
  const size = Math.abs(ms);
  const seconds = size % 60_000 === 0 ? "" : `${floorDivide(size % 60_000, 1000)}${fractionOf(size)}S`;
  const clock = durationPart(size % DAY_MS, 3_600_000, "H") + durationPart(size % 3_600_000, 60_000, "M") + seconds;
  return size === 0 ? "PT0S" : `${ms < 0 ? "-" : ""}P${durationPart(size, DAY_MS, "D")}${clock && `T${clock}`}`;
}

export function formatMonths(months: number): string {
  const size = Math.abs(months);
  return `${months < 0 ? "-" : ""}P${durationPart(size, 12, "Y") + durationPart(size % 12, 1, "M") || "0M"}`;
}

/** The number that two digits spell. */
export function pairAt(text: string, at: number): number {
  return text.charCodeAt(at) * 10 + text.charCodeAt(at + 1) - 528;
}

/** The date with which text starts, once a pattern has found digits there. */
export function daysAtStart(text: string): number | null {
  const year = pairAt(text, 0) * 100 + pairAt(text, 2);
  const month = pairAt(text, 5);
  const day = pairAt(text, 8);
  if (year === 0 || month === 0 || month > 12 || day === 0) return null;
  const days = epochDay(year, month, day);
  return day <= 28 || days < (month === 12 ? epochDay(year + 1, 1, 1) : epochDay(year, month + 1, 1)) ? days : null;
}

export function parseDate(text: string): number | null {
  return /^\d{4}-\d\d-\d\d$/.test(text) ? daysAtStart(text) : null;
}

export function millisOf(hours = "0", minutes = "0", seconds = "0", fraction = ""): number {
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(`${fraction}000`.slice(0, 3));
}

/** A time, or a date and time, as it was written. `offset` is in seconds east of UTC. */
export interface Zoned {
  readonly wall: number;
  readonly offset: number | null;
  readonly zone: string | null;
}

export const CLOCK_PATTERN =
  /(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)?(?:@[A-Za-z][\w/+:-]*|\[[A-Za-z][\w/+:-]*\])?$/y;

/** The seconds of hh:mm or hh:mm:ss. */
export function secondsAt(text: string, at: number): number {
  return pairAt(text, at) * 3600 + pairAt(text, at + 3) * 60 + (text[at + 5] === ":" ? pairAt(text, at + 6) : 0);
}

/** The time that stands at `start`, on a day. Without an offset it may name only one of `zones`. */
export function parseClock(text: string, start: number, days: number, zones: readonly string[]): Zoned | null {
  CLOCK_PATTERN.lastIndex = start;
  if (!CLOCK_PATTERN.test(text)) return null;
  let wall = days * DAY_MS + secondsAt(text, start) * 1000;
  let at = start + (text[start + 5] === ":" ? 8 : 5);
  if (text[at] === ".") {
    for (let place = 100; text.charCodeAt(++at) >= 48 && text.charCodeAt(at) <= 57; place = Math.floor(place / 10)) {
      wall += (text.charCodeAt(at) - 48) * place;
    }
  }
  let offset: number | null = null;
  if (text[at] === "Z") {
    offset = 0;
    at++;
  } else if (text[at] === "+" || text[at] === "-") {
    offset = text[at] === "+" ? secondsAt(text, at + 1) : 0 - secondsAt(text, at + 1);
    at += text[at + 6] === ":" ? 9 : 6;
  }
  const zone = at === text.length ? null : text.slice(at + 1, text[at] === "[" ? -1 : undefined);
  return offset !== null || zone === null || zones.includes(zone) ? { wall, offset, zone } : null;
}

export function parseZonedTime(text: string): Zoned | null {
  return parseClock(text, 0, 0, []);
}

export function parseZonedInstant(text: string, zones: readonly string[]): Zoned | null {
  const days = /^\d{4}-\d\d-\d\dT/.test(text) ? daysAtStart(text) : null;
  return days === null ? null : parseClock(text, 11, days, zones);
}

/** A Date has no offset of its own, so it is read in UTC, as its JSON would be. */
export function instantOfDate(value: unknown, key: Key): Zoned | null {
  if (!(value instanceof Date)) return null;
  const wall = value.getTime();
  if (Number.isNaN(wall)) malformed(key, "is an invalid Date");
  return wall >= FIRST_INSTANT_MS && wall <= LAST_INSTANT_MS ? { wall, offset: 0, zone: null } : null;
}

/** Only a Date at midnight UTC stands for a day. Which day any other means depends on a zone that it does not hold. */
export function dayOfDate(value: unknown, key: Key): number | null {
  const instant = instantOfDate(value, key);
  if (instant === null) return null;
  if (instant.wall % DAY_MS === 0) return instant.wall / DAY_MS;
  return malformed(key, "is a Date that is not at midnight UTC; give the day as text, such as 2026-08-06");
}

export function formatSuffix({ offset, zone }: Zoned): string {
  if (offset === null) return zone === null ? "" : `@${zone}`;
  return offset === 0 ? "Z" : (offset < 0 ? "-" : "+") + formatTime(Math.abs(offset) * 1000).replace(/:00$/, "");
}

export function formatZonedTime(time: Zoned): string {
  return formatTime(time.wall) + formatSuffix(time);
}

export function formatZonedInstant(instant: Zoned): string {
  return formatInstant(instant.wall).slice(0, -1) + formatSuffix(instant);
}

export function parseDuration(text: string): number | null {
  const pattern = /^-?P(?=.)(?:(\d{1,15})D)?(?:T(?=.)(?:(\d{1,15})H)?(?:(\d{1,15})M)?(?:(\d{1,15})(?:\.(\d+))?S)?)?$/;
  const parts = pattern.exec(text);
  if (parts === null) return null;
  const ms = Number(parts[1] ?? 0) * DAY_MS + millisOf(parts[2], parts[3], parts[4], parts[5]);
  if (ms > MAX_DURATION_MS) return null;
  return text[0] === "-" ? 0 - ms : ms;
}

export function parseMonths(text: string): number | null {
  const parts = /^-?P(?=.)(?:(\d{1,15})Y)?(?:(\d{1,15})M)?$/.exec(text);
  if (parts === null) return null;
  const months = Number(parts[1] ?? 0) * 12 + Number(parts[2] ?? 0);
  if (months > MAX_MONTHS) return null;
  return text[0] === "-" ? 0 - months : months;
}
