import type { VNode } from "preact";

/** Faults above a view. Empty entries are left out. */
export function Notices({ texts }: { texts: readonly (string | undefined)[] }): VNode {
  return (
    <div class="notices" role="alert">
      {texts.filter(Boolean).map((text) => (
        <p key={text} class="note bad">
          {text}
        </p>
      ))}
    </div>
  );
}
