/** Gathers the facts about one harness and asks the run-budget policy what they mean. Nothing here acts. */
import { createHash } from "node:crypto";
import * as policy from "../../../generated/ts/run-budget.ts";
import { budgetPeriod, hoursAt } from "../config/calendar.ts";
import type { Config, CostCaps, Harness } from "../config/config.ts";
import type { Facts, Micros, OpenRun, Periods } from "../ledger/facts.ts";
import type { Firing, HarnessState, Park } from "../ledger/tables.ts";
import { PERIODS, usd } from "../units.ts";
import type { HoldReason, Period } from "../views/types.ts";
import { dollars, PERIOD_WORDS } from "../words.ts";
import { fullSlots } from "./slots.ts";

export type Check = Parameters<typeof policy.released>[0]["check"];

export interface Hold {
  readonly check: Check;
  readonly untilMs: number | null;
  readonly detail: string;
  /** What a run that it stops records as its reason, such as the key of the cap that is spent. */
  readonly reason?: string;
  /** Of a cost cap: whether the cost has reached it, and gone beyond it. Neither, if it is only expected to. */
  readonly reached?: boolean;
  readonly passed?: boolean;
}

export interface Situation {
  readonly config: Config;
  readonly harness: Harness;
  readonly facts: Facts;
  readonly state: HarnessState;
  readonly host: string;
  readonly nowMs: number;
  /** What the spend cap of the harness's account says. */
  readonly account: Hold | null;
}

export interface Overrides {
  /** An operator's start or trigger, which tries now in spite of a park. */
  readonly retry?: boolean;
  readonly overBudget?: boolean;
  /** Cost of the live run that the facts do not show yet. */
  readonly unbookedMicros?: number;
}

export interface Verdict {
  readonly action: "admit" | "queue" | "refuse";
  readonly reason: string | null;
  /** What decided it, for people. */
  readonly detail: string;
  readonly holds: readonly Hold[];
}

const CAP_KEYS = { day: "dailyCostUsd", week: "weeklyCostUsd", month: "monthlyCostUsd" } as const;
const CAP_NAMES = { day: "daily_cost_usd", week: "weekly_cost_usd", month: "monthly_cost_usd" } as const;

export const capOf = (caps: CostCaps, period: Period): number | null => caps[CAP_KEYS[period]];

export const reasonOf = ({ check }: Hold): HoldReason => (check === "cost" || check === "runs" ? "budget" : check);

export function periodsAt({ budget }: Config, nowMs: number): Periods {
  const at = (period: Period): Periods[Period] => budgetPeriod(budget, period, nowMs);
  return { day: at("day"), week: at("week"), month: at("month") };
}

export function isEnabled({ harness, state: { intent } }: Situation): boolean {
  return intent?.configured === harness.enabled ? intent.enabled : harness.enabled;
}

export function hasCostCap({ budget }: Config, harness: Harness): boolean {
  return (
    harness.maxCostUsd !== null || PERIODS.some((period) => (capOf(harness, period) ?? capOf(budget, period)) !== null)
  );
}

/** Changes when an edit might price what had no price, which earns an unmeasurable harness another run. */
export function pricesDigest({ budget }: Config, { model }: Harness): string {
  return createHash("sha256")
    .update(JSON.stringify([model, ...budget.prices]))
    .digest("base64url");
}

export const ownScope = (harness: Harness): string => `harness:${harness.name}`;

/** What a quota error of this harness parks. */
export const parkScope = (harness: Harness): string =>
  harness.quotaGroup === null ? ownScope(harness) : `group:${harness.quotaGroup}`;

/** The harness's own and its group's, ended or not. */
export function parksOf({ facts, harness }: Situation): Park[] {
  return facts.parks.filter(({ scope }) => scope === ownScope(harness) || scope === parkScope(harness));
}

export function parkInForce(situation: Situation): Park | undefined {
  return parksOf(situation)
    .filter((park) => policy.lasts({ until_ms: park.until_at, now_ms: situation.nowMs }))
    .sort((a, b) => b.until_at - a.until_at)[0];
}

export function leaseOf({ state: { lease }, nowMs }: Situation): HarnessState["lease"] {
  if (!lease || policy.datedAhead({ at_ms: lease.fromMs, now_ms: nowMs })) return null;
  return policy.lasts({ until_ms: lease.untilMs, now_ms: nowMs }) ? lease : null;
}

/** When a crashed resident may start again, or null if it may now. A clock set back does not lengthen the wait. */
export function restartAt({ state: { restart }, nowMs }: Situation): number | null {
  if (!restart || nowMs < restart.atMs - restart.backoffMs) return null;
  return policy.lasts({ until_ms: restart.atMs, now_ms: nowMs }) ? restart.atMs : null;
}

export function openRunOf({ facts, harness, host }: Situation): OpenRun | undefined {
  return facts.open.find((run) => run.harness === harness.name && run.host === host);
}

/** The firing that has yet to run. One that has been admitted stays in the stored state until the next write. */
export function pendingFiring(situation: Situation): Firing | null {
  const { firing } = situation.state;
  return firing && situation.harness.kind === "one-shot" && firing.key !== openRunOf(situation)?.key ? firing : null;
}

function costHolds({ config, harness, facts, state }: Situation, unbookedMicros: number): Hold[] {
  const recent = harness.predictiveAdmission && harness.kind === "one-shot" ? state.recentMicros : [];
  const expected_usd = recent.length > 0 ? usd(Math.round(recent.reduce((a, b) => a + b) / recent.length)) : null;
  const holds: Hold[] = [];
  const check = (caps: CostCaps, spent: Micros, whose: string): void => {
    for (const period of PERIODS) {
      const cap_usd = capOf(caps, period);
      if (cap_usd === null) continue;
      const spent_usd = usd(Math.max(0, spent[period] + unbookedMicros));
      const standing = policy.costStanding({ spent_usd, cap_usd, expected_usd });
      if (standing === "left") continue;
      const expecting = standing === "spent" ? "" : `, and a run is expected to cost ${dollars(expected_usd ?? 0)}`;
      holds.push({
        check: "cost",
        untilMs: facts.periods[period].endMs,
        detail: `${dollars(spent_usd)}/${dollars(cap_usd)} ${PERIOD_WORDS[period]}${whose}${expecting}`,
        reason: CAP_NAMES[period],
        reached: standing === "spent",
        passed: policy.passedPeriodCap({ spent_usd, cap_usd }),
      });
    }
  };
  check(harness, facts.harness(harness.name).spent, "");
  check(config.budget, facts.fleetSpent, " across all harnesses");
  return holds;
}

function unmeasurableHolds({ config, harness, state: { unpriced } }: Situation): Hold[] {
  if (unpriced === null || unpriced.prices !== pricesDigest(config, harness)) return [];
  const facts = { cost_capped: hasCostCap(config, harness), unpriced_models: unpriced.models.length };
  if (!policy.unmeasurable({ ...facts, unknown_cost: harness.unknownCost })) return [];
  const tables = unpriced.models.map((model) => `[budget.prices.${JSON.stringify(model)}]`).join(" and ");
  const detail = `its last run used tokens with no cost; add ${tables}, or set unknown_cost = "allow"`;
  return [{ check: "unmeasurable", untilMs: null, detail }];
}

export function hoursHold({ operatingHours }: Harness, atMs: number): Hold | null {
  const hours = operatingHours && hoursAt(operatingHours, atMs);
  if (!hours || hours.open) return null;
  return {
    check: "hours",
    reason: "outside_hours",
    untilMs: hours.changesAtMs,
    detail: `outside its hours, ${operatingHours.text}`,
  };
}

/** Every hold that stands. */
export function holdsOf(situation: Situation, overrides: Overrides = {}): Hold[] {
  const { harness, facts, nowMs, account } = situation;
  const { runsToday } = facts.harness(harness.name);
  const park = parkInForce(situation);
  const whose = park?.scope === ownScope(harness) ? "quota" : `quota of group ${harness.quotaGroup}`;
  const candidates: (Hold | null | undefined | false)[] = [
    hoursHold(harness, nowMs),
    park && { check: "quota", untilMs: park.until_at, detail: `${whose} is exhausted (rule ${park.rule})` },
    account,
    ...costHolds(situation, overrides.unbookedMicros ?? 0),
    ...unmeasurableHolds(situation),
    policy.runsSpent({ runs: runsToday, max_runs: harness.maxRunsPerDay }) && {
      check: "runs",
      untilMs: facts.periods.day.endMs,
      detail: `${runsToday}/${harness.maxRunsPerDay} runs today`,
      reason: "max_runs_per_day",
    },
  ];
  const lease = leaseOf(situation);
  const lifted = {
    now_ms: nowMs,
    retry: overrides.retry ?? false,
    over_budget: Boolean(overrides.overBudget || lease?.overBudget),
    leased: lease !== null,
  };
  return candidates.filter(
    (hold): hold is Hold => !!hold && !policy.released({ check: hold.check, until_ms: hold.untilMs, ...lifted }),
  );
}

export function lastToClear(holds: readonly Hold[]): Hold | null {
  const later = (last: Hold | null, hold: Hold): Hold =>
    !last || policy.clearsLater({ until_ms: hold.untilMs, other_ms: last.untilMs }) ? hold : last;
  return holds.reduce(later, null);
}

/** The one check before every start. */
export function decide(situation: Situation, overrides: Overrides = {}): Verdict {
  const holds = holdsOf(situation, overrides);
  const stands = (check: Check): boolean => holds.some((hold) => hold.check === check);
  const full = fullSlots(situation);
  const { action, check, reason } = policy.admission({
    hours: stands("hours"),
    quota: stands("quota"),
    account: stands("account"),
    cost: stands("cost"),
    no_cost: stands("unmeasurable"),
    runs: stands("runs"),
    one_shot: situation.harness.kind === "one-shot",
    slot: full === null,
  });
  const detail =
    holds.find((hold) => hold.check === check)?.detail ?? (action === "queue" ? `${full} slots taken` : "");
  return { action, reason, detail, holds };
}
