import type { VNode } from "preact";
import { unprefixed } from "./text.tsx";

/** Faults, which stay in view as the page scrolls. Empty entries are left out. */
export function Notices({ texts }: { texts: readonly (string | null | undefined)[] }): VNode {
  return (
    <div class="notices" role="alert">
      {[...new Set(texts)].map(
        (text) =>
          text && (
            <p key={text} class="note bad">
              {unprefixed(text)}
            </p>
          ),
      )}
    </div>
  );
}
