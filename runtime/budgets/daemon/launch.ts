/** What an admitted run is started with: its command, its account's login, its budget and its variables. */
import { type JobEnvironment, jobEnvironment } from "../../caps/accounts/billing.ts";
import type { AccountGuard } from "../../caps/guard/account-guard.ts";
import { newProgress, nextStart, type Start } from "../../caps/jobs/progress.ts";
import { childEnvironment } from "../../system/secrets.ts";
import { placeOf } from "../admission/accounts.ts";
import type { Allowance } from "../admission/allowance.ts";
import { type HarnessWork, workOf } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import type { Firing, JobProgress } from "../ledger/tables.ts";
import { usd } from "../units.ts";
import { showBodies } from "./bodies.ts";
import type { Fleet } from "./fleet.ts";

export interface Admitted {
  readonly id: number;
  readonly key: string;
  readonly trigger: string;
  readonly override: boolean;
  /** Null for a resident. It holds every webhook body that the run is given. */
  readonly firing: Firing | null;
  readonly account: string | null;
  /** The job before this run. */
  readonly progress: JobProgress;
  readonly allowance: Allowance | null;
}

export const newJob = (id: string): JobProgress => ({
  ...newProgress(id),
  account: null,
  tokens: 0,
  micros: 0,
  shares: 0,
});

export interface Launch extends Pick<JobEnvironment, "removed"> {
  readonly work: HarnessWork;
  readonly start: Start;
  readonly guard: AccountGuard | undefined;
}

/** Throws if the run cannot be started, as when its prompt file has gone. */
export function launchOf(fleet: Fleet, harness: Harness, admitted: Admitted): Launch {
  const { id, trigger, account, firing, progress, allowance } = admitted;
  const work = workOf(harness);
  const guard = account === null ? undefined : fleet.accounts.guardOf(harness, account);
  const billed = guard?.account && jobEnvironment(guard.account, childEnvironment(), harness.env);
  const env = {
    ...(billed ?? placeOf(harness)).env,
    POLICYGEN_HARNESS: harness.name,
    POLICYGEN_RUN: String(id),
    POLICYGEN_TRIGGER: trigger,
    ...showBodies(fleet.folder, harness.name, firing?.bodies ?? []),
  };
  const start = nextStart(work, progress, { cwd: harness.workdir, env });
  const command = (allowance && work.agent?.withBudget?.(start.command, usd(allowance.micros))) ?? start.command;
  return { work, start: { ...start, command }, guard, removed: billed?.removed ?? [] };
}
