import type { VNode } from "preact";
import type { WindowView } from "../../../caps/view.ts";
import { dayAndTimeText } from "../../../system/instant.ts";
import { usedText } from "../../status/words.ts";
import type { Series } from "../state.ts";

interface Props {
  readonly window: WindowView;
  readonly series: Series;
  readonly now: number;
}

/** Usage from the window's start to its reset, drawn in percent of each side with 100% used at the top. */
export function UsagePlot({ window, series, now }: Props): VNode {
  const lengthS = series.minutes * 60;
  const end = window.reset_at ?? now;
  const start = end - lengthS;
  const x = (at: number): number => Math.min(100, Math.max(0, ((at - start) / lengthS) * 100));
  const y = (used: number): number => Math.max(0, 100 - used);
  const inside = series.points.filter(([at]) => at >= start);
  const line = inside.map(([at, used]) => `${x(at).toFixed(2)},${y(used).toFixed(2)}`).join(" ");
  const [first, last] = [inside[0], inside.at(-1)];
  const { cap_reached_at: reachedAt, released_pct: released } = window;
  const trend = first && last ? `from ${usedText(first[1])} to ${usedText(last[1])}` : "no readings";
  return (
    <figure class="plot">
      <svg role="img" aria-label={`Usage over the ${window.key} window: ${trend}`}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d="M0,0H100M0,50H100M0,100H100" />
          {window.cap_pct !== null && <rect class="reserve" width="100" height={window.cap_pct} />}
          {first && last && <polygon class="area" points={`${x(first[0])},100 ${line} ${x(last[0])},100`} />}
          <polyline class="line" points={line} />
          {window.cap_pct !== null && <path class="cap" d={`M0,${window.cap_pct}H100`} />}
          {window.paced && released !== null && <path class="pace" d={`M0,${y(released)}H100`} />}
          {last && reachedAt !== null && released !== null && (
            <path class="forecast" d={`M${x(last[0])},${y(last[1])}L${x(reachedAt)},${y(released)}`} />
          )}
          <path class="grid" d={`M${x(now)},0V100`} />
        </svg>
        {last && <circle class="dot" cx={`${x(last[0])}%`} cy={`${y(last[1])}%`} r="3" />}
      </svg>
      <figcaption>
        <span>{dayAndTimeText(start)}</span>
        <span>{window.reset_at === null ? "now" : dayAndTimeText(end)}</span>
      </figcaption>
    </figure>
  );
}
