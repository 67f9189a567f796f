import type { Stats } from "node:fs";
import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { BrokenFileError } from "./errors.ts";
import { updateText } from "./file.ts";
import type { JsonObject } from "./object.ts";
import { BOM, parseObject, withoutBom } from "./read.ts";
import { rewrite } from "./rewrite.ts";

const MAX_DEPTH = 64;

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}

/**
 * Edits the object in a JSON file, locked and atomically, and gives what `edit` returns.
 *
 * `edit` changes `draft` in place. Its objects have no prototype, and what it leaves alone keeps its exact text. For a
 * missing file it gets an empty object and no `stats`. Nothing is written if it changes nothing or throws, or if the
 * file is broken. It may be called more than once, and the last call counts.
 */
export async function updateJson<T>(path: string, edit: (draft: JsonObject, stats?: Stats) => T): Promise<T> {
  let result: T | undefined;
  await updateText(path, (old) => {
    const source = old ? withoutBom(old.text) : "{}\n";
    if (isDeeperThan(parseObject(path, source), MAX_DEPTH)) {
      throw new BrokenFileError(path, `is nested deeper than ${MAX_DEPTH} levels`);
    }
    const root = parseTree(source) as Node;
    const draft: JsonObject = getNodeValue(root);
    result = edit(draft, old?.stats);
    const text = rewrite(source, root, draft);
    if (text === source) return undefined;
    return old?.text.startsWith(BOM) ? BOM + text : text;
  });
  return result as T;
}
