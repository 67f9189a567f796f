import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { BrokenFileError } from "../../system/store/errors.ts";
import { isObject, type JsonObject } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { PROVIDER_NAMES, PROVIDERS, type Provider } from "./providers.ts";

export const REGISTRY_VERSION = 1;

/** How a new reading is had: from Codex's app server, from the operator's `sh -c` command, or by running the job. */
export type Refresh =
  { readonly kind: "app-server" } | { readonly kind: "command"; readonly command: string } | { readonly kind: "probe" };

export interface Account {
  readonly slug: string;
  readonly provider: Provider;
  /** Absolute. The agent's login lives here, so this decides which account is billed. */
  readonly configDir: string;
  /** No folder was named, so the agent is left to find its own. */
  readonly usesDefaultDir: boolean;
  readonly refresh: Refresh;
  /** The login variables that are this account's own, and so are not removed from its jobs. */
  readonly loginEnv: readonly string[];
}

export type Registry = ReadonlyMap<string, Account>;

export function registryPath(directory: string): string {
  return join(directory, "accounts.json");
}

/** The folder that the agent uses when its variable is not set. */
export function defaultConfigDir(provider: Provider): string {
  return join(homedir(), PROVIDERS[provider].homeFolder);
}

export function isVariableName(name: unknown): name is string {
  return typeof name === "string" && /^[A-Za-z_]\w*$/.test(name);
}

function parseAccount(
  directory: string,
  slug: string,
  entry: unknown,
  defaults: Readonly<Record<string, string>>,
): Account {
  const broken = (problem: string): Error => new BrokenFileError(registryPath(directory), `accounts.${slug}${problem}`);
  if (!isObject(entry)) throw broken(" must be an object");
  const provider = PROVIDER_NAMES.find((name) => name === entry.provider);
  if (!provider) throw broken(`.provider must be ${PROVIDER_NAMES.join(" or ")}`);
  const folder = entry.config_dir ?? defaults[provider];
  if (typeof folder !== "string" || folder === "") throw broken(".config_dir must be a folder's path");
  const usesDefaultDir = folder !== entry.config_dir;
  const configDir = usesDefaultDir ? folder : resolve(directory, folder.replace(/^~(?=\/|$)/, homedir));
  const loginEnv = entry.login_env ?? [];
  if (!Array.isArray(loginEnv) || !loginEnv.every(isVariableName))
    throw broken(".login_env must list variables' names");
  const account = { slug, provider, configDir, usesDefaultDir, loginEnv };
  const refresh = entry.refresh ?? { kind: PROVIDERS[provider].refresh };
  const { kind, command } = isObject(refresh) ? refresh : ({} as JsonObject);
  if (kind === "app-server" || kind === "probe") return { ...account, refresh: { kind } };
  if (kind !== "command") throw broken(".refresh.kind must be app-server, command or probe");
  if (typeof command !== "string" || command.trim() === "") throw broken(".refresh.command must be a shell command");
  return { ...account, refresh: { kind, command } };
}

export function parseRegistry(directory: string, content: JsonObject): Registry {
  const path = registryPath(directory);
  const { version = REGISTRY_VERSION, accounts = {} } = content;
  if (version !== REGISTRY_VERSION) {
    const problem = `has version ${JSON.stringify(version)}, and this release reads ${REGISTRY_VERSION}`;
    throw new BrokenFileError(
      path,
      problem,
      typeof version === "number" ? "upgrade policygen" : "write it as a number",
    );
  }
  if (!isObject(accounts)) throw new BrokenFileError(path, "accounts must be an object, keyed by account name");
  const defaults = Object.fromEntries(PROVIDER_NAMES.map((name) => [name, resolve(directory, defaultConfigDir(name))]));
  return new Map(
    Object.entries(accounts).map(([slug, entry]) => [slug, parseAccount(directory, slug, entry, defaults)]),
  );
}

/** The registered accounts, or undefined where there is no accounts.json. Throws if the file is broken. */
export function readRegistry(directory: string): Registry | undefined {
  const content = readJson(registryPath(directory));
  return content && parseRegistry(directory, content);
}

/** The account of that name. Without a registry any name passes, and gives undefined. */
export function requireAccount(registry: Registry | undefined, slug: string): Account | undefined {
  if (!registry || registry.has(slug)) return registry?.get(slug);
  const known = [...registry.keys()];
  const listed = known.length > 0 && known.length <= 10 ? ` (it has ${known.join(", ")})` : "";
  throw new Error(
    `account ${JSON.stringify(slug)} is not in accounts.json${listed}; add it with policygen account add`,
  );
}

/**
 * The environment in which an agent bills this account. Where no folder was named the variable is removed, not
 * set: Claude Code looks for its login elsewhere once CLAUDE_CONFIG_DIR is set, even to its default folder.
 */
export function accountEnvironment(account: Account, base: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const variable = PROVIDERS[account.provider].configVariable;
  const { [variable]: _inherited, ...rest } = base;
  return account.usesDefaultDir && account.provider === "claude" ? rest : { ...rest, [variable]: account.configDir };
}
