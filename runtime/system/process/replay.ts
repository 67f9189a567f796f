import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";

const MAX_BYTES = 1 << 30;
const READ_BYTES = 64 << 10;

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
  open(): Readable {
    if (this.#attempts++ > 0 && this.#failure) {
      throw new Error(`cannot retry, as stdin could not be kept: ${this.#failure.message}`);
    }
    return this.#stream();
  }

  close(): void {
    this.#ended = true;
    this.#source.destroy();
    if (this.#file !== undefined) closeSync(this.#file);
    this.#savedBytes = 0;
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
