import { writeFileSync } from "node:fs";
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

/** Takes the write lock at the start. A deferred transaction that has read fails at once if another has written. */
class ImmediateDriver extends SqliteDriver {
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

export function openSqlite(path: string): Backend {
  const file = path === ":memory:" ? new Sqlite(path) : openPrivately(path);
  file.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}; pragma journal_mode = wal; pragma synchronous = full`);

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
  dialect.createDriver = () => new ImmediateDriver(config);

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
