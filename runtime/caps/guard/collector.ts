import { currentTime, windowCaps } from "../../../generated/ts/spend-cap.node.ts";
import { breached, refreshDue } from "../../../generated/ts/spend-cap.ts";
import type { Sighting } from "../../agents/sightings.ts";
import type { JournalEntry } from "../../system/journal.ts";
import type { Account } from "../accounts/registry.ts";
import { claimAttempt, readAttempts } from "../readings/attempts.ts";
import { enqueue, recordSightings } from "../readings/record.ts";
import { fetchSightings } from "../readings/refresh.ts";

/** A job that reports in a torrent costs one write this often. */
const WRITE_EVERY_MS = 50;
const UNSAVED_KEPT = 20;

/** Gets an account's readings into the store while work runs or waits. Nothing here throws: failures are reported. */
export class Collector {
  readonly #directory: string;
  readonly #slug: string;
  readonly #report: (entry: JournalEntry) => void;
  readonly #onReading: () => void;
  #pending: Sighting[] = [];
  #unsaved: Sighting[] = [];
  #timer: NodeJS.Timeout | undefined;
  #writing = Promise.resolve();
  #refreshing: Promise<void> | undefined;
  #refreshedAt: number | null = null;
  #cancel = new AbortController();

  constructor(directory: string, slug: string, report: (entry: JournalEntry) => void, onReading: () => void) {
    this.#directory = directory;
    this.#slug = slug;
    this.#report = report;
    this.#onReading = onReading;
  }

  add(sighting: Sighting): void {
    enqueue(this.#pending, sighting);
    this.#timer ??= setTimeout(() => void this.flush(), WRITE_EVERY_MS);
  }

  /** Stores what has been added, and what could not be stored before. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(async () => {
      const added = this.#pending.splice(0);
      const batch = [...this.#unsaved, ...added];
      try {
        await recordSightings(this.#directory, this.#slug, batch);
        this.#unsaved = [];
      } catch (error) {
        this.#unsaved = batch
          .slice(-UNSAVED_KEPT)
          .map((sighting) => ({ ...sighting, at: sighting.at ?? currentTime() }));
        this.#report({ kind: "reading.failed", message: (error as Error).message });
      }
      if (added.length > 0) this.#onReading();
    });
    return this.#writing;
  }

  /** The windows that are breached in readings which could not be stored. A full disk must not switch the cap off. */
  unsavedBreaches(): string[] {
    if (this.#unsaved.length === 0) return [];
    const latest = new Map(this.#unsaved.flatMap((sighting) => [...sighting.windows]));
    return windowCaps(this.#slug, this.#directory)
      .filter(({ window, cap_pct }) => breached({ used_pct: latest.get(window.key)?.used_pct ?? null, cap_pct }))
      .map(({ window }) => window.key);
  }

  /** Refreshes, unless any process has in the last `everyMs`. */
  refresh(account: Account, everyMs: number): Promise<void> {
    this.#refreshing ??= this.#refreshIfDue(account, everyMs).finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** Gives up a refresh that is under way. */
  cancel(): void {
    this.#cancel.abort();
    this.#cancel = new AbortController();
  }

  async #refreshIfDue(account: Account, everyMs: number): Promise<void> {
    const { signal } = this.#cancel;
    const now = (): number => Date.now() / 1000;
    const due = (refreshed_at: number | null): boolean =>
      refreshDue({ refreshed_at, poll_s: everyMs / 1000, now: now() });
    if (!due(this.#refreshedAt) || !due(readAttempts(this.#directory, this.#slug).refreshed_at)) return;
    // Where the claim cannot be stored, each process rations itself.
    const won = await claimAttempt(this.#directory, this.#slug, (latest) =>
      due(latest.refreshed_at) ? { refreshed_at: now() } : undefined,
    ).catch(() => true);
    if (!won || signal.aborted) return;
    this.#refreshedAt = now();
    try {
      this.#pending.push(...(await fetchSightings(account, this.#directory, signal)));
      await this.flush();
    } catch {
      // What the helper said is left out, as it may hold a secret.
      const message = `cannot refresh ${this.#slug}; policygen usage refresh --account ${this.#slug} says why`;
      if (!signal.aborted) this.#report({ kind: "refresh.failed", message });
    }
  }
}
