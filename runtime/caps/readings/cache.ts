import { type Stats, write } from "node:fs";
import { BrokenFileError } from "../../system/store/errors.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { printable } from "../../system/terminal.ts";

/** Edits a file of observations. Unlike a rules file, a broken one is replaced: it would hold every account for ever. */
export async function updateCache<T>(path: string, edit: (draft: JsonObject, stats?: Stats) => T): Promise<T> {
  // Loaded late, as most status lines change nothing.
  const { setAsideIfBroken, updateJson } = await import("../../system/store/update.ts");
  try {
    return await updateJson(path, edit);
  } catch (error) {
    if (!(error instanceof BrokenFileError)) throw error;
    const kept = await setAsideIfBroken(path);
    // Not through process.stderr, which would make a guard wait for a paused terminal.
    if (kept) write(2, `${printable(`policygen: ${path} ${error.problem}; it is kept as ${kept}`)}\n`, () => {});
    return updateJson(path, edit);
  }
}
