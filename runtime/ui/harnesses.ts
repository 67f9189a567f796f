/** The report as `list`, `describe` and `runs` print it. */

import { PERIODS } from "../budgets/units.ts";
import type {
  BudgetReport,
  CostView,
  HarnessView,
  Period,
  RunRecord,
  SlotsView,
  StateWord,
} from "../budgets/views/types.ts";
import { clockText, dollars, PERIOD_WORDS } from "../budgets/words.ts";
import { columns, printable } from "../system/terminal.ts";
import { pendingText, perRunText, reasonText, spentText, stateText } from "./harness-words.ts";

type Row = readonly [label: string, value: string | null | undefined | false];

/** ANSI colours. Every hold is yellow: a pause, not a fault. */
const COLOURS: Partial<Record<StateWord, number>> = { running: 32, failed: 31, stopped: 39 };
const YELLOW = 33;

const against = (count: number | string, cap: number | string | null): string =>
  `${count}${cap === null ? "" : `/${cap}`}`;
const costText = ({ spent_usd, cap_usd }: CostView, unknown = false): string =>
  against(spentText(spent_usd, unknown), cap_usd === null ? null : dollars(cap_usd));
const slotsText = (slots: SlotsView): string =>
  `${against(slots.in_flight, slots.max_concurrent)} in flight, ${slots.waiting} waiting`;
const when = (instant: string, report: BudgetReport): string => clockText(Date.parse(instant), Date.parse(report.now));
const labelled = (rows: readonly Row[]): string[] =>
  columns(rows.flatMap(([label, value]) => (value ? [[label, value]] : [])));

/** For stderr. */
export function daemonNotes({ daemon }: BudgetReport): string[] {
  if (!daemon) return ["no daemon is running, so nothing starts; start one with policygen daemon"];
  return daemon.problem?.split("\n") ?? [];
}

export function listLines({ harnesses }: BudgetReport, inColour: boolean): string[] {
  const rows = harnesses.map((one) => [
    one.name,
    one.kind,
    stateText(one),
    against(one.runs_today, one.max_runs_per_day),
    costText(one.cost.day, one.cost_unknown),
    [pendingText(one), one.next].filter(Boolean).join("; "),
  ]);
  const [header = "", ...lines] = columns(
    [["NAME", "KIND", "STATE", "RUNS", "COST", "NEXT"], ...rows],
    (cell, row, column) => {
      const state = harnesses[row - 1]?.state;
      return inColour && state && column === 2 ? `\x1b[${COLOURS[state] ?? YELLOW}m${cell}\x1b[39m` : cell;
    },
  );
  const problemsOf = (index: number): string[] =>
    (harnesses[index]?.problems ?? []).map((text) => `  ${printable(text)}`);
  return [header, ...lines.flatMap((line, index) => [line, ...problemsOf(index)])];
}

function costRows(
  report: BudgetReport,
  cost: Readonly<Record<Period, CostView>>,
  label: string,
  unknown = false,
): Row[] {
  return PERIODS.map((period) => [
    period === "day" ? label : "",
    `${costText(cost[period], unknown)} ${PERIOD_WORDS[period]}, until ${when(report.periods[period].end, report)}`,
  ]);
}

export function harnessLines(report: BudgetReport, one: HarnessView): string[] {
  const { run, last_run: last, lease } = one;
  const hasSharedCap = PERIODS.some((period) => report.cost[period].cap_usd !== null);
  return labelled([
    ["harness", `${one.name} (${one.kind}, ${one.enabled ? "enabled" : "disabled"})`],
    ["state", stateText(one)],
    ["pending", pendingText(one)],
    ["next", one.next],
    ...one.holds.map(
      ({ reason, detail, until }): Row => [
        "held by",
        `${reason}: ${detail}${until ? `, until ${when(until, report)}` : ""}`,
      ],
    ),
    ...one.problems.map((problem): Row => ["problem", problem]),
    ["lease", lease && `${lease.over_budget ? "over budget" : "after hours"} until ${when(lease.until, report)}`],
    ["process", run && `run ${run.id}, pid ${run.pid ?? "unknown"}, since ${when(run.started_at, report)}`],
    [
      "last run",
      last &&
        !run &&
        `${last.id}, ${last.outcome}${last.reason ? ` (${last.reason})` : ""}, ${when(last.started_at, report)}`,
    ],
    ["crashes", one.crashes > 0 && `${one.crashes} in a row`],
    ["runs", `${against(one.runs_today, one.max_runs_per_day)} runs today`],
    ...costRows(report, one.cost, "cost", one.cost_unknown),
    ["per run", perRunText(one)],
    ...(hasSharedCap ? costRows(report, report.cost, "all harnesses") : []),
    ["quota group", one.quota_group],
    ["account", one.accounts.join(", then ")],
    ["log", one.log],
  ]);
}

export function fleetLines(report: BudgetReport): string[] {
  return labelled([
    ["config", report.config],
    ["daemon", report.daemon ? `pid ${report.daemon.pid}` : "not running"],
    ["ledger", report.ledger === "sqlite" ? "SQLite" : `PostgreSQL, as host ${report.host}`],
    ...costRows(report, report.cost, "cost"),
    ["slots", slotsText(report.slots)],
    ...report.groups.map((group): Row => [`group ${group.name}`, slotsText(group)]),
  ]);
}

function durationText(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}m${seconds % 60}s`
    : `${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m`;
}

function runCostText({ cost_usd, cost_source }: RunRecord): string {
  if (cost_source === "bound") return `at most ${dollars(cost_usd)}`;
  return cost_source === "unknown" ? spentText(cost_usd, true) : `${dollars(cost_usd)} ${cost_source}`;
}

export function runLines(records: readonly RunRecord[], nowMs: number): string[] {
  const rows = records.map((run) => {
    const startedMs = Date.parse(run.started_at);
    const tokens = run.tokens.input + run.tokens.output + run.tokens.cache_write;
    const notes = [
      reasonText(run),
      run.firings > 1 && `${run.firings} firings`,
      run.override && "override",
      run.attempt > 1 && `attempt ${run.attempt}`,
    ];
    const isMetered = tokens > 0 || run.cost_usd > 0;
    return [
      String(run.id),
      run.harness,
      run.trigger,
      clockText(startedMs, nowMs),
      run.outcome === "skipped" ? "" : durationText((run.ended_at ? Date.parse(run.ended_at) : nowMs) - startedMs),
      isMetered ? String(tokens) : "",
      isMetered ? runCostText(run) : "",
      run.outcome,
      notes.filter(Boolean).join(", "),
    ];
  });
  return columns([["ID", "HARNESS", "TRIGGER", "STARTED", "TOOK", "TOKENS", "COST", "OUTCOME", "REASON"], ...rows]);
}
