import { accountLimits } from "../../../generated/ts/spend-cap.node.ts";
import { windows } from "../../../generated/ts/spend-cap.ts";
import { providerTitle } from "../../caps/accounts/providers.ts";
import { overview } from "../../caps/overview.ts";
import { appendHistory, readHistory } from "../../caps/readings/history.ts";
import { probes, refreshes } from "../../caps/router/verdict.ts";
import type { AccountView } from "../../caps/view.ts";
import type { Card, LimitsState, Point } from "./state.ts";

/** Returns the function that gives the cards. An account's history is read again only when its reading has changed. */
export function limitsReader(directory: string): (nowS: number) => Promise<LimitsState> {
  const known = new Map<string, { stamp: string; history: Card["history"] }>();

  async function historyOf(view: AccountView, nowS: number): Promise<Card["history"]> {
    const reading = Object.fromEntries(
      windows.map((window, index) => [window.used_field, view.usage[index]?.used_pct]),
    );
    const stamp = JSON.stringify([reading, view.checked_at]);
    const before = known.get(view.account);
    if (before?.stamp === stamp) return before.history;
    const samples = readHistory(directory, view.account, nowS);
    const last = samples.at(-1);
    const at = Math.max(view.checked_at ?? 0, last?.at ?? 0);
    // Another program's reading, such as a tray app's, is in no history until it is seen here.
    const isNew = last?.at !== at || windows.some(({ used_field: f }) => (reading[f] ?? undefined) !== last.reading[f]);
    if (isNew && view.checked_at !== null) await appendHistory(directory, view.account, reading, at);
    const all = isNew ? [...samples, { at, reading }] : samples;
    const pointsOf = ({ used_field, minutes }: (typeof windows)[number]): Point[] =>
      all.flatMap((sample) => {
        const used = sample.reading[used_field];
        return typeof used === "number" && sample.at >= at - minutes * 60 ? [[sample.at, used] as const] : [];
      });
    const history = Object.fromEntries(
      windows.map((window) => [window.key, { minutes: window.minutes, points: pointsOf(window) }]),
    );
    known.set(view.account, { stamp, history });
    return history;
  }

  return async (nowS) => {
    const found = overview(directory, nowS);
    const cards: Card[] = [];
    for (const view of found.views) {
      const account = found.registry?.get(view.account);
      cards.push({
        ...view,
        warning: found.broken.some(({ path }) => view.warning?.includes(path)) ? null : view.warning,
        refreshable: refreshes(account),
        probes: probes(account),
        title: view.provider && providerTitle(view.provider),
        history: await historyOf(view, nowS),
      });
    }
    // The bound is the same for every account.
    const { bound_s } = accountLimits("", directory);
    return { now: nowS, bound_s, cards, problems: found.broken.map(({ message }) => message) };
  };
}
