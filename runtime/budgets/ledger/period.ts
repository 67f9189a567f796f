/** What `policygen report` reads of the ledger. A year does not fit in one answer, so it comes in pages. */
import { type Selectable, sql } from "kysely";
import type { Backend } from "./backend.ts";
import { type Firing, firingsIn, parseState, type RunsTable } from "./tables.ts";

const PAGE_ROWS = 1000;

const COLUMNS = [
  ...["id", "job", "attempt", "harness", "host", "account", "outcome", "reason", "firings", "started_at", "ended_at"],
  ...["exit_code", "signal", "input_tokens", "output_tokens", "cache_write_tokens", "cache_read_tokens"],
  ...["cost_micros", "cost_source", "models", "charges"],
] as const;

type Run = Selectable<RunsTable> & { job: string };
type Values<Names> = { readonly [At in keyof Names]: Run[Names[At] & keyof Run] };

/** A record's values in the order of `COLUMNS`. `charges` is empty text unless the run spent on several days. */
export type PeriodRow = Values<typeof COLUMNS>;

export interface PeriodFilter {
  /** The records that were open at this time or later. With `jobs`, those jobs' records that ended before it. */
  readonly sinceMs: number;
  readonly jobs?: readonly string[];
  readonly afterId: number;
}

/** The next records, by id, as JSON: the database writes that faster than its driver makes objects. */
export async function periodPage(backend: Backend, { sinceMs, jobs, afterId }: PeriodFilter): Promise<PeriodRow[]> {
  const { db, kind } = backend;
  const job = sql<string>`coalesce(job, key)`;
  const all = db
    .selectFrom("runs")
    .select([...COLUMNS, "key"])
    .where("id", ">", afterId);
  const asked = jobs
    ? all
        .where("ended_at", "<", sinceMs)
        .where(job, "in", db.selectFrom(backend.listOf(sql.val(JSON.stringify(jobs)), "jobs")).select("value"))
    : all.where((where) => where.or([where("ended_at", ">=", sinceMs), where("ended_at", "is", null)]));
  const computed = { job, charges: sql`case when charges like '%},%' then charges else '' end` };
  const values = sql.join(COLUMNS.map((name) => computed[name as keyof typeof computed] ?? sql.ref(name)));
  const rows =
    kind === "sqlite"
      ? sql<string>`json_group_array(json_array(${values}))`
      : sql<string>`coalesce(json_agg(json_build_array(${values}) order by id), '[]')::text`;
  const page = db.selectFrom(asked.orderBy("id").limit(PAGE_ROWS).as("page")).select(rows.as("rows"));
  return JSON.parse((await page.executeTakeFirstOrThrow()).rows);
}

/** The work that is not over. */
export interface Unfinished {
  /** The jobs that are running, or wait to continue. */
  readonly jobs: readonly string[];
  /** The firings that wait for their first run. */
  readonly firings: readonly (Pick<Firing, "key" | "ticket" | "waits"> & { readonly harness: string })[];
  /** The hosts whose daemon is alive. */
  readonly hosts: readonly string[];
}

export async function unfinishedWork({ db, clock }: Backend, host: string, isServed: boolean): Promise<Unfinished> {
  const rows = await db.selectFrom("harnesses").select(["name", "state"]).execute();
  const states = rows.map(({ name, state }) => ({ harness: name, state: parseState(state) }));
  const others = db.selectFrom("hosts").select("host").where("expires_at", ">=", clock).where("host", "!=", host);
  const open = await db.selectFrom("runs").select("key").where("ended_at", "is", null).execute();
  return {
    jobs: states.flatMap(({ state }) => state.progress?.job ?? []),
    firings: states.flatMap(({ harness, state }) =>
      firingsIn(state)
        .filter(({ key, continues }) => !continues && !open.some((run) => run.key === key))
        .map(({ key, ticket, waits }) => ({ harness, key, ticket, waits })),
    ),
    hosts: [...(await others.execute()).map((row) => row.host), ...(isServed ? [host] : [])],
  };
}
