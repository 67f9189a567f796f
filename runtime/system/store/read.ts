import { visit } from "jsonc-parser";
import { BrokenFileError } from "./errors.ts";
import { readText } from "./file.ts";
import { isObject, type JsonObject } from "./object.ts";

export const BOM = "\uFEFF";

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** The line of the first fault in a text that is not JSON. JSON.parse often gives none, and quotes the text instead. */
function faultLine(source: string): number {
  let line = 0;
  const stop = (_error: unknown, _offset: number, _length: number, startLine: number): never => {
    line = startLine;
    throw new SyntaxError();
  };
  try {
    visit(source, { onError: stop }, { disallowComments: true });
  } catch {
    // Stopped at the fault, or else by nesting too deep for the parser.
  }
  return line + 1;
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
