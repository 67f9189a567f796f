/** The user's command for notices: where it is kept, and how it is run. */
import { type ChildProcess, spawn } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { configFolder, ensurePrivateFolder, stateFolder } from "../../system/paths.ts";
import { childEnvironment } from "../../system/secrets.ts";
import { BrokenFileError, unless } from "../../system/store/errors.ts";
import { readJson } from "../../system/store/read.ts";
import { type Notice, render } from "./notice.ts";

export const TIMEOUT_S = 30;

/**
 * All that the command inherits: what finds programs, the desktop and the network. A list of what to leave out would
 * not do, as `run` cannot know which of its variables are a daemon's secrets.
 */
const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|SPEND_CAP_DIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy)$/;

/** Feeds the command, ends it if it is late, and notes how it went. It needs no parent, so nothing waits for it. */
const SCRIPT = `sleep ${TIMEOUT_S} >/dev/null 2>&1 & timer=$!
{ printf '%s\\n' "$2" | /bin/sh -c "$1"; echo $? >"$3"; kill $timer; } &
wait $timer 2>/dev/null && { echo late >"$3"; kill -s KILL 0; }`;

export const settingsPath = (): string => join(configFolder(), "notify.json");
const outcomePath = (): string => join(stateFolder(), "notify.status");

/** Undefined if none is set. Throws if the file is broken. */
export function readCommand(): string | undefined {
  const path = settingsPath();
  const settings = readJson(path);
  if (settings === undefined) return undefined;
  const { command } = settings;
  if (typeof command === "string" && command.trim() !== "" && !command.includes("\0")) return command;
  throw new BrokenFileError(path, 'needs "command", a line for the shell', "set it with policygen notify set");
}

export function commandEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(childEnvironment()).filter(([name]) => INHERITED.test(name)));
}

/** Starts the command in a session of its own. `output` is where its stdout and stderr go. */
export function deliver(command: string, notice: Notice, output: "ignore" | "inherit"): ChildProcess {
  const { json, message } = render(notice, hostname());
  return spawn("/bin/sh", ["-c", SCRIPT, "policygen-notify", command, json, outcomePath()], {
    cwd: homedir(),
    env: { ...commandEnvironment(), POLICYGEN_EVENT: notice.event, POLICYGEN_MESSAGE: message },
    detached: true,
    stdio: ["ignore", output, output],
  });
}

export function forgetOutcome(): void {
  ensurePrivateFolder(stateFolder());
  rmSync(outcomePath(), { force: true });
}

/** How the command failed the last time that it ran, if it did. */
export function lastFailure(): string | undefined {
  const outcome = unless(["ENOENT"], () => readFileSync(outcomePath(), "utf8"))?.trim();
  if (!outcome || outcome === "0") return undefined;
  if (outcome === "late") return `took longer than ${TIMEOUT_S} s, and was ended`;
  return `exited with ${outcome}${outcome === "127" ? ": a program was not found" : ""}`;
}
