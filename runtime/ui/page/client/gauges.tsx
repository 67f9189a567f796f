// A budget's counters beside their caps.
import type { VNode } from "preact";
import { costStanding, runsSpent } from "../../../../generated/ts/run-budget.ts";
import type { CostView, HarnessView, Period } from "../../../budgets/views/types.ts";
import { dollars, PERIOD_WORDS } from "../../../budgets/words.ts";
import { spentText } from "../../harness-words.ts";
import { Bar } from "./bar.tsx";

interface Props {
  readonly label: string;
  readonly value: string;
  readonly used: number;
  readonly cap: number | null;
  readonly isSpent: boolean;
}

function Gauge({ label, value, used, cap, isSpent }: Props): VNode {
  return (
    <div class={isSpent ? "gauge spent" : "gauge"}>
      <div class="row">
        <h3>{label}</h3>
        <span class="value">{value}</span>
      </div>
      {cap !== null && <Bar label={label} text={value} filledPct={cap > 0 ? (used / cap) * 100 : 100} />}
    </div>
  );
}

export function CostGauge({ period, cost, unknown }: { period: Period; cost: CostView; unknown: boolean }): VNode {
  const { spent_usd, cap_usd } = cost;
  const standing = cap_usd !== null && costStanding({ spent_usd, cap_usd, reserved_usd: 0, expected_usd: null });
  const value = `${spentText(spent_usd, unknown)}${cap_usd === null ? "" : ` of ${dollars(cap_usd)}`}`;
  const label = `Cost ${PERIOD_WORDS[period]}`;
  return <Gauge label={label} value={value} used={spent_usd} cap={cap_usd} isSpent={standing === "spent"} />;
}

export function RunsGauge({ harness }: { harness: HarnessView }): VNode {
  const { runs_today: runs, max_runs_per_day: max_runs } = harness;
  const value = max_runs === null ? String(runs) : `${runs} of ${max_runs}`;
  return <Gauge label="Runs today" value={value} used={runs} cap={max_runs} isSpent={runsSpent({ runs, max_runs })} />;
}
