/** The jobs of harnesses, put together from the ledger's records. */
import { causeOfExit } from "../../caps/jobs/fault.ts";
import type { PeriodFilter, PeriodRow, Unfinished } from "../ledger/period.ts";
import { type Charge, DAEMON_LOST } from "../ledger/tables.ts";
import type { CostSource, Outcome } from "../views/types.ts";
import { type Draft, NOTHING_SPENT, type Spent, type Tally } from "./tally.ts";
import type { JobState, Skipped } from "./types.ts";

export interface LedgerReader {
  period(filter: PeriodFilter): Promise<PeriodRow[]>;
  unfinished(): Promise<Unfinished>;
}

/** So many ids fit in one request to the daemon. */
const JOBS_AT_ONCE = 1000;

/** What a job's last record means if nothing follows it. */
const STATE_AFTER: Readonly<Record<Outcome, JobState>> = {
  running: "running",
  success: "finished",
  failed: "failed",
  timeout: "failed",
  budget_exceeded: "failed",
  quota_parked: "failed",
  spend_capped: "failed",
  stopped: "stopped",
  skipped: "stopped",
  interrupted: "lost",
};

const COSTS: Readonly<Record<CostSource, Spent["cost"]>> = {
  recorded: "known",
  priced: "known",
  bound: "bound",
  unknown: "unknown",
};

export interface Ending {
  readonly outcome: Outcome;
  readonly reason: string | null;
  readonly code: number | null;
  readonly signal: string | null;
}

/** Why a run ended, in the words that `policygen run` has for the same thing. */
export function causeOfRun({ outcome, reason, code, signal }: Ending): string | null {
  if (outcome === "success" || outcome === "running") return null;
  if (outcome === "failed") return reason ?? causeOfExit({ code, signal });
  if (outcome === "quota_parked") return reason ? `quota:${reason}` : "quota";
  if (outcome === "budget_exceeded") return reason ? `budget:${reason}` : "budget";
  return outcome === "skipped" ? "dropped" : (reason ?? outcome);
}

async function* pages(ledger: LedgerReader, filter: Omit<PeriodFilter, "afterId">): AsyncGenerator<PeriodRow[]> {
  for (let afterId = 0; ; ) {
    const page = await ledger.period({ ...filter, afterId });
    const last = page.at(-1);
    if (!last) return;
    yield page;
    [afterId] = last;
  }
}

class Assembly {
  /** Those that did not succeed at once, and so may go on. */
  readonly jobs = new Map<string, Draft>();
  readonly skipped = new Map<string, Skipped>();
  readonly #tally: Tally;
  readonly #waiting: ReadonlySet<string>;
  readonly #hosts: readonly string[];
  readonly #nowMs: number;
  /** Most records name the same models as the one before. */
  #models: { json: string; list: readonly string[] } = { json: "[]", list: [] };

  constructor(tally: Tally, { jobs, hosts }: Unfinished, nowMs: number) {
    this.#tally = tally;
    this.#waiting = new Set(jobs);
    this.#hosts = hosts;
    this.#nowMs = nowMs;
  }

  /** Takes a job's records in their order. */
  take(row: PeriodRow): void {
    const [run, id, attempt, harness, host, , outcome, reason, firings, startedMs, endedMs, code, signal] = row;
    if (outcome === "skipped" && !this.jobs.has(id)) {
      const key = `${harness} ${reason}`;
      this.skipped.set(key, {
        harness,
        reason: reason ?? "",
        firings: firings + (this.skipped.get(key)?.firings ?? 0),
      });
      return;
    }
    const job = this.jobs.get(id) ?? this.#tally.open(id, { harness, command: null, cwd: null }, startedMs);
    const isCutOff = endedMs === null && !this.#hosts.includes(host);
    const isHeld = endedMs !== null && outcome !== "success" && this.#waiting.has(id);
    job.state = isCutOff ? "lost" : isHeld ? "held" : STATE_AFTER[outcome];
    job.cause = isCutOff ? DAEMON_LOST : causeOfRun({ outcome, reason, code, signal });
    job.endedMs = endedMs ?? startedMs;
    if (outcome === "skipped") return;
    job.attempts = attempt;
    job.runs = job.runs.concat(run);
    this.#spend(job, row);
    if (outcome === "success") this.#tally.finish(job);
    else this.jobs.set(id, job);
  }

  /** A run that spent on several days has its cost on each of them, and its tokens on the last. */
  #spend(job: Draft, row: PeriodRow): void {
    const [, , , , , account, , , , , endedMs, , , input, output, cacheWrite, cacheRead, total, source, names, days] =
      row;
    if (names !== this.#models.json) this.#models = { json: names, list: JSON.parse(names) };
    const [models, cost] = [this.#models.list, COSTS[source]];
    let micros = total;
    for (const charge of days ? (JSON.parse(days) as Charge[]).slice(0, -1) : []) {
      this.#tally.add(job, { ...NOTHING_SPENT, atMs: charge.at, account, models, micros: charge.micros, cost });
      micros -= charge.micros;
    }
    const atMs = endedMs ?? this.#nowMs;
    this.#tally.add(job, { atMs, account, models, input, output, cacheWrite, cacheRead, micros, cost });
  }
}

/** Gives the firings that were skipped, and the jobs that are held. */
export async function tallyHarnesses(
  tally: Tally,
  ledger: LedgerReader,
  sinceMs: number,
  nowMs: number,
): Promise<{ skipped: Skipped[]; held: Draft[] }> {
  const unfinished = await ledger.unfinished();
  const assembly = new Assembly(tally, unfinished, nowMs);
  // The records of jobs that may have begun before the period wait until those earlier ones have been taken.
  const later = new Map<string, PeriodRow[]>(unfinished.jobs.map((job) => [job, []]));
  for await (const page of pages(ledger, { sinceMs })) {
    for (const row of page) {
      const [, job, attempt, , , , , reason] = row;
      const continues = (attempt > 1 || reason === "stopping") && !assembly.jobs.has(job);
      if (continues || later.has(job)) later.set(job, [...(later.get(job) ?? []), row]);
      else assembly.take(row);
    }
  }
  const ids = [...later.keys()];
  for (let from = 0; from < ids.length; from += JOBS_AT_ONCE) {
    for await (const page of pages(ledger, { sinceMs, jobs: ids.slice(from, from + JOBS_AT_ONCE) })) {
      for (const row of page) assembly.take(row);
    }
  }
  for (const row of [...later.values()].flat()) assembly.take(row);

  const held = unfinished.jobs.flatMap((id) => assembly.jobs.get(id) ?? []).filter(({ state }) => state === "held");
  for (const { key, harness, ticket, waits } of unfinished.firings) {
    if (assembly.jobs.has(key)) continue;
    // A ticket is the time of its firing, in microseconds.
    const job = tally.open(key, { harness, command: null, cwd: null }, Math.floor(ticket / 1000));
    tally.add(job, { ...NOTHING_SPENT, atMs: nowMs, account: null, cost: "unknown" });
    held.push(Object.assign(job, { state: "held", cause: waits }));
  }
  return { skipped: [...assembly.skipped.values()], held };
}
