import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";

/** The XDG specification says to ignore a variable that is empty or relative. */
function xdgFolder(variable: string, underHome: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), underHome), "policygen");
}

/** Where harness.toml is. Not created. */
export function configFolder(): string {
  return xdgFolder("XDG_CONFIG_HOME", ".config");
}

/** Where the ledger, the journal and the socket are. Not created: writers call `ensurePrivateFolder`. */
export function stateFolder(): string {
  return xdgFolder("XDG_STATE_HOME", ".local/state");
}

/** Creates a folder, and its parents, for its owner alone. One that exists keeps its mode. */
export function ensurePrivateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Each file of this name in the folders of the PATH. */
export function onPath(program: string, env: NodeJS.ProcessEnv = process.env, cwd: string = "."): string[] {
  const candidates = (env.PATH ?? "").split(delimiter).map((folder) => resolve(cwd, folder, program));
  return candidates.filter((path) => existsSync(path));
}
