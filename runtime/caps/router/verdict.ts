import {
  type AccountAdmissionResult,
  type AccountBackoffResult,
  type AccountLimitsResult,
  type AccountQuotaResult,
  type AccountRoutingResult,
  accountAdmissionFrom,
  accountBackoffFrom,
  accountLimitsFrom,
  accountQuotaFrom,
  accountRefreshFrom,
  accountRoutingFrom,
  type Documents,
  isKnown,
  type Report,
  type Start,
  spendCapStatusFrom,
} from "../../../generated/ts/spend-cap.ts";
import { agentOfProgram } from "../../agents/index.ts";
import type { Provider } from "../accounts/providers.ts";
import { type Account, type Registry, requireAccount } from "../accounts/registry.ts";
import type { Attempts } from "../readings/attempts.ts";
import { adviceText } from "../words.ts";

export interface Subject {
  readonly slug: string;
  /** Absent for a slug that is not in accounts.json, which has no refresh and no probe. */
  readonly account?: Account | undefined;
  readonly provider: Provider;
}

export const probes = (account: Account | undefined): boolean => account?.refresh.kind === "probe";
export const refreshes = (account: Account | undefined): account is Account =>
  account !== undefined && !probes(account);

/** The policy's answers about work that asks to start on an account, from one reading of the files at one time. */
export class Verdict {
  readonly status: Report;
  readonly answer: AccountAdmissionResult;
  readonly #documents: Documents;
  readonly #subject: Subject;
  readonly #start: Start;
  readonly #now: number;

  constructor(
    documents: Documents,
    subject: Subject,
    kind: Start["kind"],
    attempts: Attempts | undefined,
    now: number,
  ) {
    this.#documents = documents;
    this.#subject = subject;
    this.#start = { kind, probes: probes(subject.account), ...attempts };
    this.#now = now;
    this.status = spendCapStatusFrom(documents, subject.slug, now);
    this.answer = accountAdmissionFrom(documents, subject.slug, this.#start, now);
  }

  /** What people are told of a degraded status. */
  get notice(): string | null {
    return adviceText(this.answer.tell, this.#subject.slug, this.status.warning);
  }

  get rules(): AccountLimitsResult {
    return accountLimitsFrom(this.#documents, this.#subject.slug, this.#now);
  }

  get backoff(): AccountBackoffResult {
    return accountBackoffFrom(this.#documents, this.#subject.slug, this.#start, this.#now);
  }

  get routing(): AccountRoutingResult {
    return accountRoutingFrom(this.#documents, this.#subject.slug, this.#subject.provider, this.#start, this.#now);
  }

  get quota(): AccountQuotaResult {
    return accountQuotaFrom(this.#documents, this.#subject.slug, this.#subject.provider, this.#now);
  }

  /** How many seconds old a shared refresh may be, or null if none is needed. A router has no `pollS`. */
  refreshWithin(pollS: number | null): number | null {
    return accountRefreshFrom(this.#documents, this.#subject.slug, pollS, this.#now);
  }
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
