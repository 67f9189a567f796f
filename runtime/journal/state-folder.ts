import { mkdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";

/** Where the journal, the ledger and the socket live. The XDG rules say to ignore a relative path. */
export function stateFolder(env: NodeJS.ProcessEnv = process.env): string {
  const base = env.XDG_STATE_HOME;
  if (base && isAbsolute(base)) return join(base, "policygen");
  return join(env.HOME || process.getBuiltinModule("node:os").homedir(), ".local/state/policygen");
}

/** Creates a folder that only its owner can enter, and returns it. */
export function ownerOnlyFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
