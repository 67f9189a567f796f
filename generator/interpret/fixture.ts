import type { Json } from "../ir/type.ts";

/**
 * `fixtures/<policy>.jsonl` holds one JSON object a line: first `{"comment": <banner>}`, then these cases.
 * Every target's runner reads that one file.
 */
export type Fixture = DecisionFixture | EntryFixture;

/** Has `expect`, or `refused` if the input must be an error. */
export interface DecisionFixture {
  readonly id: string;
  readonly decision: string;
  /** The targets in which the decision is public, unless that is all of them. */
  readonly targets?: readonly string[];
  readonly input: Json;
  readonly expect?: Json;
  readonly refused?: true;
}

/** A call of an entry point, in a fresh folder that holds `files` and nothing else. */
export interface EntryFixture {
  readonly id: string;
  readonly entry: string;
  readonly arguments: readonly Json[];
  /** The entry reads no file or clock, so it takes no folder or time. */
  readonly pure?: true;
  /** Epoch seconds. */
  readonly now: number;
  /** By file name. `modified` is whole epoch seconds. */
  readonly files: Readonly<Record<string, { readonly text: string; readonly modified: number }>>;
  /** What TypeScript, Python and Go return, if the entry has `returns`. The folder's path reads `$FOLDER` in it. */
  readonly expect?: Json;
  /** What the shell function does, if there is one. The folder's path reads `$FOLDER` in it. */
  readonly shell?: ShellOutcome;
}

/** `stdout` and `stderr` are without their final newline. */
export interface ShellOutcome {
  readonly stdout: string;
  readonly stderr: string;
  readonly code: number;
  readonly variables: Readonly<Record<string, string>>;
}

export type Answer = { readonly value: Json } | { readonly error: string };
