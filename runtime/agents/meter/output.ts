import { type JsonObject, type LineSplitter, parseJsonObject } from "../../system/lines.ts";
import { splitJsonLines } from "./follower.ts";

/** Every event has a type, and every reading the word "rate". No other line is looked at. */
const NEEDLES = ['"type"', '"rate'];
const NEWLINE = 10;
const MAX_LINE_BYTES = 1 << 20;
/** Most of an agent's output is tools' results and pieces of text, which tell the meter nothing. */
const BULK = ['{"type":"user"', '{"type":"stream_event","event":{"type":"content_block_'].map((text) =>
  Buffer.from(text),
);
/** What a line must hold to be worth parsing, as a job may print any JSON at all. */
const WANTED =
  /"type"\s*:\s*"(?:assistant|result|system|stream_event|usage|error|thread\.started|turn\.\w+|item\.completed)"|"rate_?[lL]imit/;

const startsWith = (line: Buffer, start: Buffer): boolean => start.every((byte, index) => line[index] === byte);

/** Finds the events among a job's standard output. */
export function eventLines(onEvent: (event: JsonObject) => void): LineSplitter {
  const onLine = (line: Buffer): void => {
    const event = BULK.some((start) => startsWith(line, start)) ? undefined : parseJsonObject(line);
    if (event) onEvent(event);
  };
  const lines = splitJsonLines(onLine, { needles: NEEDLES, maxBytes: MAX_LINE_BYTES });
  let printsEvents = false;
  const write = (chunk: Buffer): void => {
    const [start, stop] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    const whole = chunk.subarray(start, stop);
    // Until a job has printed an event, one search passes over all of a chunk's whole lines.
    printsEvents ||= NEEDLES.some((needle) => whole.includes(needle)) && WANTED.test(whole.toString("latin1"));
    for (const part of printsEvents ? [chunk] : [chunk.subarray(0, start), chunk.subarray(stop)]) lines.write(part);
  };
  return { write, end: lines.end };
}
