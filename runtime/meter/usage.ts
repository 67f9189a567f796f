import Big from "big.js";

/** Tokens by kind. The kinds do not overlap: cached input is not in `input`. */
export interface Tokens {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

export interface Counts extends Tokens {
  /** The part of `cacheWrite` that is kept for an hour, and priced higher. */
  cacheWrite1h: number;
}

export const KINDS = ["input", "output", "cacheWrite", "cacheRead", "cacheWrite1h"] as const;
export const UNKNOWN_MODEL = "unknown";
const MAX_COUNT = 1e15;
const MAX_USD = 1e9;
const MAX_MODELS = 100;
const MAX_MODEL_LENGTH = 200;

export const noCounts = (): Counts => ({ input: 0, output: 0, cacheWrite: 0, cacheRead: 0, cacheWrite1h: 0 });

export function combine(a: Counts, b: Counts, join: (a: number, b: number) => number): Counts {
  return {
    input: join(a.input, b.input),
    output: join(a.output, b.output),
    cacheWrite: join(a.cacheWrite, b.cacheWrite),
    cacheRead: join(a.cacheRead, b.cacheRead),
    cacheWrite1h: join(a.cacheWrite1h, b.cacheWrite1h),
  };
}

export const plus = (a: Counts, b: Counts): Counts => combine(a, b, (x, y) => x + y);
export const largest = (a: Counts, b: Counts): Counts => combine(a, b, Math.max);
/** What `a` has beyond `b`, kind by kind. */
export const beyond = (a: Counts, b: Counts): Counts => combine(a, b, (x, y) => (x > y ? x - y : 0));
export const size = (counts: Tokens): number => counts.input + counts.output + counts.cacheWrite + counts.cacheRead;

/** A count as an agent gave it. What is no count adds nothing, so nothing can be refunded. */
export function countOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? Math.min(Math.ceil(value), MAX_COUNT) : 0;
}

/** Dollars as an agent gave them, without the noise that its binary sums leave past the ninth place. */
export function usdOf(value: unknown): Big {
  return new Big(typeof value === "number" && value > 0 ? Math.min(value, MAX_USD) : 0).round(9);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Counts by model, for a bounded number of models. */
export class ByModel extends Map<string, Counts> {
  add(model: string, counts: Counts): void {
    if (size(counts) === 0) return;
    const known = this.get(model);
    const fits = known || (this.size < MAX_MODELS && model.length <= MAX_MODEL_LENGTH && !/\p{Cc}/u.test(model));
    const name = fits ? model : UNKNOWN_MODEL;
    this.set(name, plus(known ?? this.get(name) ?? noCounts(), counts));
  }

  addAll(other: ByModel): this {
    for (const [model, counts] of other) this.add(model, counts);
    return this;
  }

  total(): Counts {
    return [...this.values()].reduce(plus, noCounts());
  }
}

/** Some of a run's tokens, and the cost that the agent recorded for them, if it did. */
export interface Spend {
  readonly models: ByModel;
  readonly recordedUsd: Big | null;
}
