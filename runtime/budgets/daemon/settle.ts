/** What the end of a run means: for its record, for the restart policy and for the quota. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { classify } from "../../agents/classify/classify.ts";
import { endTree } from "../../system/process/index.ts";
import { pendingFiring, pricesDigest, type Situation } from "../admission/admission.ts";
import { type HarnessState, INITIAL_STATE } from "../ledger/tables.ts";
import { totalMicros } from "../ledger/writer.ts";
import { iso, usd } from "../units.ts";
import { newFiring } from "./firings.ts";
import type { Fleet } from "./fleet.ts";
import { park, type QuotaError, resetBackoff } from "./quota.ts";
import type { Run } from "./run.ts";

export interface Exit {
  readonly code: number | null;
  readonly signal: string | null;
  /** Why the program could not be started. */
  readonly error?: Error;
}

type Patch = Partial<HarnessState>;

/** How many runs' costs a prediction averages. */
const COSTS_KEPT = 10;

function quotaErrorOf(run: Run, exit: Exit, tail: string, nowMs: number): QuotaError | null {
  const marked = run.quota.last;
  if (exit.code === 0 || marked?.resetAtMs) return marked;
  const printed = classify(tail, { nowMs });
  return printed.class === "quota" ? { rule: printed.rule, resetAtMs: printed.resetAtMs } : marked;
}

function restartPatch({ harness, state, nowMs }: Situation, succeeded: boolean, stable: boolean): Patch {
  const crashes = stable ? Number(!succeeded) : state.crashes + 1;
  const action = policy.restart({ policy: harness.restart, succeeded, crashes, max_crashes: harness.giveUpAfter });
  if (action !== "restart") return { crashes: action === "finish" ? 0 : crashes, rests: action, restart: null };
  const backoffMs = policy.nextBackoff({
    previous_ms: stable || state.crashes === 0 ? null : (state.restart?.backoffMs ?? null),
    first_ms: harness.restartBackoffMs,
    max_ms: harness.restartBackoffMaxMs,
  });
  return { crashes, restart: { atMs: nowMs + backoffMs, backoffMs } };
}

function unpricedPatch({ config, harness }: Situation, models: readonly string[]): Patch {
  return { unpriced: models.length > 0 ? { models, prices: pricesDigest(config, harness) } : null };
}

function costPatch(situation: Situation, { usage, unpricedModels }: Run): Patch {
  const micros = totalMicros(usage.charges);
  if (micros === 0 && Object.values(usage.tokens).every((count) => count === 0)) return {};
  const { recentMicros } = situation.state;
  return {
    ...unpricedPatch(situation, unpricedModels),
    recentMicros: unpricedModels.length > 0 ? recentMicros : [...recentMicros, micros].slice(-COSTS_KEPT),
  };
}

/** Records a run's ending with all that follows from it, in one transaction. */
export function settle(fleet: Fleet, run: Run, exit: Exit, tail: string): Promise<void> {
  const { harness, stopped, admitted } = run;
  const endedMs = fleet.now();
  const quota = quotaErrorOf(run, exit, tail, endedMs);
  const facts = { stopped_for: stopped?.cause ?? null, quota: quota !== null, exit_zero: exit.code === 0 };
  const { outcome, next } = policy.exitDisposition(facts);
  const succeeded = outcome === "success";
  const ran_ms = Math.max(0, endedMs - run.startedMs);
  const stable = policy.ranStably({ ran_ms, stable_ms: harness.stableAfterMs, succeeded });
  const reason = next === "park" ? (quota?.rule ?? null) : exit.error ? "cannot_start" : (stopped?.reason ?? null);

  const announce = (patch: Patch): void => {
    const how = exit.error?.message ?? reason ?? exit.signal ?? `exit ${exit.code}`;
    const fields = { harness: harness.name, run: admitted.id, outcome, reason };
    fleet.events.emit("run.ended", `${outcome} (${how})`, { ...fields, cost_usd: usd(totalMicros(run.usage.charges)) });
    if (patch.rests === "give-up") {
      fleet.events.emit(
        "harness.failed",
        `gave up after ${patch.crashes} in a row; policygen start tries again`,
        fields,
      );
    } else if (patch.restart) {
      const { atMs, backoffMs } = patch.restart;
      fleet.events.emit("harness.restarting", `restarts in ${backoffMs / 1000} s`, {
        ...fields,
        until: iso(atMs),
      });
    }
  };

  return fleet.owe(async () => {
    await fleet.update(harness, async (situation, writer) => {
      await writer.charge(admitted.id, run.usage);
      await writer.close(admitted.id, { outcome, reason, atMs: endedMs, exitCode: exit.code, signal: exit.signal });
      let patch: Patch = { lastFailed: false };
      if (next === "exit") {
        patch = harness.kind === "one-shot" ? { lastFailed: !succeeded } : restartPatch(situation, succeeded, stable);
      } else if (outcome === "quota_parked") {
        patch = { ...patch, crashes: 0, restart: null };
      } else if (next === "resume" && harness.kind === "one-shot") {
        patch = {
          ...patch,
          firing: pendingFiring(situation) ?? { ...newFiring(situation, "catch_up"), waits: "release" },
        };
      }
      // A program that reports no model calls shows that the provider answered only by succeeding, or by lasting.
      const lasted = stable && run.quota.last === null;
      const parked = next === "park" && quota ? await park(situation, writer, quota, lasted) : undefined;
      if (succeeded) await resetBackoff(situation, writer);
      return {
        state: { ...costPatch(situation, run), ...patch },
        after: () => {
          announce(patch);
          parked?.(fleet.events);
        },
      };
    });
    fleet.live.delete(harness.name);
    fleet.wake();
  });
}

/** Ends the processes that an earlier daemon left, and settles their runs. Each stays spent, and is not run again. */
export async function settleLeftovers(fleet: Fleet): Promise<void> {
  const left = await fleet.ledger.openRuns();
  const leaderOf = ({ pid, pid_start }: (typeof left)[number]): { pid: number; start: string } | null =>
    pid !== null && pid_start !== null ? { pid, start: pid_start } : null;
  await Promise.all(
    left.map((run) =>
      endTree({ id: run.key, leader: leaderOf(run) }, fleet.config.harnesses.get(run.harness)?.stopGraceMs),
    ),
  );
  for (const run of left) {
    const ending = { outcome: "interrupted", reason: "daemon_lost", atMs: fleet.now() } as const;
    const harness = fleet.config.harnesses.get(run.harness);
    if (harness) {
      await fleet.update(harness, async (situation, writer) => {
        await writer.close(run.id, ending);
        const models: string[] = JSON.parse(run.models);
        return { state: run.cost_source === "unknown" && models.length > 0 ? unpricedPatch(situation, models) : {} };
      });
    } else {
      await fleet.ledger.write(async (writer) => {
        await writer.close(run.id, ending);
        await writer.saveState(run.harness, null, INITIAL_STATE);
      });
    }
    fleet.events.emit("run.ended", "interrupted (its daemon was lost)", {
      harness: run.harness,
      run: run.id,
      outcome: ending.outcome,
      reason: ending.reason,
    });
  }
}
