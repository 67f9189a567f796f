import { write } from "node:fs";
import { Writable } from "node:stream";
import { isatty } from "node:tty";

const RETRY_MS = 20;
const opened = new Map<number, Writable>();

/** Writes from the thread pool: Node's own stream for a terminal blocks, so Ctrl-S would stop the whole process. */
function terminalStream(descriptor: number): Writable {
  const writeAll = (chunk: Buffer, done: (error?: Error) => void): void =>
    write(descriptor, chunk, (error, bytes) => {
      if (error?.code === "EAGAIN") setTimeout(writeAll, RETRY_MS, chunk, done);
      else if (error || bytes === chunk.length) done(error ?? undefined);
      else writeAll(chunk.subarray(bytes), done);
    });
  return new Writable({ write: (chunk, _, done) => writeAll(chunk, done) });
}

/** Standard output or error for a process that guards jobs: a write never blocks it, and a failed one never ends it. */
export function standardStream(descriptor: 1 | 2): Writable {
  const known = opened.get(descriptor);
  if (known) return known;
  const stream = isatty(descriptor) ? terminalStream(descriptor) : descriptor === 1 ? process.stdout : process.stderr;
  opened.set(
    descriptor,
    stream.on("error", () => {}),
  );
  return stream;
}

/** Whether a sink is done with a chunk once it has called back. Any other may hold on to what it is given. */
export const letsGoOfChunks = (sink: Writable): boolean => "fd" in sink || [...opened.values()].includes(sink);

/** Settles once all that has been written so far has gone out, or cannot. */
export function flushed(sink: Writable | undefined): Promise<unknown> {
  if (!sink?.writableLength || sink.writableEnded) return Promise.resolve();
  return new Promise((resolve) => sink.write("", resolve));
}
