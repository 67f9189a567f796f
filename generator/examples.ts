import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "./diagnostic.ts";
import { encode, encodeFields } from "./interpret/codec.ts";
import { callFunc, GapError } from "./interpret/evaluate.ts";
import type { Example, Policy, Row } from "./ir/policy.ts";

function checkExample({ name, decision, args, expected, span }: Example): Diagnostic[] {
  let rows: readonly Row[] = [];
  let outcome: string;
  try {
    const actual = encode(
      decision.func.result,
      callFunc(decision.func, args, { onTable: (_, __, fired) => (rows = fired) }),
    );
    if (isDeepStrictEqual(actual, expected)) return [];
    outcome = JSON.stringify(actual);
  } catch (error) {
    if (!(error instanceof GapError)) throw error;
    outcome = "no answer, as no row matches";
  }
  const input = JSON.stringify(encodeFields(decision.inputs, args));
  return [
    {
      severity: "finding",
      span,
      message: `example ${JSON.stringify(name)} fails: ${decision.name} of ${input} gives ${outcome}, not ${JSON.stringify(expected)}`,
      help: "correct the rule or, if the change is meant, the example",
      related: rows.slice(0, 1).map((row) => ({ span: row.span, message: "this row fired last" })),
    },
  ];
}

export function checkExamples(policy: Policy): Diagnostic[] {
  return policy.examples.flatMap(checkExample);
}
