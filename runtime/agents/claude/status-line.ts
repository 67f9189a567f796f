import { join } from "node:path";
import { shellQuote } from "../../system/shell.ts";
import { isObject, type JsonObject, objectAt } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { updateJson } from "../../system/store/update.ts";
import type { Configured, StatusLine, StatusLineSetting } from "../settings.ts";

const WORD = String.raw`(?:[^\s'"\\;&|<>()$\x60]|'[^']*'|"[^"\\$\x60]*"|\\.)+`;
const RECORDER = new RegExp(`^((?:${WORD} +)+?)usage record --account[ =](${WORD})(?: --wrap (${WORD}))?$`, "s");
/** The recorder inside a longer command of the user's, which is theirs to edit. */
const IN_SCRIPT = new RegExp(`usage record .*?--account[ =](${WORD})`);

function unquote(word: string): string {
  return word.replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, (_, single, double, escaped) => single ?? double ?? escaped);
}

function parseStatusLine(settings: JsonObject): StatusLine {
  const stored = isObject(settings.statusLine) ? settings.statusLine.command : undefined;
  const command = typeof stored === "string" && stored.trim() !== "" ? stored : undefined;
  const [, , account, wrapped] = RECORDER.exec(command ?? "") ?? [];
  const disabledBy = settings.disableAllHooks === true ? "disableAllHooks" : undefined;
  if (account !== undefined) return { records: unquote(account), own: wrapped && unquote(wrapped), disabledBy };
  const inScript = IN_SCRIPT.exec(command ?? "")?.[1];
  return { records: inScript && unquote(inScript), own: command, disabledBy };
}

const settingsPath = (account: Configured): string => join(account.configDir, "settings.json");

function read(account: Configured): StatusLine {
  return parseStatusLine(readJson(settingsPath(account)) ?? {});
}

function install(account: Configured, launcher: string): Promise<StatusLine> {
  return updateJson(settingsPath(account), (settings) => {
    const before = parseStatusLine(settings);
    const wrap = before.own === undefined ? "" : ` --wrap ${shellQuote(before.own)}`;
    const command = `${launcher} usage record --account ${shellQuote(account.slug)}${wrap}`;
    Object.assign(objectAt(settings, "statusLine"), { type: "command", command });
    return before;
  });
}

async function remove(account: Configured): Promise<boolean> {
  if (read(account).records !== account.slug) return false;
  return updateJson(settingsPath(account), (settings) => {
    const { records, own } = parseStatusLine(settings);
    if (records !== account.slug) return false;
    if (own === undefined) delete settings.statusLine;
    else objectAt(settings, "statusLine").command = own;
    return true;
  });
}

export const claudeStatusLine: StatusLineSetting = { path: settingsPath, read, install, remove };
