import { closeSync, fstatSync, openSync, renameSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensurePrivateFolder } from "../system/paths.ts";

const TAIL_BYTES = 4096;
/** Past this size a log replaces its predecessor. */
const LOG_BYTES = 10 << 20;

export const logPath = (folder: string, harness: string): string => join(folder, "logs", `${harness}.log`);

/** A run's output: appended to its harness's log, with the end kept for the classifier. */
export class Output {
  readonly #path: string;
  #file: number | undefined;
  #size = 0;
  #tail = Buffer.alloc(0);

  constructor(path: string, heading: string) {
    this.#path = path;
    this.#log(Buffer.from(`--- ${heading}\n`));
  }

  write(chunk: Buffer): void {
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.#log(chunk);
  }

  tail(): string {
    return this.#tail.toString();
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #log(chunk: Buffer): void {
    try {
      if (this.#file === undefined) {
        ensurePrivateFolder(dirname(this.#path));
        this.#file = openSync(this.#path, "a", 0o600);
        this.#size = fstatSync(this.#file).size;
      }
      this.#size += writeSync(this.#file, chunk);
      if (this.#size <= LOG_BYTES) return;
      this.close();
      renameSync(this.#path, `${this.#path}.1`);
    } catch {
      // A full disk loses log lines. The meter and the classifier do not read the file, so the caps still hold.
    }
  }
}
