import { homedir } from "node:os";
import type { Agent, Price } from "../../budgets/config/config.ts";
import { parseJsonObject } from "../../system/lines.ts";
import { ClaudeSource } from "../claude/source.ts";
import { CodexSource } from "../codex/source.ts";
import { CrushSource } from "../crush/source.ts";
import { splitJsonLines } from "./files.ts";
import { GenericSource } from "./generic.ts";
import { type Mark, Marks } from "./marks.ts";
import { Memory } from "./memory.ts";
import { flagValue, type Run, type Source } from "./source.ts";
import { addUp, type Totals } from "./totals.ts";
import { UnnamedSessions } from "./unnamed.ts";
import { UNKNOWN_MODEL } from "./usage.ts";

export type { Tokens } from "./usage.ts";
export type { Mark, Totals };

/** Polling works on every file system and sees files that do not exist yet; a quiet poll is a few `stat` calls. */
const POLL_MS = 250;

export interface MeterOptions {
  /** The agent that runs, if known. Whatever the command, the formats on its standard output are recognized. */
  readonly agent?: Agent | null | undefined;
  readonly args?: readonly string[] | undefined;
  readonly prompt?: string | undefined;
  /** Stands in where the agent names no model. */
  readonly model?: string | null | undefined;
  readonly cwd: string;
  /** The process's whole environment, which says where its transcripts go. */
  readonly env: NodeJS.ProcessEnv;
  /** By the machine's real clock, as it is compared with the agent's timestamps. */
  readonly startedAtMs: number;
  readonly prices: ReadonlyMap<string, Price>;
  /** Where to note what was counted of each session, for the runs that resume it. */
  readonly memoryFolder?: string | undefined;
  /** The clock that reset times are read by. */
  readonly now?: (() => number) | undefined;
  readonly onUsage?: ((totals: Totals) => void) | undefined;
  readonly onMark?: ((mark: Mark) => void) | undefined;
  readonly onTurn?: ((inProgress: boolean) => void) | undefined;
}

export interface Meter {
  attach(pid: number): void;
  /** A piece of the process's standard output. */
  write(chunk: Buffer): void;
  writeError(chunk: Buffer): void;
  totals(): Totals;
  /** Reads what is left after the process has ended. */
  close(): Promise<void>;
}

/** Meters one run. Create it before the process starts, so that it can tell what was there before. */
export function createMeter(options: MeterOptions): Meter {
  const { agent = null, args = [], env, onUsage, onMark = () => {}, onTurn } = options;
  let [changed, reported] = [false, ""];
  let inTurn: boolean | undefined;
  const run: Run = {
    agent,
    args,
    prompt: options.prompt,
    model: options.model ?? (agent && flagValue(args, "--model", "-m")) ?? UNKNOWN_MODEL,
    cwd: options.cwd,
    env,
    home: env.HOME || homedir(),
    startedAtMs: options.startedAtMs,
    memory: new Memory(options.memoryFolder),
    marks: new Marks(onMark, options.now ?? Date.now),
    changed(): void {
      changed = true;
    },
    turn(inProgress: boolean): void {
      if (inProgress === inTurn) return;
      // Whoever stops the run between turns must know what the turn cost.
      report();
      inTurn = inProgress;
      onTurn?.(inProgress);
    },
  };
  const [claude, codex] = [new ClaudeSource(run), new CodexSource(run)];
  const sources: Source[] = [
    claude,
    codex,
    new GenericSource(run),
    ...(agent === "claude-code" ? [new UnnamedSessions(run, claude, () => new ClaudeSource(run))] : []),
    ...(agent === "codex" ? [new UnnamedSessions(run, codex, () => new CodexSource(run))] : []),
    ...(agent === "crush" ? [new CrushSource(run)] : []),
  ];
  let timer: NodeJS.Timeout | undefined;
  let closing: Promise<void> | undefined;

  function totals(): Totals {
    return addUp(
      sources.flatMap((source) => source.spends()),
      options.prices,
    );
  }

  function report(): void {
    if (!changed) return;
    changed = false;
    const current = totals();
    const summary = JSON.stringify(current);
    if (summary === reported) return;
    reported = summary;
    onUsage?.(current);
  }

  function poll(last: boolean): void {
    for (const source of sources) source.poll?.(last);
    report();
  }

  /** A run with no files to follow, such as a plain command, costs no timer. */
  function settle(): void {
    report();
    if (!timer && !closing && sources.some((source) => source.polls?.()))
      timer = setInterval(poll, POLL_MS, false).unref();
  }

  const output = splitJsonLines(
    (bytes) => {
      const line = parseJsonObject(bytes);
      if (line) for (const source of sources) source.event?.(line);
    },
    ['"type"'],
  );

  async function close(): Promise<void> {
    clearInterval(timer);
    output.end();
    poll(true);
    await Promise.all(sources.map((source) => source.close?.()));
  }

  reported = JSON.stringify(totals());
  settle();
  return {
    attach(pid: number): void {
      claude.pid = pid;
    },
    write(chunk: Buffer): void {
      if (closing) return;
      output.write(chunk);
      settle();
    },
    writeError(chunk: Buffer): void {
      for (const source of sources) source.errorOutput?.(chunk);
      settle();
    },
    totals,
    close(): Promise<void> {
      closing ??= close();
      return closing;
    },
  };
}
