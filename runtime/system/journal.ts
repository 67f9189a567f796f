import {
  closeSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { type JsonObject, parseJsonObject } from "./lines.ts";
import { ensurePrivateFolder, stateFolder } from "./paths.ts";
import { unless } from "./store/errors.ts";

export interface JournalEntry {
  /** What happened, such as `rate-limit.parked` or `cap.stopped`. */
  readonly kind: string;
  readonly [field: string]: unknown;
}

export interface JournalEvent extends JournalEntry {
  /** The format's version. */
  readonly v: number;
  /** When, as ISO 8601 in UTC. */
  readonly at: string;
}

const CURRENT = "journal.jsonl";
const PREVIOUS = "journal.1.jsonl";
/** Past this size the journal replaces the previous one, so the two stay near twice that. */
export const JOURNAL_BYTES = 4 << 20;
const NEWLINE = 10;

let warned = false;

/** Record-keeping never stops a guard, even on a full disk: the first failure is reported and the work goes on. */
export function keepingRecords(write: () => void): void {
  try {
    write();
  } catch (error) {
    const line = `policygen: cannot write the journal: ${(error as Error).message}\n`;
    // Loaded late, as Node's streams cost `status` a tenth of its time.
    if (!warned) void import("./streams.ts").then(({ standardStream }) => standardStream(2).write(line));
    warned = true;
  }
}

function endsInMidLine(file: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/** Adds a JSON line in one write, so that any number of processes can share the file. Gives the file as it was. */
export function appendLine(path: string, value: object): Stats {
  const file = openSync(path, "a+", 0o600);
  try {
    const stats = fstatSync(file);
    writeFileSync(file, `${endsInMidLine(file, stats.size) ? "\n" : ""}${JSON.stringify(value)}\n`);
    return stats;
  } finally {
    closeSync(file);
  }
}

/** It never throws. */
export function appendJournal(entry: JournalEntry, folder: string = stateFolder()): JournalEvent {
  const event = { v: 1, at: new Date().toISOString(), ...entry };
  keepingRecords(() => {
    const path = join(ensurePrivateFolder(folder), CURRENT);
    const { size, ino } = appendLine(path, event);
    const stillCurrent = (): boolean => statSync(path, { throwIfNoEntry: false })?.ino === ino;
    if (size > JOURNAL_BYTES && stillCurrent()) renameSync(path, join(folder, PREVIOUS));
  });
  return event;
}

/** The objects in a file of JSON lines, without any line that a crash or a full disk cut short. */
export function readLines(path: string): JsonObject[] {
  const text = unless(["ENOENT"], () => readFileSync(path, "utf8")) ?? "";
  return text
    .split("\n")
    .map(parseJsonObject)
    .filter((line) => line !== undefined);
}

export function readEvents(path: string): JournalEvent[] {
  return readLines(path).filter((event): event is JournalEvent => typeof event.kind === "string");
}

/** Every event that is kept, oldest first. */
export function readJournal(folder: string = stateFolder()): JournalEvent[] {
  return [PREVIOUS, CURRENT].flatMap((name) => readEvents(join(folder, name)));
}
