import { join } from "node:path";
import * as policy from "../../../generated/ts/run-budget.ts";
import { agentNamed } from "../../agents/index.ts";
import { createMeter, type Mark, type Totals } from "../../agents/meter/meter.ts";
import { sightingLines } from "../../agents/sightings.ts";
import { spawnTree, type Tree } from "../../system/process/index.ts";
import type { Guard } from "../admission/accounts.ts";
import { hasCostCap, holdsOf, parksOf, periodsAt, type Situation } from "../admission/admission.ts";
import { commandLine } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import { totalMicros, type Usage } from "../ledger/writer.ts";
import { logPath, Output } from "../logs.ts";
import { iso, LARGEST_COUNT, usd } from "../units.ts";
import { chargedTo } from "./charges.ts";
import { environmentOf } from "./environment.ts";
import type { Fleet } from "./fleet.ts";
import { park, QuotaWatch, resetBackoff } from "./quota.ts";
import { type Exit, settle } from "./settle.ts";

export type StopCause = NonNullable<Parameters<typeof policy.exitDisposition>[0]["stopped_for"]>;

export interface Admitted {
  readonly id: number;
  readonly key: string;
  readonly trigger: string;
  readonly override: boolean;
  /** The file that holds the webhook's body. */
  readonly eventFile?: string;
}

/** Usage is written at most this often. The caps are checked on every report. */
const BOOK_EVERY_MS = 200;
const NO_TOKENS = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };

const counted = (count: number): number => Math.min(Math.max(0, Math.round(count)), LARGEST_COUNT);

/** One admitted run: its process, its meter, and why it was stopped. */
export class Run {
  readonly admitted: Admitted;
  readonly startedMs: number;
  readonly quota = new QuotaWatch();
  /** The first reason for stopping it, which is the one recorded. */
  stopped: { readonly cause: StopCause; readonly reason: string | null } | null = null;
  usage: Usage = { tokens: NO_TOKENS, models: [], source: "unknown", charges: [] };
  unpricedModels: readonly string[] = [];
  /** Settles when the process has ended and the first attempt to record that is over. */
  readonly done: Promise<void>;
  readonly #fleet: Fleet;
  /** The ledger as last read, with how much of this run's cost it then showed. */
  #seen: { situation: Situation; micros: number };
  #bookedMicros = 0;
  #booking = false;
  #tree: Tree | undefined;
  #exited = false;
  /** Undefined if the agent's output does not tell. */
  #inTurn: boolean | undefined;
  #afterTurn: (() => void) | undefined;
  readonly #timers: NodeJS.Timeout[] = [];

  constructor(fleet: Fleet, situation: Situation, admitted: Admitted) {
    this.#fleet = fleet;
    this.#seen = { situation, micros: 0 };
    this.admitted = admitted;
    this.startedMs = situation.nowMs;
    this.done = this.#live();
  }

  /** As last configured: a reload changes the caps of a run in flight. */
  get harness(): Harness {
    return this.#seen.situation.harness;
  }

  /** Takes in facts that were read in the current turn. */
  observe(situation: Situation): void {
    this.#seen = { situation, micros: this.#bookedMicros };
    this.enforce();
  }

  /** Checks every cap and hold. It needs no ledger, so it goes on while that is away. */
  enforce(): void {
    const { harness } = this;
    const { input, output, cacheWrite } = this.usage.tokens;
    const micros = totalMicros(this.usage.charges);
    const cap = policy.passedRunCap({
      tokens: counted(input + output + cacheWrite),
      max_tokens: harness.maxTokens,
      cost_usd: usd(micros),
      max_cost_usd: harness.maxCostUsd,
    });
    if (cap) this.stop("budget", cap);

    const one_shot = harness.kind === "one-shot";
    const overridden = this.admitted.override;
    const situation = { ...this.#seen.situation, nowMs: this.#fleet.now() };
    const overrides = { overBudget: one_shot && overridden, unbookedMicros: micros - this.#seen.micros };
    for (const { check, reached = false, passed = false, reason = null } of holdsOf(situation, overrides)) {
      const { action, cause } = policy.enforcement({ check, one_shot, reached, passed, overridden });
      if (cause && action === "stop") this.stop(cause, reason);
      else if (cause) this.#close(cause, reason);
    }
  }

  stop(cause: StopCause, reason: string | null, graceMs: number = this.harness.stopGraceMs): void {
    // A cap that the last usage passes still counts. Nothing else changes what an exit meant.
    if (this.#exited && cause !== "budget") return;
    this.#noteStop(cause, reason);
    if (!this.#exited) void this.#tree?.stop({ graceMs });
  }

  #noteStop(cause: StopCause, reason: string | null): void {
    if (this.stopped) return;
    this.stopped = { cause, reason };
    const fields = { harness: this.harness.name, run: this.admitted.id, cause, reason };
    if (!this.#exited) this.#fleet.events.emit("run.stopping", `stopping for ${reason ?? cause}`, fields);
  }

  /**
   * Ends a resident as `hours_shutdown` says. Graceful lets an agent finish its turn before the signal;
   * a program whose turns cannot be seen is signalled now, and has the whole timeout to finish.
   */
  #close(cause: StopCause, reason: string | null): void {
    if (this.stopped) return;
    const { hoursShutdown, hoursShutdownTimeoutMs } = this.harness;
    const stop = (): void => this.stop(cause, reason);
    if (hoursShutdown === "immediate" || this.#inTurn === false || this.#exited) stop();
    else if (this.#inTurn === undefined) this.stop(cause, reason, hoursShutdownTimeoutMs);
    else {
      this.#noteStop(cause, reason);
      this.#afterTurn = stop;
      this.#timers.push(setTimeout(stop, hoursShutdownTimeoutMs));
    }
  }

  async #live(): Promise<void> {
    const fleet = this.#fleet;
    const { id, trigger } = this.admitted;
    const heading = `run ${id} (${trigger}) at ${iso(this.startedMs)}`;
    const output = new Output(logPath(fleet.folder, this.harness.name), heading);
    const exit = await this.#execute(output).catch((error: Error): Exit => ({ code: 126, signal: null, error }));
    this.#exited = true;
    for (const timer of this.#timers) clearTimeout(timer);
    output.close();
    await settle(fleet, this, exit, output.tail());
  }

  async #execute(output: Output): Promise<Exit> {
    const fleet = this.#fleet;
    const { harness, admitted } = this;
    const { cmd, args, stdin, agent, prompt } = commandLine(harness);
    const guard: Guard | null = harness.account === null ? null : fleet.accounts.guardOf(harness.name, harness.account);
    const own = environmentOf(fleet.config, harness, admitted);
    const env = guard?.environment(own) ?? own;
    const meter = await createMeter({
      agent: agentNamed(agent),
      args,
      prompt,
      model: harness.model,
      cwd: harness.workdir,
      env,
      startedAtMs: Date.now(),
      prices: fleet.config.budget.prices,
      memoryFolder: join(fleet.folder, "meter"),
      now: fleet.now,
      onUsage: (totals) => this.#onUsage(totals),
      onMark: (mark) => this.#onMark(mark),
      onTurn: (inProgress) => {
        this.#inTurn = inProgress;
        if (!inProgress) this.#afterTurn?.();
      },
    });
    let job: ReturnType<Guard["watchJob"]> | undefined;
    const lines = sightingLines("job", (sighting) => job?.see(sighting));
    try {
      const stdio = [stdin === undefined ? "ignore" : "pipe", "pipe", "pipe"] as const;
      const options = { id: admitted.key, cwd: harness.workdir, env, graceMs: harness.stopGraceMs };
      const tree = spawnTree(cmd, args, { ...options, stdio: [...stdio] });
      this.#tree = tree;
      if (this.stopped) void tree.stop();
      job = guard?.watchJob(({ reason }) => {
        fleet.accounts.markHeld(harness);
        this.stop("account", reason);
      });
      const { child, leader } = tree;
      child.stdin?.end(stdin);
      child.stdout?.on("data", (chunk: Buffer) => {
        output.write(chunk);
        meter.write(chunk);
        lines.write(chunk);
      });
      child.stderr?.on("data", (chunk: Buffer) => {
        output.write(chunk);
        meter.writeError(chunk);
      });
      if (child.pid !== undefined) meter.attach(child.pid);
      if (harness.timeoutMs !== null)
        this.#timers.push(setTimeout(() => this.stop("timeout", null), harness.timeoutMs));
      // Saving the state also drops the firing that this run has used up.
      void fleet.owe(() =>
        fleet.update(harness, async (_, writer) => {
          if (child.pid !== undefined) await writer.started(admitted.id, child.pid, leader?.start ?? null);
          return { state: {} };
        }),
      );
      const exit = await tree.done;
      this.#exited = true;
      return exit;
    } finally {
      lines.end();
      await Promise.all([meter.close({ code: null, stdoutTail: "", stderrTail: "", whole: false }), job?.close()]);
    }
  }

  #onUsage({ tokens, models, costUsd, costSource, unpricedModels }: Totals): void {
    const nowMs = this.#fleet.now();
    const day = periodsAt(this.#fleet.config, nowMs).day.startMs;
    // Rounded up, so that no cost is too small to count.
    const micros = counted(costUsd.times(1e6).round(0, 3).toNumber());
    this.usage = {
      tokens: {
        input: counted(tokens.input),
        output: counted(tokens.output),
        cacheWrite: counted(tokens.cacheWrite),
        cacheRead: counted(tokens.cacheRead),
      },
      models: [...models.keys()],
      source: costSource,
      charges: chargedTo(this.usage.charges, micros, day, nowMs),
    };
    if (this.unpricedModels.length === 0 && unpricedModels.length > 0) this.#warnUnpriced(unpricedModels);
    this.unpricedModels = unpricedModels;
    this.enforce();
    if (!this.#booking && !this.#exited) void this.#book();
  }

  #warnUnpriced(models: readonly string[]): void {
    const { harness } = this;
    if (!hasCostCap(this.#fleet.config, harness)) return;
    const message = `${models.join(", ")} has no price, so its cost cap cannot stop this run until a cost is recorded`;
    this.#fleet.events.emit("run.unpriced", message, { harness: harness.name, run: this.admitted.id, models });
  }

  async #book(): Promise<void> {
    const fleet = this.#fleet;
    let booked: Usage | undefined;
    this.#booking = true;
    await fleet.owe(async () => {
      const { usage } = this;
      await fleet.ledger.write((writer) => writer.charge(this.admitted.id, usage));
      this.#bookedMicros = totalMicros(usage.charges);
      booked = usage;
      // Other runs may share the cap.
      fleet.wake();
      setTimeout(() => {
        this.#booking = false;
        if (this.usage !== booked && !this.#exited) void this.#book();
      }, BOOK_EVERY_MS).unref();
    });
  }

  #onMark(mark: Mark): void {
    const fleet = this.#fleet;
    const { succeeded, stuck } = this.quota;
    this.quota.note(mark, fleet.now());
    if (this.quota.succeeded && !succeeded && parksOf(this.#seen.situation).length > 0) {
      void fleet.owe(() => fleet.update(this.harness, resetBackoff));
    }
    // After the rest of this batch of output, which may show that the agent got past the error.
    if (this.quota.stuck && !stuck) setImmediate(() => void this.#park());
  }

  async #park(): Promise<void> {
    const fleet = this.#fleet;
    const { stuck, last } = this.quota;
    if (!stuck || !last || this.#exited) return;
    this.#noteStop("quota", last.rule);
    // The park is written before anything is stopped, so that a restart of the daemon cannot forget it.
    await fleet.owe(() =>
      fleet.update(this.harness, async (situation, writer) => {
        const announce = await park(situation, writer, last, false);
        return { after: () => announce(fleet.events) };
      }),
    );
    this.stop("quota", last.rule);
    fleet.wake();
  }
}
