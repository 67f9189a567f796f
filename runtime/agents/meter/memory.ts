import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../system/duration.ts";
import { updateText } from "../../system/store/file.ts";
import type { JsonObject } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { attempt } from "../files.ts";

const VERSION = 1;
const KEPT_MS = 30 * DAY_MS;

/** When each folder was last cleared of old sessions. */
const sweptAtMs = new Map<string, number>();

/**
 * What earlier runs counted of a session, for agents that repeat it when they resume. Transcripts' timestamps tell
 * the same, so a file that is lost or cannot be written costs little.
 */
export class Memory {
  private readonly folder: string | undefined;

  constructor(folder: string | undefined) {
    this.folder = folder;
  }

  recall(key: string): JsonObject | undefined {
    const { folder } = this;
    const stored = folder === undefined ? undefined : attempt(() => readJson(join(folder, `${key}.json`)));
    return stored?.version === VERSION ? stored : undefined;
  }

  async keep(key: string, facts: JsonObject): Promise<void> {
    const { folder } = this;
    if (folder === undefined) return;
    await updateText(join(folder, `${key}.json`), () => JSON.stringify({ version: VERSION, ...facts })).catch(() => {});
    const nowMs = Date.now();
    if (nowMs - (sweptAtMs.get(folder) ?? 0) < DAY_MS) return;
    sweptAtMs.set(folder, nowMs);
    for (const path of attempt(() => readdirSync(folder))?.map((name) => join(folder, name)) ?? []) {
      attempt(() => nowMs - statSync(path).mtimeMs > KEPT_MS && rmSync(path));
    }
  }
}
