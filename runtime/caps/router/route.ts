import { currentTime, openDocuments } from "../../../generated/ts/spend-cap.node.ts";
import { type Documents, routeRefusal, routingRulesFrom, spendCapGateFrom } from "../../../generated/ts/spend-cap.ts";
import { type Provider, RULES_OWNERS, rulesOwner } from "../accounts/providers.ts";
import { type Account, type Registry, rankedAccounts, readRegistry, requireAccount } from "../accounts/registry.ts";
import { locatedProblem, withLine } from "../limits/rules.ts";
import { readAttempts } from "../readings/attempts.ts";
import { routingText } from "../words.ts";
import { probes, refreshes, requireKnown, requireProvider, type Subject, Verdict } from "./verdict.ts";

export interface RouteOptions {
  readonly directory: string;
  /** By default the first provider that has an account to try. */
  readonly provider?: Provider | undefined;
  /** In epoch seconds. */
  readonly now?: number | undefined;
  /** A person's session, for which probes are not rationed. */
  readonly interactive?: boolean;
  /** A session that may spend the reserve, which no cap holds. */
  readonly overCap?: boolean | undefined;
}

export interface Routed {
  /** What the commands print. */
  readonly answer: { readonly ok: true; readonly account: string } | { readonly ok: false; readonly reason: string };
  /** The chosen account, if it is registered. */
  readonly account?: Account | undefined;
  /** Each account that was looked at, in order. */
  readonly tried: readonly { readonly account: string; readonly description: string }[];
  /** Degraded statuses and failed refreshes, each with its remedy. */
  readonly warnings: readonly string[];
}

interface Candidates {
  readonly subjects: Subject[];
  /** False where the rules name no order, and these are just the registered accounts. */
  readonly ordered: boolean;
}

/** The default and then the chain; where the rules name none, the provider's registered accounts. */
function candidates(documents: Documents, registry: Registry | undefined, provider: Provider): Candidates {
  // Nothing in a rules file depends on the time.
  const { state, path, problem, value: rules } = routingRulesFrom(documents, provider, 0);
  if (state === "invalid")
    throw new Error(`${path}: ${locatedProblem(path, problem)}; fix the file, as nothing can be routed until then`);
  const subject = (field: string, slug: string, billed: boolean = true): Subject => {
    try {
      const account = requireAccount(registry, slug);
      if (billed) requireProvider(account, provider);
      return { slug, account, provider };
    } catch (error) {
      throw new Error(`${path}: ${field}: ${(error as Error).message}`);
    }
  };
  for (const slug of [rules?.account_caps, rules?.monthly_caps].flatMap((caps) => Object.keys(caps ?? {})))
    subject("account_caps", slug, false);
  const named =
    rulesOwner(provider) === provider
      ? [
          ...(rules?.default ? [subject("default", rules.default)] : []),
          ...(rules?.fallback_chain ?? []).map((slug) => subject("fallback_chain", slug)),
        ]
      : rankedAccounts(registry, provider).map((slug) => subject("rank", slug));
  if (named.length > 0) return { subjects: [...new Map(named.map((one) => [one.slug, one])).values()], ordered: true };
  const registered = [...(registry?.values() ?? [])].filter((account) => account.provider === provider);
  return { subjects: registered.map((account) => ({ slug: account.slug, account, provider })), ordered: false };
}

/** The accounts that routing tries, in order. Throws if the rules file is invalid or names an unknown account. */
export function routingOrder(directory: string, provider: Provider): { accounts: string[]; ordered: boolean } {
  const { subjects, ordered } = candidates(openDocuments(directory), readRegistry(directory), provider);
  return { accounts: subjects.map(({ slug }) => slug), ordered };
}

/** Looks at accounts one after another, refreshing each that is stale. It never uses up a probe. */
class Inquiry {
  readonly #options: RouteOptions;
  readonly #warnings = new Set<string>();
  readonly tried: Routed["tried"][number][] = [];
  documents: Documents;

  constructor(options: RouteOptions) {
    this.#options = options;
    this.documents = openDocuments(options.directory);
  }

  now(): number {
    return currentTime(this.#options.now);
  }

  async ask(subject: Subject): Promise<Verdict> {
    const { directory, interactive, overCap } = this.#options;
    const { slug, account } = subject;
    const attempts = probes(account) ? readAttempts(directory, slug) : undefined;
    const kind = overCap ? "over-cap" : interactive ? "session" : "new";
    const judge = (): Verdict => new Verdict(this.documents, subject, kind, attempts, this.now());
    let verdict = judge();
    if (refreshes(account) && verdict.refreshWithin(null) !== null) {
      const { refreshAccount } = await import("../readings/refresh.ts");
      await refreshAccount(account, directory).catch((error: Error) =>
        this.#warnings.add(`policygen: ${error.message}`),
      );
      this.documents = openDocuments(directory);
      verdict = judge();
    }
    if (verdict.notice !== null) {
      const message = withLine(verdict.notice, directory);
      this.#warnings.add(message);
      const { appendJournal } = await import("../../system/journal.ts");
      appendJournal({ kind: "cap.degraded", account: slug, status: verdict.status.status, message });
    }
    this.tried.push({
      account: slug,
      description: routingText(verdict.routing.cause, verdict.answer.held, verdict.quota),
    });
    return verdict;
  }

  conclude(answer: Routed["answer"], account?: Account): Routed {
    return { answer, account, tried: this.tried, warnings: [...this.#warnings] };
  }
}

/** Picks the first available account. Throws if the provider's rules file is invalid or names an unknown account. */
export async function route(options: RouteOptions): Promise<Routed> {
  const inquiry = new Inquiry(options);
  const registry = readRegistry(options.directory);
  let subjects: Subject[] = [];
  const providers = new Set<Provider>(RULES_OWNERS);
  for (const { provider } of registry?.values() ?? []) providers.add(provider);
  for (const provider of options.provider ? [options.provider] : providers) {
    if (subjects.length === 0) subjects = candidates(inquiry.documents, registry, provider).subjects;
  }
  if (subjects.length === 0) {
    const kind = options.provider ? `${options.provider} ` : "";
    throw new Error(
      `there is no ${kind}account to route to in ${options.directory}; add one with policygen account add`,
    );
  }
  const blocks: Verdict["routing"][] = [];
  for (const subject of subjects) {
    const block = (await inquiry.ask(subject)).routing;
    if (block.cause === null) return inquiry.conclude({ ok: true, account: subject.slug }, subject.account);
    blocks.push(block);
  }
  const { reason, resume_at } = routeRefusal({ blocks });
  const refusal = { ok: false, detail: "rate-limited", reason, ...(resume_at !== null && { resume_at }) } as const;
  return inquiry.conclude(refusal);
}

/** Gates one named account, with no fallback. A refusal is the shell gate's. */
export async function gate(slug: string, options: RouteOptions): Promise<Routed> {
  const inquiry = new Inquiry(options);
  const registry = readRegistry(options.directory);
  const account = registry?.get(slug);
  requireProvider(account, options.provider);
  const { answer, rules } = await inquiry.ask({
    slug,
    account,
    provider: account?.provider ?? options.provider ?? "codex",
  });
  requireKnown(registry, slug, rules.has_caps);
  const refusal = answer.admit === "start" ? null : spendCapGateFrom(inquiry.documents, slug, inquiry.now());
  return inquiry.conclude(refusal ? { ...refusal, ok: false } : { ok: true, account: slug }, account);
}
