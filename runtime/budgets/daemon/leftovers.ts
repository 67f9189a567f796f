/** The runs that an earlier daemon left open. Each stays spent, and only a conversation is picked up again. */
import type { Selectable } from "kysely";
import { createMeter, type Totals } from "../../agents/meter/meter.ts";
import { sequelOf } from "../../caps/jobs/progress.ts";
import { endTree } from "../../system/process/index.ts";
import { placeOf } from "../admission/accounts.ts";
import { outlineOf } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import { DAEMON_LOST, INITIAL_STATE, type RunsTable } from "../ledger/tables.ts";
import { usd } from "../units.ts";
import { chargedTo } from "./charges.ts";
import type { Fleet } from "./fleet.ts";
import { newJob } from "./launch.ts";
import { record } from "./settle.ts";
import { cappedTokens, Spending } from "./spending.ts";
import { dropTabs, readTabs, type TabEntry } from "./tab.ts";

type Left = Selectable<RunsTable>;

/** What a run's conversation shows it to have used. An agent notes its cost there as it ends, with nobody listening. */
async function totalsLeft(
  fleet: Fleet,
  harness: Harness,
  run: Left,
  id: string,
  folder: string | null,
): Promise<Totals> {
  const { agent, model } = harness;
  const { cwd, env } = placeOf(harness);
  if (agent?.login) env[agent.login.folderVariable] = folder ?? undefined;
  const { prices } = fleet.config.budget;
  const meter = await createMeter({ agent, adopted: id, model, cwd, env, startedAtMs: run.started_at, prices });
  await meter.close({ code: null, stdoutTail: "", stderrTail: "", whole: true });
  return meter.totals();
}

/** What the run had used: its tab is ahead of the ledger, if it has one, and its conversation may be ahead of both. */
function spendingOf(fleet: Fleet, run: Left, tab: TabEntry | undefined, left?: Totals): Spending {
  const [moment, models, booked] = [fleet.moment(), JSON.parse(run.models), JSON.parse(run.charges)];
  const {
    input_tokens: input,
    output_tokens: output,
    cache_write_tokens: cacheWrite,
    cache_read_tokens: cacheRead,
  } = run;
  const spending = new Spending(
    run.harness,
    run.reserved_micros > 0 ? { micros: run.reserved_micros, reserved: true } : null,
    {
      tokens: tab?.tokens ?? { input, output, cacheWrite, cacheRead },
      models,
      source: tab?.source ?? run.cost_source,
      charges: chargedTo(booked, tab?.micros ?? run.cost_micros, moment.dayMs, moment.nowMs),
    },
  );
  const isUnpriced = tab?.unpriced ?? (run.cost_source === "unknown" && models.length > 0);
  if (isUnpriced) spending.unpricedModels = models.length > 0 ? models : ["unknown"];
  const isWhole = left && left.models.size > 0 && left.unpricedModels.length === 0;
  if (isWhole && left.costUsd.gte(usd(spending.micros))) spending.take(left, moment);
  spending.end(moment);
  return spending;
}

async function settleLeftover(fleet: Fleet, harness: Harness, run: Left, tab: TabEntry | undefined): Promise<void> {
  const { state } = await fleet.situation(harness);
  const job = run.job ?? run.key;
  const progress = state.progress?.job === job ? state.progress : newJob(job);
  const conversation = tab?.stage === "done" ? null : (tab?.conversation ?? progress.conversation);
  const left =
    conversation && tab?.stage === "live"
      ? await totalsLeft(fleet, harness, run, conversation, progress.folder)
      : undefined;
  const spending = spendingOf(fleet, run, tab, left);
  const answered = cappedTokens(spending.usage) > 0 || (progress.answered && conversation === progress.conversation);
  const during = { ...progress, attempts: run.attempt, conversation, answered };
  const stop = { cause: tab?.stage === "owed" ? "shutdown" : "lost", reason: DAEMON_LOST } as const;
  const end = { code: null, signal: null, stop, fault: null, totals: null };
  const sequel = sequelOf(outlineOf(harness), during, { kind: "start", ...placeOf(harness) }, end);
  const admitted = { ...run, firing: harness.kind === "one-shot" ? state.current : null, progress };
  const started = { config: fleet.config, harness, nowMs: run.started_at };
  await record(
    fleet,
    { admitted, started, end, sequel: { ...sequel, outcome: "interrupted" }, spending, refused: false },
    fleet.now(),
  );
}

async function closeOrphan(fleet: Fleet, run: Left, tab: TabEntry | undefined): Promise<void> {
  const ending = { outcome: "interrupted", reason: DAEMON_LOST } as const;
  await fleet.ledger.write(async (writer) => {
    await writer.charge(run.id, spendingOf(fleet, run, tab).usage);
    await writer.close(run.id, { ...ending, atMs: fleet.now() });
    await writer.saveState(run.harness, null, INITIAL_STATE);
  });
  fleet.events.emit("run.ended", `interrupted (${DAEMON_LOST})`, { harness: run.harness, run: run.id, ...ending });
}

/** Ends their processes and records them. Call it in turn. */
export async function settleLeftovers(fleet: Fleet): Promise<void> {
  const left = await fleet.ledger.openRuns();
  const harnessOf = (run: Left): Harness | undefined => fleet.config.harnesses.get(run.harness);
  const leaderOf = ({ pid, pid_start: start }: Left): { pid: number; start: string } | null =>
    pid !== null && start !== null ? { pid, start } : null;
  await Promise.all(left.map((run) => endTree({ id: run.key, leader: leaderOf(run) }, harnessOf(run)?.stopGraceMs)));
  const tabs = readTabs(fleet.folder);
  for (const run of left) {
    const [harness, tab] = [harnessOf(run), tabs.get(run.key)];
    await (harness ? settleLeftover(fleet, harness, run, tab) : closeOrphan(fleet, run, tab));
  }
  dropTabs(fleet.folder);
}
