import { readFileSync } from "node:fs";
import { Decompress } from "fzstd";
import { attempt } from "../files.ts";
import { Follower, splitJsonLines } from "../meter/follower.ts";
import { type RolloutReader, readRolloutLine } from "./rollout.ts";

/** Codex compresses a rollout that has gone cold, and unpacks it before it writes to it again. */
export const isCompressed = (path: string): boolean => path.endsWith(".zst");

/** Reads a rollout as it stands, compressed or not. Of a damaged one it reads what comes before the damage. */
export function readRollout(path: string, reader: RolloutReader): void {
  const onLine = (line: Buffer): void => readRolloutLine(line, reader);
  if (!isCompressed(path)) {
    new Follower(path, onLine).finish();
    return;
  }
  const lines = splitJsonLines(onLine);
  const stream = new Decompress((bytes) => lines.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
  attempt(() => stream.push(readFileSync(path), true));
  lines.end();
}
