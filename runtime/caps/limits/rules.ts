import { join } from "node:path";
import { accountRulesFrom, type Documents, routingRulesFrom } from "../../../generated/ts/spend-cap.ts";
import { BrokenFileError } from "../../system/store/errors.ts";
import { isObject } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { type Provider, RULES_FILES, RULES_OWNERS, rulesOwner } from "../accounts/providers.ts";
import type { Registry } from "../accounts/registry.ts";

/** One provider's rules file, as the policy reads it. A missing or unusable file has no entries. */
export interface RulesFile {
  readonly provider: Provider;
  readonly path: string;
  /** Its first fault, if it has any. */
  readonly problem: string | undefined;
  /** It has no fault but in accounts' own entries, so the others' caps hold and it can be edited. */
  readonly isUsable: boolean;
  /** The default account, then the fallback chain. */
  readonly order: readonly string[];
  /** For each account that has an entry, the windows that it names. */
  readonly caps: ReadonlyMap<string, readonly string[]>;
}

/** The fields that hold an entry for each account. */
export const ACCOUNT_FIELDS = ["account_caps", "monthly_caps", "paced_caps"] as const;

/** The windows that one such entry names. */
export function windowsIn(entry: unknown): string[] {
  if (Array.isArray(entry)) return entry.map(String);
  return isObject(entry) ? Object.keys(entry).filter((key) => entry[key] !== null) : [];
}

function capsIn(rules: Partial<Record<(typeof ACCOUNT_FIELDS)[number], unknown>> | null): RulesFile["caps"] {
  const caps = new Map<string, string[]>();
  for (const field of ACCOUNT_FIELDS) {
    for (const [slug, entry] of Object.entries(rules?.[field] ?? {})) {
      caps.set(slug, caps.get(slug)?.concat(windowsIn(entry)) ?? windowsIn(entry));
    }
  }
  return caps;
}

const NOT_JSON = "is not valid JSON";

/** The policy's word on a file, or where that is only that it is no JSON, the line or the cause. */
export function locatedProblem(path: string, problem: string): string {
  try {
    if (problem === NOT_JSON) readJson(path);
  } catch (error) {
    if (error instanceof BrokenFileError)
      return error.problem.startsWith(problem) ? error.problem : `${problem}: it ${error.problem}`;
  }
  return problem;
}

/** A warning of the policy's, with the line of a rules file's syntax error. */
export function withLine(warning: string, directory: string): string {
  return Object.values(RULES_FILES).reduce((text: string, name) => {
    const fault = `/${name}: ${NOT_JSON}`;
    return text.replace(fault, () => `/${name}: ${locatedProblem(join(directory, name), NOT_JSON)}`);
  }, warning);
}

export function readRules(documents: Documents): RulesFile[] {
  return RULES_OWNERS.map((provider) => {
    // Nothing in a rules file depends on the time.
    const { state, path, problem, value } = routingRulesFrom(documents, provider, 0);
    // No account's name is empty, so this leaves every entry out.
    const rest = state === "invalid" ? accountRulesFrom(documents, "", provider, 0).value : value;
    return {
      provider,
      path,
      problem: state === "invalid" ? locatedProblem(path, problem) : undefined,
      isUsable: state !== "invalid" || rest !== null,
      order: [rest?.default ?? [], rest?.fallback_chain ?? []].flat(),
      caps: capsIn(value ?? (rest && readJson(path)) ?? null),
    };
  });
}

export const rulesPath = (directory: string, provider: Provider): string =>
  join(directory, RULES_FILES[rulesOwner(provider)]);

export const slugsIn = (file: RulesFile): string[] => [...new Set([...file.order, ...file.caps.keys()])];

export const mentions = (file: RulesFile, slug: string): boolean => file.caps.has(slug) || file.order.includes(slug);

/** The names in a rules file that the registry lacks, where there is a registry. */
export function unknownSlugs(file: RulesFile, registry: Registry | undefined): string[] {
  return registry ? slugsIn(file).filter((slug) => !registry.has(slug)) : [];
}
