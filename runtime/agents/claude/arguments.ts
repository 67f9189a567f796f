import { type Argument, type Grammar, has, parseArguments, without, words } from "../arguments.ts";

const GRAMMAR: Grammar = {
  program: "claude",
  none: words(`--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --background --bare --bg
    --brief --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --ide --include-hook-events
    --include-partial-messages --no-chrome --no-session-persistence -p --print --replay-user-messages --restricted
    --safe-mode --strict-mcp-config --tmux --verbose`),
  one: words("--append-system-prompt --system-prompt -n --name --max-budget-usd"),
  many: words(`--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file
    --mcp-config --tools`),
  subcommands: [],
};

/** The flags that take up an earlier session. */
export const RESUME_FLAGS = ["--resume", "-r", "--continue", "-c", "--from-pr"];

export const claudeArguments = (args: readonly string[], program?: string): Argument[] =>
  parseArguments(args, GRAMMAR, program);

export const prints = (parsed: readonly Argument[]): boolean => has(parsed, "-p", "--print");

/** The arguments may be any program's, so `-c` alone says nothing: it is also how a shell is given a script. */
export function resumesSession(args: readonly string[]): boolean {
  const parsed = claudeArguments(args);
  return has(prints(parsed) ? parsed : without(parsed, "-c"), ...RESUME_FLAGS);
}
