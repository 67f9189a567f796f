import { type Cuts, has, intersect, rank } from "../cuts.ts";
import { floorDivide } from "../interpret/integers.ts";
import type { Budget } from "./budget.ts";
import {
  addSums,
  ceilDivide,
  commonFactor,
  divideSum,
  highest,
  lowest,
  magnitude,
  type Sum,
  solutions,
  sumKey,
  type Unknown,
} from "./term.ts";

/** `sum` is in `left`, on account of the decisions in the bit set `why`. */
export interface Limit {
  readonly sum: Sum;
  readonly left: Cuts<bigint>;
  readonly why: bigint;
}

/** sum <= bound */
interface Inequality {
  readonly sum: Sum;
  readonly bound: bigint;
  readonly why: bigint;
}

export type Values = Map<Unknown, bigint>;
export type Picker = (unknown: Unknown, from: Cuts<bigint>) => bigint;

const MAX_BRANCHES = 120;
/** What making an inequality costs, by the size of its bound. A wide number's may have thousands of digits. */
const INEQUALITY_STEPS = [
  { below: 2n ** 512n, steps: 10 },
  { below: 2n ** 4096n, steps: 40 },
];
const HUGE_INEQUALITY_STEPS = 400;

function stepsFor({ bound }: Inequality): number {
  const size = magnitude(bound);
  return INEQUALITY_STEPS.find(({ below }) => size < below)?.steps ?? HUGE_INEQUALITY_STEPS;
}

function factorOf(sum: Sum, unknown: Unknown): bigint {
  for (let at = 0; at < sum.length; at++) if (sum[at]?.[0] === unknown) return sum[at]?.[1] as bigint;
  return 0n;
}

const atMost = (sum: Sum, bound: bigint, why = 0n): Inequality => ({ sum, bound, why });
const atLeast = (sum: Sum, bound: bigint, why = 0n): Inequality => atMost(addSums([], sum, -1n), -bound, why);

/** The value of a sum, with unknowns that have no value yet left out. */
function total(sum: Sum, values: Values): bigint {
  let result = 0n;
  for (const entry of sum) result += entry[1] * (values.get(entry[0]) ?? 0n);
  return result;
}

/** Integer linear constraints, by Fourier-Motzkin elimination with branching on holes and on fractions. */
export class LinearSystem {
  /** It stopped branching, so a conflict from `solve` is no proof. */
  gaveUp = false;
  private branches = 0;
  private readonly limits: readonly Limit[];
  private readonly own = new Map<Unknown, Cuts<bigint>>();
  private readonly pick: Picker;
  private readonly budget: Budget;

  /** Every unknown has to have one limit of its own. */
  constructor(limits: readonly Limit[], pick: Picker, budget: Budget) {
    this.limits = limits;
    this.pick = pick;
    this.budget = budget;
    for (const { sum, left } of limits) if (sum.length === 1) this.own.set(sum[0]?.[0] as Unknown, left);
  }

  /** Values that meet every limit, or the decisions that are to blame for there being none. */
  solve(): Values | bigint {
    return (
      this.oneByOne() ??
      this.descend(
        this.limits.flatMap(({ sum, left, why }) => [atLeast(sum, lowest(left), why), atMost(sum, highest(left), why)]),
      )
    );
  }

  /** Most systems are so loose that each unknown in turn can take its pick of what the earlier ones leave. */
  private oneByOne(): Values | undefined {
    const values: Values = new Map();
    for (const [unknown, own] of this.own) {
      let allowed = own;
      for (const { sum, left } of this.limits) {
        const factor = sum.length > 1 ? factorOf(sum, unknown) : 0n;
        if (factor === 0n || sum.some((entry) => entry[0] !== unknown && !values.has(entry[0]))) continue;
        allowed = intersect(allowed, solutions(factor, total(sum, values), left));
      }
      if (allowed.length === 0) return undefined;
      values.set(unknown, this.pick(unknown, allowed));
    }
    return values;
  }

  private descend(system: readonly Inequality[]): Values | bigint {
    const stages = this.eliminate(system);
    if (typeof stages === "bigint") return stages;
    const values: Values = new Map();
    const ranges = new Map<Unknown, boolean>();
    for (const { unknown, bounds } of stages.reverse()) {
      const own = this.own.get(unknown) as Cuts<bigint>;
      let low = lowest(own);
      let high = highest(own);
      for (const { sum, bound } of bounds) {
        const factor = factorOf(sum, unknown);
        const edge = (factor > 0n ? floorDivide : ceilDivide)(bound - total(sum, values), factor);
        if (factor > 0n && edge < high) high = edge;
        if (factor < 0n && edge > low) low = edge;
      }
      if (low > high) {
        // Only a fraction fits, so an earlier value has to move.
        const earlier = [...values].filter(([other]) => ranges.get(other));
        const moved = earlier.findLast(([other]) => bounds.some(({ sum }) => factorOf(sum, other))) ?? earlier.at(-1);
        if (!moved) return this.blameAll();
        const sum: Sum = [[moved[0], 1n]];
        const at = moved[1];
        const cases = [[atLeast(sum, at + 1n)], [atMost(sum, at - 1n)], [atLeast(sum, at), atMost(sum, at)]];
        return this.branch(system, cases);
      }
      const allowed = intersect(own, [low, high + 1n]);
      values.set(unknown, allowed.length > 0 ? this.pick(unknown, allowed) : low);
      ranges.set(unknown, low < high);
    }
    const missed = this.limits.find(({ sum, left }) => !has(left, total(sum, values)));
    if (!missed) return values;
    const { sum, left, why } = missed;
    const hole = rank(left, total(sum, values));
    return this.branch(system, [
      [atLeast(sum, left[hole] as bigint, why)],
      [atMost(sum, (left[hole - 1] as bigint) - 1n, why)],
    ]);
  }

  private blameAll(): bigint {
    return this.limits.reduce((blame, { why }) => blame | why, 0n);
  }

  private branch(system: readonly Inequality[], cases: readonly Inequality[][]): Values | bigint {
    if (++this.branches > MAX_BRANCHES) {
      this.gaveUp = true;
      return this.blameAll();
    }
    let blame = 0n;
    for (const extra of cases) {
      const result = this.descend([...system, ...extra]);
      if (typeof result !== "bigint") return result;
      blame |= result;
    }
    return blame;
  }

  /** The unknowns in the order of their removal, each with what bounds it in terms of the later ones. */
  private eliminate(system: readonly Inequality[]): { unknown: Unknown; bounds: Inequality[] }[] | bigint {
    const tightest = new Map<string, Inequality>();
    const keep = (one: Inequality): void => {
      this.budget.spend(stepsFor(one));
      const key = sumKey(one.sum);
      const known = tightest.get(key);
      if (!known || one.bound < known.bound) tightest.set(key, one);
    };
    system.forEach(keep);
    const stages = [];
    while (tightest.size > 0) {
      this.budget.spend(tightest.size);
      const unknown = easiest(tightest.values());
      const bounds: Inequality[] = [];
      tightest.forEach((one, key) => {
        if (factorOf(one.sum, unknown) === 0n) return;
        bounds.push(one);
        tightest.delete(key);
      });
      for (const upper of bounds) {
        const up = factorOf(upper.sum, unknown);
        if (up < 0n) continue;
        for (const lower of bounds) {
          const down = -factorOf(lower.sum, unknown);
          if (down < 0n) continue;
          const sum = addSums(addSums([], upper.sum, down), lower.sum, up);
          const bound = upper.bound * down + lower.bound * up;
          if (sum.length > 0) {
            const common = commonFactor(sum);
            keep(
              atMost(divideSum(sum, common), common === 1n ? bound : floorDivide(bound, common), upper.why | lower.why),
            );
          } else if (bound < 0n) return upper.why | lower.why;
        }
      }
      stages.push({ unknown, bounds });
    }
    return stages;
  }
}

/** Removing an unknown whose factors are all 1 loses no integer solution, and a rare one makes few new bounds. */
function easiest(system: Iterable<Inequality>): Unknown {
  const costs = new Map<Unknown, number>();
  for (const { sum } of system) {
    for (let at = 0; at < sum.length; at++) {
      const entry = sum[at] as Sum[number];
      const size = sum.length === 1 ? 0 : Math.abs(Number(entry[1]));
      costs.set(entry[0], (costs.get(entry[0]) ?? 0) + (size > 1 ? 64 * size : size));
    }
  }
  let best: Unknown | undefined;
  let least = Infinity;
  costs.forEach((cost, unknown) => {
    if (best && cost > least) return;
    best = unknown;
    least = cost;
  });
  return best as Unknown;
}
