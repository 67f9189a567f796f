import { resolve } from "node:path";
import { openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { statusLineOf } from "../../agents/settings.ts";
import { objectAt } from "../../system/store/object.ts";
import { updateJson } from "../../system/store/update.ts";
import { printable } from "../../system/terminal.ts";
import { countText } from "../../ui/status/words.ts";
import { liveTasks } from "../jobs/tasks.ts";
import { dropCaps, editRules, reorder, requireUsable } from "../limits/edit-rules.ts";
import { mentions, readRules } from "../limits/rules.ts";
import { forgetReading } from "../readings/record.ts";
import { PROVIDER_NAMES, PROVIDERS, type Provider } from "./providers.ts";
import {
  type Account,
  defaultConfigDir,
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
  /** Its place in the routing order. A provider's first account is the default in any case. */
  readonly place?: "default" | "fallback";
}

/** The folder that the agent uses now, unless another account has it: one folder holds one login. Undefined is its default. */
function freeConfigDir(registry: Registry, slug: string, provider: Provider): string | undefined {
  const taken = new Set([...registry.values()].map((account) => account.configDir));
  const variable = process.env[PROVIDERS[provider].configVariable];
  const current = variable ? resolve(variable) : undefined;
  if (!taken.has(current ?? defaultConfigDir(provider))) return current;
  return `${defaultConfigDir(provider)}-${encodeURIComponent(slug)}`;
}

function register(directory: string, request: AccountRequest): Promise<Account> {
  const { slug } = request;
  return updateJson(registryPath(directory), (content) => {
    const registry = parseRegistry(directory, content);
    const old = registry.get(slug);
    const provider = request.provider ?? old?.provider;
    if (!provider) throw new Error(`say whose account this is, with --provider ${PROVIDER_NAMES.join(" or ")}`);
    if (old && old.provider !== provider) throw new Error(`${slug} is a ${old.provider} account; remove it first`);
    if (request.refresh?.kind === "app-server" && PROVIDERS[provider].refresh !== "app-server") {
      throw new Error(`${PROVIDERS[provider].title} has no app server; use --refresh probe or --refresh-command`);
    }
    content.version = REGISTRY_VERSION;
    const entry = objectAt(objectAt(content, "accounts"), slug);
    entry.provider = provider;
    if (request.configDir) entry.config_dir = request.configDir.replace(/^(?!~\/).*/s, (path) => resolve(path));
    else if (!old) entry.config_dir = freeConfigDir(registry, slug, provider);
    entry.refresh = request.refresh ?? entry.refresh ?? { kind: PROVIDERS[provider].refresh };
    const account = parseRegistry(directory, content).get(slug) as Account;
    const twin = [...registry.values()].find(
      (other) => other.slug !== slug && other.provider === provider && other.configDir === account.configDir,
    );
    if (twin) throw new Error(`${twin.slug} uses ${twin.configDir}, and a folder holds one login; name another`);
    return account;
  });
}

async function disconnect(directory: string, slug: string, account: Account | undefined): Promise<void> {
  if (account) await statusLineOf(account.provider)?.remove(account);
  await forgetReading(directory, slug);
}

/** Registers an account, or changes what the request names of one that is registered. */
export async function addAccount(directory: string, request: AccountRequest): Promise<Account> {
  const { slug, place } = request;
  if (slug === "" || slug.length > MAX_NAME || slug !== printable(slug).trim()) {
    throw new Error(`an account's name is 1 to ${MAX_NAME} characters, with no control characters or outer spaces`);
  }
  if (request.refresh?.kind === "command" && !request.refresh.command.trim()) throw new Error("the command is empty");
  const old = readRegistry(directory)?.get(slug);
  const provider = request.provider ?? old?.provider;
  const file = readRules(openDocuments(directory)).find((candidate) => candidate.provider === provider);
  if (file) requireUsable(file);
  const account = await register(directory, request);
  // Another folder is another login: the old one's usage must not count as this account's.
  if (old && old.configDir !== account.configDir) await disconnect(directory, slug, old);
  if (place || file?.order.length === 0) {
    await editRules(directory, account.provider, (rules) =>
      reorder(rules, (order) => {
        if (place === "default") return [slug, ...order];
        return place || order.length === 0 ? [...order.filter((other) => other !== slug), slug] : order;
      }),
    );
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
  await editRules(directory, provider, (rules) => reorder(rules, () => [...slugs]));
  return provider;
}

/**
 * Forgets an account: its status line, caps, place in the routing order and reading. Its config folder stays. The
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
    const tasks = `${countText(pids.length, "task")} (pid ${pids.join(", ")})`;
    throw new Error(`${slug} has ${tasks}, which would go on with no cap; end them first`);
  }
  await disconnect(directory, slug, account);
  for (const file of referring) {
    await editRules(directory, file.provider, (rules) => {
      dropCaps(rules, slug);
      if (file.order.includes(slug)) reorder(rules, (order) => order.filter((other) => other !== slug));
    });
  }
  if (account) await updateJson(registryPath(directory), (content) => delete objectAt(content, "accounts")[slug]);
}
