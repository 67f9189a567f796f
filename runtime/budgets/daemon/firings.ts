/** A one-shot's firings: taken in durably, and then skipped, queued or handed to the gate. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { newTreeId } from "../../system/process/index.ts";
import { decide, lastToClear, type Verdict } from "../admission/admission.ts";
import { startProblems } from "../admission/problems.ts";
import { apartFromAccounts, isEnabled, kindOfFiring, restartAt, type Situation } from "../admission/situation.ts";
import type { Answer } from "../control/protocol.ts";
import type { NewRecord } from "../ledger/records.ts";
import { type Firing, firingsIn, waiting } from "../ledger/tables.ts";
import type { Writer } from "../ledger/writer.ts";
import { whenClear } from "../views/report.ts";
import type { Change, Fleet } from "./fleet.ts";

/** Where a firing goes next. */
export interface Placement {
  readonly to: policy.PlacementResult["to"];
  /** The ledger's word for why, and whether it records the firing as skipped. */
  readonly reason: string;
  readonly skipped: boolean;
  readonly message: string;
}

const OVERRIDE_FLAGS = { lease: "--for", "over-budget": "--over-budget", "try-now": null } as const;

let lastTicket = 0;

export function newFiring({ nowMs }: Situation, trigger: string): Firing {
  // The time, so that hosts interleave fairly, but never out of order on this one.
  lastTicket = Math.max(lastTicket + 1, nowMs * 1000);
  const flags = { manual: false, overBudget: false, continues: false };
  return { key: newTreeId(), trigger, ticket: lastTicket, waits: "admission", bodies: [], ...flags };
}

export function recordOf({ harness, nowMs }: Situation, key: string, trigger: string, override = false): NewRecord {
  const slot = harness.kind === "one-shot";
  return { key, harness: harness.name, trigger, atMs: nowMs, override, slot, group: harness.quotaGroup };
}

/** What refuses a start, when it clears, and how to override it. */
export function refusalText({ holds, detail, hold }: Verdict, nowMs: number): string {
  const last = lastToClear(holds);
  const override = hold && policy.overrideOf({ name: hold });
  const flag = override && OVERRIDE_FLAGS[override];
  return `${detail}${last ? `; ${whenClear(last, nowMs)}` : ""}${flag ? `; ${flag} overrides it` : ""}`;
}

/** `admission` means that nothing keeps the firing from starting. */
export function placementOf(fleet: Fleet, situation: Situation, firing: Firing, tryNow = false): Placement {
  const { config, harness, nowMs } = situation;
  const verdict = decide(situation, { tryNow, overBudget: firing.overBudget });
  const busy = fleet.live.has(harness.name);
  // Looked for only when it could matter, as it reads files.
  const [problem] = verdict.action === "refuse" || busy ? [] : startProblems(config, harness, fleet.accounts);
  const it = {
    enabled: isEnabled(situation),
    manual: firing.manual,
    owed: kindOfFiring(firing) !== "firing",
    catches_up: harness.catchUp,
    busy,
    skips: harness.onOverlap === "skip" && firing.waits === "admission",
    backing_off: restartAt(situation) !== null,
    faulty: problem !== undefined,
  };
  const { to, because, skipped } = policy.placement({ it, action: verdict.action });
  const words: Record<typeof because, readonly [reason: string | null, message: string]> = {
    disabled: ["stopping", "it is disabled"],
    held: [verdict.reason, because === "held" ? refusalText(verdict, nowMs) : ""],
    overlap: ["overlap", skipped ? "it is already running" : "starts when its current run has ended"],
    backoff: ["backoff", "waits to be tried again"],
    misconfigured: ["misconfigured", problem ?? ""],
    queued: [verdict.reason, `waiting: ${verdict.detail}`],
    admitted: ["admission", "starts after the work ahead of it"],
  };
  const [reason, message] = words[because];
  return { to, skipped, reason: reason ?? because, message };
}

/** A firing that only its accounts might hold goes to the gate, where asking them may renew their readings. */
export function firstPlacement(fleet: Fleet, situation: Situation, firing: Firing, tryNow = false): Placement {
  const apart = placementOf(fleet, apartFromAccounts(situation), firing, tryNow);
  const isHeld = situation.accounts.some(({ hold }) => hold);
  const isFirst = situation.state.firing === null || kindOfFiring(situation.state.firing) === "catch-up";
  return (apart.to === "admission" && isFirst) || !isHeld ? apart : placementOf(fleet, situation, firing, tryNow);
}

function answerOf({ events }: Fleet, { harness: { name } }: Situation, placement: Placement, trigger: string): Answer {
  const { to, skipped, reason } = placement;
  const pending = to === "release";
  const message = `${placement.message}${pending && skipped ? "; a run is pending, and starts on release" : ""}`;
  events.count(name, reason);
  events.emit(skipped ? "firing.skipped" : "firing.queued", message, { harness: name, trigger, reason });
  const result = to === "nowhere" || (pending && skipped) ? "refused" : "waiting";
  return events.answer({ harness: name, result, reason, message, run: null, ...(result === "refused" && { pending }) });
}

/** Puts a firing in its place, between `ahead` and `behind`. The answer is undefined for one that is ready for the gate. */
export async function place(
  fleet: Fleet,
  situation: Situation,
  writer: Writer,
  firing: Firing,
  placement: Placement,
  { ahead = [], behind = [] }: { readonly ahead?: readonly Firing[]; readonly behind?: readonly Firing[] },
): Promise<Change<Answer | undefined>> {
  const { harness, facts, state } = situation;
  const { to, skipped, reason } = placement;
  if (skipped) await writer.skip(facts, recordOf(situation, firing.key, firing.trigger), reason);
  // The catch-up run is a firing of its own, and inherits no override.
  const owed = skipped ? { key: newTreeId(), trigger: "catch_up", manual: false, overBudget: false } : {};
  const placed = to === "nowhere" ? [] : [{ ...firing, ...owed, waits: to }];
  const unread = to === "nowhere" && !firing.continues ? [...state.unread, ...firing.bodies] : state.unread;
  return {
    state: { ...waiting([...ahead, ...placed, ...behind]), unread },
    after: () => {
      const replaces = to === "overlap" && harness.onOverlap === "replace";
      if (replaces) fleet.live.get(harness.name)?.stop({ cause: "operator", reason: "replaced" });
      return to === "admission" && ahead.length === 0
        ? undefined
        : answerOf(fleet, situation, placement, firing.trigger);
    },
  };
}

export interface Arrival {
  /** By default where a new firing that no operator sent goes. */
  readonly placement?: Placement;
  /** An operator's trigger that lifts every hold. */
  readonly lifts?: boolean;
}

/** Takes in a new firing. One that joins another brings its bodies along, so that each still reaches a run. */
export async function takeIn(
  fleet: Fleet,
  situation: Situation,
  writer: Writer,
  firing: Firing,
  { placement = firstPlacement(fleet, situation, firing), lifts = false }: Arrival = {},
): Promise<Change<Answer | undefined>> {
  const { harness, facts, state } = situation;
  const all = firingsIn(state);
  const [first, last] = [all[0], all.at(-1)];
  const circumstances = { interrupted: first?.continues ?? false, on_overlap: harness.onOverlap, lifts };
  const action = policy.arrival({ last: last ? kindOfFiring(last) : null, ...circumstances });
  const asked = (other: Firing): Firing => ({
    ...other,
    manual: other.manual || firing.manual,
    overBudget: other.overBudget || firing.overBudget,
  });
  if (action === "hurry" && first) return { state: { ...waiting([asked(first), ...all.slice(1)]), restart: null } };
  if (action === "join" && last) {
    const reason = last.waits === "concurrency" ? "concurrency" : "overlap";
    await writer.skip(facts, recordOf(situation, firing.key, firing.trigger), reason);
    const joined = { to: last.waits, skipped: true, reason, message: "joins the firing that is already waiting" };
    return {
      state: waiting([...all.slice(0, -1), { ...asked(last), bodies: [...last.bodies, ...firing.bodies] }]),
      after: () => answerOf(fleet, situation, joined, firing.trigger),
    };
  }
  if (policy.queueFull({ waiting: all.length })) {
    const message = `${all.length} firings are waiting already`;
    return place(
      fleet,
      situation,
      writer,
      firing,
      { to: "nowhere", skipped: true, reason: "queue_full", message },
      { ahead: all },
    );
  }
  // A firing that is dropped leaves what was already owed.
  const taken = action === "supersede" && placement.to !== "nowhere" ? last : undefined;
  const bodies = [...(taken && !taken.continues ? taken.bodies : []), ...firing.bodies];
  return place(fleet, situation, writer, { ...firing, bodies }, placement, {
    ahead: all.filter((one) => one !== taken),
  });
}
