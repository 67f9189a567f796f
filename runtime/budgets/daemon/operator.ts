/** `start`, `trigger` and `stop`. */

import { setTimeout as delay } from "node:timers/promises";
import { HOUR_MS } from "../../system/duration.ts";
import {
  decide,
  hoursHold,
  leaseOf,
  ownScope,
  parkInForce,
  parksOf,
  pendingFiring,
  type Situation,
} from "../admission/admission.ts";
import { startProblems } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import type { Answer, StartRequest } from "../control/protocol.ts";
import type { HarnessState } from "../ledger/tables.ts";
import type { Writer } from "../ledger/writer.ts";
import { iso } from "../units.ts";
import { clockText } from "../words.ts";
import { firstPlacement, newFiring, recordOf, refusalText, takeIn } from "./firings.ts";
import type { Change, Fleet } from "./fleet.ts";
import { advance } from "./gate.ts";

const DEFAULT_LEASE_MS = HOUR_MS;
/** How long a command waits for an account to answer. */
const ANSWER_WITHIN_MS = 60_000;

const NOT_FOR_AGENTS = "a supervised run may trigger a one-shot, but cannot start or stop a harness or override a hold";

const intent = (harness: Harness, enabled: boolean): HarnessState["intent"] => ({
  enabled,
  configured: harness.enabled,
});

/** A resident that is started over budget or out of hours gets a lease, so the override ends by itself. */
function leaseFor({ harness, nowMs }: Situation, { overBudget = false, forMs }: StartRequest): HarnessState["lease"] {
  if (harness.kind === "one-shot") return forMs ? { fromMs: nowMs, untilMs: nowMs + forMs, overBudget: false } : null;
  if (!overBudget && !forMs && !hoursHold(harness, nowMs)) return null;
  return { fromMs: nowMs, untilMs: nowMs + (forMs ?? DEFAULT_LEASE_MS), overBudget };
}

async function planStart(
  fleet: Fleet,
  found: Situation,
  writer: Writer,
  request: StartRequest,
  enables: boolean,
): Promise<Change<Answer | undefined>> {
  const { harness, nowMs } = found;
  const { overBudget = false, fromAgent = false } = request;
  const asked = leaseFor(found, request);
  // Starting it again does not cut short an override that is still on.
  const lease = asked && (overBudget || request.forMs || !leaseOf(found)) ? asked : null;
  const wish = { ...(enables && { intent: intent(harness, true), rests: null, crashes: 0, restart: null }) };
  const situation = { ...found, state: { ...found.state, ...wish, ...(lease && { lease }) } };
  const verdict = decide(situation, { retry: !fromAgent, overBudget });
  // The account alone refuses nothing yet: it is asked at the gate.
  const refused = verdict.holds.some((hold) => hold.check !== "account");

  let change: Change<Answer | undefined> = {};
  if (harness.kind === "one-shot") {
    const firing = { ...newFiring(situation, "manual"), manual: !fromAgent, overBudget };
    change = await takeIn(fleet, situation, writer, firing, firstPlacement(fleet, situation, firing, !fromAgent));
  } else if (refused) {
    const message = refusalText(verdict, nowMs);
    change = {
      after: () => ({ harness: harness.name, result: "refused", reason: verdict.reason, message, run: null }),
    };
  }
  if (refused) return { ...change, state: { ...wish, ...change.state } };

  const lifted = fromAgent ? undefined : parkInForce(found);
  if (lifted) for (const { scope } of parksOf(found)) await writer.liftPark(scope);
  return {
    state: { ...wish, ...(lease && { lease }), ...change.state },
    after: () => {
      const note = (what: string, message: string, until: string | null = null): void =>
        fleet.events.emit("harness.override", message, { harness: harness.name, what, until });
      if (lifted) note("park", "the park was lifted by hand");
      if (lease) {
        const what = lease.overBudget ? "budget" : "hours";
        note(what, `may run in spite of its ${what} until ${clockText(lease.untilMs, nowMs)}`, iso(lease.untilMs));
      } else if (overBudget) note("budget", "one run may go over budget");
      return change.after?.();
    },
  };
}

/** `start` also enables the harness. `trigger` only fires a one-shot; to a resident it is the same as `start`. */
export async function start(fleet: Fleet, command: "start" | "trigger", request: StartRequest): Promise<Answer> {
  const { name, kind } = fleet.harnessNamed(request.harness);
  const enables = command === "start" || kind === "resident";
  if (request.fromAgent && (enables || request.overBudget || request.forMs)) {
    throw new Error(NOT_FOR_AGENTS);
  }
  const answer = (result: Answer["result"], message: string): Answer => {
    const run = fleet.live.get(name)?.admitted.id ?? null;
    return { harness: name, result, reason: null, message, run };
  };
  const { now, later } = await fleet.inTurn(async () => {
    if (fleet.closing) throw new Error("the daemon is shutting down");
    const harness = fleet.harnessNamed(name);
    const [problem] = startProblems(harness);
    if (problem) throw new Error(`${name} cannot start: ${problem}`);
    const planned = await fleet.update(harness, (situation, writer) =>
      planStart(fleet, situation, writer, request, enables),
    );
    fleet.wake();
    const run = kind === "resident" ? fleet.live.get(name) : undefined;
    if (run && !run.stopped) return { now: answer("running", "is already running") };
    if (planned) return { now: planned };
    if (run) return { now: answer("waiting", "starts again when it has stopped") };
    fleet.clearances.forget(name);
    const now = await advance(fleet, harness, "manual");
    return now ? { now } : { later: fleet.events.nextAnswer(name) };
  });
  const patience = (): Promise<Answer> =>
    delay(ANSWER_WITHIN_MS, answer("waiting", "waits for its account"), { ref: false });
  return now ?? Promise.race([later as Promise<Answer>, patience()]);
}

/** Stops the process, disables the harness, and drops its firing, its lease and its own park. */
export async function stop(fleet: Fleet, name: string, fromAgent = false): Promise<Answer> {
  if (fromAgent) throw new Error(NOT_FOR_AGENTS);
  const harness = fleet.harnessNamed(name);
  // The process is stopped even while the ledger is away.
  fleet.live.get(name)?.stop("operator", "operator");
  await fleet.owe(async () => {
    await fleet.update(harness, async (situation, writer) => {
      const firing = pendingFiring(situation);
      if (firing && firing.waits !== "release") {
        await writer.skip(situation.facts, recordOf(situation, firing.key, firing.trigger), "stopping");
      }
      // A group's park stays, or stopping one member would send the others back to a spent allowance.
      for (const park of parksOf(situation)) if (park.scope === ownScope(harness)) await writer.forgetPark(park);
      const cleared = { firing: null, lease: null, rests: null, restart: null, crashes: 0, lastFailed: false };
      return { state: { ...cleared, intent: intent(harness, false) } };
    });
    // One may have been admitted while this waited for its turn.
    fleet.live.get(name)?.stop("operator", "operator");
    fleet.events.answer({ harness: name, result: "refused", reason: "stopping", message: "it was stopped", run: null });
    fleet.events.emit("harness.stopped", "stopped and disabled by hand", { harness: name });
  });
  await fleet.live.get(name)?.done;
  fleet.wake();
  await fleet.inTurn(async () => {});
  return { harness: name, result: "stopped", reason: null, message: "stopped", run: null };
}
