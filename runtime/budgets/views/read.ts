/** Read-only views of run budgets: from the daemon if one runs this configuration, and else from the ledger. */
import { ask, NoDaemon } from "../control/client.ts";
import type { Operation, Request, Result } from "../control/protocol.ts";
import type { RunFilter } from "../ledger/history.ts";
import type { BudgetReport, RunRecord, SpendDay } from "./types.ts";

export type ReadOperation = Extract<Operation, "report" | "runs" | "spend">;

async function read<O extends ReadOperation>(
  path: string | undefined,
  what: O,
  request: Request<O>,
): Promise<Result<O>> {
  try {
    return await ask(path, what, request);
  } catch (error) {
    if (!(error instanceof NoDaemon)) throw error;
    // Loaded only now: the database and the calendar cost more than the daemon's whole answer.
    return (await import("./offline.ts")).readLedger(path, what, request);
  }
}

export const readReport = (configPath?: string): Promise<BudgetReport> => read(configPath, "report", {});

/** The latest records, oldest first. */
export const readRuns = (configPath: string | undefined, filter: RunFilter): Promise<RunRecord[]> =>
  read(configPath, "runs", filter);

/** Cost and runs per harness and budget day, over the last `days`. */
export const readSpend = (configPath: string | undefined, days: number): Promise<SpendDay[]> =>
  read(configPath, "spend", { days });
