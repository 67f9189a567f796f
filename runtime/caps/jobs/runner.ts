/** The one job runner, for `run`, the library and the daemon: one process of a job, from its start to why it ended. */
import { join } from "node:path";
import type { Ending } from "../../../generated/ts/run-budget.ts";
import type { Agent, Command, Place } from "../../agents/agent.ts";
import { createMeter, type Failure, type Meter, type MeterOptions, type Totals } from "../../agents/meter/meter.ts";
import { stateFolder } from "../../system/paths.ts";
import { isAlive, type Teardown, type Tree } from "../../system/process/index.ts";
import { type PipedOptions, PipedTree, type Tails } from "../../system/process/piped.ts";
import { makePipes } from "../../system/process/pipes.ts";
import type { Guard, Hold, JobWatch } from "../guard/guard.ts";
import { JOB_VARIABLE, takeRefusal } from "../hook/marks.ts";
import { type Fault, faultOf } from "./fault.ts";
import { meteredPipe } from "./nesting.ts";
import { QuotaWatch } from "./quota-watch.ts";

export type StopCause = NonNullable<Ending["stopped_for"]>;

export interface Stop {
  readonly cause: StopCause;
  /** What the record says, such as the key of the cap that was passed. */
  readonly reason: string | null;
}

/** How a process is followed: what meters it, and whose caps stop it. */
export interface Following
  extends Pick<MeterOptions, "prompt" | "model" | "now" | "onUsage" | "onMark" | "onConversation"> {
  readonly agent: Agent | null;
  readonly guard?: Guard | undefined;
  readonly prices?: MeterOptions["prices"];
  /** The state folder; by default the user's. */
  readonly folder?: string;
  /** It is an agent with one prompt, which exits by itself once its turn has ended. */
  readonly endsWithTurn: boolean;
}

export interface AttemptOptions
  extends Place,
    Pick<PipedOptions, "id" | "graceMs" | "input" | "stdout" | "stderr" | "onStdout"> {
  readonly command: Command;
  /** Without it the process is only run. */
  readonly following?: Following | undefined;
  readonly onSpawn?: ((tree: Tree) => void) | undefined;
  /** Told of the first reason to stop, while the process lives. */
  readonly onStop?: ((stop: Stop) => void) | undefined;
}

export interface AttemptEnd extends Tails {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  /** Why the program could not be started. */
  readonly error?: Error;
  /** Absent if nothing was started. */
  readonly teardown?: Teardown;
  readonly stop: Stop | null;
  /** What its account said, if that stopped it. */
  readonly hold: Hold | null;
  readonly fault: Fault | null;
  readonly totals: Totals | null;
  readonly conversation: string | null;
  /** Whether the provider answered a request of it, if only with an error. */
  readonly answered: boolean;
}

type Exit = Pick<AttemptEnd, "code" | "signal" | "error" | "teardown"> & Tails;

const NO_OUTPUT: Tails = { stdoutTail: "", stderrTail: "", whole: true };
/** How long an agent whose turn has ended gets to exit by itself. It spends nothing meanwhile. */
const LAST_WORDS_MS = 2000;

/** The end of an attempt whose program could not be started. */
export function notStarted(error: Error): AttemptEnd {
  const unknown = { stop: null, hold: null, fault: null, totals: null, conversation: null, answered: false };
  return { ...NO_OUTPUT, ...unknown, code: 126, signal: null, error };
}

/** One process of a job. Nothing that stops it waits for a reader, a file or a database. */
export class Attempt {
  /** Settles once everything that it started has gone and its last usage and readings are taken. Never rejects. */
  readonly done: Promise<AttemptEnd>;
  readonly quota = new QuotaWatch();
  /** The first reason for stopping it, which is the one recorded. */
  stopped: Stop | null = null;
  /** Undefined if the agent's output does not tell. */
  inTurn: boolean | undefined;
  readonly #options: AttemptOptions;
  #process: PipedTree | undefined;
  #watch: JobWatch | undefined;
  #exited = false;
  #hold: Hold | null = null;
  #conversation: string | null = null;
  #answered = false;
  #afterTurnChange: (() => void) | undefined;
  readonly #timers: NodeJS.Timeout[] = [];

  constructor(options: AttemptOptions) {
    this.#options = options;
    this.done = this.#run();
  }

  /** A stop that comes after the process's own exit changes nothing. A second one can only shorten the grace. */
  stop(stop: Stop, graceMs?: number): void {
    if (!this.#note(stop)) return;
    this.#process?.stop({ graceMs, signal: this.#options.following?.agent?.stopSignal });
  }

  /** Stops a job that would be continued, unless it has just finished: it must not wait for days only to say so. */
  interrupt(stop: Stop): void {
    if (this.stopped || this.inTurn !== false || !this.#options.following?.endsWithTurn) this.stop(stop);
    else this.#stopAtTurnChange(stop, LAST_WORDS_MS);
  }

  /** Lets an agent finish its turn. A program whose turns cannot be seen is signalled now, and gets all of the time. */
  close(stop: Stop, withinMs: number): void {
    if (this.stopped) return;
    if (this.inTurn === undefined) this.stop(stop, withinMs);
    else if (!this.inTurn) this.stop(stop);
    else if (this.#note(stop)) this.#stopAtTurnChange(stop, withinMs);
  }

  #stopAtTurnChange(stop: Stop, withinMs: number): void {
    if (this.#afterTurnChange || this.#exited) return;
    this.#afterTurnChange = () => this.stop(stop);
    this.#timers.push(setTimeout(this.#afterTurnChange, withinMs));
  }

  /** False if the process has ended. */
  #note(stop: Stop): boolean {
    const leader = this.#process?.tree.leader;
    if (this.#exited || (this.#process && !this.stopped && !(leader && isAlive(leader)))) return false;
    if (!this.stopped) {
      this.stopped = stop;
      this.#options.onStop?.(stop);
    }
    return true;
  }

  async #run(): Promise<AttemptEnd> {
    const { following } = this.#options;
    let meter: Meter | undefined;
    let exit: Exit;
    try {
      meter = following && (await this.#meter(following));
      exit = await this.#execute(meter);
    } catch (error) {
      exit = notStarted(error as Error);
    }
    this.#exited = true;
    for (const timer of this.#timers) clearTimeout(timer);
    const metered = (await meter?.close(exit)) ?? null;
    await this.#watch?.close();
    const hasRun = meter !== undefined && exit.teardown !== undefined && !exit.error;
    const said = this.stopped?.cause === "quota" ? (this.quota.stuck ?? metered) : (this.#hookRefusal() ?? metered);
    const fault = hasRun ? faultOf(exit.code, exit, said, following?.guard) : null;
    if (fault?.kind === "hook-refused") this.#heldByHook();
    const hold = this.stopped?.cause === "account" ? this.#hold : null;
    return {
      ...exit,
      stop: this.stopped,
      hold,
      fault,
      totals: meter?.totals() ?? null,
      conversation: this.#conversation,
      // An agent ends a turn whose prompt was refused as it ends any other.
      answered: this.#answered && fault?.kind !== "hook-refused",
    };
  }

  /** Our own hook leaves a mark, as a script may hide what its agent said. */
  #hookRefusal(): Failure | undefined {
    const job = this.#options.following && this.#options.env[JOB_VARIABLE];
    return job && takeRefusal(job)
      ? { kind: "hook-refused", rule: null, resetAtMs: null, model: null, own: true }
      : undefined;
  }

  /** A hook of ours refuses a prompt while the account is capped, which is that cap at work. */
  #heldByHook(): void {
    this.#hold ??= this.#options.following?.guard?.peek?.() ?? null;
    if (this.#hold) this.stopped ??= { cause: "account", reason: this.#hold.reason };
  }

  async #execute(meter: Meter | undefined): Promise<Exit> {
    const { command, following, onSpawn, onStdout, ...options } = this.#options;
    const pipes = await makePipes();
    if (this.stopped) {
      pipes.discard();
      return { ...NO_OUTPUT, code: null, signal: null };
    }
    this.#watch = following?.guard?.watchJob((hold) => {
      this.#hold = hold;
      this.interrupt({ cause: "account", reason: hold.reason });
    });
    this.#process = new PipedTree(command.program, command.args, pipes, {
      ...options,
      env: meter ? { ...options.env, ...this.#watch?.env, ...meteredPipe(pipes.stdout.write) } : options.env,
      input: command.input ?? options.input,
      followed: following !== undefined,
      onStdout: (chunk) => {
        meter?.write(chunk);
        onStdout?.(chunk);
      },
      onStderr: meter?.writeError,
    });
    const { tree } = this.#process;
    if (tree.child.pid !== undefined) meter?.attach(tree.child.pid);
    onSpawn?.(tree);
    return { ...(await tree.done), ...this.#process.tails() };
  }

  #meter(following: Following): Promise<Meter> {
    const { command, cwd, env } = this.#options;
    const { guard: _, folder = stateFolder(), prices = new Map(), now = Date.now, ...rest } = following;
    return createMeter({
      ...rest,
      args: command.args,
      cwd,
      env,
      prices,
      now,
      startedAtMs: Date.now(),
      memoryFolder: join(folder, "meter"),
      onUsage: (totals) => {
        this.#answered ||= totals.models.size > 0;
        following.onUsage?.(totals);
      },
      onSighting: (sighting) => {
        this.#answered = true;
        this.#watch?.see(sighting);
      },
      onUnreported: () => this.#watch?.unreported(),
      onConversation: (id) => {
        this.#conversation = id;
        following.onConversation?.(id);
      },
      onTurn: (inProgress) => {
        this.inTurn = inProgress;
        this.#afterTurnChange?.();
      },
      onMark: (mark) => {
        // An error that no rule knows may be the agent's own word that it was interrupted.
        this.#answered ||= mark.kind === "success" || mark.rule !== null;
        const { stuck } = this.quota;
        this.quota.note(mark, now());
        // After the rest of this batch of output, which may show that the agent got past the error.
        if (this.quota.stuck && !stuck) setImmediate(() => this.#stopIfStuck());
        following.onMark?.(mark);
      },
    });
  }

  #stopIfStuck(): void {
    const { stuck } = this.quota;
    if (stuck) this.stop({ cause: "quota", reason: stuck.rule });
  }
}
