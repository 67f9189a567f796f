import { closeSync, type FSWatcher, fstatSync, openSync, readSync, type Stats, watch } from "node:fs";
import { type LineOptions, type LineSplitter, splitLines } from "../../system/lines.ts";
import { attempt, statOf } from "../files.ts";

/** Reading is synchronous, so one buffer serves every file. It is small enough to stay in the processor's cache. */
const chunk = Buffer.allocUnsafe(256 << 10);
/** The last bytes read. If they have changed, the file was rewritten in place. */
const WITNESS_BYTES = 256;
/** A quiet file is closed, as a session can have thousands. */
const QUIET_POLLS = 240;

/**
 * Splits an agent's JSON lines. A line too long to hold is nearly all one string, such as a file's content, so its
 * two ends, cut outside any escape, make the same JSON with that string shortened.
 */
export function splitJsonLines(
  onLine: (line: Buffer) => void,
  options: Pick<LineOptions, "needles" | "maxBytes"> = {},
): LineSplitter {
  const onOversize = (head: Buffer, tail: Buffer): void => {
    const [start, end] = [head.toString("latin1"), tail.toString("latin1")];
    const lastEscape = start.slice(-256).search(/\\+[^\\]{0,5}$/);
    const firstPlain = end.search(/[^\\]["\\]|[^\\]{2}/) + 1;
    const kept = lastEscape < 0 ? start : start.slice(0, lastEscape - 256);
    onLine(Buffer.from(kept + end.slice(firstPlain), "latin1"));
  };
  return splitLines({ onLine, onOversize, ...options });
}

export interface FollowOptions {
  /** Comes before the lines of a file that has replaced the one that was read. */
  readonly onRestart?: () => void;
  /** With this the file is also read as soon as it changes, where the system tells of that, and this comes after. */
  readonly onChange?: () => void;
  /** Whether it is still watched once it has gone quiet. */
  readonly lasting?: boolean;
}

/** Delivers the lines that a file gains, through rotation, truncation and lines that arrive in pieces. */
export class Follower {
  private readonly path: string;
  private readonly onLine: (line: Buffer) => void;
  private readonly options: FollowOptions;
  private watcher: FSWatcher | undefined;
  private descriptor: number | undefined;
  private seen: Stats | undefined;
  private offset = 0;
  private witness = Buffer.alloc(0);
  private quietPolls = 0;
  /** Only while a line is unfinished, as it may hold megabytes. */
  private splitter: LineSplitter | undefined;

  constructor(path: string, onLine: (line: Buffer) => void, options: FollowOptions = {}) {
    this.path = path;
    this.onLine = onLine;
    this.options = options;
  }

  poll(): void {
    const [now, seen] = [statOf(this.path), this.seen];
    if (now && seen && now.ino === seen.ino && now.size === seen.size && now.mtimeMs === seen.mtimeMs) {
      if (++this.quietPolls === QUIET_POLLS) this.release(this.options.lasting);
      return;
    }
    this.quietPolls = 0;
    if (now?.ino !== seen?.ino) {
      // Moved away: the open file may still have gained lines first.
      this.drain();
      if (now) this.release();
    }
    if (!now?.isFile()) return;
    this.descriptor ??= attempt(() => openSync(this.path, "r"));
    if (this.descriptor === undefined) return;
    this.watcher ??= this.watch();
    this.seen = fstatSync(this.descriptor);
    this.drain();
  }

  /** Reads to the end, takes a last line that has no line break, and closes the file. */
  finish(): void {
    this.poll();
    this.splitter?.end();
    this.release();
  }

  private watch(): FSWatcher | undefined {
    const { onChange } = this.options;
    if (!onChange) return undefined;
    const listener = (): void => {
      this.poll();
      onChange();
    };
    // Without a watch, as when the system has run out of them, the polls still read everything.
    return attempt(() => watch(this.path, { persistent: false }, listener).on("error", () => {}));
  }

  private read(length: number, position: number): Buffer {
    const bytes = attempt(() => readSync(this.descriptor as number, chunk, 0, length, position));
    return chunk.subarray(0, bytes ?? 0);
  }

  private drain(): void {
    if (this.descriptor === undefined) return;
    if (!this.read(this.witness.length, this.offset - this.witness.length).equals(this.witness)) {
      this.splitter?.end();
      this.offset = 0;
      this.witness = Buffer.alloc(0);
      this.options.onRestart?.();
    }
    for (let bytes = this.read(chunk.length, this.offset); bytes.length > 0; ) {
      this.offset += bytes.length;
      this.witness = Buffer.concat([this.witness, bytes.subarray(-WITNESS_BYTES)]).subarray(-WITNESS_BYTES);
      this.splitter ??= splitJsonLines(this.onLine);
      this.splitter.write(bytes);
      bytes = this.read(chunk.length, this.offset);
    }
    if (this.witness.at(-1) === 10) this.splitter = undefined;
  }

  private release(stillWatched = false): void {
    if (!stillWatched) {
      this.watcher?.close();
      this.watcher = undefined;
    }
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
