import { resolve } from "node:path";
import { openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { agentOfProvider } from "../../agents/index.ts";
import { statusLineOf } from "../../agents/settings.ts";
import { objectAt } from "../../system/store/object.ts";
import { updateJson } from "../../system/store/update.ts";
import { printable } from "../../system/terminal.ts";
import { liveTasks } from "../jobs/tasks.ts";
import { dropCaps, editRules, requireUsable } from "../limits/edit-rules.ts";
import { mentions, readRules } from "../limits/rules.ts";
import { forgetReading } from "../readings/record.ts";
import { realFolder, twinOf } from "./billing.ts";
import { removeHooks } from "./hooks.ts";
import { orderOf, reorder } from "./order.ts";
import { isProviderName, type Provider, providerTitle, rulesOwner } from "./providers.ts";
import {
  type Account,
  defaultConfigDir,
  defaultRefresh,
  isVariableName,
  parseRegistry,
  REGISTRY_VERSION,
  type Refresh,
  type Registry,
  readRegistry,
  registryPath,
  requireAccount,
} from "./registry.ts";

const MAX_NAME = 100;

export interface AccountRequest {
  readonly slug: string;
  readonly provider?: Provider;
  readonly configDir?: string;
  readonly refresh?: Refresh;
  /** For a provider whose agent policygen does not know. */
  readonly folderVariable?: string;
  /** Login variables to keep in its jobs, beside those that it keeps already; false forgets them all. */
  readonly loginEnv?: readonly string[] | false;
  /** Its place in the routing order. A provider's first account is the default in any case. */
  readonly place?: "default" | "fallback";
}

/** The folder that the agent uses now, unless another account has it: one folder holds one login. Undefined is its default. */
function freeConfigDir(registry: Registry, slug: string, provider: Provider, variable: string): string | undefined {
  const taken = new Set([...registry.values()].map((account) => realFolder(account.configDir)));
  const usual = defaultConfigDir(provider);
  const current = process.env[variable] ? resolve(process.env[variable]) : undefined;
  const inUse = current ?? usual;
  if (inUse !== undefined && !taken.has(realFolder(inUse))) return current;
  if (usual === undefined) throw new Error(`say which folder holds this ${provider} login, with --config-dir FOLDER`);
  return `${usual}-${encodeURIComponent(slug)}`;
}

/** Throws unless the request, with what is registered already, makes an account. Gives its provider and variable. */
function vet(request: AccountRequest, old: Account | undefined): { provider: Provider; variable: string } {
  const provider = request.provider ?? old?.provider;
  if (!provider) throw new Error("say whose account this is, with --provider codex or claude");
  if (old && old.provider !== provider) throw new Error(`${old.slug} is a ${old.provider} account; remove it first`);
  const login = agentOfProvider(provider)?.login;
  const variable = request.folderVariable ?? old?.folderVariable ?? login?.folderVariable;
  const kind = (request.refresh ?? old?.refresh)?.kind;
  if (!isProviderName(provider) || variable === undefined || (!login && kind !== "command")) {
    const needs = "is a short name, with --folder-variable NAME and --refresh-command COMMAND";
    throw new Error(`${JSON.stringify(provider)} is not codex or claude; any other provider ${needs}`);
  }
  if (login && variable !== login.folderVariable) {
    throw new Error(`${providerTitle(provider)} reads ${login.folderVariable}; leave out --folder-variable`);
  }
  // What was typed is not repeated, as it may be the value.
  if (![variable, ...(request.loginEnv || [])].every(isVariableName)) {
    throw new Error("give a variable's name alone, in capitals with an underscore, such as MY_API_KEY");
  }
  if (kind === "app-server" && !login?.ask) {
    throw new Error(`${providerTitle(provider)} has no app server; use --refresh probe or --refresh-command`);
  }
  return { provider, variable };
}

function register(directory: string, request: AccountRequest): Promise<Account> {
  const { slug, loginEnv } = request;
  return updateJson(registryPath(directory), (content) => {
    const registry = parseRegistry(directory, content);
    const old = registry.get(slug);
    const { provider, variable } = vet(request, old);
    content.version = REGISTRY_VERSION;
    const entry = objectAt(objectAt(content, "accounts"), slug);
    entry.provider = provider;
    if (!agentOfProvider(provider)?.login) entry.folder_variable = variable;
    if (request.configDir) entry.config_dir = request.configDir.replace(/^(?!~\/).*/s, (path) => resolve(path));
    else if (!old) entry.config_dir = freeConfigDir(registry, slug, provider, variable);
    entry.refresh = request.refresh ?? entry.refresh ?? defaultRefresh(provider);
    if (loginEnv !== undefined)
      entry.login_env = loginEnv ? [...new Set([...(old?.loginEnv ?? []), ...loginEnv])] : undefined;
    const account = parseRegistry(directory, content).get(slug) as Account;
    const twin = twinOf(registry, account);
    if (twin) throw new Error(`${twin.slug} uses ${twin.configDir}, and a folder holds one login; name another`);
    return account;
  });
}

async function disconnect(directory: string, slug: string, account: Account | undefined): Promise<void> {
  if (account) {
    await statusLineOf(account.provider)?.remove(account);
    await removeHooks(account);
  }
  await forgetReading(directory, slug);
}

/** Registers an account, or changes what the request names of one that is registered. */
export async function addAccount(directory: string, request: AccountRequest): Promise<Account> {
  const { slug, place } = request;
  if (slug === "" || slug.length > MAX_NAME || slug !== printable(slug).trim()) {
    throw new Error(`an account's name is 1 to ${MAX_NAME} characters, with no control characters or outer spaces`);
  }
  if (request.refresh?.kind === "command" && !request.refresh.command.trim()) throw new Error("the command is empty");
  const registry = readRegistry(directory);
  const old = registry?.get(slug);
  const { provider } = vet(request, old);
  const files = readRules(openDocuments(directory));
  files.filter((file) => file.provider === rulesOwner(provider)).forEach(requireUsable);
  const account = await register(directory, request);
  // Another folder is another login: the old one's usage must not count as this account's.
  if (old && old.configDir !== account.configDir) await disconnect(directory, slug, old);
  if (place || orderOf(files, registry, provider).length === 0) {
    await reorder(directory, provider, (order) => {
      if (place === "default") return [slug, ...order];
      return place || order.length === 0 ? [...order.filter((other) => other !== slug), slug] : order;
    });
  }
  return account;
}

/** Makes the first account its provider's default, and the rest the fallback chain. */
export async function orderAccounts(directory: string, slugs: readonly string[], named?: Provider): Promise<Provider> {
  const registry = readRegistry(directory);
  const providers = new Set(
    [named ?? [], ...slugs.map((slug) => requireAccount(registry, slug)?.provider ?? [])].flat(),
  );
  const [provider] = providers;
  if (!provider) throw new Error("these accounts are not registered; name their provider with --provider");
  if (providers.size > 1) throw new Error("each provider has its own order; name the accounts of one provider");
  if (!registry && rulesOwner(provider) !== provider) requireAccount(new Map(), slugs[0] ?? "");
  await reorder(directory, provider, () => [...slugs]);
  return provider;
}

/**
 * Forgets an account: its status line, hooks, caps, place in the routing order and reading. Its config folder stays. The
 * registry is changed last, so that after a failure nothing dangles and the command can be repeated.
 */
export async function removeAccount(directory: string, slug: string): Promise<void> {
  const registry = readRegistry(directory);
  const account = registry?.get(slug);
  const files = readRules(openDocuments(directory));
  files.forEach(requireUsable);
  const referring = files.filter((file) => mentions(file, slug));
  if (referring.length === 0) requireAccount(registry ?? new Map(), slug);
  const pids = liveTasks().flatMap((task) => (task.account === slug ? [task.pid] : []));
  if (pids.length > 0) {
    const tasks = `${pids.length === 1 ? "1 task" : `${pids.length} tasks`} (pid ${pids.join(", ")})`;
    throw new Error(`${slug} has ${tasks}, which would go on with no cap; end them first`);
  }
  await disconnect(directory, slug, account);
  for (const file of referring) {
    await editRules(directory, file.provider, (rules) => dropCaps(rules, slug));
    if (file.order.includes(slug))
      await reorder(directory, file.provider, (order) => order.filter((one) => one !== slug));
  }
  if (account) await updateJson(registryPath(directory), (content) => delete objectAt(content, "accounts")[slug]);
}
