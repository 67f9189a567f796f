/** Looking at the files that agents keep. */
import { closeSync, type Dirent, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Place } from "./agent.ts";

const FIRST_LINE_BYTES = 256 << 10;

/** Agents' files come, go and are half written at any moment, and the next poll tries again. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));

export function entriesOf(folder: string): Dirent[] {
  return (statOf(folder) && attempt(() => readdirSync(folder, { withFileTypes: true }))) || [];
}

/** The `.jsonl` files, compressed or not, in a folder and, to `depth`, in those below it. */
export function transcriptsUnder(folder: string, depth: number): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.endsWith(".jsonl") || entry.name.endsWith(".jsonl.zst")) return [path];
    return depth > 0 && !entry.isFile() ? transcriptsUnder(path, depth - 1) : [];
  });
}

/** A file's first line, or as much of it as is ever needed; nothing until it is whole. */
export function firstLine(path: string): string | undefined {
  return attempt(() => {
    const descriptor = openSync(path, "r");
    try {
      const buffer = Buffer.allocUnsafe(FIRST_LINE_BYTES);
      const bytes = buffer.subarray(0, readSync(descriptor, buffer));
      const end = bytes.indexOf(10);
      return end >= 0 || bytes.length === buffer.length ? bytes.toString("utf8", 0, end) : undefined;
    } finally {
      closeSync(descriptor);
    }
  });
}

export const homeOf = ({ env }: Place): string => env.HOME || homedir();

/** A folder, then each one above it. */
export function upwardsFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwardsFrom(dirname(folder))];
}

/** The root of the Git repository that a folder is in. */
export function repositoryOf(folder: string): string | undefined {
  return upwardsFrom(folder).find((one) => statOf(join(one, ".git")));
}
