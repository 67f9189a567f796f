import { closeSync, mkdtempSync, openSync, ReadStream, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";

const MAX_BYTES = 1 << 30;
const READ_BYTES = 64 << 10;
/** Input up to this size, which ends this soon, is taken in whole before the first attempt. */
const PROMPT_BYTES = 1 << 20;
const TURN_MS = 2;
const PIPE_TURNS = 10;
const FILE_TURNS = 500;

/** A file with no name, so that no prompt is left on the disk however this process ends. */
function anonymousFile(): number {
  const folder = mkdtempSync(join(tmpdir(), "policygen-"));
  try {
    return openSync(join(folder, "stdin"), "a+", 0o600);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Gives every attempt the same input. The source is read only as far as an attempt asks, so it need never end. */
export class Replay {
  readonly #source: Readable;
  readonly #chunks: AsyncIterator<Buffer | string>;
  #file: number | undefined;
  #reopened: number | undefined;
  #savedBytes = 0;
  /** Chunks that could not be saved, for the attempt that is running. */
  readonly #unsaved: Buffer[] = [];
  #failure: Error | undefined;
  #pulling: Promise<void> | undefined;
  #ended = false;
  #attempts = 0;

  constructor(source: Readable) {
    this.#source = source;
    this.#chunks = source[Symbol.asyncIterator]();
  }

  /** The next attempt's stdin. */
  async open(): Promise<Readable | number | undefined> {
    if (this.#attempts++ === 0) await this.#awaitPrompt();
    else if (this.#failure) throw new Error(`cannot retry, as stdin could not be kept: ${this.#failure.message}`);
    const whole = this.#ended && !this.#failure;
    if (whole && this.#file === undefined) return undefined;
    if (!whole || process.platform !== "linux") return this.#stream();
    // As a file, since on Linux a program cannot open /dev/stdin when that is one of Node's pipes.
    if (this.#reopened !== undefined) closeSync(this.#reopened);
    this.#reopened = openSync(`/proc/self/fd/${this.#file}`, "r");
    return this.#reopened;
  }

  close(): void {
    this.#ended = true;
    this.#source.destroy();
    for (const file of [this.#file, this.#reopened]) if (file !== undefined) closeSync(file);
    this.#savedBytes = 0;
  }

  /** The wait is counted in turns of the event loop, as on a busy machine one timer can fire before anything is read. */
  async #awaitPrompt(): Promise<void> {
    let turns = this.#source instanceof ReadStream ? FILE_TURNS : PIPE_TURNS;
    while (turns > 0 && !this.#ended && !this.#failure && this.#savedBytes < PROMPT_BYTES) {
      if (await Promise.race([this.#pull(), setTimeout(TURN_MS, true)])) turns--;
    }
  }

  #pull(): Promise<void> {
    // A source that fails has ended, as it would have for the child.
    this.#pulling ??= this.#chunks
      .next()
      .catch(() => ({ done: true, value: "" }))
      .then(({ done, value }) => {
        this.#pulling = undefined;
        if (done) this.#ended = true;
        else if (!this.#ended) this.#save(typeof value === "string" ? Buffer.from(value) : value);
      });
    return this.#pulling;
  }

  #save(chunk: Buffer): void {
    try {
      if (this.#failure) throw this.#failure;
      if (this.#savedBytes + chunk.length > MAX_BYTES) throw new Error("it is larger than 1 GiB");
      this.#file ??= anonymousFile();
      writeFileSync(this.#file, chunk);
      this.#savedBytes += chunk.length;
    } catch (error) {
      this.#failure = error as Error;
      this.#unsaved.push(chunk);
    }
  }

  #stream(): Readable {
    let offset = 0;
    const read = (): void => {
      if (stream.destroyed) return;
      if (this.#file !== undefined && offset < this.#savedBytes) {
        const chunk = Buffer.allocUnsafe(Math.min(READ_BYTES, this.#savedBytes - offset));
        offset += readSync(this.#file, chunk, 0, chunk.length, offset);
        stream.push(chunk);
      } else if (this.#unsaved.length > 0 || this.#ended) stream.push(this.#unsaved.shift() ?? null);
      else void this.#pull().then(read);
    };
    const stream: Readable = new Readable({ read });
    return stream;
  }
}
