export interface DiscountedInput {
  member: boolean;
  cents: number | string;
}

export interface WithPostageInput {
  cents: number | string;
  member: boolean;
}

export interface WithPackingInput {
  cents: number | string;
  member: boolean;
}

export interface NeedsApprovalInput {
  cents: number | string;
  member: boolean;
}

export function discounted(input: DiscountedInput): number {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideDiscounted(readBoolean(fields.member, "member"), readCents(fields.cents, "cents"));
}

export function withPostage(input: WithPostageInput): number {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideWithPostage(readCents(fields.cents, "cents"), readBoolean(fields.member, "member"));
}

export function withPacking(input: WithPackingInput): number {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideWithPacking(readCents(fields.cents, "cents"), readBoolean(fields.member, "member"));
}

export function needsApproval(input: NeedsApprovalInput): boolean {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideNeedsApproval(readCents(fields.cents, "cents"), readBoolean(fields.member, "member"));
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "discounted":
      return discounted(input as DiscountedInput);
    case "with postage":
      return withPostage(input as WithPostageInput);
    case "with packing":
      return withPacking(input as WithPackingInput);
    case "needs approval":
      return needsApproval(input as NeedsApprovalInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

const decideDiscounted = (member: boolean, cents: number): number => {
  if (member) return Math.max(cents - 500, 0);
  return cents;
};

const decideWithPostage = (cents: number, member: boolean): number => {
  const discounted = decideDiscounted(member, cents);
  if (discounted < 5000) return discounted + 450;
  return discounted;
};

const decideWithPacking = (cents: number, member: boolean): number => {
  const withPostage = decideWithPostage(cents, member);
  return withPostage + 120;
};

const decideNeedsApproval = (cents: number, member: boolean): boolean => {
  const withPacking = decideWithPacking(cents, member);
  return withPacking > 100_000;
};
