import { tenTo } from "../interpret/integers.ts";
import {
  applyWide,
  doubleOf,
  MAX_COUNT,
  nearestWide,
  WIDE_MAX,
  WIDE_ONE,
  wideEnds,
  wideOf,
  wideStep,
} from "../interpret/wide.ts";
import type { Apply, Expr } from "../ir/expr.ts";
import type { Type, WideType } from "../ir/type.ts";
import { type WideOp, wideParts } from "../ir/wide.ts";
import { WIDE_DIGITS, WIDE_PLACES } from "../limits.ts";
import type { Formula, Logic } from "./logic.ts";
import {
  constant,
  domainOf,
  highest,
  isConstant,
  lowest,
  magnitude,
  minus,
  type Opaque,
  plus,
  soleUnknown,
  type Term,
  termKey,
  times,
  type Unknown,
  ZERO,
} from "./term.ts";

// A wide number is a term that counts 10^-WIDE_PLACES. An unknown one counts its type's last place, times that place.

/** The domain and the liking of an unknown of this type. An input is also a double. */
export function wideUnknown(type: WideType, isInput: boolean): Pick<Unknown, "domain" | "liking"> {
  const limit = isInput ? Number.MAX_VALUE : Infinity;
  const ends = wideEnds({ ...type, min: Math.max(type.min, -limit), max: Math.min(type.max, limit) });
  const [low, high] = ends.map((end) => end / wideStep(type.scale)) as [bigint, bigint];
  return { domain: [low, high + 1n], liking: { near: 0n, step: tenTo(type.scale) } };
}

/** The nearest value that an input can have. */
export const asInput = (value: bigint): bigint => wideOf(doubleOf(value));

/** What the steps on integers offer. */
export interface IntegerSteps {
  /** Rounded toward minus infinity, and half to even. */
  quotient(term: Term, by: bigint): Term;
  rounded(term: Term, by: bigint): Term;
  opaque(name: string, type: Type, opaque: Opaque): Term;
}

const scaleOf = ({ type }: Expr): number => (type.kind === "wide" ? type.scale : WIDE_PLACES);

/** Steps on wide numbers: exact where they are linear and need no rounding, and bounded where they are just linear. */
export class WideSteps {
  private readonly logic: Logic;
  private readonly integers: IntegerSteps;

  constructor(logic: Logic, integers: IntegerSteps) {
    this.logic = logic;
    this.integers = integers;
  }

  step(op: WideOp, expr: Apply<Expr>, terms: readonly Term[]): Term {
    const { logic, integers } = this;
    const [a = ZERO, b = ZERO] = terms;
    const scales = expr.args.map(scaleOf) as [number, number];
    if (terms.every(isConstant)) {
      const args = terms.map((term, at) =>
        expr.args[at]?.type.kind === "wide" ? term.constant : Number(term.constant),
      );
      return constant(applyWide(op, args) as bigint | number);
    }
    const place = (): bigint => wideStep(Number(b.constant));
    switch (op) {
      case "widen":
        return times(a, place());
      case "narrow": {
        const isExact = scales[0] <= b.constant;
        const count = isExact
          ? times(this.counted(a, scales[0]), tenTo(Number(b.constant) - scales[0]))
          : minus(integers.quotient(a, 2n * place()), integers.quotient(times(a, -1n), 2n * place()));
        const [floor, limit] = [constant(-MAX_COUNT), constant(MAX_COUNT)];
        return logic.either(logic.atMost(count, limit), logic.either(logic.atMost(floor, count), count, floor), limit);
      }
      case "wideFloor":
        return times(integers.quotient(a, place()), place());
      case "wideRound":
        return times(integers.rounded(a, place()), place());
      case "wideAdd":
      case "wideSubtract": {
        const [x, y] = [this.onGrid(a, scales[0]), times(this.onGrid(b, scales[1]), op === "wideAdd" ? 1n : -1n)];
        if (isConstant(x) && x.constant === 0n) return y;
        return this.nearest(plus(x, y), 1n, [x, y]);
      }
      case "wideMultiply": {
        if (!isConstant(a) && !isConstant(b)) break;
        const product = isConstant(a)
          ? times(this.onGrid(b, scales[1]), a.constant)
          : times(this.onGrid(a, scales[0]), b.constant);
        return this.nearest(product, WIDE_ONE);
      }
      case "wideDivide":
        if (!isConstant(b)) break;
        if (b.constant === 0n) return ZERO;
        return this.nearest(
          times(this.onGrid(a, scales[0]), b.constant < 0n ? -WIDE_ONE : WIDE_ONE),
          magnitude(b.constant),
        );
      case "wideModulo": {
        if (!isConstant(b)) break;
        const x = this.onGrid(a, scales[0]);
        return this.nearest(plus(x, integers.quotient(x, b.constant), -b.constant), 1n);
      }
    }
    return this.opaque(op, expr, terms);
  }

  /** A value of a type with so many places, as a count of the last. */
  private counted(term: Term, scale: number): Term {
    const options = scale < WIDE_PLACES && soleUnknown(term)?.options;
    if (!options) return this.integers.quotient(term, wideStep(scale));
    return this.logic.choose(options.map(({ when, value }) => ({ when, value: this.counted(value, scale) })));
  }

  /** The same value, as a term whose factors show its places. */
  private onGrid(term: Term, scale: number): Term {
    return times(this.counted(term, scale), wideStep(scale));
  }

  private opaque(op: WideOp, expr: Apply<Expr>, terms: readonly Term[]): Term {
    const scales = expr.args.map(scaleOf);
    const place = wideStep(scaleOf(expr));
    const redo = (counts: readonly Term[]): Term => {
      const values = counts.map((count, at) => times(count, wideStep(scales[at] as number)));
      return this.integers.quotient(this.step(op, expr, values), place);
    };
    const operands = terms.map((term, at) => this.counted(term, scales[at] as number));
    const free = op === "widePower" || op === "wideRoot" ? 0 : 1;
    return times(this.integers.opaque(`${op}${scales}`, expr.type, { operands, free, redo }), place);
  }

  /**
   * `count / divisor`, rounded to a wide number. `parts` are the wide numbers of which
   * it is the sum. All of this holds where the step is never reached too, so it cannot rely on the step's type.
   */
  private nearest(count: Term, divisor: bigint, parts: readonly Term[] = []): Term {
    if (isConstant(count)) return constant(nearestWide(count.constant, divisor));
    const { logic } = this;
    const factors = [count.constant, ...count.sum.map(([, factor]) => factor)].filter((factor) => factor !== 0n);
    const isOnGrid = factors.every((factor) => factor % divisor === 0n);
    if (isOnGrid && divisor > 1n) return this.nearest(this.integers.quotient(count, divisor), 1n);
    const scale = isOnGrid ? Math.max(...factors.map((factor) => -wideParts(factor).exponent)) : WIDE_PLACES;
    const place = wideStep(scale);
    const exactBelow = isOnGrid ? place * tenTo(WIDE_DIGITS) : 0n;
    const domain = domainOf(count);
    if (lowest(domain) > -exactBelow && highest(domain) < exactBelow) return count;
    const redo = ([other]: readonly Term[]): Term => constant(nearestWide((other as Term).constant, divisor) / place);
    // Rounding never passes a number that can be held.
    const keepsOrder = (result: Term, held: Term): Formula =>
      logic.all([
        logic.any([logic.atMost(times(held, divisor), count).not, logic.atMost(held, result)]),
        logic.any([logic.atMost(count, times(held, divisor)).not, logic.atMost(result, held)]),
      ]);
    const around = (self: Term, result: bigint): Formula => keepsOrder(times(self, place), constant(result * place));
    const definition = (result: Term): Formula => {
      const error = times(minus(times(result, divisor), count), 2n * tenTo(WIDE_DIGITS - 1));
      const isNear = (sign: bigint): Formula => {
        const slack = plus(constant(divisor * tenTo(WIDE_DIGITS - 1)), count, sign);
        const isTooLarge = logic.atMost(constant(WIDE_MAX * divisor), times(count, sign));
        return logic.all([
          logic.atMost(constant(exactBelow), times(count, sign)),
          logic.atMost(ZERO, times(result, sign)),
          logic.atMost(times(error, sign), slack),
          logic.any([
            logic.atMost(times(error, -sign), slack),
            logic.all([isTooLarge, logic.equal(result, constant(sign * WIDE_MAX))]),
          ]),
        ]);
      };
      const isExact = logic.all([logic.within(count, [1n - exactBelow, exactBelow]), logic.equal(result, count)]);
      return logic.any([
        ...(isOnGrid ? [isExact] : []),
        logic.all([logic.any([1n, -1n].map(isNear)), ...parts.map((part) => keepsOrder(result, part))]),
      ]);
    };
    const name = `nearest${scale}/${divisor}`;
    const unknown = logic.unknown(`${name}(${termKey(count)})`, (self) => ({
      domain: [nearestWide(lowest(domain), divisor) / place, nearestWide(highest(domain), divisor) / place + 1n],
      definition: () => definition(times(self(), place)),
      opaque: { name, operands: [count], free: 0, redo, around },
      liking: { near: 0n, step: WIDE_ONE / place || 1n },
    }));
    return times(unknown, place);
  }
}
