import { type Hints, Random, randomValue } from "../fuzz/values.ts";
import type { Func } from "../ir/policy.ts";
import { isOrdered, type Type, type Value } from "../ir/type.ts";
import { type Root, reachable, visitExpressions } from "./roots.ts";

const SEED = 1;

/** The constants that a function and its callees compare with or compute from. */
export function hintsOf(start: Func): Hints {
  const texts = new Set<string>();
  const numbers = new Map<string, { units: number; scale: number }>();
  const add = (value: Value, type: Type): void => {
    const scale = type.kind === "number" ? type.scale : 0;
    if (typeof value === "string") texts.add(value);
    else if (typeof value === "number" && isOrdered(type)) numbers.set(`${value}/${scale}`, { units: value, scale });
    else if (type.kind === "list" && value) for (const item of value as Value[]) add(item, type.item);
  };
  for (const func of reachable(start)) {
    visitExpressions(func, (expr) => expr.kind === "literal" && add(expr.value, expr.type));
    if (func.body.kind !== "table") continue;
    for (const { cells } of func.body.rows) {
      func.body.columns.forEach(({ variable }, column) => {
        const set = cells[column]?.set;
        for (const value of set?.kind === "texts" ? set.texts : (set?.ranges.flat() ?? [])) add(value, variable.type);
      });
    }
  }
  return { texts: [...texts], numbers: [...numbers.values()] };
}

/** Seeded inputs that lean toward the ends of each range and the policy's own boundaries. */
export function sampleInputs(
  { func, inputs }: Pick<Root, "func" | "inputs">,
  count: number,
  hints = hintsOf(func),
): Value[][] {
  const random = new Random(SEED);
  return Array.from({ length: count }, () => inputs.map(({ type }) => randomValue(type, random, hints)));
}
