import type { Hold } from "../../generated/ts/run-budget.ts";

/** What reports, events and metrics call each hold. */
export const HOLD_LABELS = {
  hours: "hours",
  quota: "quota",
  account: "account",
  cost: "budget",
  unmeasurable: "unmeasurable",
  runs: "budget",
  reserved: "budget",
} as const satisfies Record<Hold, string>;

export const two = (n: number): string => String(n).padStart(2, "0");

export const PERIOD_WORDS = { day: "today", week: "this week", month: "this month" } as const;

/** Cents, as "$20.00". Less than a cent keeps its places, as "$0.0045". */
export const dollars = (amount: number): string =>
  `$${amount > 0 && amount < 0.01 ? amount.toFixed(6).replace(/0+$/, "") : amount.toFixed(2)}`;

/** An instant on this machine's clock: "15:00" today, and else "2026-09-22 15:00". */
export function clockText(ms: number, nowMs: number): string {
  const date = new Date(ms);
  const time = `${two(date.getHours())}:${two(date.getMinutes())}`;
  if (date.toDateString() === new Date(nowMs).toDateString()) return time;
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())} ${time}`;
}

export function unknownHarness(name: string, known: Iterable<string>): Error {
  const names = [...known];
  const shown =
    names.length > 10
      ? "policygen list shows them"
      : `there ${names.length === 1 ? "is" : "are"} ${names.join(", ") || "none"}`;
  return new Error(`no harness is named ${JSON.stringify(name)}; ${shown}`);
}
