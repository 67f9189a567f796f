import * as policy from "../../../generated/ts/run-budget.ts";
import type { AccountHolds } from "../admission/accounts.ts";
import { holdsOf, hoursHold, lastToClear } from "../admission/admission.ts";
import { capOf } from "../admission/cost.ts";
import { isOwnPark, parkInForce } from "../admission/parks.ts";
import { harnessProblems } from "../admission/problems.ts";
import { dueAfter } from "../admission/schedule.ts";
import {
  type Hold,
  isEnabled,
  kindOfFiring,
  leaseOf,
  openRunOf,
  pendingFiring,
  restartAt,
  type Situation,
} from "../admission/situation.ts";
import { fullSlots, groupSlots } from "../admission/slots.ts";
import { hoursAt } from "../config/calendar.ts";
import type { Config, CostCaps, Harness } from "../config/config.ts";
import type { Facts, Micros } from "../ledger/facts.ts";
import { firingsIn } from "../ledger/tables.ts";
import { logPath } from "../logs/places.ts";
import { iso, isoOrNull, micros, PERIODS, usd } from "../units.ts";
import { clockText, HOLD_LABELS } from "../words.ts";
import type { BudgetReport, CostView, HarnessView, Period, SlotsView, StateWord } from "./types.ts";

export interface ReportInput extends Pick<BudgetReport, "host" | "ledger" | "daemon"> {
  readonly config: Config;
  /** The state folder. */
  readonly folder: string;
  readonly facts: Facts;
  readonly nowMs: number;
  readonly accounts: AccountHolds;
  /** What only a running daemon knows. */
  readonly live?: Situation["live"];
  isStopping?(name: string): boolean;
  decisions?(name: string): HarnessView["decisions"];
}

type Next = readonly [text: string, atMs: number | null];

/** What ends each hold: with a time, and with none. */
const HOLD_WORDS: Readonly<Record<Hold["name"], readonly [timed: string, untimed: string]>> = {
  hours: ["opens", "waits for its hours"],
  quota: ["resets", "waits for its quota"],
  account: ["cap resets", "waits for its account"],
  cost: ["budget resets", "waits for its budget"],
  runs: ["budget resets", "waits for its budget"],
  unmeasurable: ["", "needs a price"],
  reserved: ["", "waits for the cost of other runs"],
};

function perPeriod<T>(make: (period: Period) => T): Record<Period, T> {
  return Object.fromEntries(PERIODS.map((period) => [period, make(period)])) as Record<Period, T>;
}

function costViews(caps: CostCaps, spent: Micros): Record<Period, CostView> {
  return perPeriod((period) => {
    const cap_usd = capOf(caps, period);
    const left_usd = cap_usd === null ? null : usd(Math.max(0, micros(cap_usd) - spent[period]));
    return { spent_usd: usd(spent[period]), cap_usd, left_usd };
  });
}

/** The holds that stand, and the hours too if they will be closed when the last of those clears. */
function holdsAhead(situation: Situation): Hold[] {
  const holds = holdsOf(situation);
  const clearsMs = lastToClear(holds)?.untilMs;
  const closed = clearsMs ? hoursHold(situation.harness, clearsMs) : null;
  return closed ? [closed, ...holds.filter((hold) => hold.name !== "hours")] : holds;
}

export function whenClear({ name, untilMs, triesAgain }: Hold, nowMs: number): string {
  const [timed, untimed] = HOLD_WORDS[name];
  return untilMs === null ? untimed : `${triesAgain ? "tries again" : timed} ${clockText(untilMs, nowMs)}`;
}

function stoppedBecause(situation: Situation): HarnessView["stopped_because"] {
  const { last } = situation.facts.harness(situation.harness.name);
  if (!isEnabled(situation)) return "disabled";
  if (!last) return "never-run";
  return last.outcome === "success" ? "succeeded" : last.outcome === "skipped" ? "dropped" : "cut-short";
}

function pendingOf(situation: Situation, isRunning: boolean): HarnessView["pending"] {
  const { harness, state } = situation;
  if (harness.kind === "resident") {
    return state.progress && !isRunning ? [{ kind: "interrupted", trigger: "release", bodies: 0 }] : [];
  }
  return firingsIn(state).map((one) => ({ kind: kindOfFiring(one), trigger: one.trigger, bodies: one.bodies.length }));
}

function nextOf(situation: Situation, state: StateWord, last: Hold | null): Next {
  const { harness, nowMs } = situation;
  const at = (word: string, atMs: number | null | undefined): Next | null =>
    atMs ? [`${word} ${clockText(atMs, nowMs)}`, atMs] : null;
  const scheduled = (): Next | null =>
    isEnabled(situation) && harness.schedule ? at("runs", dueAfter(harness.schedule, nowMs)) : null;
  if (state === "waiting")
    return [last ? whenClear(last, nowMs) : `waiting ${fullSlots(situation) ?? "for its turn"}`, null];
  if (state === "running" || state === "stopping") {
    const hours = harness.operatingHours && hoursAt(harness.operatingHours, nowMs);
    const closes = harness.kind === "resident" && hours?.open ? at("closes", hours.changesAtMs) : null;
    const again: Next | null = pendingFiring(situation)?.waits === "overlap" ? ["runs again next", null] : null;
    return at("lease ends", leaseOf(situation)?.untilMs) ?? again ?? closes ?? scheduled() ?? ["", null];
  }
  if (!isEnabled(situation) || situation.state.rests) return [`policygen start ${harness.name}`, null];
  if (last) return [whenClear(last, nowMs), last.untilMs];
  return (
    at(harness.kind === "resident" ? "restarts" : "tries again", restartAt(situation)) ?? scheduled() ?? ["", null]
  );
}

function harnessView(input: ReportInput, harness: Harness): HarnessView {
  const { config, facts, host, nowMs } = input;
  const { name } = harness;
  const { state, last, runsToday, spent } = facts.harness(name);
  const accounts = input.accounts.statesOf(harness);
  const situation: Situation = { config, harness, facts, state, host, nowMs, accounts, live: input.live ?? new Map() };
  const holds = holdsAhead(situation);
  const held = lastToClear(holds);
  // With no daemon, a run that is still open was cut off.
  const run = input.daemon ? openRunOf(situation) : undefined;
  const word = policy.harnessState({
    last: held?.name ?? null,
    it: {
      alive: run !== undefined,
      stopping: input.isStopping?.(name) ?? false,
      enabled: isEnabled(situation),
      gave_up: state.rests === "give-up",
      queued: pendingFiring(situation)?.waits === "concurrency",
      backing_off: restartAt(situation) !== null,
      failed: state.lastFailed,
    },
  });
  const [next, nextMs] = nextOf(situation, word, held);
  const [park, lease] = [parkInForce(situation), leaseOf(situation)];
  const group = park && isOwnPark(park, harness) ? null : harness.quotaGroup;
  return {
    name,
    kind: harness.kind,
    state: word,
    stopped_because: word === "stopped" ? stoppedBecause(situation) : null,
    enabled: isEnabled(situation),
    pending: pendingOf(situation, run !== undefined),
    next,
    next_at: isoOrNull(nextMs),
    holds: holds.map((hold) => ({
      reason: HOLD_LABELS[hold.name],
      until: isoOrNull(hold.untilMs),
      detail: hold.detail,
    })),
    held_by: held && HOLD_LABELS[held.name],
    park: park ? { until: iso(park.until_at), rule: park.rule, group, by: park.harness } : null,
    lease: lease && { until: iso(lease.untilMs), over_budget: lease.overBudget },
    problems: harnessProblems(config, harness, input.accounts),
    runs_today: runsToday,
    max_runs_per_day: harness.maxRunsPerDay,
    cost: costViews(harness, spent),
    max_tokens: harness.maxTokens,
    max_cost_usd: harness.maxCostUsd,
    quota_group: harness.quotaGroup,
    account: (accounts.find((one) => one.name === state.progress?.account) ?? accounts[0])?.name ?? null,
    accounts: accounts.map((one) => one.name),
    cost_unknown: state.unpriced !== null && runsToday > 0,
    crashes: state.crashes,
    log: logPath(input.folder, name),
    run: run ? { id: run.id, pid: run.pid, started_at: iso(run.started_at) } : null,
    last_run: last && { id: last.id, outcome: last.outcome, reason: last.reason, started_at: iso(last.started_at) },
    decisions: input.decisions?.(name) ?? {},
  };
}

export function buildReport(input: ReportInput): BudgetReport {
  const { config, facts, host, daemon } = input;
  const harnesses = [...config.harnesses.values()];
  const inFlight = facts.open.filter((run) => run.slot && (daemon || run.host !== host));
  const slots = (max_concurrent: number | null, group?: string): SlotsView => {
    const count = (rows: readonly { quota_group: string | null }[]): number =>
      rows.filter((row) => group === undefined || row.quota_group === group).length;
    return { in_flight: count(inFlight), max_concurrent, waiting: count(facts.waiting) };
  };
  const groups = new Set(harnesses.flatMap(({ quotaGroup }) => quotaGroup ?? []));
  return {
    now: iso(input.nowMs),
    config: config.path,
    host,
    ledger: input.ledger,
    daemon,
    periods: perPeriod((period) => ({
      start: iso(facts.periods[period].startMs),
      end: iso(facts.periods[period].endMs),
    })),
    cost: costViews(config.budget, facts.fleetSpent),
    slots: slots(config.budget.maxConcurrent),
    groups: [...groups].map((name) => ({ name, ...slots(groupSlots(config, name), name) })),
    harnesses: harnesses.map((harness) => harnessView(input, harness)),
  };
}
