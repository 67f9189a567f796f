import type { TemporalType, TemporalUnit, Type } from "../ir/type.ts";
import { namesRead, type Suffix, type Zoned, type ZonedType, type Zoning, zonedType } from "../ir/zoned.ts";

export const SECOND_MS = 1000;
export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;
/** The last millisecond of year 9999. */
export const MAX_EPOCH_MS = 253_402_300_799_999;
const FIRST_DAY = -719_162;
export const DAYS_IN_400_YEARS = 146_097;
const MAX_DURATION_MS = 25 * DAYS_IN_400_YEARS * DAY_MS;

const RANGES: Readonly<Record<TemporalUnit, readonly [number, number]>> = {
  date: [FIRST_DAY, Math.floor(MAX_EPOCH_MS / DAY_MS)],
  time: [0, DAY_MS - 1],
  instant: [FIRST_DAY * DAY_MS, MAX_EPOCH_MS],
  duration: [-MAX_DURATION_MS, MAX_DURATION_MS],
  months: [-120_000, 120_000],
};

/** Every value that an input may have, as a plain count. */
export function temporalType(unit: TemporalUnit): TemporalType {
  const [min, max] = RANGES[unit];
  return { kind: "temporal", nullable: false, unit, min, max };
}

/** The type of an input, in a policy that names these zones. */
export function inputType(unit: TemporalUnit, zones: readonly string[]): Type {
  if (unit !== "time" && unit !== "instant") return temporalType(unit);
  const suffixes: Suffix[] = unit === "time" ? ["none", "offset", "both"] : ["none", "offset", "zone", "both"];
  return zonedType({ unit, suffixes, zones }, temporalType(unit));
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

function formatOffset(seconds: number): string {
  return seconds === 0 ? "Z" : (seconds < 0 ? "-" : "+") + formatTime(Math.abs(seconds) * 1000).replace(/:00$/, "");
}

/** A result has its offset, or failing that its zone's name. An input is spelled so that it reads back whole. */
export function formatZoned(zoning: Zoning, [wall, offset, zone]: Zoned, asInput = false): string {
  const reading = formatTemporal(zoning.unit, wall).replace("Z", "");
  if (offset !== null) return reading + formatOffset(offset) + (asInput && zone !== null ? `[${zone}]` : "");
  if (zone === null) return reading;
  // The solver may think of a name that is not read alone. It has no rules, so it stands for UTC.
  return asInput && !namesRead(zoning).includes(zone) ? `${reading}Z[${zone}]` : `${reading}@${zone}`;
}

const millis = (fraction = ""): number => Number(fraction.padEnd(3, "0").slice(0, 3));

function parseDate(text: string): number {
  const [year = 0, month = 0, day = 0] = /^(-?\d{4,9})-(\d\d)-(\d\d)$/.exec(text)?.slice(1).map(Number) ?? [];
  const days = epochDay(year, month, day);
  return formatDate(days) === text ? days : Number.NaN;
}

const CLOCK = String.raw`([01]\d|2[0-3]):([0-5]\d)`;
const NAME = String.raw`([A-Za-z][\w/+:-]*)`;
const ZONED = new RegExp(
  String.raw`^(?:([-\d]+)T)?${CLOCK}(?::([0-5]\d)(?:\.(\d+))?)?(Z|([+-])${CLOCK}(?::([0-5]\d))?)?(?:@${NAME}|\[${NAME}\])?$`,
);

const secondsOf = (hours = "0", minutes = "0", seconds = "0"): number =>
  (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds);

/** Any year and any zone name. */
export function spelledZoned(unit: Zoning["unit"], text: string): Zoned | null {
  const [whole, date, hour, minute, second, fraction, offset, sign, ...rest] = ZONED.exec(text) ?? [];
  if (!whole || (date === undefined) !== (unit === "time")) return null;
  const [hours, minutes, seconds, after, bracketed] = rest;
  const wall = (date ? parseDate(date) : 0) * DAY_MS + secondsOf(hour, minute, second) * SECOND_MS + millis(fraction);
  const east = secondsOf(hours, minutes, seconds) * (sign === "-" ? -1 : 1) + 0;
  return Number.isNaN(wall) ? null : [wall, offset ? east : null, after ?? bracketed ?? null];
}

/** A date or duration of any size, or NaN. */
export function spelledCount(unit: Exclude<TemporalUnit, Zoning["unit"]>, text: string): number {
  switch (unit) {
    case "date":
      return parseDate(text);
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

function withinRange(unit: TemporalUnit, value: number): boolean {
  const [min, max] = RANGES[unit];
  return value >= min && value <= max;
}

/** Null where an input of this type is refused. */
export function parseZoned({ zoning }: ZonedType, text: string): Zoned | null {
  const value = spelledZoned(zoning.unit, text);
  if (!value) return null;
  const [wall, offset, zone] = value;
  const isPlaced = offset !== null || zone === null || namesRead(zoning).includes(zone);
  return isPlaced && withinRange(zoning.unit, wall) ? value : null;
}

/** Null where the text is no such count. A plain time has no suffix, and a plain instant is in UTC. */
export function parseTemporal(unit: TemporalUnit, text: string): number | null {
  if (unit === "time" || unit === "instant") {
    const [wall = null, offset, zone] = spelledZoned(unit, text) ?? [];
    return offset === (unit === "time" ? null : 0) && zone === null ? wall : null;
  }
  const value = spelledCount(unit, text);
  return withinRange(unit, value) ? value + 0 : null;
}
