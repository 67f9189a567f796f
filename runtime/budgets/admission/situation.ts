/** The facts about one harness at one moment, and the plain questions about them. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { budgetPeriod } from "../config/calendar.ts";
import type { Config, Harness } from "../config/config.ts";
import type { Facts, OpenRun, Periods } from "../ledger/facts.ts";
import type { Firing, HarnessState, JobProgress } from "../ledger/tables.ts";
import type { Period } from "../views/types.ts";

export interface Hold {
  /** Its row in the policy's table `hold`. */
  readonly name: policy.Hold;
  readonly untilMs: number | null;
  readonly detail: string;
  /** Set where `untilMs` is no reset, and only the time of the next try. */
  readonly triesAgain?: boolean;
  /** What a run that it stops records as its reason, such as the key of the cap that is spent. */
  readonly reason?: string;
  /** Of a cost cap: how far the cost has gone. */
  readonly overrun?: policy.Overrun;
}

/** An account that a harness may run on, with what its spend cap says. */
export interface AccountState {
  readonly name: string;
  readonly hold: Hold | null;
}

/** A run of this host's, as its meter has it now. The ledger may be behind, or away. */
export interface LiveCost {
  readonly harness: string;
  readonly micros: number;
  /** What it may still spend before its cost arrives. */
  readonly reservedMicros: number;
}

export interface Situation {
  readonly config: Config;
  readonly harness: Harness;
  readonly facts: Facts;
  readonly state: HarnessState;
  readonly host: string;
  readonly nowMs: number;
  /** In order; empty if no account guards it. */
  readonly accounts: readonly AccountState[];
  /** By run id, until facts that show the run ended have been read. */
  readonly live: ReadonlyMap<number, LiveCost>;
}

export function periodsAt({ budget }: Config, nowMs: number): Periods {
  const at = (period: Period): Periods[Period] => budgetPeriod(budget, period, nowMs);
  return { day: at("day"), week: at("week"), month: at("month") };
}

export function isEnabled({ harness, state: { intent } }: Situation): boolean {
  return intent?.configured === harness.enabled ? intent.enabled : harness.enabled;
}

export function leaseOf({ state: { lease }, nowMs }: Situation): HarnessState["lease"] {
  if (!lease || policy.datedAhead({ at_ms: lease.fromMs, now_ms: nowMs })) return null;
  return policy.lasts({ until_ms: lease.untilMs, now_ms: nowMs }) ? lease : null;
}

/** When a harness that is backing off may start again, or null if it may now. A clock set back does not lengthen that. */
export function restartAt({ state: { restart }, nowMs }: Situation): number | null {
  if (!restart || nowMs < restart.atMs - restart.backoffMs) return null;
  return policy.lasts({ until_ms: restart.atMs, now_ms: nowMs }) ? restart.atMs : null;
}

export function openRunOf({ facts, harness, host }: Situation): OpenRun | undefined {
  return facts.open.find((run) => run.harness === harness.name && run.host === host);
}

/** The firing that is next to run. */
export const pendingFiring = ({ harness, state }: Situation): Firing | null =>
  harness.kind === "one-shot" ? state.firing : null;

export function kindOfFiring({ continues, waits }: Firing): policy.Waiting {
  return continues ? "interrupted" : waits === "release" ? "catch-up" : "firing";
}

/** The job that the next start goes on with, if it does. */
export function interruptedJob({ harness, state }: Situation): JobProgress | null {
  return harness.kind === "resident" || state.firing?.continues ? state.progress : null;
}

/** The same situation before its accounts have been asked: asking may renew a reading, and so lift their holds. */
export function apartFromAccounts(situation: Situation): Situation {
  return { ...situation, accounts: situation.accounts.map(({ name }) => ({ name, hold: null })) };
}
