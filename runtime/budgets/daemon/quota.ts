/** Writes quota parks, and forgets them. */
import * as policy from "../../../generated/ts/run-budget.ts";
import type { Fault } from "../../caps/jobs/fault.ts";
import { groupOwner, ownOwner, parkInForce, parksOf, type Scope, scopeKey } from "../admission/parks.ts";
import type { Situation } from "../admission/situation.ts";
import type { Writer } from "../ledger/writer.ts";
import { iso } from "../units.ts";
import { clockText } from "../words.ts";
import type { Events } from "./events.ts";

/** What a run that was refused on `account` parks. One account's quota says nothing of a harness's other accounts. */
function scopesOf({ harness, accounts }: Situation, { kind, model }: Fault, on: string | null): Scope[] {
  const account = accounts.length > 1 ? on : null;
  const own = { owner: ownOwner(harness), account, model: null };
  if (kind === "gate" || harness.quotaGroup === null) return [own];
  const group = { owner: groupOwner(harness), account, model };
  // The harness that met a model's limit uses that model, whatever else is known of it.
  return model === null ? [group] : [group, own];
}

/** Parks the harness or its group, and gives the function that announces it. `afresh` starts the backoff over. */
export async function park(
  situation: Situation,
  writer: Writer,
  fault: Fault,
  account: string | null,
  afresh: boolean,
): Promise<(events: Events) => void> {
  const { harness, facts, nowMs } = situation;
  const { rule, model } = fault;
  const limits = { first_ms: harness.quotaBackoffMs, max_ms: harness.quotaBackoffMaxMs };
  const reset_ms = fault.resetAtMs === null ? null : Math.max(0, fault.resetAtMs);
  const written: { scope: Scope; untilMs: number }[] = [];
  for (const scope of scopesOf(situation, fault, account)) {
    const key = scopeKey(scope);
    const before = facts.parks.find((row) => row.scope === key);
    const previous_ms = afresh && !parkInForce(situation, account) ? null : (before?.backoff_ms ?? null);
    const backoff_ms = policy.nextBackoff({ previous_ms, ...limits });
    const known = { reset_ms, parked_until_ms: before?.until_at ?? null, backed_off: previous_ms !== null };
    const { until_ms, backs_off } = policy.park({ now_ms: nowMs, backoff_ms, ...known });
    if (until_ms === before?.until_at) continue;
    await writer.park({
      scope: key,
      until_at: until_ms,
      rule,
      harness: harness.name,
      backoff_ms: backs_off ? backoff_ms : previous_ms,
    });
    written.push({ scope, untilMs: until_ms });
  }
  const [first] = written;
  if (!first) return () => {};
  const group = first.scope.owner === ownOwner(harness) ? null : harness.quotaGroup;
  const who = `${group ? ` with group ${group}` : ""}${model ? ` for ${model}` : ""}${first.scope.account ? ` on ${account}` : ""}`;
  const fields = { harness: harness.name, group, account, model, fault: fault.kind, rule, until: iso(first.untilMs) };
  return (events) =>
    events.emit("quota.parked", `parked${who} until ${clockText(first.untilMs, nowMs)} (rule ${rule})`, fields);
}

/** The provider answers again, so the next park starts from the first backoff. A park in force is left alone. */
export async function resetBackoff(situation: Situation, writer: Writer, account: string | null): Promise<undefined> {
  if (parkInForce(situation, account)) return;
  for (const ended of parksOf(situation, account)) await writer.forgetPark(ended);
}
