import { nextFiring } from "../config/calendar.ts";
import type { Schedule } from "../config/config.ts";

const answers = new Map<string, { afterMs: number; nextMs: number | null }>();

/** `nextFiring`, remembered: cron arithmetic in a zone is slow, and every pass asks it of every harness. */
export function dueAfter(schedule: Schedule, afterMs: number): number | null {
  const kept = answers.get(schedule.text);
  if (kept && kept.afterMs <= afterMs && afterMs < (kept.nextMs ?? Number.POSITIVE_INFINITY)) return kept.nextMs;
  const nextMs = nextFiring(schedule, afterMs);
  answers.set(schedule.text, { afterMs, nextMs });
  return nextMs;
}
