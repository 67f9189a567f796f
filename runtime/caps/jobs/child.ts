/** The library's view of one attempt: signals in, a plain result out. */
import type { Readable, Writable } from "node:stream";
import type { Teardown, Tree } from "../../system/process/index.ts";
import { flushed } from "../../system/streams.ts";
import { after } from "../../system/timers.ts";
import { HELD } from "./fault.ts";
import { Attempt, type AttemptEnd, type AttemptOptions, type Stop } from "./runner.ts";

/** What a cap's abort signal carries as its reason. */
export interface CapAbortReason {
  readonly provider?: string | null;
  /** ISO 8601. */
  readonly resetAt?: string | null;
}

export interface ChildSettings {
  readonly command: string;
  readonly args?: readonly string[];
  readonly cwd?: string;
  /** The whole environment; by default this process's. */
  readonly env?: NodeJS.ProcessEnv;
  /** The content of stdin, or a file descriptor to use for it. By default it is empty. */
  readonly input?: string | Uint8Array | Readable | number;
  /** Where output goes; by default nowhere. Give both the same stream to keep their order. */
  readonly stdout?: Writable;
  readonly stderr?: Writable;
  /** Sees stdout as it passes. The bytes are valid only during the call. */
  readonly onStdout?: (chunk: Buffer) => void;
  readonly onSpawn?: (tree: Tree) => void;
  /** A spend cap stops the child. Its reason is a `CapAbortReason`. */
  readonly abort?: AbortSignal;
  /** A spent budget stops the child. */
  readonly budget?: AbortSignal;
  /** A budget of wall-clock time. */
  readonly budgetMs?: number;
  /** The user stops the child. */
  readonly cancel?: AbortSignal;
  /** The time between SIGTERM and SIGKILL; by default 5 s. */
  readonly graceMs?: number;
}

export interface ChildResult {
  /** 75 after a cap stop; null after any other stop or signal; 127 or 126 if the command could not start. */
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  /** At most one of these three is true: the first reason to stop is the one that is kept. */
  readonly abortedByCap: boolean;
  readonly killedByBudget: boolean;
  readonly cancelled: boolean;
  /** After a cap stop, from the abort's reason. */
  readonly metadata?: CapAbortReason;
  /** Absent if nothing was started. */
  readonly teardownEvidence?: Teardown;
  /** The last 4 KiB of each. */
  readonly stdoutTail: string;
  readonly stderrTail: string;
  /** Why the command could not start. */
  readonly error?: Error;
}

const STOPS = {
  cancel: { cause: "operator", reason: null },
  budget: { cause: "run-cap", reason: null },
  abort: { cause: "account", reason: null },
} as const satisfies Record<string, Stop>;

/** The result of a stop, whatever the child's own exit was. */
export function stoppedResult(by: keyof typeof STOPS, reason?: CapAbortReason): ChildResult {
  return {
    code: by === "abort" ? HELD : null,
    signal: "SIGTERM",
    abortedByCap: by === "abort",
    killedByBudget: by === "budget",
    cancelled: by === "cancel",
    ...(by === "abort" && { metadata: { provider: reason?.provider ?? null, resetAt: reason?.resetAt ?? null } }),
    stdoutTail: "",
    stderrTail: "",
  };
}

const TRIGGERS = Object.keys(STOPS) as (keyof typeof STOPS)[];

export function resultOf(end: AttemptEnd, reason?: CapAbortReason): ChildResult {
  const { code, signal, error, teardown, stdoutTail, stderrTail } = end;
  const by = TRIGGERS.find((trigger) => STOPS[trigger].cause === end.stop?.cause);
  const own = { code, signal, ...(error && { error }), abortedByCap: false, killedByBudget: false, cancelled: false };
  return {
    ...(by ? stoppedResult(by, reason) : own),
    ...(teardown && { teardownEvidence: teardown }),
    stdoutTail,
    stderrTail,
  };
}

export function requireCommand({ command }: Pick<ChildSettings, "command">): void {
  if (typeof command !== "string" || command === "") throw new TypeError("command must be a program's name or path");
}

/** Runs one attempt, which the settings' signals and time budget stop. */
export async function runAttempt(settings: ChildSettings, options: Partial<AttemptOptions> = {}): Promise<AttemptEnd> {
  const { command: program, args = [], cwd = process.cwd(), env = process.env, budgetMs, ...rest } = settings;
  const attempt = new Attempt({ ...rest, command: { program, args }, cwd, env, ...options });
  const lifetime = new AbortController();
  for (const trigger of TRIGGERS) {
    const stop = (): void => attempt.stop(STOPS[trigger]);
    if (settings[trigger]?.aborted) stop();
    settings[trigger]?.addEventListener("abort", stop, { signal: lifetime.signal });
  }
  const cancelTimer = budgetMs === undefined ? undefined : after(budgetMs, () => attempt.stop(STOPS.budget));
  const end = await attempt.done;
  lifetime.abort();
  cancelTimer?.();
  return end;
}

/** Waits for a slow reader to have had all of the output, unless the user has given up. */
export async function delivered({ stdout, stderr, cancel }: Omit<ChildSettings, "input">): Promise<void> {
  if (cancel?.aborted) return;
  const lifetime = new AbortController();
  const cancelled = new Promise((resolve) => cancel?.addEventListener("abort", resolve, { signal: lifetime.signal }));
  await Promise.race([Promise.all([flushed(stdout), flushed(stderr)]), cancelled]);
  lifetime.abort();
}

/** Runs one command to its end, with everything that it starts. A stop that comes after its own exit changes nothing. */
export async function runChild(settings: ChildSettings): Promise<ChildResult> {
  requireCommand(settings);
  const end = await runAttempt(settings);
  await delivered(settings);
  return resultOf(end, settings.abort?.reason);
}
