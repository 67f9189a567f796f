import { DAY_MS } from "../system/duration.ts";

const two = (n: number): string => String(n).padStart(2, "0");

export const PERIOD_WORDS = { day: "today", week: "this week", month: "this month" } as const;

/** Cents, and any further places that are not zero: "$20.00", "$0.0045". */
export const dollars = (amount: number): string => `$${amount.toFixed(6).replace(/0{1,4}$/, "")}`;

/** An instant on this machine's clock: "15:00" within a day of now, and else "2026-09-22 15:00". */
export function clockText(ms: number, nowMs: number): string {
  const date = new Date(ms);
  const time = `${two(date.getHours())}:${two(date.getMinutes())}`;
  if (Math.abs(ms - nowMs) < DAY_MS) return time;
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
