// A provider's routing order is in its rules file. One that has none keeps it in accounts.json, as each account's rank.
import { objectAt } from "../../system/store/object.ts";
import { updateJson } from "../../system/store/update.ts";
import { editRules } from "../limits/edit-rules.ts";
import type { RulesFile } from "../limits/rules.ts";
import { type Provider, rulesOwner } from "./providers.ts";
import { parseRegistry, type Registry, rankedAccounts, registryPath } from "./registry.ts";

/** The default account, then the fallback chain. */
export function orderOf(
  files: readonly RulesFile[],
  registry: Registry | undefined,
  provider: Provider,
): readonly string[] {
  return files.find((file) => file.provider === provider)?.order ?? rankedAccounts(registry, provider);
}

export function reorder(directory: string, provider: Provider, change: (order: string[]) => string[]): Promise<void> {
  if (rulesOwner(provider) === provider) {
    return editRules(directory, provider, (rules) => {
      const [first, ...chain] = new Set(change([rules.default ?? [], rules.fallback_chain ?? []].flat() as string[]));
      rules.default = first;
      if (chain.length > 0 || rules.fallback_chain) rules.fallback_chain = chain;
    });
  }
  return updateJson(registryPath(directory), (content) => {
    const registry = parseRegistry(directory, content);
    const order = [...new Set(change(rankedAccounts(registry, provider)))];
    for (const { slug } of [...registry.values()].filter((account) => account.provider === provider)) {
      objectAt(objectAt(content, "accounts"), slug).rank = order.indexOf(slug) + 1 || undefined;
    }
  });
}
