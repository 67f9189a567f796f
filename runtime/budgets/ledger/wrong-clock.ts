/** What was written while the clock was far ahead counts as today's, and must not do so until that date comes. */
import * as policy from "../../../generated/ts/run-budget.ts";
import type { Backend } from "./backend.ts";
import type { Facts } from "./facts.ts";
import { FLEET } from "./tables.ts";
import { book } from "./writer.ts";

/** Once a budget day has ended since such records were noticed, moves them to that day. Says whether it did. */
export async function settleWrongClock(
  { db, clock }: Backend,
  facts: Facts,
  names: readonly string[],
  nowMs: number,
): Promise<boolean> {
  const lastSpent = db.selectFrom("spend").where("harness", "=", FLEET).select("day").orderBy("day", "desc").limit(1);
  const { noticed_at, noticed_day, spent, databaseMs } = await db
    .selectFrom("ledger")
    .select(["noticed_at", "noticed_day", lastSpent.as("spent"), clock.as("databaseMs")])
    .executeTakeFirstOrThrow();
  // The database has to agree, or one host with a slow clock would refund all the others.
  const now_ms = Math.max(nowMs, databaseMs);
  const latest = Math.max(spent ?? 0, ...names.map((name) => facts.harness(name).last?.counted_at ?? 0));
  const day = facts.periods.day.startMs;
  const ahead = policy.datedAhead({ at_ms: latest, now_ms });
  const action = policy.wrongClock({ ahead, noticed_ms: noticed_at, day_start_ms: day });
  if (action === "leave") return false;

  await db.transaction().execute(async (db) => {
    const note = action === "note" ? { noticed_at: nowMs, noticed_day: day } : { noticed_at: null, noticed_day: null };
    await db.updateTable("ledger").set(note).execute();
    if (action !== "move" || noticed_at === null || noticed_day === null) return;
    const horizon = policy.horizon({ now_ms });
    await db.updateTable("runs").set({ counted_at: noticed_at }).where("counted_at", ">", horizon).execute();
    for (const row of await db.deleteFrom("spend").where("day", ">", horizon).returningAll().execute()) {
      await book(db, [{ ...row, day: noticed_day, last_at: noticed_at }]);
    }
    for (const { scope, until_at, backoff_ms } of facts.parks) {
      const reset_ms = Math.max(0, until_at - (backoff_ms ?? 0));
      // No park that began by now can last so long.
      if (policy.clampReset({ reset_ms, now_ms }) !== reset_ms)
        await db.deleteFrom("parks").where("scope", "=", scope).execute();
    }
  });
  return action === "move";
}
