/**
 * What `policygen report` knows of a task: never its arguments or output. A task that is under way has a file of its
 * own, which stays if its process is killed. One that has ended is a line in the file of that day, and is never deleted.
 */
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Totals } from "../../agents/meter/meter.ts";
import { appendLine, keepingRecords, readLines } from "../../system/journal.ts";
import { ensurePrivateFolder, stateFolder } from "../../system/paths.ts";
import { identify, isAlive, type ProcessIdentity } from "../../system/process/table.ts";
import { unless } from "../../system/store/errors.ts";
import type { Task } from "./tasks.ts";

export interface AttemptRecord {
  readonly account: string;
  /** When it ended, or was last heard of. Times are epoch milliseconds. */
  readonly at: number;
  readonly models: readonly (readonly [name: string, input: number, output: number, write: number, read: number])[];
  /** The cost that the agent recorded, in millionths of a dollar. */
  readonly micros: number | null;
  /** Whether some tokens are outside that cost. */
  readonly unpriced: boolean;
}

export interface TaskRecord extends Pick<Task, "id" | "account" | "command" | "cwd"> {
  readonly v: 1;
  readonly state: "running" | "held" | "finished" | "failed" | "stopped" | "lost";
  readonly cause: string | null;
  readonly until: number | null;
  readonly started: number;
  /** When it last changed. */
  readonly at: number;
  readonly attempts: readonly AttemptRecord[];
  /** Only while it is under way. */
  readonly owner?: ProcessIdentity | null;
}

/** Usage is written at most this often, which is also the most of it that a kill can lose. */
const WRITE_EVERY_MS = 250;

const NO_USAGE = { models: [], micros: null, unpriced: false } as const;

const endedFolder = (state: string): string => join(state, "jobs");
const openFolder = (state: string): string => join(state, "jobs", "open");
const dayFile = (ms: number): string => `${new Date(ms).toISOString().slice(0, 10)}.jsonl`;

/** Takes no lock, waits for no disk and never throws. */
export class TaskRecorder {
  readonly #folder = stateFolder();
  readonly #path: string;
  readonly #owner = identify(process.pid);
  #record: TaskRecord;
  #timer: NodeJS.Timeout | undefined;
  #keepsUsage = true;

  constructor(task: Pick<Task, "id" | "account" | "command" | "cwd">) {
    const at = Date.now();
    this.#record = { v: 1, ...task, state: "running", cause: null, until: null, started: at, at, attempts: [] };
    this.#path = join(openFolder(this.#folder), `${task.id}.json`);
  }

  start(account: string): void {
    const attempt = { account, at: Date.now(), ...NO_USAGE };
    this.#change({ state: "running", cause: null, until: null, attempts: [...this.#record.attempts, attempt] });
    this.#write();
  }

  /** Its usage is in another job's record. */
  dropUsage(): void {
    if (!this.#keepsUsage) return;
    this.#keepsUsage = false;
    this.#change({ attempts: this.#record.attempts.map((attempt) => ({ ...attempt, ...NO_USAGE })) });
  }

  /** All that the present attempt has used. */
  use({ models, recordedUsd, unpricedModels }: Totals): void {
    if (!this.#keepsUsage) return;
    const { attempts } = this.#record;
    const attempt: AttemptRecord = {
      ...(attempts.at(-1) as AttemptRecord),
      at: Date.now(),
      models: [...models].map(([name, used]) => [name, used.input, used.output, used.cacheWrite, used.cacheRead]),
      micros: recordedUsd?.times(1e6).round(0, 3).toNumber() ?? null,
      unpriced: unpricedModels.length > 0,
    };
    this.#change({ attempts: attempts.with(-1, attempt) });
    this.#timer ??= setTimeout(() => this.#write(), WRITE_EVERY_MS).unref();
  }

  hold(cause: string, until: number | null): void {
    this.#change({ state: "held", cause, until });
    this.#write();
  }

  end(state: "finished" | "failed" | "stopped", cause: string | null): void {
    this.#change({ state, cause, until: null });
    clearTimeout(this.#timer);
    keepingRecords(() => {
      appendLine(join(ensurePrivateFolder(endedFolder(this.#folder)), dayFile(this.#record.at)), this.#record);
      rmSync(this.#path, { force: true });
    });
  }

  #change(patch: Partial<TaskRecord>): void {
    this.#record = { ...this.#record, ...patch, at: Date.now() };
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    keepingRecords(() => {
      ensurePrivateFolder(openFolder(this.#folder));
      writeFileSync(`${this.#path}.new`, JSON.stringify({ ...this.#record, owner: this.#owner }), { mode: 0o600 });
      renameSync(`${this.#path}.new`, this.#path);
    });
  }
}

const namesIn = (folder: string): string[] => (unless(["ENOENT", "ENOTDIR"], () => readdirSync(folder)) ?? []).sort();

const recordsIn = (path: string): TaskRecord[] =>
  readLines(path).filter((line) => line.v === 1 && Array.isArray(line.attempts)) as unknown as TaskRecord[];

/** The tasks that are under way, and those that ended or were lost since then. */
export function* taskRecords(sinceMs: number, folder: string = stateFolder()): Generator<TaskRecord> {
  // These come first: a task that ends meanwhile is then met twice, and never missed.
  const open = new Map(
    namesIn(openFolder(folder))
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => recordsIn(join(openFolder(folder), name)))
      .map((record) => [
        record.id,
        record.owner && isAlive(record.owner) ? record : { ...record, state: "lost" as const },
      ]),
  );
  const first = dayFile(sinceMs);
  for (const name of namesIn(endedFolder(folder))) {
    if (!name.endsWith(".jsonl") || name < first) continue;
    for (const record of recordsIn(join(endedFolder(folder), name))) {
      open.delete(record.id);
      if (record.at >= sinceMs) yield record;
    }
  }
  // One that was lost while it was held counts until it would have been released.
  for (const record of open.values()) {
    if (record.state !== "lost" || Math.max(record.at, record.until ?? 0) >= sinceMs) yield record;
  }
}
