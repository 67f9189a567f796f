import * as policy from "../../../generated/ts/run-budget.ts";
import type { Mark, Totals } from "../../agents/meter/meter.ts";
import { removalNotice } from "../../caps/accounts/billing.ts";
import { goesOn, progressDuring, type Sequel, sequelOf } from "../../caps/jobs/progress.ts";
import { Attempt, type AttemptEnd, notStarted, type Stop } from "../../caps/jobs/runner.ts";
import type { Tree } from "../../system/process/index.ts";
import { holdsOf, standing } from "../admission/admission.ts";
import { costHolds, hasPeriodCap, unmeasurableHold } from "../admission/cost.ts";
import { parksOf } from "../admission/parks.ts";
import type { Hold, Situation } from "../admission/situation.ts";
import { outlineOf } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import type { Usage } from "../ledger/writer.ts";
import { heading } from "../logs/places.ts";
import { iso, LARGEST_COUNT, usd } from "../units.ts";
import type { Fleet } from "./fleet.ts";
import { type Admitted, type Launch, launchOf } from "./launch.ts";
import { park, resetBackoff } from "./quota.ts";
import { settle } from "./settle.ts";
import { cappedTokens, Spending } from "./spending.ts";
import { Tab, type TabEntry } from "./tab.ts";

/** Usage is written at most this often. The caps are checked on every report. */
const BOOK_EVERY_MS = 200;

/** One admitted run: its attempt, under its harness's caps. Nothing that stops it waits for the ledger. */
export class Run {
  readonly admitted: Admitted;
  readonly spending: Spending;
  /** Settles when the process has ended and the first try at recording that is over. */
  readonly done: Promise<void>;
  readonly #fleet: Fleet;
  readonly #tab: Tab;
  readonly #started: Situation;
  /** The ledger as last read. */
  #seen: Situation;
  #attempt: Attempt | undefined;
  #conversation: string | null = null;
  #booking = false;
  #answered = false;
  #ended = false;

  constructor(fleet: Fleet, situation: Situation, admitted: Admitted) {
    this.#fleet = fleet;
    this.#started = situation;
    this.#seen = situation;
    this.#tab = new Tab(fleet.folder, admitted.key);
    this.admitted = admitted;
    this.spending = new Spending(situation.harness.name, admitted.allowance);
    fleet.costs.set(admitted.id, this.spending);
    this.done = this.#live();
  }

  /** As last configured: a reload changes the caps of a run in flight. */
  get harness(): Harness {
    const { harness } = this.#started;
    const latest = this.#fleet.config.harnesses.get(harness.name);
    return latest?.kind === harness.kind ? latest : harness;
  }

  get stopped(): Stop | null {
    return this.#attempt?.stopped ?? null;
  }

  /** Takes in facts that were read in the current turn. */
  observe(situation: Situation): void {
    this.#seen = situation;
    this.enforce();
  }

  /** Checks every cap and hold. It needs no ledger, so it goes on while that is away. */
  enforce(): void {
    if (this.#ended) return;
    const { hoursShutdown, hoursShutdownTimeoutMs, kind } = this.harness;
    const passed = this.#passedRunCap();
    if (passed) this.stop(passed);
    for (const { name, overrun = "none", reason = null } of this.#holds()) {
      const action = policy.enforcement({
        name,
        one_shot: kind === "one-shot",
        overrun,
        overridden: this.admitted.override,
      });
      const stop = { cause: name, reason };
      if (action === "close" && hoursShutdown === "graceful") this.#attempt?.close(stop, hoursShutdownTimeoutMs);
      else if (action !== "leave") this.#attempt?.interrupt(stop);
    }
  }

  stop(stop: Stop, graceMs: number = this.harness.stopGraceMs): void {
    this.#attempt?.stop(stop, graceMs);
  }

  /** The facts as last read, with the present configuration and time, and this run's own account alone. */
  #situation(): Situation {
    const { config, now } = this.#fleet;
    const { account } = this.admitted;
    const accounts = account === null ? [] : [{ name: account, hold: null }];
    return {
      ...this.#seen,
      config,
      harness: this.harness,
      nowMs: now(),
      accounts,
      state: { ...this.#seen.state, unpriced: null },
    };
  }

  #overrides(): { overBudget: boolean } {
    return { overBudget: this.harness.kind === "one-shot" && this.admitted.override };
  }

  #holds(): Hold[] {
    const situation = this.#situation();
    const unpriced = unmeasurableHold(situation, this.spending.unpricedModels, this.admitted.allowance !== null);
    return [...holdsOf(situation, this.#overrides()), ...standing(situation, [unpriced], this.#overrides())];
  }

  /** Per-run caps count the whole job. */
  #passedRunCap(): Stop | null {
    const { harness, spending } = this;
    const { tokens, micros } = this.admitted.progress;
    const cap = policy.passedRunCap({
      tokens: Math.min(tokens + cappedTokens(spending.usage), LARGEST_COUNT),
      max_tokens: harness.maxTokens,
      cost_usd: usd(micros + spending.micros),
      max_cost_usd: harness.maxCostUsd,
    });
    return cap && { cause: "run-cap", reason: cap };
  }

  async #live(): Promise<void> {
    const [fleet, { harness, admitted }] = [this.#fleet, this];
    let launch: Launch | undefined;
    let end: AttemptEnd;
    try {
      launch = launchOf(fleet, harness, admitted);
      end = await this.#execute(launch);
    } catch (error) {
      end = notStarted(error as Error);
    }
    this.#ended = true;
    this.spending.end(fleet.moment());
    if (end.hold && admitted.account !== null) fleet.accounts.markHeld(harness, admitted.account);
    const concluded = this.#conclude(end, launch);
    this.#noteTab(goesOn(concluded.sequel.next) ? "owed" : "done");
    fleet.enforceAll();
    const refused = this.#attempt?.quota.refused ?? false;
    await settle(
      fleet,
      { ...concluded, admitted, launch, refused, spending: this.spending, started: this.#started },
      () => this.#tab.close(),
    );
  }

  async #execute({ work, start, guard, removed }: Launch): Promise<AttemptEnd> {
    const [fleet, { harness, admitted }] = [this.#fleet, this];
    const { id, key, trigger, account, progress } = admitted;
    const fields = { harness: harness.name, run: id, job: progress.job, account };
    const moved = progress.attempts > 0 && progress.account !== account;
    if (progress.attempts > 0) {
      const message = `${moved ? `moving to ${account}: ` : ""}${start.message}`;
      fleet.events.emit("run.continued", message, { ...fields, start: start.kind, moved });
    }
    if (guard?.account && removed.length > 0)
      fleet.events.once("login.removed", removalNotice(guard.account, removed), { account });
    this.#noteTab("live");
    const log = fleet.logs.open(harness.name, id, heading(id, trigger, iso(this.#started.nowMs)));
    this.#attempt = new Attempt({
      ...start,
      id: key,
      graceMs: harness.stopGraceMs,
      stdout: log.stdout,
      stderr: log.stderr,
      following: {
        agent: harness.agent,
        guard,
        prompt: work.prompt,
        model: harness.model,
        prices: fleet.config.budget.prices,
        folder: fleet.folder,
        now: fleet.now,
        endsWithTurn: work.agent !== null && harness.kind === "one-shot",
        onUsage: (totals) => this.#onUsage(totals),
        onMark: (mark) => this.#onMark(mark),
        onConversation: (conversation) => {
          this.#conversation = conversation;
          this.#noteTab("live");
        },
      },
      onSpawn: (tree) => this.#onSpawn(tree, { ...progress, ...progressDuring(work, progress, start), account }),
      onStop: (stop) => this.#onStop(stop),
    });
    const timeout =
      harness.timeoutMs && setTimeout(() => this.stop({ cause: "timeout", reason: null }), harness.timeoutMs);
    const end = await this.#attempt.done;
    if (timeout) clearTimeout(timeout);
    log.end();
    return end;
  }

  /** A cap that the last usage passes still counts, though the process has ended by itself. */
  #lateStop({ fault }: AttemptEnd): Stop | null {
    const { allowance } = this.admitted;
    const isSpent =
      allowance && policy.overrun({ spent_usd: usd(this.spending.micros), cap_usd: usd(allowance.micros) }) !== "none";
    if (fault) return fault.kind === "own-budget" && isSpent ? allowance.stop : null;
    if ((allowance && !isSpent) || this.harness.kind === "resident") return null;
    const situation = this.#situation();
    const passed = standing(situation, costHolds(situation), this.#overrides()).find(
      ({ name, overrun = "none" }) =>
        name === "cost" && policy.enforcement({ name, one_shot: true, overrun, overridden: false }) === "stop",
    );
    // Its work is done, so there is nothing to continue.
    return passed ? { cause: "run-cap", reason: passed.reason ?? null } : null;
  }

  #conclude(end: AttemptEnd, launch: Launch | undefined): { end: AttemptEnd; sequel: Sequel } {
    const { progress } = this.admitted;
    const work = launch?.work ?? outlineOf(this.harness);
    const start = launch?.start ?? ({ kind: "start", cwd: this.harness.workdir, env: {} } as const);
    const during = progressDuring(work, progress, start, end);
    const ending = (stop: Stop | null): { end: AttemptEnd; sequel: Sequel } => ({
      end: { ...end, stop },
      sequel: sequelOf(work, during, start, { ...end, stop }),
    });
    const passed = this.#passedRunCap();
    const found = ending(end.stop ?? passed ?? this.#lateStop(end));
    return passed && goesOn(found.sequel.next) ? ending(passed) : found;
  }

  #noteTab(stage: TabEntry["stage"]): void {
    const { usage, micros, unpricedModels } = this.spending;
    this.#tab.note({ ...usage, micros, unpriced: unpricedModels.length > 0, stage, conversation: this.#conversation });
  }

  #onSpawn({ child, leader }: Tree, progress: Admitted["progress"]): void {
    const [fleet, { id, firing }] = [this.#fleet, this.admitted];
    void fleet.owe(() =>
      fleet.update(this.harness, async ({ state }, writer) => {
        if (child.pid !== undefined) await writer.started(id, child.pid, leader?.start ?? null);
        const unread = state.unread.filter((body) => !firing?.bodies.includes(body));
        return { state: { current: firing, unread, progress } };
      }),
    );
  }

  #onStop({ cause, reason }: Stop): void {
    const [fleet, { harness, admitted }] = [this.#fleet, this];
    const unpriced = cause === "unmeasurable" ? this.#holds().find(({ name }) => name === cause) : undefined;
    const fields = { harness: harness.name, run: admitted.id, account: admitted.account, cause, reason };
    if (unpriced)
      fleet.events.emit("run.unpriced", unpriced.detail, { ...fields, models: this.spending.unpricedModels });
    fleet.events.emit("run.stopping", `stopping for ${reason ?? cause}`, fields);
    const stuck = cause === "quota" ? this.#attempt?.quota.stuck : null;
    if (!stuck) return;
    // Not left to the end of the grace: the rest of its group is to be parked now.
    void fleet
      .owe(() =>
        fleet.update(harness, async (situation, writer) => {
          const announce = await park(situation, writer, stuck, admitted.account, false);
          return { after: () => announce(fleet.events) };
        }),
      )
      .then(fleet.wake);
  }

  #onUsage(totals: Totals): void {
    const fleet = this.#fleet;
    this.spending.take(totals, fleet.moment());
    if (hasPeriodCap(fleet.config.budget)) fleet.enforceAll();
    else this.enforce();
    this.#noteTab("live");
    if (!this.#booking) this.#book();
  }

  #book(): void {
    const fleet = this.#fleet;
    this.#booking = true;
    const again = (booked: Usage): void => {
      this.#booking = false;
      if (this.spending.usage !== booked && !this.#ended) this.#book();
    };
    void fleet.owe(async () => {
      const { usage } = this.spending;
      await fleet.ledger.write((writer) => writer.charge(this.admitted.id, usage));
      fleet.wake();
      setTimeout(again, BOOK_EVERY_MS, usage).unref();
    });
  }

  #onMark({ kind }: Mark): void {
    const [fleet, { account }] = [this.#fleet, this.admitted];
    if (kind !== "success" || this.#answered) return;
    this.#answered = true;
    if (parksOf(this.#seen, account).length === 0) return;
    void fleet.owe(() => fleet.update(this.harness, (situation, writer) => resetBackoff(situation, writer, account)));
  }
}
