import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from "kysely";
import { jsonArrayFrom, jsonObjectFrom } from "kysely/helpers/postgres";
import pg from "pg";
import type { Backend } from "./backend.ts";
import type { Tables } from "./tables.ts";

/** A database that does not answer within this is as good as down. */
const TIMEOUT_MS = 5000;
const SCHEMA_LOCK = 0x706f6c67;

/** The server and database alone. A password can stand before them or in the query, with any character in it. */
export function placeOf(url: string): string {
  const [, place] = /^\w+:\/\/(?:[^/?#]*@)?([\w.-]+(?::\d+)?(?:\/[\w.-]*)?)(?:\?(?:[^@]*$|\w+=)|$)/.exec(url) ?? [];
  return place ? `postgres://${place}` : "the database's URL";
}

export function openPostgres(url: string): Backend {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "policygen",
    types,
    max: 2,
    connectionTimeoutMillis: TIMEOUT_MS,
    query_timeout: TIMEOUT_MS,
    // A host that vanishes in mid-transaction must not keep its locks.
    idle_in_transaction_session_timeout: TIMEOUT_MS,
  });
  // A lost connection fails the query that meets it. Unheard, these events would end the process too.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  const names = new Map<string, string>();
  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect();
    let failed = false;
    const query = (text: string, values: unknown[]): Promise<unknown> => {
      if (!names.has(text)) names.set(text, `policygen_${names.size}`);
      // A named statement is planned once per connection.
      return client.query({ name: names.get(text), text, values }).catch((error: unknown) => {
        failed = true;
        throw error;
      });
    };
    // After a timeout the connection may still be busy or in a transaction, so it is not used again.
    return { query: query as PostgresPoolClient["query"], release: () => client.release(failed) };
  }

  return {
    kind: "postgres",
    db: new Kysely<Tables>({ dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }) }),
    place: placeOf(url),
    jsonArray: jsonArrayFrom as Backend["jsonArray"],
    jsonObject: jsonObjectFrom as Backend["jsonObject"],
    listOf: (json, alias) => sql<{ value: string }>`json_array_elements_text(${json}::json)`.as(alias),
    clock: sql`(extract(epoch from clock_timestamp()) * 1000)::bigint`,
    lockSchema: (transaction) => sql`select pg_advisory_xact_lock(${sql.lit(SCHEMA_LOCK)})`.execute(transaction),
    hasSchema: sql`select count(*) as found from pg_tables where tablename = 'ledger' and schemaname = current_schema()`,
  };
}
