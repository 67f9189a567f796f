import { bare } from "../../emit/places.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Term } from "../../lower/program.ts";

/** What TypeScript keeps track of tests on. */
export const PATH = /^\w+(\.\w+|\["\w+"\])*$/;

/** How many constants in a row TypeScript sees through. */
const MAX_ALIASES = 5;
/** For one test. Constants that share their parts would otherwise be followed along every way to them. */
const MAX_FOLLOWED = 100;

interface Facts {
  readonly notNull: ReadonlySet<string>;
  /** The literals that are left for each path which tests have tied to some. */
  readonly among: ReadonlyMap<string, readonly string[]>;
}

/** What holds whichever of these does. They differ only in their literals. */
function either([first, ...others]: readonly [Facts, ...Facts[]]): Facts {
  if (others.every((other) => other === first)) return first;
  const tied = [...first.among].filter(([path]) => others.every(({ among }) => among.has(path)));
  return {
    notNull: first.notNull,
    among: new Map(
      tied.map(([path, some]) => [
        path,
        [...new Set([...some, ...others.flatMap(({ among }) => among.get(path) ?? [])])],
      ]),
    ),
  };
}

/** Follows what TypeScript learns from a function's tests, which decides where a value needs a cast. */
export class Narrowing {
  private readonly spell: (term: Term) => string;
  /** TypeScript sees through a constant that holds a test. */
  private readonly tests = new Map<Variable, Term>();
  private followed = 0;
  private facts: Facts = { notNull: new Set(), among: new Map() };

  constructor(spell: (term: Term) => string) {
    this.spell = spell;
  }

  define(constant: Variable, value: Term): void {
    if (value.type.kind === "boolean") this.tests.set(constant, value);
  }

  /** Until the enclosing `scoped` ends, `test` is known to have come out as `outcome`. */
  assume(test: Term, outcome: boolean): void {
    this.followed = 0;
    this.facts = this.after(this.facts, test, outcome, true);
  }

  scoped<T>(work: () => T): T {
    const before = this.facts;
    const result = work();
    this.facts = before;
    return result;
  }

  given<T>(test: Term, outcome: boolean, work: () => T): T {
    return this.scoped(() => {
      this.assume(test, outcome);
      return work();
    });
  }

  isNotNull(path: string): boolean {
    return this.facts.notNull.has(path);
  }

  /** Whether TypeScript knows the two to differ, and so refuses to compare them. */
  areApart(left: Term, right: Term): boolean {
    const [ours, theirs] = [this.literals(this.facts, left), this.literals(this.facts, right)];
    return ours !== undefined && theirs !== undefined && !ours.some((one) => theirs.includes(one));
  }

  /** A field of what may be null is reached through a cast, and so is no path. */
  private path(facts: Facts, term: Term): string | undefined {
    const place = bare(term);
    if (place.kind !== "variable" && place.kind !== "field") return undefined;
    const text = this.scoped(() => {
      this.facts = facts;
      return this.spell(place);
    });
    return PATH.test(text) ? text : undefined;
  }

  private literals(facts: Facts, term: Term): readonly string[] | undefined {
    if (term.kind === "literal") return term.name ? undefined : [String(term.value)];
    if (term.kind !== "if") return facts.among.get(this.path(facts, term) ?? "");
    const [yes, no] = [this.literals(facts, term.yes), this.literals(facts, term.no)];
    return yes && no && [...yes, ...no];
  }

  /** `isSure` where TypeScript is certain to follow, as a cast may then be left out. */
  private after(facts: Facts, test: Term, outcome: boolean, isSure: boolean, aliases = 0): Facts {
    if (test.kind === "and" || test.kind === "or") {
      if (outcome === (test.kind === "and"))
        return test.args.reduce((known, arg) => this.after(known, arg, outcome, isSure, aliases), facts);
      const [first = facts, ...others] = test.args.map((arg) => this.after(facts, arg, outcome, false, aliases));
      return either([first, ...others]);
    }
    if (test.kind === "compare") {
      if ((test.op !== "=" && test.op !== "!=") || test.left.type.kind === "wide") return facts;
      const isEqual = outcome === (test.op === "=");
      const known = this.tied(facts, test.left, this.literals(facts, test.right), isEqual);
      return this.tied(known, test.right, this.literals(facts, test.left), isEqual);
    }
    if (test.kind === "op" && test.op === "not")
      return this.after(facts, test.args[0] as Term, !outcome, isSure, aliases);
    if (test.kind === "op" && test.op === "isNull") {
      const path = isSure && !outcome ? this.path(facts, test.args[0] as Term) : undefined;
      return path ? { ...facts, notNull: new Set([...facts.notNull, path]) } : facts;
    }
    const held = test.kind === "variable" && this.tests.get(test.variable);
    const follows = held && aliases < MAX_ALIASES && this.followed++ < MAX_FOLLOWED;
    return this.tied(
      follows ? this.after(facts, held, outcome, false, aliases + 1) : facts,
      test,
      [String(outcome)],
      true,
    );
  }

  private tied(facts: Facts, term: Term, literals: readonly string[] | undefined, isEqual: boolean): Facts {
    const path = this.path(facts, term);
    if (!path || !literals || (!isEqual && literals.length > 1)) return facts;
    const before = facts.among.get(path) ?? (term.type.kind === "boolean" ? ["true", "false"] : undefined);
    const left = before?.filter((one) => literals.includes(one) === isEqual) ?? (isEqual ? literals : undefined);
    return left ? { ...facts, among: new Map([...facts.among, [path, left]]) } : facts;
  }
}
