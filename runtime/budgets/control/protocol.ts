/** One JSON line in, one JSON line out, per connection. */

import type { Price } from "../../agents/meter/totals.ts";
import type { RunFilter } from "../ledger/history.ts";
import type { PeriodFilter, PeriodRow, Unfinished } from "../ledger/period.ts";
import type { BudgetReport, RunRecord, SpendDay } from "../views/types.ts";

export interface StartRequest {
  readonly harness: string;
  readonly overBudget?: boolean;
  /** The length of a lease. */
  readonly forMs?: number;
  /** The request comes from inside a supervised run, so it lifts nothing. */
  readonly fromAgent?: boolean;
}

export interface Answer {
  readonly harness: string;
  readonly result: "started" | "running" | "waiting" | "refused" | "stopped";
  /** For a refusal or a wait: the ledger's word for it. */
  readonly reason: string | null;
  readonly message: string;
  readonly run: number | null;
  /** Of a refusal: a run is owed, and follows the release. */
  readonly pending?: boolean;
}

export interface Operations {
  report(request: object): BudgetReport;
  runs(request: RunFilter): RunRecord[];
  spend(request: { days: number }): SpendDay[];
  period(request: PeriodFilter): PeriodRow[];
  unfinished(request: object): Unfinished & { prices: [model: string, price: Price][] };
  start(request: StartRequest): Answer;
  trigger(request: StartRequest): Answer;
  stop(request: Pick<StartRequest, "harness" | "fromAgent">): Answer;
}

export type Operation = keyof Operations;
export type Request<O extends Operation> = Parameters<Operations[O]>[0];
export type Result<O extends Operation> = ReturnType<Operations[O]>;
export type Handlers = { [O in Operation]: (request: Request<O>) => Promise<Result<O>> };

/** `otherConfig` is the daemon's file, when the request named a different one. */
export type Reply = { result: unknown } | { error: string } | { otherConfig: string };
