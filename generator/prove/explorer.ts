import { encodeInput } from "../interpret/codec.ts";
import type { EntryInputs } from "../interpret/enter.ts";
import { evaluate, type Scope } from "../interpret/evaluate.ts";
import type { Policy, Row, TableFunc } from "../ir/policy.ts";
import type { Json, Value } from "../ir/type.ts";
import type { Formula } from "../solve/logic.ts";
import type { Model } from "../solve/model.ts";
import type { Site } from "../solve/site.ts";
import { type Opened, Solver, type Verdict } from "../solve/solver.ts";
import type { ScalarSym, Sym } from "../solve/symbols.ts";
import { type Direct, directOf } from "./direct.ts";
import { isValid, observe, ownersOf, type Root, type Trial } from "./roots.ts";
import { sampleInputs } from "./sample.ts";

/** An input on which the interpreter was seen to do something in a table. */
export interface Witness extends Trial {
  /** The columns' own values, not their keys. */
  readonly columns: readonly Value[];
  readonly fired: readonly Row[];
}

/** Judges one run of a table. `scope` holds its parameters and columns, and `consulted` the tables run so far. */
export type Accept = (scope: Scope, fired: readonly Row[], consulted: ReadonlySet<TableFunc>) => boolean;

/** A root gets to a table, at `site`, wherever `when` holds. */
export interface Use {
  readonly root: Root;
  readonly opened: Opened;
  readonly site: Site;
  readonly when: Formula;
}

const SAMPLES = 400;
const SAMPLE_STEPS = 200;
/** When files were last changed, unless that matters: a day before the example day. */
export const MODIFIED = 1_785_888_000;

/** Finds real inputs that make a policy's tables do a given thing. */
export class Explorer {
  readonly policy: Policy;
  readonly solver = new Solver();
  readonly owners: ReadonlyMap<TableFunc, readonly Root[]>;
  /** For each row that has been seen to fire, the first run in which it did. */
  readonly firings = new Map<Row, Trial>();
  private readonly samples = new Map<Root, Value[][]>();

  constructor(policy: Policy) {
    this.policy = policy;
    this.owners = ownersOf(policy);
  }

  direct(table: TableFunc): Direct | undefined {
    return directOf(table, this.owners.get(table)?.[0]);
  }

  /** Undefined if a root is too large for the solver. */
  uses(table: TableFunc, roots = this.owners.get(table) ?? []): Use[] | undefined {
    const uses: Use[] = [];
    for (const root of roots) {
      const opened = this.solver.open(root.func, root.inputs);
      if (!opened) return undefined;
      opened.sites.forEach((when, site) => {
        const seen = uses.some((use) => use.site === site && use.when === when);
        if (site.func === table && !seen) uses.push({ root, opened, site, when });
      });
    }
    return uses;
  }

  /** Notes the rows that the policy's examples fire, which then need no search. */
  runExamples(): void {
    for (const { decision, args } of this.policy.examples)
      this.confirm({ root: decision, args }, undefined, () => false);
  }

  /** Runs the interpreter, and gives the first run of the table that is accepted. */
  confirm(trial: Trial, table: TableFunc | undefined, accept: Accept): Witness | undefined {
    let witness: Witness | undefined;
    const consulted = new Set<TableFunc>();
    let valid: boolean | undefined;
    const counts = (): boolean => {
      valid ??= isValid(trial);
      return valid;
    };
    observe(this.policy, trial, this.solver.budget, {
      onTable: (func, scope, fired) => {
        consulted.add(func);
        for (const row of fired) if (!this.firings.has(row) && counts()) this.firings.set(row, trial);
        if (witness || func !== table || !accept(scope, fired, consulted) || !counts()) return;
        const columns = func.body.columns.map(({ variable, exact }) =>
          exact ? evaluate(exact, scope) : (scope.get(variable) ?? null),
        );
        witness = { ...trial, fired, columns };
      },
    });
    return witness;
  }

  trialOf({ root, opened }: Pick<Use, "root" | "opened">, model: Model): Trial {
    return { root, args: opened.read(model), files: root.entry && this.filesOf(model) };
  }

  /** Asks the solver about every use of a table, and then tries the examples and seeded inputs if it could not tell. */
  find(
    table: TableFunc,
    goal: (site: Site, use: Use) => Formula,
    accept: Accept,
    roots = this.owners.get(table) ?? [],
  ): Verdict<Witness> {
    const uses = this.uses(table, roots);
    let undecided = !uses;
    for (const use of uses ?? []) {
      const verdict = this.solver.find(
        () => this.solver.logic.all([goal(use.site, use), use.when]),
        (model) => this.confirm(this.trialOf(use, model), table, accept),
      );
      if (typeof verdict === "object") return verdict;
      undecided ||= verdict === "unknown";
    }
    if (!undecided) return "none";
    const found = this.solver.budget.attempt(Infinity, () => this.sample(table, accept, roots));
    return found ? { found } : "unknown";
  }

  private sample(table: TableFunc, accept: Accept, roots: readonly Root[]): Witness | undefined {
    for (const { decision, args } of this.policy.examples) {
      const witness = this.confirm({ root: decision, args }, table, accept);
      if (witness) return witness;
    }
    for (const root of roots) {
      const samples = this.samples.get(root) ?? sampleInputs(root, SAMPLES);
      this.samples.set(root, samples);
      for (const args of samples) {
        this.solver.budget.spend(SAMPLE_STEPS);
        const witness = this.confirm({ root, args }, table, accept);
        if (witness) return witness;
      }
    }
    return undefined;
  }

  /** Files that the documents of a model would be read from. */
  private filesOf(model: Model): EntryInputs["files"] {
    const contents = new Map<string, Json | undefined>();
    for (const [{ file, content }, { key, sym, when }] of this.solver.encoder.documents) {
      const [state, value] = sym.fields as [ScalarSym, Sym];
      const word = model.holds(when) ? model.text(state.term) : "missing";
      if (word === "invalid" && !contents.has(file)) contents.set(file, undefined);
      if (word !== "ok") continue;
      const json = encodeInput(content, model.read(value, content));
      contents.set(file, key ? { ...(contents.get(file) as object), [model.text(key)]: json } : json);
    }
    return Object.fromEntries(
      Array.from(contents, ([file, json]) => [file, { text: JSON.stringify(json) ?? "{", modified: MODIFIED }]),
    );
  }
}
