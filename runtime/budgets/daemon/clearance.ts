import type { AccountHolds } from "../admission/accounts.ts";
import type { AccountState } from "../admission/situation.ts";
import type { Harness } from "../config/config.ts";

const YES_VALID_MS = 5000;
/** Asking again is what refreshes a held account. A release is seen at once, in its files. */
const NO_VALID_MS = 30_000;
const PAUSE_MS = 500;

/** What the accounts that were asked have said. The last admits the start, unless all refuse it. */
export type Clearance = readonly AccountState[];

export const admitting = (clearance: Clearance): string | undefined => clearance.find(({ hold }) => !hold)?.name;

/** Asks accounts in the background, as a refresh can take seconds and must hold up no other harness. */
export class Clearances {
  readonly #answers = new Map<string, "asking" | { clearance: Clearance; atMs: number }>();
  readonly #accounts: AccountHolds;
  readonly #onAnswer: () => void;

  constructor(accounts: AccountHolds, onAnswer: () => void) {
    this.#accounts = accounts;
    this.#onAnswer = onAnswer;
  }

  /** What these accounts, in order, say to a start that nothing else holds, or "asking" until they have answered. */
  of(harness: Harness, candidates: readonly string[]): Clearance | "asking" {
    const answer = this.#answers.get(harness.name);
    if (answer === "asking") return answer;
    if (answer) {
      const [account, ageMs] = [admitting(answer.clearance), performance.now() - answer.atMs];
      const isYes = account !== undefined && candidates.includes(account) && ageMs < YES_VALID_MS;
      // A refusal that the files do not show, such as a probe that cannot be claimed, must not be asked again at once.
      const isNo = account === undefined && (this.isRefused(harness) || ageMs < PAUSE_MS);
      if (isYes || (isNo && candidates.every((name) => answer.clearance.some((asked) => asked.name === name)))) {
        return answer.clearance;
      }
    }
    this.#answers.set(harness.name, "asking");
    void this.#ask(harness, candidates).then((clearance) => {
      this.#answers.set(harness.name, { clearance, atMs: performance.now() });
      this.#onAnswer();
      if (admitting(clearance) === undefined) setTimeout(this.#onAnswer, PAUSE_MS + 1).unref();
    });
    return "asking";
  }

  /** Whether the accounts that were asked have lately refused it, and still would. */
  isRefused(harness: Harness): boolean {
    const answer = this.#answers.get(harness.name);
    if (!answer || answer === "asking" || performance.now() - answer.atMs >= NO_VALID_MS) return false;
    const states = this.#accounts.statesOf(harness);
    return answer.clearance.every(
      ({ name, hold }) => hold && states.some((state) => state.name === name && state.hold),
    );
  }

  /** Has the accounts asked afresh: a yes is good for one start, and an operator's request deserves a new answer. */
  forget(name: string): void {
    if (this.#answers.get(name) !== "asking") this.#answers.delete(name);
  }

  async #ask(harness: Harness, candidates: readonly string[]): Promise<Clearance> {
    const answers: AccountState[] = [];
    const isSpent = (name: string): number =>
      Number(candidates.length > 1 && this.#accounts.guardOf(harness, name).exhaustion() !== null);
    // One whose quota is known to be spent is the last resort.
    for (const name of candidates.toSorted((a, b) => isSpent(a) - isSpent(b))) {
      answers.push({ name, hold: await this.#accounts.admit(harness, name) });
      if (admitting(answers) !== undefined) break;
    }
    return answers;
  }
}
