// What the page's server sends and its client shows.
import type { JobReport } from "../../budgets/report/types.ts";
import type { BudgetReport, RunRecord, SpendDay } from "../../budgets/views/types.ts";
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
  /** Only its agent gives a reading. */
  readonly probes: boolean;
  /** Its provider, as people call it. */
  readonly title: string | null;
}

export interface LimitsState {
  /** Epoch seconds on the policy's clock. */
  readonly now: number;
  /** The age at which a reading is stale. */
  readonly bound_s: number;
  readonly cards: readonly Card[];
  /** The files that are broken. No card repeats them. */
  readonly problems: readonly string[];
}

export interface Cap {
  /** Null for no cap. */
  readonly cap_pct: number | null;
  readonly paced: boolean;
}

export const isSameCap = (a: Cap, b: Cap): boolean => a.cap_pct === b.cap_pct && a.paced === b.paced;

/** One window's cap: as the user saw it, and as they want it. */
export interface CapChange {
  readonly window: string;
  readonly from: Cap;
  readonly to: Cap;
}

export const SPEND_DAYS = 31;

export interface Budgets {
  readonly report: BudgetReport;
  readonly spend: readonly SpendDay[];
  /** The last run of each harness that has failed. */
  readonly failures: readonly RunRecord[];
  /** The host's time zone. */
  readonly zone: string;
}

/** `missing` is where harness.toml would be. */
export type BudgetsState = Budgets | { readonly missing: string };

/** The periods that the report offers. */
export const REPORT_HOURS = [12, 24, 168, 720] as const;

/** Its `jobs` are only the latest of each state. */
export interface ReportState extends JobReport {
  /** The host's time zone. */
  readonly zone: string;
}

/** The end of a run's output. */
export interface LogState {
  readonly text: string;
}

/** The time zone of whichever side asks: the host's on the server, and the browser's in the client. */
export const localZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
