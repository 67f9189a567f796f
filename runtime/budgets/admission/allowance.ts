/** The budget that an agent is given of its own, where it takes one. */
import * as policy from "../../../generated/ts/run-budget.ts";
import { priceKey } from "../../agents/meter/totals.ts";
import { resumes } from "../../caps/jobs/progress.ts";
import type { Stop } from "../../caps/jobs/runner.ts";
import { outlineOf } from "../config/command.ts";
import { micros, usd } from "../units.ts";
import { capStandings, takesBudget } from "./cost.ts";
import { modelsOf } from "./parks.ts";
import { interruptedJob, type Situation } from "./situation.ts";

export interface Allowance {
  readonly micros: number;
  /** Whether it is set aside from the start, because nothing prices the run's tokens as they are used. */
  readonly reserved: boolean;
  /** What it means that the agent has spent it. */
  readonly stop: Stop;
}

/** The harnesses that could spend beside this one: those that do now with nothing reserved, and agents that could start. */
function rivalsOf({ config, harness, facts, live }: Situation): number {
  const running = new Set(facts.open.map((run) => run.harness));
  const spending = facts.open.filter((run) => {
    const isAgent = config.harnesses.get(run.harness)?.agent != null;
    return run.reserved_micros === 0 && (isAgent || (live.get(run.id)?.micros ?? run.cost_micros) > 0);
  });
  const idle = [...config.harnesses.values()].filter(
    (other) => other.name !== harness.name && other.enabled && other.agent !== null && !running.has(other.name),
  );
  const oneShots = idle.filter(({ kind }) => kind === "one-shot").length;
  const taken = facts.open.filter((run) => run.slot).length + Number(harness.kind === "one-shot");
  const free = Math.max(0, (config.budget.maxConcurrent ?? Number.POSITIVE_INFINITY) - taken);
  return spending.length + idle.length - oneShots + Math.min(oneShots, free);
}

/** The least of what remains of the per-run cap and of each period's. `overBudget` leaves the periods out. */
export function allowanceFor(situation: Situation, overBudget: boolean): Allowance | null {
  const { config, harness } = situation;
  const caps = overBudget ? [] : capStandings(situation);
  if ((caps.length === 0 && harness.maxCostUsd === null) || !takesBudget(harness)) return null;
  const job = interruptedJob(situation);
  const models = modelsOf(situation);
  const reserved = models.length === 0 || models.some((model) => !priceKey(config.budget.prices, model));
  const rivals = reserved ? rivalsOf(situation) : 0;
  const sharedParts = policy.shareParts({
    rivals,
    shares_used: job?.shares ?? 0,
    resumable: resumes(outlineOf(harness)),
  });
  const limits = caps.map(({ key, shared, ...amounts }): Allowance => {
    const parts = shared ? sharedParts : 1;
    const isAll = parts === 1 && amounts.reserved_usd === 0;
    const stop = isAll ? ({ cause: "cost", reason: key } as const) : ({ cause: "reserved", reason: "share" } as const);
    return { micros: micros(policy.allowanceUsd({ ...amounts, parts })), reserved, stop };
  });
  if (harness.maxCostUsd !== null) {
    const amounts = { cap_usd: harness.maxCostUsd, spent_usd: usd(job?.micros ?? 0), reserved_usd: 0, parts: 1 };
    limits.unshift({
      micros: micros(policy.allowanceUsd(amounts)),
      reserved,
      stop: { cause: "run-cap", reason: "max_cost_usd" },
    });
  }
  const least = limits.reduce((a, b) => (b.micros < a.micros ? b : a));
  // An agent refuses a budget of nothing.
  return { ...least, micros: Math.max(1, least.micros) };
}
