import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { agentOfProvider } from "../../agents/index.ts";
import { BrokenFileError } from "../../system/store/errors.ts";
import { isObject, type JsonObject } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { isProviderName, type Provider } from "./providers.ts";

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
  /** The variable that names that folder to the agent. */
  readonly folderVariable: string;
  /** Its place in the routing order, for a provider that has no rules file. */
  readonly rank: number | undefined;
  readonly refresh: Refresh;
  /** The login variables that are this account's own, and so are not removed from its jobs. */
  readonly loginEnv: readonly string[];
}

export type Registry = ReadonlyMap<string, Account>;

export function registryPath(directory: string): string {
  return join(directory, "accounts.json");
}

/** The folder that the agent uses when its variable is not set, if policygen knows the agent. */
export function defaultConfigDir(provider: Provider): string | undefined {
  const login = agentOfProvider(provider)?.login;
  return login && join(homedir(), login.homeFolder);
}

/** How an account is refreshed unless it says otherwise. Of an agent that policygen does not know, it has to. */
export function defaultRefresh(provider: Provider): Refresh | undefined {
  const login = agentOfProvider(provider)?.login;
  return login && { kind: login.ask ? "app-server" : "probe" };
}

/** As in GROK_HOME. The shell gate sets no name of another form, such as PATH. */
export function isVariableName(name: unknown): name is string {
  return typeof name === "string" && /^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$/.test(name);
}

function parseRefresh(refresh: unknown, broken: (problem: string) => Error): Refresh {
  const { kind, command } = isObject(refresh) ? refresh : ({} as JsonObject);
  if (kind === "app-server" || kind === "probe") return { kind };
  if (kind !== "command") throw broken(".refresh.kind must be app-server, command or probe");
  if (typeof command !== "string" || command.trim() === "") throw broken(".refresh.command must be a shell command");
  return { kind, command };
}

function parseAccount(
  directory: string,
  slug: string,
  entry: unknown,
  defaults: Map<Provider, string | undefined>,
): Account {
  const broken = (problem: string): Error => new BrokenFileError(registryPath(directory), `accounts.${slug}${problem}`);
  if (!isObject(entry)) throw broken(" must be an object");
  const { provider, login_env: loginEnv = [], rank } = entry;
  const folderVariable =
    isProviderName(provider) && (agentOfProvider(provider)?.login?.folderVariable ?? entry.folder_variable);
  if (!isProviderName(provider) || folderVariable === undefined) {
    throw broken(".provider must be codex or claude, or another name with a folder_variable");
  }
  if (!isVariableName(folderVariable)) throw broken(".folder_variable must be a name such as GROK_HOME");
  if (!defaults.has(provider)) defaults.set(provider, defaultConfigDir(provider));
  const folder = entry.config_dir ?? defaults.get(provider);
  if (typeof folder !== "string" || folder === "") throw broken(".config_dir must be a folder's path");
  const usesDefaultDir = folder !== entry.config_dir;
  const configDir = resolve(directory, usesDefaultDir ? folder : folder.replace(/^~(?=\/|$)/, homedir));
  if (!Array.isArray(loginEnv) || !loginEnv.every(isVariableName))
    throw broken(".login_env must list variables' names");
  if (rank !== undefined && typeof rank !== "number") throw broken(".rank must be a number");
  const refresh = parseRefresh(entry.refresh ?? defaultRefresh(provider), broken);
  return { slug, provider, configDir, usesDefaultDir, folderVariable, loginEnv, rank, refresh };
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
  const defaults = new Map<Provider, string | undefined>();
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

/** A provider's accounts that have a rank, in that order. */
export function rankedAccounts(registry: Registry | undefined, provider: Provider): string[] {
  const ranked = [...(registry?.values() ?? [])].filter((one) => one.provider === provider && one.rank !== undefined);
  return ranked.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0)).map(({ slug }) => slug);
}

/** An environment with the account's folder selected. Some agents take even their default folder, once named, for another. */
export function accountEnvironment(account: Account, base: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const { [account.folderVariable]: _inherited, ...rest } = base;
  const isUnset = account.usesDefaultDir && agentOfProvider(account.provider)?.login?.unsetsDefaultFolder;
  return isUnset ? rest : { ...rest, [account.folderVariable]: account.configDir };
}
