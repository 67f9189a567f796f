import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { childEnvironment } from "../secrets.ts";
import type { TreeRef } from "./stop.ts";

/**
 * Holds a pipe from its parent and keeps the list of live trees: "<id> <entry>" sets one and "<id>" drops it. When the
 * pipe closes, however the parent ended, it hands those left to the reaper. A shell waits in a fortieth of Node's memory.
 */
const SCRIPT = `live=
while read -r id entry; do
  rest=
  for tree in $live; do [ "\${tree%%:*}" = "$id" ] || rest="$rest $tree"; done
  live="$rest\${entry:+ $entry}"
done
[ -z "$live" ] || exec "$1" "$2" $live`;

const RESTART_MS = 200;
const guarded = new Map<string, string>();
let pipe: Socket | undefined;

function startWatchdog(): void {
  const root = dirname(createRequire(import.meta.url).resolve("policygen/package.json"));
  const args = ["-c", SCRIPT, "policygen-watchdog", process.execPath, join(root, "dist/cli/reaper.cjs")];
  // In a session of its own, so that Ctrl-C and a kill of the parent's group miss it.
  const watchdog = spawn("/bin/sh", args, {
    cwd: "/",
    // The parent's options may name files relative to its own folder.
    env: { ...childEnvironment(), NODE_OPTIONS: "" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const replace = (): void => {
    pipe = undefined;
    setTimeout(() => pipe === undefined && guarded.size > 0 && startWatchdog(), RESTART_MS).unref();
  };
  watchdog.on("error", replace).on("exit", replace).unref();
  pipe = (watchdog.stdin as Socket | null)?.on("error", () => {}).unref();
  for (const line of guarded.values()) pipe?.write(line);
}

/** Has this process's one watchdog stop the tree if this process ends first. */
export function guard({ id, leader }: TreeRef): void {
  const line = `${id} ${id}:${leader?.pid ?? ""}:${leader?.start ?? ""}\n`;
  guarded.set(id, line);
  if (pipe) pipe.write(line);
  else startWatchdog();
}

export function unguard(id: string): void {
  guarded.delete(id);
  pipe?.write(`${id}\n`);
}
