import type { Diagnostic } from "../diagnostic.ts";
import { placeKey } from "../diagnostic.ts";
import { hintsAround } from "../fuzz/inputs.ts";
import type { Invariant, Policy, Row } from "../ir/policy.ts";
import type { Value } from "../ir/type.ts";
import type { Verdict } from "../solve/solver.ts";
import type { FlagSym } from "../solve/symbols.ts";
import { Explorer } from "./explorer.ts";
import { neighbours, startsFor } from "./outward.ts";
import { inputText, isValid, run } from "./roots.ts";
import { sampleInputs } from "./sample.ts";

/** How many inputs are tried: seeded ones, and those near an example or a row's input. */
const TRIALS = { seeded: 2000, nearby: 4000 };
const STEPS = { proof: 10_000_000, trials: 4_000_000, nearStarts: 4_000_000, nearOneStart: 100_000 };
const ROWS_SHOWN = 4;

interface Counterexample {
  readonly args: readonly Value[];
  readonly fired: readonly { readonly table: string; readonly row: Row }[];
}

/** Looks for an input on which one claim is false. */
class Refuter {
  private readonly invariant: Invariant;
  private readonly explorer: Explorer;

  constructor(invariant: Invariant, explorer: Explorer) {
    this.invariant = invariant;
    this.explorer = explorer;
  }

  /** A gap is for the proof of the tables to report. */
  private at(args: readonly Value[]): Counterexample | undefined {
    const fired: { table: string; row: Row }[] = [];
    const holds = run(this.invariant.func, args, this.explorer.solver.budget, {
      onTable: ({ name }, _, [row]) => row && fired.push({ table: name, row }),
    });
    return holds === false && isValid({ root: this.invariant, args }) ? { args, fired } : undefined;
  }

  solved(): Verdict<Counterexample> {
    const { solver } = this.explorer;
    const opened = solver.open(this.invariant.func, this.invariant.inputs);
    if (!opened) return "unknown";
    return solver.find(
      () => (opened.value as FlagSym).holds.not,
      (model) => this.at(opened.read(model)),
      STEPS.proof,
    );
  }

  /** With all inputs but one as they are in `start`, most steps that the solver cannot follow are on constants. */
  private solvedNear(start: readonly Value[], free: number): Counterexample | undefined {
    const { solver } = this.explorer;
    const { symbols, encoder } = solver;
    const { func, inputs } = this.invariant;
    const { name, type } = inputs[free] as (typeof inputs)[number];
    const args = (): ReturnType<typeof symbols.input>[] =>
      inputs.map((input, at) =>
        at === free ? symbols.input(type, name) : symbols.constant(start[at] ?? null, input.type),
      );
    const verdict = solver.find(
      () => (encoder.call(func, args()).value as FlagSym).holds.not,
      (model) => this.at(start.with(free, model.read(symbols.input(type, name), type))),
      STEPS.nearOneStart,
    );
    return typeof verdict === "object" ? verdict.found : undefined;
  }

  tested(): Counterexample | undefined {
    const { invariant, explorer } = this;
    const { budget } = explorer.solver;
    const starts = startsFor(invariant, explorer);
    const among = (all: Iterable<readonly Value[]>): Counterexample | undefined =>
      budget.attempt(STEPS.trials, () => {
        for (const args of all) {
          const found = this.at(args);
          if (found) return found;
        }
        return undefined;
      });
    const solvedNearEach = (): Counterexample | undefined => {
      for (const start of invariant.inputs.length > 1 ? starts : []) {
        for (let free = 0; free < start.length && budget.left > 0; free++) {
          const found = this.solvedNear(start, free);
          if (found) return found;
        }
      }
      return undefined;
    };
    return (
      among(starts) ??
      among(neighbours(invariant, starts, TRIALS.nearby)) ??
      among(sampleInputs(invariant, TRIALS.seeded, hintsAround(invariant.func))) ??
      budget.attempt(STEPS.nearStarts, solvedNearEach)
    );
  }
}

/** An input on which the claim is false, "none" if it is proven, or "unknown" if it only passed its tests. */
export function counterexample(invariant: Invariant, explorer: Explorer): Verdict<Counterexample> {
  const refuter = new Refuter(invariant, explorer);
  const verdict = refuter.solved();
  const found = verdict === "unknown" ? refuter.tested() : undefined;
  return found ? { found } : verdict;
}

/** The finding, if the claim fails the build. */
export function checkInvariant(invariant: Invariant, explorer: Explorer): Diagnostic | undefined {
  const verdict = counterexample(invariant, explorer);
  if (verdict === "none" || (verdict === "unknown" && invariant.onlyTested)) return undefined;
  const { span } = invariant;
  const subject = `invariant ${JSON.stringify(invariant.name)}`;
  if (verdict === "unknown") {
    const message = `${subject} could not be proven, though no input that was tried breaks it`;
    const help =
      "restate it in comparisons, sums and constant factors, without long lists or the parts of texts; " +
      "or write it under claim, with only_tested: true beside it";
    return { severity: "finding", code: "unproven-invariant", span, message, help };
  }
  const { args, fired } = verdict.found;
  const rows = [...new Map(fired.map((one) => [placeKey(one.row.span), one])).values()].slice(-ROWS_SHOWN);
  return {
    severity: "finding",
    code: "broken-invariant",
    span,
    message: `${subject} fails on the input ${inputText({ root: invariant, args })}`,
    help: "correct the rules or, if the change is meant, the claim",
    related: rows.map(({ table, row }) => ({ span: row.span, message: `this row of ${table} fired` })),
  };
}

export function checkInvariants(policy: Policy, explorer = new Explorer(policy)): Diagnostic[] {
  return policy.invariants.flatMap((invariant) => checkInvariant(invariant, explorer) ?? []);
}

/** What a build may say of a policy that passed. */
export function provenText(policies: readonly Policy[]): string {
  const tested = policies.flatMap(({ invariants }) => invariants.filter(({ onlyTested }) => onlyTested)).length;
  return tested === 0 ? "proven" : `proven, but for ${tested} ${tested === 1 ? "invariant" : "invariants"} only tested`;
}
