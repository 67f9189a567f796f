import { hintsFor } from "../fuzz/inputs.ts";
import { Random, randomValue } from "../fuzz/values.ts";
import type { Value } from "../ir/type.ts";
import type { Root } from "./roots.ts";

const SEED = 1;

/** Seeded inputs that lean toward the ends of each range and the policy's own boundaries. */
export function sampleInputs(
  { func, inputs }: Pick<Root, "func" | "inputs">,
  count: number,
  hints = hintsFor(func),
): Value[][] {
  const random = new Random(SEED);
  return Array.from({ length: count }, () => inputs.map(({ type }) => randomValue(type, random, hints)));
}
