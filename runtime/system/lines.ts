import { isObject, type JsonObject } from "./store/object.ts";

const NEWLINE = 10;
const DEFAULT_MAX_BYTES = 8 << 20;
/** How much of each end of an oversize line is kept. */
const END_BYTES = 64 << 10;

export interface LineOptions {
  /** Only lines that hold one of these are delivered. The rest are never split or decoded. */
  readonly needles?: readonly string[];
  /** A longer line goes to `onOversize` instead, so memory stays bounded. Default 8 MiB. */
  readonly maxBytes?: number;
  /** A line without its "\n". The bytes are valid only during the call. */
  readonly onLine: (line: Buffer) => void;
  /** The first and last 64 KiB of a line past `maxBytes`, whatever the needles. */
  readonly onOversize?: (head: Buffer, tail: Buffer) => void;
}

export interface LineSplitter {
  /** The chunk is not kept, so the caller may reuse it. */
  write(chunk: Buffer): void;
  /** Delivers a last line that has no "\n". The splitter can then start on another stream. */
  end(): void;
}

/** Splits a byte stream into lines, in bounded memory. */
export function splitLines({ needles, maxBytes = DEFAULT_MAX_BYTES, onLine, onOversize }: LineOptions): LineSplitter {
  const wanted = needles?.map((needle) => Buffer.from(needle));
  const endBytes = Math.min(END_BYTES, maxBytes);
  /** The unfinished line, or only its tail once `head` is set. Reused, as fresh buffers would outrun the collector. */
  let held = Buffer.alloc(0);
  let heldBytes = 0;
  let head: Buffer | undefined;

  function hold(part: Buffer): void {
    if (!head && heldBytes + part.length > maxBytes) {
      head = Buffer.concat([held.subarray(0, heldBytes), part], endBytes);
    }
    const added = head ? part.subarray(-endBytes) : part;
    if (head) {
      const kept = Math.min(heldBytes, endBytes - added.length);
      held.copyWithin(0, heldBytes - kept, heldBytes);
      heldBytes = kept;
    }
    if (heldBytes + added.length > held.length) {
      const larger = Buffer.allocUnsafe(Math.min(maxBytes, 4 * (heldBytes + added.length)));
      held.copy(larger, 0, 0, heldBytes);
      held = larger;
    }
    heldBytes += added.copy(held, heldBytes);
  }

  function deliver(line: Buffer): void {
    if (line.length > maxBytes) onOversize?.(line.subarray(0, endBytes), line.subarray(-endBytes));
    else onLine(line);
  }

  function end(): void {
    const [first, line] = [head, held.subarray(0, heldBytes)];
    head = undefined;
    heldBytes = 0;
    if (first) onOversize?.(first, line);
    else if (line.length > 0 && (!wanted || wanted.some((needle) => line.includes(needle)))) onLine(line);
  }

  function everyLine(lines: Buffer): void {
    for (let start = 0; start < lines.length; ) {
      const stop = lines.indexOf(NEWLINE, start);
      const line = lines.subarray(start, stop);
      if (!wanted || line.length > maxBytes || wanted.some((needle) => line.includes(needle))) deliver(line);
      start = stop + 1;
    }
  }

  /** Searches for the needles, and for line ends only around a hit. */
  function matchingLines(lines: Buffer, sought: readonly Buffer[]): void {
    const hits = sought.map(() => -1);
    for (let start = 0; ; ) {
      let first = lines.length;
      for (let index = 0; index < hits.length; index++) {
        let hit = hits[index] as number;
        if (hit < start) {
          hit = lines.indexOf(sought[index] as Buffer, start);
          if (hit < 0) hit = lines.length;
          hits[index] = hit;
        }
        first = Math.min(first, hit);
      }
      if (first === lines.length) return;
      start = lines.indexOf(NEWLINE, first) + 1;
      onLine(lines.subarray(lines.lastIndexOf(NEWLINE, first) + 1, start - 1));
    }
  }

  function write(chunk: Buffer): void {
    const stop = chunk.lastIndexOf(NEWLINE) + 1;
    let start = 0;
    if (stop > 0 && heldBytes > 0) {
      start = chunk.indexOf(NEWLINE) + 1;
      hold(chunk.subarray(0, start - 1));
      end();
    }
    const whole = chunk.subarray(start, stop);
    if (wanted && whole.length <= maxBytes) matchingLines(whole, wanted);
    else everyLine(whole);
    hold(chunk.subarray(stop));
  }

  return { write, end };
}

export type { JsonObject };

export function asObject(value: unknown): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

/** The object on a line of an agent's output, or nothing: such output mixes JSON with prose and cut-off lines. */
export function parseJsonObject(line: Buffer | string): JsonObject | undefined {
  const text = line.toString().trim();
  if (!text.startsWith("{") || !text.endsWith("}")) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
