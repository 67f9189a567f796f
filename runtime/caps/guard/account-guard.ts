import { resolve } from "node:path";
import { currentTime, documentFolder } from "../../../generated/ts/spend-cap.node.ts";
import { refreshDue, unreported } from "../../../generated/ts/spend-cap.ts";
import { appendJournal, type JournalEntry } from "../../system/journal.ts";
import { after } from "../../system/timers.ts";
import type { Provider } from "../accounts/providers.ts";
import { type Account, readRegistry } from "../accounts/registry.ts";
import { withLine } from "../limits/rules.ts";
import { type Attempts, claimAttempt, readAttempts } from "../readings/attempts.ts";
import { probes, refreshes, Verdict } from "../router/verdict.ts";
import type { Guard, Hold, JobWatch } from "./guard.ts";
import { holdIn, noShareText } from "./holds.ts";
import { InHand } from "./in-hand.ts";
import { Refresher } from "./refresher.ts";
import { onDocumentChange } from "./watch.ts";

export const DEFAULT_POLL_MS = 60_000;

/** Set in a probe, to its account. A `run` inside it, as in the wrapper, is that same probe and needs no ration. */
const PROBE_VARIABLE = "POLICYGEN_PROBE";

export interface GuardOptions {
  readonly pollMs?: number;
  /** The spend-cap folder; by default `$SPEND_CAP_DIR`. */
  readonly directory?: string;
  /** Whose exhaustion threshold applies to an account that is not registered. */
  readonly provider?: Provider | undefined;
  /** Gets each degradation, failed refresh and probe; by default the journal does. It must not block. */
  readonly onEvent?: (entry: JournalEntry) => void;
}

/** Guards work on one account with the spend-cap policy: its caps, its readings and its probes. */
export class AccountGuard implements Guard {
  readonly #slug: string;
  readonly #directory: string;
  readonly #pollS: number;
  readonly #provider: Provider;
  readonly #onEvent: (entry: JournalEntry) => void;
  readonly #inHand: InHand;
  readonly #refresher: Refresher;
  #account: Account | undefined;
  #probing = false;
  #toldOfNoShare = false;
  #backingOff: Promise<unknown> | undefined;
  #degraded: { readonly notice: string; readonly at: number } | undefined;

  /** Throws if accounts.json is broken, as nothing then says whom to bill. */
  constructor(slug: string, options: GuardOptions = {}) {
    const { onEvent = appendJournal } = options;
    this.#slug = slug;
    this.#directory = resolve(documentFolder(options.directory));
    this.#pollS = (options.pollMs ?? DEFAULT_POLL_MS) / 1000;
    this.#provider = options.provider ?? "codex";
    this.#onEvent = (entry) => void onEvent({ ...entry, account: slug });
    this.#account = readRegistry(this.#directory)?.get(slug);
    this.#inHand = InHand.of(this.#directory, slug);
    this.#refresher = new Refresher(
      this.#directory,
      (reports) => {
        for (const report of reports) this.#inHand.add(report, this.#onUnsaved);
        void this.#store();
      },
      (message) => this.#onEvent({ kind: "refresh.failed", message }),
    );
  }

  get account(): Account | undefined {
    return this.#account;
  }

  /** The policy's answers, from the files and the readings that are not stored yet. */
  verdict(held: boolean = false, attempts: Attempts | undefined = this.#attempts()): Verdict {
    const account = this.#account;
    const subject = { slug: this.#slug, account, provider: account?.provider ?? this.#provider };
    return new Verdict(this.#inHand.documents(), subject, held ? "held" : "new", attempts, currentTime());
  }

  /** What `admit` would say, with no refresh and no probe used up. */
  peek({ held = false }: { readonly held?: boolean } = {}): Hold | null {
    this.#reloadAccount();
    return this.#holdIn(this.verdict(held));
  }

  async admit({ held = false }: { readonly held?: boolean } = {}): Promise<Hold | null> {
    this.#reloadAccount();
    this.#probing = false;
    void this.#store();
    await this.#backingOff;
    if (!held) await this.#refreshBeforeStart();
    const attempts = this.#attempts();
    const isInProbe = !held && attempts !== undefined && process.env[PROBE_VARIABLE] === this.#slug;
    const verdict = this.verdict(held, isInProbe ? { ...attempts, probed_at: null } : attempts);
    this.#report(verdict.notice, verdict, verdict.answer.awaits_probe);
    const hold = this.#holdIn(verdict);
    // Not awaited, so that a slow refresh cannot delay a release. Its reading wakes whoever waits.
    if (hold && held) this.refresh();
    if (hold || verdict.answer.admit !== "probe") return hold;
    this.#probing = isInProbe;
    return isInProbe ? null : this.#claimProbe(held);
  }

  watchJob(onStop: (hold: Hold) => void): JobWatch {
    const beganAt = currentTime();
    const isProbe = this.#probing;
    let open = true;
    const stop = (hold: Hold | null): void => {
      if (!hold || !open) return;
      open = false;
      onStop(hold);
    };
    let cancelDeadline: (() => void) | undefined;
    const look = (): Verdict => {
      const verdict = this.verdict();
      if (verdict.status.kill) stop(this.#holdIn(verdict));
      if (verdict.status.status !== "stale") {
        cancelDeadline?.();
        cancelDeadline = undefined;
      }
      // A probe that waits for its first reading is stale by design.
      if (open && !cancelDeadline) this.#report(verdict.status.warning, verdict);
      return verdict;
    };
    const unsubscribe = this.onChange(look);
    const poll = setInterval(() => {
      look();
      this.refresh();
    }, this.#pollS * 1000);
    // The files may have changed between the admission and now.
    const first = setImmediate(look);
    if (isProbe) {
      cancelDeadline = after(this.verdict().rules.bound_s * 1000, () => {
        if (look().status.status === "stale" && open) stop(this.#backOff("silent"));
      });
    }
    return {
      env: { [PROBE_VARIABLE]: isProbe ? this.#slug : undefined },
      see: (sighting) => this.#inHand.add({ ...sighting, beganAt }, this.#onUnsaved),
      unreported: () => {
        if (open) stop(this.#unreported(isProbe));
      },
      close: async () => {
        open = false;
        unsubscribe();
        clearInterval(poll);
        clearImmediate(first);
        cancelDeadline?.();
        await Promise.all([this.#store(), this.#backingOff]);
      },
    };
  }

  onChange(listener: () => void): () => void {
    const subscriptions = [this.#inHand.onReading(listener), onDocumentChange(this.#directory, listener)];
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
    };
  }

  refresh(): void {
    if (refreshes(this.#account)) void this.#refresher.refresh(this.#account, this.#pollS);
  }

  exhaustion(): { readonly resetAtMs: number | null } | null {
    const { exhausted, recovers_at } = this.verdict().quota;
    return exhausted.length > 0 ? { resetAtMs: recovers_at === null ? null : recovers_at * 1000 } : null;
  }

  /** Ends a refresh that is under way, so that this process can exit. */
  close(): void {
    this.#refresher.cancel();
  }

  readonly #onUnsaved = ({ message }: Error): void => this.#onEvent({ kind: "reading.failed", message });

  #store(): Promise<void> {
    return this.#inHand.store(this.#onUnsaved);
  }

  #attempts(): Attempts | undefined {
    return probes(this.#account) ? readAttempts(this.#directory, this.#slug) : undefined;
  }

  #holdIn(verdict: Verdict): Hold | null {
    return holdIn(
      this.#slug,
      verdict,
      verdict.answer.admit === "unmeasurable" ? (this.#attempts()?.probe_failure ?? null) : null,
    );
  }

  /** Waiting work stays bound to its account if that is removed, or the file breaks. */
  #reloadAccount(): void {
    try {
      this.#account = readRegistry(this.#directory)?.get(this.#slug) ?? this.#account;
    } catch {
      // `doctor` names the fault.
    }
  }

  /** Reports a degraded status, once a poll. `awaitsProbe` is for a start that waits for another job's reading. */
  #report(notice: string | null, { status: { status } }: Verdict, awaitsProbe = false): void {
    const [last, now] = [this.#degraded, Date.now() / 1000];
    if (notice === null) this.#degraded = undefined;
    else if (notice !== last?.notice || refreshDue({ refreshed_at: last.at, poll_s: this.#pollS, now })) {
      this.#degraded = { notice, at: now };
      this.#onEvent({
        kind: "cap.degraded",
        status,
        message: withLine(notice, this.#directory),
        ...(awaitsProbe && { awaits_probe: true }),
      });
    }
  }

  async #refreshBeforeStart(): Promise<void> {
    if (!refreshes(this.#account)) return;
    const everyS = this.verdict().refreshWithin(this.#pollS);
    if (everyS !== null) await this.#refresher.refresh(this.#account, everyS);
  }

  async #claimProbe(held: boolean): Promise<Hold | null> {
    let hold: Hold | null = null;
    try {
      this.#probing = await claimAttempt(this.#directory, this.#slug, (latest) => {
        const verdict = this.verdict(held, latest);
        hold = this.#holdIn(verdict);
        if (verdict.answer.admit !== "probe") return undefined;
        return { probed_at: currentTime(), backoff_s: verdict.backoff.earned_s };
      });
    } catch (error) {
      return { reason: "stale-health", windows: [], resetAt: null, message: (error as Error).message };
    }
    if (this.#probing) {
      this.#onEvent({ kind: "probe.started", message: `running this job to take a reading of ${this.#slug}` });
    }
    return hold;
  }

  #unreported(isProbe: boolean): Hold | null {
    const { status, rules } = this.verdict();
    const action = unreported({
      status: status.status,
      capping: rules.has_caps,
      is_probe: isProbe,
      refreshes: refreshes(this.#account),
    });
    if (action === "stop") return this.#backOff("no-share");
    if (action === "tell" && !this.#toldOfNoShare) {
      this.#toldOfNoShare = true;
      this.#onEvent({ kind: "cap.degraded", status: "unmeasurable", message: noShareText(this.#slug) });
    }
    return null;
  }

  /** The hold of a probe that has failed. It does not wait for the backoff to be stored. */
  #backOff(failure: NonNullable<Attempts["probe_failure"]>): Hold | null {
    const next = { probed_at: currentTime(), backoff_s: this.verdict(true).backoff.next_s, probe_failure: failure };
    this.#backingOff = claimAttempt(this.#directory, this.#slug, () => next).catch(this.#onUnsaved);
    const verdict = this.verdict(false, { refreshed_at: null, ...next });
    return holdIn(this.#slug, verdict, failure, "unmeasurable");
  }
}

export function accountGuard(slug: string, options: GuardOptions = {}): AccountGuard {
  return new AccountGuard(slug, options);
}
