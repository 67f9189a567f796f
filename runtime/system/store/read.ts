import { BrokenFileError } from "./errors.ts";
import { readText } from "./file.ts";
import { isObject, type JsonObject } from "./object.ts";

export const BOM = "\uFEFF";

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

export function parseObject(path: string, source: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (error) {
    // The rest of the message quotes the file, which may hold secrets.
    const [, offset, token] = /at position (\d+)|^Unexpected token ('.')/.exec((error as Error).message) ?? [];
    const place = offset ? ` at line ${source.slice(0, Number(offset)).split("\n").length}` : token && ` at a ${token}`;
    throw new BrokenFileError(path, source.trim() ? `is not valid JSON${place ?? ""}` : "is empty");
  }
  if (!isObject(value)) throw new BrokenFileError(path, "must hold a JSON object");
  return value;
}

/** The object in a JSON file, or undefined if there is no such file. Look users' keys up with `Object.hasOwn`. */
export function readJson(path: string): JsonObject | undefined {
  const stored = readText(path);
  return stored && parseObject(path, withoutBom(stored.text));
}
