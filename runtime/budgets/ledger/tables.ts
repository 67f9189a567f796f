import type { Generated } from "kysely";
import type { Progress } from "../../caps/jobs/progress.ts";
import type { CostSource, Outcome } from "../views/types.ts";

/** The `spend` row that totals all harnesses. No harness has an empty name. */
export const FLEET = "";

/** Times are epoch milliseconds, money is millionths of a dollar, and flags are 0 or 1. */
export interface Tables {
  /** With the instant and the budget day at which records were found that are dated far ahead. */
  ledger: { version: number; noticed_at: number | null; noticed_day: number | null };
  runs: RunsTable;
  /** Running totals of `runs`, per harness and budget day. `last_at` is the time of the latest charge. */
  spend: { harness: string; day: number; last_at: number; runs: number; cost_micros: number };
  parks: Park;
  /** `ticket` is set while a firing waits for a slot, and with `firing` and `quota_group` shows it to other hosts. */
  harnesses: {
    host: string;
    name: string;
    state: string;
    ticket: number | null;
    firing: string | null;
    quota_group: string | null;
  };
  hosts: { host: string; expires_at: number };
  /** The time up to which each schedule has been fired. */
  schedules: { key: string; fired_to: number };
  /** Webhook deliveries already taken. */
  deliveries: { key: string; received_at: number };
}

/** The reason of a run that was cut off when its daemon died. */
export const DAEMON_LOST = "daemon_lost";

export interface RunsTable {
  /** One more than the last. Two writers that decided on the same ledger collide here, and one decides again. */
  id: number;
  /** The firing's key, which also marks the run's processes. */
  key: string;
  /** The runs that continue one another share this. Null is a job of one run, known by its key. */
  job: string | null;
  /** Its place among them, from 1. */
  attempt: number;
  harness: string;
  host: string;
  account: string | null;
  trigger: string;
  outcome: Outcome;
  reason: string | null;
  firings: Generated<number>;
  override: number;
  /** Whether the run takes a concurrency slot. */
  slot: number;
  quota_group: string | null;
  started_at: number;
  ended_at: number | null;
  /** The start of its budget day. */
  day: number;
  /** The harness's admissions in the day of `counted_at`, up to and including this record. */
  runs_today: number;
  counted_at: number;
  pid: number | null;
  pid_start: string | null;
  exit_code: number | null;
  signal: string | null;
  input_tokens: Generated<number>;
  output_tokens: Generated<number>;
  cache_write_tokens: Generated<number>;
  cache_read_tokens: Generated<number>;
  /** JSON: a list of names. */
  models: Generated<string>;
  cost_micros: Generated<number>;
  /** The budget that it was given, if its cost arrives only at its end. Others cannot have it while the run is open. */
  reserved_micros: number;
  cost_source: Generated<CostSource>;
  /** JSON: a list of `Charge`. */
  charges: Generated<string>;
}

/** The part of a run's cost that was incurred on one budget day. */
export interface Charge {
  readonly day: number;
  readonly at: number;
  readonly micros: number;
}

/** A row outlives its park, to carry the backoff until a model call succeeds. */
export interface Park {
  /** What it covers; see `scopeKey`. */
  scope: string;
  until_at: number;
  /** The name of the classifier's rule: never the error's text. */
  rule: string | null;
  harness: string;
  backoff_ms: number | null;
}

/** A request to run a one-shot. */
export interface Firing {
  readonly key: string;
  readonly trigger: string;
  /** Its place in firing order. */
  readonly ticket: number;
  /** What it waits for; `release` is a run that is owed. */
  readonly waits: "admission" | "overlap" | "concurrency" | "release";
  /** An operator asked for it, so `enabled` does not matter. */
  readonly manual: boolean;
  readonly overBudget: boolean;
  /** The webhook bodies that are stored for it, oldest first. */
  readonly bodies: readonly string[];
  /** It goes on with the job in `progress`. */
  readonly continues: boolean;
}

/** A harness's job across its runs. */
export interface JobProgress extends Progress {
  /** The account that it last ran on. */
  readonly account: string | null;
  /** What its runs have used, for the per-run caps. */
  readonly tokens: number;
  readonly micros: number;
  /** How many shares of a shared cap it has used up. */
  readonly shares: number;
}

/** What one host remembers of one harness. Stored as JSON; a field that is absent takes its `INITIAL_STATE`. */
export interface HarnessState {
  /** The operator's `start` or `stop`, which stands until `enabled` is edited to differ from `configured`. */
  readonly intent: { enabled: boolean; configured: boolean } | null;
  /** The firing that is next, those behind it, and the one that is running. */
  readonly firing: Firing | null;
  readonly queue: readonly Firing[];
  readonly current: Firing | null;
  /** Webhook bodies whose firings were dropped. The next run gets them. */
  readonly unread: readonly string[];
  /** The job that is running, or that waits to continue. */
  readonly progress: JobProgress | null;
  readonly lease: { fromMs: number; untilMs: number; overBudget: boolean } | null;
  /** Why a resident is not restarted. */
  readonly rests: "give-up" | "finish" | null;
  readonly lastFailed: boolean;
  readonly crashes: number;
  readonly restart: { atMs: number; backoffMs: number } | null;
  /** Models whose tokens had no cost in the last run that used any, and a digest of the prices at that time. */
  readonly unpriced: { models: readonly string[]; prices: string } | null;
  /** The latest runs' costs, for predictive admission. */
  readonly recentMicros: readonly number[];
  /** The models that served the last run that used any. */
  readonly models: readonly string[];
}

export const INITIAL_STATE: HarnessState = {
  intent: null,
  firing: null,
  queue: [],
  current: null,
  unread: [],
  progress: null,
  lease: null,
  rests: null,
  lastFailed: false,
  crashes: 0,
  restart: null,
  unpriced: null,
  recentMicros: [],
  models: [],
};

/** The name that the one body of a firing from ledger version 2 is given. */
export const VERSION_2_BODY = "kept";

/** Reads a stored state of any version. */
export function parseState(json: string): HarnessState {
  const state = { ...INITIAL_STATE, ...JSON.parse(json) };
  if (!state.firing || state.firing.bodies) return state;
  const { hasEvent, ...firing } = state.firing;
  return { ...state, firing: { ...firing, bodies: hasEvent ? [VERSION_2_BODY] : [], continues: false } };
}

/** The state's fields for these waiting firings. */
export function waiting([firing, ...queue]: readonly Firing[]): Pick<HarnessState, "firing" | "queue"> {
  return { firing: firing ?? null, queue };
}

export const firingsIn = ({ firing, queue }: HarnessState): Firing[] => (firing ? [firing, ...queue] : []);
