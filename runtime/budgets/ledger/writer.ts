import { sql, type Updateable } from "kysely";
import { DAY_MS } from "../../system/duration.ts";
import type { CostSource, Outcome } from "../views/types.ts";
import type { Database } from "./backend.ts";
import type { Facts } from "./facts.ts";
import type { Append, NewRecord } from "./records.ts";
import { type Charge, FLEET, type HarnessState, type Park, type RunsTable, type Tables } from "./tables.ts";

export interface Usage {
  readonly tokens: { input: number; output: number; cacheWrite: number; cacheRead: number };
  readonly models: readonly string[];
  readonly source: CostSource;
  readonly charges: readonly Charge[];
}

export interface Ending {
  readonly outcome: Outcome;
  readonly reason: string | null;
  readonly atMs: number;
  readonly exitCode?: number | null;
  readonly signal?: string | null;
}

/** Thrown to roll a transaction back when another writer has added a record since its facts were read. */
export class Overtaken extends Error {}

const DELIVERY_MEMORY_MS = 30 * DAY_MS;

export const totalMicros = (charges: readonly Charge[]): number => charges.reduce((sum, c) => sum + c.micros, 0);

/** The writes of one transaction. Each may be repeated, since a commit whose answer was lost may have happened. */
export class Writer {
  readonly #db: Database;
  readonly #host: string;
  readonly #append: Append;

  constructor(db: Database, host: string, append: Append) {
    this.#db = db;
    this.#host = host;
    this.#append = append;
  }

  async saveState(name: string, group: string | null, state: HarnessState): Promise<void> {
    const queued = state.firing?.waits === "concurrency" ? state.firing : null;
    const values = {
      state: JSON.stringify(state),
      ticket: queued?.ticket ?? null,
      firing: queued?.key ?? null,
      quota_group: group,
    };
    await this.#db
      .insertInto("harnesses")
      .values({ host: this.#host, name, ...values })
      .onConflict((conflict) => conflict.columns(["host", "name"]).doUpdateSet(values))
      .execute();
  }

  /** Records a skipped firing. Those that follow it for the same reason on the same day join its record. */
  async skip(facts: Facts, record: NewRecord, reason: string): Promise<void> {
    const { last } = facts.harness(record.harness);
    if (last?.outcome === "skipped" && last.reason === reason && last.started_at >= facts.periods.day.startMs) {
      await this.#db
        .updateTable("runs")
        .set({ key: record.key, ended_at: record.atMs, firings: sql`firings + 1` })
        .where("id", "=", last.id)
        .where("key", "!=", record.key)
        .execute();
    } else if ((await this.#append(this.#db, facts, record, reason)) === null) {
      throw new Overtaken();
    }
  }

  async started(id: number, pid: number, start: string | null): Promise<void> {
    await this.#updateRun(id, { pid, pid_start: start });
  }

  /** Stores a run's usage so far, and books what has changed on the days on which it was incurred. */
  async charge(id: number, { tokens, models, source, charges }: Usage): Promise<void> {
    const run = await this.#db
      .selectFrom("runs")
      .select(["harness", "charges"])
      .where("id", "=", id)
      .executeTakeFirst();
    // A ledger that was restored from a backup may lack the run, and must not block every later write.
    if (!run) return;
    await this.#updateRun(id, {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      cache_write_tokens: tokens.cacheWrite,
      cache_read_tokens: tokens.cacheRead,
      models: JSON.stringify(models),
      cost_micros: totalMicros(charges),
      cost_source: source,
      charges: JSON.stringify(charges),
    });
    const booked: Charge[] = JSON.parse(run.charges);
    for (const { day, at, micros } of charges) {
      const change = micros - (booked.find((charge) => charge.day === day)?.micros ?? 0);
      if (change !== 0) await this.#book({ harness: run.harness, day, last_at: at, runs: 0, cost_micros: change });
    }
  }

  /** Ends a run. Its own host may later correct the ending that others gave it while that host was away. */
  async close(id: number, { outcome, reason, atMs, exitCode = null, signal = null }: Ending): Promise<void> {
    const ending = { outcome, reason, ended_at: atMs, exit_code: exitCode, signal };
    const closed = await this.#db
      .updateTable("runs")
      .set(ending)
      .where("id", "=", id)
      .where("ended_at", "is", null)
      .returning(["harness", "day", "started_at"])
      .executeTakeFirst();
    if (closed) {
      await this.#book({
        harness: closed.harness,
        day: closed.day,
        last_at: closed.started_at,
        runs: 1,
        cost_micros: 0,
      });
    } else {
      await this.#db.updateTable("runs").set(ending).where("id", "=", id).where("host", "=", this.#host).execute();
    }
  }

  /** Parks a scope. Of two hosts that park it at once, the later end stands. */
  async park(park: Park): Promise<void> {
    await this.#db
      .insertInto("parks")
      .values(park)
      .onConflict((conflict) => conflict.column("scope").doUpdateSet(park).where("parks.until_at", "<=", park.until_at))
      .execute();
  }

  /** Ends a park now and keeps its backoff, so that a further refusal parks at the next step. */
  async liftPark(scope: string): Promise<void> {
    await this.#db.updateTable("parks").set({ until_at: 0 }).where("scope", "=", scope).execute();
  }

  /** Drops a park and its backoff, unless it has been renewed since it was read. */
  async forgetPark({ scope, until_at }: Park): Promise<void> {
    await this.#db.deleteFrom("parks").where("scope", "=", scope).where("until_at", "=", until_at).execute();
  }

  /** Moves a schedule on from `fromMs`. False if another host has done so. */
  async claimSchedule(key: string, fromMs: number | null, toMs: number): Promise<boolean> {
    const { numInsertedOrUpdatedRows } = await this.#db
      .insertInto("schedules")
      .values({ key, fired_to: toMs })
      .onConflict((c) =>
        c
          .column("key")
          .doUpdateSet({ fired_to: toMs })
          .where("schedules.fired_to", "=", fromMs ?? -1),
      )
      .executeTakeFirst();
    return Boolean(numInsertedOrUpdatedRows);
  }

  /** Takes a webhook delivery. False if any host has taken it before. */
  async claimDelivery(key: string, nowMs: number): Promise<boolean> {
    await this.#db
      .deleteFrom("deliveries")
      .where("received_at", "<", nowMs - DELIVERY_MEMORY_MS)
      .execute();
    const { numInsertedOrUpdatedRows } = await this.#db
      .insertInto("deliveries")
      .values({ key, received_at: nowMs })
      .onConflict((conflict) => conflict.column("key").doNothing())
      .executeTakeFirst();
    return Boolean(numInsertedOrUpdatedRows);
  }

  async #updateRun(id: number, values: Updateable<RunsTable>): Promise<void> {
    await this.#db.updateTable("runs").set(values).where("id", "=", id).execute();
  }

  /** The fleet's row goes first: every booking then takes its locks in the same order. */
  async #book(row: Tables["spend"]): Promise<void> {
    await book(this.#db, [{ ...row, harness: FLEET }, row]);
  }
}

/** Adds to the daily totals. */
export async function book(db: Database, rows: readonly Tables["spend"][]): Promise<void> {
  await db
    .insertInto("spend")
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(["harness", "day"]).doUpdateSet({
        runs: sql`spend.runs + excluded.runs`,
        cost_micros: sql`spend.cost_micros + excluded.cost_micros`,
        last_at: sql`case when excluded.last_at > spend.last_at then excluded.last_at else spend.last_at end`,
      }),
    )
    .execute();
}
