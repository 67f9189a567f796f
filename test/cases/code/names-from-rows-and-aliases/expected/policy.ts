export interface Line {
  cents: number | string;
  fragile: boolean;
}

export interface CouriersInput {
  country?: string | null;
  lines: readonly Line[];
}

export function couriers(input: CouriersInput): ("glass line" | "post" | "bike" | "air")[] {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  const result = decideCouriers(readTextOrNull(fields.country, "country"), readLines(fields.lines, "lines"));
  return result.slice() as ("glass line" | "post" | "bike" | "air")[];
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "couriers":
      return couriers(input as CouriersInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

const decideCouriers = (country: string | null, lines: HeldLine[]): string[] => {
  let breakables = 0;
  for (const line of lines) {
    breakables = line.fragile ? breakables + 1 : breakables;
  }
  if (breakables > 2) return COURIERS_CAREFUL; // careful
  const destination: string = country ?? "DE";
  if (destination === "DE" || destination === "AT") return COURIERS_DOMESTIC; // domestic
  if (breakables >= 1 && breakables <= 2) return COURIERS_PADDED; // padded
  return COURIERS_OTHERWISE; // otherwise
};
