import type { VNode } from "preact";
import { PERIODS } from "../../../budgets/units.ts";
import type { Period, SlotsView } from "../../../budgets/views/types.ts";
import { stateText } from "../../harness-words.ts";
import { epochOf, whenText } from "../../status/words.ts";
import type { Budgets, BudgetsState } from "../state.ts";
import { useLive } from "./api.ts";
import { Cards } from "./cards.tsx";
import { CostGauge } from "./gauges.tsx";
import { HarnessCard, harnessTone } from "./harness-card.tsx";
import { Notices } from "./notices.tsx";
import { SpendPlot } from "./spend-plot.tsx";
import { unknownIn } from "./unknown-cost.ts";

const NO_DAEMON = "No daemon runs on this host, so nothing starts here. Start one with policygen daemon.";

function slotsText({ in_flight, max_concurrent, waiting }: SlotsView): string {
  const flying = max_concurrent === null ? in_flight : `${in_flight} of ${max_concurrent}`;
  return `${flying} in flight, ${waiting} waiting`;
}

function Totals(budgets: Budgets): VNode {
  const { report, spend } = budgets;
  const { cost, periods, slots, groups, now } = report;
  const unknown = (period: Period): boolean => unknownIn(period, report.harnesses, budgets);
  const facts = [
    slotsText(slots),
    ...groups.map((group) => `${group.name}: ${slotsText(group)}`),
    `the day ends ${whenText(epochOf(periods.day.end), epochOf(now))}`,
  ];
  return (
    <article class="card totals" aria-label="All harnesses">
      <header>
        <div>
          <h2>All harnesses</h2>
          <p class="muted">{facts.join(" · ")}</p>
        </div>
      </header>
      <div class="periods">
        {PERIODS.map((period) => (
          <CostGauge key={period} period={period} cost={cost[period]} unknown={unknown(period)} />
        ))}
      </div>
      <SpendPlot
        days={spend}
        today={periods.day.start}
        soFar={cost.day.spent_usd}
        measure="cost_usd"
        cap={cost.day.cap_usd}
        unknown={unknown("day")}
      />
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
            No daemon runs on this host, and there is no <code>{data.missing}</code>.
            <br />
            Define harnesses there and start <code>policygen daemon</code>, or name another file with{" "}
            <code>policygen ui --config FILE</code>.
          </p>
        )}
      </>
    );
  }
  const { daemon, harnesses } = data.report;
  return (
    <>
      <Notices texts={[error, daemon ? daemon.problem : NO_DAEMON]} />
      <Cards
        noun="harnesses"
        items={harnesses}
        outdated={error !== undefined}
        toneOf={harnessTone}
        wordsOf={(harness) => [harness.name, stateText(harness), harness.quota_group, ...harness.accounts]}
        cardOf={(harness) => <HarnessCard key={harness.name} harness={harness} budgets={data} />}
      >
        <Totals {...data} />
      </Cards>
    </>
  );
}
