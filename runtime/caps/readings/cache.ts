import { type Stats, writeFileSync } from "node:fs";
import { BrokenFileError } from "../../system/store/errors.ts";
import { updateText } from "../../system/store/file.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { parseObject, withoutBom } from "../../system/store/read.ts";

/** Starts afresh a file that is not a JSON object, and keeps what it held beside it. */
async function setAside(path: string): Promise<void> {
  await updateText(path, (old) => {
    try {
      parseObject(path, withoutBom(old?.text ?? "{}"));
      return undefined;
    } catch {
      writeFileSync(`${path}.broken`, old?.text ?? "", { mode: 0o600 });
      process.stderr.write(`policygen: ${path} was not valid JSON; it is kept as ${path}.broken\n`);
      return "{}\n";
    }
  });
}

/** Edits a file of observations. Unlike a rules file, a broken one is replaced: it would hold every account for ever. */
export async function updateCache<T>(path: string, edit: (draft: JsonObject, stats?: Stats) => T): Promise<T> {
  // Loaded late, as most status lines change nothing.
  const { updateJson } = await import("../../system/store/update.ts");
  try {
    return await updateJson(path, edit);
  } catch (error) {
    if (!(error instanceof BrokenFileError)) throw error;
    await setAside(path);
    return updateJson(path, edit);
  }
}
