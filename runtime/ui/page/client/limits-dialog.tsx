import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { shownWindows } from "../../status/words.ts";
import { type CapChange, type Card, isSameCap, type LimitsState } from "../state.ts";
import { CapFields } from "./cap-fields.tsx";
import { capOf, capWords, type Draft, draftOf, wanted } from "./drafts.ts";
import { Notices } from "./notices.tsx";
import { foresee, outlook } from "./outlook.ts";
import { WithName } from "./text.tsx";

interface Props {
  readonly card: Card;
  readonly limits: LimitsState;
  /** The page's own, which the dialog covers. */
  readonly notices: readonly (string | undefined)[];
  /** Gives why it failed, or null. */
  save(changes: readonly CapChange[], summary: string): Promise<string | null>;
  onClose(): void;
}

interface ConflictProps {
  readonly change: string;
  onChoice(keepsOwn: boolean): void;
}

function Conflict({ change, onChoice }: ConflictProps): VNode {
  return (
    <div class="note warn" role="alert">
      <p>{change}</p>
      <button type="button" class="choice" onClick={() => onChoice(false)}>
        Use the new value
      </button>
      <button type="button" class="choice" onClick={() => onChoice(true)}>
        Keep mine
      </button>
    </div>
  );
}

export function LimitsDialog({ card, limits, notices, save, onClose }: Props): VNode {
  // Both are fixed on opening, so that nothing changes under the user's hands.
  const [drafts, setDrafts] = useState(() => new Map(card.usage.map((window) => [window.key, draftOf(window)])));
  const [chosen, choose] = useState(() => {
    const shown = shownWindows(card);
    return (shown.find(({ breached }) => breached) ?? shown.find(({ cap_pct }) => cap_pct) ?? shown[0])?.key;
  });
  const [failure, setFailure] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const isReadable = card.status !== "unreadable";
  const rows = card.usage.flatMap((window) => {
    const draft = drafts.get(window.key) as Draft;
    const isOffered = shownWindows(card).includes(window) || draft.entry !== "" || window.key === chosen;
    const to = wanted(draft);
    // A change to just what the user wants is no conflict.
    const from = to && isSameCap(window, to) && isReadable ? to : draft.seen;
    return isOffered ? [{ window, draft, from, to }] : [];
  });
  const selected = rows.find(({ window }) => window.key === chosen) ?? rows[0];
  const edit = (key: string, draft: Draft): void => {
    setDrafts((before) => new Map(before).set(key, draft));
    setFailure(null);
  };

  const conflicts = rows.filter(({ window, from }) => isReadable && !busy && !isSameCap(window, from));
  const invalid = rows.filter(({ to }) => !to).map(({ window }) => window.key);
  const changes = rows.flatMap(({ window, from, to }) => (to ? [{ window: window.key, from, to }] : []));
  const edits = changes.filter(({ from, to }) => !isSameCap(from, to));
  const canSave = isReadable && !busy && rows.length > 0 && invalid.length + conflicts.length === 0;
  const after = foresee(card, changes, limits);
  const { tone, text } = outlook(card, after, limits.now);

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!canSave) return;
    const told = edits.length > 0 ? edits : changes.filter(({ window }) => window === selected?.window.key);
    setBusy(true);
    const outcome = await save(changes, told.map(({ window, to }) => `${window}: ${capWords(to)}`).join("; "));
    setBusy(false);
    setFailure(outcome);
    if (outcome === null) dialog.current?.close();
  };

  return (
    <dialog ref={dialog} aria-labelledby="limits-title" onClose={onClose}>
      <form onSubmit={submit} aria-busy={busy}>
        <h2 id="limits-title">
          Set limits for <bdi>{card.account}</bdi>
        </h2>
        <Notices texts={[...notices, isReadable ? null : card.warning]} />
        {!isReadable && <p class="note warn">Its caps are not known, so nothing can be saved until that is fixed.</p>}
        {selected ? (
          <fieldset disabled={busy || !isReadable}>
            <label for="limits-window">Window</label>
            <select id="limits-window" value={selected.window.key} onChange={(e) => choose(e.currentTarget.value)}>
              {rows.map(({ window: { key } }) => (
                <option key={key} value={key}>
                  {key}
                </option>
              ))}
            </select>
            <CapFields
              {...selected}
              card={card}
              now={limits.now}
              releasedPct={after.usage.find(({ key }) => key === selected.window.key)?.released_pct ?? null}
              onEdit={(draft) => edit(selected.window.key, draft)}
            />
          </fieldset>
        ) : (
          <p class="note warn">
            This account has no reading yet, so its windows are not known. To cap it now, use{" "}
            <code>policygen limits set</code>.
          </p>
        )}
        {conflicts.map(({ window, draft }) => (
          <Conflict
            key={window.key}
            change={`The ${window.key} cap was changed elsewhere, from “${capWords(draft.seen)}” to “${capWords(window)}”.`}
            onChoice={(keepsOwn) => edit(window.key, keepsOwn ? { ...draft, seen: capOf(window) } : draftOf(window))}
          />
        ))}
        <div id="limits-outlook" class="outlook" aria-live="polite">
          {edits.length > 0 && (
            <ul aria-label="Changes">
              {edits.map(({ window, from, to }) => (
                <li key={window}>
                  <strong>{window}</strong> <span class="muted">{capWords(from)} →</span> {capWords(to)}
                </li>
              ))}
            </ul>
          )}
          {invalid.some((key) => key !== selected?.window.key) && (
            <p class="note bad">What is typed under {invalid.join(" and ")} is not a cap.</p>
          )}
          {isReadable && rows.length > 0 && invalid.length + conflicts.length === 0 && (
            <p class={`note ${tone}`}>{text}</p>
          )}
        </div>
        {failure && conflicts.length === 0 && (
          <p class="note bad" role="alert">
            <WithName text={failure} name={card.account} />
          </p>
        )}
        <div class="buttons">
          <button type="button" disabled={busy} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={!canSave}>
            {busy ? "Saving…" : "Save"}
          </button>
        </div>
      </form>
    </dialog>
  );
}
