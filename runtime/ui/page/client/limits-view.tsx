import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { HeldHarness } from "../../status/harnesses.ts";
import type { CapChange, Card, LimitsState } from "../state.ts";
import { AccountCard, accountTone } from "./account-card.tsx";
import { NoAnswer, post, useLive } from "./api.ts";
import { Cards } from "./cards.tsx";
import { LimitsDialog } from "./limits-dialog.tsx";
import type { MenuItem } from "./menu.tsx";
import { Notices } from "./notices.tsx";
import { type Message, Toast } from "./toast.tsx";

const IN_DOUBT =
  "policygen ui stopped before it said whether this was saved. policygen status shows the caps in force.";

export function LimitsView(): VNode {
  const { data, error, reload } = useLive<LimitsState>("/api/limits", 1000);
  const { data: held = [] } = useLive<HeldHarness[]>("/api/held", 5000);
  const [editing, setEditing] = useState<Card>();
  const [message, setMessage] = useState<Message>();
  const told = useRef(0);
  const tell = (account: string, kind: Message["kind"], text: string): void =>
    setMessage({ id: ++told.current, kind, text, account });

  const save = async (account: string, changes: readonly CapChange[], summary: string): Promise<string | null> => {
    tell(account, "busy", `Saving ${account}…`);
    const failure = await post("/api/limits", { account, changes }).then(
      () => null,
      (cause: Error) => (cause instanceof NoAnswer ? IN_DOUBT : `Saving failed: ${cause.message}`),
    );
    await reload();
    tell(account, failure ? "failed" : "done", failure ?? `Saved ${account} ${summary}.`);
    return failure;
  };
  const refresh = async (account: string): Promise<void> => {
    tell(account, "busy", `Refreshing ${account}…`);
    await post("/api/refresh", { account }).then(
      () => tell(account, "done", `Refreshed ${account}.`),
      (failure: Error) => tell(account, "failed", failure.message),
    );
    await reload();
  };
  const itemsOf = (card: Card): MenuItem[] => [
    { label: "Set limits…", act: () => setEditing(card) },
    ...(card.refreshable ? [{ label: "Refresh usage", act: () => void refresh(card.account) }] : []),
  ];

  const notices = [error, ...(data?.problems ?? [])];
  if (!data) return <Notices texts={notices} />;
  return (
    <>
      <Notices texts={notices} />
      {data.cards.length === 0 && data.problems.length === 0 && (
        <p class="empty">
          No accounts yet. Add one with <code>policygen account add NAME --provider claude</code> or{" "}
          <code>--provider codex</code>.
        </p>
      )}
      <Cards
        noun="accounts"
        items={data.cards}
        outdated={error !== undefined}
        toneOf={accountTone}
        wordsOf={(card) => [card.account, card.title, card.state]}
        cardOf={(card) => (
          <AccountCard key={card.account} card={card} held={held} now={data.now} items={itemsOf(card)} />
        )}
      />
      <Toast message={editing ? undefined : message} onClose={() => setMessage(undefined)} />
      {editing && (
        <LimitsDialog
          // An account that only a rules file knew is gone once that file breaks, or its last cap is cleared.
          card={data.cards.find(({ account }) => account === editing.account) ?? editing}
          limits={data}
          notices={notices}
          save={(changes, summary) => save(editing.account, changes, summary)}
          onClose={() => {
            setEditing(undefined);
            // The dialog has shown it.
            setMessage((last) => (last?.kind === "failed" ? undefined : last));
          }}
        />
      )}
    </>
  );
}
