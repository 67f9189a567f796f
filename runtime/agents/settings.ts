/** What policygen keeps in an agent's own settings. Only the commands that set accounts up and check them load this. */
import { claude } from "./claude/agent.ts";
import { claudeStatusLine } from "./claude/status-line.ts";
import { agentOfProvider } from "./index.ts";

/** An account, as far as its agent's settings go. */
export interface Configured {
  readonly slug: string;
  readonly configDir: string;
}

export interface StatusLine {
  /** The account whose usage it records, if it does. */
  readonly records: string | undefined;
  /** The user's own command, wrapped or alone. */
  readonly own: string | undefined;
  /** The setting that keeps the agent from running any status line, if that is set. */
  readonly disabledBy: string | undefined;
}

/** The command that an agent runs to draw its status line, which is the one place where a session shows its shares. */
export interface StatusLineSetting {
  path(account: Configured): string;
  read(account: Configured): StatusLine;
  /** Makes it record usage, around the user's own if there is one. `launcher` is the shell's words for policygen. */
  install(account: Configured, launcher: string): Promise<StatusLine>;
  /** Puts back the one that the user had. False if the present one does not record this account. */
  remove(account: Configured): Promise<boolean>;
}

export function statusLineOf(provider: string): StatusLineSetting | undefined {
  return agentOfProvider(provider) === claude ? claudeStatusLine : undefined;
}
