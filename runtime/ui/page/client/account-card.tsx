import type { VNode } from "preact";
import type { WindowView } from "../../../caps/view.ts";
import type { HeldHarness } from "../../status/harnesses.ts";
import {
  clearsText,
  heldText,
  rateText,
  relativeText,
  shownWindows,
  taskText,
  valueLabel,
} from "../../status/words.ts";
import type { Card } from "../state.ts";
import { Bar } from "./bar.tsx";
import type { Tone } from "./cards.tsx";
import { Menu, type MenuItem } from "./menu.tsx";
import { sentence, unprefixed, WithName } from "./text.tsx";
import { UsagePlot } from "./usage-plot.tsx";

export const hasReset = ({ reset_at }: WindowView, now: number): boolean => reset_at !== null && reset_at <= now;

export function accountTone({ held_by, release, state }: Card): Tone {
  if (held_by) return "bad";
  return release ? (state === "clear" ? "good" : "") : "warn";
}

function WindowRow({ card, window, now }: { card: Card; window: WindowView; now: number }): VNode {
  const { key, used_pct, reset_at } = window;
  const series = card.history[key];
  const rate = rateText(window, now);
  const isSpent = card.held_by !== "" && (window.breached || window.left_pct === 0);
  return (
    <div class={`gauge ${isSpent ? "spent" : hasReset(window, now) ? "past" : ""}`}>
      <div class="row">
        <h3>
          {key} used{" "}
          {reset_at !== null && (
            <span class="muted">
              {hasReset(window, now) ? "before it reset" : "resets"} {relativeText(reset_at, now)}
            </span>
          )}
        </h3>
        <span class="value">{valueLabel(window)}</span>
      </div>
      <Bar
        label={`${key} used`}
        text={valueLabel(window)}
        filledPct={used_pct ?? 0}
        reservePct={window.cap_pct}
        releasedPct={window.paced ? window.released_pct : null}
      />
      {rate && <p class="muted">{sentence(rate)}</p>}
      {used_pct !== null && series && <UsagePlot window={window} series={series} now={now} />}
    </div>
  );
}

function holdText(card: Card, now: number): string {
  const keysOf = (test: (window: WindowView) => boolean): string =>
    card.usage.flatMap((window) => (test(window) && !hasReset(window, now) ? window.key : [])).join(" and ");
  const cause =
    card.state === "exhausted"
      ? `The provider's ${keysOf(({ left_pct }) => left_pct === 0)} allowance is used up`
      : `Stopped on ${card.windows.join(" and ") || keysOf(({ breached }) => breached)}`;
  return `${cause}; ${clearsText(card, now)}.`;
}

function readText({ checked_at, freshness }: Card, now: number): string {
  if (checked_at !== null) return `read ${relativeText(checked_at, now)}`;
  return freshness === "invalid" ? "no usable reading" : "no reading yet";
}

interface Props {
  readonly card: Card;
  /** On any account. */
  readonly held: readonly HeldHarness[];
  readonly now: number;
  readonly items: readonly MenuItem[];
}

export function AccountCard({ card, held, now, items }: Props): VNode {
  const harnesses = card.release ? [] : held.filter(({ accounts }) => accounts.includes(card.account));
  const windows = shownWindows(card);
  return (
    <article class="card" aria-label={card.account}>
      <header>
        <div>
          <h2>
            <bdi>{card.account}</bdi>
          </h2>
          <p class="muted">{[card.title, readText(card, now)].filter(Boolean).join(" · ")}</p>
        </div>
        <span class={`badge ${accountTone(card)}`}>{card.state}</span>
        <Menu label={`Actions for ${card.account}`} items={items} />
      </header>
      {card.held_by && <p class="note bad">{holdText(card, now)}</p>}
      {card.warning && (
        <p class="note warn">
          <WithName text={unprefixed(card.warning)} name={card.account} />
        </p>
      )}
      {card.freshness === "invalid" && !card.warning && (
        <p class="note warn">Its reading in health_cache.json cannot be used. A new reading replaces it.</p>
      )}
      {windows.map((window) => (
        <WindowRow key={window.key} card={card} window={window} now={now} />
      ))}
      {windows.length === 0 && card.freshness !== "invalid" && (
        <p class="muted">Usage appears here once the agent has run under this account.</p>
      )}
      {card.tasks.length + harnesses.length > 0 && (
        <ul class="tasks" aria-label="Tasks">
          {card.tasks.map((task) => (
            <li key={task.id} class={task.state}>
              <code>{task.command}</code> <bdi class="muted">{task.cwd}</bdi>
              <div>{taskText(task, now)}</div>
            </li>
          ))}
          {harnesses.map((harness) => (
            <li key={harness.name} class="waiting">
              <code>{harness.name}</code> <span class="muted">harness</span>
              <div>{heldText(harness, now)}</div>
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}
