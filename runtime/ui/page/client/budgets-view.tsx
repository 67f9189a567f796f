import type { VNode } from "preact";
import { PERIODS } from "../../../budgets/units.ts";
import type {
  BudgetReport,
  CostView,
  HarnessView,
  Period,
  SlotsView,
  SpendDay,
  StateWord,
} from "../../../budgets/views/types.ts";
import { dollars, PERIOD_WORDS } from "../../../budgets/words.ts";
import { epochOf, relativeText, whenText } from "../../status/words.ts";
import type { BudgetsState } from "../state.ts";
import { useLive } from "./api.ts";
import { Bar } from "./bar.tsx";
import { Notices } from "./notices.tsx";
import { SpendPlot } from "./spend-plot.tsx";

const TONES: Partial<Record<StateWord, string>> = { running: "good", failed: "bad" };

function Gauge({
  label,
  used,
  cap,
  text,
}: {
  label: string;
  used: number;
  cap: number | null;
  text(n: number): string;
}): VNode {
  const value = cap === null ? text(used) : `${text(used)} of ${text(cap)}`;
  return (
    <div class="gauge">
      <div class="row">
        <h3>{label}</h3>
        <span class="value">{value}</span>
      </div>
      {cap !== null && <Bar label={label} text={value} filledPct={cap > 0 ? (used / cap) * 100 : 100} />}
    </div>
  );
}

function costGauges(cost: Readonly<Record<Period, CostView>>, isShown: (period: Period) => boolean): VNode[] {
  return PERIODS.filter(isShown).map((period) => (
    <Gauge
      key={period}
      label={`Cost ${PERIOD_WORDS[period]}`}
      used={cost[period].spent_usd}
      cap={cost[period].cap_usd}
      text={dollars}
    />
  ));
}

function slotsText({ in_flight, max_concurrent, waiting }: SlotsView): string {
  const flying = max_concurrent === null ? in_flight : `${in_flight} of ${max_concurrent}`;
  return `${flying} in flight, ${waiting} waiting`;
}

function Totals({ report, spend }: { report: BudgetReport; spend: readonly SpendDay[] }): VNode {
  const { cost, periods, slots, groups, now } = report;
  const facts = [
    slotsText(slots),
    ...groups.map((group) => `${group.name}: ${slotsText(group)}`),
    `the day ends ${relativeText(epochOf(periods.day.end), epochOf(now))}`,
  ];
  return (
    <article class="card totals" aria-label="All harnesses">
      <header>
        <div>
          <h2>All harnesses</h2>
          <p class="muted">{facts.join(" · ")}</p>
        </div>
      </header>
      <div class="periods">{costGauges(cost, () => true)}</div>
      <SpendPlot
        days={spend}
        today={periods.day.start}
        soFar={cost.day.spent_usd}
        measure="cost_usd"
        cap={cost.day.cap_usd}
      />
    </article>
  );
}

function HarnessCard({
  harness,
  report,
  spend,
}: {
  harness: HarnessView;
  report: BudgetReport;
  spend: readonly SpendDay[];
}): VNode {
  const { name, cost, holds, max_runs_per_day } = harness;
  const days = spend.filter((day) => day.harness === name);
  const today = report.periods.day.start;
  const hasCost = cost.day.cap_usd !== null || cost.day.spent_usd > 0 || days.some((day) => day.cost_usd > 0);
  const facts = [harness.kind, harness.quota_group, harness.account, holds.length === 0 && harness.next];
  return (
    <article class="card" aria-label={name}>
      <header>
        <div>
          <h2>{name}</h2>
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <span class={`badge ${TONES[harness.state] ?? (holds.length > 0 ? "warn" : "")}`}>{harness.state}</span>
      </header>
      {holds.map(({ reason, detail, until }) => (
        <p key={reason + detail} class="note warn">
          <strong>Held ({reason}):</strong> {detail}
          <br />
          {until === null
            ? "No time is known at which it clears."
            : `Clears ${whenText(epochOf(until), epochOf(report.now))}.`}
        </p>
      ))}
      {harness.problems.map((problem) => (
        <p key={problem} class="note bad">
          {problem}
        </p>
      ))}
      <Gauge label="Runs today" used={harness.runs_today} cap={max_runs_per_day} text={String} />
      {(max_runs_per_day !== null || !hasCost) && (
        <SpendPlot days={days} today={today} soFar={harness.runs_today} measure="runs" cap={max_runs_per_day} />
      )}
      {costGauges(cost, (period) => cost[period].cap_usd !== null || (period === "day" && hasCost))}
      {hasCost && (
        <SpendPlot days={days} today={today} soFar={cost.day.spent_usd} measure="cost_usd" cap={cost.day.cap_usd} />
      )}
    </article>
  );
}

export function BudgetsView(): VNode {
  const { data, error } = useLive<BudgetsState>("/api/budgets", 3000);
  if (!data || "missing" in data) {
    return (
      <>
        <Notices texts={[error]} />
        {data && (
          <p class="empty">
            No run budgets yet. Define harnesses in <code>{data.missing}</code>, then start{" "}
            <code>policygen daemon</code>.
          </p>
        )}
      </>
    );
  }
  const { daemon, harnesses } = data.report;
  const stopped = "No daemon runs on this host, so nothing starts here. Start one with policygen daemon.";
  return (
    <>
      <Notices texts={[error, daemon ? (daemon.problem ?? undefined) : stopped]} />
      <div class={error ? "cards outdated" : "cards"}>
        <Totals {...data} />
        {harnesses.map((harness) => (
          <HarnessCard key={harness.name} harness={harness} {...data} />
        ))}
      </div>
    </>
  );
}
