export interface ShortlistedInput {
  vip: boolean;
  scores?: readonly (number | string)[] | null;
}

export function shortlisted(input: ShortlistedInput): "yes" | "no" {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideShortlisted(readBoolean(fields.vip, "vip"), readScores(fields.scores, "scores")) as "yes" | "no";
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "shortlisted":
      return shortlisted(input as ShortlistedInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

const decideShortlisted = (vip: boolean, scores: number[] | null): string => {
  let holds = false;
  if (vip && scores !== null) {
    let found = false;
    for (const score of scores) {
      if (score > 90) {
        found = true;
        break;
      }
    }
    holds = found;
  }
  const passed = holds;
  if (passed) return "yes"; // passed
  return "no"; // others
};
