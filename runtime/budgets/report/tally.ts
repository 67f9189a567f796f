/** Adds attempts up into jobs, groups and totals, keeping none of them. */

import { usd } from "../units.ts";
import { two } from "../words.ts";
import {
  type Group,
  type Grouping,
  JOB_STATES,
  type Job,
  type JobState,
  type ReportRequest,
  type Sum,
  type Usage,
} from "./types.ts";

/** What an attempt used, or the part of that which fell on one day. */
export interface Spent {
  readonly atMs: number;
  readonly account: string | null;
  readonly models: readonly string[];
  readonly input: number;
  readonly output: number;
  readonly cacheWrite: number;
  readonly cacheRead: number;
  readonly micros: number;
  readonly cost: "known" | "unknown" | "bound";
}

type Open<T> = { -readonly [K in keyof T]: T[K] };

/** A job while its attempts come in. */
export interface Draft extends Open<Omit<Job, "started_at" | "ended_at">> {
  readonly startedMs: number;
  endedMs: number;
  group: Open<Sum> | undefined;
}

export const NOTHING_SPENT = { models: [], input: 0, output: 0, cacheWrite: 0, cacheRead: 0, micros: 0 } as const;

const NONE: readonly never[] = [];
const noTokens = (): Usage["tokens"] => ({ input: 0, output: 0, cache_write: 0, cache_read: 0 });

function newSum(): Open<Sum> {
  const counts = Object.fromEntries(JOB_STATES.map((state) => [state, 0])) as Record<JobState, number>;
  return { jobs: 0, ...counts, tokens: noTokens(), cost_usd: 0, cost_unknown: false, cost_bound: false };
}

/** Until `settle`, `cost_usd` is in millionths, so that the sums are exact. */
function addTo(sum: Open<Usage>, { input, output, cacheWrite, cacheRead, micros, cost }: Spent): void {
  const { tokens } = sum;
  tokens.input += input;
  tokens.output += output;
  tokens.cache_write += cacheWrite;
  tokens.cache_read += cacheRead;
  const hasTokens = input + output + cacheWrite + cacheRead > 0;
  if (hasTokens || micros > 0 || cost !== "unknown") sum.cost_usd = (sum.cost_usd ?? 0) + micros;
  sum.cost_unknown ||= cost === "unknown" && hasTokens;
  sum.cost_bound ||= cost === "bound";
}

function settle<T extends Open<Usage>>(sum: T): T {
  if (sum.cost_usd !== null) sum.cost_usd = sum.cost_unknown && sum.cost_usd === 0 ? null : usd(sum.cost_usd);
  return sum;
}

function toJob(draft: Draft): Job {
  const { id, harness, command, cwd, state, cause, held_until, startedMs, endedMs, attempts } = draft;
  const { accounts, models, runs, tokens, cost_usd, cost_unknown, cost_bound } = settle(draft);
  // Always with milliseconds, so that the text sorts as the times do.
  const started_at = new Date(startedMs).toISOString();
  const ended_at = state === "held" || state === "running" ? null : new Date(endedMs).toISOString();
  return {
    id,
    harness,
    command,
    cwd,
    state,
    cause,
    held_until,
    started_at,
    ended_at,
    attempts,
    accounts,
    models,
    runs,
    tokens,
    cost_usd,
    cost_unknown,
    cost_bound,
  };
}

export class Tally {
  readonly #sinceMs: number;
  readonly #by: Grouping | undefined;
  readonly #latest: number | undefined;
  readonly #open = new Set<Draft>();
  readonly #jobs: Job[] = [];
  /** With `latest`, the jobs of each state that may yet be among them. */
  readonly #candidates = new Map<JobState, Draft[]>(JOB_STATES.map((state) => [state, []]));
  readonly #totals = newSum();
  readonly #groups = new Map<string | null, Open<Sum>>();
  /** A year's jobs name the same few accounts and models, so equal lists are one list. */
  readonly #lists = new Map<readonly string[], Map<string, readonly string[]>>();

  constructor({ sinceMs, by, latest }: ReportRequest) {
    this.#sinceMs = sinceMs;
    this.#by = by;
    this.#latest = latest;
  }

  open(id: string, { harness, command, cwd }: Pick<Job, "harness" | "command" | "cwd">, startedMs: number): Draft {
    const job: Draft = {
      id,
      harness,
      command,
      cwd,
      state: "running",
      cause: null,
      held_until: null,
      startedMs,
      endedMs: startedMs,
      attempts: 0,
      accounts: NONE,
      models: NONE,
      runs: NONE,
      tokens: noTokens(),
      cost_usd: null,
      cost_unknown: false,
      cost_bound: false,
      group: undefined,
    };
    this.#open.add(job);
    return job;
  }

  /** Call it in the order in which a job spent. */
  add(job: Draft, spent: Spent): void {
    addTo(job, spent);
    if (spent.account !== null) job.accounts = this.#with(job.accounts, spent.account);
    for (const model of spent.models) job.models = this.#with(job.models, model);
    job.group = this.#by && this.#group(this.#keyOf(this.#by, job, spent));
    if (spent.atMs < this.#sinceMs) return;
    addTo(this.#totals, spent);
    if (job.group) addTo(job.group, spent);
  }

  /** Counts a job of which nothing more will be said, so that it need not be kept. */
  finish(job: Draft): void {
    this.#open.delete(job);
    for (const sum of job.group ? [this.#totals, job.group] : [this.#totals]) {
      sum.jobs++;
      sum[job.state]++;
    }
    const candidates = this.#candidates.get(job.state) as Draft[];
    if (this.#latest === undefined) this.#jobs.push(toJob(job));
    else if (candidates.push(job) > 2 * this.#latest) this.#thin(candidates);
  }

  close(): { totals: Sum; groups: Group[]; jobs: Job[] } {
    for (const job of this.#open) this.finish(job);
    for (const candidates of this.#candidates.values()) this.#jobs.push(...this.#thin(candidates).map(toJob));
    const groups = [...this.#groups]
      .filter(([, sum]) => sum.jobs > 0 || sum.cost_usd || sum.cost_unknown)
      .map(([key, sum]) => ({ key, ...settle(sum) }))
      .sort((a, b) => (b.key === null || (a.key !== null && a.key < b.key) ? -1 : 1));
    const jobs = this.#jobs.sort((a, b) => (a.started_at < b.started_at ? -1 : Number(a.started_at > b.started_at)));
    return { totals: settle(this.#totals), groups, jobs };
  }

  #thin(candidates: Draft[]): Draft[] {
    candidates.sort((a, b) => b.startedMs - a.startedMs).splice(this.#latest ?? 0);
    return candidates;
  }

  #with(list: readonly string[], name: string): readonly string[] {
    if (list.includes(name)) return list;
    const longer = this.#lists.get(list) ?? new Map();
    if (!longer.has(name)) this.#lists.set(list, longer.set(name, [...list, name]));
    return longer.get(name);
  }

  #group(key: string | null): Open<Sum> {
    if (!this.#groups.has(key)) this.#groups.set(key, newSum());
    return this.#groups.get(key) as Open<Sum>;
  }

  /** An agent gives one cost for all of its models, so models that shared an attempt share a group. */
  #keyOf(by: Grouping, job: Draft, { account, models, atMs }: Spent): string | null {
    if (by === "account") return account;
    if (by === "harness") return job.harness;
    if (by === "model") return models.toSorted().join(" + ") || null;
    const date = new Date(atMs);
    return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
  }
}
