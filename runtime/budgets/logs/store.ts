/** Writes runs' logs behind the daemon's back. A slow or full disk loses lines, and nothing else: no guard reads them. */
import { appendFile, lstat, mkdir, readdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { Writable } from "node:stream";
import { earlierPart, logPath, runLogPath, runLogsFolder, sharedLog } from "./places.ts";

export interface LogLimits {
  /** Past this size a run's log replaces its earlier part. */
  readonly partBytes: number;
  /** Past this size the logs of the oldest runs are deleted. */
  readonly totalBytes: number;
  /** The most that waits in memory for the disk. */
  readonly waitingBytes: number;
}

const LIMITS: LogLimits = { partBytes: 10 << 20, totalBytes: 500 << 20, waitingBytes: 32 << 20 };
const BATCH_BYTES = 1 << 20;
/** What the smallest file takes of a disk. */
const BLOCK_BYTES = 4096;
const NEWLINE = 10;
/** Claude Code prints one such line for every few words, and then the whole message. */
const DELTA = Buffer.from('{"type":"stream_event"');

/** Gives the function that takes the deltas out of a stream's next chunk. One that is cut within its first bytes stays. */
export function withoutDeltas(): (chunk: Buffer) => Buffer[] {
  let [isDropping, isAtLineStart] = [false, true];
  return (chunk) => {
    const kept: Buffer[] = [];
    let from = 0;
    for (let at = isDropping ? 0 : chunk.indexOf(DELTA); at >= 0; at = chunk.indexOf(DELTA, at)) {
      if (!isDropping && !(at === 0 ? isAtLineStart : chunk[at - 1] === NEWLINE)) {
        at++;
        continue;
      }
      kept.push(chunk.subarray(from, at));
      const end = chunk.indexOf(NEWLINE, at);
      isDropping = end < 0;
      from = isDropping ? chunk.length : end + 1;
      at = from;
    }
    isAtLineStart = chunk.at(-1) === NEWLINE;
    // Copied, so that a short line does not keep a chunk of deltas in memory.
    const parts = from === 0 ? [chunk] : [Buffer.concat([...kept, chunk.subarray(from)])];
    return parts.filter((part) => part.length > 0);
  };
}

interface Log {
  readonly path: string;
  readonly link: string;
  readonly waiting: Buffer[];
  lostBytes: number;
  /** Undefined until the file has been made. */
  size?: number;
}

export interface RunLog {
  readonly stdout: Writable;
  readonly stderr: Writable;
  end(): void;
}

export class LogStore {
  readonly #folder: string;
  readonly #limits: LogLimits;
  readonly #live = new Set<string>();
  /** The logs that have something to write, in turn. One write at a time leaves the other threads to the guards. */
  readonly #due = new Set<Log>();
  /** What each file takes, oldest first. Undefined until the folder has been listed. */
  #sizes: Map<string, number> | undefined;
  #totalBytes = 0;
  #waitingBytes = 0;
  #writing: Promise<void> | undefined;

  constructor(folder: string, limits: LogLimits = LIMITS) {
    this.#folder = folder;
    this.#limits = limits;
  }

  /** The sinks are never behind. */
  open(harness: string, run: number, heading: string): RunLog {
    const path = runLogPath(this.#folder, run);
    const log: Log = { path, link: logPath(this.#folder, harness), waiting: [], lostBytes: 0 };
    const sink = (filter: (chunk: Buffer) => Buffer[]): Writable =>
      new Writable({
        write: (chunk: Buffer, _, done) => {
          for (const part of filter(chunk)) this.#add(log, part);
          done();
        },
      });
    this.#live.add(path);
    this.#add(log, Buffer.from(heading));
    return { stdout: sink(withoutDeltas()), stderr: sink((chunk) => [chunk]), end: () => void this.#live.delete(path) };
  }

  /** Settles once nothing waits for the disk. */
  async written(): Promise<void> {
    await this.#writing;
  }

  /** The end of a log says most, so it is the oldest bytes that give way. */
  #add(log: Log, chunk: Buffer): void {
    log.waiting.push(chunk);
    this.#waitingBytes += chunk.length;
    const excess = this.#waitingBytes - this.#limits.waitingBytes;
    if (excess > 0) log.lostBytes += this.#take(log, excess).reduce((sum, part) => sum + part.length, 0);
    this.#due.add(log);
    this.#writing ??= this.#writeAll();
  }

  /** Takes the oldest chunks, until they come to so many bytes. */
  #take({ waiting }: Log, bytes: number): Buffer[] {
    let [count, taken] = [0, 0];
    while (count < waiting.length && taken < bytes) taken += (waiting[count++] as Buffer).length;
    this.#waitingBytes -= taken;
    return waiting.splice(0, count);
  }

  async #writeAll(): Promise<void> {
    for (const log of this.#due) {
      this.#due.delete(log);
      const [bytes, lost] = [
        Buffer.concat(this.#take(log, Math.min(BATCH_BYTES, this.#limits.partBytes))),
        log.lostBytes,
      ];
      const note = lost > 0 ? `\n--- ${lost} bytes are missing: the disk was slow or full\n` : "";
      log.lostBytes = 0;
      await this.#write(log, Buffer.concat([Buffer.from(note), bytes])).catch(() => {
        log.lostBytes += lost + bytes.length;
      });
      if (log.waiting.length > 0) this.#due.add(log);
      await this.#prune().catch(() => {});
    }
    this.#writing = undefined;
  }

  async #write(log: Log, bytes: Buffer): Promise<void> {
    const { path } = log;
    if (log.size === undefined) await this.#create(log);
    else if (log.size >= this.#limits.partBytes) {
      const size = log.size;
      log.size = 0;
      await rename(path, earlierPart(path));
      this.#count(earlierPart(path), size);
    }
    await appendFile(path, bytes, { mode: 0o600 });
    log.size = (log.size ?? 0) + bytes.length;
    this.#count(path, log.size);
  }

  async #create(log: Log): Promise<void> {
    const { path, link } = log;
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    if (!this.#sizes) await this.#list();
    // A new ledger gives out the same ids again.
    await this.#delete(earlierPart(path));
    await this.#delete(path);
    await writeFile(path, "", { mode: 0o600 });
    log.size = 0;
    const isFile = (await lstat(link).catch(() => undefined))?.isFile();
    if (isFile) await rename(link, sharedLog(link));
    await rm(`${link}.new`, { force: true });
    await symlink(relative(dirname(link), path), `${link}.new`);
    await rename(`${link}.new`, link);
  }

  async #list(): Promise<void> {
    const folder = runLogsFolder(this.#folder);
    const files: { path: string; size: number; atMs: number }[] = [];
    for (const name of (await readdir(folder)).filter((name) => /^\d+\.log(\.1)?$/.test(name))) {
      const stats = await lstat(join(folder, name)).catch(() => undefined);
      if (stats) files.push({ path: join(folder, name), size: stats.size, atMs: stats.mtimeMs });
    }
    this.#sizes = new Map();
    for (const { path, size } of files.sort((a, b) => a.atMs - b.atMs)) this.#count(path, size);
  }

  /** Notes a file's size, which makes it the newest. */
  #count(path: string, size: number | null): void {
    const taken = size === null ? 0 : Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
    this.#totalBytes += taken - (this.#sizes?.get(path) ?? 0);
    this.#sizes?.delete(path);
    if (size !== null) this.#sizes?.set(path, taken);
  }

  async #delete(path: string): Promise<void> {
    if (!this.#sizes?.has(path)) return;
    this.#count(path, null);
    await rm(path, { force: true });
  }

  async #prune(): Promise<void> {
    for (const path of this.#sizes?.keys() ?? []) {
      if (this.#totalBytes <= this.#limits.totalBytes) return;
      if (!this.#live.has(path)) await this.#delete(path);
    }
  }
}
