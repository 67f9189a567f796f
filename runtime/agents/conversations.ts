/** What continuing a conversation takes, whichever the agent. */
import { cpSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ensurePrivateFolder } from "../system/paths.ts";

/** An agent that was stopped inside a tool has been told in its history to stop and wait, so this says the opposite. */
export const CONTINUE_PROMPT =
  "You were interrupted by a usage limit or a restart, not by the user, and no tool call was refused. " +
  "Go on with the task from where you stopped. Check whether the last step finished before you repeat it.";

/** Conversation ids become parts of paths and command lines. */
export function conversationIdOf(value: unknown): string | undefined {
  return typeof value === "string" && /^\w[\w.:-]{0,127}$/.test(value) ? value : undefined;
}

/** Copies files and folders under one login's folder to the same places under another's, over any older copy. */
export function copyBetween(from: string, to: string, paths: readonly string[]): void {
  if (from === to) return;
  for (const path of paths) {
    const target = join(to, relative(from, path));
    ensurePrivateFolder(dirname(target));
    cpSync(path, target, { recursive: true, preserveTimestamps: true });
  }
}
