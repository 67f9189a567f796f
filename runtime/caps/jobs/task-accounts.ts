/** Which accounts a task may run on. Work never moves to one that the user did not name or put in the order. */
import { documentFolder } from "../../../generated/ts/spend-cap.node.ts";
import type { Agent, Command, Place } from "../../agents/agent.ts";
import { agentOfProgram } from "../../agents/index.ts";
import type { Provider } from "../accounts/providers.ts";
import { type Registry, readRegistry } from "../accounts/registry.ts";
import type { AccountGuard } from "../guard/account-guard.ts";
import { route, routingOrder } from "../router/route.ts";
import { providerOfCommand, requireKnown, requireProvider, unregisteredWarning } from "../router/verdict.ts";

export interface AccountChoice {
  /** The account that is checked and billed, or several to move among, in order. */
  readonly account?: string | readonly string[];
  /** Without `account`: follow this provider's routing order. By default that of the command's agent. */
  readonly provider?: Provider;
  /** The spend-cap folder; by default `$SPEND_CAP_DIR`. */
  readonly directory?: string;
}

export async function accountsFor(
  { account, provider: asked, directory }: AccountChoice,
  program: string,
): Promise<string[]> {
  const named = [...new Set([account ?? []].flat())];
  if (named.length > 0) return named;
  const provider = asked ?? providerOfCommand(program);
  if (provider === undefined) throw new Error("say whose caps apply, with --account NAME or --provider PROVIDER");
  const folder = documentFolder(directory);
  const { accounts, ordered } = routingOrder(folder, provider);
  if (ordered) return accounts;
  const { answer } = await route({ directory: folder, provider });
  return answer.ok ? [answer.account] : accounts.slice(0, 1);
}

export interface Use {
  readonly registry: Registry | undefined;
  /** The provider that the job bills, if that is known. */
  readonly provider: Provider | undefined;
  /** Set where `command` is this agent's own command line. */
  readonly agent: Agent | null;
  readonly command: Command;
  readonly place: Place;
}

/** Throws unless each of a job's accounts can guard it. */
export function requireUsable(
  guards: ReadonlyMap<string, AccountGuard>,
  { registry, provider, agent, command, place }: Use,
): void {
  const accounts = [...guards.keys()].map((slug) => registry?.get(slug));
  for (const [slug, guard] of guards) {
    const account = registry?.get(slug);
    requireProvider(account, provider ?? accounts[0]?.provider);
    const capping = guard.verdict().rules.has_caps;
    requireKnown(registry, slug, capping);
    if (!account && guards.size > 1) {
      throw new Error(`${slug} is not registered, so a job cannot be moved to its login; see policygen account add`);
    }
    // Only a refresh command of the user's may be quick enough to stand in for the job's own readings.
    const blind =
      capping && account && account.refresh.kind !== "command"
        ? agent?.unmeasurable(command, place, "shares")
        : undefined;
    if (blind) throw new Error(`${blind.problem}, so no cap could stop it; ${blind.remedy}`);
  }
}

/** Checks a task's accounts, and gives what its user should be warned of. */
export function vetAccounts(
  guards: ReadonlyMap<string, AccountGuard>,
  choice: AccountChoice,
  command: Command,
  place: Place,
): string[] {
  const registry = readRegistry(documentFolder(choice.directory));
  const named = providerOfCommand(command.program);
  if (named && choice.provider && named !== choice.provider) {
    throw new Error(`${command.program} bills ${named}, so it cannot follow the accounts of ${choice.provider}`);
  }
  const agent = agentOfProgram(command.program) ?? null;
  requireUsable(guards, { registry, provider: named ?? choice.provider, agent, command, place });
  return [...guards].flatMap(([slug, guard]) =>
    !guard.account && (named || registry) ? [unregisteredWarning(slug, guard.verdict().rules.has_caps)] : [],
  );
}
