import { type Cuts, covers, intersect } from "../cuts.ts";
import { mergeBoxes } from "../solve/cover.ts";
import { FALSE, type Form, type Formula, TRUE } from "../solve/logic.ts";
import type { Model } from "../solve/model.ts";
import type { Solver } from "../solve/solver.ts";
import type { Sym, Symbols } from "../solve/symbols.ts";
import {
  constant,
  highest,
  isConstant,
  lowest,
  plus,
  type Term,
  termKey,
  termOf,
  type Unknown,
} from "../solve/term.ts";
import { type Condition, conditionsOf } from "./conditions.ts";
import type { Change, Pair, Symbolic } from "./pair.ts";
import type { Subjects } from "./subjects.ts";

/** Inputs whose answer changes, with one of them. */
export interface Region extends Change {
  readonly where: readonly Condition[];
  /** Every input that meets the conditions changes. Otherwise only some are known to. */
  readonly all: boolean;
  /** Every one of them has the example's two answers. */
  readonly sameAnswers: boolean;
}

/** `rest` says what is known of the inputs outside the regions. */
export interface Regions {
  readonly regions: readonly Region[];
  readonly rest: "unchanged" | "more" | "undecided";
}

type Limits = Map<Form, Cuts<bigint>>;

interface Cube {
  readonly limits: Limits;
  readonly outside: Formula;
  readonly change: Change;
  /** Equal for cubes whose answers come about in the same way. */
  readonly key: string;
  readonly all: boolean;
  readonly sameAnswers: boolean;
}

const MAX_CUBES = 300;
/** Regions with more conditions than this help nobody in bulk, so a few of them stand for the rest. */
const READABLE_CONDITIONS = 12;
const MAX_INTRICATE_CUBES = 3;
const STEPS = 4_000_000;
const NARROWING_STEPS = 20_000;

/** The comparisons that make formulas true in a model, and that fix how its answers come about. */
class Reasons {
  readonly limits: Limits = new Map();
  /** Comparisons on steps for which the policy has no expression of its own. */
  readonly hidden: Formula[] = [];
  fixed = true;
  private readonly seen = new Set<Formula>();
  private readonly model: Model;
  private readonly symbols: Symbols;
  private readonly subjects: Subjects;

  constructor(model: Model, symbols: Symbols, subjects: Subjects) {
    this.model = model;
    this.symbols = symbols;
    this.subjects = subjects;
  }

  /** Takes the formula or its negation, whichever holds, and says which. */
  add(either: Formula): boolean {
    const holds = this.model.holds(either);
    const formula = holds ? either : either.not;
    if (this.seen.has(formula)) return holds;
    this.seen.add(formula);
    const { form, args } = formula;
    if (form && this.isOnSteps(form)) this.limit(form, formula.set);
    else if (formula.kind === "later" || form?.choice) this.add(formula.expand());
    else if (formula.kind === "all") for (const arg of args) this.add(arg);
    else if (!form)
      this.add(args.find((arg) => this.isKnown(arg)) ?? args.find((arg) => this.model.holds(arg)) ?? formula);
    else if (form.sum.every(([{ input }]) => input && this.add(input.present))) this.limit(form, formula.set);
    else this.hidden.push(formula);
    return holds;
  }

  private limit(form: Form, set: Cuts<bigint>): void {
    this.limits.set(form, intersect(this.limits.get(form) ?? form.domain, set));
  }

  /** Whether a sum is more than a sum of inputs here, and the policy has an expression for it or for each part. */
  private isOnSteps({ sum }: Form): boolean {
    const { subjects, model } = this;
    if (!subjects.of(sum) && !sum.every(([unknown]) => subjects.ofUnknown(unknown))) return false;
    const sources = new Set(sum.map(([unknown]) => unknown));
    for (const { options, opaque } of sources) {
      const terms = opaque?.operands ?? options?.filter(({ when }) => model.holds(when)).map(({ value }) => value);
      for (const term of terms ?? []) for (const [inner] of term.sum) sources.add(inner);
    }
    // Where the solver made a value up, as for the sum of a long list, the example need not have that value.
    const all = [...sources];
    return all.some(({ opaque }) => opaque) && all.every(({ input, opaque, options }) => input ?? opaque ?? options);
  }

  private isKnown(formula: Formula): boolean {
    const left = formula.form && this.limits.get(formula.form);
    return left ? covers(formula.set, left) : this.seen.has(formula);
  }

  private resolve(term: Term): Term {
    return term.sum.reduce((total, [unknown, factor]) => {
      const option = unknown.options?.find(({ when }) => this.model.holds(when));
      if (option) this.add(option.when);
      else this.fixed = false;
      return plus(total, option ? this.resolve(option.value) : termOf(unknown), factor);
    }, constant(term.constant));
  }

  /** Names a value by how it comes about. Fields that are the same as in `other` play no part. */
  answer(sym: Sym, other?: Sym): string {
    if (other && this.symbols.keyOf(sym) === this.symbols.keyOf(other)) return this.asItIs(sym);
    if (this.add(sym.isNull)) return "null";
    if (sym.kind === "flag") return `${this.add(sym.holds)}`;
    if (sym.kind === "scalar") return termKey(this.resolve(sym.term));
    if (sym.kind === "record") {
      return `{${sym.fields.map((field, at) => this.answer(field, other?.kind === "record" ? other.fields[at] : undefined))}}`;
    }
    if (sym.kind === "list" && !this.add(sym.open)) {
      // Going into the items as well would cut the regions up by everything that an item holds.
      return `[${sym.items.flatMap(({ when, value }) => (this.add(when) ? [this.asItIs(value)] : []))}]`;
    }
    return this.asItIs(sym);
  }

  private asItIs(sym: Sym): string {
    this.fixed &&= isPlain(sym);
    return this.symbols.keyOf(sym);
  }
}

/** It does not depend on any input. */
function isPlain(sym: Sym): boolean {
  if (sym.isNull !== FALSE) return sym.isNull === TRUE;
  if (sym.kind === "record") return sym.fields.every(isPlain);
  return sym.kind === "scalar"
    ? isConstant(sym.term)
    : sym.kind === "flag" && (sym.holds === TRUE || sym.holds === FALSE);
}

function formulaOf({ logic }: Solver, limits: Limits): Formula {
  return logic.all(Array.from(limits, ([{ sum }, set]) => logic.within({ sum, constant: 0n }, set)));
}

/** Narrows each number under a hidden comparison to the range in which that can hold, by bisection. */
function narrow(solver: Solver, { limits, hidden }: Reasons, model: Model): void {
  const { logic } = solver;
  const unknowns = new Set<Unknown>(hidden.flatMap(({ form }) => form?.sum.map(([unknown]) => unknown) ?? []));
  for (const unknown of unknowns) {
    for (const { sum } of unknown.opaque?.operands ?? []) for (const [inner] of sum) unknowns.add(inner);
    if (!unknown.input || unknown.input.type.kind === "text") continue;
    const known = logic.all([formulaOf(solver, limits), ...hidden]);
    const edge = (bound: bigint, beyond: (at: bigint) => Cuts<bigint>): bigint => {
      let [inside, outside] = [model.valueOf(unknown), bound];
      while (inside - outside > 1n || outside - inside > 1n) {
        const middle = (inside + outside) / 2n;
        if (solver.refutes(() => logic.all([logic.within(termOf(unknown), beyond(middle)), known]), NARROWING_STEPS))
          outside = middle;
        else inside = middle;
      }
      return inside;
    };
    const [min, max] = [lowest(unknown.domain), highest(unknown.domain)];
    const range = logic.within(termOf(unknown), [
      edge(min - 1n, (at) => [min, at + 1n]),
      edge(max + 1n, (at) => [at, max + 1n]) + 1n,
    ]);
    if (range.form) limits.set(range.form, intersect(limits.get(range.form) ?? range.form.domain, range.set));
  }
}

function merged(symbols: Symbols, subjects: Subjects, cubes: readonly Cube[]): Region[] {
  const groups = new Map<string, Cube[]>();
  for (const cube of cubes) groups.set(cube.key, [...(groups.get(cube.key) ?? []), cube]);
  return [...groups.values()].flatMap((group) => {
    const forms = [...new Set(group.flatMap(({ limits }) => [...limits.keys()]))];
    const boxes = group.map(({ limits }) => forms.map((form) => limits.get(form) ?? form.domain));
    const contains = (outer: readonly Cuts<bigint>[], inner: readonly Cuts<bigint>[]): boolean =>
      outer.every((set, at) => covers(set, inner[at] ?? []));
    const joined = mergeBoxes(boxes);
    return joined
      .filter(
        (box, at) =>
          !joined.some((other, place) => place !== at && contains(other, box) && (place < at || !contains(box, other))),
      )
      .map((box) => {
        const { change, all, sameAnswers } = group[boxes.findIndex((inner) => contains(box, inner))] as Cube;
        const limits = forms
          .map((form, at) => [form, box[at] ?? []] as const)
          .filter(([form, set]) => !covers(set, form.domain));
        return { where: conditionsOf(symbols, subjects, new Map(limits)), all, sameAnswers, ...change };
      });
  });
}

/** What to look for: `differs` is to hold within `within`, and `values` are the answers there. */
export interface Search {
  readonly within: Formula;
  readonly differs: Formula;
  readonly values: readonly [Sym, Sym];
  readonly focus: Formula;
}

/** Finds a changed input, widens it to the region that changes for the same reasons, sets that aside, and repeats. */
export function solvedRegions(
  pair: Pair,
  { read }: Symbolic,
  { within, differs, values, focus }: Search,
  most: number,
): Regions {
  const { solver, subjects } = pair;
  const { logic, symbols } = solver;
  const cubes: Cube[] = [];
  const cubeAt = (model: Model): Cube | undefined => {
    const change = pair.changeAt(read(model));
    if (!change) return undefined;
    const reasons = new Reasons(model, symbols, subjects);
    reasons.add(within);
    const explained = reasons.add(differs);
    const key = `${reasons.answer(values[0], values[1])} ${reasons.answer(values[1], values[0])}`;
    const { limits, hidden, fixed } = reasons;
    let all = explained && hidden.length === 0;
    if (explained && !all && most > 1 && limits.size <= READABLE_CONDITIONS) {
      narrow(solver, reasons, model);
      all = solver.refutes(() => logic.all([formulaOf(solver, limits), differs.not]), NARROWING_STEPS);
    }
    const sameAnswers = fixed && hidden.length === 0 && all;
    return {
      limits,
      outside: formulaOf(solver, limits).not,
      change,
      key: `${all} ${sameAnswers} ${key}`,
      all,
      sameAnswers,
    };
  };
  const stop = (rest: Regions["rest"]): Regions => ({ regions: merged(symbols, subjects, cubes), rest });
  let intricate = 0;
  // Many cubes may yet merge into one region.
  while (most > 1 || cubes.length === 0) {
    const goal = (): Formula => logic.all([within, focus, differs, ...cubes.map(({ outside }) => outside)]);
    const verdict = solver.find(goal, cubeAt, STEPS);
    if (typeof verdict !== "object") return stop(verdict === "none" ? "unchanged" : "undecided");
    if (verdict.found.limits.size > READABLE_CONDITIONS) intricate++;
    if (cubes.length === MAX_CUBES || intricate > MAX_INTRICATE_CUBES) break;
    cubes.push(verdict.found);
  }
  return stop("more");
}
