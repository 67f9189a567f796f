/** Webhook bodies: a file each, whole before anything names it, and kept until its job has ended. */
import { existsSync, linkSync, readdirSync, renameSync, rmSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ensurePrivateFolder } from "../../system/paths.ts";
import { newTreeId } from "../../system/process/index.ts";
import { unless } from "../../system/store/errors.ts";
import { firingsIn, type HarnessState, VERSION_2_BODY } from "../ledger/tables.ts";

/** The folder in which the run in flight sees its bodies. */
const SHOWN = "run";

const folderOf = (state: string, harness: string): string => join(state, "deliveries", harness);

/** Stores a body on the disk, and gives its name. */
export async function storeBody(state: string, harness: string, body: Uint8Array): Promise<string> {
  const name = newTreeId();
  const path = join(ensurePrivateFolder(folderOf(state, harness)), name);
  try {
    await writeFile(path, body, { flag: "wx", mode: 0o600, flush: true });
    return name;
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

/** Lays a run's bodies out, numbered in order of arrival, and gives the variables that tell it where. */
export function showBodies(state: string, harness: string, names: readonly string[]): NodeJS.ProcessEnv {
  const folder = folderOf(state, harness);
  const stored = names.map((name) => join(folder, name)).filter((path) => existsSync(path));
  if (stored.length === 0) return { POLICYGEN_EVENT_DIR: undefined, POLICYGEN_EVENT_FILE: undefined };
  const shown = join(folder, SHOWN);
  rmSync(shown, { recursive: true, force: true });
  ensurePrivateFolder(shown);
  const linkOf = (index: number): string => join(shown, String(index + 1).padStart(4, "0"));
  for (const [index, path] of stored.entries()) linkSync(path, linkOf(index));
  return { POLICYGEN_EVENT_DIR: shown, POLICYGEN_EVENT_FILE: linkOf(stored.length - 1) };
}

/** The bodies that have yet to reach a run. */
export const waitingBodies = (state: HarnessState): string[] => [
  ...state.unread,
  ...firingsIn(state).flatMap(({ bodies }) => bodies),
];

/** Removes the bodies that a harness's stored state no longer names. */
export function sweepBodies(folder: string, harness: string, state: HarnessState): void {
  const kept = new Set([...waitingBodies(state), ...(state.current ? [SHOWN, ...state.current.bodies] : [])]);
  const names = unless(["ENOENT"], () => readdirSync(folderOf(folder, harness))) ?? [];
  for (const name of names.filter((one) => !kept.has(one))) {
    rmSync(join(folderOf(folder, harness), name), { recursive: true, force: true });
  }
}

/** Ledger version 2 kept one body for each harness, in `events/`. */
export function migrateBody(state: string, harness: string): void {
  const old = ["next", "current"].map((which) => join(state, "events", `${harness}.${which}`));
  const latest = old.find((path) => existsSync(path));
  if (!latest) return;
  const path = join(ensurePrivateFolder(folderOf(state, harness)), VERSION_2_BODY);
  if (!existsSync(path)) renameSync(latest, path);
  for (const left of old) rmSync(left, { force: true });
}
