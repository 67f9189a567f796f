/** Tells the operator of each condition once, for `run` and the daemon alike. Nothing here waits or throws. */
import { nearCap, quietUntil } from "../../../generated/ts/run-budget.ts";
import { currentTime, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { stateFolder } from "../../system/paths.ts";
import { standingOf } from "../view.ts";
import { deliver, readCommand } from "./command.ts";
import { Episodes } from "./episodes.ts";
import type { Notice } from "./notice.ts";

/** Who a notice is about. */
export type Subject = Pick<Notice, "account" | "harness" | "job" | "command">;

/** A job that the provider has not refused within this time is at work. */
export const ANSWERED_MS = 10_000;

/** The guard's events that mean that it cannot do all of its job, with the class of each. */
const GUARD_FAULTS: ReadonlyMap<string, string> = new Map([
  ["cap.degraded", "reading"],
  ["refresh.failed", "refresh:failed"],
  ["reading.failed", "reading:unsaved"],
]);

/** An account where there is one, as all of its jobs share its login and its quota. */
const payerOf = ({ account, harness }: Subject): Subject => (account ? { account } : { harness });
const keyOf = (what: string, { account, harness }: Subject): string =>
  JSON.stringify([what, account ?? null, harness ?? null]);

export class Notifier {
  readonly #episodes: Episodes;
  readonly #now: () => number;

  constructor(folder: string = stateFolder(), now: () => number = Date.now) {
    this.#episodes = new Episodes(folder);
    this.#now = now;
  }

  /** Whether a command is set. It is read each time, so that a daemon needs no reload. */
  get isOn(): boolean {
    return this.#command() !== undefined;
  }

  /**
   * Tells of a condition, unless any process has done so already. `what` and `about` say which one it is.
   * It is told again if it still stands after `untilMs`, or after the policy's quiet time.
   */
  raise(what: string, about: Subject, notice: Notice, untilMs: Notice["untilMs"] = notice.untilMs): void {
    this.#send({ ...about, ...notice }, () => {
      const now_ms = this.#now();
      const until_ms = untilMs ? Math.ceil(untilMs) : null;
      return this.#episodes.begin(keyOf(what, about), now_ms, quietUntil({ now_ms, until_ms }));
    });
  }

  /** Ends a condition. With a `cause`, the operator is told that work goes on. */
  settle(what: string, about: Subject, cause?: string): void {
    this.#send(
      { event: "resumed", ...about, cause: cause ?? "" },
      () => this.#episodes.end(keyOf(what, about)) && !!cause,
    );
  }

  /** Tells of an account that is at or near a cap, by its last reading. */
  lookAt(account: string, directory?: string): void {
    if (!this.isOn) return;
    try {
      const { state, clears_at, usage } = standingOf(openDocuments(directory), account, false, currentTime());
      const breached = usage.filter((window) => window.breached).map(({ key }) => key);
      if (state === "capped") {
        const untilMs = clears_at === null ? null : Date.parse(clears_at);
        this.raise("spend-cap", { account }, { event: "capped", cause: `spend-cap:${breached.join("+")}`, untilMs });
      }
      for (const { key, used_pct, released_pct, reset_at } of state === "clear" ? usage : []) {
        if (used_pct === null || released_pct === null || !isNear(used_pct, released_pct)) continue;
        const figures = `${Math.floor(used_pct)}% used, stops at ${released_pct}%`;
        const notice = { cause: `spend-cap:${key}`, figures, untilMs: reset_at && reset_at * 1000 };
        this.raise(`near ${key} ${released_pct}`, { account }, { event: "near-cap", ...notice });
      }
    } catch {
      // The guard reports a file that cannot be read.
    }
  }

  /** Takes any of a guard's events. */
  onGuardEvent({
    kind,
    account,
    status,
    awaits_probe,
  }: {
    readonly kind: string;
    readonly [field: string]: unknown;
  }): void {
    const fault = GUARD_FAULTS.get(kind);
    if (!fault || awaits_probe || typeof account !== "string") return;
    const cause = typeof status === "string" ? `${fault}:${status}` : fault;
    this.raise(cause, { account }, { event: "degraded", cause });
  }

  /** A job has been admitted, so no cap holds its account. One that has moved there goes on for another. */
  started({ account }: Subject, moved: boolean): void {
    if (!account) return;
    this.settle("spend-cap", { account }, "spend-cap");
    if (moved) this.raise("moved", { account }, { event: "resumed", cause: "moved" }, this.#now());
  }

  parked(subject: Subject, cause: string, untilMs: number | null): void {
    this.raise("quota", payerOf(subject), { event: "parked", cause, untilMs });
  }

  /** The provider has let a job work: its login is good, and the park that it waited for is over. */
  answered(subject: Subject, hadWaited: boolean): void {
    this.settle("login", payerOf(subject));
    if (hadWaited) this.settle("quota", payerOf(subject), "quota");
  }

  /** A login or a provider fails many jobs at once, which is one event. Any other failure is the job's own. */
  failed(subject: Subject, cause: string): void {
    const [kind] = cause.split(":");
    if (kind === "auth") this.raise("login", payerOf(subject), { event: "login-expired", cause });
    else if (kind === "transport")
      this.raise(kind, payerOf(subject), { event: "failed", ...subject, cause }, this.#now());
    else this.#send({ event: "failed", ...subject, cause }, () => true);
  }

  #command(): string | undefined {
    try {
      return readCommand();
    } catch {
      // `doctor` names the fault.
      return undefined;
    }
  }

  #send(notice: Notice, isDue: () => boolean): void {
    const command = this.#command();
    try {
      if (command === undefined || !isDue()) return;
      deliver(command, notice, "ignore")
        .on("error", () => {})
        .unref();
    } catch {
      // A machine that cannot start the command still has its jobs to guard.
    }
  }
}

const toMillionths = (amount: number): number => Math.round(Math.min(amount, 1e9) * 1e6) / 1e6;

export const isNear = (used: number, allowed: number): boolean =>
  nearCap({ used: toMillionths(used), allowed: toMillionths(allowed) });
