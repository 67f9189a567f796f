/** The park loop: runs a job until it has an outcome of its own, on whichever of its accounts admits it. */
import { Readable } from "node:stream";
import { parksSpent, retryWaitMs } from "../../../generated/ts/run-budget.ts";
import { agentOfProgram } from "../../agents/index.ts";
import { newTreeId } from "../../system/process/index.ts";
import { Replay } from "../../system/process/replay.ts";
import { childEnvironment } from "../../system/secrets.ts";
import { after, SLICE_MS } from "../../system/timers.ts";
import { jobEnvironment } from "../accounts/billing.ts";
import { DEFAULT_POLL_MS } from "../guard/account-guard.ts";
import { type Guard, pollingGuard } from "../guard/guard.ts";
import {
  type CapAbortReason,
  type ChildResult,
  delivered,
  requireCommand,
  resultOf,
  runAttempt,
  stoppedResult,
} from "./child.ts";
import type { Counts, DispatchOptions, DispatchResult, EventFacts, Observer } from "./dispatch-types.ts";
import { HELD } from "./fault.ts";
import { goesOn, newProgress, nextStart, type Progress, progressDuring, sequelOf, type Work } from "./progress.ts";
import type { AttemptEnd } from "./runner.ts";
import { type Block, leftMs, Seat } from "./seats.ts";

const DEFAULT_MAX_PARKS = 8;
const MAX_POLL_MS = 86_400_000;
/** What a job ends with whose agent exited 0 without having done it. */
const UNFINISHED = 1;

function requireWhole(name: string, value: number, least: number, most: number = 1e12): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

const isoOf = (ms: number): string => new Date(ms).toISOString();

export class Dispatch {
  readonly #options: DispatchOptions;
  readonly #observer: Observer;
  readonly #pollMs: number;
  readonly #limits: Record<Block["counter"], number | null>;
  readonly #parks: Record<Block["counter"], number>;
  readonly #work: Work;
  readonly #replay: Replay | undefined;
  /** In the order in which they are asked: the one that the job is on, then those after it. */
  #seats: readonly Seat[];
  #progress: Progress;
  /** Set when a guard reports a change, so that one between a look and the wait after it is not missed. */
  #changed = false;
  #wake: (() => void) | undefined;

  /** `guards` are the accounts that the job may run on, in place of the options' one. */
  constructor(options: DispatchOptions, guards?: readonly Guard[], observer: Observer = {}) {
    const { capPoll, capPollMs = DEFAULT_POLL_MS, command, args = [], resume = true, wait = true } = options;
    const { maxCapParks = 0, maxParks = DEFAULT_MAX_PARKS, initialParkCount = 0 } = options;
    requireWhole("capPollMs", capPollMs, 1, MAX_POLL_MS);
    for (const [name, count] of Object.entries({ maxCapParks, maxParks, initialParkCount }))
      requireWhole(name, count, 0);
    requireCommand(options);
    if (capPoll && options.guard) throw new TypeError("give capPoll or guard, not both");
    this.#options = options;
    this.#observer = observer;
    this.#pollMs = capPollMs;
    this.#limits = { cap: wait ? maxCapParks || null : 0, "rate-limit": wait ? maxParks : 0, retry: null };
    this.#parks = { cap: 0, "rate-limit": initialParkCount, retry: 0 };
    this.#work = { command: { program: command, args }, agent: agentOfProgram(command) ?? null, resume };
    this.#progress = newProgress(observer.job ?? newTreeId());
    const degraded = (message: string): void => this.#emit({ kind: "degraded", cap: true, message });
    const own = capPoll ? pollingGuard(capPoll, capPollMs, degraded) : options.guard;
    this.#seats = (guards ?? [own]).map((guard) => new Seat(guard, capPollMs));
    this.#replay = options.input instanceof Readable ? new Replay(options.input) : undefined;
  }

  async run(): Promise<DispatchResult> {
    const { cancel, budget } = this.#options;
    const wake = (): void => {
      this.#changed = true;
      this.#wake?.();
    };
    const unsubscribers = this.#seats.map(({ guard }) => guard?.onChange?.(wake));
    for (const signal of [cancel, budget]) signal?.addEventListener("abort", wake);
    try {
      const result = await this.#loop();
      await delivered(this.#options);
      return { ...result, ...this.#counts() };
    } finally {
      for (const signal of [cancel, budget]) signal?.removeEventListener("abort", wake);
      for (const unsubscribe of unsubscribers) unsubscribe?.();
      this.#replay?.close();
    }
  }

  async #loop(): Promise<ChildResult> {
    let last: ChildResult | undefined;
    let awaited: Block | undefined;
    for (;;) {
      let seat = await this.#find(false);
      while (!seat && !this.#interruption()) {
        awaited = this.#soonest();
        const { counter } = awaited;
        if (parksSpent({ parks: this.#parks[counter], max_parks: this.#limits[counter] }))
          return this.#leave(awaited, last);
        this.#parks[counter]++;
        seat = await this.#wait(awaited);
      }
      if (!seat || this.#interruption()) return this.#interruption() as ChildResult;
      const { result, again } = await this.#attempt(seat, awaited);
      if (!again) return result;
      [last, awaited] = [result, undefined];
    }
  }

  #counts(): Counts {
    return { parkCount: this.#parks["rate-limit"], capParkCount: this.#parks.cap };
  }

  #emit(facts: EventFacts): void {
    this.#options.onParkEvent?.({ ...facts, ...this.#counts() });
  }

  /** The first account that admits the job. With `early`, those that their guards hold are asked before their time. */
  async #find(early: boolean): Promise<Seat | undefined> {
    this.#changed &&= !early;
    // A transport error is no reason to move.
    const [current] = this.#seats;
    if (current?.block?.counter === "retry" && leftMs(current.block) > 0) return undefined;
    for (const seat of this.#seats) {
      const isDue = !seat.block || leftMs(seat.block) <= 0 || (early && seat.block.byGuard);
      if (isDue && (await seat.admits(this.#seats.length > 1))) return seat;
    }
    return undefined;
  }

  #soonest(): Block {
    const blocks = this.#seats.flatMap(({ block }) => block ?? []);
    return blocks.reduce((a, b) => (a.counter === "retry" || a.untilMs <= b.untilMs ? a : b));
  }

  /** A cap's reset is reported as the time to look again: finite, and within a poll. */
  #abortReason(block: Block | null): CapAbortReason {
    return { provider: this.#options.provider ?? null, resetAt: block && isoOf(block.untilMs) };
  }

  /** The result of a job that may not wait any longer. */
  #leave(block: Block, last: ChildResult | undefined): ChildResult {
    this.#observer.onLeave?.(block);
    const refused = stoppedResult("abort", this.#abortReason(block));
    if (!last || (block.byGuard && !last.abortedByCap)) return refused;
    if (last.abortedByCap) return { ...last, metadata: refused.metadata };
    return this.#options.wait === false || !last.code ? { ...last, code: HELD } : last;
  }

  /** The result of a cancel or a spent budget that came between attempts. */
  #interruption(): ChildResult | undefined {
    const by = (["cancel", "budget"] as const).find((trigger) => this.#options[trigger]?.aborted);
    return by && stoppedResult(by);
  }

  async #attempt(seat: Seat, awaited: Block | undefined): Promise<{ result: ChildResult; again: boolean }> {
    const { cwd = process.cwd(), env: inherited = childEnvironment() } = this.#options;
    const [work, before, { guard }] = [this.#work, this.#progress, seat];
    const at = this.#seats.indexOf(seat);
    this.#seats = [...this.#seats.slice(at), ...this.#seats.slice(0, at)];
    const { env, removed } = guard?.account
      ? jobEnvironment(guard.account, inherited)
      : { env: inherited, removed: [] };
    const start = nextStart(work, before, { cwd, env });
    const moved = at > 0 && before.attempts > 0;
    this.#observer.onStart?.({ guard, start, removed, moved });
    if (awaited || before.attempts > 0) {
      this.#emit({ kind: "resumed", cap: awaited?.counter === "cap", start: start.kind, message: start.message });
    }
    const { command } = start;
    const end = await runAttempt(this.#options, {
      command,
      env: start.env,
      input: (command.input === undefined ? this.#replay?.open() : undefined) ?? this.#options.input,
      following: { agent: work.agent, guard, endsWithTurn: work.agent !== null, onUsage: this.#observer.onUsage },
    });
    const sequel = sequelOf(work, progressDuring(work, before, start, end), start, end);
    this.#progress = sequel.progress;
    this.#block(seat, end, sequel.parks, sequel.next === "retry" ? retryWaitMs({ retries: before.retries }) : null);
    this.#observer.onEnd?.(end, sequel);
    const result = resultOf(end, this.#abortReason(seat.block));
    if (sequel.next === "give-up") return { result: { ...result, code: HELD }, again: false };
    const isUnfinished = result.code === 0 && sequel.outcome !== "success" && !goesOn(sequel.next);
    return { result: isUnfinished ? { ...result, code: UNFINISHED } : result, again: goesOn(sequel.next) };
  }

  #block(seat: Seat, { hold, fault, teardown }: AttemptEnd, parks: boolean, retryMs: number | null): void {
    if (hold) {
      seat.hold(hold);
      this.#emit({ kind: "aborted", cap: true, ...hold, teardown });
    } else if (parks) seat.park(fault ?? { kind: "quota", rule: null, resetAtMs: null, model: null, own: true });
    else if (fault && retryMs !== null) seat.backOff(fault, retryMs);
  }

  /** Waits out a block, or less if an account admits the job sooner, or holds it for another reason. */
  async #wait(block: Block): Promise<Seat | undefined> {
    const { counter, reason, windows, message, resetAtMs, untilMs } = block;
    const limitResetAt = resetAtMs === null ? null : isoOf(resetAtMs);
    const facts = { cap: counter === "cap", reason, windows, message, resetAt: isoOf(untilMs), limitResetAt };
    this.#emit({ kind: "parked", ...facts });
    const sliceMs = Math.min(this.#pollMs, SLICE_MS);
    while (leftMs(block) > 0 && !this.#interruption()) {
      if (this.#changed) {
        const seat = await this.#find(true);
        if (seat || this.#soonest() !== block) return seat;
      } else if ((await this.#sleep(Math.min(leftMs(block), sliceMs))) && leftMs(block) > 1) {
        for (const { guard } of this.#seats) guard?.refresh?.();
        this.#emit({ kind: "heartbeat", ...facts });
      }
    }
    return this.#interruption() ? undefined : this.#find(true);
  }

  /** False if it was woken early. */
  #sleep(delayMs: number): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = after(Math.ceil(delayMs), () => resolve(true));
      this.#wake = () => {
        cancel();
        resolve(false);
      };
    });
  }
}

/**
 * Runs a command until it has an outcome of its own. A cap or a rate limit parks it. An agent then continues its
 * conversation, and any other command starts again with the same arguments, folder and input.
 */
export async function runDispatch(options: DispatchOptions): Promise<DispatchResult> {
  return new Dispatch(options).run();
}
