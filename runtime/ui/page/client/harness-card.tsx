import type { VNode } from "preact";
import { clearsLater } from "../../../../generated/ts/run-budget.ts";
import { PERIODS } from "../../../budgets/units.ts";
import type { HarnessView, HoldView, RunRecord } from "../../../budgets/views/types.ts";
import { pendingText, perRunText, reasonText, stateText } from "../../harness-words.ts";
import { epochOf, whenText } from "../../status/words.ts";
import type { Budgets } from "../state.ts";
import type { Tone } from "./cards.tsx";
import { CostGauge, RunsGauge } from "./gauges.tsx";
import { RunLog } from "./run-log.tsx";
import { SpendPlot } from "./spend-plot.tsx";
import { ZONE } from "./text.tsx";
import { unknownIn } from "./unknown-cost.ts";

/** The command that it waits for, if nothing else would start it. */
const commandFor = ({ next }: HarnessView): string | null => (next.startsWith("policygen ") ? next : null);

export function harnessTone(harness: HarnessView): Tone {
  if (harness.state === "failed" || harness.problems.length > 0) return "bad";
  if (harness.state === "running") return "good";
  return !commandFor(harness) && (harness.holds.length > 0 || harness.pending.length > 0) ? "warn" : "";
}

/** `next` ends with a time on the daemon's clock, which gives way to the browser's. */
function nextText({ next, next_at }: HarnessView, now: number): string {
  return next_at === null ? next : `${next.replace(/ [\d :-]+$/, "")} ${whenText(epochOf(next_at), now)}`;
}

function Holds({ holds, now, zone }: { holds: readonly HoldView[]; now: number; zone: string }): VNode {
  const msOf = ({ until }: HoldView): number | null => (until === null ? null : Date.parse(until));
  const { until } = holds.reduce((a, b) => (clearsLater({ until_ms: msOf(b), other_ms: msOf(a) }) ? b : a));
  return (
    <div class="note warn">
      {holds.map(({ reason, detail }) => (
        <div key={reason + detail}>
          <strong>Held ({reason}):</strong> {detail}
          {reason === "hours" && zone !== ZONE && !detail.includes("TZ=") && ` in ${zone}`}
        </div>
      ))}
      {until === null ? "No time is known at which it clears." : `Clears ${whenText(epochOf(until), now)}.`}
    </div>
  );
}

function Failure({ run, now }: { run: RunRecord; now: number }): VNode {
  return (
    <div class="note bad">
      <strong>
        Run {run.id} ended {whenText(epochOf(run.ended_at ?? run.started_at), now)}:
      </strong>{" "}
      {[run.outcome, reasonText(run)].filter(Boolean).join(", ")}. <RunLog run={run.id} />
    </div>
  );
}

export function HarnessCard({ harness, budgets }: { harness: HarnessView; budgets: Budgets }): VNode {
  const { name, cost, cost_unknown, max_runs_per_day } = harness;
  const now = epochOf(budgets.report.now);
  const days = budgets.spend.filter((day) => day.harness === name);
  const today = budgets.report.periods.day.start;
  const hasCost = cost.day.cap_usd !== null || cost.day.spent_usd > 0 || days.some((day) => day.cost_usd > 0);
  const periods = PERIODS.filter((one) => cost[one].cap_usd !== null || (one === "day" && (hasCost || cost_unknown)));
  const command = commandFor(harness);
  const holds = command ? [] : harness.holds;
  const failure = budgets.failures.find((run) => run.harness === name);
  const facts = [
    ["Next", command || holds.length > 0 ? "" : nextText(harness, now)],
    ["Work", pendingText(harness)],
    ["Cap per run", perRunText(harness)],
    ["Account", harness.accounts.join(", then ")],
    ["Quota group", harness.quota_group],
  ].filter(([, value]) => value);
  return (
    <article class="card" aria-label={name}>
      <header>
        <div>
          <h2>{name}</h2>
          <p class="muted">{harness.kind}</p>
        </div>
        <span class={`badge ${harnessTone(harness)}`}>{stateText(harness)}</span>
      </header>
      {failure && <Failure run={failure} now={now} />}
      {command && (
        <p class="note">
          {harness.enabled ? "It does not start again by itself." : "Disabled."} Start it with <code>{command}</code>.
        </p>
      )}
      {holds.length > 0 && <Holds holds={holds} now={now} zone={budgets.zone} />}
      {harness.problems.map((problem) => (
        <p key={problem} class="note bad">
          {problem}
        </p>
      ))}
      {facts.length > 0 && (
        <dl class="facts">
          {facts.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <RunsGauge harness={harness} />
      {(max_runs_per_day !== null || !hasCost) && (
        <SpendPlot days={days} today={today} soFar={harness.runs_today} measure="runs" cap={max_runs_per_day} />
      )}
      {periods.map((period) => (
        <CostGauge key={period} period={period} cost={cost[period]} unknown={unknownIn(period, [harness], budgets)} />
      ))}
      {hasCost && (
        <SpendPlot
          days={days}
          today={today}
          soFar={cost.day.spent_usd}
          measure="cost_usd"
          cap={cost.day.cap_usd}
          unknown={cost_unknown}
        />
      )}
    </article>
  );
}
