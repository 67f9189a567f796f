import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { sightingLines } from "../../agents/sightings.ts";
import type { Report } from "../readings/merge.ts";
import { enqueue, recordSightings } from "../readings/record.ts";

/** A response's shares follow its tool's output, so the latest are near the end. */
const TAIL_BYTES = 256 << 10;

/** Records the shares at the end of a session's transcript. */
export async function recordTranscript(directory: string, slug: string, path: string): Promise<void> {
  const reports: Report[] = [];
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    const lines = sightingLines("recorded", (sighting) => enqueue(reports, sighting));
    lines.write(tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length)));
    lines.end();
  } finally {
    closeSync(file);
  }
  await recordSightings(directory, slug, reports);
}
