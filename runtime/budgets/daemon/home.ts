/** The state folder: one daemon holds it, for as long as it is the folder that the daemon found. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { ledgerFile } from "../config/places.ts";
import { EMPTIED } from "../ledger/ledger.ts";
import { openPrivately } from "../ledger/sqlite.ts";

const LOCK_WAIT_MS = 500;

const lockFile = (folder: string): string => join(folder, "daemon.lock");

/** The kernel drops SQLite's file lock however its holder ends, so it is never stale. Gives the function that unlocks. */
export function takeLock(folder: string): () => void {
  const path = lockFile(folder);
  try {
    const lock = openPrivately(path);
    try {
      lock.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma journal_mode = off; begin exclusive`);
    } catch (error) {
      lock.close();
      throw error;
    }
    return () => void lock.close();
  } catch (error) {
    const { code, message } = error as { code?: string; message: string };
    if (code === "SQLITE_BUSY") throw new Error(`a daemon is already running on ${folder}; policygen list shows it`);
    throw new Error(`cannot lock ${path}: ${message}; it holds no data, so delete it if no daemon is running`);
  }
}

/** Gives the function that says why the lock or the embedded ledger is no longer this daemon's, if that is so. */
export function watchHome(folder: string, embedded: boolean): () => string | undefined {
  const ledger = ledgerFile(folder);
  const files = [lockFile(folder), ...(embedded ? [ledger] : [])].map((path) => ({ path, ino: statSync(path).ino }));
  return () => {
    for (const { path, ino } of files) {
      const now = statSync(path, { throwIfNoEntry: false });
      if (now?.ino !== ino) return `${path} was deleted or replaced, so another daemon could spend the same budget`;
      if (path === ledger && now.size === 0) return `the ledger at ${path} cannot be used: ${EMPTIED}`;
    }
    return undefined;
  };
}
