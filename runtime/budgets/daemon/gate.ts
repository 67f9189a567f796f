/** The only place where a run is admitted. */
import { newTreeId } from "../../system/process/index.ts";
import { decide, holdsOn } from "../admission/admission.ts";
import { allowanceFor } from "../admission/allowance.ts";
import { startProblems } from "../admission/problems.ts";
import {
  apartFromAccounts,
  interruptedJob,
  isEnabled,
  leaseOf,
  openRunOf,
  pendingFiring,
  restartAt,
  type Situation,
} from "../admission/situation.ts";
import type { Harness } from "../config/config.ts";
import type { Answer } from "../control/protocol.ts";
import type { Firing } from "../ledger/tables.ts";
import { admitting } from "./clearance.ts";
import { place, placementOf, recordOf, refusalText } from "./firings.ts";
import type { Fleet } from "./fleet.ts";
import { type Admitted, newJob } from "./launch.ts";
import { Run } from "./run.ts";

function residentWantsStart(fleet: Fleet, situation: Situation): boolean {
  const { harness, state } = situation;
  if (harness.kind !== "resident" || fleet.live.has(harness.name)) return false;
  return isEnabled(situation) && state.rests === null && restartAt(situation) === null;
}

/** Whether nothing keeps the harness from starting. */
function isReady(fleet: Fleet, situation: Situation, firing: Firing | null): boolean {
  if (firing) return placementOf(fleet, situation, firing).to === "admission";
  if (!residentWantsStart(fleet, situation) || decide(situation).action !== "admit") return false;
  return startProblems(situation.config, situation.harness, fleet.accounts).length === 0;
}

function mustMove(fleet: Fleet, situation: Situation, firing: Firing | null): boolean {
  return firing !== null && placementOf(fleet, situation, firing).to !== firing.waits;
}

/** Whether `advance` has anything to do, going by facts already read. */
export function needsAdvance(fleet: Fleet, situation: Situation): boolean {
  const firing = pendingFiring(situation);
  if (openRunOf(situation) && !fleet.live.has(situation.harness.name)) return true;
  const asked = fleet.clearances.isRefused(situation.harness) ? situation : apartFromAccounts(situation);
  return (
    isReady(fleet, asked, firing) ||
    mustMove(fleet, situation, firing) ||
    !fleet.events.isAnswered(situation.harness.name)
  );
}

function residentTrigger({ harness, facts, state }: Situation): string {
  const { last } = facts.harness(harness.name);
  if (state.restart) return "restart";
  const wasHeld = ["quota_parked", "budget_exceeded", "spend_capped"].includes(last?.outcome ?? "");
  return wasHeld || last?.reason === "outside_hours" ? "release" : "autostart";
}

/** The accounts that no park keeps it off, from the one that its job is on. */
function candidatesOf(situation: Situation): string[] {
  const { accounts } = apartFromAccounts(situation);
  const at = Math.max(
    0,
    accounts.findIndex(({ name }) => name === interruptedJob(situation)?.account),
  );
  const inOrder = [...accounts.slice(at), ...accounts.slice(0, at)];
  return inOrder.filter((account) => holdsOn(situation, account).length === 0).map(({ name }) => name);
}

function wantedBy(
  situation: Situation,
  firing: Firing | null,
  account: string | null,
  trigger?: string,
): Omit<Admitted, "id"> {
  const key = firing?.key ?? newTreeId();
  const override = Boolean(firing?.overBudget || leaseOf(situation)?.overBudget);
  // A job that continues has read its bodies already, so those that have come since go to the next.
  const unread = firing?.continues ? [] : situation.state.unread;
  return {
    key,
    trigger: firing?.trigger ?? trigger ?? residentTrigger(situation),
    override,
    firing: firing && { ...firing, bodies: [...unread, ...firing.bodies].sort() },
    account,
    progress: interruptedJob(situation) ?? newJob(key),
    allowance: allowanceFor(situation, override),
  };
}

function launch(fleet: Fleet, situation: Situation, admitted: Admitted): Answer {
  const { name } = situation.harness;
  const { id, trigger, override, account, progress } = admitted;
  fleet.unconfirmed.delete(name);
  fleet.clearances.forget(name);
  fleet.events.count(name, "admitted");
  const fields = { harness: name, run: id, job: progress.job, account, trigger, override };
  fleet.events.emit("run.started", `run ${id} (${trigger}${override ? ", over budget" : ""})`, fields);
  fleet.live.set(name, new Run(fleet, situation, admitted));
  fleet.wake();
  const message = `started run ${id}${progress.attempts > 0 ? ", which goes on with its interrupted job" : ""}`;
  return fleet.events.answer({ harness: name, result: "started", reason: null, message, run: id });
}

/** An open run with no process: its admission was committed, but the answer was lost with the connection. */
async function adopt(fleet: Fleet, situation: Situation, id: number, key: string): Promise<Answer | undefined> {
  const wanted = fleet.unconfirmed.get(situation.harness.name);
  if (wanted?.key === key) return launch(fleet, situation, { ...wanted, id });
  await fleet.update(situation.harness, async (_, writer) => {
    await writer.close(id, { outcome: "interrupted", reason: "ledger_lost", atMs: situation.nowMs });
    return { state: { current: null } };
  });
  fleet.wake();
  return undefined;
}

/**
 * Starts a harness if it wants to run and admission lets it, or else moves its firing to where it has to wait.
 * `trigger` names an operator's start of a resident. Call it in turn.
 */
export async function advance(fleet: Fleet, harness: Harness, trigger?: string): Promise<Answer | undefined> {
  while (!fleet.closing) {
    let situation = await fleet.situation(harness);
    const open = openRunOf(situation);
    if (open && !fleet.live.has(harness.name)) return adopt(fleet, situation, open.id, open.key);
    const firing = pendingFiring(situation);
    let ready = isReady(fleet, apartFromAccounts(situation), firing);
    let account: string | null = null;
    if (ready && situation.accounts.length > 0) {
      const clearance = fleet.clearances.of(harness, candidatesOf(situation));
      if (clearance === "asking") return undefined;
      account = admitting(clearance) ?? null;
      ready = account !== null;
      const accounts = situation.accounts.map((state) => clearance.find(({ name }) => name === state.name) ?? state);
      situation = { ...situation, accounts };
      if (!ready && !firing) {
        const verdict = decide(situation);
        const message = refusalText(verdict, situation.nowMs);
        return fleet.events.answer({
          harness: harness.name,
          result: "refused",
          reason: verdict.reason,
          message,
          run: null,
        });
      }
    }
    if (!ready) return firing ? move(fleet, situation, firing) : undefined;

    const wanted = wantedBy(situation, firing, account, trigger);
    const { key, progress, allowance } = wanted;
    await fleet.lease.ensure();
    fleet.checkHome();
    if (fleet.closing) break;
    fleet.unconfirmed.set(harness.name, wanted);
    const id = await fleet.ledger.admit(situation.facts, {
      ...recordOf(situation, key, wanted.trigger, wanted.override),
      job: progress.job,
      attempt: progress.attempts + 1,
      account,
      reservedMicros: allowance?.reserved ? allowance.micros : 0,
    });
    if (id !== null) return launch(fleet, situation, { ...wanted, id });
  }
  return undefined;
}

async function move(fleet: Fleet, seen: Situation, firing: Firing): Promise<Answer | undefined> {
  const { harness, accounts } = seen;
  if (!mustMove(fleet, seen, firing)) {
    // An operator who has hurried a job that still cannot start is told why.
    if (fleet.events.isAnswered(harness.name) || firing.waits !== "release") return undefined;
    const { reason, message } = placementOf(fleet, seen, firing);
    return fleet.events.answer({ harness: harness.name, result: "refused", reason, message, run: null, pending: true });
  }
  fleet.wake();
  return fleet.update(harness, (fresh, writer) => {
    const situation = { ...fresh, accounts };
    return place(fleet, situation, writer, firing, placementOf(fleet, situation, firing), {
      behind: fresh.state.queue,
    });
  });
}
