import type { Diagnostic } from "../diagnostic.ts";
import { callFunc, GapError } from "../interpret/evaluate.ts";
import type { Decision, Policy, Row } from "../ir/policy.ts";
import type { Value } from "../ir/type.ts";
import { Solver, type Verdict } from "../solve/solver.ts";
import type { FlagSym } from "../solve/symbols.ts";
import { inputText } from "./roots.ts";
import { sampleInputs } from "./sample.ts";

const SAMPLES = 2000;
const STEPS = 10_000_000;
const ROWS_SHOWN = 4;

interface Counterexample {
  readonly args: readonly Value[];
  readonly fired: readonly { readonly table: string; readonly row: Row }[];
}

function refute({ func }: Decision, args: readonly Value[]): Counterexample | undefined {
  const fired: { table: string; row: Row }[] = [];
  try {
    const holds = callFunc(func, args, { onTable: ({ name }, _, [row]) => row && fired.push({ table: name, row }) });
    return holds ? undefined : { args, fired };
  } catch (error) {
    // The proof reports the gap.
    if (error instanceof GapError) return undefined;
    throw error;
  }
}

/** An input on which the claim is false, "none" if it is proven, or "unknown" if it only passed its tests. */
export function counterexample(invariant: Decision, solver: Solver): Verdict<Counterexample> {
  const opened = solver.open(invariant.func, invariant.inputs);
  const verdict = opened
    ? solver.find(
        () => (opened.value as FlagSym).holds.not,
        (model) => refute(invariant, opened.read(model)),
        STEPS,
      )
    : "unknown";
  if (verdict !== "unknown") return verdict;
  for (const args of sampleInputs(invariant, SAMPLES)) {
    const found = refute(invariant, args);
    if (found) return { found };
  }
  return "unknown";
}

export function checkInvariants(policy: Policy, solver = new Solver()): Diagnostic[] {
  return policy.invariants.flatMap((invariant): Diagnostic[] => {
    const verdict = counterexample(invariant, solver);
    if (verdict === "none") return [];
    const { span } = invariant;
    const subject = `invariant ${JSON.stringify(invariant.name)}`;
    if (verdict === "unknown") {
      const message = `${subject} is tested, not proven: it held on ${SAMPLES} boundary and random inputs`;
      const help =
        "a claim can be proven if it rests on comparisons, sums and constant factors, and not on long lists or the parts of texts";
      return [{ severity: "note", span, message, help }];
    }
    const { args, fired } = verdict.found;
    const rows = [...new Map(fired.map((one) => [one.row.span.start, one])).values()].slice(-ROWS_SHOWN);
    return [
      {
        severity: "finding",
        span,
        message: `${subject} fails on the input ${inputText({ root: invariant, args })}`,
        help: "correct the rules or, if the change is meant, the claim",
        related: rows.map(({ table, row }) => ({ span: row.span, message: `this row of ${table} fired` })),
      },
    ];
  });
}
