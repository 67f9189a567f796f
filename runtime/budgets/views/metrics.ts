import { Counter, Gauge, Registry } from "prom-client";
import { documentFolder } from "../../../generated/ts/spend-cap.node.ts";
import { overview } from "../../caps/overview.ts";
import type { AccountView, WindowView } from "../../caps/view.ts";
import { PERIODS } from "../units.ts";
import type { BudgetReport, CostView, HarnessView, Period, SlotsView } from "./types.ts";

/** A null value is a cap that is not set, or a time that is not known: it has no series. */
type Sample = readonly [labels: Record<string, string>, value: number | boolean | null];

const seconds = (instant: string | null | undefined): number | null => (instant ? Date.parse(instant) / 1000 : null);

type Metric = readonly [name: string, help: string, samples: readonly Sample[]];

/** Every account on this machine, whether a harness uses it or not. */
export const accountsAt = (nowMs: number): readonly AccountView[] => overview(documentFolder(), nowMs / 1000).views;

function accountMetrics(accounts: readonly AccountView[]): Metric[] {
  const byWindow = (value: (window: WindowView) => Sample[1]): Sample[] =>
    accounts.flatMap(({ account, usage }) => usage.map((one): Sample => [{ account, window: one.key }, value(one)]));
  const ratio = (pct: number | null): number | null => pct && Number((pct / 100).toPrecision(12));
  return [
    [
      "account_state",
      "1 for the state that status shows.",
      accounts.map(({ account, state }) => [{ account, state }, 1]),
    ],
    ["account_used_ratio", "The share of the window that is used.", byWindow(({ used_pct }) => ratio(used_pct))],
    ["account_used_limit_ratio", "The share at which its cap stops it.", byWindow((one) => ratio(one.released_pct))],
    ["account_reset_timestamp_seconds", "When the window resets.", byWindow(({ reset_at }) => reset_at)],
    [
      "account_reading_timestamp_seconds",
      "When its usage was last read.",
      accounts.map(({ account, checked_at }) => [{ account }, checked_at]),
    ],
  ];
}

function metricsOf(report: BudgetReport): Metric[] {
  const many = (samples: (harness: HarnessView) => Sample[]): Sample[] =>
    report.harnesses.flatMap((harness) =>
      samples(harness).map(([labels, value]): Sample => [{ harness: harness.name, ...labels }, value]),
    );
  const each = (value: (harness: HarnessView) => Sample[1]): Sample[] => many((harness) => [[{}, value(harness)]]);
  const byPeriod = (cost: Readonly<Record<Period, CostView>>, field: keyof CostView): Sample[] =>
    PERIODS.map((period) => [{ period }, cost[period][field]]);
  const byGroup = (field: keyof SlotsView): Sample[] => report.groups.map((one) => [{ group: one.name }, one[field]]);

  return [
    ["state", "1 for the state that the harness is in.", many(({ state }) => [[{ state }, 1]])],
    ["enabled", "Whether the operator wants it to run.", each(({ enabled }) => enabled)],
    ["held", "1 for each reason that holds it.", many(({ holds }) => holds.map(({ reason }) => [{ reason }, 1]))],
    [
      "problems",
      "Faults of its configuration, such as a missing prompt file.",
      each(({ problems }) => problems.length),
    ],
    ["crashes", "Crashes in a row.", each(({ crashes }) => crashes)],
    ["pending", "Its interrupted jobs and firings that wait.", each(({ pending }) => pending.length)],
    ["cost_unknown", "Whether tokens that it used today have no cost.", each(({ cost_unknown }) => cost_unknown)],
    ["runs_today", "Runs admitted in this budget day.", each((harness) => harness.runs_today)],
    ["runs_today_limit", "Its max_runs_per_day.", each((harness) => harness.max_runs_per_day)],
    ["cost_usd", "Its cost in this budget period.", many(({ cost }) => byPeriod(cost, "spent_usd"))],
    ["cost_limit_usd", "Its cost cap for the period.", many(({ cost }) => byPeriod(cost, "cap_usd"))],
    ["quota_parked", "Whether it is parked on an empty quota.", each(({ park }) => park !== null)],
    ["quota_reset_timestamp_seconds", "When its park ends.", each(({ park }) => seconds(park?.until))],
    [
      "admission_decisions_total",
      "Admission decisions since the daemon started.",
      many(({ decisions }) => Object.entries({ admitted: 0, ...decisions }).map(([reason, n]) => [{ reason }, n])),
    ],
    ["budget_cost_usd", "All harnesses' cost in this budget period.", byPeriod(report.cost, "spent_usd")],
    ["budget_cost_limit_usd", "The cap on that cost.", byPeriod(report.cost, "cap_usd")],
    [
      "budget_reset_timestamp_seconds",
      "When the budget period ends.",
      PERIODS.map((period) => [{ period }, seconds(report.periods[period].end)]),
    ],
    ["runs_in_flight", "One-shot runs that hold a slot.", [[{}, report.slots.in_flight]]],
    ["runs_in_flight_limit", "The daemon's max_concurrent.", [[{}, report.slots.max_concurrent]]],
    ["runs_waiting", "Firings that wait for a slot.", [[{}, report.slots.waiting]]],
    ["group_runs_in_flight", "A group's runs that hold a slot.", byGroup("in_flight")],
    ["group_runs_in_flight_limit", "A group's max_concurrent.", byGroup("max_concurrent")],
    ["group_runs_waiting", "A group's firings that wait for a slot.", byGroup("waiting")],
    ["daemon_problem", "Whether a reload was refused or the ledger fails.", [[{}, Boolean(report.daemon?.problem)]]],
  ];
}

/** A report in Prometheus's text format. It is built afresh, so a harness that is removed leaves no series behind. */
export async function renderMetrics(
  report: BudgetReport,
  accounts: readonly AccountView[],
): Promise<{ contentType: string; body: string }> {
  const registry = new Registry();
  for (const [name, help, samples] of [...metricsOf(report), ...accountMetrics(accounts)]) {
    const known = samples.filter(([, value]) => value !== null);
    if (!known[0]) continue;
    const config = { name: `harness_${name}`, help, labelNames: Object.keys(known[0][0]), registers: [registry] };
    const metric = name.endsWith("_total") ? new Counter(config) : new Gauge(config);
    for (const [labels, value] of known) metric.inc(labels, Number(value));
  }
  return { contentType: registry.contentType, body: await registry.metrics() };
}
