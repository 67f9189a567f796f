// The account that is checked has to be the one that is billed. Only variables' names are looked at, never a login.
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { otherLogins } from "../../../generated/ts/spend-cap.ts";
import type { Agent, Place } from "../../agents/agent.ts";
import { shellQuote } from "../../system/shell.ts";
import { type Account, accountEnvironment, type Registry } from "./registry.ts";

export interface JobEnvironment {
  readonly env: NodeJS.ProcessEnv;
  /** The inherited login variables that were left out. */
  readonly removed: string[];
}

/** A folder with its symlinks resolved, or as it is spelt if it cannot be reached. */
export function realFolder(folder: string): string {
  try {
    return realpathSync(folder);
  } catch {
    return folder;
  }
}

/** Another account of the same provider whose folder is this one's, and so whose login is too. */
export function twinOf(registry: Registry, { slug, provider, configDir }: Account): Account | undefined {
  const folder = realFolder(configDir);
  return [...registry.values()].find(
    (other) => other.slug !== slug && other.provider === provider && realFolder(other.configDir) === folder,
  );
}

/** The registered account whose folder this agent will use there. */
export function billedAccount(
  registry: Registry | undefined,
  { login, name }: Pick<Agent, "login" | "name">,
  place: Place,
): Account | undefined {
  const usual = login && join(place.env.HOME || homedir(), login.homeFolder);
  return [...(registry?.values() ?? [])].find(({ provider, folderVariable, configDir }) => {
    const folder = provider === (login?.provider ?? name) && (place.env[folderVariable] || usual);
    return folder && realFolder(resolve(place.cwd, folder)) === realFolder(configDir);
  });
}

/** Whether these variables make the agent bill something other than its folder's login. */
export function hasOwnLogin({ login }: Agent, env: NodeJS.ProcessEnv): boolean {
  return login?.variables.some((name) => Object.hasOwn(env, name)) ?? false;
}

/**
 * The environment in which an agent bills this account: its folder is selected, and no inherited login is left but
 * the account's own. `own` holds the variables that were set for this job, which stay.
 */
export function jobEnvironment(
  account: Account,
  inherited: NodeJS.ProcessEnv,
  own: NodeJS.ProcessEnv = {},
): JobEnvironment {
  const others = otherLogins({ vendor: account.provider, login_env: account.loginEnv }).filter(
    (name) => !Object.hasOwn(own, name),
  );
  const removed = others.filter((name) => Object.hasOwn(inherited, name));
  const env = accountEnvironment(account, { ...inherited, ...own });
  for (const name of removed) delete env[name];
  return { env, removed };
}

function keepCommand({ slug }: Account, names: readonly string[]): string {
  return `policygen account add ${shellQuote(slug)} ${names.map((name) => `--login-env ${name}`).join(" ")}`;
}

export function removalNotice(account: Account, removed: readonly string[]): string {
  const left = `${removed.join(", ")} left out, so that the login of ${account.slug} pays`;
  return `${left}; if that is its login: ${keepCommand(account, removed)}`;
}

/** What to add to a login failure that follows a removal. */
export function loginHint(account: Account, removed: readonly string[]): string {
  const cause = `the login of ${account.slug} failed, with ${removed.join(", ")} left out of the job's environment`;
  return `${cause}; if that is its login, keep it with ${keepCommand(account, removed)}`;
}
