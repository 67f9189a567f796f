/** The jobs of `policygen run`. */
import { addUp, type Price } from "../../agents/meter/totals.ts";
import { ByModel, noCounts } from "../../agents/meter/usage.ts";
import { type AttemptRecord, taskRecords } from "../../caps/jobs/task-record.ts";
import { isoOrNull } from "../units.ts";
import { NOTHING_SPENT, type Spent, type Tally } from "./tally.ts";

const KINDS = ["input", "output", "cacheWrite", "cacheRead"] as const;

/** Millionths of a dollar for one token of each kind, or undefined for a model with no price. */
type Rates = (model: string) => readonly number[] | undefined;

function ratesOf(prices: ReadonlyMap<string, Price>): Rates {
  const known = new Map<string, number[] | undefined>();
  return (model) => {
    if (!known.has(model)) {
      const totals = KINDS.map((kind) => {
        const models = new ByModel();
        models.add(model, { ...noCounts(), [kind]: 1e6 });
        return addUp([{ models, recordedUsd: null }], prices);
      });
      const isPriced = totals.every(({ unpricedModels }) => unpricedModels.length === 0);
      known.set(model, isPriced ? totals.map(({ costUsd }) => costUsd.toNumber()) : undefined);
    }
    return known.get(model);
  };
}

/** `run` reads no harness.toml, so an attempt whose agent recorded no cost is priced only now. */
function spentBy({ account, at, models, micros, unpriced }: AttemptRecord, rates: Rates): Spent {
  const counts = [0, 0, 0, 0];
  let [priced, isKnown] = [0, micros === null ? models.length > 0 : !unpriced];
  for (const [name, ...used] of models) {
    const rate = micros === null ? rates(name) : undefined;
    isKnown &&= micros !== null || rate !== undefined;
    used.forEach((count, kind) => {
      counts[kind] = (counts[kind] ?? 0) + count;
      priced += count * (rate?.[kind] ?? 0);
    });
  }
  const [input = 0, output = 0, cacheWrite = 0, cacheRead = 0] = counts;
  return {
    atMs: at,
    account,
    models: models.map(([name]) => name),
    input,
    output,
    cacheWrite,
    cacheRead,
    micros: micros ?? Math.round(priced),
    cost: isKnown ? "known" : "unknown",
  };
}

export function tallyTasks(tally: Tally, sinceMs: number, prices: ReadonlyMap<string, Price>): void {
  const rates = ratesOf(prices);
  for (const { id, command, cwd, account, state, cause, until, started, at, attempts } of taskRecords(sinceMs)) {
    const job = tally.open(id, { harness: null, command, cwd }, started);
    job.state = state;
    job.cause = state === "lost" ? `killed:${cause ?? "running"}` : cause;
    job.held_until = state === "held" ? isoOrNull(until) : null;
    job.endedMs = at;
    job.attempts = attempts.length;
    for (const attempt of attempts) tally.add(job, spentBy(attempt, rates));
    if (attempts.length === 0) tally.add(job, { ...NOTHING_SPENT, atMs: at, account, cost: "unknown" });
    tally.finish(job);
  }
}
