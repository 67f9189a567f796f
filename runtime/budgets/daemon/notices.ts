/** What the operator is told of the harnesses: from the daemon's events, and from what each pass sees. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { ANSWERED_MS, isNear, Notifier, type Subject } from "../../caps/notify/notifier.ts";
import { holdsOf } from "../admission/admission.ts";
import { type CapStanding, capStandings } from "../admission/cost.ts";
import type { Situation } from "../admission/situation.ts";
import type { Config } from "../config/config.ts";
import { causeOfRun } from "../report/harness-jobs.ts";
import type { Outcome } from "../views/types.ts";
import { dollars, PERIOD_WORDS } from "../words.ts";
import type { LifecycleEvent } from "./events.ts";

/** The fields that the events of interest have, where they apply. */
interface Fields extends LifecycleEvent {
  readonly account?: string | null;
  readonly group?: string | null;
  readonly job?: string;
  readonly outcome?: Outcome;
  readonly reason?: string | null;
  readonly rule?: string | null;
  readonly until?: string;
  readonly code?: number | null;
  readonly signal?: string | null;
  readonly continues?: boolean;
  readonly moved?: boolean;
  readonly override?: boolean;
}

/** The events that mean that the daemon cannot do all of its job, with the cause of each. */
const FAULTS: ReadonlyMap<string, string> = new Map([
  ["ledger.lost", "ledger:lost"],
  ["config.refused", "config:refused"],
  ["run.unpriced", "cost:unmeasurable"],
]);
const MENDED: ReadonlyMap<string, string> = new Map([
  ["ledger.back", "ledger:lost"],
  ["config.reloaded", "config:refused"],
]);

export class Notices {
  readonly #notifier: Notifier;
  readonly #config: () => Config;
  /** The harnesses that a park has held since they last worked. */
  readonly #waited = new Set<string>();
  readonly #unanswered = new Map<string, NodeJS.Timeout>();
  /** Each harness's last failure, which is why a resident is given up. */
  readonly #causes = new Map<string, string>();

  constructor(folder: string, now: () => number, config: () => Config) {
    this.#notifier = new Notifier(folder, now);
    this.#config = config;
  }

  onEvent(event: Fields): void {
    const [notifier, { kind, harness, account, job }] = [this.#notifier, event];
    const [fault, mended] = [FAULTS.get(kind), MENDED.get(kind)];
    if (fault) notifier.raise(fault, { harness }, { event: "degraded", cause: fault });
    else if (mended) notifier.settle(mended, {});
    else if (harness === undefined) notifier.onGuardEvent(event);
    else if (kind === "run.started") this.#onStart(harness, event);
    else if (kind === "run.continued") notifier.started({ account }, event.moved ?? false);
    else if (kind === "run.ended") this.#onEnd(harness, event);
    else if (kind === "harness.failed")
      notifier.failed({ harness, account, job }, this.#causes.get(harness) ?? "gave_up");
    else if (kind === "quota.parked" && event.fault === "quota") {
      const cause = event.rule ? `quota:${event.rule}` : "quota";
      this.#waited.add(harness);
      notifier.parked(this.#payer(harness, account), cause, Date.parse(event.until ?? ""));
    }
  }

  /** Tells of the caps that are reached, or nearly. */
  observe(situations: readonly Situation[]): void {
    if (!this.#notifier.isOn) return;
    const accounts = new Set(situations.flatMap(({ accounts }) => accounts.map(({ name }) => name)));
    for (const account of accounts) this.#notifier.lookAt(account);
    for (const [index, situation] of situations.entries()) {
      const [harness, caps, holds] = [situation.harness.name, capStandings(situation), holdsOf(situation)];
      for (const cap of caps) if (!cap.shared || index === 0) this.#lookAtCap(cap, cap.shared ? {} : { harness });
      if (holds.some(({ name }) => name === "quota")) this.#waited.add(harness);
      // A run that is expected to pass a cap is refused before that cap is reached.
      const isSpent = caps.some((cap) => policy.overrun(cap) !== "none");
      const hold = holds.find(({ name }) => name === "runs" || (name === "cost" && !isSpent));
      if (!hold) continue;
      const notice = {
        cause: `budget:${hold.reason ?? "max_runs_per_day"}`,
        figures: hold.detail,
        untilMs: hold.untilMs,
      };
      this.#notifier.raise("budget", { harness }, { event: "capped", ...notice });
    }
  }

  #lookAtCap(cap: CapStanding, about: Subject): void {
    const { key, period, shared, endMs, spent_usd, cap_usd } = cap;
    if (!isNear(spent_usd, cap_usd)) return;
    const figures = `${dollars(spent_usd)}/${dollars(cap_usd)} ${PERIOD_WORDS[period]}${shared ? " across all harnesses" : ""}`;
    const notice = { cause: `budget:${key}`, figures, untilMs: endMs };
    if (policy.overrun(cap) !== "none") this.#notifier.raise("budget", about, { event: "capped", ...notice });
    else this.#notifier.raise(`near ${key} ${cap_usd} ${endMs}`, about, { event: "near-cap", ...notice });
  }

  /** With no account, a group's members share a quota, and the first of them stands for all. */
  #payer(harness: string, account: string | null | undefined): Subject {
    const { harnesses } = this.#config();
    const group = harnesses.get(harness)?.quotaGroup;
    const first = group ? [...harnesses.values()].find(({ quotaGroup }) => quotaGroup === group) : undefined;
    return { account, harness: first?.name ?? harness };
  }

  #onStart(harness: string, { account, override }: Fields): void {
    this.#notifier.started({ account }, false);
    for (const about of override ? [] : [{ harness }, {}]) this.#notifier.settle("budget", about, "budget");
    this.#unanswered.set(harness, setTimeout(() => this.#onAnswer(harness, account), ANSWERED_MS).unref());
  }

  #onAnswer(harness: string, account: string | null | undefined): void {
    this.#notifier.answered({ harness, account }, false);
    if (this.#waited.delete(harness)) this.#notifier.answered(this.#payer(harness, account), true);
  }

  #onEnd(
    harness: string,
    { account, job, outcome, reason = null, code = null, signal = null, continues }: Fields,
  ): void {
    clearTimeout(this.#unanswered.get(harness));
    if (outcome === "success") this.#onAnswer(harness, account);
    const cause = outcome && causeOfRun({ outcome, reason, code, signal });
    if (!cause || continues || outcome === "stopped") return;
    // A resident that crashes is restarted, and has failed only when it is given up.
    const isRestarted = outcome === "failed" && this.#config().harnesses.get(harness)?.kind === "resident";
    if (isRestarted) this.#causes.set(harness, cause);
    else this.#notifier.failed({ harness, account, job }, cause);
  }
}
