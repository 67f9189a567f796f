import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { onPath } from "../../system/paths.ts";
import { isObject, type JsonObject, objectAt } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { updateJson } from "../../system/store/update.ts";
import type { Account } from "./registry.ts";

export function shellQuote(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

const WORD = String.raw`(?:[^\s'"\\;&|<>()$\x60]|'[^']*'|"[^"\\$\x60]*"|\\.)+`;
const RECORDER = new RegExp(`^((?:${WORD} +)+?)usage record --account[ =](${WORD})(?: --wrap (${WORD}))?$`, "s");
/** The recorder inside a longer command of the user's, which is theirs to edit. */
const IN_SCRIPT = new RegExp(`usage record .*?--account[ =](${WORD})`);

function unquote(word: string): string {
  return word.replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, (_, single, double, escaped) => single ?? double ?? escaped);
}

export interface StatusLine {
  /** The account whose usage it records, if it does. */
  readonly records: string | undefined;
  /** The user's own command, wrapped or alone. */
  readonly own: string | undefined;
  /** Claude Code runs no status line while `disableAllHooks` is set. */
  readonly disabled: boolean;
}

function parseStatusLine(settings: JsonObject): StatusLine {
  const stored = isObject(settings.statusLine) ? settings.statusLine.command : undefined;
  const command = typeof stored === "string" && stored.trim() !== "" ? stored : undefined;
  const [, , account, wrapped] = RECORDER.exec(command ?? "") ?? [];
  const disabled = settings.disableAllHooks === true;
  if (account !== undefined) return { records: unquote(account), own: wrapped && unquote(wrapped), disabled };
  const inScript = IN_SCRIPT.exec(command ?? "")?.[1];
  return { records: inScript && unquote(inScript), own: command, disabled };
}

export const settingsPath = (account: Account): string => join(account.configDir, "settings.json");

export function readStatusLine(account: Account): StatusLine {
  return parseStatusLine(readJson(settingsPath(account)) ?? {});
}

/** How Claude Code is to start this program. A `node_modules` folder is on the PATH only while npm or npx runs. */
function launcher(script: string): string {
  const isInstalled = onPath("policygen").some((path) => !path.includes("node_modules"));
  const program = isInstalled ? "policygen" : [process.execPath, realpathSync(script)].map(shellQuote).join(" ");
  const folder = process.env.SPEND_CAP_DIR;
  return folder ? `SPEND_CAP_DIR=${shellQuote(resolve(folder))} ${program}` : program;
}

/** Makes the status line record usage, around the user's own if there is one. `script` is the command line's file. */
export function installStatusLine(account: Account, script: string): Promise<StatusLine> {
  return updateJson(settingsPath(account), (settings) => {
    const before = parseStatusLine(settings);
    const wrap = before.own === undefined ? "" : ` --wrap ${shellQuote(before.own)}`;
    const command = `${launcher(script)} usage record --account ${shellQuote(account.slug)}${wrap}`;
    Object.assign(objectAt(settings, "statusLine"), { type: "command", command });
    return before;
  });
}

/** Puts back the status line that the user had. False if the present one does not record this account. */
export async function removeStatusLine(account: Account): Promise<boolean> {
  if (readStatusLine(account).records !== account.slug) return false;
  return updateJson(settingsPath(account), (settings) => {
    const { records, own } = parseStatusLine(settings);
    if (records !== account.slug) return false;
    if (own === undefined) delete settings.statusLine;
    else objectAt(settings, "statusLine").command = own;
    return true;
  });
}
