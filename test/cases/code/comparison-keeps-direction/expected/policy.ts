export interface CappedInput {
  used: number | string;
  cap: number | string;
}

export interface AdultInput {
  age: number | string;
}

export interface PensionerInput {
  age: number | string;
}

export interface FarUnderInput {
  used: number | string;
  cap: number | string;
}

export interface OverBySlackInput {
  used: number | string;
  cap: number | string;
}

export interface WarningInput {
  used: number | string;
}

export const adultFrom = 18;

export const slack = 5;

export function capped(input: CappedInput): boolean {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideCapped(readUsedOrCap(fields.used, "used"), readUsedOrCap(fields.cap, "cap"));
}

export function adult(input: AdultInput): boolean {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideAdult(readAge(fields.age, "age"));
}

export function pensioner(input: PensionerInput): boolean {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decidePensioner(readAge(fields.age, "age"));
}

export function farUnder(input: FarUnderInput): boolean {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideFarUnder(readUsedOrCap(fields.used, "used"), readUsedOrCap(fields.cap, "cap"));
}

export function overBySlack(input: OverBySlackInput): boolean {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideOverBySlack(readUsedOrCap(fields.used, "used"), readUsedOrCap(fields.cap, "cap"));
}

export function warning(input: WarningInput): "high" | "low" {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  return decideWarning(readUsedOrCap(fields.used, "used")) as "high" | "low";
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "capped":
      return capped(input as CappedInput);
    case "adult":
      return adult(input as AdultInput);
    case "pensioner":
      return pensioner(input as PensionerInput);
    case "far_under":
      return farUnder(input as FarUnderInput);
    case "over_by_slack":
      return overBySlack(input as OverBySlackInput);
    case "warning":
      return warning(input as WarningInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules.

const decideCapped = (used: number, cap: number): boolean => {
  return 100 - used <= cap;
};

const decideAdult = (age: number): boolean => {
  return age >= ADULT_FROM;
};

const decidePensioner = (age: number): boolean => {
  return 67 <= age;
};

const decideFarUnder = (used: number, cap: number): boolean => {
  return used - cap < -SLACK;
};

const decideOverBySlack = (used: number, cap: number): boolean => {
  return used - -SLACK > cap;
};

const decideWarning = (used: number): string => {
  if (used > 80) return "high";
  return "low";
};
