import { sql } from "kysely";
import type { Backend, Database } from "./backend.ts";

/**
 * Each entry takes the ledger up one version. A released entry is never edited: add another.
 * `{id}` is the 64-bit key type, which SQLite must be given as `integer` to use it as the row's own id.
 */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    "create table ledger (version integer not null)",
    "insert into ledger values (0)",
    `create table runs (
      id {id} primary key, key text not null, harness text not null, host text not null, "trigger" text not null,
      outcome text not null, reason text, firings bigint not null default 1, override integer not null,
      slot integer not null, quota_group text, started_at bigint not null, ended_at bigint,
      day bigint not null, runs_today bigint not null, counted_at bigint not null,
      pid integer, pid_start text, exit_code integer, signal text,
      input_tokens bigint not null default 0, output_tokens bigint not null default 0,
      cache_write_tokens bigint not null default 0, cache_read_tokens bigint not null default 0,
      models text not null default '[]', cost_micros bigint not null default 0,
      cost_source text not null default 'unknown', charges text not null default '[]')`,
    "create index runs_by_harness on runs (harness, id)",
    "create index runs_open on runs (id) where ended_at is null",
    `create table spend (
      harness text not null, day bigint not null, last_at bigint not null, runs bigint not null,
      cost_micros bigint not null, primary key (harness, day))`,
    `create table parks (
      scope text primary key, until_at bigint not null, rule text, harness text not null, backoff_ms bigint)`,
    `create table harnesses (
      host text not null, name text not null, state text not null, ticket bigint, firing text, quota_group text,
      primary key (host, name))`,
    "create index harnesses_waiting on harnesses (ticket) where ticket is not null",
    "create table hosts (host text primary key, expires_at bigint not null)",
    "create table schedules (key text primary key, fired_to bigint not null)",
    "create table deliveries (key text primary key, received_at bigint not null)",
    "create index deliveries_by_age on deliveries (received_at)",
  ],
  ["alter table ledger add column noticed_at bigint", "alter table ledger add column noticed_day bigint"],
  [
    "alter table runs add column job text",
    "alter table runs add column attempt integer not null default 1",
    "alter table runs add column account text",
    "alter table runs add column reserved_micros bigint not null default 0",
    "create index runs_unpriced on runs (day, harness) where cost_source = 'unknown' and input_tokens + output_tokens > 0",
  ],
];

async function versionOf(backend: Backend, db: Database): Promise<number> {
  if (!(await backend.hasSchema.execute(db)).rows[0]?.found) return 0;
  const { version } = await db.selectFrom("ledger").select("version").executeTakeFirstOrThrow();
  if (version > MIGRATIONS.length) {
    throw new Error(`it has version ${version}, and this release knows up to ${MIGRATIONS.length}; upgrade policygen`);
  }
  return version;
}

/**
 * Brings the ledger up to date in one transaction, so a crash leaves the old version whole.
 * Kysely's own migrator runs outside a transaction on SQLite, and locks out no other process there.
 */
export async function migrate(backend: Backend): Promise<void> {
  if ((await versionOf(backend, backend.db)) === MIGRATIONS.length) return;
  await backend.db.transaction().execute(async (transaction) => {
    await backend.lockSchema(transaction);
    for (const statement of MIGRATIONS.slice(await versionOf(backend, transaction)).flat()) {
      await sql.raw(statement.replace("{id}", backend.kind === "sqlite" ? "integer" : "bigint")).execute(transaction);
    }
    await transaction.updateTable("ledger").set({ version: MIGRATIONS.length }).execute();
  });
}
