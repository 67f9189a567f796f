/** A one-shot's firings: taken in durably, and then skipped, queued or handed to the gate. */

import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as policy from "../../../generated/ts/run-budget.ts";
import { ensurePrivateFolder } from "../../system/paths.ts";
import { newTreeId } from "../../system/process/index.ts";
import { decide, isEnabled, lastToClear, pendingFiring, type Situation } from "../admission/admission.ts";
import { dueAfter } from "../admission/schedule.ts";
import { startProblems } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import type { Answer } from "../control/protocol.ts";
import type { NewRecord } from "../ledger/records.ts";
import type { Firing } from "../ledger/tables.ts";
import type { Writer } from "../ledger/writer.ts";
import { whenClear } from "../views/report.ts";
import type { Change, Fleet } from "./fleet.ts";

/** Where a firing goes next. */
export interface Placement {
  readonly to: Firing["waits"] | "nowhere";
  /** Why it is recorded as skipped, if it is. */
  readonly skip?: string;
  readonly message: string;
}

let lastTicket = 0;

export function newFiring({ nowMs }: Situation, trigger: string): Firing {
  // The time, so that hosts interleave fairly, but never out of order on this one.
  lastTicket = Math.max(lastTicket + 1, nowMs * 1000);
  const flags = { manual: false, overBudget: false, hasEvent: false };
  return { key: newTreeId(), trigger, ticket: lastTicket, waits: "admission", ...flags };
}

export function recordOf({ harness, nowMs }: Situation, key: string, trigger: string, override = false): NewRecord {
  const slot = harness.kind === "one-shot";
  return { key, harness: harness.name, trigger, atMs: nowMs, override, slot, group: harness.quotaGroup };
}

/** What refuses a start, when it clears, and how to override it. */
export function refusalText({ holds, detail, reason }: ReturnType<typeof decide>, nowMs: number): string {
  const last = lastToClear(holds);
  const flag =
    reason === "outside_hours" ? "--for" : reason === "spend_cap" || reason === "quota_parked" ? null : "--over-budget";
  return `${detail}${last ? `; ${whenClear(last, nowMs)}` : ""}${flag ? `; ${flag} overrides it` : ""}`;
}

/** `admission` means that nothing keeps the firing from starting. */
export function placementOf(fleet: Fleet, situation: Situation, firing: Firing, retry = false): Placement {
  const { harness, nowMs } = situation;
  if (!firing.manual && !isEnabled(situation)) return { to: "nowhere", skip: "stopping", message: "it is disabled" };
  const verdict = decide(situation, { retry, overBudget: firing.overBudget });
  if (verdict.action === "refuse") {
    const message = refusalText(verdict, nowMs);
    if (firing.waits === "release") return { to: "release", message };
    return {
      to: harness.catchUp && isEnabled(situation) ? "release" : "nowhere",
      skip: verdict.reason ?? undefined,
      message,
    };
  }
  if (fleet.live.has(harness.name)) {
    if (harness.onOverlap === "skip" && firing.waits === "admission") {
      return { to: "nowhere", skip: "overlap", message: "it is already running" };
    }
    return { to: firing.waits === "release" ? "release" : "overlap", message: "starts when its current run has ended" };
  }
  if (verdict.action === "queue") return { to: "concurrency", message: `waiting: ${verdict.detail}` };
  const [problem] = startProblems(harness);
  return problem ? { to: "nowhere", skip: "misconfigured", message: problem } : { to: "admission", message: "" };
}

/** A firing that only its account might hold goes to the gate, where asking the account may renew its reading. */
export function firstPlacement(fleet: Fleet, situation: Situation, firing: Firing, retry = false): Placement {
  const apart = placementOf(fleet, { ...situation, account: null }, firing, retry);
  return apart.to === "admission" || !situation.account ? apart : placementOf(fleet, situation, firing, retry);
}

function answerOf(fleet: Fleet, { name }: Harness, { to, skip, message }: Placement, trigger: string): Answer {
  const reason = skip ?? to;
  fleet.events.count(name, reason);
  fleet.events.emit(skip ? "firing.skipped" : "firing.queued", message, { harness: name, trigger, reason });
  const result = to === "overlap" || to === "concurrency" || to === "admission" ? "waiting" : "refused";
  return fleet.events.answer({ harness: name, result, reason, message, run: null });
}

/** Moves a firing to its place. The answer is undefined for one that is ready for the gate. */
export async function place(
  fleet: Fleet,
  situation: Situation,
  writer: Writer,
  firing: Firing,
  placement: Placement,
): Promise<Change<Answer | undefined>> {
  const { harness, facts } = situation;
  const { to, skip } = placement;
  if (skip) await writer.skip(facts, recordOf(situation, firing.key, firing.trigger), skip);
  // The catch-up run is a firing of its own, and inherits no override.
  const owed = skip ? { key: newTreeId(), trigger: "catch_up", manual: false, overBudget: false } : {};
  return {
    state: { firing: to === "nowhere" ? null : { ...firing, ...owed, waits: to } },
    after: () => {
      if (to === "overlap" && harness.onOverlap === "replace")
        fleet.live.get(harness.name)?.stop("operator", "replaced");
      return to === "admission" ? undefined : answerOf(fleet, harness, placement, firing.trigger);
    },
  };
}

/** Takes in a new firing. One that finds another waiting joins it, so that a run still follows the latest event. */
export async function takeIn(
  fleet: Fleet,
  situation: Situation,
  writer: Writer,
  firing: Firing,
  placement: Placement = firstPlacement(fleet, situation, firing),
): Promise<Change<Answer | undefined>> {
  const waiting = pendingFiring(situation);
  const hasEvent = firing.hasEvent || Boolean(waiting?.hasEvent);
  if (!waiting || waiting.waits === "release") {
    const change = await place(fleet, situation, writer, { ...firing, hasEvent }, placement);
    // A firing that is dropped leaves a catch-up run that was already owed.
    return placement.to === "nowhere" ? { after: change.after } : change;
  }
  const reason = waiting.waits === "concurrency" ? "concurrency" : "overlap";
  await writer.skip(situation.facts, recordOf(situation, firing.key, firing.trigger), reason);
  const flags = { manual: waiting.manual || firing.manual, overBudget: waiting.overBudget || firing.overBudget };
  const joined = { to: waiting.waits, skip: reason, message: "joins the firing that is already waiting" };
  return {
    state: { firing: { ...waiting, ...flags, hasEvent } },
    after: () => answerOf(fleet, situation.harness, joined, firing.trigger),
  };
}

/** Fires a schedule that is due, once however many of its times have passed. Says whether it wrote anything. */
export async function fireSchedule(
  fleet: Fleet,
  harness: Harness,
  firedTo: ReadonlyMap<string, number>,
): Promise<boolean> {
  const { schedule } = harness;
  if (!schedule) return false;
  const key = `${harness.name} ${schedule.text}`;
  const [fromMs, nowMs] = [firedTo.get(key) ?? null, fleet.now()];
  if (fromMs === null || policy.datedAhead({ at_ms: fromMs, now_ms: nowMs })) {
    return fleet.ledger.write((writer) => writer.claimSchedule(key, fromMs, nowMs));
  }
  const dueMs = dueAfter(schedule, fromMs);
  if (dueMs === null || dueMs > nowMs) return false;
  await fleet.update(harness, async (situation, writer) => {
    if (!(await writer.claimSchedule(key, fromMs, nowMs)) || !isEnabled(situation)) return undefined;
    const kind = policy.scheduledFiring({ late_ms: nowMs - dueMs, catch_up: harness.catchUp });
    if (kind !== "missed") return takeIn(fleet, situation, writer, newFiring(situation, kind));
    const missed = { to: "nowhere", skip: kind, message: "its time passed while the daemon was not running" } as const;
    return takeIn(fleet, situation, writer, newFiring(situation, "schedule"), missed);
  });
  return true;
}

const eventPath = (fleet: Fleet, harness: Harness, which: "next" | "current"): string =>
  join(ensurePrivateFolder(join(fleet.folder, "events")), `${harness.name}.${which}`);

/** Fires a harness for a webhook delivery, unless any host has taken that delivery for it. */
export async function fireDelivery(
  fleet: Fleet,
  harness: Harness,
  trigger: string,
  id: string,
  body: Uint8Array,
): Promise<string> {
  const result = await fleet.update(harness, async (situation, writer) => {
    if (!isEnabled(situation)) return { after: () => "disabled" };
    if (!(await writer.claimDelivery(`${harness.name} ${trigger} ${id}`, situation.nowMs))) return undefined;
    writeFileSync(eventPath(fleet, harness, "next"), body, { mode: 0o600 });
    const { state, after } = await takeIn(fleet, situation, writer, {
      ...newFiring(situation, trigger),
      hasEvent: true,
    });
    return { state, after: () => after?.()?.reason ?? "accepted" };
  });
  fleet.wake();
  return result ?? "duplicate";
}

/** Sets the latest delivery's body aside for the run that starts now, so that a later one does not change it. */
export function takeEvent(fleet: Fleet, harness: Harness): string | undefined {
  const [next, current] = [eventPath(fleet, harness, "next"), eventPath(fleet, harness, "current")];
  if (existsSync(next)) renameSync(next, current);
  return existsSync(current) ? current : undefined;
}
