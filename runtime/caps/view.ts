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
  /** When the last breached window resets. */
  readonly clears_at: string | null;
  readonly warning: string | null;
  readonly freshness: "fresh" | "old" | "future" | "missing" | "invalid";
  /** Epoch seconds of the reading. */
  readonly checked_at: number | null;
  readonly usage: readonly WindowView[];
  readonly tasks: readonly Task[];
}
