import {
  type AccountVerdictResult,
  accountVerdictFrom,
  type Documents,
  isKnown,
  type Start,
} from "../../../generated/ts/spend-cap.ts";
import { agentOfProgram } from "../../agents/index.ts";
import type { Provider } from "../accounts/providers.ts";
import { type Account, type Registry, requireAccount } from "../accounts/registry.ts";
import type { Attempts } from "../readings/attempts.ts";

export type Verdict = AccountVerdictResult;

export interface Subject {
  readonly slug: string;
  /** Absent for a slug that is not in accounts.json, which has no refresh and no probe. */
  readonly account?: Account | undefined;
  readonly provider: Provider;
}

export const probes = (account: Account | undefined): boolean => account?.refresh.kind === "probe";
export const refreshes = (account: Account | undefined): account is Account =>
  account !== undefined && !probes(account);

/** Hands the facts about an account to the policy. */
export function verdictOn(
  documents: Documents,
  { slug, account, provider }: Subject,
  kind: Start["kind"],
  attempts: Attempts | undefined,
  now: number,
): Verdict {
  return accountVerdictFrom(documents, slug, provider, { kind, probes: probes(account), ...attempts }, now);
}

/** The provider whose agent this command is, if its name tells. */
export function providerOfCommand(command: string): Provider | undefined {
  return agentOfProgram(command)?.login?.provider;
}

/** The account that is checked has to be the one that is billed. */
export function requireProvider(account: Account | undefined, provider: Provider | undefined): void {
  if (!account || !provider || account.provider === provider) return;
  throw new Error(`${account.slug} is a ${account.provider} account, so it cannot be used for ${provider}`);
}

/** Throws for a name that the policy takes for a mistake. */
export function requireKnown(registry: Registry | undefined, slug: string, capping: boolean): void {
  const facts = { has_registry: registry !== undefined, registered: registry?.has(slug) ?? false, capping };
  if (!isKnown(facts)) requireAccount(registry, slug);
}

export function unregisteredWarning(slug: string, capping: boolean = true): string {
  const facts = `${slug} is not registered${capping ? "" : " and has no cap"}`;
  return `policygen: ${facts}, so the agent bills whichever login it finds; see policygen account add`;
}
