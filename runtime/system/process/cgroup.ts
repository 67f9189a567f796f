import { existsSync, mkdirSync, readdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readKernelFile } from "./table.ts";

/** This process's own version 2 cgroup, on a machine that has one. */
function ownCgroup(): string | undefined {
  const path = /^0::(.*)$/m.exec(readKernelFile("/proc/self/cgroup"))?.[1];
  if (path === undefined || process.env.POLICYGEN_NO_CGROUP) return undefined;
  return ["/sys/fs/cgroup", "/sys/fs/cgroup/unified"]
    .map((mount) => join(mount, path))
    .find((folder) => existsSync(join(folder, "cgroup.controllers")));
}

function treeCgroup(id: string): string | undefined {
  const own = ownCgroup();
  return own && join(own, `policygen-${id}`);
}

function enter(folder: string): void {
  writeFileSync(join(folder, "cgroup.procs"), String(process.pid));
}

/**
 * Calls `start` from inside a new cgroup below this process's own, where the user may make one. A child moved there
 * after its start could already have forked; one born there cannot have.
 */
export function startInCgroup<T>(id: string, start: () => T): T {
  const folder = treeCgroup(id);
  if (folder === undefined) return start();
  try {
    mkdirSync(folder);
    enter(folder);
  } catch {
    removeCgroup(id);
    return start();
  }
  try {
    return start();
  } finally {
    enter(join(folder, ".."));
  }
}

/** A cgroup and those below it, deepest first. */
function nested(folder: string | undefined): string[] {
  if (folder === undefined) return [];
  try {
    const below = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [...below.flatMap((entry) => nested(join(folder, entry.name))), folder];
  } catch {
    return [];
  }
}

export function cgroupMembers(id: string): number[] {
  return nested(treeCgroup(id)).flatMap((folder) =>
    readKernelFile(join(folder, "cgroup.procs")).split("\n").filter(Boolean).map(Number),
  );
}

/** Removes a tree's cgroup, and says whether it is gone. The kernel refuses while a process is still leaving it. */
export function removeCgroup(id: string): boolean {
  try {
    for (const folder of nested(treeCgroup(id))) rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
