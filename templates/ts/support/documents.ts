import { fieldsOf, InputError, own, type Reader } from "./inputs.ts";
import { MAX_NESTING } from "./limits.ts";
import { readingJson } from "./numbers.ts";

/** A file's text and its modification time in whole epoch seconds, or why it cannot be had. Null if there is none. */
export type DocumentFile = { text: string; modified: number } | { problem: string } | null;

export type ParsedFile = { json: unknown; modified: number } | { problem: string } | null;

export interface Loaded<T> {
  readonly state: string;
  readonly value: T | null;
  readonly path: string;
  readonly problem: string;
  readonly modified: number;
}

export function nestsTooDeep(validJson: string): boolean {
  let depth = 0;
  for (const bracket of validJson.replace(/\\./g, "").replace(/"[^"]*"|[^[\]{}"]+/g, "")) {
    depth += bracket === "[" || bracket === "{" ? 1 : -1;
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

export function parseFile(file: DocumentFile): ParsedFile {
  if (file === null || "problem" in file) return file;
  const text = file.text.replace(/^\ufeff/, "");
  try {
    const json: unknown = JSON.parse(text);
    return nestsTooDeep(text)
      ? { problem: `is nested deeper than ${MAX_NESTING} levels` }
      : { json, modified: file.modified };
  } catch {
    return { problem: "is not valid JSON" };
  }
}

/** A map with only its entry under `key`. */
export function onlyEntry<T>(map: ReadonlyMap<string, T>, key: string): Map<string, T> {
  return new Map(map.has(key) ? [[key, map.get(key) as T]] : []);
}

/** The files of one folder as they were when first asked for. Each is read and checked once. */
export class Documents {
  readonly folder: string;
  private readonly readFile: (name: string) => DocumentFile;
  private readonly files = new Map<string, ParsedFile>();
  private readonly wholes = new Map<string, Loaded<unknown>>();

  constructor(folder: string, readFile: (name: string) => DocumentFile) {
    this.folder = folder;
    this.readFile = readFile;
  }

  /** For the policy's own code: the document `name`, which is a whole file or the value under `key`. */
  load<T>(name: string, file: string, read: Reader<T>, key?: string): Loaded<T> {
    if (key !== undefined) return this.check(file, read, key);
    const loaded = this.wholes.get(name) ?? this.check(file, read, undefined);
    this.wholes.set(name, loaded);
    return loaded as Loaded<T>;
  }

  /** For the policy's own code: a whole file, in which a fault in `maps` counts only under `key`. */
  loadWithin<T>(name: string, file: string, read: Reader<T>, key: string, maps: readonly string[]): Loaded<T> {
    // A sound file is checked once, however many keys are asked for.
    const whole = this.load(name, file, read);
    if (whole.state !== "invalid") return whole;
    const isObject = (json: unknown): json is object =>
      typeof json === "object" && json !== null && !Array.isArray(json);
    const entryOf = (map: unknown): unknown =>
      isObject(map) ? { ...(own(map, key) !== undefined && { [key]: own(map, key) }) } : map;
    const narrowed = (json: unknown): unknown =>
      isObject(json) ? { ...json, ...Object.fromEntries(maps.map((map) => [map, entryOf(own(json, map))])) } : json;
    return this.check(file, (json) => read(narrowed(json), undefined), undefined);
  }

  private check<T>(file: string, read: Reader<T>, key: string | undefined): Loaded<T> {
    if (!this.files.has(file)) this.files.set(file, parseFile(this.readFile(file)));
    const parsed = this.files.get(file);
    const absent = { state: "missing", value: null, path: `${this.folder}/${file}`, problem: "", modified: 0 };
    if (!parsed) return absent;
    if ("problem" in parsed) return { ...absent, state: "invalid", problem: parsed.problem };
    try {
      const json = key === undefined ? parsed.json : own(fieldsOf(parsed.json, undefined, "an object"), key);
      return json === undefined
        ? absent
        : { ...absent, state: "ok", value: readingJson(() => read(json, key)), modified: parsed.modified };
    } catch (error) {
      if (error instanceof InputError) return { ...absent, state: "invalid", problem: error.message };
      throw error;
    }
  }
}
