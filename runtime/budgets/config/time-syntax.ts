/** How day starts, operating hours and schedules are written. */
import { CronPattern } from "croner";
import { SECOND_MS } from "../../system/duration.ts";
import { isTimeZone, machineTimeZone } from "../../system/zones.ts";
import { nextFiring } from "./calendar.ts";
import type { DayStart, Hours, Schedule } from "./config.ts";
import { BadValue } from "./table.ts";
import { checkedDurationMs } from "./values.ts";

const DAY_MINUTES = 24 * 60;
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

function splitZone(text: string): { timeZone: string; rest: string } {
  const [, timeZone, rest = ""] = /^(?:CRON_)?TZ=(\S*)\s*(.*)$/is.exec(text) ?? [];
  if (timeZone === undefined) return { timeZone: machineTimeZone(), rest: text };
  if (isTimeZone(timeZone)) return { timeZone, rest };
  throw new BadValue(`"${timeZone}" is not a time zone; use an IANA name, as in TZ=Europe/London`);
}

function parseClock(text: string, latest: number): number {
  const [, hour, minute] = /^(\d{1,2}):([0-5]\d)(?::00)?$/.exec(text) ?? [];
  const minutes = Number(hour) * 60 + Number(minute);
  if (minutes <= latest) return minutes;
  throw new BadValue(`"${text}" is not a time on the 24-hour clock, such as 09:30`);
}

/** 1 is Monday. */
export function parseWeekday(text: string): number {
  const weekday = WEEKDAYS.findIndex((name) => text.length >= 3 && name.startsWith(text.toLowerCase())) + 1;
  if (weekday > 0) return weekday;
  throw new BadValue(`"${text}" is not a day of the week, such as Mon`);
}

export function parseDayStart(text: string): DayStart {
  const { timeZone, rest } = splitZone(text);
  return { timeZone, minute: parseClock(rest || "00:00", DAY_MINUTES - 1) };
}

function parseDays(text: string): number[] {
  const [first = "", last = first, extra] = text.split("-");
  if (extra !== undefined) throw new BadValue(`"${text}" is not a range of days, such as Mon-Fri`);
  const from = parseWeekday(first);
  return Array.from({ length: ((parseWeekday(last) - from + 7) % 7) + 1 }, (_, step) => ((from - 1 + step) % 7) + 1);
}

function parseRange(text: string): { from: number; to: number } {
  const [first = "", last, extra] = text.split("-");
  if (last === undefined || extra !== undefined) throw new BadValue(`"${text}" is not a range such as 09:00-17:00`);
  const [from, to] = [parseClock(first, DAY_MINUTES - 1), parseClock(last, DAY_MINUTES)];
  if (from === to) throw new BadValue(`"${text}" starts when it ends; the whole day is 00:00-24:00`);
  return { from, to: to < from ? to + DAY_MINUTES : to };
}

/** Such as "TZ=Europe/London Mon-Fri 09:00-12:00,13:00-17:00; Sat 22:00-02:00". */
export function parseHours(text: string): Hours {
  const { timeZone, rest } = splitZone(text);
  const words = rest
    .replace(/\s+/g, " ")
    .replace(/ ?[-–] ?/g, "-")
    .split(/[ ,]+|(;)/);
  // A clause is days, then times. It ends at a semicolon or where days follow times.
  let clause: { days: number[]; ranges: { from: number; to: number }[] } = { days: [], ranges: [] };
  const clauses = [clause];
  for (const word of words.filter(Boolean)) {
    const isRange = /^\d/.test(word);
    if (word === ";" || (!isRange && clause.ranges.length > 0)) {
      if (word !== ";" && clause.days.length === 0) throw new BadValue('days come first, as in "Mon-Fri 09:00-17:00"');
      clause = { days: [], ranges: [] };
      clauses.push(clause);
    }
    if (isRange) clause.ranges.push(parseRange(word));
    else if (word !== ";") clause.days.push(...parseDays(word));
  }
  const windows = clauses
    .filter(({ days, ranges }) => days.length + ranges.length > 0)
    .flatMap(({ days, ranges }) =>
      (days.length > 0 ? [...new Set(days)] : parseDays("Mon-Sun")).flatMap((weekday) =>
        (ranges.length > 0 ? ranges : [{ from: 0, to: DAY_MINUTES }]).map((range) => ({ weekday, ...range })),
      ),
    );
  if (windows.length === 0) throw new BadValue('expected days and times, such as "Mon-Fri 09:00-17:00"');
  return { text, timeZone, windows };
}

export function parseSchedule(text: string): Schedule {
  const { timeZone, rest } = splitZone(text);
  const interval = /^@every\s+(\S.*)$/i.exec(rest)?.[1];
  if (interval) return { text, kind: "every", intervalMs: checkedDurationMs(interval, SECOND_MS) };
  try {
    new CronPattern(rest, timeZone, { mode: "5-or-6-parts", sloppyRanges: true });
  } catch (error) {
    const cause = (error as Error).message.replace(/^CronPattern: /, "");
    throw new BadValue(`"${rest}" is not a cron schedule such as "0 9 * * Mon-Fri" (${cause})`);
  }
  const schedule = { text, kind: "cron", pattern: rest, timeZone } as const;
  if (nextFiring(schedule, 0) === null) throw new BadValue(`"${rest}" never fires`);
  return schedule;
}
