import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Fault, type SourceFile, type Span } from "../diagnostic.ts";
import { counted, MAX_FILE_BYTES, MAX_FILES, MAX_POLICY_BYTES } from "../limits.ts";

/** A file's bytes, or undefined if there is no such file. Every file of a policy is read through one of these. */
export type ReadFile = (path: string) => Uint8Array | undefined;

export const readFromDisk: ReadFile = (path) => {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_FILE_BYTES) throw new Error(`${path}: larger than the limit of 16 MiB; split the policy`);
  return readFileSync(path);
};

/** The names in a folder, or undefined if there is no such folder. */
export type ListFolder = (path: string) => readonly string[] | undefined;

export const listOnDisk: ListFolder = (path) =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(path) : undefined;

/** An absolute path without symbolic links, which is the same however a file is reached. The file need not exist. */
export type RealPath = (path: string) => string;

export const realPathOnDisk: RealPath = (path) => (existsSync(path) ? realpathSync.native(path) : resolve(path));

export function decodeSource(path: string, bytes: Uint8Array): SourceFile {
  try {
    return { path, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r(?!\n)/g, "\n") };
  } catch {
    const file = { path, text: Buffer.from(bytes).toString() };
    const start = file.text.indexOf("\ufffd");
    throw new Fault({ file, start, end: start + 1 }, "this is not UTF-8", "save the file as UTF-8");
  }
}

/** Where a path leads that is written at `at`. */
export function pathFrom(at: Span, written: string): string {
  const help = "write a path from this file's folder, with forward slashes, such as ../shared/tax.yaml";
  if (/^[a-z][a-z0-9+.-]+:/i.test(written)) throw new Fault(at, "this is a URL, and nothing is fetched", help);
  if (/^([a-z]:|\/|~\/|$)|[\\\0]/i.test(written)) throw new Fault(at, "this is not a relative path", help);
  return join(dirname(at.file.path), written);
}

/** The files that one policy is read from. */
export class PolicyFiles {
  private readonly read: ReadFile;
  private readonly realPath: RealPath;
  private readonly places = new Map<string, string>();
  private readonly pathsByPlace = new Map<string, string>();
  private room = MAX_POLICY_BYTES;

  constructor(read: ReadFile, first: readonly string[], realPath: RealPath = realPathOnDisk) {
    this.read = read;
    this.realPath = realPath;
    for (const path of first) this.pathsByPlace.set(this.placeOf(path), path);
  }

  /** The same for all paths to one file. */
  placeOf(path: string): string {
    const place = this.places.get(path) ?? this.realPath(path);
    this.places.set(path, place);
    return place;
  }

  get paths(): string[] {
    return [...this.pathsByPlace.values()];
  }

  /** `at` is where the file is named. */
  bytes(path: string, at: Span): Uint8Array {
    const place = this.placeOf(path);
    if (!this.pathsByPlace.has(place) && this.pathsByPlace.size >= MAX_FILES)
      throw new Fault(at, `a policy has at most ${counted(MAX_FILES)} files`, "join some of them");
    const bytes = this.read(path);
    if (!bytes)
      throw new Fault(at, `there is no file ${path}`, "a path starts from the folder of the file that has it");
    this.room -= bytes.length;
    if (this.room < 0) throw new Fault(at, "with this file the policy is past its limit of 64 MiB", "split the policy");
    if (!this.pathsByPlace.has(place)) this.pathsByPlace.set(place, path);
    return bytes;
  }

  text(path: string, at: Span): SourceFile {
    return decodeSource(path, this.bytes(path, at));
  }
}
