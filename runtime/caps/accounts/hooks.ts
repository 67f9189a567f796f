// The hooks that guard an agent which was started directly, kept beside the user's own in the agent's settings.
import { join } from "node:path";
import { agentOfProvider } from "../../agents/index.ts";
import { statusLineOf } from "../../agents/settings.ts";
import { shellQuote } from "../../system/shell.ts";
import { BrokenFileError } from "../../system/store/errors.ts";
import { isObject, type JsonObject, objectAt } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { updateJson } from "../../system/store/update.ts";
import type { Account } from "./registry.ts";

/** The end of a turn, when an agent that has no status line has its latest shares in its transcript. */
const TURN_END = "Stop";
const TIMEOUT_S = 10;

export interface InstalledHook {
  readonly event: string;
  /** Its group's place in the event's list, and its own in the group. */
  readonly position: readonly [number, number];
  readonly command: string;
}

/** Whether the account's hooks take readings themselves, for want of a status line. */
export const hooksTakeReadings = (account: Account): boolean => !statusLineOf(account.provider);

/** The file that takes the account's hooks, and the events that it needs. Undefined for an agent that has none. */
export function hookPlan(account: Account): { readonly path: string; readonly events: string[] } | undefined {
  const hooks = agentOfProvider(account.provider)?.login?.hooks;
  if (!hooks) return undefined;
  const events = [hooks.promptEvent, ...(hooksTakeReadings(account) ? [TURN_END] : [])];
  return { path: join(account.configDir, hooks.file), events };
}

const wordsOf = (account: Account): string =>
  ` hook ${hooksTakeReadings(account) ? "--record " : ""}--account ${shellQuote(account.slug)}`;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const handlersOf = (group: unknown): unknown[] => listOf(isObject(group) && group.hooks);

function hooksIn(settings: JsonObject, account: Account): InstalledHook[] {
  return Object.entries(isObject(settings.hooks) ? settings.hooks : {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, at) =>
      handlersOf(group).flatMap((handler, index): InstalledHook[] => {
        const command = isObject(handler) && handler.command;
        const isOurs = typeof command === "string" && command.endsWith(wordsOf(account));
        return isOurs ? [{ event, position: [at, index], command }] : [];
      }),
    ),
  );
}

/** The account's hooks that are in its agent's settings. Throws if that file is broken. */
export function installedHooks(account: Account): InstalledHook[] {
  const plan = hookPlan(account);
  return plan ? hooksIn(readJson(plan.path) ?? {}, account) : [];
}

/** Adds the hooks after the user's own, or renews them in place. `launcher` is the shell's words for policygen. */
export async function installHooks(account: Account, launcher: string): Promise<string> {
  const plan = hookPlan(account);
  if (!plan) throw new Error(`policygen has no hooks for ${account.provider}; start it through policygen exec or run`);
  const command = launcher + wordsOf(account);
  await updateJson(plan.path, (settings) => {
    if (!isObject(settings.hooks ?? {})) throw new BrokenFileError(plan.path, "hooks must be an object");
    const installed = hooksIn(settings, account);
    const hooks = objectAt(settings, "hooks");
    for (const event of plan.events) {
      hooks[event] ??= [];
      const groups = hooks[event];
      if (!Array.isArray(groups)) throw new BrokenFileError(plan.path, `hooks.${event} must be a list`);
      const position = installed.find((hook) => hook.event === event)?.position;
      if (position) (handlersOf(groups[position[0]])[position[1]] as JsonObject).command = command;
      else groups.push({ hooks: [{ type: "command", command, timeout: TIMEOUT_S }] });
    }
  });
  return plan.path;
}

/** Takes the account's hooks out, with whatever that leaves empty. False if it had none. */
export async function removeHooks(account: Account): Promise<boolean> {
  const plan = hookPlan(account);
  if (!plan || installedHooks(account).length === 0) return false;
  await updateJson(plan.path, (settings) => {
    for (const { event, position } of hooksIn(settings, account).reverse()) {
      const hooks = objectAt(settings, "hooks");
      const groups = listOf(hooks[event]);
      const handlers = handlersOf(groups[position[0]]);
      handlers.splice(position[1], 1);
      if (handlers.length === 0) groups.splice(position[0], 1);
      if (groups.length === 0) delete hooks[event];
      if (Object.keys(hooks).length === 0) delete settings.hooks;
    }
  });
  return true;
}
