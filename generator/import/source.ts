import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { PolicyError, type SourceFile, type Span } from "../diagnostic.ts";

export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;

export function refusal(span: Span, message: string, help?: string): PolicyError {
  return new PolicyError([{ severity: "error", span, message, help }]);
}

export function spanAt(file: SourceFile, start: number, length = 1): Span {
  return { file, start, end: start + length };
}

/** A file's text with LF line ends. A byte order mark outranks `encoding`. */
export function decodeSource(path: string, bytes: Uint8Array, encoding = "utf-8"): SourceFile {
  const known = normalizeEncoding(encoding);
  const file = { path, text: legacyHookDecode(bytes, known ?? "utf-8").replace(/\r\n?/g, "\n") };
  if (!known)
    throw refusal(spanAt(file, 0), `the encoding ${JSON.stringify(encoding)} is unknown`, "try utf-8 or windows-1252");
  const bad = file.text.search(/[\0\ufffd]/);
  if (bad >= 0) {
    const help = "save it as .xlsx, or as CSV or DMN in UTF-8, or name its encoding, such as --encoding windows-1252";
    throw refusal(spanAt(file, bad), `the file is not text in ${known}`, help);
  }
  return file;
}

export function readBytes(path: string): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(`${path}: ${stats ? "not a regular file" : "no such file"}`);
  if (stats.size > MAX_SOURCE_BYTES) throw new Error(`${path} is larger than ${MAX_SOURCE_BYTES >> 20} MiB; split it`);
  return readFileSync(path);
}
