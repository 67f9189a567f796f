import { openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { windows } from "../../../generated/ts/spend-cap.ts";
import { objectAt } from "../../system/store/object.ts";
import type { Provider } from "../accounts/providers.ts";
import { readRegistry, requireAccount } from "../accounts/registry.ts";
import { dropCaps, editRules, requireUsable } from "./edit-rules.ts";
import { isCap, MAX_CAP, MIN_CAP } from "./range.ts";
import { mentions, type RulesFile, readRules } from "./rules.ts";

export interface CapTarget {
  readonly account: string;
  readonly window?: string;
  /** Limits the change to this provider's rules file. */
  readonly provider?: Provider;
}

function windowKey(typed: string): string {
  const keys = windows.map((window) => window.key);
  const key = keys.find((known) => known.toLowerCase() === typed.toLowerCase());
  if (key === undefined) throw new Error(`there is no window ${JSON.stringify(typed)}; use ${keys.join(" or ")}`);
  return key;
}

function holdsCap(file: RulesFile, account: string, window?: string): boolean {
  return window === undefined ? file.caps.has(account) : (file.caps.get(account)?.[window] ?? null) !== null;
}

/**
 * Sets a cap in the rules file of the account's provider: the registered one, else the one named, else the one whose
 * file already knows the account, else Codex. Unless a provider was named, a cap on the same window in the other file
 * is removed, since the larger of the two would win. Gives the window's key.
 */
export async function setCap(directory: string, target: CapTarget & { window: string }, pct: number): Promise<string> {
  const { account, provider: named } = target;
  const window = windowKey(target.window);
  if (account === "") throw new Error("the account's name is empty");
  if (!isCap(pct)) {
    const meaning = `the percent that REMAINS when the account stops, a whole number from ${MIN_CAP} to ${MAX_CAP}`;
    throw new Error(`a cap is ${meaning}; to remove one, use policygen limits clear`);
  }
  const registered = requireAccount(readRegistry(directory), account)?.provider;
  if (registered && named && named !== registered) {
    throw new Error(`${account} is a ${registered} account; leave out --provider ${named}`);
  }
  const files = readRules(openDocuments(directory));
  const provider = registered ?? named ?? files.find((file) => mentions(file, account))?.provider ?? "codex";
  await editRules(directory, provider, (rules) => {
    objectAt(objectAt(rules, "account_caps"), account)[window] = pct;
  });
  const others = named ? [] : files.filter((file) => file.provider !== provider && holdsCap(file, account, window));
  for (const file of others) await editRules(directory, file.provider, (rules) => dropCaps(rules, account, window));
  return window;
}

/** Removes an account's cap on a window, or on all, from both rules files. False if it had none. */
export async function clearCaps(directory: string, target: CapTarget): Promise<boolean> {
  const { account, provider: named } = target;
  const window = target.window === undefined ? undefined : windowKey(target.window);
  const files = readRules(openDocuments(directory)).filter((file) => (named ?? file.provider) === file.provider);
  const holders = files.filter((file) => holdsCap(file, account, window));
  // A cap left behind by an unknown account can be cleared, as that is the way to mend the file.
  if (holders.length === 0) {
    requireAccount(readRegistry(directory), account);
    files.forEach(requireUsable);
  }
  for (const file of holders) await editRules(directory, file.provider, (rules) => dropCaps(rules, account, window));
  return holders.length > 0;
}
