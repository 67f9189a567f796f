import { closeSync, fstatSync, openSync, renameSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { Writable } from "node:stream";
import { ensurePrivateFolder } from "../system/paths.ts";

/** Past this size a log replaces its predecessor. */
const LOG_BYTES = 10 << 20;

export const logPath = (folder: string, harness: string): string => join(folder, "logs", `${harness}.log`);

/** Where a run's output goes. A full disk loses lines, and nothing else: no guard reads the log. */
export function openLog(path: string, heading: string): Writable {
  let [file, size]: [number | undefined, number] = [undefined, 0];
  const close = (): void => {
    if (file !== undefined) closeSync(file);
    file = undefined;
  };
  const log = new Writable({
    write(chunk: Buffer, _, done): void {
      try {
        if (file === undefined) {
          ensurePrivateFolder(dirname(path));
          file = openSync(path, "a", 0o600);
          size = fstatSync(file).size;
        }
        size += writeSync(file, chunk);
        if (size > LOG_BYTES) {
          close();
          renameSync(path, `${path}.1`);
        }
      } catch {
        // See above.
      }
      done();
    },
  }).on("close", close);
  log.write(`--- ${heading}\n`);
  return log;
}
