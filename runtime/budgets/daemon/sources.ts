/** What fires a one-shot besides an operator: its schedule, and webhooks. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { webhookRefusal } from "../admission/problems.ts";
import { dueAfter } from "../admission/schedule.ts";
import { isEnabled } from "../admission/situation.ts";
import type { Harness } from "../config/config.ts";
import { firingsIn } from "../ledger/tables.ts";
import { storeBody, waitingBodies } from "./bodies.ts";
import { newFiring, takeIn } from "./firings.ts";
import type { Fleet } from "./fleet.ts";

/** Fires a schedule that is due, once however many of its times have passed. */
export async function fireSchedule(
  fleet: Fleet,
  harness: Harness,
  firedTo: ReadonlyMap<string, number>,
): Promise<void> {
  const { schedule } = harness;
  if (!schedule) return;
  const key = `${harness.name} ${schedule.text}`;
  const [fromMs, nowMs] = [firedTo.get(key) ?? null, fleet.now()];
  if (fromMs === null || policy.datedAhead({ at_ms: fromMs, now_ms: nowMs })) {
    await fleet.ledger.write((writer) => writer.claimSchedule(key, fromMs, nowMs));
    return;
  }
  const dueMs = dueAfter(schedule, fromMs);
  if (dueMs === null || dueMs > nowMs) return;
  await fleet.update(harness, async (situation, writer) => {
    if (!(await writer.claimSchedule(key, fromMs, nowMs)) || !isEnabled(situation)) return undefined;
    const kind = policy.scheduledFiring({ late_ms: nowMs - dueMs, catch_up: harness.catchUp });
    if (kind !== "missed") return takeIn(fleet, situation, writer, newFiring(situation, kind));
    const message = "its time passed while the daemon was not running";
    const placement = { to: "nowhere", skipped: true, reason: kind, message } as const;
    return takeIn(fleet, situation, writer, newFiring(situation, "schedule"), { placement });
  });
}

export interface Delivery {
  readonly trigger: string;
  /** What tells it from a duplicate. */
  readonly id: string;
  readonly body: Uint8Array;
}

/** The answers for a delivery that was not taken. With any other, its body is stored and will reach a run. */
export const NOT_TAKEN = ["duplicate", "disabled", "not_allowed", "queue_full"] as const;

/** Fires a harness for a webhook delivery, unless any host has taken that delivery for it. Call it in turn. */
export async function fireDelivery(fleet: Fleet, harness: Harness, { trigger, id, body }: Delivery): Promise<string> {
  if (webhookRefusal(harness)) return "not_allowed";
  const found = await fleet.situation(harness);
  if (!isEnabled(found)) return "disabled";
  const count = Math.max(firingsIn(found.state).length, waitingBodies(found.state).length);
  if (policy.queueFull({ waiting: count })) return "queue_full";
  const stored = await storeBody(fleet.folder, harness.name, body);
  const result = await fleet.update(harness, async (situation, writer) => {
    // Saving the state sweeps the body away again.
    if (!(await writer.claimDelivery(`${harness.name} ${trigger} ${id}`, situation.nowMs))) return { state: {} };
    const { state, after } = await takeIn(fleet, situation, writer, {
      ...newFiring(situation, trigger),
      bodies: [stored],
    });
    return { state, after: () => after?.()?.reason ?? "accepted" };
  });
  fleet.wake();
  return result ?? "duplicate";
}
