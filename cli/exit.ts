export const ExitCode = {
  done: 0,
  /** A check found something. */
  found: 1,
  /** Bad usage, input or configuration. */
  bad: 2,
  /** Held: try later. */
  held: 75,
} as const;

/**
 * Prints an error's message and sets the exit code: the error's own `exitCode`, or 2.
 * POLICYGEN_DEBUG=1 adds the stack.
 */
export function reportFailure(error: unknown): void {
  const failure = error instanceof Error ? error : new Error(String(error));
  const text = (process.env.POLICYGEN_DEBUG && failure.stack) || failure.message;
  // A message may quote a user's text, in which a control character would be a command to the terminal.
  process.stderr.write(`policygen: ${text.replace(/[^\P{Cc}\n\t]/gu, " ")}\n`);
  process.exitCode = "exitCode" in failure && typeof failure.exitCode === "number" ? failure.exitCode : ExitCode.bad;
}
