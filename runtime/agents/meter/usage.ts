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
const MODEL_NAME = /^\P{Cc}{1,200}$/u;

export const noCounts = (): Counts => ({ input: 0, output: 0, cacheWrite: 0, cacheRead: 0, cacheWrite1h: 0 });

// These are spelled out, not looped over the kinds, as they run for every line of a transcript.

/** Adds `b` to `a` in place. */
export function addTo(a: Counts, b: Counts): Counts {
  a.input += b.input;
  a.output += b.output;
  a.cacheWrite += b.cacheWrite;
  a.cacheRead += b.cacheRead;
  a.cacheWrite1h += b.cacheWrite1h;
  return a;
}

/** What `a` has beyond `b`, kind by kind. */
export function beyond(a: Counts, b: Counts): Counts {
  return {
    input: Math.max(0, a.input - b.input),
    output: Math.max(0, a.output - b.output),
    cacheWrite: Math.max(0, a.cacheWrite - b.cacheWrite),
    cacheRead: Math.max(0, a.cacheRead - b.cacheRead),
    cacheWrite1h: Math.max(0, a.cacheWrite1h - b.cacheWrite1h),
  };
}

export const plus = (a: Counts, b: Counts): Counts => addTo({ ...a }, b);
export const largest = (a: Counts, b: Counts): Counts => addTo(beyond(a, b), b);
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
    if (known) addTo(known, counts);
    else if (model === UNKNOWN_MODEL || (this.size < MAX_MODELS && MODEL_NAME.test(model)))
      this.set(model, { ...counts });
    else this.add(UNKNOWN_MODEL, counts);
  }

  addAll(other: ByModel): this {
    for (const [model, counts] of other) this.add(model, counts);
    return this;
  }

  total(): Counts {
    return [...this.values()].reduce(addTo, noCounts());
  }
}

/** Some of a run's tokens, and the cost that the agent recorded for them, if it did. */
export interface Spend {
  readonly models: ByModel;
  readonly recordedUsd: Big | null;
}

/**
 * The responses that were seen, plus what an agent's totals report beyond them. The two may spell a model differently,
 * so the total of each kind limits what is added.
 */
export function reconcile(seen: ByModel, reported: ByModel): ByModel {
  const all = new ByModel().addAll(seen);
  let missing = beyond(reported.total(), seen.total());
  for (const [model, counts] of reported) {
    const left = beyond(missing, beyond(counts, seen.get(model) ?? noCounts()));
    all.add(model, beyond(missing, left));
    missing = left;
  }
  return all;
}
