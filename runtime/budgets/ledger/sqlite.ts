import { rmSync, statSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
  sql,
} from "kysely";
import { jsonArrayFrom, jsonObjectFrom } from "kysely/helpers/sqlite";
import Sqlite from "libsql";
import { unless } from "../../system/store/errors.ts";
import type { Backend } from "./backend.ts";
import type { Tables } from "./tables.ts";

const BUSY_TIMEOUT_MS = 10_000;
const LONGEST_PAUSE_MS = 50;

/** Waits for another program's lock on a timer. SQLite's own wait would block the event loop, and the caps with it. */
async function whenFree<T>(work: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  for (let pauseMs = 1; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error as { code?: string }).code?.startsWith("SQLITE_BUSY") || performance.now() > deadline) throw error;
      await setTimeout(pauseMs * Math.random());
    }
  }
}

class PatientDriver extends SqliteDriver {
  #patient: DatabaseConnection | undefined;

  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    this.#patient ??= {
      executeQuery: (query) => whenFree(() => connection.executeQuery(query)),
      streamQuery: (query) => connection.streamQuery(query),
    };
    return this.#patient;
  }

  /** Takes the write lock at the start. A deferred transaction that has read fails at once if another has written. */
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }
}

/** Opens a database that, if new, only its owner can read. SQLite gives its log the same mode. */
export function openPrivately(path: string): Sqlite.Database {
  // Never an existing file: closing any descriptor drops all of this process's locks on it.
  unless(["EEXIST"], () => writeFileSync(path, "", { flag: "wx", mode: 0o600 }));
  return new Sqlite(path);
}

/** A new ledger is never left empty, as that is how an emptied one is told. */
async function openFile(path: string): Promise<Sqlite.Database> {
  const file = openPrivately(path);
  try {
    await whenFree(() => file.exec("pragma busy_timeout = 0; pragma journal_mode = wal; pragma synchronous = full"));
    return file;
  } catch (error) {
    if (statSync(path).size === 0) rmSync(path);
    throw error;
  }
}

export async function openSqlite(path: string): Promise<Backend> {
  const file = path === ":memory:" ? new Sqlite(path) : await openFile(path);
  const statements = new Map<string, SqliteStatement>();
  const config = {
    database: {
      close: () => void file.close(),
      get inTransaction(): boolean {
        return file.inTransaction;
      },
      prepare(text: string): SqliteStatement {
        let statement = statements.get(text);
        if (!statement) {
          statement = file.prepare(text) as SqliteStatement;
          statements.set(text, statement);
        }
        return statement;
      },
    },
  };
  const dialect = new SqliteDialect(config);
  dialect.createDriver = () => new PatientDriver(config);

  return {
    kind: "sqlite",
    db: new Kysely<Tables>({ dialect }),
    place: path,
    jsonArray: jsonArrayFrom as Backend["jsonArray"],
    jsonObject: jsonObjectFrom as Backend["jsonObject"],
    listOf: (json, alias) => sql<{ value: string }>`json_each(${json})`.as(alias),
    clock: sql`cast(unixepoch('subsec') * 1000 as integer)`,
    // The transaction's write lock does it.
    lockSchema: async () => {},
    hasSchema: sql`select count(*) as found from sqlite_master where name = 'ledger'`,
  };
}
