import fc from "fast-check";
import { expect, test } from "vitest";
import { budgetPeriod, hoursAt, nextFiring } from "../../runtime/budgets/config/calendar.ts";
import { parseDayStart, parseHours, parseSchedule } from "../../runtime/budgets/config/time-syntax.ts";

const iso = (ms) => (ms === null ? null : `${new Date(ms).toISOString().slice(0, 16)}Z`);

test.each([
  ["23 hours", "TZ=America/Los_Angeles 00:00", "day", "2026-03-08T12:00Z", "2026-03-08T08:00Z", "2026-03-09T07:00Z"],
  ["25 hours", "TZ=America/Los_Angeles 00:00", "day", "2026-11-01T12:00Z", "2026-11-01T07:00Z", "2026-11-02T08:00Z"],
  ["skipped", "TZ=America/New_York 02:30", "day", "2026-03-08T07:00Z", "2026-03-08T07:00Z", "2026-03-09T06:30Z"],
  ["repeated", "TZ=America/New_York 01:30", "day", "2026-11-01T06:10Z", "2026-11-01T05:30Z", "2026-11-02T06:30Z"],
  ["no midnight", "TZ=America/Santiago", "day", "2026-09-06T12:00Z", "2026-09-06T04:00Z", "2026-09-07T03:00Z"],
  ["lost day", "TZ=Pacific/Apia", "day", "2011-12-30T09:00Z", "2011-12-29T10:00Z", "2011-12-30T10:00Z"],
  ["before the start", "TZ=UTC 06:00", "week", "2026-06-01T05:59Z", "2026-05-25T06:00Z", "2026-06-01T06:00Z"],
  ["before the start", "TZ=UTC 06:00", "month", "2026-03-01T05:59Z", "2026-02-01T06:00Z", "2026-03-01T06:00Z"],
  ["clock change", "TZ=Europe/London", "month", "2026-03-31T22:59Z", "2026-03-01T00:00Z", "2026-03-31T23:00Z"],
])("%s: %s, the %s at %s", (_, starts, kind, now, start, end) => {
  const { startMs, endMs } = budgetPeriod({ dayStarts: parseDayStart(starts), weekStarts: 1 }, kind, Date.parse(now));
  expect([iso(startMs), iso(endMs)]).toEqual([start, end]);
});

test("periods hold their instant and leave no gap, whichever way the clock moves", () => {
  const zones = fc.constantFrom("America/Havana", "Australia/Lord_Howe", "America/Santiago", "Europe/London");
  const instant = fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2027, 0) });
  const kinds = fc.constantFrom("day", "week", "month");
  fc.assert(
    fc.property(zones, fc.nat(1439), fc.nat(6), kinds, instant, (timeZone, minute, day, kind, now) => {
      const calendar = { dayStarts: { timeZone, minute }, weekStarts: day + 1 };
      const { startMs, endMs } = budgetPeriod(calendar, kind, now);
      expect(startMs <= now && now < endMs).toBe(true);
      expect(budgetPeriod(calendar, kind, endMs).startMs).toBe(endMs);
      expect(budgetPeriod(calendar, kind, startMs - 1).endMs).toBe(startMs);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each([
  ["TZ=Europe/London Mon-Fri 10:00-16:00", "2026-07-03T09:00Z", true, "2026-07-03T15:00Z"],
  ["TZ=Europe/London Mon-Fri 10:00-16:00", "2026-07-03T15:00Z", false, "2026-07-06T09:00Z"],
  ["TZ=UTC fri 22:00 – 06:00", "2026-07-04T05:00Z", true, "2026-07-04T06:00Z"],
  ["TZ=UTC Fri-Mon", "2026-07-03T05:00Z", true, "2026-07-07T00:00Z"],
  ["TZ=UTC 13:00-17:00, 9:00-13:00", "2026-07-03T09:30Z", true, "2026-07-03T17:00Z"],
  ["TZ=UTC Mon,Tue 09:00-10:00, Sat 12:00-13:00", "2026-07-03T09:30Z", false, "2026-07-04T12:00Z"],
  ["TZ=UTC Sat; 12:00-13:00", "2026-07-03T09:30Z", false, "2026-07-03T12:00Z"],
  ["TZ=UTC 00:00-24:00", "2026-07-03T09:30Z", true, null],
  ["TZ=America/New_York Sun 02:10-02:50", "2026-03-07T12:00Z", false, "2026-03-15T06:10Z"],
])("hours %s at %s", (text, now, open, change) => {
  const answer = hoursAt(parseHours(text), Date.parse(now));
  expect([answer.open, iso(answer.changesAtMs)]).toEqual([open, change]);
});

test.each([
  ["TZ=Asia/Tokyo 0 9 * * Mon-Fri", "2026-07-03T00:00Z", "2026-07-06T00:00Z"],
  ["CRON_TZ=UTC @daily", "2026-07-03T00:00Z", "2026-07-04T00:00Z"],
  ["TZ=UTC 5/20 * * * *", "2026-07-03T00:05Z", "2026-07-03T00:25Z"],
  ["@every 15m", "2026-07-03T00:15Z", "2026-07-03T00:30Z"],
  ["TZ=America/New_York 30 1 * * *", "2026-11-01T05:30Z", "2026-11-02T06:30Z"],
  ["TZ=America/New_York 30 1 * * *", "2026-11-01T06:10Z", "2026-11-02T06:30Z"],
  ["TZ=America/New_York */30 * * * *", "2026-11-01T05:30Z", "2026-11-01T06:00Z"],
])("the schedule %s after %s", (text, after, next) => {
  expect(iso(nextFiring(parseSchedule(text), Date.parse(after)))).toBe(next);
});

test("a time that the clock skips still fires that day", () => {
  const next = nextFiring(parseSchedule("TZ=America/New_York 30 2 * * *"), Date.parse("2026-03-08T05:00Z"));
  expect(iso(next)).toMatch(/^2026-03-08T07:/);
});
