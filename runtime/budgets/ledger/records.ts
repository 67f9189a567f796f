import type { Insertable } from "kysely";
import { type Database, prepare } from "./backend.ts";
import type { Facts } from "./facts.ts";
import type { RunsTable } from "./tables.ts";

export interface NewRecord {
  readonly key: string;
  readonly harness: string;
  readonly trigger: string;
  readonly atMs: number;
  readonly override: boolean;
  readonly slot: boolean;
  readonly group: string | null;
  readonly job?: string;
  readonly attempt?: number;
  readonly account?: string | null;
  readonly reservedMicros?: number;
}

const COLUMNS = [
  ...["id", "key", "harness", "host", "trigger", "outcome", "reason", "override", "slot", "quota_group"],
  ...["started_at", "ended_at", "day", "runs_today", "counted_at", "job", "attempt", "account", "reserved_micros"],
] as const satisfies string[];

/**
 * Appends an admitted run, or a firing that was skipped for `reason`, and gives its id.
 * Gives null, and writes nothing, if any record has been added since `facts` was read.
 */
export type Append = (db: Database, facts: Facts, record: NewRecord, reason?: string) => Promise<number | null>;

export function appender(database: Database, host: string): Append {
  const insert = prepare<Record<string, unknown>, unknown>((argument) =>
    database
      .insertInto("runs")
      .values(Object.fromEntries(COLUMNS.map((column) => [column, argument(column)])) as never)
      .onConflict((conflict) => conflict.column("id").doNothing()),
  );
  return async (db, facts, { key, harness, trigger, atMs, override, slot, group, ...run }, reason) => {
    const { last, runsToday } = facts.harness(harness);
    const admitted = reason === undefined;
    const row = {
      id: facts.lastId + 1,
      key,
      harness,
      host,
      trigger,
      outcome: admitted ? "running" : "skipped",
      reason: reason ?? null,
      override: Number(override),
      slot: Number(slot),
      quota_group: group,
      started_at: atMs,
      ended_at: admitted ? null : atMs,
      day: facts.periods.day.startMs,
      runs_today: runsToday + Number(admitted),
      counted_at: Math.max(atMs, last?.counted_at ?? 0),
      job: run.job ?? null,
      attempt: run.attempt ?? 1,
      account: run.account ?? null,
      reserved_micros: run.reservedMicros ?? 0,
    } satisfies Insertable<RunsTable>;
    return (await insert(db, row)).numAffectedRows ? row.id : null;
  };
}
