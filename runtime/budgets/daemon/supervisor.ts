import { decide, holdsOf } from "../admission/admission.ts";
import { parkInForce, parksOf } from "../admission/parks.ts";
import { harnessNotices, harnessProblems } from "../admission/problems.ts";
import { dueAfter } from "../admission/schedule.ts";
import {
  isEnabled,
  leaseOf,
  openRunOf,
  pendingFiring,
  periodsAt,
  restartAt,
  type Situation,
} from "../admission/situation.ts";
import { hoursAt } from "../config/calendar.ts";
import type { Config } from "../config/config.ts";
import type { Facts } from "../ledger/facts.ts";
import { INITIAL_STATE } from "../ledger/tables.ts";
import { buildReport } from "../views/report.ts";
import type { BudgetReport } from "../views/types.ts";
import { migrateBody } from "./bodies.ts";
import { Fleet, type FleetOptions } from "./fleet.ts";
import { advance, needsAdvance } from "./gate.ts";
import { settleLeftovers } from "./leftovers.ts";
import { fireSchedule } from "./sources.ts";

const TICK_MS = 1000;
/** The longest time between two passes when nothing is due: it bounds how late a mended prompt file is noticed. */
const IDLE_PASS_MS = 10_000;

/** The first time after `fromMs` at which the clock alone changes something for a harness. */
function nextChange(situation: Situation, fromMs: number): number {
  const { operatingHours, schedule } = situation.harness;
  const times = [
    ...parksOf(situation).map(({ until_at }) => (until_at > fromMs ? until_at : null)),
    operatingHours && hoursAt(operatingHours, fromMs).changesAtMs,
    schedule && dueAfter(schedule, fromMs),
    leaseOf(situation)?.untilMs,
    restartAt(situation),
  ];
  return Math.min(...times.map((atMs) => atMs ?? Number.POSITIVE_INFINITY));
}

/**
 * The gate tick. Hours, parks, budget days, backoffs and schedules are all read off one clock in one pass, and nothing
 * waits on a long timer, so a machine that sleeps or has its clock set is right again on the first tick.
 */
export class Supervisor {
  readonly fleet: Fleet;
  /** Why the last reload was refused. */
  configProblem: string | null = null;
  #ledgerProblem: string | null = null;
  #queued: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** The stretch of the wall clock in which the last pass's conclusions hold, and when that pass was. */
  #quiet = { fromMs: 0, untilMs: 0, passedAt: 0 };
  #timerAt = 0;
  /** The budget day on which the ledger was last checked for records from a wrong clock. */
  #checkedDay: number | undefined;
  #isBusy = false;
  #booted = false;

  constructor(options: FleetOptions) {
    this.fleet = new Fleet(options, () => void (this.#booted && this.pass()));
  }

  /** Settles what the last daemon left. */
  recover(): Promise<void> {
    return this.fleet.inTurn(() =>
      this.#recover().catch((error: unknown) => {
        this.fleet.closing = true;
        throw error;
      }),
    );
  }

  begin(): Promise<void> {
    this.#booted = true;
    this.#announceProblems();
    return this.pass();
  }

  async #recover(): Promise<void> {
    const { fleet } = this;
    for (const name of fleet.config.harnesses.keys()) migrateBody(fleet.folder, name);
    await settleLeftovers(fleet);
    await fleet.lease.ensure();
    for (const { harness, facts, state, accounts } of (await this.#look()).situations) {
      const { last } = facts.harness(harness.name);
      const account = state.progress?.account ?? accounts[0]?.name;
      const wasHeld = last?.outcome === "spend_capped" || last?.reason === "spend_cap";
      if (wasHeld && account !== undefined) fleet.accounts.markHeld(harness, account);
      // A resident that finished starts with each daemon. One that was given up waits for an operator.
      if (state.rests === "finish") await fleet.update(harness, async () => ({ state: { rests: null } }));
    }
  }

  /** Brings every harness to where it should be. Calls that arrive before it has begun share one pass. */
  pass(): Promise<void> {
    const { fleet } = this;
    const work = async (): Promise<void> => {
      this.#queued = undefined;
      if (fleet.closing) return;
      await this.#pass();
      this.#noteLedger(null);
    };
    // After pending input, so that a burst of wake-ups neither starves the control socket nor costs a pass each.
    this.#queued ??= new Promise((resolve) => setImmediate(resolve))
      .then(() => fleet.inTurn(work))
      .catch((error: Error) => {
        this.#queued = undefined;
        this.#noteLedger(error.message);
      })
      .then(() => this.#arm());
    return this.#queued;
  }

  async report(): Promise<BudgetReport> {
    const { config, ledger, live, accounts, events } = this.fleet;
    const nowMs = this.fleet.now();
    return buildReport({
      config,
      nowMs,
      folder: this.fleet.folder,
      facts: await ledger.facts([...config.harnesses.keys()], periodsAt(config, nowMs)),
      host: ledger.host,
      ledger: ledger.kind,
      daemon: { pid: process.pid, problem: this.#ledgerProblem ?? this.configProblem },
      accounts,
      live: this.fleet.costs,
      isStopping: (name) => Boolean(live.get(name)?.stopped),
      decisions: (name) => events.decisionsOf(name),
    });
  }

  /** Caps and hours apply at once, and a changed command at the next start. A harness that is gone is stopped. */
  reconfigure(config: Config): Promise<void> {
    const { fleet } = this;
    fleet.config = config;
    for (const [name, run] of fleet.live) {
      if (config.harnesses.get(name)?.kind !== run.harness.kind) run.stop({ cause: "operator", reason: "removed" });
    }
    fleet.enforceAll();
    this.#announceProblems();
    return this.pass();
  }

  /** Stops every run and records its ending. Interrupted jobs and firings that wait are kept for the next daemon. */
  async close(): Promise<void> {
    const { fleet } = this;
    fleet.closing = true;
    clearTimeout(this.#timer);
    // The lease has to outlast the grace periods.
    const renewing = setInterval(() => fleet.lease.ensure().catch(() => {}), TICK_MS);
    try {
      this.stopRuns();
      // One may be admitted while this waits for its turn.
      await fleet.inTurn(async () => {}).catch(() => {});
      this.stopRuns();
      await Promise.all([...fleet.live.values()].map((run) => run.done));
    } finally {
      clearInterval(renewing);
      fleet.accounts.close();
    }
    await fleet.inTurn(() => fleet.ledger.leave());
    fleet.events.emit("daemon.stopped", "every run is stopped and recorded");
  }

  stopRuns(graceMs?: number): void {
    for (const run of this.fleet.live.values()) run.stop({ cause: "shutdown", reason: "shutdown" }, graceMs);
  }

  #announceProblems(): void {
    const { config, accounts, events } = this.fleet;
    for (const harness of config.harnesses.values()) {
      const message = [...harnessProblems(config, harness, accounts), ...harnessNotices(harness)].join("\n");
      if (message) events.once("harness.notice", message, { harness: harness.name });
    }
  }

  async #look(): Promise<{ facts: Facts; situations: Situation[] }> {
    const { fleet } = this;
    const [{ config }, nowMs] = [fleet, fleet.now()];
    const facts = await fleet.ledger.facts([...config.harnesses.keys()], periodsAt(config, nowMs));
    const situations = [...config.harnesses.values()].map((harness) => fleet.situationIn(facts, harness, nowMs));
    return { facts, situations };
  }

  async #pass(): Promise<void> {
    const { fleet } = this;
    const fromMs = fleet.now();
    const scheduled = [...fleet.config.harnesses.values()].filter((harness) => harness.schedule);
    const firedTo = scheduled.length > 0 ? await fleet.ledger.schedules() : new Map();
    for (const harness of scheduled) await fireSchedule(fleet, harness, firedTo);

    const { facts, situations } = await this.#look();
    if (this.#checkedDay !== facts.periods.day.startMs) {
      const names = situations.map(({ harness }) => harness.name);
      const moved = await fleet.ledger.settleWrongClock(facts, names, fromMs);
      this.#checkedDay = facts.periods.day.startMs;
      if (moved) return this.#pass();
    }
    for (const { host, name } of facts.waiting) {
      if (host !== fleet.ledger.host || fleet.config.harnesses.get(name)?.kind === "one-shot") continue;
      // A removed harness gives up its place in the queue.
      await fleet.ledger.write((writer) => writer.saveState(name, null, INITIAL_STATE));
      fleet.wake();
    }
    for (const situation of situations) this.#observe(situation);
    fleet.notices.observe(situations);
    // Every live run has now seen these facts, which show all that the ended ones cost.
    for (const id of fleet.costs.keys()) if (!facts.open.some((run) => run.id === id)) fleet.costs.delete(id);
    const untilMs = Math.min(facts.periods.day.endMs, ...situations.map((one) => nextChange(one, fromMs)));
    // What other hosts and account readings change is only seen by looking.
    const isShared = fleet.ledger.kind === "postgres";
    this.#isBusy = situations.some(
      (s) =>
        s.accounts.some(({ hold }) => hold) ||
        (isShared && (fleet.live.has(s.harness.name) || pendingFiring(s) || parkInForce(s))),
    );
    this.#quiet = { fromMs, untilMs, passedAt: performance.now() };

    const ticketOf = (situation: Situation): number => pendingFiring(situation)?.ticket ?? 0;
    const moving = situations.filter((situation) => needsAdvance(fleet, situation));
    for (const { harness } of moving.sort((a, b) => ticketOf(a) - ticketOf(b))) await advance(fleet, harness);
  }

  /** Applies what the ledger and the clock say to a harness's live run, and announces a change in its holds. */
  #observe(situation: Situation): void {
    const { live, events } = this.fleet;
    const { name, kind } = situation.harness;
    const run = live.get(name);
    if (kind === "resident" && !isEnabled(situation)) run?.stop({ cause: "operator", reason: "disabled" });
    // Another host ended it in the ledger while this one was away.
    if (!openRunOf(situation)) run?.stop({ cause: "lost", reason: "host_lost" });
    // An account that was registered after the run began has no guard on it.
    const isUnguarded = run?.admitted.account === null && situation.accounts.some(({ hold }) => hold);
    if (isUnguarded) run.stop({ cause: "account", reason: "spend-cap" });
    run?.observe(situation);
    if (events.noteHolds(name, holdsOf(situation)) && kind === "resident") {
      const { reason } = decide(situation);
      if (reason) events.count(name, reason);
    }
  }

  #tick(): void {
    const { fleet } = this;
    fleet.checkHome();
    fleet.enforceAll();
    fleet.lease.fence();
    fleet.lease.ensure().catch((error: Error) => this.#noteLedger(error.message));
    const [nowMs, { fromMs, untilMs, passedAt }] = [fleet.now(), this.#quiet];
    const isDue = nowMs < fromMs || nowMs >= untilMs || performance.now() - passedAt >= IDLE_PASS_MS;
    if (isDue || this.#isBusy || this.#ledgerProblem) void this.pass();
    this.#arm();
  }

  #arm(): void {
    const { fleet } = this;
    if (fleet.closing) return;
    const dueInMs = this.#quiet.untilMs - fleet.now();
    const longestMs = fleet.ledger.kind === "postgres" ? Math.min(TICK_MS, fleet.config.leaseMs / 8) : TICK_MS;
    const atMs = performance.now() + (dueInMs > 0 ? Math.min(dueInMs, longestMs) : longestMs);
    // Only ever brought forward, so that a stream of passes cannot put the tick off.
    if (this.#timer && this.#timerAt <= atMs) return;
    clearTimeout(this.#timer);
    this.#timerAt = atMs;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#tick();
    }, atMs - performance.now());
  }

  #noteLedger(problem: string | null): void {
    const { events } = this.fleet;
    if (problem && !this.#ledgerProblem) events.emit("ledger.lost", `${problem}; nothing starts until it is back`);
    if (!problem && this.#ledgerProblem) events.emit("ledger.back", "the ledger answers again");
    this.#ledgerProblem = problem;
  }
}
