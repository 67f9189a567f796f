import { pipeline, type Readable, type Writable } from "node:stream";
import { isAlive, spawnTree, type Teardown, type Tree } from "../../system/process/index.ts";
import { makePipes, Relay } from "../../system/process/relay.ts";
import { after } from "../../system/timers.ts";

/** The exit code that means "held: try later". */
export const HELD = 75;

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

export type Stop = "cap" | "budget" | "user";

/** The result of a stop, whatever the child's own exit was. */
export function stoppedResult(stop: Stop, reason?: CapAbortReason): ChildResult {
  return {
    code: stop === "cap" ? HELD : null,
    signal: "SIGTERM",
    abortedByCap: stop === "cap",
    killedByBudget: stop === "budget",
    cancelled: stop === "user",
    ...(stop === "cap" && { metadata: { provider: reason?.provider ?? null, resetAt: reason?.resetAt ?? null } }),
    stdoutTail: "",
    stderrTail: "",
  };
}

function startChild(settings: ChildSettings): { readonly tree: Tree; readonly relays: readonly Relay[] } {
  const { command, args = [], cwd, env, input, stdout, stderr, graceMs } = settings;
  const merged = stdout !== undefined && stdout === stderr;
  const pipes = makePipes(merged ? 1 : 2);
  const out = new Relay(pipes[0], stdout, settings.onStdout);
  const relays = merged && pipes[0] ? [out] : [out, new Relay(pipes[1], stderr)];
  const stdin = input === undefined ? "ignore" : typeof input === "number" ? input : "pipe";
  let tree: Tree | undefined;
  try {
    const outputs = relays.flatMap((relay) => relay.source ?? []);
    const stdio = [stdin, out.stdio, (relays[1] ?? out).stdio] as const;
    tree = spawnTree(command, args, { cwd, env, graceMs, outputs, stdio: [...stdio] });
  } finally {
    out.start(tree?.child.stdout);
    relays[1]?.start(tree?.child.stderr);
  }
  const pipe = tree.child.stdin;
  if (typeof input === "string" || input instanceof Uint8Array) pipe?.end(input);
  else if (pipe && typeof input === "object") pipeline(input, pipe, () => {});
  return { tree, relays };
}

/** Runs one command to its end, with everything that it starts. A stop that comes after its own exit changes nothing. */
export async function runChild(settings: ChildSettings): Promise<ChildResult> {
  const { command, abort, budgetMs } = settings;
  if (typeof command !== "string" || command === "") throw new TypeError("command must be a program's name or path");
  const triggers = [
    ["user", settings.cancel],
    ["budget", settings.budget],
    ["cap", abort],
  ] as const;
  const early = triggers.find(([, signal]) => signal?.aborted);
  if (early) return stoppedResult(early[0], abort?.reason);

  const { tree, relays } = startChild(settings);
  let stop: Stop | undefined;
  const stopFor = (reason: Stop): void => {
    if (!tree.leader || !isAlive(tree.leader)) return;
    stop ??= reason;
    void tree.stop();
  };
  const lifetime = new AbortController();
  for (const [reason, signal] of triggers) {
    signal?.addEventListener("abort", () => stopFor(reason), { signal: lifetime.signal });
  }
  const cancelTimer = budgetMs === undefined ? undefined : after(budgetMs, () => stopFor("budget"));
  settings.onSpawn?.(tree);
  const { teardown, ...exit } = await tree.done;
  lifetime.abort();
  cancelTimer?.();
  const own = { ...exit, abortedByCap: false, killedByBudget: false, cancelled: false };
  return {
    ...(stop ? stoppedResult(stop, abort?.reason) : own),
    teardownEvidence: teardown,
    stdoutTail: relays[0]?.tail() ?? "",
    stderrTail: relays[1]?.tail() ?? "",
  };
}
