import { accountStandingFrom, type Documents, type Status } from "../../generated/ts/spend-cap.ts";
import type { Provider } from "./accounts/providers.ts";
import type { Task } from "./jobs/tasks.ts";
import { adviceText, heldByText } from "./words.ts";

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

/** How an account stands, by its rules and its last reading. */
export interface Standing {
  readonly status: string;
  readonly windows: readonly string[];
  readonly reset_at: string | null;
  readonly description: string;
  readonly kill: boolean;
  readonly refuse: boolean;
  readonly release: boolean;
  /** The word for people: `status`, except that an old reading at a cap is `capped`, and a used-up account `exhausted`. */
  readonly state: Status | "exhausted";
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
}

/** What `status` and the page show of an account. */
export interface AccountView extends Standing {
  readonly account: string;
  readonly provider: Provider | null;
  readonly tasks: readonly Task[];
}

/** `probes` is for an account that only its running agent can measure. */
export function standingOf(documents: Documents, slug: string, probes: boolean, nowS: number): Standing {
  const { report, shown, usage, freshness, checked_at } = accountStandingFrom(documents, slug, probes, nowS);
  // Not a spread, which would take as long as the policy does.
  return Object.assign(report, {
    state: shown.state,
    held_by: report.description || heldByText(shown),
    clears_at: shown.clears_at,
    warning: adviceText(shown.tell, slug, report.warning),
    usage,
    freshness,
    checked_at,
  });
}
