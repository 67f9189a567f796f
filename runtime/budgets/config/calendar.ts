/** Calendar arithmetic in the zones that the configuration names. Every instant is in epoch milliseconds. */
import { Cron } from "croner";
import type { Temporal } from "temporal-polyfill";
import { zonedAt } from "../../system/zones.ts";
import type { Budget, Hours, Schedule } from "./config.ts";

/** From `startMs` up to, and without, `endMs`. */
export interface Period {
  readonly startMs: number;
  readonly endMs: number;
}

export type PeriodKind = "day" | "week" | "month";

/** The first instant at which the wall clock has reached this time, so a skipped or repeated time happens once. */
function reachedAt(date: Temporal.PlainDate, minutes: number, timeZone: string): number {
  const wall = date.toPlainDateTime().add({ minutes });
  const zoned = wall.toZonedDateTime(timeZone, { disambiguation: "earlier" });
  const skipped = !zoned.toPlainDateTime().equals(wall);
  return ((skipped && zoned.getTimeZoneTransition("next")) || zoned).epochMilliseconds;
}

/** Zone arithmetic is slow and these questions are asked on every tick, so each answer is kept while it holds. */
function keptWhileValid<K extends object, A extends Period>(
  work: (key: K, nowMs: number) => A,
): (key: K, nowMs: number) => A {
  const answers = new WeakMap<K, A>();
  return (key, nowMs) => {
    const kept = answers.get(key);
    if (kept && kept.startMs <= nowMs && nowMs < kept.endMs) return kept;
    const answer = work(key, nowMs);
    answers.set(key, answer);
    return answer;
  };
}

type Calendar = Pick<Budget, "dayStarts" | "weekStarts">;

function periodsOf(
  unit: "days" | "weeks" | "months",
  firstDay: (day: Temporal.PlainDate, calendar: Calendar) => Temporal.PlainDate,
): (calendar: Calendar, nowMs: number) => Period {
  return keptWhileValid((calendar, nowMs) => {
    const { timeZone, minute } = calendar.dayStarts;
    const first = firstDay(zonedAt(nowMs, timeZone).toPlainDate(), calendar);
    const boundary = (step: number): number => reachedAt(first.add({ [unit]: step }), minute, timeZone);
    // The next one too: a clock that is set back across midnight shows yesterday's date again.
    let step = 1;
    while (boundary(step) > nowMs) step--;
    return { startMs: boundary(step), endMs: boundary(step + 1) };
  });
}

const PERIODS = {
  day: periodsOf("days", (day) => day),
  week: periodsOf("weeks", (day, { weekStarts }) => day.subtract({ days: (day.dayOfWeek - weekStarts + 7) % 7 })),
  month: periodsOf("months", (day) => day.with({ day: 1 })),
};

/** The budget day, week or month that holds `nowMs`. */
export function budgetPeriod(calendar: Calendar, kind: PeriodKind, nowMs: number): Period {
  return PERIODS[kind](calendar, nowMs);
}

/** Two weeks, as a clock change can swallow a weekly window whole. */
const LOOK_AHEAD_DAYS = 15;

const stretchAt = keptWhileValid(({ timeZone, windows }: Hours, nowMs): Period & { open: boolean } => {
  const today = zonedAt(nowMs, timeZone).toPlainDate();
  const ordered = windows.toSorted((a, b) => a.from - b.from);
  let openUntil = nowMs;
  for (let days = -1; days <= LOOK_AHEAD_DAYS; days++) {
    const date = today.add({ days });
    const { dayOfWeek } = date;
    for (const { from, to } of ordered.filter(({ weekday }) => weekday === dayOfWeek)) {
      const [opens, closes] = [reachedAt(date, from, timeZone), reachedAt(date, to, timeZone)];
      if (opens <= openUntil) openUntil = Math.max(openUntil, closes);
      else if (opens < closes) {
        const open = openUntil > nowMs;
        return { open, startMs: nowMs, endMs: open ? openUntil : opens };
      }
    }
  }
  const lastDay = reachedAt(today.add({ days: LOOK_AHEAD_DAYS }), 0, timeZone);
  return { open: true, startMs: nowMs, endMs: openUntil < lastDay ? openUntil : Number.POSITIVE_INFINITY };
});

/** Whether the hours are open, and when that next changes: null if they never close. */
export function hoursAt(hours: Hours, nowMs: number): { open: boolean; changesAtMs: number | null } {
  const { open, endMs } = stretchAt(hours, nowMs);
  return { open, changesAtMs: Number.isFinite(endMs) ? endMs : null };
}

/** The first firing after `afterMs`. Intervals count from the epoch, so that every host and every boot agrees. */
export function nextFiring(schedule: Schedule, afterMs: number): number | null {
  if (schedule.kind === "every") return (Math.floor(afterMs / schedule.intervalMs) + 1) * schedule.intervalMs;
  const cron = new Cron(schedule.pattern, { timezone: schedule.timeZone, sloppyRanges: true });
  return cron.nextRun(new Date(afterMs))?.getTime() ?? null;
}
