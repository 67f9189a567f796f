import { z } from "zod";
import { currentTime } from "../../../generated/ts/spend-cap.node.ts";
import { windows } from "../../../generated/ts/spend-cap.ts";
import { CapChangedError, clearCaps, setCap } from "../../caps/limits/limits.ts";
import { isCap } from "../../caps/limits/range.ts";
import { overview } from "../../caps/overview.ts";
import { type CapChange, isSameCap } from "./state.ts";

const cap = z.object({ cap_pct: z.number().refine(isCap).nullable(), paced: z.boolean() });

export const capChanges: z.ZodType<CapChange[]> = z.array(
  z.object({ window: z.enum(windows.map(({ key }) => key)), from: cap, to: cap }),
);

/** Saves nothing unless every window is still as the user saw it. Each write checks its own window again, under the lock. */
export async function saveCaps(directory: string, account: string, changes: readonly CapChange[]): Promise<void> {
  const [view] = overview(directory, currentTime(), account).views;
  if (view?.status === "unreadable") throw new Error(view.warning ?? view.status);
  for (const { window, from } of changes) {
    const current = view?.usage.find(({ key }) => key === window);
    if (current && !isSameCap(current, from)) throw new CapChangedError(account, window, current.cap_pct);
  }
  // Caps are set before any is cleared, so that the account is never unguarded in between.
  const ordered = changes.toSorted((a, b) => Number(a.to.cap_pct === null) - Number(b.to.cap_pct === null));
  for (const { window, from, to } of ordered) {
    if (isSameCap(from, to)) continue;
    const target = { account, window, expected: from.cap_pct };
    if (to.cap_pct === null) await clearCaps(directory, target);
    else await setCap(directory, { ...target, paced: to.paced === from.paced ? undefined : to.paced }, to.cap_pct);
  }
}
