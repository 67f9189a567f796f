import type { Answer, ShellOutcome } from "../interpret/fixture.ts";
import type { Decision, Entry, Policy } from "../ir/policy.ts";
import type { Json } from "../ir/type.ts";

export interface ProcessSpec {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface EntryCall {
  readonly arguments: readonly Json[];
  readonly folder: string;
  readonly now: number;
}

/** Runs a target's real generated code, through adapters that hold no rule logic. */
export interface Driver {
  /** The name of the program that this target needs and this machine lacks, if any. */
  missing(): string | undefined;
  /** `folder` is a scratch output folder that holds these policies' generated files. Adapters are written into it. */
  prepare(folder: string, policies: readonly Policy[]): Promise<Prepared>;
}

export interface Prepared {
  /**
   * A process that reads one JSON object of inputs per stdin line, in constant memory, and prints one `Answer` as
   * JSON per line. It answers a refused input with an error and goes on.
   */
  decide(policy: Policy, decision: Decision): ProcessSpec;
  /** Calls an entry point that this target has. The shell gives outcomes; the others give answers. */
  enter(policy: Policy, entry: Entry, calls: readonly EntryCall[]): Promise<(Answer | ShellOutcome)[]>;
}
