/** The accounts on which one task may run, and what keeps it off each. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { parseResetAt } from "../../agents/classify/instant.ts";
import type { Guard, Hold } from "../guard/guard.ts";
import { type Fault, faultText } from "./fault.ts";

/** The longest that a quota with no known reset parks a task, in polls. */
const LONGEST_BACKOFF_POLLS = 256;

/** Why a task cannot run on an account for now. */
export interface Block {
  /** Which counter a wait for it is on. */
  readonly counter: "cap" | "rate-limit" | "retry";
  readonly reason: Hold["reason"] | "rate-limit" | "retry";
  readonly windows: readonly string[];
  readonly message: string;
  /** When the limit itself ends, if that is known. */
  readonly resetAtMs: number | null;
  /** When to ask again, on the wall clock and on the steady one. */
  readonly untilMs: number;
  readonly steadyUntilMs: number;
  /** The account's guard made it, so it ends as soon as the guard lets it. */
  readonly byGuard: boolean;
}

/** The wall clock passes a laptop's sleep, and the steady one a clock that is set back. */
export const leftMs = ({ untilMs, steadyUntilMs }: Block): number =>
  Math.min(untilMs - Date.now(), steadyUntilMs - performance.now());

export class Seat {
  /** Undefined where no caps apply. */
  readonly guard: Guard | undefined;
  block: Block | null = null;
  readonly #pollMs: number;
  /** Work that has been held needs a release, not just the lack of a refusal. */
  #held = false;
  #backoffMs: number | null = null;

  constructor(guard: Guard | undefined, pollMs: number) {
    this.guard = guard;
    this.#pollMs = pollMs;
  }

  /** Asks the account, which may use up its probe. With `choosy`, one whose quota is known to be spent is passed over. */
  async admits(choosy: boolean): Promise<boolean> {
    // From before the look, so that a reset which passes during it is not taken for an old one.
    const askedMs = Date.now();
    const hold = await this.guard?.admit({ held: this.#held });
    const spent = choosy && !hold ? this.guard?.exhaustion?.() : null;
    const before = this.block;
    if (!hold) this.block = null;
    else if (before?.reason !== hold.reason || leftMs(before) <= 0) this.hold(hold, askedMs);
    if (spent?.resetAtMs) this.park({ ...spent, kind: "quota", rule: null, model: null, own: false });
    return this.block === null;
  }

  hold({ reason, windows, resetAt, message }: Hold, nowMs: number = Date.now()): void {
    this.#recheck({ reason, windows, message, resetAtMs: parseResetAt(resetAt ?? undefined), byGuard: true }, nowMs);
  }

  park(fault: Fault): void {
    const nowMs = Date.now();
    const { resetAtMs } = fault;
    const facts = { windows: [], message: faultText(fault), resetAtMs, byGuard: false };
    if (fault.kind === "gate") {
      this.#recheck({ ...facts, reason: "spend-cap" }, nowMs);
      return;
    }
    const limits = { first_ms: this.#pollMs, max_ms: this.#pollMs * LONGEST_BACKOFF_POLLS };
    const backoff_ms = policy.nextBackoff({ previous_ms: this.#backoffMs, ...limits });
    const known = { reset_ms: this.#instant(resetAtMs), parked_until_ms: null, backed_off: this.#backoffMs !== null };
    const { until_ms, backs_off } = policy.park({ now_ms: nowMs, backoff_ms, ...known });
    if (backs_off) this.#backoffMs = backoff_ms;
    this.#set({ ...facts, counter: "rate-limit", reason: "rate-limit", untilMs: until_ms });
  }

  /** Waits before a transport error is tried again. The account has refused nothing. */
  backOff(fault: Fault, waitMs: number): void {
    const facts = { counter: "retry", reason: "retry", windows: [], resetAtMs: null, byGuard: false } as const;
    this.#set({ ...facts, message: faultText(fault), untilMs: Date.now() + waitMs });
    this.#held = false;
  }

  #instant(ms: number | null): number | null {
    return ms === null ? null : Math.max(0, Math.ceil(ms));
  }

  #recheck(facts: Omit<Block, "counter" | "untilMs" | "steadyUntilMs">, nowMs: number): void {
    const untilMs = policy.recheckAt({
      now_ms: nowMs,
      reset_ms: this.#instant(facts.resetAtMs),
      poll_ms: this.#pollMs,
    });
    this.#set({ ...facts, counter: "cap", untilMs });
  }

  #set(block: Omit<Block, "steadyUntilMs">): void {
    this.#held = true;
    this.block = { ...block, steadyUntilMs: performance.now() + block.untilMs - Date.now() };
  }
}
