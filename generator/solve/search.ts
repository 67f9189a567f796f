import { type Cuts, covers, intersect, meets } from "../cuts.ts";
import { type Budget, OutOfSteps } from "./budget.ts";
import { type Limit, LinearSystem, type Picker, type Values } from "./linear.ts";
import type { Form, Formula } from "./logic.ts";
import type { Unknown } from "./term.ts";

/** Every point within `limits` satisfies the goal, and `values` is one of them. Other unknowns are free. */
export interface Solution {
  readonly values: Values;
  readonly limits: readonly Limit[];
}

/** One of `options` has to hold. */
interface Clause {
  readonly options: readonly Formula[];
  readonly why: bigint;
}

/** The set of decisions that are to blame, a bit per depth. */
type Conflict = bigint;

const MAX_DEPTH = 1500;
/** How far into a formula to look for a part that is already false. */
const LOOK_AHEAD = 3;

/**
 * A tableau search. It opens only the parts of a formula that the goal needs, so a claim that follows from one
 * table is settled without a look at how that table's inputs come about. A conflict jumps back to its cause.
 */
class Search {
  incomplete = false;
  private readonly marked: Formula[] = [];
  private readonly narrowed: { form: Form; left: Cuts<bigint>; why: bigint }[] = [];
  private clauses: Clause[] = [];
  private readonly budget: Budget;
  private readonly pick: Picker;

  constructor(budget: Budget, pick: Picker) {
    this.budget = budget;
    this.pick = pick;
  }

  run(goal: Formula): Solution | Conflict {
    try {
      return this.require(goal, 0n) ?? this.decide(0);
    } finally {
      this.undo(0, 0);
    }
  }

  private undo(marks: number, narrowings: number): void {
    while (this.marked.length > marks) {
      const formula = this.marked.pop() as Formula;
      // A formula is refuted before its negation is required, never after.
      if (formula.not.required !== undefined) formula.not.required = undefined;
      else formula.refuted = undefined;
    }
    while (this.narrowed.length > narrowings) {
      const { form, left, why } = this.narrowed.pop() as Search["narrowed"][number];
      form.left = left;
      form.why = why;
    }
  }

  private require(formula: Formula, why: bigint): Conflict | undefined {
    if (formula.required !== undefined) return undefined;
    const against = formula.not.required ?? formula.refuted;
    if (against !== undefined) return why | against;
    this.budget.spend(2);
    formula.required = why;
    this.marked.push(formula.not);
    switch (formula.kind) {
      case "all":
        for (const part of formula.args) {
          const conflict = this.require(part, why);
          if (conflict !== undefined) return conflict;
        }
        return undefined;
      case "any":
        this.clauses.push({ options: formula.args, why });
        return undefined;
      case "later":
        return this.require(formula.expand(), why);
      case "atom":
        return this.narrow(formula, why);
    }
  }

  private narrow(atom: Formula, why: bigint): Conflict | undefined {
    const form = atom.form as Form;
    if (covers(atom.set, form.left)) return undefined;
    const left = intersect(form.left, atom.set);
    if (left.length === 0) return why | form.why;
    this.narrowed.push({ form, left: form.left, why: form.why });
    form.left = left;
    form.why |= why;
    if (form.choice) return this.require(atom.expand(), why);
    for (const entry of form.sum) {
      const { definition } = entry[0];
      const conflict = definition && this.require(definition(), 0n);
      if (conflict !== undefined) return conflict;
    }
    return undefined;
  }

  /** Why the formula is false already, if that is plain to see. */
  private falsity(formula: Formula, depth: number): Conflict | undefined {
    this.budget.left--;
    const known = formula.not.required ?? formula.refuted;
    if (known !== undefined) return known;
    const { form } = formula;
    if (form) return form.left === form.domain || meets(form.left, formula.set) ? undefined : form.why;
    if (depth === 0) return undefined;
    if (formula.kind === "later") return this.falsity(formula.expand(), depth - 1);
    let blame = 0n;
    for (const part of formula.args) {
      const why = this.falsity(part, depth - 1);
      if ((formula.kind === "all") === (why !== undefined)) return why;
      if (why !== undefined) blame |= why;
    }
    return formula.kind === "any" ? blame : undefined;
  }

  /** Drops the options that are false, and requires each that is the last of its clause. */
  private propagate(): Conflict | undefined {
    for (let changed = true; changed; ) {
      changed = false;
      const waiting = this.clauses;
      this.clauses = [];
      for (const clause of waiting) {
        this.budget.spend(clause.options.length);
        if (clause.options.some(isMet)) continue;
        let { why } = clause;
        const options: Formula[] = [];
        for (const option of clause.options) {
          const blame = this.falsity(option, LOOK_AHEAD);
          if (blame === undefined) options.push(option);
          else why |= blame;
        }
        if (options.length > 1) this.clauses.push(options.length < clause.options.length ? { options, why } : clause);
        else {
          const conflict = options[0] ? this.require(options[0], why) : why;
          if (conflict !== undefined) return conflict;
          changed = true;
        }
      }
    }
    return undefined;
  }

  private decide(depth: number): Solution | Conflict {
    if (depth > MAX_DEPTH) throw new OutOfSteps();
    const conflict = this.propagate();
    if (conflict !== undefined) return conflict;
    if (this.clauses.length === 0) return this.finish();
    const clause = this.clauses.reduce((best, other) => (other.options.length < best.options.length ? other : best));
    let rest = this.clauses.filter((other) => other !== clause);
    const bit = 1n << BigInt(depth);
    let blame = clause.why;
    for (const option of clause.options) {
      const marks = this.marked.length;
      const narrowings = this.narrowed.length;
      this.clauses = rest.slice();
      const result = this.require(option, bit) ?? this.decide(depth + 1);
      if (typeof result !== "bigint" || (result & bit) === 0n) return result;
      this.undo(marks, narrowings);
      blame |= result ^ bit;
      this.clauses = rest;
      const learned = this.refute(option, result ^ bit);
      if (learned !== undefined) return learned;
      rest = this.clauses;
    }
    return blame;
  }

  /** Keeps later options from going where a failed one went. Only a plain comparison is worth enforcing. */
  private refute(option: Formula, why: bigint): Conflict | undefined {
    if (option.form && !option.form.choice) return this.require(option.not, why);
    if (option.refuted === undefined && option.not.required === undefined) {
      option.refuted = why;
      this.marked.push(option);
    }
    return undefined;
  }

  private finish(): Solution | Conflict {
    const forms = new Set<Form>();
    for (const { form } of this.narrowed) if (!form.choice) forms.add(form);
    const limits: Limit[] = [];
    const linked: Limit[] = [];
    const own = new Map<Unknown, Limit>();
    for (const { sum, left, why } of forms) {
      const limit = { sum, left, why };
      limits.push(limit);
      if (sum.length > 1) linked.push(limit);
      else own.set(sum[0]?.[0] as Unknown, limit);
    }
    let values: Values | Conflict = new Map();
    if (linked.length > 0) {
      for (const unknown of new Set(linked.flatMap(({ sum }) => sum.map((entry) => entry[0])))) {
        linked.push(own.get(unknown) ?? { sum: [[unknown, 1n]], left: unknown.domain, why: 0n });
      }
      const system = new LinearSystem(linked, this.pick, this.budget);
      values = system.solve();
      this.incomplete ||= system.gaveUp;
    }
    if (typeof values === "bigint") return values;
    const found = values;
    own.forEach(({ left }, unknown) => {
      if (!found.has(unknown)) found.set(unknown, this.pick(unknown, left));
    });
    return { values, limits };
  }
}

function isMet(formula: Formula): boolean {
  return formula.required !== undefined || (formula.form !== undefined && covers(formula.set, formula.form.left));
}

/** A solution, or "none" if there is provably none. Throws `OutOfSteps` if it cannot tell. */
export function search(goal: Formula, budget: Budget, pick: Picker): Solution | "none" {
  const searcher = new Search(budget, pick);
  const result = searcher.run(goal);
  if (typeof result !== "bigint") return result;
  if (searcher.incomplete) throw new OutOfSteps();
  return "none";
}
