import { closeSync, fstatSync, openSync, readFileSync, readSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJsonObject } from "./lines.ts";
import { ensurePrivateFolder, stateFolder } from "./paths.ts";
import { unless } from "./store/errors.ts";
import { standardStream } from "./streams.ts";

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
    if (!warned) standardStream(2).write(`policygen: cannot write the journal: ${(error as Error).message}\n`);
    warned = true;
  }
}

function endsInMidLine(file: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/** Adds an event in one write, so that any number of processes can share the journal. It never throws. */
export function appendJournal(entry: JournalEntry, folder: string = stateFolder()): JournalEvent {
  const event = { v: 1, at: new Date().toISOString(), ...entry };
  keepingRecords(() => {
    const path = join(ensurePrivateFolder(folder), CURRENT);
    const file = openSync(path, "a+", 0o600);
    try {
      const { size, ino } = fstatSync(file);
      writeFileSync(file, `${endsInMidLine(file, size) ? "\n" : ""}${JSON.stringify(event)}\n`);
      const stillCurrent = (): boolean => statSync(path, { throwIfNoEntry: false })?.ino === ino;
      if (size > JOURNAL_BYTES && stillCurrent()) renameSync(path, join(folder, PREVIOUS));
    } finally {
      closeSync(file);
    }
  });
  return event;
}

/** The events in a file of JSON lines, without any line that a crash or a full disk cut short. */
export function readEvents(path: string): JournalEvent[] {
  const text = unless(["ENOENT"], () => readFileSync(path, "utf8")) ?? "";
  const lines = text.split("\n").map(parseJsonObject);
  return lines.filter((event): event is JournalEvent => typeof event?.kind === "string");
}

/** Every event that is kept, oldest first. */
export function readJournal(folder: string = stateFolder()): JournalEvent[] {
  return [PREVIOUS, CURRENT].flatMap((name) => readEvents(join(folder, name)));
}
