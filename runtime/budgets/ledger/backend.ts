import {
  type AliasedRawBuilder,
  type Compilable,
  type Expression,
  type Kysely,
  type QueryResult,
  type RawBuilder,
  sql,
} from "kysely";
import type { Tables } from "./tables.ts";

export type Database = Kysely<Tables>;

/** All that differs between SQLite and PostgreSQL. The queries are written once, over this. */
export interface Backend {
  readonly kind: "sqlite" | "postgres";
  readonly db: Database;
  /** Where the ledger is, fit to print: no password. */
  readonly place: string;
  /** A subquery's rows as a JSON array, or its one row as an object. */
  jsonArray<T>(rows: Expression<T>): RawBuilder<T[]>;
  jsonObject<T>(row: Expression<T>): RawBuilder<T | null>;
  /** A JSON array of text as a table with the column `value`. */
  listOf<A extends string>(json: Expression<string>, alias: A): AliasedRawBuilder<{ value: string }, A>;
  /** The database's clock in epoch milliseconds, so that leases do not depend on the hosts' clocks. */
  readonly clock: RawBuilder<number>;
  /** Keeps out other processes that migrate, until the transaction ends. */
  lockSchema(transaction: Database): Promise<unknown>;
  readonly hasSchema: RawBuilder<{ found: number }>;
}

type Arguments<A> = <K extends keyof A & string>(name: K) => RawBuilder<A[K]>;

class Placeholder {
  readonly name: string;
  constructor(name: string) {
    this.name = name;
  }
}

/** Builds a query once and runs it with named arguments: building costs more than SQLite takes to run it. */
export function prepare<A, Row>(
  build: (argument: Arguments<A>) => Compilable<Row>,
): (db: Database, values: A) => Promise<QueryResult<Row>> {
  const compiled = build((name) => sql.val(new Placeholder(name)) as RawBuilder<never>).compile();
  return (db, values) =>
    db.executeQuery<Row>({
      ...compiled,
      parameters: compiled.parameters.map((p) => (p instanceof Placeholder ? values[p.name as keyof A] : p)),
    });
}
