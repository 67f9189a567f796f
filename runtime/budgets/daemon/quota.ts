import * as policy from "../../../generated/ts/run-budget.ts";
import type { Mark } from "../../agents/meter/meter.ts";
import { parkInForce, parkScope, parksOf, type Situation } from "../admission/admission.ts";
import type { Writer } from "../ledger/writer.ts";
import { iso } from "../units.ts";
import { clockText } from "../words.ts";
import type { Events } from "./events.ts";

/** All that is kept of a quota error. */
export interface QuotaError {
  readonly rule: string | null;
  readonly resetAtMs: number | null;
}

/** More than any rule needs, so that a flood of errors costs nothing. */
const ERRORS_KEPT = 100;

/** Follows the model outcomes of one run. */
export class QuotaWatch {
  /** The last model outcome, if that was a quota error. */
  last: QuotaError | null = null;
  /** Whether the errors since the last success call for a park. */
  stuck = false;
  succeeded = false;
  #errorTimes: number[] = [];

  note(mark: Mark, nowMs: number): void {
    if (mark.kind === "success") {
      this.last = null;
      this.stuck = false;
      this.succeeded = true;
      this.#errorTimes = [];
      return;
    }
    if (mark.class !== "quota") {
      if (!mark.retrying && !this.stuck) this.last = null;
      return;
    }
    const recent = this.#errorTimes.filter((at) => policy.countsTowardStuck({ age_ms: Math.max(0, nowMs - at) }));
    const action = policy.quotaError({
      retry_notice: mark.retrying,
      reset_in_ms: mark.resetAtMs === null ? null : Math.max(0, mark.resetAtMs - nowMs),
      errors: recent.length + 1,
    });
    if (action === "ignore") return;
    this.#errorTimes = [...recent, nowMs].slice(-ERRORS_KEPT);
    // Agents report one refusal several times, and not always with its reset.
    if (mark.resetAtMs !== null || !this.last?.resetAtMs) this.last = { rule: mark.rule, resetAtMs: mark.resetAtMs };
    this.stuck ||= action === "park";
  }
}

/** Parks the harness or its group, and gives the function that announces it. `afresh` starts the backoff over. */
export async function park(
  situation: Situation,
  writer: Writer,
  { rule, resetAtMs }: QuotaError,
  afresh: boolean,
): Promise<(events: Events) => void> {
  const { harness, nowMs } = situation;
  const scope = parkScope(harness);
  const before = parksOf(situation).find((row) => row.scope === scope);
  const previous_ms = afresh && !parkInForce(situation) ? null : (before?.backoff_ms ?? null);
  const limits = { first_ms: harness.quotaBackoffMs, max_ms: harness.quotaBackoffMaxMs };
  const backoff_ms = policy.nextBackoff({ previous_ms, ...limits });
  const parked_until_ms = before?.until_at ?? null;
  const { until_ms, backs_off } = policy.park({ now_ms: nowMs, reset_ms: resetAtMs, parked_until_ms, backoff_ms });
  if (until_ms === parked_until_ms) return () => {};
  await writer.park({
    scope,
    until_at: until_ms,
    rule,
    harness: harness.name,
    backoff_ms: backs_off ? backoff_ms : previous_ms,
  });
  const fields = { harness: harness.name, group: harness.quotaGroup, rule, until: iso(until_ms) };
  const who = harness.quotaGroup === null ? "" : ` with group ${harness.quotaGroup}`;
  return (events) =>
    events.emit("quota.parked", `parked${who} until ${clockText(until_ms, nowMs)} (rule ${rule})`, fields);
}

/** The provider answers again, so the next park starts from the first backoff. A park in force is left alone. */
export async function resetBackoff(situation: Situation, writer: Writer): Promise<undefined> {
  if (!parkInForce(situation)) for (const ended of parksOf(situation)) await writer.forgetPark(ended);
}
