import type { JsonObject } from "../../system/store/object.ts";
import type { Agent, Place } from "../agent.ts";
import { statOf } from "../files.ts";
import type { Exit, Mishap } from "./failure.ts";
import type { Marks } from "./marks.ts";
import type { Memory } from "./memory.ts";
import type { Shares } from "./shares.ts";
import type { Spend } from "./usage.ts";

/** What a source knows of its run. */
export interface Run extends Place {
  readonly agent: Agent | null;
  readonly args: readonly string[];
  readonly prompt: string | undefined;
  /** Stands in where the agent names no model. */
  readonly model: string;
  readonly startedAtMs: number;
  readonly memory: Memory;
  readonly marks: Marks;
  readonly shares: Shares;
  /** Says that `spends` may have changed. */
  changed(): void;
  /** Passes on what has changed. Needed only outside the calls that the meter makes. */
  report(): void;
  /** Says whether a turn is in progress. */
  turn(inProgress: boolean): void;
  /** Names the main conversation. */
  conversation(id: string): void;
}

/** Reads one agent's format. */
export interface Source {
  /** The agent's process has started. */
  attach?(pid: number): void;
  /** A JSON line of the run's standard output, in whichever format. */
  event?(line: JsonObject): void;
  /** A piece of its standard error. */
  errorOutput?(chunk: Buffer): void;
  /** Reads what the agent's files have gained. `last` is the one call after the agent has ended. */
  poll?(last: boolean): void;
  /** Whether there are files to poll. */
  polls?(): boolean;
  /** Whether a file is about to appear, so that the next poll should come soon. */
  awaitsFile?(): boolean;
  spends(): Spend[];
  /** How the agent ended, if in a way of its own that is no provider's error. */
  mishap?(exit: Exit): Mishap | undefined;
  close?(): Promise<void> | void;
}

/** Whether a file has been written since the run began. File times come from a coarser clock than the run's start. */
export function isTouched(path: string, { startedAtMs }: Run): boolean {
  return (statOf(path)?.mtimeMs ?? 0) >= startedAtMs - 2000;
}

/** Whether a line's timestamp is before an instant. One without a fraction stands for its whole second. */
export function isBefore(timestamp: string | undefined, instantMs: number): boolean {
  return timestamp !== undefined && Date.parse(timestamp) + (timestamp.includes(".") ? 0 : 999) < instantMs;
}
