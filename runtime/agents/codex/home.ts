/** Where Codex keeps its threads. */
import { basename, join, resolve } from "node:path";
import { asObject, parseJsonObject } from "../../system/lines.ts";
import type { Place } from "../agent.ts";
import { firstLine, homeOf, transcriptsUnder } from "../files.ts";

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

/** A thread's rollouts, and those that they go on from: a fork or a revert points to its history, and holds no copy. */
export function historyOf(home: string, thread: string): string[] {
  const all = everyRollout(home);
  const history = new Set(all.filter((path) => isRolloutOf(path, thread)));
  for (const path of history) {
    const base = asObject(asObject(parseJsonObject(firstLine(path) ?? "")?.payload)?.history_base)?.thread_id;
    if (typeof base === "string") for (const one of all) if (basename(one).includes(`${base}.jsonl`)) history.add(one);
  }
  return [...history];
}
