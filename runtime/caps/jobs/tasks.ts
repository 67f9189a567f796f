import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  appendJournal,
  type JournalEntry,
  type JournalEvent,
  keepingRecords,
  readEvents,
} from "../../system/journal.ts";
import { ensurePrivateFolder, stateFolder } from "../../system/paths.ts";
import { identify, isAlive, type ProcessIdentity } from "../../system/process/table.ts";

/** A held task is `waiting`, whatever holds it and however long: never stalled or failed. */
export type TaskState = "running" | "waiting" | "done" | "failed" | "cancelled";

export interface Task {
  readonly id: string;
  readonly account: string;
  /** The program's name. Its arguments are not kept, as they may hold secrets. */
  readonly command: string;
  readonly cwd: string;
  /** The `policygen run` that owns the task. */
  readonly pid: number;
  readonly state: TaskState;
  /** When it entered this state. */
  readonly since: string;
  /** While waiting: `spend-cap`, `stale-health`, `unreadable-rules`, `unmeasurable`, `rate-limit` or `retry`. */
  readonly reason: string | null;
  readonly windows: readonly string[];
  /** While waiting: when the hold is due to end by itself, if that is known. */
  readonly reset_at: string | null;
}

const STATE_AFTER = new Map<string, TaskState>([
  ["task.started", "running"],
  ["rate-limit.parked", "waiting"],
  ["rate-limit.cap-parked", "waiting"],
  ["task.done", "done"],
  ["task.failed", "failed"],
  ["task.cancelled", "cancelled"],
]);

/** Each task as its latest event leaves it. */
export function projectTasks(events: readonly JournalEvent[]): Task[] {
  const tasks = new Map<string, Task>();
  for (const event of events) {
    const state = STATE_AFTER.get(event.kind);
    if (state === undefined || typeof event.task !== "string") continue;
    const { account, command, cwd, pid, reason = null, windows = [], reset_at = null } = event as Partial<Task>;
    const before = tasks.get(event.task);
    const since = before?.state === state ? before.since : event.at;
    const task = { id: event.task, account, command, cwd, pid, state, since, reason, windows, reset_at };
    tasks.set(event.task, task as Task);
  }
  return [...tasks.values()];
}

/**
 * Returns the function that journals this process's task. The event that gives the task its state is also kept in a file
 * of its own, so that listing live tasks costs the same however long the journal is, and survives its rotation.
 */
export function taskJournal(
  task: Pick<Task, "id" | "account" | "command" | "cwd">,
  folder: string = stateFolder(),
): (entry: JournalEntry) => void {
  const { id, ...facts } = task;
  const owner = identify(process.pid);
  const path = join(folder, "tasks", `${id}.json`);
  let entered: { readonly state: TaskState; readonly at: string } | undefined;
  return (entry) => {
    const event = appendJournal({ ...facts, ...entry, task: id, pid: process.pid }, folder);
    const state = STATE_AFTER.get(entry.kind);
    if (state === undefined) return;
    if (entered?.state !== state) entered = { state, at: event.at };
    const latest = JSON.stringify({ ...event, at: entered.at, start: owner?.start });
    keepingRecords(() => {
      if (state !== "running" && state !== "waiting") return rmSync(path, { force: true });
      ensurePrivateFolder(join(folder, "tasks"));
      writeFileSync(`${path}.new`, latest, { mode: 0o600 });
      renameSync(`${path}.new`, path);
    });
  };
}

/** The tasks that are running or waiting now, oldest first. Those whose process was killed outright are forgotten. */
export function liveTasks(folder: string = stateFolder()): Task[] {
  const tasks = join(folder, "tasks");
  const names = existsSync(tasks) ? readdirSync(tasks).filter((name) => name.endsWith(".json")) : [];
  const events = names.sort().flatMap((name) => {
    const live = readEvents(join(tasks, name)).filter((event) => isAlive(event as JournalEvent & ProcessIdentity));
    if (live.length === 0) keepingRecords(() => rmSync(join(tasks, name), { force: true }));
    return live;
  });
  return projectTasks(events);
}
