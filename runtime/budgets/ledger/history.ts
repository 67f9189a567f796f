import { type Selectable, sql } from "kysely";
import { iso, isoOrNull, usd } from "../units.ts";
import type { RunRecord, SpendDay } from "../views/types.ts";
import type { Database } from "./backend.ts";
import { FLEET, type RunsTable } from "./tables.ts";

export interface RunFilter {
  readonly harness?: string;
  /** Only records with a lower id. */
  readonly before?: number;
  readonly limit: number;
}

/** The latest records, oldest first. */
export async function latestRuns(db: Database, { harness, before, limit }: RunFilter): Promise<RunRecord[]> {
  const all = db
    .selectFrom("runs")
    .selectAll()
    .where("id", "<", before ?? Number.MAX_SAFE_INTEGER);
  const asked = harness === undefined ? all : all.where("harness", "=", harness);
  return (await asked.orderBy("id", "desc").limit(limit).execute()).reverse().map(toRecord);
}

/** Spelled as the index `runs_unpriced` is, so that the index is used. */
const UNPRICED = sql<boolean>`cost_source = 'unknown' and input_tokens + output_tokens > 0`;

export async function spendSince(db: Database, sinceMs: number): Promise<SpendDay[]> {
  const rows = await db
    .selectFrom("spend")
    .selectAll()
    .select((from) =>
      from
        .selectFrom("runs")
        .select("id")
        .where(UNPRICED)
        .whereRef("runs.day", "=", "spend.day")
        .whereRef("runs.harness", "=", "spend.harness")
        .limit(1)
        .as("unpriced"),
    )
    .where("day", ">=", sinceMs)
    .where("harness", "!=", FLEET)
    .orderBy("day")
    .orderBy("harness")
    .execute();
  return rows.map((row) => ({
    harness: row.harness,
    day: iso(row.day),
    runs: row.runs,
    cost_usd: usd(row.cost_micros),
    cost_unknown: row.unpriced !== null,
  }));
}

function toRecord(row: Selectable<RunsTable>): RunRecord {
  return {
    id: row.id,
    job: row.job ?? row.key,
    attempt: row.attempt,
    harness: row.harness,
    host: row.host,
    account: row.account,
    trigger: row.trigger,
    outcome: row.outcome,
    reason: row.reason,
    firings: row.firings,
    override: row.override === 1,
    started_at: iso(row.started_at),
    ended_at: isoOrNull(row.ended_at),
    pid: row.pid,
    exit_code: row.exit_code,
    signal: row.signal,
    tokens: {
      input: row.input_tokens,
      output: row.output_tokens,
      cache_write: row.cache_write_tokens,
      cache_read: row.cache_read_tokens,
    },
    models: JSON.parse(row.models),
    cost_usd: usd(row.cost_micros),
    cost_source: row.cost_source,
  };
}
