import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { removeCgroup, startInCgroup } from "./cgroup.ts";
import { DEFAULT_GRACE_MS, Members, markerName, signalAll, stopMembers, type Teardown, type TreeRef } from "./stop.ts";
import { identify, type ProcessIdentity, readTable } from "./table.ts";
import { guard, unguard } from "./watchdog.ts";

export interface TreeOptions {
  /** From `newTreeId`, for a caller that records the tree before it starts it. */
  readonly id?: string;
  readonly cwd?: string;
  /** The whole environment; by default this process's. */
  readonly env?: NodeJS.ProcessEnv;
  /** By default no stdin, and pipes for stdout and stderr. */
  readonly stdio?: StdioOptions;
  /** The read ends of pipes that the caller made for `stdio`. `done` waits for them too. */
  readonly outputs?: readonly Readable[];
  /** The time between the polite signal and SIGKILL. */
  readonly graceMs?: number;
}

export interface TreeExit {
  /** The leader's exit code; null if a signal ended it. As in a shell, 127 and 126 mean that it could not be started. */
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  /** Why it could not be started. */
  readonly error?: Error;
  readonly teardown: Teardown;
}

export interface Tree extends TreeRef {
  /** Null if the program could not be started, or ended at once. */
  readonly leader: ProcessIdentity | null;
  readonly child: ChildProcess;
  /** Settles once the leader has ended, whatever it left behind has been stopped, and its output has been read. */
  readonly done: Promise<TreeExit>;
  /** Stops every process in steps. A second call can only shorten the grace. */
  stop(options?: { readonly graceMs?: number; readonly signal?: NodeJS.Signals }): Promise<TreeExit>;
  /** Sends one signal to every process. */
  signal(signal: NodeJS.Signals): void;
}

/** How long a finished leader's helpers, such as a `tee`, get to close its output by themselves. */
const LINGER_MS = 200;

export function newTreeId(): string {
  const random = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  return [Date.now(), process.pid, random].map((part) => part.toString(36)).join("_");
}

/** The exit code that a shell would report. */
export function shellCode({ code, signal }: Pick<TreeExit, "code" | "signal">): number {
  return code ?? 128 + (signal ? constants.signals[signal] : 0);
}

/** A failed spawn in plain words, with the exit code that a shell would give. */
export function startFailure(
  command: string,
  cause: NodeJS.ErrnoException,
  cwd?: string,
): Error & { exitCode: number } {
  const missing = cause.code === "ENOENT";
  const absent = cwd !== undefined && !existsSync(cwd) ? `there is no folder ${cwd}` : "command not found";
  const reason = missing ? absent : cause.code === "EACCES" ? "permission denied" : cause.message;
  return Object.assign(new Error(`cannot start ${command}: ${reason}`, { cause }), { exitCode: missing ? 127 : 126 });
}

/**
 * Waits for the end of a pipe whose writers have been stopped. One that escaped could hold it open for ever, so give up
 * after a second in which the reader was keeping up; a slow reader loses nothing.
 */
async function drain(stream: Readable): Promise<void> {
  if (stream.closed) return;
  let turns = 0;
  const keepingUp = (): boolean =>
    stream.readableLength === 0 && (!stream.isPaused() || stream.listenerCount("readable") > 0);
  const timer = setInterval(() => keepingUp() && ++turns > 10 && stream.destroy(), 100);
  await new Promise((resolve) => stream.once("close", resolve));
  clearInterval(timer);
}

/** Starts a program in a session of its own. Nothing that it starts outlives it, or this process. */
export function spawnTree(command: string, args: readonly string[], options: TreeOptions = {}): Tree {
  const { id = newTreeId(), cwd, stdio = ["ignore", "pipe", "pipe"] } = options;
  if (!/^\w+$/.test(id)) throw new Error(`a tree's id holds only letters, digits and "_", not ${JSON.stringify(id)}`);
  const env = { ...(options.env ?? process.env), [markerName(id)]: "1" };
  guard({ id });
  let child: ChildProcess;
  try {
    child = startInCgroup(id, () => spawn(command, args, { cwd, env, stdio, detached: true }));
  } catch (cause) {
    removeCgroup(id);
    unguard(id);
    throw startFailure(command, cause as Error, cwd);
  }
  const leader = child.pid === undefined ? null : identify(child.pid);
  guard({ id, leader });
  // A child may end without reading its input.
  child.stdin?.on("error", () => {});

  const members = new Members({ id, leader }, child.pid);
  let deadline = Number.POSITIVE_INFINITY;
  let stopping: Promise<Teardown> | undefined;
  const stopAll = (
    graceMs = options.graceMs ?? DEFAULT_GRACE_MS,
    signal: NodeJS.Signals = "SIGTERM",
  ): Promise<Teardown> => {
    deadline = Math.min(deadline, performance.now() + graceMs);
    stopping ??= stopMembers(id, members, signal, () => performance.now() < deadline);
    return stopping;
  };
  const outputs = [child.stdout, child.stderr, ...(options.outputs ?? [])].flatMap((stream) => stream ?? []);
  const closed = Promise.all(outputs.map((stream) => new Promise((resolve) => stream.once("close", resolve))));
  let settle: (exit: Omit<TreeExit, "teardown">) => void;
  const exited = new Promise<Omit<TreeExit, "teardown">>((resolve) => {
    settle = resolve;
    child.once("exit", (code, signal) => resolve({ code, signal }));
    child.on("error", (cause) => {
      const error = startFailure(command, cause, cwd);
      resolve({ code: error.exitCode, signal: null, error });
    });
  });
  const done = exited.then(async (exit) => {
    if (!stopping) await Promise.race([closed, setTimeout(LINGER_MS, undefined, { ref: false })]);
    const teardown = await (stopping ?? stopAll());
    unguard(id);
    await Promise.all(outputs.map(drain));
    return { ...exit, teardown };
  });
  return {
    id,
    leader,
    child,
    done,
    stop: async ({ graceMs, signal } = {}) => {
      const { survivors } = await stopAll(graceMs, signal);
      // A leader that cannot be killed must not hold its caller for ever.
      if (leader && survivors.includes(leader.pid)) settle({ code: null, signal: "SIGKILL" });
      return done;
    },
    signal: (signal) => signalAll(members.among(readTable()), signal),
  };
}
