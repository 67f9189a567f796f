import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { breached } from "../../../../generated/ts/spend-cap.ts";
import { capFromEntry, MAX_CAP, MIN_CAP } from "../../../caps/limits/range.ts";
import type { WindowView } from "../../../caps/view.ts";
import { capText, leftText } from "../../status/words.ts";
import type { CapChange, Card } from "../state.ts";

interface Props {
  readonly card: Card;
  save(change: CapChange): Promise<void>;
  onClose(): void;
}

const entryOf = (window?: WindowView): string => String(window?.cap_pct ?? "");

/** What Save would do, so that a clamped value or a cap that fires at once is seen first. */
function outlook(window: WindowView | undefined, pct: number | null | undefined): { tone: string; text: string } {
  if (!window) return { tone: "warn", text: "This account has no reading yet, so its windows are not known." };
  if (pct === undefined) return { tone: "bad", text: `Enter a whole number from ${MIN_CAP} to ${MAX_CAP}.` };
  if (pct === null) {
    const has = window.cap_pct !== null;
    return { tone: "", text: has ? `Saving clears the ${window.key} cap.` : `The ${window.key} window has no cap.` };
  }
  return breached({ used_pct: window.used_pct, cap_pct: pct })
    ? { tone: "warn", text: `With a cap of ${pct}%, this account stops at once.` }
    : { tone: "", text: `Work will ${capText(pct)}. Blank or 0 clears the cap.` };
}

export function LimitsDialog({ card, save, onClose }: Props): VNode {
  const windows = card.usage.filter((window) => window.used_pct !== null);
  const first = windows.find((window) => window.breached) ?? windows.find((window) => window.cap_pct) ?? windows[0];
  // Fixed on opening, so that a new reading never changes the window under the user's hands.
  const [edit, setEdit] = useState(first && { key: first.key, entry: entryOf(first) });
  const [failure, setFailure] = useState("");
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const selected = edit ? windows.find((window) => window.key === edit.key) : first;
  const entry = edit?.entry ?? entryOf(selected);
  const pct = capFromEntry(entry);
  const { tone, text } = outlook(selected, pct);
  const choose = (key: string): void => setEdit({ key, entry: entryOf(windows.find((window) => window.key === key)) });
  const submit = (event: Event): void => {
    event.preventDefault();
    if (!selected || pct === undefined) return;
    save({ account: card.account, window: selected.key, pct }).then(
      () => dialog.current?.close(),
      (error: Error) => setFailure(error.message),
    );
  };

  return (
    <dialog ref={dialog} aria-labelledby="limits-title" onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id="limits-title">Set limits for {card.account}</h2>
        <label for="limits-window">Window</label>
        <select
          id="limits-window"
          value={selected?.key}
          disabled={windows.length === 0}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {windows.map(({ key }) => (
            <option key={key} value={key}>
              {key}
            </option>
          ))}
        </select>
        <label for="limits-pct">Stop when remaining falls to or below</label>
        <div class="field">
          <input
            id="limits-pct"
            inputMode="numeric"
            autoComplete="off"
            value={entry}
            disabled={!selected}
            aria-invalid={pct === undefined}
            aria-describedby="limits-now limits-outlook"
            onInput={(event) => selected && setEdit({ key: selected.key, entry: event.currentTarget.value })}
          />
          <span>%</span>
          <span id="limits-now" class="muted">
            {selected && `now: ${leftText(selected.left_pct ?? 0)} remaining`}
          </span>
        </div>
        <p id="limits-outlook" class={`note ${tone}`} aria-live="polite">
          {text}
        </p>
        {failure && (
          <p class="note bad" role="alert">
            {failure}
          </p>
        )}
        <div class="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={!selected || pct === undefined}>
            Save
          </button>
        </div>
      </form>
    </dialog>
  );
}
