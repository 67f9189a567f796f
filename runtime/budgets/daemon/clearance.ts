import type { AccountHolds } from "../admission/accounts.ts";
import type { Hold } from "../admission/admission.ts";
import type { Harness } from "../config/config.ts";

const YES_VALID_MS = 5000;
/** Asking again is what refreshes a held account. A release is seen at once, in its files. */
const NO_VALID_MS = 30_000;
const PAUSE_MS = 500;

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
    if (answer?.hold === null && performance.now() - answer.atMs < YES_VALID_MS) return null;
    // A refusal that the files do not show, such as a probe that cannot be claimed, must not be asked again at once.
    if (answer?.hold && (this.isRefused(harness) || performance.now() - answer.atMs < PAUSE_MS)) return answer.hold;
    this.#answers.set(name, "asking");
    void this.#accounts.admit(name, account).then((hold) => {
      this.#answers.set(name, { hold, atMs: performance.now() });
      this.#onAnswer();
    });
    return "asking";
  }

  /** Whether its account has lately refused it, and still would. */
  isRefused(harness: Harness): boolean {
    const answer = this.#answers.get(harness.name);
    if (answer === "asking" || !answer?.hold) return false;
    return performance.now() - answer.atMs < NO_VALID_MS && this.#accounts.holdOf(harness) !== null;
  }

  /** Has the account asked afresh: a yes is good for one start, and an operator's request deserves a new answer. */
  forget(name: string): void {
    if (this.#answers.get(name) !== "asking") this.#answers.delete(name);
  }
}
