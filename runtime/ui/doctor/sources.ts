// What keeps a registered account's readings from being taken, or its hooks from working.
import { existsSync } from "node:fs";
import { hookSwitchedOff } from "../../agents/hook-switches.ts";
import { agentOfProvider } from "../../agents/index.ts";
import { statusLineOf } from "../../agents/settings.ts";
import { hookPlan, installedHooks } from "../../caps/accounts/hooks.ts";
import { providerTitle } from "../../caps/accounts/providers.ts";
import type { Account } from "../../caps/accounts/registry.ts";
import { refreshAccount } from "../../caps/readings/refresh.ts";
import { probes } from "../../caps/router/verdict.ts";
import { onPath } from "../../system/paths.ts";
import { shellQuote } from "../../system/shell.ts";
import type { Finding } from "./finding.ts";

export type Fault = Pick<Finding, "kind" | "problem" | "remedy">;

export const unmeasurable = (problem: string, remedy: string): Fault => ({ kind: "unmeasurable", problem, remedy });
export const disarmed = (problem: string, remedy: string): Fault => ({ kind: "disarmed", problem, remedy });
export const addCommand = (slug: string): string => `policygen account add ${shellQuote(slug)}`;

function statusLineFault(account: Account, consequence: string): Fault | undefined {
  const setting = statusLineOf(account.provider);
  if (!setting) return undefined;
  const install = `${addCommand(account.slug)} --status-line`;
  try {
    const { records, disabledBy } = setting.read(account);
    if (records !== account.slug) {
      const what = records === undefined ? "does not record usage" : `records usage as ${records}`;
      return unmeasurable(`${providerTitle(account.provider)}'s status line ${what}, so ${consequence}`, install);
    }
    if (!disabledBy) return undefined;
    const remedy = `remove it from ${setting.path(account)}`;
    return unmeasurable(`${disabledBy} turns the status line off, so ${consequence}`, remedy);
  } catch (error) {
    return unmeasurable((error as Error).message, `fix the file, then ${install}`);
  }
}

function appServerFault(account: Account): Fault | undefined {
  const add = addCommand(account.slug);
  const program = agentOfProvider(account.provider)?.program ?? account.provider;
  if (onPath(program).length === 0) {
    return unmeasurable(
      `${program} is not on the PATH, so it cannot be asked`,
      `install it, or ${add} --refresh-command CMD`,
    );
  }
  if (existsSync(account.configDir)) return undefined;
  const remedy = `log in with ${account.folderVariable} set to it, or ${add} --config-dir FOLDER`;
  return unmeasurable(`its config folder ${account.configDir} does not exist`, remedy);
}

/**
 * What is wrong with a capped account's source of readings. The only test of a refresh is to try it. An agent that
 * can be asked also reports while it runs, so it is asked only when its reading is stale.
 */
export async function sourceFault(account: Account, directory: string, isStale: boolean): Promise<Fault | undefined> {
  if (probes(account)) return statusLineFault(account, "what interactive sessions use goes unseen");
  if (account.refresh.kind === "app-server") {
    const fault = appServerFault(account);
    if (fault || !isStale) return fault;
  }
  const remedy = `mend it until policygen usage refresh ${shellQuote(account.slug)} works`;
  return refreshAccount(account, directory).then(
    () => undefined,
    (error: Error) => unmeasurable(error.message, remedy),
  );
}

/** A hook's command names policygen by its PATH entry or by its files, either of which may have gone since. */
function missingProgram(command: string): string | undefined {
  const words = command.slice(0, command.lastIndexOf(" hook ")).match(/(?:'[^']*'|\\.|[^\s'])+/g) ?? [];
  return words
    .map((word) => word.replace(/'([^']*)'|\\(.)/g, "$1$2"))
    .find((word) => (word.startsWith("/") ? !existsSync(word) : word === "policygen" && onPath(word).length === 0));
}

/** What keeps an account's hooks from refusing a prompt, if it has any. */
export function hookFault(account: Account): Fault | undefined {
  const install = `${addCommand(account.slug)} --hooks`;
  try {
    const hooks = installedHooks(account);
    if (hooks.length === 0) return undefined;
    const lost = hookPlan(account)?.events.find((event) => !hooks.some((hook) => hook.event === event));
    if (lost) return disarmed(`its ${lost} hook is missing`, install);
    const [gone] = hooks.flatMap(({ command }) => missingProgram(command) ?? []);
    if (gone) return disarmed(`its hooks run ${gone}, which is not there`, install);
    const off = hookSwitchedOff(account.provider, account.configDir, hooks);
    return off ? disarmed(off.problem, off.remedy) : statusLineFault(account, "its hooks have no source of readings");
  } catch (error) {
    return disarmed(`its hooks cannot be checked: ${(error as Error).message}`, "fix the agent's settings");
  }
}
