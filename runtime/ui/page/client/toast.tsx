import type { VNode } from "preact";
import { WithName } from "./text.tsx";

export interface Message {
  /** Each message has its own, so that one which repeats the last is shown again. */
  readonly id: number;
  /** Only a message that says `done` fades. */
  readonly kind: "busy" | "done" | "failed";
  readonly text: string;
  readonly account: string;
}

export function Toast({ message, onClose }: { message: Message | undefined; onClose(): void }): VNode {
  return (
    <div role="status">
      {message && (
        <div class={`toast ${message.kind}`} key={message.id} role={message.kind === "failed" ? "alert" : undefined}>
          <p>
            <WithName text={message.text} name={message.account} />
          </p>
          {message.kind === "failed" && (
            <button type="button" class="dismiss" onClick={onClose}>
              Dismiss
            </button>
          )}
        </div>
      )}
    </div>
  );
}
