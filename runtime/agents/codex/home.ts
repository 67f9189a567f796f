/** Where Codex keeps its threads. */
import { basename, join, resolve } from "node:path";
import type { Place } from "../agent.ts";
import { homeOf, transcriptsUnder } from "../files.ts";

export const codexHome = (place: Place): string =>
  resolve(place.cwd, place.env.CODEX_HOME || join(homeOf(place), ".codex"));

export function everyRollout(home: string): string[] {
  return ["sessions", "archived_sessions"].flatMap((folder) => transcriptsUnder(join(home, folder), 3));
}

/** A rollout is named `rollout-<time>-<thread>.jsonl`, or `…-<thread>_<rollout>.jsonl` once its thread was reverted. */
export function isRolloutOf(path: string, thread: string): boolean {
  const name = basename(path);
  return name.includes(`-${thread}.jsonl`) || name.includes(`-${thread}_`);
}
