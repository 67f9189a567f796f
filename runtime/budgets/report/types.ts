/** What `policygen report` and the page's report show. Instants are ISO text in UTC. */

export const GROUPINGS = ["account", "harness", "model", "day"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** `stopped` is a job that a person ended, or that was told not to wait. A `lost` one's supervisor was killed. */
export const JOB_STATES = ["failed", "lost", "held", "running", "stopped", "finished"] as const;
export type JobState = (typeof JOB_STATES)[number];

export interface Usage {
  readonly tokens: { input: number; output: number; cache_write: number; cache_read: number };
  /** The cost that is known. Null if there is none and some is unknown, or if a job reported no usage at all. */
  readonly cost_usd: number | null;
  /** Some tokens have no cost, so `cost_usd` is too low. */
  readonly cost_unknown: boolean;
  /** Some cost never arrived and was booked at the most that it could be, so `cost_usd` may be too high. */
  readonly cost_bound: boolean;
}

/** One job with all of its attempts, those before the period too. */
export interface Job extends Usage {
  readonly id: string;
  /** Null for a job of `policygen run`. */
  readonly harness: string | null;
  /** The program's name and folder, for a job of `policygen run`. */
  readonly command: string | null;
  readonly cwd: string | null;
  readonly state: JobState;
  /** A class and a rule, such as `auth:login-expired`, `exit:3` or `spend-cap`. Never the job's own text. */
  readonly cause: string | null;
  /** When a held job is due to be released, if that is known. */
  readonly held_until: string | null;
  readonly started_at: string;
  /** Null while it runs or is held. For a lost job, when it was last heard of. */
  readonly ended_at: string | null;
  readonly attempts: number;
  /** In the order of first use. */
  readonly accounts: readonly string[];
  readonly models: readonly string[];
  /** Its records in the ledger, for `policygen logs`. */
  readonly runs: readonly number[];
}

/** The usage is that of the attempts in the period. */
export interface Sum extends Usage, Readonly<Record<JobState, number>> {
  readonly jobs: number;
}

export interface Group extends Sum {
  /** Null for work with no account, harness or model. A day is a date on this machine's clock. */
  readonly key: string | null;
}

export interface WindowUse {
  readonly key: string;
  /** The share used at the period's start, or at its first reading, and at the last reading. */
  readonly from_pct: number;
  readonly to_pct: number;
  /** The points used in between, across resets, by anyone. */
  readonly used_pct: number;
  readonly resets: number;
  readonly cap_pct: number | null;
}

export interface AccountUse {
  readonly account: string;
  /** As `status` shows it now. */
  readonly state: string;
  readonly windows: readonly WindowUse[];
}

/** Firings that started no job. */
export interface Skipped {
  readonly harness: string;
  readonly reason: string;
  readonly firings: number;
}

export interface JobReport {
  readonly since: string;
  readonly now: string;
  readonly by: Grouping | null;
  readonly totals: Sum;
  /** Empty without `by`. A job is counted in the group of its last attempt, and each attempt's usage in its own. */
  readonly groups: readonly Group[];
  readonly accounts: readonly AccountUse[];
  readonly skipped: readonly Skipped[];
  /** Why a part is missing, such as a ledger that cannot be read. */
  readonly problems: readonly string[];
  /** Those that ran in the period or are held now, oldest first. */
  readonly jobs: readonly Job[];
}

export interface ReportRequest {
  readonly sinceMs: number;
  readonly by?: Grouping | undefined;
  /** List only so many of the latest jobs of each state. The sums still count them all. */
  readonly latest?: number | undefined;
  /** By default the running daemon's harness.toml, or the usual one if it exists. */
  readonly configPath?: string | undefined;
}
