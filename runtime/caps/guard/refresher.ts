import { refreshDue } from "../../../generated/ts/spend-cap.ts";
import type { Account } from "../accounts/registry.ts";
import { claimAttempt, readAttempts } from "../readings/attempts.ts";
import type { Report } from "../readings/merge.ts";
import { fetchSightings } from "../readings/refresh.ts";

/** Refreshes an account while work runs or waits, rationed across processes. Nothing here throws. */
export class Refresher {
  readonly #directory: string;
  readonly #onReports: (reports: readonly Report[]) => void;
  readonly #onFailure: (message: string) => void;
  #refreshing: Promise<void> | undefined;
  #refreshedAt: number | null = null;
  #cancel = new AbortController();

  constructor(
    directory: string,
    onReports: (reports: readonly Report[]) => void,
    onFailure: (message: string) => void,
  ) {
    this.#directory = directory;
    this.#onReports = onReports;
    this.#onFailure = onFailure;
  }

  /** Refreshes, unless any process has in the last `everyS` seconds. */
  refresh(account: Account, everyS: number): Promise<void> {
    this.#refreshing ??= this.#refreshIfDue(account, everyS).finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** Gives up a refresh that is under way. */
  cancel(): void {
    this.#cancel.abort();
    this.#cancel = new AbortController();
  }

  async #refreshIfDue(account: Account, everyS: number): Promise<void> {
    const { slug } = account;
    const { signal } = this.#cancel;
    const now = (): number => Date.now() / 1000;
    const due = (refreshed_at: number | null): boolean => refreshDue({ refreshed_at, poll_s: everyS, now: now() });
    if (!due(this.#refreshedAt) || !due(readAttempts(this.#directory, slug).refreshed_at)) return;
    // Where the claim cannot be stored, each process rations itself.
    const won = await claimAttempt(this.#directory, slug, (latest) =>
      due(latest.refreshed_at) ? { refreshed_at: now() } : undefined,
    ).catch(() => true);
    if (!won || signal.aborted) return;
    this.#refreshedAt = now();
    try {
      this.#onReports(await fetchSightings(account, this.#directory, signal));
    } catch {
      // What the helper said is left out, as it may hold a secret.
      if (!signal.aborted)
        this.#onFailure(`cannot refresh ${slug}; policygen usage refresh --account ${slug} says why`);
    }
  }
}
