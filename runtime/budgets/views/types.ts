/** What `list`, `describe`, `runs`, the page, the metrics and the MCP server show. Instants are ISO text in UTC. */
import type { Hold, harnessState } from "../../../generated/ts/run-budget.ts";
import type { HOLD_LABELS } from "../words.ts";

export type Period = "day" | "week" | "month";

export type StateWord = ReturnType<typeof harnessState>;

export type HoldLabel = (typeof HOLD_LABELS)[Hold];

export interface HoldView {
  readonly reason: HoldLabel;
  /** Null when no time is known at which it clears by itself. */
  readonly until: string | null;
  /** For people, such as "40/40 runs today". Never a provider's error text. */
  readonly detail: string;
}

export interface CostView {
  readonly spent_usd: number;
  readonly cap_usd: number | null;
  /** Null without a cap. */
  readonly left_usd: number | null;
}

export interface SlotsView {
  readonly in_flight: number;
  readonly max_concurrent: number | null;
  readonly waiting: number;
}

export type Outcome =
  | "running"
  | "success"
  | "failed"
  | "timeout"
  | "budget_exceeded"
  | "quota_parked"
  | "spend_capped"
  | "stopped"
  | "interrupted"
  | "skipped";

/** `bound` is the most that the run could have cost, booked because its cost never arrived. */
export type CostSource = "recorded" | "priced" | "bound" | "unknown";

export interface RunRecord {
  readonly id: number;
  /** The runs that continue one another share this, and `attempt` counts them from 1. */
  readonly job: string;
  readonly attempt: number;
  readonly harness: string;
  readonly host: string;
  readonly account: string | null;
  readonly trigger: string;
  readonly outcome: Outcome;
  readonly reason: string | null;
  /** How many firings a skipped record stands for; 1 otherwise. */
  readonly firings: number;
  readonly override: boolean;
  readonly started_at: string;
  readonly ended_at: string | null;
  readonly pid: number | null;
  readonly exit_code: number | null;
  readonly signal: string | null;
  readonly tokens: { input: number; output: number; cache_write: number; cache_read: number };
  readonly models: readonly string[];
  readonly cost_usd: number;
  readonly cost_source: CostSource;
}

export interface HarnessView {
  readonly name: string;
  readonly kind: "one-shot" | "resident";
  readonly state: StateWord;
  /** Why it is `stopped`: `disabled`, or how its last run or firing ended. Null in any other state. */
  readonly stopped_because: "disabled" | "never-run" | "succeeded" | "dropped" | "cut-short" | null;
  readonly enabled: boolean;
  /** The work that waits to start, in order. An `interrupted` job continues; a `catch-up` run is owed for a hold. */
  readonly pending: readonly { kind: "interrupted" | "catch-up" | "firing"; trigger: string; bodies: number }[];
  /** The NEXT column, such as "resets 15:00" or "waiting 4/4"; empty if nothing is due. */
  readonly next: string;
  readonly next_at: string | null;
  /** In admission order. */
  readonly holds: readonly HoldView[];
  /** The hold that clears last. */
  readonly held_by: HoldLabel | null;
  /** The park in force, the harness's own or its group's. */
  readonly park: { until: string; rule: string | null; group: string | null; by: string } | null;
  readonly lease: { until: string; over_budget: boolean } | null;
  /** What keeps this harness alone from working, such as a missing prompt file. */
  readonly problems: readonly string[];
  readonly runs_today: number;
  readonly max_runs_per_day: number | null;
  readonly cost: Readonly<Record<Period, CostView>>;
  readonly max_tokens: number | null;
  readonly max_cost_usd: number | null;
  readonly quota_group: string | null;
  /** The account that it runs on, or would try first, and all that it may use. */
  readonly account: string | null;
  readonly accounts: readonly string[];
  /** Whether tokens that it used today have no cost, so that `cost` is too low. */
  readonly cost_unknown: boolean;
  readonly crashes: number;
  /** The file that its runs' output is appended to. */
  readonly log: string;
  /** The process on this host. */
  readonly run: { id: number; pid: number | null; started_at: string } | null;
  readonly last_run: Pick<RunRecord, "id" | "outcome" | "reason" | "started_at"> | null;
  /** Admission decisions since the daemon started: "admitted", or the reason for a refusal. Empty with no daemon. */
  readonly decisions: Readonly<Record<string, number>>;
}

export interface BudgetReport {
  readonly now: string;
  readonly config: string;
  readonly host: string;
  readonly ledger: "sqlite" | "postgres";
  /** Null when no daemon runs here. `problem` is a refused reload, or a ledger that cannot be written. */
  readonly daemon: { pid: number; problem: string | null } | null;
  readonly periods: Readonly<Record<Period, { start: string; end: string }>>;
  /** All harnesses together. */
  readonly cost: Readonly<Record<Period, CostView>>;
  readonly slots: SlotsView;
  readonly groups: readonly (SlotsView & { name: string })[];
  readonly harnesses: readonly HarnessView[];
}

/** One harness's budget day. Days with nothing are left out, and a run is counted once it has ended. */
export interface SpendDay {
  readonly harness: string;
  /** When the day began. */
  readonly day: string;
  readonly runs: number;
  readonly cost_usd: number;
  /** Some tokens of the runs that began on this day have no cost, so `cost_usd` is too low. */
  readonly cost_unknown: boolean;
}
