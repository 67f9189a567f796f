import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { type Sighting, sightingOf } from "../../agents/sightings.ts";
import { parseJsonObject } from "../../system/lines.ts";
import { recordSightings } from "../readings/record.ts";

/** A response's shares follow its tool's output, so the latest are near the end. */
const TAIL_BYTES = 256 << 10;
const NEWLINE = 10;

function tailOf(path: string): Buffer {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}

function lastSighting(lines: Buffer): Sighting | undefined {
  for (let end = lines.length; end > 0; ) {
    const start = lines.lastIndexOf(NEWLINE, end - 1);
    const message = parseJsonObject(lines.subarray(start + 1, end));
    const sighting = message && sightingOf(message, "recorded");
    if (sighting) return sighting;
    end = start;
  }
  return undefined;
}

/** Records the last shares in a session's transcript. */
export async function recordTranscript(directory: string, slug: string, path: string): Promise<void> {
  const sighting = lastSighting(tailOf(path));
  if (sighting) await recordSightings(directory, slug, [sighting]);
}
