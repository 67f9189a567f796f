/** All that differs between coding agents. Nothing outside this folder names one. */
import type { Sighting } from "./sightings.ts";

/** A program with its arguments. No shell is involved. */
export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  /** What it is given on standard input, in place of whatever the caller had. */
  readonly input?: string;
}

/** Where a command runs, which decides whose login and whose conversations it finds. */
export interface Place {
  readonly cwd: string;
  /** The whole environment. */
  readonly env: NodeJS.ProcessEnv;
}

/** What a harness asks of an agent. With no prompt, the agent stays up. */
export interface Task {
  readonly program: string;
  readonly prompt: string | null;
  readonly model: string | null;
  readonly maxTurns: number | null;
  readonly args: readonly string[];
}

/** What a guard needs to see: the account's shares of its windows, or the job's own tokens and cost. */
export type Measure = "shares" | "usage";

/** Why something cannot work, and what to do about it. */
export interface Problem {
  readonly problem: string;
  readonly remedy: string;
}

/** How an agent's login is chosen. */
export interface Login {
  /** The name that `account add --provider` takes. */
  readonly provider: string;
  /** The variable that names the folder with the login, and that folder's name in the home folder by default. */
  readonly folderVariable: string;
  readonly homeFolder: string;
  /** Whether the variable has to be unset for the default folder, as the agent takes any named folder for another. */
  readonly unsetsDefaultFolder: boolean;
  /** The variables that make the agent bill something other than its folder's login. */
  readonly variables: readonly string[];
  /**
   * The JSON file in its folder that takes hooks, as `hooks.<event>: [{hooks: [{type: "command", command}]}]`, and the
   * event at which one refuses a prompt by exiting 2. `approval` is what the user must do before a new hook runs.
   */
  readonly hooks: { readonly file: string; readonly promptEvent: string; readonly approval?: string };
  /** Asks the agent for the account's shares, at no cost. Without this only a running job gives them. */
  readonly ask?: (env: NodeJS.ProcessEnv, signal?: AbortSignal) => Promise<Sighting[]>;
}

/** How an agent goes on with a conversation that was stopped. */
export interface Conversations {
  /**
   * The command that continues a conversation with the flags of `command`, or undefined if it kept none.
   * `moved` says that the conversation was begun under another login.
   */
  resume(command: Command, id: string, place: Place, moved?: boolean): Command | undefined;
  /** `command` for a second start from the beginning, which must not reuse a preset id. */
  restart(command: Command): Command;
  /** Copies one conversation, and nothing else, to another login's folder. Throws if it cannot. */
  copy(id: string, from: Place, to: Place): void;
}

export interface Agent {
  /** Its name in harness.toml. */
  readonly name: string;
  readonly title: string;
  /** The name of its program. */
  readonly program: string;
  /** The signal that ends it and still lets it report what it spent. */
  readonly stopSignal: NodeJS.Signals;
  /** It runs any tool without asking, whatever its flags. */
  readonly approvesEverything: boolean;
  /** It records its own cost, so it needs no prices: as it goes, or only when a turn ends. */
  readonly recordsCost: "live" | "at-end" | null;
  readonly takesMaxTurns: boolean;
  readonly login?: Login;
  readonly conversations?: Conversations;
  /** The command that does a harness's task and reports its usage. A prompt goes to standard input. */
  command(task: Task): Command;
  /** `command`, made to end itself once it has spent this many dollars, if it can be. A lower budget of its own stays. */
  withBudget?(command: Command, usd: number): Command | undefined;
  /** The model that a command line asks for. */
  modelOf(command: Command): string | undefined;
  /** Why this command would never report a measure, if that is so. */
  unmeasurable(command: Command, place: Place, measure: Measure): Problem | undefined;
  /** Why this command would fail as soon as it started here, if that can be told. */
  cannotStart(command: Command, place: Place): Problem | undefined;
}
