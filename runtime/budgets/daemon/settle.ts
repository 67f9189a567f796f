/** What the end of a run means: for its record, its job, the restart policy and the quota. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { loginHint } from "../../caps/accounts/billing.ts";
import { causeOf, faultText } from "../../caps/jobs/fault.ts";
import { GIVE_UP_TEXT, goesOn, type Sequel } from "../../caps/jobs/progress.ts";
import type { AttemptEnd } from "../../caps/jobs/runner.ts";
import { newTreeId } from "../../system/process/index.ts";
import { pricesDigest } from "../admission/cost.ts";
import { isEnabled, type Situation } from "../admission/situation.ts";
import { firingsIn, type HarnessState, waiting } from "../ledger/tables.ts";
import { iso, usd } from "../units.ts";
import type { Fleet } from "./fleet.ts";
import type { Admitted, Launch } from "./launch.ts";
import { park, resetBackoff } from "./quota.ts";
import { cappedTokens, type Spending } from "./spending.ts";

export interface Ended {
  readonly admitted: Omit<Admitted, "allowance" | "override">;
  /** The configuration that it ran under, and when it began. */
  readonly started: Pick<Situation, "config" | "harness" | "nowMs">;
  readonly end: Pick<AttemptEnd, "code" | "signal" | "error" | "stop" | "fault">;
  readonly sequel: Sequel;
  readonly spending: Spending;
  readonly launch?: Launch | undefined;
  /** Its last model call was refused for quota. */
  readonly refused: boolean;
}

type Patch = Partial<HarnessState>;

/** How many runs' costs a prediction averages. */
const COSTS_KEPT = 10;

function restartPatch({ harness, state, nowMs }: Situation, succeeded: boolean, stable: boolean): Patch {
  const { crashes, starts_over } = policy.crashCount({ before: state.crashes, stable, succeeded });
  const action = policy.restart({ policy: harness.restart, succeeded, crashes, max_crashes: harness.giveUpAfter });
  if (action !== "restart") return { crashes: action === "finish" ? 0 : crashes, rests: action, restart: null };
  const backoffMs = policy.nextBackoff({
    previous_ms: starts_over ? null : (state.restart?.backoffMs ?? null),
    first_ms: harness.restartBackoffMs,
    max_ms: harness.restartBackoffMaxMs,
  });
  return { crashes, restart: { atMs: nowMs + backoffMs, backoffMs } };
}

function costPatch({ state }: Situation, { spending, started }: Ended): Patch {
  const { usage, micros, unpricedModels: models } = spending;
  if (micros === 0 && Object.values(usage.tokens).every((count) => count === 0)) return {};
  const isMeasured = models.length === 0 && usage.source !== "bound";
  return {
    models: usage.models,
    unpriced: models.length > 0 ? { models, prices: pricesDigest(started.config, started.harness) } : null,
    recentMicros: isMeasured ? [...state.recentMicros, micros].slice(-COSTS_KEPT) : state.recentMicros,
  };
}

/** Puts an interrupted job first in line, with what it has used so far. */
function continuationPatch(situation: Situation, { admitted, sequel, spending, end }: Ended): Patch {
  const { progress: before, firing, account } = admitted;
  const progress = {
    ...sequel.progress,
    account,
    tokens: before.tokens + cappedTokens(spending.usage),
    micros: before.micros + spending.micros,
    shares: before.shares + Number(end.stop?.reason === "share"),
  };
  const backoffMs = policy.retryWaitMs({ retries: before.retries });
  const restart = sequel.next === "retry" ? { atMs: situation.nowMs + backoffMs, backoffMs } : null;
  const patch = { progress, restart, lastFailed: false, ...(sequel.parks && { crashes: 0 }) };
  if (!firing) return patch;
  const next = { ...firing, key: newTreeId(), waits: "release", overBudget: false, continues: true } as const;
  return { ...patch, ...waiting([next, ...firingsIn(situation.state)]) };
}

function endPatch(situation: Situation, { sequel: { next, outcome } }: Ended, stable: boolean): Patch {
  const succeeded = outcome === "success";
  if (next === "end") return { progress: null, lastFailed: false };
  if (situation.harness.kind === "one-shot") return { progress: null, lastFailed: !succeeded, restart: null };
  if (next === "exit") return { progress: null, ...restartPatch(situation, succeeded, stable) };
  return { progress: null, rests: "give-up", crashes: situation.state.crashes + 1, restart: null };
}

/** The word for the record, and the words for people. Neither holds any of the run's output. */
function reasonOf({
  end: { stop, fault, error, signal, code },
  sequel,
  launch,
}: Ended): [reason: string | null, text: string] {
  if (sequel.next === "give-up") return ["cannot_resume", GIVE_UP_TEXT];
  if (error) return ["cannot_start", error.message];
  if (fault && sequel.parks) return [fault.rule, fault.rule ?? faultText(fault)];
  if (stop || !fault) return [stop?.reason ?? null, stop?.reason ?? signal ?? `exit ${code}`];
  const account = launch?.guard?.account;
  const isHinted = fault.kind === "auth" && account && launch.removed.length > 0;
  return [causeOf(fault), isHinted ? loginHint(account, launch.removed) : faultText(fault)];
}

function announce({ events }: Fleet, ended: Ended, patch: Patch): void {
  const { admitted, started, sequel, spending, end } = ended;
  const [reason, text] = reasonOf(ended);
  const continues = Boolean(patch.progress);
  const { outcome } = sequel;
  const fields = {
    harness: started.harness.name,
    run: admitted.id,
    job: admitted.progress.job,
    account: admitted.account,
    outcome,
    reason,
  };
  const message = `${outcome} (${text})${continues ? "; its job is pending" : ""}`;
  events.emit("run.ended", message, {
    ...fields,
    code: end.code,
    signal: end.signal,
    continues,
    cost_usd: usd(spending.micros),
  });
  if (patch.rests === "give-up") {
    const why = sequel.next === "exit" ? `gave up after ${patch.crashes} in a row` : text;
    events.emit("harness.failed", `${why}; policygen start tries again`, fields);
  } else if (patch.restart) {
    const { atMs, backoffMs } = patch.restart;
    events.emit("harness.restarting", `starts again in ${backoffMs / 1000} s`, { ...fields, until: iso(atMs) });
  }
}

/** Records a run's ending with all that follows from it, in one transaction. Call it in turn. */
export async function record(fleet: Fleet, ended: Ended, endedMs: number): Promise<void> {
  const { admitted, started, end, sequel, spending } = ended;
  const { outcome } = sequel;
  const harness = fleet.config.harnesses.get(started.harness.name) ?? started.harness;
  const succeeded = outcome === "success";
  const ran_ms = Math.max(0, endedMs - started.nowMs);
  const stable = policy.ranStably({ ran_ms, stable_ms: harness.stableAfterMs, succeeded });
  await fleet.update(harness, async (situation, writer) => {
    const { state } = situation;
    await writer.charge(admitted.id, spending.usage);
    await writer.close(admitted.id, {
      outcome,
      reason: reasonOf(ended)[0],
      atMs: endedMs,
      exitCode: end.code,
      signal: end.signal,
    });
    // A write whose answer was lost may have happened, and its job must not be put in line twice.
    if (state.progress?.job === admitted.progress.job && state.firing?.continues) return undefined;
    // `stop` and `replace` end a job for good, even one that was already being stopped for something else.
    const isReplaced = harness.onOverlap === "replace" && state.firing?.waits === "overlap";
    const isWanted =
      !isReplaced && (isEnabled(situation) || Boolean(admitted.firing?.manual && !fleet.dropped.has(admitted.id)));
    const patch =
      goesOn(sequel.next) && isWanted ? continuationPatch(situation, ended) : endPatch(situation, ended, stable);
    // A run that was stopped for a quota has been parked already, unless its end tells a better reset.
    const fault = sequel.parks && (end.stop?.cause !== "quota" || end.fault?.resetAtMs) ? end.fault : null;
    // A program that reports no model calls shows that the provider answered only by succeeding, or by lasting.
    const parked = fault && (await park(situation, writer, fault, admitted.account, stable && !ended.refused));
    if (succeeded) await resetBackoff(situation, writer, admitted.account);
    return {
      state: { current: null, ...costPatch(situation, ended), ...patch },
      after: () => {
        announce(fleet, ended, patch);
        parked?.(fleet.events);
      },
    };
  });
}

/** Has the ending recorded, however long the ledger is away. Resolves after the first try. */
export function settle(fleet: Fleet, ended: Ended, onRecorded: () => void): Promise<void> {
  const endedMs = fleet.now();
  return fleet.owe(async () => {
    await record(fleet, ended, endedMs);
    onRecorded();
    fleet.live.delete(ended.started.harness.name);
    fleet.dropped.delete(ended.admitted.id);
    fleet.wake();
  });
}
