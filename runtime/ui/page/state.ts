// What the page's server sends and its client shows.
import type { BudgetReport, SpendDay } from "../../budgets/views/types.ts";
import type { AccountView } from "../../caps/view.ts";

/** Epoch seconds, and a value. */
export type Point = readonly [at: number, value: number];

export interface Series {
  readonly minutes: number;
  readonly points: readonly Point[];
}

export interface Card extends AccountView {
  /** Each window's length and past usage, by its key. */
  readonly history: Readonly<Record<string, Series>>;
  readonly refreshable: boolean;
  /** Its provider, as people call it. */
  readonly title: string | null;
}

export interface LimitsState {
  /** Epoch seconds on the policy's clock. */
  readonly now: number;
  readonly cards: readonly Card[];
  /** Faults that belong to no one card. */
  readonly problems: readonly string[];
}

export interface CapChange {
  readonly account: string;
  readonly window: string;
  /** Null clears the cap. */
  readonly pct: number | null;
}

export const SPEND_DAYS = 31;

/** `missing` is where harness.toml would be. */
export type BudgetsState =
  { readonly report: BudgetReport; readonly spend: readonly SpendDay[] } | { readonly missing: string };
