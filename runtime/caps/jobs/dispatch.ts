import { Readable } from "node:stream";
import { parkWaitS } from "../../../generated/ts/spend-cap.ts";
import { sightingLines } from "../../agents/sightings.ts";
import type { Teardown } from "../../system/process/index.ts";
import { Replay } from "../../system/process/replay.ts";
import { after, SLICE_MS } from "../../system/timers.ts";
import { DEFAULT_POLL_MS } from "../guard/account-guard.ts";
import { type CapPoll, type Guard, type Hold, pollingGuard } from "../guard/guard.ts";
import { type ChildResult, type ChildSettings, runChild, stoppedResult } from "./child.ts";
import { type Park, parkAfter, parkOn } from "./ending.ts";

const DEFAULT_MAX_PARKS = 8;
const MAX_POLL_MS = 86_400_000;

interface Counts {
  readonly parkCount: number;
  readonly capParkCount: number;
}

interface ParkFacts {
  /** Whether it is on the cap's counter. */
  readonly cap: boolean;
  readonly reason: Park["reason"];
  readonly windows: readonly string[];
  /** The park's deadline, as ISO 8601. For a cap it is never later than one poll from now. */
  readonly resetAt: string;
  /** When the limit itself ends, if that is known. */
  readonly limitResetAt: string | null;
  readonly message: string;
}

type EventFacts =
  | ({ readonly kind: "parked" | "heartbeat" } & ParkFacts)
  | { readonly kind: "resumed"; readonly cap: boolean }
  | ({ readonly kind: "aborted"; readonly cap: true; readonly teardown?: Teardown } & Hold)
  | { readonly kind: "degraded"; readonly cap: true; readonly message: string };

export type ParkEvent = EventFacts & Counts;

export interface DispatchOptions extends Omit<ChildSettings, "abort" | "input"> {
  /** Every attempt gets the same. A stream is kept, up to 1 GiB; a file descriptor is passed as it is. */
  readonly input?: ChildSettings["input"];
  /** Asked before each attempt, and every `capPollMs` during one. Null or absent switches caps off. */
  readonly capPoll?: CapPoll | null;
  /** In place of `capPoll`: `accountGuard(slug)` enforces an account's real caps. */
  readonly guard?: Guard;
  /** Default 60,000. */
  readonly capPollMs?: number;
  /** Default 0, which is no limit. */
  readonly maxCapParks?: number;
  /** The limit on rate-limit parks; default 8. Cap parks never count against it. */
  readonly maxParks?: number;
  readonly initialParkCount?: number;
  /** Reported in a cap stop's `metadata`. */
  readonly provider?: string;
  readonly onParkEvent?: (event: ParkEvent) => void;
}

/** The last attempt's result. */
export type DispatchResult = ChildResult & Counts;

function requireWhole(name: string, value: number, least: number, most: number = 1e12): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

class Dispatch {
  readonly #options: DispatchOptions;
  readonly #pollMs: number;
  readonly #limits: Record<Park["cause"], number>;
  readonly #parks: Record<Park["cause"], number>;
  readonly #guard: Guard | undefined;
  readonly #replay: Replay | undefined;
  /** Set when the guard reports a change, so that one between a look and the wait after it is not missed. */
  #changed = false;
  /** A hold's deadline counts from before the look, so that a reset which passes during it is not taken for an old one. */
  #lookedAt = 0;
  #wake: (() => void) | undefined;

  constructor(options: DispatchOptions) {
    const {
      capPoll,
      capPollMs = DEFAULT_POLL_MS,
      maxCapParks = 0,
      maxParks = DEFAULT_MAX_PARKS,
      initialParkCount = 0,
    } = options;
    requireWhole("capPollMs", capPollMs, 1, MAX_POLL_MS);
    for (const [name, count] of Object.entries({ maxCapParks, maxParks, initialParkCount }))
      requireWhole(name, count, 0);
    if (capPoll && options.guard) throw new TypeError("give capPoll or guard, not both");
    this.#options = options;
    this.#pollMs = capPollMs;
    this.#limits = { cap: maxCapParks, "rate-limit": maxParks };
    this.#parks = { cap: 0, "rate-limit": initialParkCount };
    this.#guard = capPoll
      ? pollingGuard(capPoll, capPollMs, (message) => this.#emit({ kind: "degraded", cap: true, message }))
      : options.guard;
    this.#replay = options.input instanceof Readable ? new Replay(options.input) : undefined;
  }

  async run(): Promise<DispatchResult> {
    const { cancel, budget } = this.#options;
    const wake = (): void => {
      this.#changed = true;
      this.#wake?.();
    };
    const unsubscribe = this.#guard?.onChange?.(wake);
    for (const signal of [cancel, budget]) signal?.addEventListener("abort", wake);
    try {
      return { ...(await this.#loop()), ...this.#counts() };
    } finally {
      for (const signal of [cancel, budget]) signal?.removeEventListener("abort", wake);
      unsubscribe?.();
      this.#replay?.close();
    }
  }

  async #loop(): Promise<ChildResult> {
    let hold = await this.#admit(false);
    for (;;) {
      const { result, park } = hold ? { result: this.#refused(hold), park: parkOn(hold) } : await this.#attempt();
      const deadline = park && this.#deadline(park, hold ? this.#lookedAt : Date.now());
      if (!park || deadline === null) return this.#interruption(result) ?? result;
      this.#parks[park.cause]++;
      hold = await this.#wait(park, deadline, hold !== null || result.abortedByCap);
      const interruption = this.#interruption(result);
      if (interruption) return interruption;
      if (!hold) this.#emit({ kind: "resumed", cap: park.cause === "cap" });
    }
  }

  #counts(): Counts {
    return { parkCount: this.#parks["rate-limit"], capParkCount: this.#parks.cap };
  }

  #emit(facts: EventFacts): void {
    this.#options.onParkEvent?.({ ...facts, ...this.#counts() });
  }

  async #admit(held: boolean): Promise<Hold | null> {
    this.#changed = false;
    this.#lookedAt = Date.now();
    return (await this.#guard?.admit({ held })) ?? null;
  }

  /** A cap's reset is reported as the time to look again: finite, and within a poll. */
  #abortReason(hold: Hold): { provider: string | null; resetAt: string } {
    const resetAt = new Date(this.#deadline(parkOn(hold), Date.now(), 0) ?? Date.now()).toISOString();
    return { provider: this.#options.provider ?? null, resetAt };
  }

  #refused(hold: Hold): ChildResult {
    return stoppedResult("cap", this.#abortReason(hold));
  }

  async #attempt(): Promise<{ result: ChildResult; park: Park | null }> {
    const { input, env, onStdout } = this.#options;
    const stdin = this.#replay ? await this.#replay.open() : input;
    const cap = new AbortController();
    let hold = null as Hold | null;
    const job = this.#guard?.watchJob((reason) => {
      hold = reason;
      cap.abort(this.#abortReason(reason));
    });
    const lines = sightingLines("job", (sighting) => job?.see(sighting));
    const result = await runChild({
      ...this.#options,
      input: stdin,
      env: this.#guard?.environment?.(env) ?? env,
      abort: cap.signal,
      onStdout: (chunk) => {
        lines.write(chunk);
        onStdout?.(chunk);
      },
    }).finally(() => {
      lines.end();
      return job?.close();
    });
    if (hold && result.abortedByCap)
      this.#emit({ kind: "aborted", cap: true, ...hold, teardown: result.teardownEvidence });
    return { result, park: await parkAfter(result, hold, this.#guard) };
  }

  /** Null when the park's counter is spent. */
  #deadline({ cause, resetAtMs }: Park, now: number, parks: number = this.#parks[cause]): number | null {
    const reset_in_s = resetAtMs === null ? null : (resetAtMs - now) / 1000;
    const waitS = parkWaitS({ cause, parks, max_parks: this.#limits[cause], reset_in_s, poll_s: this.#pollMs / 1000 });
    return waitS === null ? null : now + Math.round(waitS * 1000);
  }

  #interrupted(): boolean {
    return Boolean(this.#options.cancel?.aborted || this.#options.budget?.aborted);
  }

  /** The result of a cancel or a spent budget that came while the task was held. */
  #interruption(last: ChildResult): ChildResult | undefined {
    if (!this.#interrupted() || last.code === 0 || last.cancelled || last.killedByBudget) return undefined;
    return stoppedResult(this.#options.cancel?.aborted ? "user" : "budget");
  }

  /** Waits out a park, and gives what holds the task then. One that the guard made ends as soon as the guard lets it. */
  async #wait(park: Park, deadline: number, byGuard: boolean): Promise<Hold | null> {
    const { cause, resetAtMs, ...rest } = park;
    const limitResetAt = resetAtMs === null ? null : new Date(resetAtMs).toISOString();
    const facts = { ...rest, cap: cause === "cap", resetAt: new Date(deadline).toISOString(), limitResetAt };
    this.#emit({ kind: "parked", ...facts });
    // Measured on both clocks: the wall's passes a laptop's sleep, and the other a clock that is set back.
    const latest = performance.now() + (deadline - Date.now());
    const leftMs = (): number => Math.min(deadline - Date.now(), latest - performance.now());
    const sliceMs = Math.min(this.#pollMs, SLICE_MS);
    while (leftMs() > 0 && !this.#interrupted()) {
      if (byGuard && this.#changed) {
        const hold = await this.#admit(true);
        if (hold?.reason !== park.reason) return hold;
      } else if ((await this.#sleep(Math.min(leftMs(), sliceMs))) && leftMs() > 1) {
        this.#guard?.refresh?.();
        this.#emit({ kind: "heartbeat", ...facts });
      }
    }
    return this.#interrupted() ? null : this.#admit(true);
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
 * Runs a command until it has an outcome of its own. A cap or a rate limit parks it, and it is then tried again with
 * the same arguments, folder and input. Nothing is started while it is capped.
 */
export async function runDispatch(options: DispatchOptions): Promise<DispatchResult> {
  return new Dispatch(options).run();
}
