import { fstatSync, readSync } from "node:fs";
import { currentTime } from "../../../generated/ts/spend-cap.node.ts";
import { reportedEpoch, type Sighting, sightingLines, sightingOf } from "../../agents/sightings.ts";
import { parseJsonObject } from "../../system/lines.ts";
import { unless } from "../../system/store/errors.ts";
import type { Report } from "./merge.ts";
import { enqueue, recordSightings } from "./record.ts";

const READ_BYTES = 256 << 10;
/** A status line is a few kilobytes; anything past this is a log, which is read a line at a time. */
const DOCUMENT_BYTES = 1 << 20;
const BATCH = 5000;
const RETRY_MS = 10;

export interface Intake {
  /** The start of the input, which is all of a status line. */
  readonly head: Buffer;
  /** Why nothing, or not everything, was recorded. */
  readonly failure?: Error;
}

/** When the job that wrote a log began: the time on its first line, unless that is a lone reading. */
function startOf(head: Buffer): number | undefined {
  const first = parseJsonObject(head.subarray(0, head.indexOf("\n") + 1));
  return (first && !sightingOf(first, "recorded") && reportedEpoch(first.timestamp)) || undefined;
}

/** Records the readings on a file descriptor as they arrive: one JSON document, or a stream of lines. */
export async function recordInput(directory: string, slug: string, input: number): Promise<Intake> {
  const stats = fstatSync(input);
  // A saved log is no newer than its file. File times can be coarse, so it gets the benefit of a second.
  const ageMs = Math.max(0, Math.floor(Date.now() - stats.mtimeMs) - 1000);
  const savedAt = stats.isFile() ? Math.round(currentTime() * 1000 - ageMs) / 1000 : undefined;
  const pending: Report[] = [];
  let head = Buffer.alloc(0);
  let beganAt: number | undefined;
  let found = false;
  let failure: Error | undefined;
  const take = (sighting: Sighting): void => {
    if (!found) beganAt = startOf(head);
    found = true;
    enqueue(pending, { at: savedAt, ...sighting, beganAt });
  };
  // After a failure the input is still read to its end, so that the agent that writes it is not cut off.
  const flush = (): Promise<void> =>
    recordSightings(directory, slug, pending.splice(0)).catch((error: Error) => {
      failure = error;
    });

  const lines = sightingLines("recorded", take);
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  for (;;) {
    const bytes = unless(["EAGAIN"], () => readSync(input, buffer));
    if (bytes === 0) break;
    if (bytes === undefined) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    const chunk = buffer.subarray(0, bytes ?? 0);
    if (head.length < DOCUMENT_BYTES) head = Buffer.concat([head, chunk]);
    lines.write(chunk);
    if (!stats.isFile() || pending.length >= BATCH) await flush();
  }
  lines.end();
  if (!found) {
    const whole = parseJsonObject(head);
    const sighting = whole && sightingOf(whole, "recorded");
    if (sighting) take(sighting);
    else if (!whole && !head.toString().split("\n").some(parseJsonObject)) {
      const got = head.length === 0 ? "is empty" : "holds no JSON object";
      failure = new Error(`stdin ${got}; give it Claude Code's status-line JSON or stream-json, or a Codex rollout`);
    }
  }
  await flush();
  return { head, failure };
}
