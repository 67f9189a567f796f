import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { capText } from "../../status/words.ts";
import type { CapChange, Card, LimitsState } from "../state.ts";
import { AccountCard } from "./account-card.tsx";
import { request, useLive } from "./api.ts";
import { LimitsDialog } from "./limits-dialog.tsx";
import type { MenuItem } from "./menu.tsx";
import { Notices } from "./notices.tsx";

export function LimitsView(): VNode {
  const { data, error, reload } = useLive<LimitsState>("/api/limits", 1000);
  const [editing, setEditing] = useState<string>();
  const [message, setMessage] = useState("");
  const edited = data?.cards.find((card) => card.account === editing);

  const save = async (change: CapChange): Promise<void> => {
    await request("/api/limits", change);
    await reload();
    setMessage(`Saved ${change.account} ${change.window}: ${change.pct === null ? "no cap" : capText(change.pct)}.`);
  };
  const refresh = async (account: string): Promise<void> => {
    setMessage(`Refreshing ${account}…`);
    await request("/api/refresh", { account }).then(
      () => setMessage(`Refreshed ${account}.`),
      (failure: Error) => setMessage(failure.message),
    );
    await reload();
  };
  const itemsOf = ({ account, refreshable }: Card): MenuItem[] => [
    { label: "Set limits…", act: () => setEditing(account) },
    ...(refreshable ? [{ label: "Refresh usage", act: () => void refresh(account) }] : []),
  ];

  return (
    <>
      <Notices texts={[error, ...(data?.problems ?? [])]} />
      {data?.cards.length === 0 && (
        <p class="empty">
          No accounts yet. Add one with <code>policygen account add NAME --provider claude</code> or{" "}
          <code>--provider codex</code>.
        </p>
      )}
      <div class={error ? "cards outdated" : "cards"}>
        {data?.cards.map((card) => (
          <AccountCard key={card.account} card={card} now={data.now} items={itemsOf(card)} />
        ))}
      </div>
      <div role="status">
        {message && (
          <p class="toast" key={message}>
            {message}
          </p>
        )}
      </div>
      {edited && <LimitsDialog card={edited} save={save} onClose={() => setEditing(undefined)} />}
    </>
  );
}
