import { type JsonObject, type LineSplitter, parseJsonObject } from "../../system/lines.ts";
import { splitJsonLines } from "./follower.ts";

/** Every event has a type, and every reading the word "rate". No other line is looked at. */
const NEEDLES = ['"type"', '"rate'];
const MAX_LINE_BYTES = 1 << 20;
/** Most of an agent's output is tools' results and pieces of text, of which only the type matters. */
const BULK = Object.entries({
  '{"type":"user"': { type: "user" },
  '{"type":"stream_event","event":{"type":"content_block_': undefined,
  '{"type":"item.updated"': undefined,
}).map(([start, event]) => ({ start: Buffer.from(start), event }));

const startsWith = (line: Buffer, start: Buffer): boolean => start.every((byte, index) => line[index] === byte);

/** Finds the events among a job's standard output. */
export function eventLines(onEvent: (event: JsonObject) => void): LineSplitter {
  const onLine = (line: Buffer): void => {
    const bulk = BULK.find(({ start }) => startsWith(line, start));
    const event = bulk ? bulk.event : parseJsonObject(line);
    if (event) onEvent(event);
  };
  return splitJsonLines(onLine, { needles: NEEDLES, maxBytes: MAX_LINE_BYTES });
}
