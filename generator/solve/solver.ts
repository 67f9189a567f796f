import type { Func } from "../ir/policy.ts";
import type { Field, Value } from "../ir/type.ts";
import { Budget } from "./budget.ts";
import { type Encoded, Encoder } from "./encode.ts";
import { type Formula, Logic } from "./logic.ts";
import { Model, picker } from "./model.ts";
import { congruences, lemma, lemmasOnTexts, misjudged, repair, rounder } from "./repair.ts";
import { type Solution, search } from "./search.ts";
import { type Sym, Symbols } from "./symbols.ts";

/** "none" is a proof. "unknown" is not. */
export type Verdict<T> = { readonly found: T } | "none" | "unknown";

/** A function on arbitrary inputs. */
export interface Opened extends Encoded {
  readonly args: readonly Sym[];
  read(model: Model): Value[];
}

export const QUESTION_STEPS = 2_000_000;
const ENCODING_STEPS = 20_000_000;
const ATTEMPTS = 16;

/** Answers whether some input makes a formula true: with an input that the caller confirms, a proof, or neither. */
export class Solver {
  readonly budget = new Budget(Number.MAX_SAFE_INTEGER);
  readonly logic = new Logic(this.budget);
  readonly symbols = new Symbols(this.logic);
  readonly encoder: Encoder;
  private readonly opened = new Map<Func, Opened | undefined>();

  constructor(identify?: (func: Func) => unknown) {
    this.encoder = new Encoder(this.symbols, identify);
  }

  /** Gives undefined if the function is too large to encode. */
  open(func: Func, inputs: readonly Pick<Field, "name" | "type">[]): Opened | undefined {
    if (!this.opened.has(func)) {
      const opened = this.budget.attempt(ENCODING_STEPS, () => {
        const args = inputs.map(({ name, type }) => this.symbols.input(type, name));
        const read = (model: Model): Value[] => inputs.map(({ type }, at) => model.read(args[at] as Sym, type));
        return { ...this.encoder.call(func, args), args, read };
      });
      this.opened.set(func, opened);
    }
    return this.opened.get(func);
  }

  /**
   * `confirm` runs the real thing on a candidate, and gives undefined if the candidate does not hold up.
   * `exact` says that every opaque step came out as the search assumed.
   */
  find<T>(
    makeGoal: () => Formula,
    confirm: (model: Model, solution: Solution, exact: boolean) => T | undefined,
    steps = QUESTION_STEPS,
  ): Verdict<T> {
    const verdict = this.budget.attempt(steps, (): Verdict<T> => {
      let goal = makeGoal();
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const pick = picker(attempt);
        // Only short lists are followed exactly, so they are the best hope once a candidate has failed.
        const short = attempt > 0 && this.symbols.longLists.length > 0;
        const hope = short
          ? search(this.logic.all([this.logic.any(this.symbols.longLists).not, goal]), this.budget, pick)
          : "none";
        const solution = hope === "none" ? search(goal, this.budget, pick) : hope;
        if (solution === "none") return solution;
        const model = new Model(this.symbols, solution.values, pick);
        const wrong = misjudged(solution, model);
        const repaired = wrong.length > 0 ? repair(this.symbols, solution, model) : model;
        const found = confirm(rounder(this.symbols, goal, solution, repaired), solution, wrong.length === 0);
        if (found !== undefined) return { found };
        const lemmas = wrong.map((unknown) => lemma(this.logic, unknown, model));
        goal = this.logic.all([
          ...congruences(this.logic, solution),
          ...lemmas,
          ...lemmasOnTexts(this.symbols, solution),
          goal,
        ]);
      }
      return "unknown";
    });
    return verdict ?? "unknown";
  }

  /** Whether no input makes the formula true, as far as one search can tell. */
  refutes(makeGoal: () => Formula, steps = QUESTION_STEPS): boolean {
    return this.budget.attempt(steps, () => search(makeGoal(), this.budget, picker(0))) === "none";
  }
}
