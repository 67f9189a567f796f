import { join, resolve, sep } from "node:path";
import { type ListFolder, listOnDisk, type ReadFile, readFromDisk } from "./files.ts";
import { DECISIONS_FILE, parseSources, readSources, SCHEMA_FILE } from "./policy.ts";

export const OWN_FILES = [DECISIONS_FILE, SCHEMA_FILE];

const countOwnFiles = (folder: string, list: ListFolder): number =>
  list(folder)?.filter((name) => OWN_FILES.includes(name)).length ?? 0;

export function isPolicyFolder(folder: string, list: ListFolder = listOnDisk): boolean {
  return countOwnFiles(folder, list) > 0;
}

/** Every file that these policies ask for, whether or not they are sound. */
function filesUsedBy(folders: readonly string[], read: ReadFile): string[] {
  const used: string[] = [];
  const noting: ReadFile = (path) => {
    used.push(resolve(path));
    return read(path);
  };
  for (const folder of folders) {
    try {
      parseSources(readSources(folder, noting));
    } catch {
      // Loading the policy reports it.
    }
  }
  return used;
}

/**
 * `folder` if it is a policy, else the policies directly under it. A folder with just one of a policy's two files is
 * a library if a policy beside it uses it, and otherwise a policy that lacks the other.
 */
export function policiesIn(folder: string, list: ListFolder, read: ReadFile): string[] {
  if (isPolicyFolder(folder, list)) return [folder];
  const candidates = (list(folder) ?? [])
    .toSorted()
    .map((name) => join(folder, name))
    .filter((path) => isPolicyFolder(path, list));
  const whole = candidates.filter((path) => countOwnFiles(path, list) === OWN_FILES.length);
  const used = whole.length < candidates.length ? filesUsedBy(whole, read) : [];
  return candidates.filter(
    (path) => whole.includes(path) || !used.some((file) => file.startsWith(resolve(path) + sep)),
  );
}

/** The same on the disk, where finding none is an error. */
export function findPolicies(folder: string): string[] {
  const start = "`policygen init <dir>` starts one";
  if (!listOnDisk(folder)) throw new Error(`${folder}: no such folder; name a policy's folder, or ${start}`);
  const found = policiesIn(folder, listOnDisk, readFromDisk);
  if (found.length === 0) throw new Error(`${folder}: no ${DECISIONS_FILE} here or in a folder below; ${start}`);
  return found;
}
