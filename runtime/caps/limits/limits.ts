import { accountLimits, accountRules, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { type AccountLimitsResult, windows } from "../../../generated/ts/spend-cap.ts";
import { type JsonObject, objectAt } from "../../system/store/object.ts";
import { type Provider, RULES_OWNERS, rulesOwner } from "../accounts/providers.ts";
import { readRegistry, requireAccount } from "../accounts/registry.ts";
import { dropCaps, dropFaults, editRules, requireUsable } from "./edit-rules.ts";
import { isCap, MAX_CAP, MIN_CAP } from "./range.ts";
import { mentions, type RulesFile, readRules, rulesPath } from "./rules.ts";

export interface CapTarget {
  readonly account: string;
  readonly window?: string;
  /** Limits the change to this provider's rules file. */
  readonly provider?: Provider;
  /** The window's cap as the caller last saw it, or null for none. If it is another by now, nothing is changed. */
  readonly expected?: number | null;
  /** Is told of each faulty value of the account's that was removed on the way. */
  readonly onRepair?: (path: string, removed: string) => void;
}

/** Somebody else has changed a cap since the caller saw it. */
export class CapChangedError extends Error {
  readonly current: number | null;

  constructor(account: string, window: string, current: number | null) {
    super(`the ${window} cap of ${account} has been ${current === null ? "cleared" : `set to ${current}`} meanwhile`);
    this.current = current;
  }
}

type Window = (typeof windows)[number];

function windowNamed(typed: string): Window {
  const window = windows.find(({ key }) => key.toLowerCase() === typed.toLowerCase());
  if (window) return window;
  throw new Error(`there is no window ${JSON.stringify(typed)}; use ${windows.map(({ key }) => key).join(", ")}`);
}

/** Whether the file has this cap, or a faulty entry of the account's that may have been meant as one. */
function holdsCap(directory: string, file: RulesFile, account: string, window?: string): boolean {
  if (file.problem && file.isUsable && accountRules(account, file.provider, directory).state === "invalid") return true;
  return window === undefined ? file.caps.has(account) : (file.caps.get(account)?.includes(window) ?? false);
}

function limitOn(directory: string, account: string, key: string): AccountLimitsResult["limits"][number] | undefined {
  return accountLimits(account, directory).limits.find(({ window }) => window.key === key);
}

function requireExpected(directory: string, { account, expected }: CapTarget, key: string | undefined): void {
  if (expected === undefined || key === undefined) return;
  const current = limitOn(directory, account, key)?.cap_pct ?? null;
  if (current !== expected) throw new CapChangedError(account, key, current);
}

/** A provider that is named is the account's own, or else one that has a rules file. */
function requireNamed({ account, provider: named }: CapTarget, registered: Provider | undefined): void {
  if (named === undefined || named === (registered ?? rulesOwner(named))) return;
  if (registered) throw new Error(`${account} is a ${registered} account; leave out --provider ${named}`);
  throw new Error(`${account} is not registered, so --provider must be ${RULES_OWNERS.join(" or ")}`);
}

/** Edits the account's entries in one file, and removes any fault in them. */
async function editEntries(
  directory: string,
  target: CapTarget,
  provider: Provider,
  edit: (rules: JsonObject) => void,
): Promise<void> {
  let removed: string[] = [];
  await editRules(directory, provider, (rules) => {
    removed = dropFaults(rules, target.account);
    edit(rules);
  });
  for (const one of removed) target.onRepair?.(rulesPath(directory, provider), one);
}

function putCap(rules: JsonObject, account: string, { key, caps_field }: Window, pct: number, paced: boolean): void {
  dropCaps(rules, account, key, caps_field);
  objectAt(objectAt(rules, caps_field), account)[key] = pct;
  if (!paced) return;
  const all = objectAt(rules, "paced_caps");
  all[account] = [all[account] ?? [], key].flat();
}

/**
 * Sets a cap in the rules file of the account's provider: the registered one, else the one named, else the one whose
 * file already knows the account, else Codex. Unless a provider was named, a cap on the same window in the other file
 * is removed, since the larger of the two would win. Without `paced`, pacing stays as it is. Gives the window's key.
 */
export async function setCap(
  directory: string,
  target: CapTarget & { readonly window: string; readonly paced?: boolean },
  pct: number,
): Promise<string> {
  const { account, provider: named } = target;
  const window = windowNamed(target.window);
  const { key } = window;
  if (account === "") throw new Error("the account's name is empty");
  if (!isCap(pct)) {
    const meaning = `the percent that REMAINS when the account stops, a whole number from ${MIN_CAP} to ${MAX_CAP}`;
    throw new Error(`a cap is ${meaning}; to remove one, use policygen limits clear`);
  }
  const registered = requireAccount(readRegistry(directory), account)?.provider;
  requireNamed(target, registered);
  const files = readRules(openDocuments(directory));
  const provider = rulesOwner(registered ?? named ?? files.find((file) => mentions(file, account))?.provider ?? "");
  await editEntries(directory, target, provider, (rules) => {
    requireExpected(directory, target, key);
    putCap(rules, account, window, pct, target.paced ?? limitOn(directory, account, key)?.paced ?? false);
  });
  const others = named
    ? []
    : files.filter((file) => file.provider !== provider && holdsCap(directory, file, account, key));
  for (const file of others)
    await editEntries(directory, target, file.provider, (rules) => dropCaps(rules, account, key));
  return key;
}

/** Removes an account's cap on a window, or on all, from both rules files. False if it had none. */
export async function clearCaps(directory: string, target: CapTarget): Promise<boolean> {
  const { account, provider: named } = target;
  if (named && named !== rulesOwner(named)) requireNamed(target, readRegistry(directory)?.get(account)?.provider);
  const files = readRules(openDocuments(directory)).filter(
    (file) => rulesOwner(named ?? file.provider) === file.provider,
  );
  // A misspelt window that is in the file can be named, so as to remove it.
  const { window: typed } = target;
  const key =
    typed === undefined || files.some((file) => file.caps.get(account)?.includes(typed))
      ? typed
      : windowNamed(typed).key;
  const holders = files.filter((file) => holdsCap(directory, file, account, key));
  // A cap left behind by an unknown account can be cleared, as that is the way to mend the file.
  if (holders.length === 0) {
    requireAccount(readRegistry(directory), account);
    files.forEach(requireUsable);
    requireExpected(directory, target, key);
  }
  for (const file of holders) {
    await editEntries(directory, target, file.provider, (rules) => {
      if (file === holders[0]) requireExpected(directory, target, key);
      dropCaps(rules, account, key);
    });
  }
  return holders.length > 0;
}
