import { basename } from "node:path";

export const STREAM_FLAGS = "--output-format stream-json --verbose";

/** Throws for a `claude` command that could never yield a reading, as no cap could stop it. */
export function requireMeasurable(command: string, args: readonly string[]): void {
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const streams = options.some(
    (arg, index) =>
      arg === "--output-format=stream-json" || (arg === "--output-format" && options[index + 1] === "stream-json"),
  );
  if (basename(command) !== "claude" || streams) return;
  throw new Error(
    `this claude command would never report its usage, so no cap could stop it; add -p ${STREAM_FLAGS}, or open a session with policygen exec`,
  );
}
