import { closeSync, mkdirSync, openSync, readdirSync, rmdirSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { unless } from "./errors.ts";

/*
 * A lock is a folder beside the file, held by whoever has the only claim in it. The claim is also the file into which
 * the holder writes the new content, so the one rename that commits a write also releases the lock, and a holder whose
 * claim was taken away cannot commit. That makes it safe to break any lock, which a lock by `mkdir` alone is not: there,
 * two waiters that both find it stale can both go on.
 */

/** How long a holder that is alive, but stopped or stuck, keeps others waiting. */
const STALE_MS = 5_000;
const GIVE_UP_MS = 60_000;

export interface Claim {
  readonly path: string;
  readonly descriptor: number;
  release(): void;
}

function isAbandoned(folder: string, name: string): boolean {
  const pid = Number.parseInt(name, 10);
  if (pid > 0 && !unless(["ESRCH"], () => unless(["EPERM"], () => process.kill(pid, 0)) ?? true)) return true;
  const stats = statSync(join(folder, name), { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS;
}

function tryClaim(folder: string): Claim | undefined {
  const claims = (): string[] => unless(["ENOENT"], () => readdirSync(folder)) ?? [];
  for (const other of claims()) {
    if (!isAbandoned(folder, other)) return undefined;
    unless(["ENOENT"], () => unlinkSync(join(folder, other)));
  }
  unless(["EEXIST"], () => mkdirSync(folder));
  const name = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const path = join(folder, name);
  const descriptor = unless(["ENOENT"], () => openSync(path, "wx", 0o600));
  if (descriptor === undefined) return undefined;
  const release = (): void => {
    closeSync(descriptor);
    unless(["ENOENT"], () => unlinkSync(path));
    unless(["ENOENT", "ENOTEMPTY", "EEXIST"], () => rmdirSync(folder));
  };
  // Of two that claim at once, at least the later sees the other and steps back.
  if (claims().every((other) => other === name)) return { path, descriptor, release };
  release();
  return undefined;
}

/** Runs `work` under the file's lock, again and again until it says that it is done. */
export async function withClaim(file: string, work: (claim: Claim) => Promise<boolean>): Promise<void> {
  // Not `<file>.lock`, which Claude Code and other programs use in ways of their own.
  const folder = `${file}.policygen-lock`;
  for (let waitedMs = 0, attempt = 1; waitedMs < GIVE_UP_MS; attempt++) {
    const claim = tryClaim(folder);
    try {
      if (claim && (await work(claim))) return;
    } finally {
      claim?.release();
    }
    const pauseMs = 1 + Math.random() * Math.min(2 ** attempt, 50);
    await new Promise((resume) => setTimeout(resume, pauseMs));
    waitedMs += pauseMs;
  }
  throw new Error(`${file}: other writers held ${folder} for a minute; nothing was changed, so try again`);
}
