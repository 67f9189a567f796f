import type { AccountHolds } from "../budget/accounts.ts";
import type { Hold } from "../budget/admission.ts";
import type { Harness } from "../harness/config.ts";

/** How long an account's answer is used. */
const VALID_MS = 5000;

/** Asks accounts in the background, as a refresh can take seconds and must hold up no other harness. */
export class Clearances {
  readonly #answers = new Map<string, "asking" | { hold: Hold | null; atMs: number }>();
  readonly #accounts: AccountHolds;
  readonly #onAnswer: () => void;

  constructor(accounts: AccountHolds, onAnswer: () => void) {
    this.#accounts = accounts;
    this.#onAnswer = onAnswer;
  }

  /** The account's hold on a start that nothing else holds, or "asking" until it has answered. */
  of(harness: Harness): Hold | null | "asking" {
    const { name, account } = harness;
    if (account === null) return null;
    const answer = this.#answers.get(name);
    if (answer === "asking") return answer;
    if (answer && performance.now() - answer.atMs < VALID_MS) {
      if (answer.hold === null || this.#accounts.holdOf(harness)) return answer.hold;
    }
    this.#answers.set(name, "asking");
    void this.#accounts.admit(name, account).then((hold) => {
      this.#answers.set(name, { hold, atMs: performance.now() });
      this.#onAnswer();
    });
    return "asking";
  }

  /** A yes is good for one start. */
  spend(name: string): void {
    this.#answers.delete(name);
  }
}
