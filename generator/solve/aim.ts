import { divideHalfEven, tenTo } from "../interpret/integers.ts";
import { isNumeric } from "../ir/type.ts";
import type { Values } from "./linear.ts";
import type { Model } from "./model.ts";
import { magnitude, type Unknown } from "./term.ts";

const DOUBLE_DIGITS = 15;

function short(count: bigint): bigint {
  const place = tenTo(Math.max(0, String(magnitude(count)).length - DOUBLE_DIGITS));
  return divideHalfEven(count, place) * place;
}

/**
 * Values of a number among the inputs at which misjudged steps may give what the search assumed. A product or a
 * dividend moves in proportion to it, and a quotient against its divisor, so two points say where to aim.
 */
export function aims(model: Model, input: Unknown, steps: readonly Unknown[], assumed: Values): bigint[] {
  const type = input.input?.type;
  if (!type || !isNumeric(type) || input.input?.nullFlag) return [];
  const [here, one] = [model.valueOf(input), tenTo(type.scale)];
  const there = here === 0n ? one : 2n * here;
  const moved = model.with(input, there);
  const guesses = steps.flatMap((step) => {
    const [now, then, wanted] = [model.valueOf(step), moved.valueOf(step), assumed.get(step) as bigint];
    if (now === then || now === wanted) return [];
    const inProportion = here + divideHalfEven((wanted - now) * (there - here), then - now);
    return [inProportion, ...(wanted === 0n ? [] : [divideHalfEven(then * there, wanted)])];
  });
  return guesses.length === 0 ? [] : [...new Set([...guesses.map(short), there])];
}
