/** How much of each account's windows was used in a period, from the history of its readings. */
import { documentFolder } from "../../../generated/ts/spend-cap.node.ts";
import { windowOrder, windows } from "../../../generated/ts/spend-cap.ts";
import { otherProblems, overview } from "../../caps/overview.ts";
import { readSamples, type Sample } from "../../caps/readings/history.ts";
import type { AccountView } from "../../caps/view.ts";
import type { AccountUse, WindowUse } from "./types.ts";

function windowUse(
  { key, minutes, used_field, reset_field }: (typeof windows)[number],
  samples: readonly Sample[],
  view: AccountView,
  sinceS: number,
): WindowUse[] {
  const now = view.usage.find((window) => window.key === key);
  // Another program's reading is in no history.
  const all = [
    ...samples.map(({ at, reading }) => ({ at, used_pct: reading[used_field], reset_at: reading[reset_field] })),
    { at: Math.max(view.checked_at ?? 0, samples.at(-1)?.at ?? 0), used_pct: now?.used_pct, reset_at: now?.reset_at },
  ].flatMap(({ at, used_pct, reset_at = null }) => (typeof used_pct === "number" ? [{ at, used_pct, reset_at }] : []));
  const [first, ...rest] = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ at }) => at < sinceS),
    ),
  );
  if (!first) return [];
  let [stored, used, resets] = [first, 0, 0];
  for (const seen of rest) {
    const isRepeat = seen.used_pct === stored.used_pct && seen.reset_at === stored.reset_at;
    const order = isRepeat ? "same" : windowOrder({ seen, stored, length_s: minutes * 60, now: seen.at });
    const hasReset = order === "ended" || order === "later" || (!seen.reset_at && seen.used_pct < stored.used_pct);
    used += hasReset ? seen.used_pct : seen.used_pct - stored.used_pct;
    resets += Number(hasReset);
    stored = seen;
  }
  const used_pct = Math.max(0, Math.round(used * 100) / 100);
  return [{ key, from_pct: first.used_pct, to_pct: stored.used_pct, used_pct, resets, cap_pct: now?.cap_pct ?? null }];
}

export function accountUse(sinceMs: number, nowMs: number): { accounts: AccountUse[]; problems: string[] } {
  const directory = documentFolder();
  const found = overview(directory, nowMs / 1000);
  const accounts = found.views.map((view) => {
    const samples = readSamples(directory, view.account);
    const used = windows.flatMap((window) => windowUse(window, samples, view, sinceMs / 1000));
    return { account: view.account, state: view.state, windows: used };
  });
  return { accounts, problems: otherProblems(found) };
}
