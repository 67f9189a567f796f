// What saving would do. The policy itself is asked, about files that hold the new caps and the last reading.
import { Documents, windows } from "../../../../generated/ts/spend-cap.ts";
import { type Standing, standingOf } from "../../../caps/view.ts";
import { clearsText } from "../../status/words.ts";
import type { CapChange, Card, LimitsState } from "../state.ts";
import type { Tone } from "./cards.tsx";

const NAME = "account";

export function foresee(card: Card, changes: readonly CapChange[], limits: LimitsState): Standing {
  const caps = { account_caps: {} as Record<string, number>, monthly_caps: {} as Record<string, number> };
  const reading: Record<string, number | null | undefined> = { checked_at: card.checked_at };
  const paced: string[] = [];
  for (const { key, caps_field, used_field, reset_field } of windows) {
    const usage = card.usage.find((one) => one.key === key);
    const cap = changes.find(({ window }) => window === key)?.to ?? usage;
    if (cap?.cap_pct) caps[caps_field][key] = cap.cap_pct;
    if (cap?.paced) paced.push(key);
    Object.assign(reading, { [used_field]: usage?.used_pct, [reset_field]: usage?.reset_at });
  }
  const files: Readonly<Record<string, object>> = {
    "routing_rules.json": {
      stale_after_s: limits.bound_s,
      account_caps: { [NAME]: caps.account_caps },
      monthly_caps: { [NAME]: caps.monthly_caps },
      paced_caps: { [NAME]: paced },
    },
    "health_cache.json": card.checked_at === null ? {} : { [NAME]: reading },
  };
  const documents = new Documents("", (name) =>
    files[name] ? { text: JSON.stringify(files[name]), modified: 0 } : null,
  );
  return standingOf(documents, NAME, card.probes, limits.now);
}

export function outlook(card: Card, after: Standing, now: number): { tone: Tone; text: string } {
  const { kill, refuse, release } = after;
  const clears = clearsText(after, now);
  const hold = (text: string): { tone: Tone; text: string } => ({ tone: "warn", text });
  if (kill) return hold(`With these limits this account ${card.kill ? "stays stopped" : "stops at once"}; ${clears}.`);
  if (after.state === "capped") return hold(`By its last reading these limits hold all new work; ${clears}.`);
  if (refuse) {
    const until = "These limits hold all new work until there is a fresh reading";
    if (card.probes) return hold(`${until}, but for one job that is let through to take it.`);
    return hold(card.refreshable ? `${until}. One is taken before a job starts.` : `${until}.`);
  }
  if (after.state === "exhausted") return hold(`Whatever its caps, its allowance is used up; ${clears}.`);
  if (release && !card.release)
    return { tone: "good", text: "Saving releases the work that this account's caps hold." };
  return { tone: "", text: after.status === "no-caps" ? "No cap stops this account." : "Work goes on for now." };
}
