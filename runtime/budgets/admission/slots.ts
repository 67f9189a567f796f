import { slotFree } from "../../../generated/ts/run-budget.ts";
import type { Config } from "../config/config.ts";
import type { Facts } from "../ledger/facts.ts";
import type { Situation } from "./situation.ts";

interface Queue {
  /** For each of this host's waiting harnesses, the limit that keeps it waiting. */
  readonly waiting: ReadonlyMap<string, string | null>;
  /** The same for a firing that would join at the end. */
  full(group: string | null): string | null;
}

export const groupSlots = ({ budget }: Config, group: string | null): number | null =>
  (group === null ? undefined : budget.groups.get(group))?.maxConcurrent ?? null;

/** Hands out the free slots in firing order, across hosts. A firing that its group's limit keeps waiting takes none. */
function serve({ config, facts, host }: Situation): Queue {
  const byGroup = new Map<string | null, number>();
  let taken = 0;
  const take = (group: string | null): void => {
    taken++;
    byGroup.set(group, (byGroup.get(group) ?? 0) + 1);
  };
  const full = (group: string | null): string | null => {
    const [slots, ofGroup, inGroup] = [config.budget.maxConcurrent, groupSlots(config, group), byGroup.get(group) ?? 0];
    if (!slotFree({ taken, slots })) return `${taken}/${slots}`;
    return slotFree({ taken: inGroup, slots: ofGroup }) ? null : `${inGroup}/${ofGroup} in ${group}`;
  };
  for (const run of facts.open) if (run.slot) take(run.quota_group);
  const waiting = new Map<string, string | null>();
  for (const waiter of facts.waiting) {
    const isOwn = waiter.host === host;
    // A reload may have moved it to another group since it was stored.
    const group = isOwn ? (config.harnesses.get(waiter.name)?.quotaGroup ?? null) : waiter.quota_group;
    const limit = full(group);
    if (isOwn) waiting.set(waiter.name, limit);
    if (limit === null) take(group);
  }
  return { waiting, full };
}

/** Served once for each reading of the ledger, not once for each harness in it. */
const queues = new WeakMap<Facts, Queue>();

/** The limit that leaves no slot for this harness, as "4/4", or null if there is a slot. */
export function fullSlots(situation: Situation): string | null {
  const { facts, harness } = situation;
  const queue = queues.get(facts) ?? serve(situation);
  queues.set(facts, queue);
  const own = queue.waiting.get(harness.name);
  return own === undefined ? queue.full(harness.quotaGroup) : own;
}
