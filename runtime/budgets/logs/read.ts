/** Reads a run's log as lines for people. */
import { closeSync, fstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { readableLine } from "../../agents/readable.ts";
import { type LineSplitter, splitLines } from "../../system/lines.ts";
import { stateFolder } from "../../system/paths.ts";
import { unless } from "../../system/store/errors.ts";
import { earlierPart, HEADING, logPath, runLogPath } from "./places.ts";

const CHUNK_BYTES = 64 << 10;
const FOLLOW_MS = 100;
const ASK_EVERY_MS = 500;

/** Colours and other commands to a terminal are left out, and a line that was drawn again gets a line each time. */
export function harmlessLine(line: string): string | undefined {
  const text = readableLine(line);
  return (
    text &&
    stripVTControlCharacters(text)
      .replace(/\r+(?=\n|$)/g, "")
      .replaceAll("\r", "\n")
      .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "")
  );
}

const linesTo = (onLine: (line: string) => void): LineSplitter =>
  splitLines({ onLine: (line) => onLine(line.toString()), onOversize: (head, tail) => onLine(`${head} … ${tail}`) });

const open = (path: string): number | undefined => unless(["ENOENT", "ENOTDIR"], () => openSync(path, "r"));

/** Passes on all that the file has from where it was last read. */
function drain(file: number, lines: LineSplitter): void {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let bytes = readSync(file, buffer); bytes > 0; bytes = readSync(file, buffer)) {
    lines.write(buffer.subarray(0, bytes));
  }
}

function readWhole(path: string, lines: LineSplitter): void {
  const file = open(path);
  if (file === undefined) return;
  try {
    drain(file, lines);
  } finally {
    closeSync(file);
  }
}

/** The run that a harness's link leads to. */
export function latestRunOf(harness: string, folder: string = stateFolder()): number | undefined {
  const target = unless(["ENOENT", "ENOTDIR", "EINVAL"], () => readlinkSync(logPath(folder, harness)));
  return Number.parseInt(basename(target ?? ""), 10) || undefined;
}

/** Looks for a run in the logs that all of a harness's runs once shared. */
function readShared(folder: string, run: number, onLine: (line: string) => void): boolean {
  const logs = join(folder, "logs");
  const entries = unless(["ENOENT", "ENOTDIR"], () => readdirSync(logs, { withFileTypes: true })) ?? [];
  const names = entries.filter((entry) => entry.isFile() && /\.log(\.[01])?$/.test(entry.name)).map(({ name }) => name);
  let [isIn, isFound, lastStem] = [false, false, ""];
  const lines = linesTo((line) => {
    const [, id] = HEADING.exec(line) ?? [];
    if (id) isIn = Number(id) === run;
    isFound ||= isIn;
    if (isIn) onLine(line);
  });
  // Backwards, a harness's parts are in the order in which they were written.
  for (const name of names.sort().reverse()) {
    const stem = name.replace(/\.\d$/, "");
    isIn &&= stem === lastStem;
    lastStem = stem;
    readWhole(join(logs, name), lines);
    lines.end();
  }
  return isFound;
}

/** Gives each line as it was printed, for as long as `isLive` says that more may come. False if the run has no log. */
export async function readLog(
  run: number,
  onLine: (line: string) => void,
  isLive: () => Promise<boolean> = async () => false,
  folder: string = stateFolder(),
): Promise<boolean> {
  const [path, lines] = [runLogPath(folder, run), linesTo(onLine)];
  let file: number | undefined;
  const readNew = (): void => {
    // The earlier part is opened last: if the log starts a new part in between, the two are the same file.
    const [present, earlier] = [open(path), open(earlierPart(path))];
    const known = file === undefined ? undefined : fstatSync(file).ino;
    const parts = [earlier, present].filter((part) => part !== undefined);
    const inodes = parts.map((part) => fstatSync(part).ino);
    const lastRead = inodes.lastIndexOf(known ?? -1);
    if (file !== undefined) drain(file, lines);
    for (const [at, part] of parts.entries()) {
      const isNew = at > lastRead && inodes[at] !== inodes[at - 1];
      const spent = isNew ? file : part;
      if (spent !== undefined) closeSync(spent);
      if (!isNew) continue;
      file = part;
      drain(file, lines);
    }
  };
  try {
    let goesOn = await isLive();
    readNew();
    // The pause after the last question lets the daemon write the run's last lines.
    for (let waitedMs = 0; goesOn; waitedMs += FOLLOW_MS) {
      if (waitedMs % ASK_EVERY_MS === 0) goesOn = await isLive();
      await delay(FOLLOW_MS);
      readNew();
    }
  } finally {
    if (file !== undefined) closeSync(file);
  }
  lines.end();
  return file !== undefined || readShared(folder, run, onLine);
}

/** The readable lines in the last bytes of a run's log. Undefined if it has none. */
export function logTail(
  run: number,
  bytes: number = CHUNK_BYTES,
  folder: string = stateFolder(),
): string[] | undefined {
  const file = open(runLogPath(folder, run));
  if (file === undefined) return undefined;
  try {
    const [buffer, from] = [Buffer.allocUnsafe(bytes), Math.max(0, fstatSync(file).size - bytes)];
    const lines = buffer
      .toString("utf8", 0, readSync(file, buffer, 0, bytes, from))
      .trimEnd()
      .split("\n");
    const whole = from > 0 && lines.length > 1 ? lines.slice(1) : lines;
    return whole.flatMap((line) => harmlessLine(line)?.split("\n") ?? []);
  } finally {
    closeSync(file);
  }
}
