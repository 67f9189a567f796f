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
  process.stderr.write(`policygen: ${process.env.POLICYGEN_DEBUG ? failure.stack : failure.message}\n`);
  process.exitCode = "exitCode" in failure && typeof failure.exitCode === "number" ? failure.exitCode : ExitCode.bad;
}
