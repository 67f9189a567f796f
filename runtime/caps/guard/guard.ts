import type { Sighting } from "../../agents/sightings.ts";
import type { Account } from "../accounts/registry.ts";

/** Why work may not start, or has to stop. */
export interface Hold {
  readonly reason: "spend-cap" | "stale-health" | "unreadable-rules" | "unmeasurable";
  readonly windows: readonly string[];
  /** When the hold is due to end by itself, which is when the last of its windows clears, as ISO 8601, if that is known. */
  readonly resetAt: string | null;
  /** For people, with the remedy. */
  readonly message: string;
}

export interface JobWatch {
  /** Variables for the job. */
  readonly env?: NodeJS.ProcessEnv;
  /** Takes a reading that the job has reported. */
  see(sighting: Sighting): void;
  /** Says that the agent's first response came without a share. */
  unreported(): void;
  /** Ends the watch, once the job's last readings are stored. */
  close(): Promise<void>;
}

/** What the park loop asks about the account that it spends. */
export interface Guard {
  /** Null lets work start. Work that has been `held` needs a release, not just the lack of a refusal. */
  admit(work?: { readonly held?: boolean }): Promise<Hold | null>;
  /** Watches the job that was just admitted, and calls back at most once, if it has to stop. */
  watchJob(onStop: (hold: Hold) => void): JobWatch;
  /** Calls back when a hold may have ended. Returns the function that unsubscribes. */
  onChange?(listener: () => void): () => void;
  /** Starts on a new reading, if one is due, and does not wait for it. */
  refresh?(): void;
  /** The registered account, whose login the job is given. */
  readonly account?: Account | undefined;
  /** What `admit` would say, with no refresh and no probe used up. */
  peek?(work?: { readonly held?: boolean }): Hold | null;
  /** If a fresh reading shows a window exhausted: when the last such window resets. */
  exhaustion?(): { readonly resetAtMs: number | null } | null;
}

export interface CapPollResult {
  readonly capped: boolean;
  readonly windows?: readonly string[] | null;
  /** ISO 8601. */
  readonly resetAt?: string | null;
}

export type CapPoll = () => CapPollResult | null | undefined | Promise<CapPollResult | null | undefined>;

/** A guard that knows only what `capPoll` says. A poll that throws stops nothing, refuses nothing and frees nothing. */
export function pollingGuard(capPoll: CapPoll, pollMs: number, onFailure: (message: string) => void): Guard {
  const ask = async (held: boolean): Promise<Hold | null> => {
    try {
      const { capped, windows, resetAt = null } = (await capPoll()) ?? {};
      // Nothing here may throw, as that would turn a cap into a failed poll, which stops nothing.
      return capped ? { reason: "spend-cap", windows: Array.from(windows ?? []), resetAt, message: "capped" } : null;
    } catch (error) {
      const message = `capPoll failed: ${error instanceof Error ? error.message : error}`;
      onFailure(message);
      return held ? { reason: "stale-health", windows: [], resetAt: null, message } : null;
    }
  };
  return {
    admit: ({ held = false } = {}) => ask(held),
    watchJob(onStop: (hold: Hold) => void): JobWatch {
      let open = true;
      const timer = setInterval(async () => {
        const hold = await ask(false);
        if (!hold || !open) return;
        open = false;
        clearInterval(timer);
        onStop(hold);
      }, pollMs);
      const close = async (): Promise<void> => {
        open = false;
        clearInterval(timer);
      };
      return { see: () => {}, unreported: () => {}, close };
    },
  };
}
