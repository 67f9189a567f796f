import * as policy from "../../../generated/ts/run-budget.ts";
import type { Failure, Mark } from "../../agents/meter/meter.ts";

/** More than any rule needs, so that a flood of errors costs nothing. */
const ERRORS_KEPT = 100;

/** Follows the model outcomes of a live process, to tell when it is stuck on an empty quota. */
export class QuotaWatch {
  /** The quota error that calls for a park, unless a call has succeeded since. */
  stuck: Failure | null = null;
  /** Whether the last model outcome was a quota error. */
  get refused(): boolean {
    return this.#last !== null;
  }
  #last: Failure | null = null;
  #errorTimes: number[] = [];

  note(mark: Mark, nowMs: number): void {
    if (mark.kind === "success") {
      [this.#last, this.stuck, this.#errorTimes] = [null, null, []];
      return;
    }
    const { rule, resetAtMs, model, retrying } = mark;
    if (mark.class !== "quota") {
      if (!retrying && !this.stuck) this.#last = null;
      return;
    }
    const recent = this.#errorTimes.filter((at) => policy.countsTowardStuck({ age_ms: Math.max(0, nowMs - at) }));
    const action = policy.quotaError({
      retry_notice: retrying,
      reset_in_ms: resetAtMs === null ? null : Math.max(0, resetAtMs - nowMs),
      errors: recent.length + 1,
    });
    if (action === "ignore") return;
    this.#errorTimes = [...recent, nowMs].slice(-ERRORS_KEPT);
    // Agents report one refusal several times, and not always with its reset or its model.
    const known = this.#last;
    this.#last = {
      kind: "quota",
      rule,
      resetAtMs: resetAtMs ?? known?.resetAtMs ?? null,
      model: model ?? known?.model ?? null,
      own: true,
    };
    if (action === "park" || this.stuck) this.stuck = this.#last;
  }
}
