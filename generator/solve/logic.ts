import { type Cuts, covers, has, intersect, subtract, uniteAll } from "../cuts.ts";
import type { Budget } from "./budget.ts";
import { optionsWithin } from "./options.ts";
import {
  commonFactor,
  divideSum,
  domainOf,
  highest,
  isConstant,
  lowest,
  minus,
  type Option,
  plus,
  type Sum,
  solutions,
  sumKey,
  type Term,
  termKey,
  termOf,
  type Unknown,
} from "./term.ts";

/** A sum in lowest terms, shared by every comparison that differs from it only by a constant or a factor. */
export interface Form {
  readonly id: number;
  readonly sum: Sum;
  readonly domain: Cuts<bigint>;
  /** Its outermost unknown that has options. */
  readonly choice: Unknown | undefined;
  /** During a search: the values that are left, and the decisions that took the others away. */
  left: Cuts<bigint>;
  why: bigint;
}

/** `all` and `any` are over `args`; an `atom` says that `form` is in `set`; `later` is built when it is needed. */
export class Formula {
  readonly id: number;
  readonly kind: "all" | "any" | "atom" | "later";
  not: Formula = this;
  args: readonly Formula[] = NO_ARGS;
  form: Form | undefined = undefined;
  set: Cuts<bigint> = NO_SET;
  build: (() => Formula) | undefined = undefined;
  private built: Formula | undefined = undefined;
  /** During a search: the decisions under which it is required, or known to be false. */
  required: bigint | undefined = undefined;
  refuted: bigint | undefined = undefined;

  constructor(id: number, kind: Formula["kind"]) {
    this.id = id;
    this.kind = kind;
  }

  /** What a `later`, or an atom over a choice, comes to. */
  expand(): Formula {
    this.built ??= (this.build as () => Formula)();
    return this.built;
  }
}

const NO_ARGS: readonly Formula[] = [];
const NO_SET: Cuts<bigint> = [];

function pair(id: number, kind: Formula["kind"]): Formula {
  const yes = new Formula(id, kind);
  yes.not = new Formula(-id, kind === "all" ? "any" : kind);
  yes.not.not = yes;
  return yes;
}

export const TRUE = pair(1, "all");
export const FALSE = TRUE.not;
export const truth = (holds: boolean): Formula => (holds ? TRUE : FALSE);

/** What making a node costs, in steps of the search. */
const NODE_STEPS = 10;
const MANY_OPTIONS = 32;

/** Makes formulas and unknowns. Equal ones are one object, so what two versions of a rule share cancels out. */
export class Logic {
  readonly budget: Budget;
  private readonly formulas = new Map<string, Formula>();
  private passing: Map<string, Formula> | undefined;
  private readonly forms = new Map<string, Form>();
  private readonly unknowns = new Map<string, Term>();
  private lastId = 1;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  private add(key: string, kind: Formula["kind"]): Formula {
    this.budget.spend(NODE_STEPS);
    const made = pair(++this.lastId, kind);
    (this.passing ?? this.formulas).set(key, made);
    return made;
  }

  private known(key: string): Formula | undefined {
    return this.formulas.get(key) ?? this.passing?.get(key);
  }

  /** Formulas that `work` makes stay valid, but are not kept to be shared. That bounds the memory of a long run. */
  briefly<T>(work: () => T): T {
    const outer = this.passing;
    this.passing ??= new Map();
    try {
      return work();
    } finally {
      this.passing = outer;
    }
  }

  all(parts: readonly Formula[]): Formula {
    const args: Formula[] = [];
    let key = "&";
    for (const part of parts) {
      if (part === FALSE || part.not === args[0]) return FALSE;
      if (part === TRUE || part === args[0]) continue;
      args.push(part);
      key += `${part.id},`;
    }
    if (args.length <= 1) return args[0] ?? TRUE;
    this.budget.spend(args.length);
    let made = this.known(key);
    if (!made) {
      made = this.add(key, "all");
      made.args = args;
      made.not.args = args.map(negate);
    }
    return made;
  }

  any(parts: readonly Formula[]): Formula {
    return this.all(parts.map(negate)).not;
  }

  iff(a: Formula, b: Formula): Formula {
    return a === b ? TRUE : this.any([this.all([a, b]), this.all([a.not, b.not])]);
  }

  /** `build(false)` has to be the negation of `build(true)`, though it may be put differently. */
  later(key: string, build: (holds: boolean) => Formula): Formula {
    let made = this.known(key);
    if (!made) {
      made = this.add(key, "later");
      made.build = () => build(true);
      made.not.build = () => build(false);
    }
    return made;
  }

  /** The formula of the option that holds. */
  pick(options: readonly Option<Formula>[]): Formula {
    const first = (options[0] as Option<Formula>).value;
    if (options.every(({ value }) => value === first)) return first;
    const build = (holds: boolean): Formula =>
      this.any(options.map(({ when, value }) => this.all([when, holds ? value : value.not])));
    if (options.length === 2 && options.some(({ value }) => value === FALSE)) return build(true);
    if (options.length === 2 && options.some(({ value }) => value === TRUE)) return build(false).not;
    return this.later(`?${options.map(({ when, value }) => `${when.id}:${value.id}`).join()}`, build);
  }

  /** The term of the option that holds. */
  choose(options: readonly Option<Term>[]): Term {
    const keys = options.map(({ value }) => termKey(value));
    if (keys.every((key) => key === keys[0])) return (options[0] as Option<Term>).value;
    return this.unknown(`?${options.map(({ when }, index) => `${when.id}:${keys[index]}`).join()}`, () => ({
      domain: uniteAll(options.map(({ value }) => domainOf(value))),
      options,
    }));
  }

  either(when: Formula, yes: Term, no: Term): Term {
    if (when === TRUE || when === FALSE) return when === TRUE ? yes : no;
    return this.choose([
      { when, value: yes },
      { when: when.not, value: no },
    ]);
  }

  /** `describe` is called once per key, with the term that the new unknown will be. */
  unknown(key: string, describe: (self: () => Term) => Omit<Unknown, "id">): Term {
    let made = this.unknowns.get(key);
    if (!made) {
      this.budget.spend(NODE_STEPS);
      const { domain, options, definition, opaque, input, liking } = describe(() => made as Term);
      let defined: Formula | undefined;
      const once = definition && ((): Formula => (defined ??= definition()));
      made = termOf({ id: ++this.lastId, domain, options, definition: once, opaque, input, liking } as Unknown);
      this.unknowns.set(key, made);
    }
    return made;
  }

  within(term: Term, set: Cuts<bigint>): Formula {
    const lead = term.sum[0];
    if (!lead) return truth(has(set, term.constant));
    const factor = term.sum.length === 1 ? lead[1] : commonFactor(term.sum) * (lead[1] < 0n ? -1n : 1n);
    const form = this.form(divideSum(term.sum, factor));
    const inside = intersect(solutions(factor, term.constant, set), form.domain);
    if (inside.length === 0) return FALSE;
    if (covers(inside, form.domain)) return TRUE;
    const outside = subtract(form.domain, inside);
    return inside[0] === form.domain[0] ? this.atom(form, outside, inside).not : this.atom(form, inside, outside);
  }

  /** a <= b */
  atMost(a: Term, b: Term): Formula {
    const excess = minus(a, b);
    const domain = domainOf(excess);
    if (lowest(domain) > 0n || highest(domain) <= 0n) return truth(lowest(domain) <= 0n);
    return this.within(excess, [lowest(domain), 1n]);
  }

  equal(a: Term, b: Term): Formula {
    return isConstant(b) ? this.within(a, [b.constant, b.constant + 1n]) : this.within(minus(a, b), [0n, 1n]);
  }

  private form(sum: Sum): Form {
    const key = sumKey(sum);
    let form = this.forms.get(key);
    if (!form) {
      this.budget.spend(sum.length);
      const domain = domainOf({ sum, constant: 0n });
      const choice = sum.findLast((entry) => entry[0].options)?.[0];
      form = { id: ++this.lastId, sum, domain, choice, left: domain, why: 0n };
      this.forms.set(key, form);
    }
    return form;
  }

  private atom(form: Form, inside: Cuts<bigint>, outside: Cuts<bigint>): Formula {
    const key = `${form.id}@${inside.join()}`;
    let made = this.known(key);
    if (!made) {
      made = this.add(key, "atom");
      this.fill(made, form, inside);
      this.fill(made.not, form, outside);
    }
    return made;
  }

  private fill(atom: Formula, form: Form, set: Cuts<bigint>): void {
    atom.form = form;
    atom.set = set;
    const { choice, sum } = form;
    if (!choice) return;
    atom.build = () => {
      const all = choice.options as readonly Option<Term>[];
      const options = sum.length === 1 && all.length > MANY_OPTIONS ? optionsWithin(all, set) : all;
      const factor = sum.find((entry) => entry[0] === choice)?.[1] as bigint;
      const rest = { sum: sum.filter((entry) => entry[0] !== choice), constant: 0n };
      this.budget.spend(options.length * sum.length);
      return this.any(options.map(({ when, value }) => this.all([when, this.within(plus(rest, value, factor), set)])));
    };
  }
}

function negate(formula: Formula): Formula {
  return formula.not;
}
