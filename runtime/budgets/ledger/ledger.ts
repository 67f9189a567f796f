import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { hostname } from "node:os";
import { type Selectable, sql } from "kysely";
import { DAY_MS } from "../../system/duration.ts";
import { ledgerFile } from "../config/places.ts";
import type { RunRecord, SpendDay } from "../views/types.ts";
import type { Backend } from "./backend.ts";
import { type Facts, factsReader, type OpenRun, type Periods, type ReadFacts } from "./facts.ts";
import { latestRuns, type RunFilter, spendSince } from "./history.ts";
import { migrate } from "./migrations.ts";
import { type PeriodFilter, type PeriodRow, periodPage, type Unfinished, unfinishedWork } from "./period.ts";
import { type Append, appender, type NewRecord } from "./records.ts";
import type { RunsTable } from "./tables.ts";
import { Overtaken, Writer } from "./writer.ts";
import { settleWrongClock } from "./wrong-clock.ts";

export interface LedgerOptions {
  /** A PostgreSQL URL, or null for SQLite in `folder`. */
  readonly url: string | null;
  readonly host: string | null;
  readonly folder: string;
  /** A reader creates no file: where there is none, it gets an empty ledger. */
  readonly reader?: boolean;
}

export class LedgerError extends Error {
  constructor(place: string, cause: unknown) {
    // A refused connection to a name with several addresses has only a code.
    const { message, code } = cause as { message?: string; code?: string };
    super(`the ledger at ${place} cannot be used: ${message || code}`, { cause });
  }
}

export const EMPTIED = "it has been emptied; restore it, or delete it to start every counter from 0";

export async function openLedger({ url, host, folder, reader }: LedgerOptions): Promise<Ledger> {
  const file = ledgerFile(folder);
  let backend: Backend | undefined;
  try {
    const stored = url ? undefined : statSync(file, { throwIfNoEntry: false });
    // One that another process is just creating is empty too, but has never been written.
    if (stored?.size === 0 && stored.mtimeMs > stored.birthtimeMs) throw new Error(EMPTIED);
    backend = url
      ? (await import("./postgres.ts")).openPostgres(url)
      : await (await import("./sqlite.ts")).openSqlite(reader && !stored ? ":memory:" : file);
    await migrate(backend);
  } catch (error) {
    await backend?.db.destroy();
    throw new LedgerError(backend?.place ?? (url ? "the database's URL" : file), error);
  }
  // A laptop's name changes with its network, and two daemons on one machine must not pass for each other.
  const ownName = (): string => `${hostname()}-${createHash("sha256").update(folder).digest("hex").slice(0, 6)}`;
  return new Ledger(backend, url ? (host ?? ownName()) : "local");
}

/** One host's handle on the ledger. Every failure is a `LedgerError`. */
export class Ledger {
  readonly host: string;
  readonly kind: Backend["kind"];
  readonly #backend: Backend;
  readonly #facts: ReadFacts;
  readonly #append: Append;

  constructor(backend: Backend, host: string) {
    this.host = host;
    this.kind = backend.kind;
    this.#backend = backend;
    this.#facts = factsReader(backend, host);
    this.#append = appender(backend.db, host);
  }

  facts(names: readonly string[], periods: Periods): Promise<Facts> {
    return this.#guard(this.#facts(names, periods));
  }

  /**
   * Opens a run that was admitted on `facts`, in one statement. Null if a record has been added since: the decision
   * no longer stands, and is made again. So of any number that race for the last run or slot, exactly one gets it.
   */
  admit(facts: Facts, record: NewRecord): Promise<number | null> {
    return this.#guard(this.#append(this.#backend.db, facts, record));
  }

  /** Runs writes in one transaction. False if it was rolled back because the facts behind a skip were out of date. */
  async write(writes: (writer: Writer) => Promise<unknown>): Promise<boolean> {
    try {
      await this.#backend.db.transaction().execute((db) => writes(new Writer(db, this.host, this.#append)));
      return true;
    } catch (error) {
      if (error instanceof Overtaken) return false;
      throw new LedgerError(this.#backend.place, error);
    }
  }

  settleWrongClock(facts: Facts, names: readonly string[], nowMs: number): Promise<boolean> {
    return this.#guard(settleWrongClock(this.#backend, facts, names, nowMs));
  }

  /** This host's open runs. */
  openRuns(): Promise<Selectable<RunsTable>[]> {
    const open = this.#backend.db.selectFrom("runs").selectAll().where("ended_at", "is", null);
    return this.#guard(open.where("host", "=", this.host).execute());
  }

  /** The time up to which each schedule has been fired. */
  async schedules(): Promise<Map<string, number>> {
    const rows = await this.#guard(this.#backend.db.selectFrom("schedules").selectAll().execute());
    return new Map(rows.map((row) => [row.key, row.fired_to]));
  }

  /** Renews this host's lease, and ends the runs of hosts whose lease has run out. Gives those runs. */
  async renewLease(leaseMs: number, nowMs: number): Promise<Pick<OpenRun, "id" | "harness" | "host">[]> {
    const { db, clock } = this.#backend;
    const expires_at = sql<number>`${clock} + ${sql.lit(leaseMs)}`;
    const renew = db.insertInto("hosts").values({ host: this.host, expires_at });
    await this.#guard(renew.onConflict((conflict) => conflict.column("host").doUpdateSet({ expires_at })).execute());
    await this.#guard(db.deleteFrom("hosts").where("expires_at", "<", clock).where("host", "!=", this.host).execute());
    const open = db.selectFrom("runs").select(["id", "harness", "host"]).where("ended_at", "is", null);
    const lost = await this.#guard(open.where("host", "not in", db.selectFrom("hosts").select("host")).execute());
    for (const { id } of lost) {
      await this.write((writer) => writer.close(id, { outcome: "interrupted", reason: "host_lost", atMs: nowMs }));
    }
    return lost;
  }

  /** Gives up the lease, so that this host's waiting firings hold up no other's. */
  async leave(): Promise<void> {
    await this.#guard(this.#backend.db.deleteFrom("hosts").where("host", "=", this.host).execute());
  }

  runs(filter: RunFilter): Promise<RunRecord[]> {
    return this.#guard(latestRuns(this.#backend.db, filter));
  }

  spend(days: number, nowMs: number): Promise<SpendDay[]> {
    return this.#guard(spendSince(this.#backend.db, nowMs - days * DAY_MS));
  }

  period(filter: PeriodFilter): Promise<PeriodRow[]> {
    return this.#guard(periodPage(this.#backend, filter));
  }

  /** `isServed` says that this host's daemon is running. */
  unfinished(isServed: boolean): Promise<Unfinished> {
    return this.#guard(unfinishedWork(this.#backend, this.host, isServed));
  }

  close(): Promise<void> {
    return this.#backend.db.destroy();
  }

  #guard<T>(work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) => {
      throw new LedgerError(this.#backend.place, error);
    });
  }
}
