import { type RawBuilder, type Selectable, sql } from "kysely";
import { HOUR_MS } from "../../system/duration.ts";
import type { Period } from "../views/types.ts";
import { type Backend, prepare } from "./backend.ts";
import { FLEET, type HarnessState, INITIAL_STATE, type Park, parseState, type RunsTable, waiting } from "./tables.ts";

const LAST = ["id", "key", "outcome", "reason", "started_at", "runs_today", "counted_at"] as const;
const OPEN = [
  "id",
  "key",
  "harness",
  "host",
  "slot",
  "quota_group",
  "started_at",
  "pid",
  "cost_micros",
  "reserved_micros",
] as const;

export type LastRecord = Pick<Selectable<RunsTable>, (typeof LAST)[number]>;
export type OpenRun = Pick<Selectable<RunsTable>, (typeof OPEN)[number]>;
export type Micros = Readonly<Record<Period, number>>;
export type Periods = Readonly<Record<Period, { readonly startMs: number; readonly endMs: number }>>;

export interface Waiter {
  readonly host: string;
  readonly name: string;
  readonly firing: string | null;
  readonly quota_group: string | null;
}

export interface HarnessFacts {
  readonly state: HarnessState;
  readonly last: LastRecord | null;
  /** Admissions since the budget day began. Those dated later count too, so a clock set back refunds nothing. */
  readonly runsToday: number;
  readonly spent: Micros;
}

/** One consistent view of all that admission needs. */
export interface Facts {
  readonly lastId: number;
  readonly periods: Periods;
  readonly fleetSpent: Micros;
  readonly parks: readonly Park[];
  /** The open runs of every host. */
  readonly open: readonly OpenRun[];
  /** The firings that wait for a slot on every live host, in firing order. */
  readonly waiting: readonly Waiter[];
  harness(name: string): HarnessFacts;
}

interface Arguments extends Record<Period, number> {
  host: string;
  names: string;
  earliest: number;
}

interface Row {
  last_id: number | null;
  fleet: Micros;
  harnesses: { name: string; state: string | null; last: LastRecord | null; spent: Micros }[];
  parks: Park[];
  open: OpenRun[];
  waiting: (Waiter & { ticket: number })[];
}

/** A day that began before a period may reach into it, if `day_starts` was changed. */
const LONGEST_DAY_MS = 26 * HOUR_MS;

export type ReadFacts = (names: readonly string[], periods: Periods) => Promise<Facts>;

/** One statement, so one snapshot and one round trip. Every part is an index look-up: old rows cost nothing. */
export function factsReader({ db, jsonArray, jsonObject, listOf }: Backend, host: string): ReadFacts {
  const query = prepare<Arguments, { facts: Row | string | null }>((argument) => {
    const asked = db.selectFrom(listOf(argument("names"), "asked"));
    const name = sql.ref<string>("asked.value");
    const spent = (harness: RawBuilder<string>): RawBuilder<Micros | null> => {
      const since = (period: Period): RawBuilder<number> =>
        sql`coalesce(sum(cost_micros) filter (where last_at >= ${argument(period)}), 0)`;
      return jsonObject(
        db
          .selectFrom("spend")
          .where("harness", "=", harness)
          .where("day", ">", argument("earliest"))
          .select([since("day").as("day"), since("week").as("week"), since("month").as("month")]),
      );
    };
    const harnesses = asked.select([
      name.as("name"),
      db
        .selectFrom("harnesses")
        .where("host", "=", argument("host"))
        .where("name", "=", name)
        .select("state")
        .as("state"),
      jsonObject(
        db
          .selectFrom("runs")
          // A range, not an equality: PostgreSQL would walk the key backwards in the hope of an early match.
          .where("harness", ">=", name)
          .where("harness", "<=", name)
          .select(LAST)
          .orderBy("harness", "desc")
          .orderBy("id", "desc")
          .limit(sql.lit(1)),
      ).as("last"),
      spent(name).as("spent"),
    ]);
    const open = db.selectFrom("runs").where("ended_at", "is", null).select(OPEN);
    const waiters = db
      .selectFrom("harnesses")
      .where("ticket", "is not", null)
      .where(sql<boolean>`exists (select 1 from hosts where hosts.host = harnesses.host)`)
      .select(["host", "name", "ticket", "firing", "quota_group"]);
    const row = db.selectNoFrom([
      db.selectFrom("runs").select(sql`max(id)`.as("id")).as("last_id"),
      spent(sql.lit(FLEET)).as("fleet"),
      jsonArray(harnesses).as("harnesses"),
      jsonArray(db.selectFrom("parks").select(["scope", "until_at", "rule", "harness", "backoff_ms"])).as("parks"),
      jsonArray(open).as("open"),
      jsonArray(waiters).as("waiting"),
    ]);
    return db.selectNoFrom(jsonObject(row).$castTo<Row | string | null>().as("facts"));
  });

  return async (names, periods) => {
    const starts = { day: periods.day.startMs, week: periods.week.startMs, month: periods.month.startMs };
    const earliest = Math.min(starts.week, starts.month) - LONGEST_DAY_MS;
    const { rows } = await query(db, { ...starts, earliest, host, names: JSON.stringify(names) });
    return toFacts(parsed(rows[0]?.facts as Row | string), periods);
  };
}

/** SQLite hands JSON over as text, where PostgreSQL's driver has parsed it. */
function parsed<T>(json: T | string): T {
  return typeof json === "string" ? JSON.parse(json) : json;
}

function toFacts(row: Row, periods: Periods): Facts {
  const harnesses = new Map<string, HarnessFacts>();
  const open = parsed(row.open);
  const running = new Set(open.map(({ key }) => key));
  /** Admission is one insert, so a firing stays first in the stored state until the next write. */
  const admitted = (state: HarnessState): HarnessState =>
    running.has(state.firing?.key ?? "") ? { ...state, ...waiting(state.queue), current: state.firing } : state;
  for (const { name, state, ...json } of parsed(row.harnesses)) {
    const last = parsed(json.last);
    harnesses.set(name, {
      state: state === null ? INITIAL_STATE : admitted(parseState(state)),
      last,
      runsToday: last && last.counted_at >= periods.day.startMs ? last.runs_today : 0,
      spent: parsed(json.spent),
    });
  }
  return {
    lastId: row.last_id ?? 0,
    periods,
    fleetSpent: parsed(row.fleet),
    parks: parsed(row.parks),
    open,
    waiting: parsed(row.waiting)
      .filter((waiter) => !running.has(waiter.firing ?? ""))
      .sort((a, b) => a.ticket - b.ticket || (a.host < b.host ? -1 : 1)),
    harness(name): HarnessFacts {
      const found = harnesses.get(name);
      if (!found) throw new Error(`the ledger was not asked about ${name}`);
      return found;
    },
  };
}
