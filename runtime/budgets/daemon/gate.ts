/** The only place where a process is started. */

import { newTreeId } from "../../system/process/index.ts";
import {
  decide,
  isEnabled,
  leaseOf,
  openRunOf,
  pendingFiring,
  restartAt,
  type Situation,
} from "../admission/admission.ts";
import { startProblems } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import type { Answer } from "../control/protocol.ts";
import type { Firing } from "../ledger/tables.ts";
import { place, placementOf, recordOf, refusalText, takeEvent } from "./firings.ts";
import type { Fleet } from "./fleet.ts";
import { type Admitted, Run } from "./run.ts";

type Wanted = Omit<Admitted, "id">;

function residentWantsStart(fleet: Fleet, situation: Situation): boolean {
  const { harness, state } = situation;
  if (harness.kind !== "resident" || fleet.live.has(harness.name)) return false;
  return isEnabled(situation) && state.rests === null && restartAt(situation) === null;
}

/** Whether nothing but its account, which has to be asked, keeps the harness from starting. */
function isReady(fleet: Fleet, situation: Situation, firing: Firing | null): boolean {
  if (firing) return placementOf(fleet, situation, firing).to === "admission";
  if (!residentWantsStart(fleet, situation) || decide(situation).action !== "admit") return false;
  return startProblems(situation.harness).length === 0;
}

function mustMove(fleet: Fleet, situation: Situation, firing: Firing | null): boolean {
  return firing !== null && placementOf(fleet, situation, firing).to !== firing.waits;
}

/** Whether `advance` has anything to do, going by facts already read. */
export function needsAdvance(fleet: Fleet, situation: Situation): boolean {
  const firing = pendingFiring(situation);
  if (openRunOf(situation) && !fleet.live.has(situation.harness.name)) return true;
  const asked = fleet.clearances.isRefused(situation.harness) ? situation : { ...situation, account: null };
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

function launch(fleet: Fleet, situation: Situation, admitted: Admitted): Answer {
  const { name } = situation.harness;
  const { id, trigger, override } = admitted;
  fleet.unconfirmed.delete(name);
  fleet.clearances.forget(name);
  fleet.events.count(name, "admitted");
  fleet.events.emit("run.started", `run ${id} (${trigger}${override ? ", over budget" : ""})`, {
    harness: name,
    run: id,
    trigger,
    override,
  });
  fleet.live.set(name, new Run(fleet, situation, admitted));
  fleet.wake();
  return fleet.events.answer({ harness: name, result: "started", reason: null, message: `started run ${id}`, run: id });
}

/** An open run with no process: its admission was committed, but the answer was lost with the connection. */
async function adopt(fleet: Fleet, situation: Situation, id: number, key: string): Promise<Answer | undefined> {
  const wanted = fleet.unconfirmed.get(situation.harness.name);
  if (wanted?.key === key) return launch(fleet, situation, { ...wanted, id });
  await fleet.update(situation.harness, async (_, writer) => {
    await writer.close(id, { outcome: "interrupted", reason: "ledger_lost", atMs: situation.nowMs });
    return { state: {} };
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
    let ready = isReady(fleet, { ...situation, account: null }, firing);
    if (ready) {
      const account = fleet.clearances.of(harness);
      if (account === "asking") return undefined;
      situation = { ...situation, account };
      ready = account === null;
      if (account && !firing) {
        const message = refusalText(decide(situation), situation.nowMs);
        return fleet.events.answer({
          harness: harness.name,
          result: "refused",
          reason: "spend_cap",
          message,
          run: null,
        });
      }
    }
    if (!ready) return firing && mustMove(fleet, situation, firing) ? move(fleet, situation, firing) : undefined;

    const wanted: Wanted = {
      key: firing?.key ?? newTreeId(),
      trigger: firing?.trigger ?? trigger ?? residentTrigger(situation),
      override: Boolean(firing?.overBudget || leaseOf(situation)?.overBudget),
      eventFile: firing?.hasEvent ? takeEvent(fleet, harness) : undefined,
    };
    await fleet.lease.ensure();
    fleet.unconfirmed.set(harness.name, wanted);
    const id = await fleet.ledger.admit(
      situation.facts,
      recordOf(situation, wanted.key, wanted.trigger, wanted.override),
    );
    if (id !== null) return launch(fleet, situation, { ...wanted, id });
  }
  return undefined;
}

async function move(fleet: Fleet, { harness, account }: Situation, firing: Firing): Promise<Answer | undefined> {
  fleet.wake();
  return fleet.update(harness, (fresh, writer) => {
    const situation = { ...fresh, account };
    return place(fleet, situation, writer, firing, placementOf(fleet, situation, firing));
  });
}
