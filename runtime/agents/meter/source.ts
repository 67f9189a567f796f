import type { Agent } from "../../budgets/config/config.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { statOf } from "./files.ts";
import type { Marks } from "./marks.ts";
import type { Memory } from "./memory.ts";
import type { Spend } from "./usage.ts";

/** What a source knows of its run. */
export interface Run {
  readonly agent: Agent | null;
  readonly args: readonly string[];
  readonly prompt: string | undefined;
  /** Stands in where the agent names no model. */
  readonly model: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly home: string;
  readonly startedAtMs: number;
  readonly memory: Memory;
  readonly marks: Marks;
  /** Says that `spends` may have changed. */
  changed(): void;
  /** Says whether a turn is in progress. */
  turn(inProgress: boolean): void;
}

/** Reads one agent's format. */
export interface Source {
  /** A JSON line of the run's standard output, in whichever format. */
  event?(line: JsonObject): void;
  /** A piece of its standard error. */
  errorOutput?(chunk: Buffer): void;
  /** Reads what the agent's files have gained. `last` is the one call after the agent has ended. */
  poll?(last: boolean): void;
  /** Whether there are files to poll. */
  polls?(): boolean;
  spends(): Spend[];
  close?(): Promise<void> | void;
}

/** Session ids become parts of paths. */
export function sessionIdOf(value: unknown): string | undefined {
  return typeof value === "string" && /^\w[\w.:-]{0,127}$/.test(value) ? value : undefined;
}

/** The value of a flag in an agent's arguments, as `--flag value` or `--flag=value`. */
export function flagValue(args: readonly string[], ...names: string[]): string | undefined {
  for (const [index, arg] of args.entries()) {
    if (arg === "--") break;
    const [name = "", ...value] = arg.split("=");
    if (names.includes(name)) return value.length > 0 ? value.join("=") : args[index + 1];
  }
  return undefined;
}

/** Whether the command line tells the agent to go on with an earlier session. */
export function resumes({ args }: Run): boolean {
  const end = args.indexOf("--");
  return args.slice(0, end < 0 ? undefined : end).some((arg) => /^(?:--resume|--continue|-r$|resume$|fork$)/.test(arg));
}

/** Whether a file has been written since the run began. File times come from a coarser clock than the run's start. */
export function isTouched(path: string, { startedAtMs }: Run): boolean {
  return (statOf(path)?.mtimeMs ?? 0) >= startedAtMs - 2000;
}

/** Whether a line's timestamp is before an instant. One without a fraction stands for its whole second. */
export function isBefore(timestamp: string | undefined, instantMs: number): boolean {
  return timestamp !== undefined && Date.parse(timestamp) + (timestamp.includes(".") ? 0 : 999) < instantMs;
}
