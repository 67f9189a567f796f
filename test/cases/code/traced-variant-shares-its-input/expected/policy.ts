export interface FeeInput {
  kilos: number | string;
}

export interface FiredRow {
  table: string;
  row: string;
}

export interface FeeTracedResult {
  value: number;
  rows: FiredRow[];
}

export function fee(input: FeeInput): number {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideFee(readKilos(fields.kilos, "kilos"));
}

/** The value of fee, with the rows that fired. */
export function feeTraced(input: FeeInput): FeeTracedResult {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  const result = decideFeeTraced(readKilos(fields.kilos, "kilos"));
  return writeFeeTracedResult(result);
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "fee":
      return fee(input as FeeInput);
    case "fee_traced":
      return feeTraced(input as FeeInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

const decideFee = (kilos: number): number => {
  if (kilos < 10) return 4; // light
  return 9; // heavy
};

const decideFeeRow = (kilos: number): string => {
  if (kilos < 10) return "light"; // light
  return "heavy"; // heavy
};

const decideFeeRows = (kilos: number): HeldFiredRow[] => {
  return [{ table: "fee", row: decideFeeRow(kilos) }];
};

/** The value of fee, with the rows that fired. */
const decideFeeTraced = (kilos: number): HeldFeeTraced => {
  return { value: decideFee(kilos), rows: decideFeeRows(kilos) };
};
