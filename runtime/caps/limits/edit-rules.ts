import { openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { windows } from "../../../generated/ts/spend-cap.ts";
import schema from "../../../schema/spend-cap/schema.json" with { type: "json" };
import { BrokenFileError } from "../../system/store/errors.ts";
import { isObject, type JsonObject } from "../../system/store/object.ts";
import { updateJson } from "../../system/store/update.ts";
import { type Provider, rulesOwner } from "../accounts/providers.ts";
import { isCap } from "./range.ts";
import { ACCOUNT_FIELDS, type RulesFile, readRules, rulesPath, windowsIn } from "./rules.ts";

const [RULES_VERSION] = schema.$defs.RoutingRules.properties.version.enum;

export function requireUsable({ path, problem = "", isUsable }: RulesFile): void {
  if (!isUsable) throw new BrokenFileError(path, problem);
}

/** Edits a rules file, unless it has a fault outside the accounts' entries. A file in the older format gains the version. */
export function editRules(directory: string, provider: Provider, edit: (rules: JsonObject) => void): Promise<void> {
  return updateJson(rulesPath(directory, provider), (rules) => {
    // Read again, as the lock is held only now.
    for (const file of readRules(openDocuments(directory)))
      if (file.provider === rulesOwner(provider)) requireUsable(file);
    rules.version ??= RULES_VERSION;
    edit(rules);
  });
}

/** Removes one of an account's caps with its pacing, or all of them. The field `spared` is left as it is. */
export function dropCaps(rules: JsonObject, slug: string, window?: string, spared?: string): void {
  for (const field of ACCOUNT_FIELDS) {
    const all = rules[field];
    if (field === spared || !isObject(all) || !Object.hasOwn(all, slug)) continue;
    const entry = all[slug];
    if (Array.isArray(entry)) all[slug] = entry.filter((key) => key !== window);
    else if (isObject(entry) && window !== undefined) delete entry[window];
    if (window === undefined || windowsIn(all[slug]).length === 0) delete all[slug];
  }
}

const isWindow = (key: unknown): boolean => windows.some((window) => window.key === key);

/** Removes whatever is faulty in an account's entries, as it keeps the rest from holding. Gives each thing removed. */
export function dropFaults(rules: JsonObject, slug: string): string[] {
  const removed: string[] = [];
  const note = (path: string, value: unknown): unknown => removed.push(`${path}: ${JSON.stringify(value)}`);
  for (const field of ACCOUNT_FIELDS) {
    const all = rules[field];
    if (!isObject(all) || !Object.hasOwn(all, slug)) continue;
    const entry = all[slug];
    const before = removed.length;
    if (field === "paced_caps" && Array.isArray(entry)) {
      for (const key of entry) if (!isWindow(key)) note(`${field}.${slug}`, key);
      all[slug] = entry.filter(isWindow);
    } else if (field !== "paced_caps" && isObject(entry)) {
      for (const [key, pct] of Object.entries(entry)) {
        if (isWindow(key) && isCap(pct)) continue;
        note(`${field}.${slug}.${key}`, pct);
        delete entry[key];
      }
    } else {
      note(`${field}.${slug}`, entry);
      all[slug] = {};
    }
    if (removed.length > before && windowsIn(all[slug]).length === 0) delete all[slug];
  }
  return removed;
}
