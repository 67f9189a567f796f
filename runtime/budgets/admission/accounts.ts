import { documentFolder } from "../../../generated/ts/spend-cap.node.ts";
import type { Place } from "../../agents/agent.ts";
import { hasOwnLogin } from "../../caps/accounts/billing.ts";
import { type Registry, readRegistry } from "../../caps/accounts/registry.ts";
import { type AccountGuard, accountGuard, type GuardOptions } from "../../caps/guard/account-guard.ts";
import type { Hold as GuardHold } from "../../caps/guard/guard.ts";
import { requireUsable } from "../../caps/jobs/task-accounts.ts";
import { providerOfCommand } from "../../caps/router/verdict.ts";
import { childEnvironment } from "../../system/secrets.ts";
import { outlineOf } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import { inferredAccount, suspectedAccounts } from "./inference.ts";
import type { AccountState, Hold } from "./situation.ts";

const toHold = ({ message, resetAt, reason }: Omit<GuardHold, "windows">): Hold => ({
  name: "account",
  untilMs: resetAt === null ? null : Date.parse(resetAt),
  detail: message,
  triesAgain: reason !== "spend-cap",
});

const holdFor = (error: unknown): Hold => ({ name: "account", untilMs: null, detail: (error as Error).message });

/** Stands for the account of a harness while accounts.json is broken, and so cannot say which that is. */
const UNKNOWN = "(unknown)";

/** Where a harness runs before any account has selected a folder. */
export const placeOf = ({ workdir, env }: Harness): Place => ({ cwd: workdir, env: { ...childEnvironment(), ...env } });

export interface AccountHoldsOptions extends Pick<GuardOptions, "onEvent"> {
  /** Called when an account's files have changed. */
  readonly onChange?: () => void;
}

/** Which accounts each harness bills, and their spend caps as holds. */
export class AccountHolds {
  readonly #options: AccountHoldsOptions;
  readonly #guards = new Map<string, AccountGuard>();
  readonly #unsubscribers: (() => void)[] = [];
  /** Harnesses that an account has refused or stopped, which start on it again only on a release. */
  readonly #held = new Set<string>();
  /** So that one pass reads each file once, however many harnesses there are. */
  readonly #justRead = new Map<string, unknown>();

  constructor(options: AccountHoldsOptions = {}) {
    this.#options = options;
  }

  /** One for each harness and account, as a guard remembers whether its start is a probe. */
  guardOf({ name, agent }: Harness, account: string): AccountGuard {
    const key = `${name} ${account}`;
    const known = this.#guards.get(key);
    if (known) return known;
    const { onEvent, onChange } = this.#options;
    const guard = accountGuard(account, {
      provider: agent ? providerOfCommand(agent.program) : undefined,
      ...(onEvent && { onEvent }),
    });
    this.#guards.set(key, guard);
    if (onChange) this.#unsubscribers.push(guard.onChange(onChange));
    return guard;
  }

  /** Ends any refresh that is under way. */
  close(): void {
    for (const guard of this.#guards.values()) guard.close();
    for (const unsubscribe of this.#unsubscribers.splice(0)) unsubscribe();
  }

  markHeld({ name }: Harness, account: string): void {
    this.#held.add(`${name} ${account}`);
  }

  /** Reads only. A stale reading is no hold until a start has failed to renew it. */
  statesOf(harness: Harness): AccountState[] {
    try {
      return this.#namesOf(harness).map((name) => ({ name, hold: this.#holdOf(harness, name) }));
    } catch (error) {
      return [{ name: UNKNOWN, hold: holdFor(error) }];
    }
  }

  /** Why an account of the harness's cannot guard it, such as a name that is not registered. */
  problemsOf(harness: Harness): string[] {
    try {
      const guards = new Map(this.#namesOf(harness).map((name) => [name, this.guardOf(harness, name)]));
      if (guards.size === 0) return [];
      const { agent, command } = outlineOf(harness);
      const provider = harness.agent ? providerOfCommand(harness.agent.program) : undefined;
      requireUsable(guards, { registry: this.#registry(), provider, agent, command, place: placeOf(harness) });
      return [];
    } catch (error) {
      return [(error as Error).message];
    }
  }

  /** Says so if it seems to bill a capped account that does not guard it. */
  unguarded(harness: Harness): string[] {
    const registry = this.#usableRegistry();
    if (!registry || this.#namesOf(harness).length > 0) return [];
    const missed = suspectedAccounts(harness, registry).find(
      ({ slug }) => this.guardOf(harness, slug).verdict().rules.has_caps,
    );
    const remedy = `if that is the login that it uses, set account = ${JSON.stringify(missed?.slug)}`;
    return missed ? [`it runs ${missed.provider}, and the cap on ${missed.slug} does not hold it; ${remedy}`] : [];
  }

  /** Asks for a start, which may refresh the reading or use up the account's probe. */
  async admit(harness: Harness, account: string): Promise<Hold | null> {
    const key = `${harness.name} ${account}`;
    const asked = async (): Promise<GuardHold | null> =>
      this.guardOf(harness, account).admit({ held: this.#held.has(key) });
    const hold = await asked().then((found) => found && toHold(found), holdFor);
    if (hold) this.#held.add(key);
    else this.#held.delete(key);
    return hold;
  }

  /** Those that it names, or else the registered one whose folder its agent will use. */
  #namesOf(harness: Harness): readonly string[] {
    const { accounts, agent } = harness;
    if (accounts.length > 0 || (agent && hasOwnLogin(agent, harness.env))) return accounts;
    const registry = agent?.login ? this.#registry() : this.#usableRegistry();
    const billed = registry && inferredAccount(harness, registry, placeOf(harness));
    return billed ? [billed.slug] : [];
  }

  /** A broken file holds no command that may have nothing to do with an account. `doctor` names the fault. */
  #usableRegistry(): Registry | undefined {
    try {
      return this.#registry();
    } catch {
      return undefined;
    }
  }

  #registry(): Registry | undefined {
    return this.#once("registry", () => readRegistry(documentFolder()));
  }

  #holdOf(harness: Harness, account: string): Hold | null {
    const held = this.#held.has(`${harness.name} ${account}`);
    const hold = this.#once(`${held} ${account}`, () => this.guardOf(harness, account).peek({ held }));
    return hold && (held || hold.reason !== "stale-health") ? toHold(hold) : null;
  }

  #once<T>(key: string, read: () => T): T {
    if (this.#justRead.size === 0) queueMicrotask(() => this.#justRead.clear());
    if (!this.#justRead.has(key)) this.#justRead.set(key, read());
    return this.#justRead.get(key) as T;
  }
}
