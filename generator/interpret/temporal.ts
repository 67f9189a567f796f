import type { TemporalType, TemporalUnit } from "../ir/type.ts";

export const SECOND_MS = 1000;
export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;
/** The last millisecond of year 9999. */
export const MAX_EPOCH_MS = 253_402_300_799_999;
const FIRST_DAY = -719_162;
const DAYS_IN_400_YEARS = 146_097;
const MAX_DURATION_MS = 25 * DAYS_IN_400_YEARS * DAY_MS;

const RANGES: Readonly<Record<TemporalUnit, readonly [number, number]>> = {
  date: [FIRST_DAY, Math.floor(MAX_EPOCH_MS / DAY_MS)],
  time: [0, DAY_MS - 1],
  instant: [FIRST_DAY * DAY_MS, MAX_EPOCH_MS],
  duration: [-MAX_DURATION_MS, MAX_DURATION_MS],
  months: [-120_000, 120_000],
};

/** The type of an input. */
export function temporalType(unit: TemporalUnit): TemporalType {
  const [min, max] = RANGES[unit];
  return { kind: "temporal", nullable: false, unit, min, max };
}

const floorMod = (a: number, b: number): number => a - Math.floor(a / b) * b;
const pad = (value: number, width: number): string => String(value).padStart(width, "0");

// The calendar repeats every 400 years, which lets Date serve for years beyond its own range.

export function epochDay(year: number, month: number, day: number): number {
  const cycles = Math.floor(year / 400) - 5;
  return Date.UTC(year - cycles * 400, month - 1, 1) / DAY_MS + day - 1 + cycles * DAYS_IN_400_YEARS;
}

export function civil(days: number): { year: number; month: number; day: number } {
  const cycles = Math.floor(days / DAYS_IN_400_YEARS);
  const date = new Date(floorMod(days, DAYS_IN_400_YEARS) * DAY_MS);
  return { year: date.getUTCFullYear() + cycles * 400, month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

function formatDate(days: number): string {
  const { year, month, day } = civil(days);
  return `${year < 0 ? "-" : ""}${pad(Math.abs(year), 4)}-${pad(month, 2)}-${pad(day, 2)}`;
}

const formatTime = (ms: number): string => new Date(ms).toISOString().slice(11, -1).replace(".000", "");
const part = (count: number, letter: string): string => (count >= 1 ? `${Math.floor(count)}${letter}` : "");

export function formatTemporal(unit: TemporalUnit, value: number): string {
  const sign = value < 0 ? "-" : "";
  const size = Math.abs(value);
  switch (unit) {
    case "date":
      return formatDate(value);
    case "time":
      return formatTime(value);
    case "instant":
      return `${formatDate(Math.floor(value / DAY_MS))}T${formatTime(floorMod(value, DAY_MS))}Z`;
    case "months":
      return `${sign}P${part(size / 12, "Y") + part(size % 12, "M") || "0M"}`;
    case "duration": {
      const seconds =
        size % SECOND_MS ? `${((size % MINUTE_MS) / 1000).toFixed(3)}S` : part((size % MINUTE_MS) / 1000, "S");
      const clock = part((size % DAY_MS) / HOUR_MS, "H") + part((size % HOUR_MS) / MINUTE_MS, "M") + seconds;
      return size === 0 ? "PT0S" : `${sign}P${part(size / DAY_MS, "D")}${clock && `T${clock}`}`;
    }
  }
}

const millis = (fraction = ""): number => Number(fraction.padEnd(3, "0").slice(0, 3));

function parseDate(text: string): number {
  const [year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text)?.slice(1).map(Number) ?? [];
  const days = epochDay(year, month, day);
  return year > 0 && formatDate(days) === text ? days : Number.NaN;
}

/** Milliseconds from midnight UTC, which a zone can move outside the day. */
function parseClock(text: string): number {
  const match = /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d+))?(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))?$/.exec(text);
  if (!match) return Number.NaN;
  const [, hour, minute, second, fraction, sign, zoneHour = 0, zoneMinute = 0] = match;
  const offset = (Number(zoneHour) * HOUR_MS + Number(zoneMinute) * MINUTE_MS) * (sign === "-" ? -1 : 1);
  return Number(hour) * HOUR_MS + Number(minute) * MINUTE_MS + Number(second) * SECOND_MS + millis(fraction) - offset;
}

function parseUnchecked(unit: TemporalUnit, text: string): number {
  switch (unit) {
    case "date":
      return parseDate(text);
    case "time":
      return floorMod(parseClock(text), DAY_MS);
    case "instant":
      return text[10] === "T" ? parseDate(text.slice(0, 10)) * DAY_MS + parseClock(text.slice(11)) : Number.NaN;
    case "months": {
      const [whole, sign, years = 0, months = 0] = /^(-?)P(?=.)(?:(\d{1,15})Y)?(?:(\d{1,15})M)?$/.exec(text) ?? [];
      return whole ? (Number(years) * 12 + Number(months)) * (sign ? -1 : 1) : Number.NaN;
    }
    case "duration": {
      const pattern =
        /^(-?)P(?=.)(?:(\d{1,15})D)?(?:T(?=.)(?:(\d{1,15})H)?(?:(\d{1,15})M)?(?:(\d{1,15})(?:\.(\d+))?S)?)?$/;
      const [whole, sign, days = 0, hours = 0, minutes = 0, seconds = 0, fraction] = pattern.exec(text) ?? [];
      const total = ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds);
      return whole ? (total * SECOND_MS + millis(fraction)) * (sign ? -1 : 1) : Number.NaN;
    }
  }
}

export function parseTemporal(unit: TemporalUnit, text: string): number | null {
  const value = parseUnchecked(unit, text);
  const [min, max] = RANGES[unit];
  return value >= min && value <= max ? value + 0 : null;
}
