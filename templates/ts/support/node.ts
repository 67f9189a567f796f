import { isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { type DocumentFile, Documents } from "./documents.ts";
import { InputError } from "./inputs.ts";
import { MAX_FILE_BYTES } from "./limits.ts";

export function underHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

export function readDocumentFile(path: string): DocumentFile {
  let descriptor: number | undefined;
  try {
    // A pipe in the file's place must not hang the caller.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return { problem: "cannot be read" };
    if (stats.size > MAX_FILE_BYTES) return { problem: `is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB` };
    const bytes = readFileSync(descriptor);
    if (!isUtf8(bytes)) return { problem: "is not valid JSON" };
    return { text: bytes.toString(), modified: Math.floor(stats.mtimeMs / 1000) };
  } catch (error) {
    const { code } = error as { code?: string };
    return code === "ENOENT" || code === "ENOTDIR" ? null : { problem: "cannot be read" };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function documentsIn(folder: string, texts: Readonly<Record<string, string>>): Documents {
  return new Documents(folder, (name) => {
    const text = texts[name];
    return typeof text === "string"
      ? { text, modified: Math.floor(Date.now() / 1000) }
      : readDocumentFile(`${folder}/${name}`);
  });
}

/** In epoch seconds: the time in an environment variable, or else the system's. */
export function timeIn(variable: string, expected: string): number {
  const text = process.env[variable];
  if (!text) return Date.now() / 1000;
  if (/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(text.trim())) return Number(text);
  throw new InputError([variable], `must be ${expected}`);
}

/** A result whose fields can also be read under other names. */
export type Aliased<T, A extends Record<string, keyof T>> = T & { [Alias in keyof A]: T[A[Alias]] };

/** The aliases are not enumerable, so JSON shows each field once. */
export function withAliases<T extends object, const A extends Record<string, keyof T>>(
  result: T,
  aliases: A,
): Aliased<T, A> {
  for (const [alias, field] of Object.entries(aliases)) Object.defineProperty(result, alias, { value: result[field] });
  return result as Aliased<T, A>;
}
