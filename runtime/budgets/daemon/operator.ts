/** `start`, `trigger` and `stop`. */

import { setTimeout as delay } from "node:timers/promises";
import * as policy from "../../../generated/ts/run-budget.ts";
import { decide, holdsOf, hoursHold } from "../admission/admission.ts";
import { isOwnPark, parkInForce, parksOf } from "../admission/parks.ts";
import { startProblems } from "../admission/problems.ts";
import { apartFromAccounts, kindOfFiring, leaseOf, type Situation } from "../admission/situation.ts";
import type { Harness } from "../config/config.ts";
import type { Answer, StartRequest } from "../control/protocol.ts";
import { firingsIn, type HarnessState, waiting } from "../ledger/tables.ts";
import type { Writer } from "../ledger/writer.ts";
import { iso } from "../units.ts";
import { clockText } from "../words.ts";
import { firstPlacement, newFiring, recordOf, refusalText, takeIn } from "./firings.ts";
import type { Change, Fleet } from "./fleet.ts";
import { advance } from "./gate.ts";

/** How long a command waits for an account to answer. */
const ANSWER_WITHIN_MS = 60_000;

const NOT_FOR_AGENTS = "a supervised run may trigger a one-shot, but cannot start or stop a harness or override a hold";

const intent = (harness: Harness, enabled: boolean): HarnessState["intent"] => ({
  enabled,
  configured: harness.enabled,
});

function leaseFor(situation: Situation, { overBudget = false, forMs }: StartRequest): HarnessState["lease"] {
  const { harness, nowMs } = situation;
  const { length_ms, over_budget } = policy.leaseFor({
    one_shot: harness.kind === "one-shot",
    over_budget: overBudget,
    for_ms: forMs,
    off_hours: hoursHold(harness, nowMs) !== null,
    leased: leaseOf(situation) !== null,
  });
  return length_ms === null ? null : { fromMs: nowMs, untilMs: nowMs + length_ms, overBudget: over_budget };
}

/** What a start has lifted, which its answer says too. */
interface Planned {
  readonly answer: Answer | undefined;
  readonly lifted: readonly string[];
}

async function planStart(
  fleet: Fleet,
  found: Situation,
  writer: Writer,
  request: StartRequest,
  enables: boolean,
): Promise<Change<Planned>> {
  const { harness, nowMs } = found;
  const { overBudget = false, fromAgent = false } = request;
  const lease = leaseFor(found, request);
  const wish = { ...(enables && { intent: intent(harness, true), rests: null, crashes: 0, restart: null }) };
  const situation = { ...found, state: { ...found.state, ...wish, ...(lease && { lease }) } };
  const overrides = { tryNow: !fromAgent, overBudget };
  // Its accounts alone refuse nothing yet: they are asked at the gate.
  const refused = decide(apartFromAccounts(situation), overrides).action === "refuse";

  let change: Change<Answer | undefined> = {};
  if (harness.kind === "one-shot") {
    const firing = { ...newFiring(situation, "manual"), manual: !fromAgent, overBudget };
    const lifts = holdsOf(found).length > 0 && holdsOf(situation, overrides).length === 0;
    const placement = firstPlacement(fleet, situation, firing, overrides.tryNow);
    change = await takeIn(fleet, situation, writer, firing, { placement, lifts });
  } else if (refused) {
    const verdict = decide(situation, overrides);
    const message = refusalText(verdict, nowMs);
    change = {
      after: () => ({ harness: harness.name, result: "refused", reason: verdict.reason, message, run: null }),
    };
  }
  if (refused) return { state: { ...wish, ...change.state }, after: () => ({ answer: change.after?.(), lifted: [] }) };

  const parked = fromAgent ? undefined : parkInForce(found);
  if (parked) for (const { scope } of parksOf(found)) await writer.liftPark(scope);
  const lifted: string[] = [];
  const note = (what: string, message: string, until: string | null = null): void => {
    lifted.push(message);
    fleet.events.emit("harness.override", message, { harness: harness.name, what, until });
  };
  return {
    state: { ...wish, ...(lease && { lease }), ...change.state },
    after: () => {
      if (parked)
        note(
          "park",
          isOwnPark(parked, harness)
            ? "its park was lifted"
            : `the park of the whole group ${harness.quotaGroup} was lifted`,
        );
      if (lease) {
        const what = lease.overBudget ? "budget" : "hours";
        note(what, `may run in spite of its ${what} until ${clockText(lease.untilMs, nowMs)}`, iso(lease.untilMs));
      } else if (overBudget) note("budget", "one run may go over budget");
      return { answer: change.after?.(), lifted };
    },
  };
}

function requireAllowed(fromAgent: boolean | undefined, starts_or_stops: boolean, overrides: boolean): void {
  if (!policy.mayAsk({ from_agent: fromAgent ?? false, starts_or_stops, overrides })) throw new Error(NOT_FOR_AGENTS);
}

/** `start` also enables the harness. `trigger` only fires a one-shot; to a resident it is the same as `start`. */
export async function start(fleet: Fleet, command: "start" | "trigger", request: StartRequest): Promise<Answer> {
  const { name, kind } = fleet.harnessNamed(request.harness);
  const enables = command === "start" || kind === "resident";
  requireAllowed(request.fromAgent, enables, Boolean(request.overBudget || request.forMs));
  const answer = (result: Answer["result"], message: string): Answer => {
    const run = fleet.live.get(name)?.admitted.id ?? null;
    return { harness: name, result, reason: null, message, run };
  };
  let lifted: readonly string[] = [];
  const { now, later } = await fleet.inTurn(async () => {
    if (fleet.closing) throw new Error("the daemon is shutting down");
    const harness = fleet.harnessNamed(name);
    const [problem] = startProblems(fleet.config, harness, fleet.accounts);
    if (problem) throw new Error(`${name} cannot start: ${problem}`);
    const planned = await fleet.update(harness, (situation, writer) =>
      planStart(fleet, situation, writer, request, enables),
    );
    lifted = planned?.lifted ?? [];
    fleet.wake();
    const run = fleet.live.get(name);
    if (run && kind === "resident" && !run.stopped) return { now: answer("running", "is already running") };
    if (planned?.answer) return { now: planned.answer };
    if (run) return { now: answer("waiting", "starts again when it has stopped") };
    fleet.clearances.forget(name);
    const now = await advance(fleet, harness, "manual");
    return now ? { now } : { later: fleet.events.nextAnswer(name) };
  });
  const patience = (): Promise<Answer> =>
    delay(ANSWER_WITHIN_MS, answer("waiting", "waits for its account"), { ref: false });
  const given = now ?? (await Promise.race([later as Promise<Answer>, patience()]));
  return { ...given, message: [given.message, ...lifted].join("; ") };
}

/** Stops the process, disables the harness, and drops its job, its firings, its lease and its own park. */
export async function stop(fleet: Fleet, name: string, fromAgent = false): Promise<Answer> {
  requireAllowed(fromAgent, true, false);
  const harness = fleet.harnessNamed(name);
  const stopRun = (): void => {
    const run = fleet.live.get(name);
    if (run) fleet.dropped.add(run.admitted.id);
    run?.stop({ cause: "operator", reason: "operator" });
  };
  // The process is stopped even while the ledger is away.
  stopRun();
  await fleet.owe(async () => {
    await fleet.update(harness, async (situation, writer) => {
      const { state, facts } = situation;
      const firings = firingsIn(state);
      // A catch-up run's firings have their record already.
      const dropped = firings.find((firing) => kindOfFiring(firing) !== "catch-up");
      if (dropped) {
        const job = dropped.continues ? { job: state.progress?.job } : {};
        await writer.skip(facts, { ...recordOf(situation, dropped.key, dropped.trigger), ...job }, "stopping");
      }
      // A group's park stays, or stopping one member would send the others back to a spent allowance.
      for (const park of parksOf(situation)) if (isOwnPark(park, harness)) await writer.forgetPark(park);
      const unread = [...state.unread, ...firings.flatMap(({ bodies, continues }) => (continues ? [] : bodies))];
      const cleared = { progress: null, lease: null, rests: null, restart: null, crashes: 0, lastFailed: false };
      return { state: { ...cleared, ...waiting([]), unread, intent: intent(harness, false) } };
    });
    // One may have been admitted while this waited for its turn.
    stopRun();
    fleet.events.answer({ harness: name, result: "refused", reason: "stopping", message: "it was stopped", run: null });
    fleet.events.emit("harness.stopped", "stopped and disabled by hand", { harness: name });
  });
  await fleet.live.get(name)?.done;
  fleet.wake();
  await fleet.inTurn(async () => {});
  return { harness: name, result: "stopped", reason: null, message: "stopped", run: null };
}
