import { parseJsonObject } from "../system/lines.ts";
import { readableClaudeEvent } from "./claude/readable.ts";
import { readableCodexEvent } from "./codex/readable.ts";

/**
 * One line of a job's output, for a person to read. An agent's event becomes one line or several, with no control
 * characters, or undefined if it has nothing to show. Any other line is returned as it is.
 */
export function readableLine(line: string): string | undefined {
  const event = parseJsonObject(line);
  const lines = event && (readableClaudeEvent(event) ?? readableCodexEvent(event));
  if (!lines) return line;
  return (
    lines
      .filter(Boolean)
      .join("\n")
      .replace(/(?![\n\t])\p{Cc}/gu, "") || undefined
  );
}
