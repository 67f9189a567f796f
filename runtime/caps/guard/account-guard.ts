import { resolve } from "node:path";
import { currentTime, documentFolder, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { refreshDue } from "../../../generated/ts/spend-cap.ts";
import { STREAM_FLAGS } from "../../agents/claude/measurable.ts";
import { appendJournal, type JournalEntry } from "../../system/journal.ts";
import { after } from "../../system/timers.ts";
import type { Provider } from "../accounts/providers.ts";
import { type Account, accountEnvironment, readRegistry } from "../accounts/registry.ts";
import { type Attempts, claimAttempt, readAttempts } from "../readings/attempts.ts";
import { probes, refreshes, type Verdict, verdictOn } from "../router/verdict.ts";
import { Collector } from "./collector.ts";
import type { Guard, Hold, JobWatch } from "./guard.ts";
import { onDocumentChange } from "./watch.ts";

export const DEFAULT_POLL_MS = 60_000;
/** Tasks that start this close together share the refresh of a stale account. */
const SHARED_REFRESH_MS = 5000;

export interface GuardOptions {
  readonly pollMs?: number;
  /** The spend-cap folder; by default `$SPEND_CAP_DIR`. */
  readonly directory?: string;
  /** Whose exhaustion threshold applies to an account that is not registered. */
  readonly provider?: Provider | undefined;
  /** Gets each degradation, failed refresh and probe; by default the journal does. */
  readonly onEvent?: (entry: JournalEntry) => void;
}

/** Guards work on one account with the spend-cap policy: its caps, its readings and its probes. */
export class AccountGuard implements Guard {
  readonly #slug: string;
  readonly #directory: string;
  readonly #pollMs: number;
  readonly #provider: Provider;
  readonly #onEvent: (entry: JournalEntry) => void;
  readonly #collector: Collector;
  readonly #listeners = new Set<() => void>();
  #account: Account | undefined;
  #probing = false;
  #degraded: { readonly warning: string; readonly atMs: number } | undefined;

  /** Throws if accounts.json is broken, as nothing then says whom to bill. */
  constructor(slug: string, options: GuardOptions = {}) {
    const { onEvent = appendJournal } = options;
    this.#slug = slug;
    this.#directory = resolve(documentFolder(options.directory));
    this.#pollMs = options.pollMs ?? DEFAULT_POLL_MS;
    this.#provider = options.provider ?? "codex";
    this.#onEvent = (entry) => void onEvent({ ...entry, account: slug });
    this.#account = readRegistry(this.#directory)?.get(slug);
    this.#collector = new Collector(this.#directory, slug, this.#onEvent, () => {
      for (const listener of [...this.#listeners]) listener();
    });
  }

  get account(): Account | undefined {
    return this.#account;
  }

  environment(base: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
    return this.#account ? accountEnvironment(this.#account, base) : base;
  }

  /** The policy's whole answer, as the files stand. */
  verdict(held: boolean = false, attempts?: Attempts): Verdict {
    const account = this.#account;
    const subject = { slug: this.#slug, account, provider: account?.provider ?? this.#provider };
    const known = attempts ?? (probes(account) ? readAttempts(this.#directory, this.#slug) : undefined);
    return verdictOn(openDocuments(this.#directory), subject, held ? "held" : "new", known, currentTime());
  }

  /** What `admit` would say, with no refresh and no probe used up. */
  peek({ held = false }: { readonly held?: boolean } = {}): Hold | null {
    this.#reloadAccount();
    return this.#holdIn(this.verdict(held));
  }

  async admit({ held = false }: { readonly held?: boolean } = {}): Promise<Hold | null> {
    this.#reloadAccount();
    this.#probing = false;
    await this.#collector.flush();
    if (!held) await this.#refreshBeforeStart();
    const verdict = this.#observe(held);
    const hold = this.#holdIn(verdict);
    // Not awaited, so that a slow refresh cannot delay a release. Its reading wakes whoever waits.
    if (hold && held) this.refresh();
    return hold ?? (verdict.admit === "probe" ? this.#claimProbe(held) : null);
  }

  watchJob(onStop: (hold: Hold) => void): JobWatch {
    let open = true;
    const stop = (hold: Hold | null): void => {
      if (!hold || !open) return;
      open = false;
      onStop(hold);
    };
    let cancelDeadline: (() => void) | undefined;
    const look = (): Verdict => {
      const verdict = this.#observe(false);
      if (verdict.status.status !== "stale") cancelDeadline?.();
      stop(verdict.status.kill ? this.#holdIn(verdict) : this.#unsavedHold());
      return verdict;
    };
    const unsubscribe = this.onChange(look);
    const poll = setInterval(() => {
      look();
      this.refresh();
    }, this.#pollMs);
    // The files may have changed between the admission and now.
    const first = setImmediate(look);
    if (this.#probing) {
      cancelDeadline = after(this.verdict().bound_s * 1000, async () => {
        await this.#collector.flush();
        if (open && look().status.status === "stale") stop(await this.#backOff());
      });
    }
    const close = async (): Promise<void> => {
      open = false;
      unsubscribe();
      clearInterval(poll);
      clearImmediate(first);
      cancelDeadline?.();
      await this.#collector.flush();
    };
    return { see: (sighting) => this.#collector.add(sighting), unreported: () => {}, close };
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    const unwatch = onDocumentChange(this.#directory, listener);
    return () => {
      this.#listeners.delete(listener);
      unwatch();
    };
  }

  refresh(): void {
    if (refreshes(this.#account)) void this.#collector.refresh(this.#account, this.#pollMs);
  }

  exhaustion(): { readonly resetAtMs: number | null } | null {
    const { out_of_quota, quota_reset_at } = this.verdict();
    return out_of_quota ? { resetAtMs: quota_reset_at === null ? null : quota_reset_at * 1000 } : null;
  }

  /** Ends a refresh that is under way, so that this process can exit. */
  close(): void {
    this.#collector.cancel();
  }

  /** Waiting work stays bound to its account if that is removed, or the file breaks. */
  #reloadAccount(): void {
    try {
      this.#account = readRegistry(this.#directory)?.get(this.#slug) ?? this.#account;
    } catch {
      // `doctor` names the fault.
    }
  }

  /** The verdict, with a degraded status reported once a poll. */
  #observe(held: boolean): Verdict {
    const verdict = this.verdict(held);
    const { status, warning } = verdict.status;
    const last = this.#degraded;
    if (warning === null) this.#degraded = undefined;
    else if (warning !== last?.warning || this.#pollHasPassed(last.atMs / 1000, Date.now() / 1000)) {
      this.#degraded = { warning, atMs: Date.now() };
      this.#onEvent({ kind: "cap.degraded", status, message: warning });
    }
    return verdict;
  }

  #pollHasPassed(since: number | null, now: number): boolean {
    return refreshDue({ refreshed_at: since, poll_s: this.#pollMs / 1000, now });
  }

  /** Also for a reading that is fresh but older than a poll: a string of short jobs would otherwise never refresh. */
  async #refreshBeforeStart(): Promise<void> {
    if (!refreshes(this.#account)) return;
    const { capping, needs_reading, checked_at } = this.verdict();
    if (needs_reading) await this.#collector.refresh(this.#account, Math.min(this.#pollMs, SHARED_REFRESH_MS));
    else if (capping && this.#pollHasPassed(checked_at, currentTime()))
      await this.#collector.refresh(this.#account, this.#pollMs);
  }

  async #claimProbe(held: boolean): Promise<Hold | null> {
    let hold: Hold | null = null;
    try {
      this.#probing = await claimAttempt(this.#directory, this.#slug, (latest) => {
        const verdict = this.verdict(held, latest);
        hold = this.#holdIn(verdict);
        return verdict.admit === "probe" ? { probed_at: currentTime(), backoff_s: verdict.backoff_s } : undefined;
      });
    } catch (error) {
      return { reason: "stale-health", windows: [], resetAt: null, message: (error as Error).message };
    }
    if (this.#probing)
      this.#onEvent({ kind: "probe.started", message: `running this job to take a reading of ${this.#slug}` });
    return hold;
  }

  async #backOff(): Promise<Hold> {
    await claimAttempt(this.#directory, this.#slug, (latest) => ({
      probed_at: currentTime(),
      backoff_s: this.verdict(true, latest).next_backoff_s,
    })).catch((error: Error) => this.#onEvent({ kind: "reading.failed", message: error.message }));
    return this.#describe("unmeasurable", this.verdict(true));
  }

  #unsavedHold(): Hold | null {
    const windows = this.#collector.unsavedBreaches();
    const message = `${this.#slug} has reached its cap on ${windows.join(", ")}, in a reading that could not be stored`;
    return windows.length > 0 ? { reason: "spend-cap", windows, resetAt: null, message } : null;
  }

  #holdIn(verdict: Verdict): Hold | null {
    const { admit } = verdict;
    return admit === "start" || admit === "probe" ? this.#unsavedHold() : this.#describe(admit, verdict);
  }

  #describe(reason: Hold["reason"], { held, held_description, held_until }: Verdict): Hold {
    const slug = this.#slug;
    const messages = {
      "spend-cap": `${slug} is ${held_description}`,
      "stale-health": `${slug} has a cap and no fresh reading`,
      "unreadable-rules": "a rules file is broken, so no held work is released",
      unmeasurable: `${slug} is unmeasurable: its probe gave no reading; have the job print Claude Code's events (${STREAM_FLAGS}), or give the account a refresh command`,
    };
    return { reason, windows: held, resetAt: held_until, message: messages[reason] };
  }
}

export function accountGuard(slug: string, options: GuardOptions = {}): AccountGuard {
  return new AccountGuard(slug, options);
}
