import type { Agent } from "../agent.ts";
import { type Sighting, sightingOf } from "../sightings.ts";
import { type Exit, type Failure, whyFailed } from "./failure.ts";
import { type Mark, Marks } from "./marks.ts";
import { Memory } from "./memory.ts";
import { eventLines } from "./output.ts";
import { Shares } from "./shares.ts";
import type { Run } from "./source.ts";
import { sourcesOf } from "./sources.ts";
import { addUp, type Price, type Totals } from "./totals.ts";
import { UNKNOWN_MODEL } from "./usage.ts";

export type { Tokens } from "./usage.ts";
export type { Exit, Failure, Mark, Price, Totals };

/** Files are watched too, but polling works on every file system and sees new ones. A quiet poll is a few `stat` calls. */
const POLL_MS = 250;
/** While an agent's file is about to appear. */
const EAGER_POLL_MS = 20;

export interface MeterOptions {
  /** The agent that runs, if known. Whatever the command, the formats on its standard output are recognized. */
  readonly agent?: Agent | null | undefined;
  readonly args?: readonly string[] | undefined;
  readonly prompt?: string | undefined;
  /** A conversation of the agent's to read from its files, for a run whose output is gone. */
  readonly adopted?: string | undefined;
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
  /** Each reading of the account's shares, from standard output or the agent's files. */
  readonly onSighting?: ((sighting: Sighting) => void) | undefined;
  /** Called once, if an agent's first response has come and brought no share. */
  readonly onUnreported?: (() => void) | undefined;
  /** The main conversation's id, when it is known and whenever it changes. */
  readonly onConversation?: ((id: string) => void) | undefined;
}

export interface Meter {
  attach(pid: number): void;
  /** A piece of the process's standard output. */
  write(chunk: Buffer): void;
  writeError(chunk: Buffer): void;
  totals(): Totals;
  /** Reads what is left after the process has ended, and says why it failed, if that can be told. */
  close(exit: Exit): Promise<Failure | null>;
}

/** Meters one run. Create it before the process starts, so that it can tell what was there before. */
export async function createMeter(options: MeterOptions): Promise<Meter> {
  const { agent = null, args = [], env, onUsage, onTurn, onConversation, now = Date.now } = options;
  const { onMark = () => {}, onSighting = () => {}, onUnreported = () => {} } = options;
  let [changed, reported] = [false, ""];
  let inTurn: boolean | undefined;
  let conversation: string | undefined;
  const run: Run = {
    agent,
    args,
    prompt: options.prompt,
    model: options.model ?? agent?.modelOf({ program: agent.program, args }) ?? UNKNOWN_MODEL,
    cwd: options.cwd,
    env,
    startedAtMs: options.startedAtMs,
    memory: new Memory(options.memoryFolder),
    marks: new Marks(onMark, now),
    shares: new Shares(onSighting, onUnreported),
    report,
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
    conversation(id: string): void {
      if (id === conversation) return;
      conversation = id;
      onConversation?.(id);
    },
  };
  const sources = await sourcesOf(run, options.adopted);
  let timer: NodeJS.Timeout | undefined;
  let timerMs: number | undefined;
  let closing: Promise<Failure | null> | undefined;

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
    settle();
  }

  /** A run with no files to follow, such as a plain command, costs no timer. */
  function settle(): void {
    report();
    if (closing || !sources.some((source) => source.polls?.())) return;
    const everyMs = sources.some((source) => source.awaitsFile?.()) ? EAGER_POLL_MS : POLL_MS;
    if (everyMs === timerMs) return;
    clearInterval(timer);
    [timer, timerMs] = [setInterval(poll, everyMs, false).unref(), everyMs];
  }

  const output = eventLines((event) => {
    const sighting = sightingOf(event, "job");
    if (sighting) run.shares.see(sighting);
    for (const source of sources) source.event?.(event);
  });

  async function close(exit: Exit): Promise<Failure | null> {
    output.end();
    poll(true);
    clearInterval(timer);
    run.shares.close();
    await Promise.all([run.marks.drained(), ...sources.map((source) => source.close?.())]);
    const mishap = sources.map((source) => source.mishap?.(exit)).find(Boolean);
    return whyFailed(exit, run.marks, mishap, now());
  }

  reported = JSON.stringify(totals());
  settle();
  return {
    attach(pid: number): void {
      for (const source of sources) source.attach?.(pid);
    },
    write(chunk: Buffer): void {
      if (closing) return;
      output.write(chunk);
      settle();
    },
    writeError(chunk: Buffer): void {
      if (closing) return;
      for (const source of sources) source.errorOutput?.(chunk);
      settle();
    },
    totals,
    close(exit: Exit): Promise<Failure | null> {
      closing ??= close(exit);
      return closing;
    },
  };
}
