import type { VNode } from "preact";
import type { SpendDay } from "../../../budgets/views/types.ts";
import { dayAndTimeText } from "../../../system/instant.ts";
import { spentText } from "../../harness-words.ts";
import { countText, epochOf } from "../../status/words.ts";
import { SPEND_DAYS } from "../state.ts";

const DAY_S = 86_400;

interface Props {
  readonly days: readonly SpendDay[];
  /** When the present budget day began. */
  readonly today: string;
  /** The present day's amount. The ledger's days leave out the runs that are under way. */
  readonly soFar: number;
  readonly measure: "cost_usd" | "runs";
  readonly cap: number | null;
  /** Some of the present day's cost is not known. */
  readonly unknown?: boolean;
}

/** A column for each budget day, under the line of today's daily cap. Nothing if all are empty. */
export function SpendPlot({ days, today, soFar, measure, cap, unknown = false }: Props): VNode | null {
  const amounts: number[] = Array(SPEND_DAYS).fill(0);
  const unknowns = new Set(unknown ? [SPEND_DAYS - 1] : []);
  for (const day of days) {
    // Rounded, as a day across a clock change has 23 or 25 hours.
    const index = SPEND_DAYS - 1 + Math.round((epochOf(day.day) - epochOf(today)) / DAY_S);
    if (index in amounts) amounts[index] = (amounts[index] ?? 0) + day[measure];
    if (day.cost_unknown) unknowns.add(index);
  }
  amounts[SPEND_DAYS - 1] = soFar;
  const text = (amount: number, index: number = -1): string =>
    measure === "runs" ? countText(amount, "run") : spentText(amount, unknowns.has(index));
  const dateOf = (index: number): string =>
    dayAndTimeText(epochOf(today) + (index - SPEND_DAYS + 1.5) * DAY_S).replace(/ [\d:]+$/, "");
  const peak = Math.max(...amounts);
  if (peak === 0) return null;
  const top = Math.max(peak, cap ?? 0) * 1.08 || 1;
  const summary = `peak ${text(peak, amounts.indexOf(peak))} a day${cap === null ? "" : `, cap ${text(cap)}`}`;
  return (
    <figure class="plot">
      <svg
        role="img"
        aria-label={`The last ${SPEND_DAYS} days: ${summary}`}
        viewBox={`0 0 ${SPEND_DAYS} 100`}
        preserveAspectRatio="none"
      >
        <path class="grid" d={`M0,100H${SPEND_DAYS}`} />
        {amounts.map((amount, index) => (
          <rect
            key={dateOf(index)}
            class="column"
            x={index + 0.14}
            y={100 - (amount / top) * 100}
            width="0.72"
            height={(amount / top) * 100}
          >
            <title>{`${dateOf(index)}: ${text(amount, index)}`}</title>
          </rect>
        ))}
        {cap !== null && <path class="cap" d={`M0,${100 - (cap / top) * 100}H${SPEND_DAYS}`} />}
      </svg>
      <figcaption>
        <span>{dateOf(0)}</span>
        <span class="summary">{summary}</span>
        <span>today</span>
      </figcaption>
    </figure>
  );
}
