import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";

const TAIL_BYTES = 4096;
const READ_BYTES = 64 << 10;

/** The two ends of a pipe. */
type Pipe = readonly [read: number, write: number];

/**
 * Real pipes, as a shell would give. Node's own are sockets, on which a script's `> /dev/stderr` fails on Linux, and it
 * reads them into fresh buffers, which outrun the collector. Empty where none can be made, such as on a full disk.
 */
export function makePipes(count: number): Pipe[] {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), "policygen-"));
    const paths = Array.from({ length: count }, (_, index) => `${folder}/${index}`);
    execFileSync("/usr/bin/mkfifo", paths, { stdio: "ignore" });
    return paths.map((path) => [openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), openSync(path, "w")]);
  } catch {
    return [];
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Passes one of a child's streams on unchanged, no faster than the sink takes it, and keeps its end. */
export class Relay {
  /** What to give the child. */
  readonly stdio: number | "pipe";
  readonly #sink: Writable | undefined;
  readonly #tap: ((chunk: Buffer) => void) | undefined;
  readonly #tail = Buffer.alloc(TAIL_BYTES);
  #tailBytes = 0;
  #writes = 0;
  #source: Readable | undefined;

  constructor(pipe: Pipe | undefined, sink: Writable | undefined, tap?: (chunk: Buffer) => void) {
    this.#sink = sink;
    this.#tap = tap;
    this.stdio = pipe?.[1] ?? "pipe";
    if (!pipe) return;
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    // Any other sink may hold on to what it is given.
    const lent = sink === undefined || sink === process.stdout || sink === process.stderr;
    const callback = (bytes: number): boolean => {
      this.#pass(lent ? buffer.subarray(0, bytes) : Buffer.from(buffer.subarray(0, bytes)));
      return true;
    };
    const options = { fd: pipe[0], writable: false, onread: { buffer, callback } };
    this.#source = new Socket(options as SocketConstructorOpts).on("error", () => {});
  }

  /** The pipe that this relay reads, if it is its own. */
  get source(): Readable | undefined {
    return this.#source;
  }

  /** Call once the child holds its end, with the stream that Node made for it, if any. */
  start(stream?: Readable | null): void {
    if (typeof this.stdio === "number") closeSync(this.stdio);
    else this.#source = stream?.on("data", (chunk: Buffer) => this.#pass(chunk));
  }

  tail(): string {
    return this.#tail.toString("utf8", TAIL_BYTES - this.#tailBytes);
  }

  #pass(chunk: Buffer): void {
    const end = chunk.subarray(-TAIL_BYTES);
    end.copy(this.#tail.copyWithin(0, end.length), TAIL_BYTES - end.length);
    this.#tailBytes = Math.min(TAIL_BYTES, this.#tailBytes + end.length);
    this.#tap?.(chunk);
    if (!this.#sink) return;
    this.#writes++;
    // When the reader has gone, so does the pipe, and the child meets SIGPIPE as it would without us.
    this.#sink.write(chunk, (error) => {
      if (error) this.#source?.destroy();
      else if (--this.#writes === 0) this.#source?.resume();
    });
    if (this.#sink.writableLength > 0) this.#source?.pause();
  }
}
