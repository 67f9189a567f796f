import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  fchmodSync,
  fchownSync,
  fsync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ensurePrivateFolder } from "../paths.ts";
import { BrokenFileError, unless } from "./errors.ts";
import { type Claim, withClaim } from "./lock.ts";

const MAX_BYTES = 16 << 20;
const MAX_LINKS = 40;

export interface StoredText {
  readonly text: string;
  readonly stats: Stats;
}

/** A file's text, or undefined if there is no such file. */
export function readText(path: string): StoredText | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new BrokenFileError(path, "is not a regular file");
  if (stats.size > MAX_BYTES) throw new BrokenFileError(path, "is larger than 16 MiB");
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new BrokenFileError(path, "is not UTF-8", "save it as UTF-8");
  return { text: bytes.toString(), stats };
}

/** The file at the end of any symlinks, with its folder created. Unlike `realpath`, the file need not exist. */
function finalTarget(path: string): string {
  let target = path;
  for (let links = 0; links < MAX_LINKS; links++) {
    const folder = realpathSync.native(ensurePrivateFolder(dirname(target)));
    const file = join(folder, basename(target));
    const link = unless(["EINVAL", "ENOENT"], () => readlinkSync(file));
    if (link === undefined) return file;
    target = resolve(folder, link);
  }
  throw new BrokenFileError(path, "is a loop of symbolic links");
}

/** False if the claim was taken away, in which case another writer may have come between. */
async function commit(claim: Claim, target: string, text: string, old: Stats | undefined): Promise<boolean> {
  writeFileSync(claim.descriptor, text);
  if (old) {
    unless(["EPERM", "EINVAL"], () => fchownSync(claim.descriptor, old.uid, old.gid));
    fchmodSync(claim.descriptor, old.mode & 0o7777);
  }
  // A busy disk can take seconds over this, during which a guard has to go on watching its jobs.
  await new Promise<void>((done, fail) => fsync(claim.descriptor, (error) => (error ? fail(error) : done())));
  return unless(["ENOENT"], () => renameSync(claim.path, target) ?? true) ?? false;
}

/**
 * Replaces a file's text, locked and atomically, keeping its mode, its owner and any symlink to it. A new file is
 * owner-only. `change` returns undefined to write nothing; it may be called more than once, and the last call counts.
 */
export async function updateText(path: string, change: (old?: StoredText) => string | undefined): Promise<void> {
  try {
    const target = finalTarget(path);
    await withClaim(target, async (claim) => {
      const old = readText(target);
      const text = change(old);
      if (text === undefined || text === old?.text) return true;
      if (Buffer.byteLength(text) > MAX_BYTES) throw new BrokenFileError(path, "would grow past 16 MiB");
      return commit(claim, target, text, old?.stats);
    });
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new Error(`${path} was left as it is, as it cannot be written: ${error.message}`, { cause: error });
  }
}

/** Renames a file that `check` finds broken, so that it can be started afresh. Gives its new path, if it was. */
export async function setAside(path: string, check: (stored: StoredText) => void): Promise<string | undefined> {
  const target = finalTarget(path);
  let kept: string | undefined;
  await withClaim(target, async () => {
    try {
      const stored = readText(target);
      if (stored) check(stored);
    } catch (error) {
      if (!(error instanceof BrokenFileError) || !statSync(target).isFile()) throw error;
      kept = `${target}.broken`;
      renameSync(target, kept);
      unless(["EPERM"], () => chmodSync(`${target}.broken`, 0o600));
    }
    return true;
  });
  return kept;
}
