import { join } from "node:path";
import { type Documents, routingRulesFrom } from "../../../generated/ts/spend-cap.ts";
import { PROVIDER_NAMES, PROVIDERS, type Provider } from "../accounts/providers.ts";
import type { Registry } from "../accounts/registry.ts";

/** One provider's rules file, as the policy reads it. A missing or broken file has no entries. */
export interface RulesFile {
  readonly provider: Provider;
  readonly path: string;
  /** Why the file cannot be used, if it cannot. */
  readonly problem: string | undefined;
  /** The default account, then the fallback chain. */
  readonly order: readonly string[];
  readonly caps: ReadonlyMap<string, Readonly<Record<string, number | null>>>;
}

export function readRules(documents: Documents): RulesFile[] {
  return PROVIDER_NAMES.map((provider) => {
    // Nothing in a rules file depends on the time.
    const { state, path, problem, value } = routingRulesFrom(documents, provider, 0);
    return {
      provider,
      path,
      problem: state === "invalid" ? problem : undefined,
      order: [value?.default ?? [], value?.fallback_chain ?? []].flat(),
      caps: new Map(Object.entries(value?.account_caps ?? {}).map(([slug, caps]) => [slug, { ...caps }])),
    };
  });
}

export const rulesPath = (directory: string, provider: Provider): string =>
  join(directory, PROVIDERS[provider].rulesFile);

export const slugsIn = (file: RulesFile): string[] => [...new Set([...file.order, ...file.caps.keys()])];

export const mentions = (file: RulesFile, slug: string): boolean => file.caps.has(slug) || file.order.includes(slug);

/** The names in a rules file that the registry lacks, where there is a registry. */
export function unknownSlugs(file: RulesFile, registry: Registry | undefined): string[] {
  return registry ? slugsIn(file).filter((slug) => !registry.has(slug)) : [];
}
