// How usage and time are put into words, in the terminal and on the page alike.
import type { Task } from "../../caps/jobs/tasks.ts";
import type { AccountView, Standing, WindowView } from "../../caps/view.ts";
import { dayAndTimeText } from "../../system/instant.ts";
import type { HeldHarness } from "./harnesses.ts";

/** Usage is cut down and what remains is rounded up, so a window never looks as if it were at a cap that it is short of. */
export const usedText = (pct: number): string => `${Math.floor(pct * 10 + 1e-7) / 10}%`;
export const leftText = (pct: number): string => `${Math.ceil(pct * 10 - 1e-7) / 10}%`;

export const capText = (pct: number, paced: boolean = false): string => `stop at ${pct}% left${paced ? ", paced" : ""}`;

/** "88% · stop at 10% left". */
export function valueLabel({ used_pct, cap_pct, paced }: WindowView): string {
  const used = used_pct === null ? "no reading" : usedText(used_pct);
  return cap_pct === null ? used : `${used} · ${capText(cap_pct, paced)}`;
}

/** The windows worth a row: those that the account has, and those that it has a cap on. */
export function shownWindows(view: AccountView): WindowView[] {
  return view.usage.filter((window) => window.used_pct !== null || window.cap_pct !== null);
}

export const epochOf = (iso: string): number => Date.parse(iso) / 1000;

/** The two largest units: "3d 4h", "12m". */
export function spanText(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const pair = (large: string, small: number, unit: string): string => (small ? `${large} ${small}${unit}` : large);
  if (hours >= 24) return pair(`${Math.floor(hours / 24)}d`, hours % 24, "h");
  if (hours > 0) return pair(`${hours}h`, minutes % 60, "m");
  return minutes > 0 ? `${minutes}m` : `${Math.floor(seconds)}s`;
}

export function relativeText(atS: number, nowS: number): string {
  return atS > nowS ? `in ${spanText(atS - nowS)}` : `${spanText(nowS - atS)} ago`;
}

export const whenText = (atS: number, nowS: number): string => `${relativeText(atS, nowS)} (${dayAndTimeText(atS)})`;

/** When a capped account is free again by itself. */
export function clearsText({ clears_at }: Standing, nowS: number): string {
  return clears_at === null ? "no reset time is known" : `clears ${whenText(epochOf(clears_at), nowS)}`;
}

/** "using 1.2% an hour; reaches its cap in 5h (…)", or empty text where no rate is known. */
export function rateText(window: WindowView, nowS: number): string {
  const { rate_pct_per_hour: rate, cap_reached_at: at, released_pct, breached, paced } = window;
  const released = paced && released_pct !== null ? [`${usedText(released_pct)} released so far`] : [];
  if (!rate) return released.join("");
  const limit = paced ? "that share" : "its cap";
  const outlook =
    at === null
      ? `stays short of ${limit}`
      : at > nowS
        ? `reaches ${limit} ${whenText(at, nowS)}`
        : `has reached ${limit} by now`;
  const forecast = released_pct === null || breached ? [] : [`at that rate it ${outlook}`];
  return [...released, `using ${Number(rate.toPrecision(2))}% an hour`, ...forecast].join("; ");
}

const HOLD_WORDS = new Map([
  ["spend-cap", "at its cap"],
  ["stale-health", "needs a fresh reading"],
  ["unreadable-rules", "a rules file is broken"],
  ["unmeasurable", "its usage cannot be measured"],
  ["rate-limit", "rate-limited by the provider"],
]);

/** "waiting for 12m: at its cap (7d)". */
export function taskText(task: Task, nowS: number): string {
  const state = `${task.state} for ${spanText(Math.max(0, nowS - epochOf(task.since)))}`;
  if (task.state !== "waiting" || task.reason === null) return state;
  const windows = task.windows.length > 0 ? ` (${task.windows.join(", ")})` : "";
  const until = task.reset_at === null ? "" : `, reset ${relativeText(epochOf(task.reset_at), nowS)}`;
  return `${state}: ${HOLD_WORDS.get(task.reason) ?? task.reason}${windows}${until}`;
}

export const heldText = ({ until }: HeldHarness, nowS: number): string =>
  `held${until === null ? "" : `, and is released ${whenText(epochOf(until), nowS)}`}`;

export const countText = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
