import { accountLimits, currentTime, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import type { AccountLimitsResult, Documents } from "../../../generated/ts/spend-cap.ts";
import { type Report, reachesLimit } from "../readings/merge.ts";
import { enqueue, entryAfter, HEALTH_FILE, recordSightings } from "../readings/record.ts";

/** A job that reports in a torrent costs one write this often. */
const WRITE_EVERY_MS = 50;
const UNSAVED_KEPT = 20;

/** The last few reports, and each window's highest, which a delayed line must not push out. */
function worthKeeping(reports: readonly Report[]): Report[] {
  const highest = new Map<string, Report>();
  for (const report of reports) {
    for (const [key, { used_pct }] of report.windows) {
      if (used_pct >= (highest.get(key)?.windows.get(key)?.used_pct ?? 0)) highest.set(key, report);
    }
  }
  const peaks = [...highest.values()];
  return reports.filter((report, index) => index >= reports.length - UNSAVED_KEPT || peaks.includes(report));
}

/**
 * The readings of one account that this process has and the store does not. Decisions count them at once, so no cap
 * waits for a write, a lock or room on the disk. All of a process's guards on an account share them.
 */
export class InHand {
  static readonly #all = new Map<string, InHand>();
  readonly #directory: string;
  readonly #slug: string;
  readonly #listeners = new Set<() => void>();
  #pending: Report[] = [];
  /** Being written, or left from a write that failed. */
  #unsaved: Report[] = [];
  /** The limits, read once for all the reports that one write takes. */
  #caps: AccountLimitsResult | undefined;
  #timer: NodeJS.Timeout | undefined;
  #writing = Promise.resolve();
  #isTelling = false;

  static of(directory: string, slug: string): InHand {
    const key = `${directory}\0${slug}`;
    const inHand = InHand.#all.get(key) ?? new InHand(directory, slug);
    InHand.#all.set(key, inHand);
    return inHand;
  }

  private constructor(directory: string, slug: string) {
    this.#directory = directory;
    this.#slug = slug;
  }

  /** The folder's documents as they will be once everything in hand is stored. */
  documents(): Documents {
    const entry = entryAfter(this.#directory, this.#slug, [...this.#unsaved, ...this.#pending]);
    return openDocuments(this.#directory, entry && { [HEALTH_FILE]: JSON.stringify({ [this.#slug]: entry }) });
  }

  /** Calls back as soon as a report reaches a limit, and else before it is written. Returns the function that unsubscribes. */
  onReading(listener: () => void): () => void {
    const own = (): void => listener();
    this.#listeners.add(own);
    return () => void this.#listeners.delete(own);
  }

  add(report: Report, onFailure: (error: Error) => void): void {
    const now = currentTime();
    enqueue(this.#pending, { ...report, at: report.at ?? now });
    this.#caps ??= accountLimits(this.#slug, this.#directory);
    if (reachesLimit(report, this.#caps, now)) this.#tell();
    this.#timer ??= setTimeout(() => void this.store(onFailure), WRITE_EVERY_MS);
  }

  /** Stores what has been added, and what could not be stored before. It never rejects. */
  store(onFailure: (error: Error) => void): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#caps = undefined;
    // An earlier write may be stuck on the lock, and a limit may have changed since these were added.
    if (this.#pending.length > 0) this.#tell();
    this.#writing = this.#writing.then(async () => {
      this.#unsaved = this.#unsaved.concat(this.#pending.splice(0));
      try {
        await recordSightings(this.#directory, this.#slug, this.#unsaved);
        this.#unsaved = [];
      } catch (error) {
        this.#unsaved = worthKeeping(this.#unsaved);
        onFailure(error as Error);
      }
    });
    return this.#writing;
  }

  /** Once for all the lines of a chunk of output, and before anything else is read or written. */
  #tell(): void {
    if (this.#isTelling) return;
    this.#isTelling = true;
    queueMicrotask(() => {
      this.#isTelling = false;
      for (const listener of [...this.#listeners]) if (this.#listeners.has(listener)) listener();
    });
  }
}
