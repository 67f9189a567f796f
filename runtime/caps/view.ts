import type { Provider } from "./accounts/providers.ts";
import type { Task } from "./jobs/tasks.ts";

/** One window of an account, as the policy judges it. */
export interface WindowView {
  readonly key: string;
  /** Null for a window that the account lacks. */
  readonly used_pct: number | null;
  readonly left_pct: number | null;
  readonly cap_pct: number | null;
  /** Epoch seconds. */
  readonly reset_at: number | null;
  readonly breached: boolean;
  /** The allowance is released a part at a time. */
  readonly paced: boolean;
  /** The share that may be used by now: all that the cap allows, or a paced window's parts so far. */
  readonly released_pct: number | null;
  /** The average from the window's start to the reading. */
  readonly rate_pct_per_hour: number | null;
  /** When that rate reaches `released_pct`, in epoch seconds; null if the window resets or releases more first. */
  readonly cap_reached_at: number | null;
}

/** What `status` and the page show of an account. */
export interface AccountView {
  readonly account: string;
  readonly provider: Provider | null;
  readonly status: string;
  readonly windows: readonly string[];
  readonly reset_at: string | null;
  readonly description: string;
  readonly kill: boolean;
  readonly refuse: boolean;
  readonly release: boolean;
  /** The word for people: `status`, except that an old reading at a cap is `capped`, and a used-up account `exhausted`. */
  readonly state: string;
  /** What makes `state` capped or exhausted, or else empty. */
  readonly held_by: string;
  /** When the last of that ends. */
  readonly clears_at: string | null;
  /** The cause and remedy of a degraded status, unless `state` says all there is to say. */
  readonly warning: string | null;
  readonly freshness: "fresh" | "old" | "future" | "missing" | "invalid";
  /** Epoch seconds of the reading. */
  readonly checked_at: number | null;
  readonly usage: readonly WindowView[];
  readonly tasks: readonly Task[];
}
