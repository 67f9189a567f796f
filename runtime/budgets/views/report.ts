import * as policy from "../../../generated/ts/run-budget.ts";
import {
  capOf,
  type Hold,
  holdsOf,
  hoursHold,
  isEnabled,
  lastToClear,
  leaseOf,
  openRunOf,
  ownScope,
  parkInForce,
  pendingFiring,
  reasonOf,
  restartAt,
  type Situation,
} from "../admission/admission.ts";
import { dueAfter } from "../admission/schedule.ts";
import { fullSlots, groupSlots } from "../admission/slots.ts";
import { hoursAt } from "../config/calendar.ts";
import { harnessProblems } from "../config/command.ts";
import type { Config, CostCaps, Harness } from "../config/config.ts";
import type { Facts, Micros } from "../ledger/facts.ts";
import { logPath } from "../logs.ts";
import { iso, isoOrNull, PERIODS, usd } from "../units.ts";
import { clockText } from "../words.ts";
import type { BudgetReport, CostView, HarnessView, Period, SlotsView, StateWord } from "./types.ts";

export interface ReportInput extends Pick<BudgetReport, "host" | "ledger" | "daemon"> {
  readonly config: Config;
  /** The state folder. */
  readonly folder: string;
  readonly facts: Facts;
  readonly nowMs: number;
  accountHold(harness: Harness): Hold | null;
  /** What only a running daemon knows. */
  isStopping?(name: string): boolean;
  decisions?(name: string): HarnessView["decisions"];
}

type Next = readonly [text: string, atMs: number | null];

const HOLD_WORDS: Readonly<Record<Hold["check"], string>> = {
  hours: "opens",
  quota: "resets",
  account: "cap resets",
  cost: "budget resets",
  runs: "budget resets",
  unmeasurable: "",
};

function perPeriod<T>(make: (period: Period) => T): Record<Period, T> {
  return Object.fromEntries(PERIODS.map((period) => [period, make(period)])) as Record<Period, T>;
}

function costViews(caps: CostCaps, spent: Micros): Record<Period, CostView> {
  return perPeriod((period) => {
    const cap_usd = capOf(caps, period);
    const left_usd = cap_usd === null ? null : usd(Math.max(0, Math.round(cap_usd * 1e6) - spent[period]));
    return { spent_usd: usd(spent[period]), cap_usd, left_usd };
  });
}

/** The holds that stand, and the hours too if they will be closed when the last of those clears. */
function holdsAhead(situation: Situation): Hold[] {
  const holds = holdsOf(situation);
  const clearsMs = lastToClear(holds)?.untilMs;
  const closed = clearsMs ? hoursHold(situation.harness, clearsMs) : null;
  return closed ? [closed, ...holds.filter((hold) => hold.check !== "hours")] : holds;
}

export function whenClear({ check, untilMs }: Hold, nowMs: number): string {
  if (untilMs !== null) return `${HOLD_WORDS[check]} ${clockText(untilMs, nowMs)}`;
  return check === "unmeasurable" ? "needs a price" : "waits for its account";
}

function nextOf(situation: Situation, state: StateWord, last: Hold | null): Next {
  const { harness, nowMs } = situation;
  const at = (word: string, atMs: number | null | undefined): Next | null =>
    atMs ? [`${word} ${clockText(atMs, nowMs)}`, atMs] : null;
  const scheduled = (): Next | null =>
    isEnabled(situation) && harness.schedule ? at("runs", dueAfter(harness.schedule, nowMs)) : null;
  if (state === "waiting") return [`waiting ${fullSlots(situation) ?? "for its turn"}`, null];
  if (state === "running" || state === "stopping") {
    const hours = harness.operatingHours && hoursAt(harness.operatingHours, nowMs);
    const closes = harness.kind === "resident" && hours?.open ? at("closes", hours.changesAtMs) : null;
    const again: Next | null = pendingFiring(situation)?.waits === "overlap" ? ["runs again next", null] : null;
    return at("lease ends", leaseOf(situation)?.untilMs) ?? again ?? closes ?? scheduled() ?? ["", null];
  }
  if (!isEnabled(situation) || situation.state.rests) return [`policygen start ${harness.name}`, null];
  if (last) return [whenClear(last, nowMs), last.untilMs];
  return at("restarts", restartAt(situation)) ?? scheduled() ?? ["", null];
}

function harnessView(input: ReportInput, harness: Harness): HarnessView {
  const { config, facts, host, nowMs } = input;
  const { name } = harness;
  const { state, last, runsToday, spent } = facts.harness(name);
  const situation: Situation = { config, harness, facts, state, host, nowMs, account: input.accountHold(harness) };
  const holds = holdsAhead(situation);
  const held = lastToClear(holds);
  // With no daemon, a run that is still open was cut off.
  const run = input.daemon ? openRunOf(situation) : undefined;
  const word = policy.harnessState({
    alive: run !== undefined,
    stopping: input.isStopping?.(name) ?? false,
    enabled: isEnabled(situation),
    gave_up: state.rests === "give-up",
    last: held?.check ?? null,
    queued: pendingFiring(situation)?.waits === "concurrency",
    backing_off: restartAt(situation) !== null,
    failed: state.lastFailed,
  });
  const [next, nextMs] = nextOf(situation, word, held);
  const [park, lease] = [parkInForce(situation), leaseOf(situation)];
  const group = park?.scope === ownScope(harness) ? null : harness.quotaGroup;
  return {
    name,
    kind: harness.kind,
    state: word,
    enabled: isEnabled(situation),
    next,
    next_at: isoOrNull(nextMs),
    holds: holds.map((hold) => ({ reason: reasonOf(hold), until: isoOrNull(hold.untilMs), detail: hold.detail })),
    held_by: held && reasonOf(held),
    park: park ? { until: iso(park.until_at), rule: park.rule, group, by: park.harness } : null,
    lease: lease && { until: iso(lease.untilMs), over_budget: lease.overBudget },
    problems: harnessProblems(config, harness),
    runs_today: runsToday,
    max_runs_per_day: harness.maxRunsPerDay,
    cost: costViews(harness, spent),
    max_tokens: harness.maxTokens,
    max_cost_usd: harness.maxCostUsd,
    quota_group: harness.quotaGroup,
    account: harness.account,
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
