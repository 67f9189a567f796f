import type { Stats } from "node:fs";
import { type Node, parseTree } from "jsonc-parser";
import { BrokenFileError } from "./errors.ts";
import { setAside, updateText } from "./file.ts";
import type { JsonObject } from "./object.ts";
import { BOM, parseObject, withoutBom } from "./read.ts";
import { rewrite } from "./rewrite.ts";

const MAX_DEPTH = 64;

/** Takes the prototype from every object in a value. False if the value is nested deeper than `levels`. */
function stripWithin(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (!Array.isArray(value)) Object.setPrototypeOf(value, null);
  return levels > 0 && Object.values(value).every((item) => stripWithin(item, levels - 1));
}

function parseDraft(path: string, source: string): JsonObject {
  const draft = parseObject(path, source);
  if (!stripWithin(draft, MAX_DEPTH)) throw new BrokenFileError(path, `is nested deeper than ${MAX_DEPTH} levels`);
  return draft;
}

/** Moves a file that `updateJson` cannot edit out of the way. Gives its new path, if it was moved. */
export function setAsideIfBroken(path: string): Promise<string | undefined> {
  return setAside(path, ({ text }) => parseDraft(path, withoutBom(text)));
}

const plainText = (value: JsonObject): string => `${JSON.stringify(value, null, 2)}\n`;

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
    const draft = parseDraft(path, source);
    // A file that survives a round trip, as ours do, has no spelling to keep, and is spared the slower parser.
    const isPlain = plainText(draft) === source;
    result = edit(draft, old?.stats);
    const text = isPlain ? plainText(draft) : rewrite(source, parseTree(source) as Node, draft);
    if (text === source) return undefined;
    return old?.text.startsWith(BOM) ? BOM + text : text;
  });
  return result as T;
}
