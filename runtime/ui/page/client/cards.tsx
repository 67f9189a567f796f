import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

/** More cards than this get a filter. */
const FEW = 6;

/** How much a card needs a look, which is its badge's colour and its place in the order. */
const TONES = ["bad", "warn", "good", ""] as const;
export type Tone = (typeof TONES)[number];

interface Props<T> {
  readonly noun: string;
  readonly items: readonly T[];
  /** The server has stopped answering, so the cards are as they last were. */
  readonly outdated: boolean;
  toneOf(item: T): Tone;
  /** What the filter looks in. */
  wordsOf(item: T): readonly (string | null)[];
  cardOf(item: T): VNode;
  readonly children?: ComponentChildren;
}

/** A grid of cards, with those that need a look first. */
export function Cards<T>({ noun, items, outdated, toneOf, wordsOf, cardOf, children }: Props<T>): VNode {
  const [filter, setFilter] = useState("");
  const terms = filter.toLowerCase().split(/\s+/);
  const rank = (item: T): number => Math.min(TONES.indexOf(toneOf(item)), TONES.indexOf("good"));
  const shown = items
    .filter((item) => terms.every((term) => wordsOf(item).join(" ").toLowerCase().includes(term)))
    .toSorted((a, b) => rank(a) - rank(b));
  return (
    <div class={outdated ? "cards outdated" : "cards"}>
      {children}
      {(items.length > FEW || filter !== "") && (
        <search class="toolbar">
          <input
            type="search"
            aria-label={`Filter ${noun}`}
            placeholder="Filter by name or state"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
          <span class="muted" aria-live="polite">
            {filter === "" ? items.length : `${shown.length} of ${items.length}`} {noun}
          </span>
        </search>
      )}
      {shown.map(cardOf)}
    </div>
  );
}
