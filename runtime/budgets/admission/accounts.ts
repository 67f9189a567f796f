import { accountGuard } from "../../caps/guard/account-guard.ts";
import type { Harness } from "../config/config.ts";
import type { Hold } from "./admission.ts";

export type Guard = ReturnType<typeof accountGuard>;
export type AccountHold = NonNullable<ReturnType<Guard["peek"]>>;

const toHold = ({ message, resetAt }: Pick<AccountHold, "message" | "resetAt">): Hold => ({
  check: "account",
  untilMs: resetAt === null ? null : Date.parse(resetAt),
  detail: message,
});

/** The spend caps of the harnesses' accounts, as holds. */
export class AccountHolds {
  readonly #guards = new Map<string, Guard>();
  /** Harnesses that their account has refused or stopped, which start again only on a release. */
  readonly #held = new Set<string>();
  /** So that one pass reads an account's files once, however many harnesses it has. */
  readonly #justRead = new Map<string, Hold | null>();

  /** One for each harness, as a guard remembers whether its start is a probe. */
  guardOf(name: string, account: string): Guard {
    const key = `${name} ${account}`;
    const guard = this.#guards.get(key) ?? accountGuard(account);
    this.#guards.set(key, guard);
    return guard;
  }

  /** Ends any refresh that is under way. */
  close(): void {
    for (const guard of this.#guards.values()) guard.close();
  }

  markHeld(harness: Harness): void {
    this.#held.add(harness.name);
  }

  /** Reads only. A stale reading is no hold until a start has failed to renew it. */
  holdOf({ name, account }: Harness): Hold | null {
    if (account === null) return null;
    const held = this.#held.has(name);
    const key = `${held} ${account}`;
    if (this.#justRead.size === 0) queueMicrotask(() => this.#justRead.clear());
    if (!this.#justRead.has(key)) this.#justRead.set(key, this.#read(name, account, held));
    return this.#justRead.get(key) ?? null;
  }

  #read(name: string, account: string, held: boolean): Hold | null {
    try {
      const hold = this.guardOf(name, account).peek({ held });
      return hold && (held || hold.reason !== "stale-health") ? toHold(hold) : null;
    } catch (error) {
      return toHold({ message: (error as Error).message, resetAt: null });
    }
  }

  /** Asks for a start, which may refresh the reading or use up the account's probe. */
  async admit(name: string, account: string): Promise<Hold | null> {
    const hold = await (async () => this.guardOf(name, account).admit({ held: this.#held.has(name) }))().catch(
      ({ message }: Error) => ({ message, resetAt: null }),
    );
    if (hold) this.#held.add(name);
    else this.#held.delete(name);
    return hold && toHold(hold);
  }
}
