/** Gathers the holds on one harness and asks the run-budget policy what they mean. Nothing here acts. */

import * as policy from "../../../generated/ts/run-budget.ts";
import { HELD } from "../../caps/jobs/fault.ts";
import { hoursAt } from "../config/calendar.ts";
import type { Harness } from "../config/config.ts";
import { costHolds, pricesDigest, takesBudget, unmeasurableHold } from "./cost.ts";
import { isOwnPark, parkInForce, scopeOf } from "./parks.ts";
import { type AccountState, type Hold, leaseOf, type Situation } from "./situation.ts";
import { fullSlots } from "./slots.ts";

export interface Overrides {
  /** An operator's start or trigger, which tries now in spite of a park. */
  readonly tryNow?: boolean;
  readonly overBudget?: boolean;
}

export interface Verdict extends policy.AdmissionResult {
  /** What decided it, for people. */
  readonly detail: string;
  readonly holds: readonly Hold[];
}

export function hoursHold({ operatingHours }: Harness, atMs: number): Hold | null {
  const hours = operatingHours && hoursAt(operatingHours, atMs);
  if (!hours || hours.open) return null;
  const detail = `outside its hours, ${operatingHours.text}`;
  return { name: "hours", reason: "outside_hours", untilMs: hours.changesAtMs, detail };
}

function quotaHold(situation: Situation, account: string | null): Hold | null {
  const park = parkInForce(situation, account);
  if (!park) return null;
  const { harness } = situation;
  const { model, account: on } = scopeOf(park);
  const whose = `${model ? `${model} ` : ""}quota${isOwnPark(park, harness) ? "" : ` of group ${harness.quotaGroup}`}`;
  const byGate = policy.refusalKind({ code: HELD, reason: park.rule, has_time: false }) === "gate";
  const cause = byGate ? "its own gate refused it" : `${whose}${on ? ` on ${on}` : ""} is exhausted`;
  const detail = `${cause} (rule ${park.rule})`;
  return { name: "quota", untilMs: park.until_at, detail, reason: park.rule ?? undefined, triesAgain: byGate };
}

function runsHold({ harness, facts }: Situation): Hold | null {
  const { runsToday } = facts.harness(harness.name);
  if (!policy.runsSpent({ runs: runsToday, max_runs: harness.maxRunsPerDay })) return null;
  const detail = `${runsToday}/${harness.maxRunsPerDay} runs today`;
  return { name: "runs", untilMs: facts.periods.day.endMs, detail, reason: "max_runs_per_day" };
}

/** Tokens with no cost in the last run hold the harness until the prices are edited. */
function unpricedHold(situation: Situation): Hold | null {
  const { config, harness, state } = situation;
  if (state.unpriced === null || state.unpriced.prices !== pricesDigest(config, harness)) return null;
  return unmeasurableHold(situation, state.unpriced.models, takesBudget(harness));
}

/** Those of these holds that neither the clock nor an override has released. */
export function standing(situation: Situation, holds: readonly (Hold | null)[], overrides: Overrides): Hold[] {
  const lease = leaseOf(situation);
  const lifted = {
    now_ms: situation.nowMs,
    try_now: overrides.tryNow ?? false,
    over_budget: Boolean(overrides.overBudget || lease?.overBudget),
    leased: lease !== null,
  };
  return holds.filter(
    (hold): hold is Hold => !!hold && !policy.released({ name: hold.name, until_ms: hold.untilMs, ...lifted }),
  );
}

export function lastToClear(holds: readonly Hold[]): Hold | null {
  const later = (last: Hold | null, hold: Hold): Hold =>
    !last || policy.clearsLater({ until_ms: hold.untilMs, other_ms: last.untilMs }) ? hold : last;
  return holds.reduce(later, null);
}

/** What keeps the harness off one account: a park, and that account's spend cap. */
export function holdsOn(situation: Situation, account: AccountState | undefined, overrides: Overrides = {}): Hold[] {
  return standing(situation, [quotaHold(situation, account?.name ?? null), account?.hold ?? null], overrides);
}

/** Nothing if any of its accounts is open to it, and else what holds the one that opens first. */
function accountHolds(situation: Situation, overrides: Overrides): Hold[] {
  const [first, ...others] = situation.accounts;
  const opensLater = (a: readonly Hold[], b: readonly Hold[]): boolean =>
    a.length > 0 &&
    (b.length === 0 || policy.clearsLater({ until_ms: lastToClear(a)?.untilMs, other_ms: lastToClear(b)?.untilMs }));
  return others
    .map((account) => holdsOn(situation, account, overrides))
    .reduce((best, holds) => (opensLater(best, holds) ? holds : best), holdsOn(situation, first, overrides));
}

/** Every hold that stands. */
export function holdsOf(situation: Situation, overrides: Overrides = {}): Hold[] {
  const holds = [
    hoursHold(situation.harness, situation.nowMs),
    ...accountHolds(situation, overrides),
    ...costHolds(situation),
    unpricedHold(situation),
    runsHold(situation),
  ];
  return standing(situation, holds, overrides);
}

/** The one check before every start. */
export function decide(situation: Situation, overrides: Overrides = {}): Verdict {
  const holds = holdsOf(situation, overrides);
  const full = fullSlots(situation);
  const one_shot = situation.harness.kind === "one-shot";
  const answer = policy.admission({ holds: holds.map(({ name }) => name), one_shot, slot: full === null });
  const deciding = holds.find(({ name }) => name === answer.hold);
  return { ...answer, detail: deciding?.detail ?? (answer.action === "queue" ? `${full} slots taken` : ""), holds };
}
