import type { VNode } from "preact";
import { windows } from "../../../../generated/ts/spend-cap.ts";
import { MAX_CAP, MIN_CAP } from "../../../caps/limits/range.ts";
import type { WindowView } from "../../../caps/view.ts";
import { leftText, relativeText, spanText, usedText } from "../../status/words.ts";
import type { Cap, Card } from "../state.ts";
import { hasReset } from "./account-card.tsx";
import type { Draft } from "./drafts.ts";

interface Props {
  readonly card: Card;
  readonly window: WindowView;
  readonly draft: Draft;
  /** Undefined while the entry is no cap. */
  readonly to: Cap | undefined;
  /** What the draft would let be used by now. */
  readonly releasedPct: number | null;
  readonly now: number;
  onEdit(draft: Draft): void;
}

/** It says "now" only of a fresh reading of the present window. */
function remainingText({ freshness, checked_at }: Card, window: WindowView, now: number): string {
  if (checked_at === null) return "no reading yet";
  if (window.left_pct === null) return `its reading has no ${window.key} window, so this cap stops nothing`;
  const left = `${leftText(window.left_pct)} remaining`;
  const then = `${left} when read ${relativeText(checked_at, now)}`;
  if (hasReset(window, now)) return `${then}; the window has reset since`;
  return freshness === "fresh" ? `now: ${left}` : then;
}

function paceText({ window, to, releasedPct }: Props): string {
  const { parts, part_s } = windows.find(({ key }) => key === window.key) as (typeof windows)[number];
  const rule = `Releases the allowance in ${parts} parts, ${spanText(part_s)} apart. What is unspent carries over.`;
  if (!to?.paced || releasedPct === null) return rule;
  if (window.reset_at === null) return `${rule} No reset is known, so the plain cap applies for now.`;
  return `${rule} ${usedText(releasedPct)} is released so far.`;
}

/** One window's cap and pacing, in the dialog. */
export function CapFields(props: Props): VNode {
  const { card, window, draft, to, now, onEdit } = props;
  const isBlank = to?.cap_pct === null;
  return (
    <>
      <label for="limits-pct">Stop when remaining falls to or below</label>
      <div class="field">
        <input
          id="limits-pct"
          inputMode="numeric"
          autoComplete="off"
          value={draft.entry}
          aria-invalid={!to}
          aria-describedby="limits-now limits-range limits-outlook"
          onInput={(event) => onEdit({ ...draft, entry: event.currentTarget.value })}
        />
        <span>%</span>
        <span id="limits-now" class="muted">
          {remainingText(card, window, now)}
        </span>
      </div>
      <p id="limits-range" class={to ? "muted" : "muted invalid"}>
        Enter a whole number from {MIN_CAP} to {MAX_CAP}. Blank or 0 clears the cap.
      </p>
      <label class="check">
        <input
          type="checkbox"
          checked={draft.paced && !isBlank}
          disabled={isBlank}
          aria-describedby="limits-pace"
          onChange={(event) => onEdit({ ...draft, paced: event.currentTarget.checked })}
        />
        Pace it over the window
      </label>
      <p id="limits-pace" class="muted">
        {paceText(props)}
      </p>
    </>
  );
}
