/** Cost beside its caps: what is booked, what this host has metered beyond that, and what is reserved. */
import { createHash } from "node:crypto";
import * as policy from "../../../generated/ts/run-budget.ts";
import { outlineOf } from "../config/command.ts";
import type { Config, CostCaps, Harness } from "../config/config.ts";
import { PERIODS, usd } from "../units.ts";
import type { Period } from "../views/types.ts";
import { dollars, PERIOD_WORDS } from "../words.ts";
import { type Hold, periodsAt, type Situation } from "./situation.ts";

const CAP_KEYS = { day: "dailyCostUsd", week: "weeklyCostUsd", month: "monthlyCostUsd" } as const;
const CAP_NAMES = { day: "daily_cost_usd", week: "weekly_cost_usd", month: "monthly_cost_usd" } as const;

export const capOf = (caps: CostCaps, period: Period): number | null => caps[CAP_KEYS[period]];

export const hasPeriodCap = (caps: CostCaps): boolean => PERIODS.some((period) => capOf(caps, period) !== null);

export const hasCostCap = ({ budget }: Config, harness: Harness): boolean =>
  harness.maxCostUsd !== null || hasPeriodCap(harness) || hasPeriodCap(budget);

/** Whether its agent can be given a budget of its own. */
export function takesBudget(harness: Harness): boolean {
  const { agent, command } = outlineOf(harness);
  return agent?.withBudget?.(command, 1) !== undefined;
}

/** Changes when an edit might price what had no price, which earns an unmeasurable harness another run. */
export function pricesDigest({ budget }: Config, { model }: Harness): string {
  return createHash("sha256")
    .update(JSON.stringify([model, ...budget.prices]))
    .digest("base64url");
}

/** One period's cap on a harness, its own or the shared one. */
export interface CapStanding {
  /** Its key in harness.toml. */
  readonly key: string;
  readonly period: Period;
  readonly shared: boolean;
  readonly endMs: number;
  readonly cap_usd: number;
  readonly spent_usd: number;
  /** Set aside for other runs. */
  readonly reserved_usd: number;
}

/** What the facts do not show, for one harness or (null) for all. */
function outstanding(
  { facts, live, harness, host }: Situation,
  name: string | null,
): { unbooked: number; reserved: number } {
  const sums = { unbooked: 0, reserved: 0 };
  const add = (of: string, isHere: boolean, unbooked: number, reserved: number): void => {
    if (name !== null && of !== name) return;
    sums.unbooked += unbooked;
    if (!isHere || of !== harness.name) sums.reserved += Math.max(0, reserved);
  };
  for (const run of facts.open) {
    const metered = live.get(run.id);
    const reserved = metered?.reservedMicros ?? run.reserved_micros - run.cost_micros;
    add(run.harness, run.host === host, metered ? metered.micros - run.cost_micros : 0, reserved);
  }
  for (const [id, run] of live) if (id > facts.lastId) add(run.harness, true, run.micros, run.reservedMicros);
  return sums;
}

export function capStandings(situation: Situation): CapStanding[] {
  const { config, harness, facts, nowMs } = situation;
  const periods = periodsAt(config, nowMs);
  const standings: CapStanding[] = [];
  for (const shared of [false, true]) {
    const caps = shared ? config.budget : harness;
    if (!hasPeriodCap(caps)) continue;
    const booked = shared ? facts.fleetSpent : facts.harness(harness.name).spent;
    const { unbooked, reserved } = outstanding(situation, shared ? null : harness.name);
    for (const period of PERIODS) {
      const cap_usd = capOf(caps, period);
      if (cap_usd === null) continue;
      // While the ledger is away a new period may begin, in which only what is unbooked can count.
      const isCurrent = policy.lasts({ until_ms: facts.periods[period].endMs, now_ms: nowMs });
      const spent_usd = usd(Math.max(0, (isCurrent ? booked[period] : 0) + unbooked));
      const { endMs } = periods[period];
      standings.push({
        key: CAP_NAMES[period],
        period,
        shared,
        endMs,
        cap_usd,
        spent_usd,
        reserved_usd: usd(reserved),
      });
    }
  }
  return standings;
}

/** What others have reserved holds up no harness that has never been seen to spend. */
function maySpend({ harness, state, live }: Situation): boolean {
  const spends = [...live.values()].some((run) => run.harness === harness.name && run.micros > 0);
  return harness.agent !== null || state.recentMicros.length > 0 || spends;
}

/** For each cap, its hold or null. */
export function costHolds(situation: Situation): (Hold | null)[] {
  const { harness, state } = situation;
  const recent = harness.predictiveAdmission && harness.kind === "one-shot" ? state.recentMicros : [];
  const expected_usd = recent.length > 0 ? usd(Math.round(recent.reduce((a, b) => a + b) / recent.length)) : null;
  return capStandings(situation).map((cap): Hold | null => {
    const { key: reason, cap_usd, spent_usd } = cap;
    const reserved_usd = cap.reserved_usd > 0 && maySpend(situation) ? cap.reserved_usd : 0;
    const standing = policy.costStanding({ spent_usd, reserved_usd, cap_usd, expected_usd });
    if (standing === "left") return null;
    const figures = `${dollars(spent_usd)}/${dollars(cap_usd)} ${PERIOD_WORDS[cap.period]}${cap.shared ? " across all harnesses" : ""}`;
    if (standing === "reserved") {
      const overrun = policy.overrun({ spent_usd: spent_usd + reserved_usd, cap_usd });
      const detail = `${figures}, and runs in flight have reserved the rest`;
      return { name: "reserved", untilMs: null, detail, reason, overrun };
    }
    const expecting = standing === "spent" ? "" : `, and a run is expected to cost ${dollars(expected_usd ?? 0)}`;
    const overrun = policy.overrun({ spent_usd, cap_usd });
    return { name: "cost", untilMs: cap.endMs, detail: `${figures}${expecting}`, reason, overrun };
  });
}

export const priceTables = (models: readonly string[]): string =>
  models.map((model) => `[budget.prices.${JSON.stringify(model)}]`).join(" and ");

/** The hold for tokens of these models, which have no cost. `bounded` says that the agent has a budget of its own. */
export function unmeasurableHold(
  { config, harness }: Situation,
  models: readonly string[],
  bounded: boolean,
): Hold | null {
  const facts = { cost_capped: hasCostCap(config, harness), unpriced_models: models.length, bounded };
  if (!policy.unmeasurable({ ...facts, unknown_cost: harness.unknownCost })) return null;
  const detail = `it uses tokens that have no cost; add ${priceTables(models)}, or set unknown_cost = "allow"`;
  return { name: "unmeasurable", untilMs: null, detail, reason: "unmeasurable" };
}
