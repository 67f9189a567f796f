import { BrokenFileError } from "./errors.ts";
import { readText } from "./file.ts";
import { isObject, type JsonObject } from "./object.ts";

export const BOM = "\uFEFF";

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

function syntaxError(source: string): string {
  try {
    JSON.parse(source);
    return "";
  } catch (error) {
    return (error as Error).message;
  }
}

/**
 * The line of the first fault in a text that is not JSON. For a stray token JSON.parse gives no position, so the text
 * is halved until that token is its end. A parser that has positions would cost every quick command its start-up.
 */
function faultLine(source: string): number {
  const isStray = (length: number): boolean => syntaxError(source.slice(0, length)).startsWith("Unexpected token");
  let [low, high] = [0, source.length];
  if (isStray(high)) {
    while (low + 1 < high) {
      const middle = (low + high) >> 1;
      if (isStray(middle)) high = middle;
      else low = middle;
    }
  } else low = Number(/at position (\d+)/.exec(syntaxError(source))?.[1] ?? source.trimEnd().length);
  return source.slice(0, low).split("\n").length;
}

export function parseObject(path: string, source: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch {
    throw new BrokenFileError(path, source.trim() ? `is not valid JSON at line ${faultLine(source)}` : "is empty");
  }
  if (!isObject(value)) throw new BrokenFileError(path, "must hold a JSON object");
  return value;
}

/** The object in a JSON file, or undefined if there is no such file. Look users' keys up with `Object.hasOwn`. */
export function readJson(path: string): JsonObject | undefined {
  const stored = readText(path);
  return stored && parseObject(path, withoutBom(stored.text));
}
