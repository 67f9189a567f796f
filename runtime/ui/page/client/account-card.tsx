import type { VNode } from "preact";
import type { WindowView } from "../../../caps/view.ts";
import { clearsText, relativeText, shownWindows, taskText, valueLabel } from "../../status/words.ts";
import type { Card } from "../state.ts";
import { Bar } from "./bar.tsx";
import { Menu, type MenuItem } from "./menu.tsx";
import { UsagePlot } from "./usage-plot.tsx";

function WindowRow({ card, window, now }: { card: Card; window: WindowView; now: number }): VNode {
  const { key, used_pct, reset_at } = window;
  const series = card.history[key];
  return (
    <div class={window.breached ? "gauge spent" : "gauge"}>
      <div class="row">
        <h3>
          {key} used{" "}
          {reset_at !== null && (
            <span class="muted">
              {reset_at > now ? "resets" : "reset"} {relativeText(reset_at, now)}
            </span>
          )}
        </h3>
        <span class="value">{valueLabel(window)}</span>
      </div>
      <Bar label={`${key} used`} text={valueLabel(window)} filledPct={used_pct ?? 0} reservePct={window.cap_pct} />
      {used_pct !== null && series && <UsagePlot window={window} series={series} now={now} />}
    </div>
  );
}

export function AccountCard({ card, now, items }: { card: Card; now: number; items: readonly MenuItem[] }): VNode {
  const windows = shownWindows(card);
  const tone = card.kill ? "bad" : card.warning ? "warn" : card.status === "clear" ? "good" : "";
  const read = card.checked_at === null ? "no reading yet" : `read ${relativeText(card.checked_at, now)}`;
  return (
    <article class="card" aria-label={card.account}>
      <header>
        <div>
          <h2>{card.account}</h2>
          <p class="muted">{card.title ? `${card.title} · ${read}` : read}</p>
        </div>
        <span class={`badge ${tone}`}>{card.status}</span>
        <Menu label={`Actions for ${card.account}`} items={items} />
      </header>
      {card.kill && (
        <p class="note bad">
          Stopped on {card.windows.join(" and ")}; {clearsText(card, now)}.
        </p>
      )}
      {card.warning && <p class="note warn">{card.warning}</p>}
      {windows.map((window) => (
        <WindowRow key={window.key} card={card} window={window} now={now} />
      ))}
      {windows.length === 0 && <p class="muted">Usage appears here once the agent has run under this account.</p>}
      {card.tasks.length > 0 && (
        <ul class="tasks" aria-label="Tasks">
          {card.tasks.map((task) => (
            <li key={task.id} class={task.state}>
              <code>{task.command}</code> <span class="muted">{task.cwd}</span>
              <div>{taskText(task, now)}</div>
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}
