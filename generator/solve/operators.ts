import { type Cuts, stretches } from "../cuts.ts";
import { compareText } from "../interpret/codec.ts";
import { divideHalfEven, floorDivide } from "../interpret/integers.ts";
import { operation } from "../interpret/ops.ts";
import type { Apply, Comparison, Expr } from "../ir/expr.ts";
import { BOOLEAN, isScalar, numberType, shapeOf, TEXT, type Type, type Value } from "../ir/type.ts";
import { isWideOp } from "../ir/wide.ts";
import type { Formula } from "./logic.ts";
import { type FlagSym, flag, type ListSym, type ScalarSym, type Sym, type Symbols, scalar } from "./symbols.ts";
import {
  constant,
  domainOf,
  highest,
  isConstant,
  lowest,
  minus,
  ONE,
  type Opaque,
  plus,
  type Term,
  termKey,
  times,
  ZERO,
} from "./term.ts";
import { domainKey, unknownTerm } from "./unknowns.ts";
import { WideSteps } from "./wide.ts";
import { steadyOffset } from "./zoned.ts";

/** An operand with at most this many values is split into cases, which makes any step on it exact. */
const FEW_VALUES = 32n;
/** Texts are ordered by this many leading bytes. */
const RANK_BYTES = 40;

/** What a step does may hang on its operands' scales and units. */
const nameOf = ({ op, args }: Apply<Expr>): string => `${op}<${args.map(({ type }) => shapeOf(type))}>`;

/** Arithmetic, text and comparison on symbolic scalars. What is not linear becomes an opaque unknown. */
export class Operators {
  private readonly symbols: Symbols;
  private readonly wide: WideSteps;

  constructor(symbols: Symbols) {
    this.symbols = symbols;
    this.wide = new WideSteps(symbols.logic, this);
  }

  apply(expr: Apply<Expr>, args: readonly Sym[]): Sym {
    const { symbols } = this;
    const terms = args.flatMap((arg) => (arg.kind === "scalar" ? [arg.term] : []));
    const onScalars = terms.length === args.length && !expr.args.some(({ type }) => type.nullable);
    if (!onScalars || expr.type.nullable || !isScalar(expr.type)) {
      if (onScalars && terms.every(isConstant)) return symbols.constant(this.compute(expr, terms), expr.type);
      return symbols.unknown(expr.type, `${nameOf(expr)}(${args.map((arg) => symbols.keyOf(arg))})`);
    }
    const term = this.step(expr, terms);
    return expr.type.kind === "boolean" ? flag(this.symbols.isOne(term)) : scalar(term);
  }

  /** Of a list that is not open. */
  join({ items }: ListSym, separator: Term): Term {
    const { symbols } = this;
    const redo = (terms: readonly Term[]): Term => {
      if (!terms.every(isConstant)) return this.opaque("join", TEXT, { operands: terms, free: 0, redo });
      const texts = items.flatMap((_, at) =>
        terms[2 * at + 1]?.constant ? [this.textOf(terms[2 * at + 2] as Term)] : [],
      );
      return symbols.text(texts.join(this.textOf(terms[0] as Term)));
    };
    const { logic } = symbols;
    const parts = items.flatMap(({ when, value }) => [
      logic.either(when, ONE, ZERO),
      logic.either(when, symbols.termOf(value), ZERO),
    ]);
    return redo([separator, ...parts]);
  }

  private compute(expr: Apply<Expr>, terms: readonly Term[]): Value {
    const values = terms.map((term, at) => {
      const kind = expr.args[at]?.type.kind;
      return kind === "text" ? this.textOf(term) : kind === "wide" ? term.constant : Number(term.constant);
    });
    return operation(expr.op, expr.type, (expr.args[0] as Expr).type)(values);
  }

  private textOf(term: Term): string {
    return this.symbols.texts[Number(term.constant)] ?? "";
  }

  private step(expr: Apply<Expr>, terms: readonly Term[]): Term {
    const { logic } = this.symbols;
    const [a = ZERO, b = ZERO, c = ZERO] = terms;
    if (isWideOp(expr.op)) return this.wide.step(expr.op, expr, terms);
    switch (expr.op) {
      case "add":
        return terms.reduce((total, term) => plus(total, term));
      case "subtract":
        return minus(a, b);
      case "negate":
        return times(a, -1n);
      case "abs":
        return logic.either(logic.atMost(ZERO, a), a, times(a, -1n));
      case "least":
        return logic.either(logic.atMost(a, b), a, b);
      case "greatest":
        return logic.either(logic.atMost(b, a), a, b);
      case "multiply":
        if (isConstant(a) || isConstant(b)) return product(a, b);
        break;
      case "floorDivide":
        if (isConstant(b)) return this.quotient(a, b.constant);
        break;
      case "modulo":
        if (isConstant(b)) return plus(a, this.quotient(a, b.constant), -b.constant);
        break;
      case "mulDiv":
        if (isConstant(c) && (isConstant(a) || isConstant(b))) return this.rounded(product(a, b), c.constant);
        break;
      default:
        if (terms.every(isConstant)) {
          // Only a step that is never reached gets a negative position.
          if (expr.op === "slice" && (b.constant < 0n || c.constant < 0n)) return ZERO;
          const value = this.compute(expr, terms) as string | number | boolean;
          return typeof value === "string" ? this.symbols.text(value) : constant(Math.trunc(Number(value)) || 0);
        }
    }
    const arithmetic = ["multiply", "floorDivide", "modulo", "mulDiv"].includes(expr.op);
    const free = !arithmetic ? 0 : expr.op === "mulDiv" && isConstant(a) ? 2 : 1;
    const name = arithmetic ? expr.op : nameOf(expr);
    const steady =
      expr.op === "zoneOffset"
        ? ([zone = ZERO, utc = ZERO]: readonly Term[]): Cuts<bigint> => steadyOffset(this.textOf(zone), utc.constant)
        : undefined;
    return this.opaque(name, expr.type, { operands: terms, free, steady, redo: (others) => this.step(expr, others) });
  }

  opaque(name: string, type: Type, opaque: Opaque): Term {
    const { logic } = this.symbols;
    const { operands, free, redo } = opaque;
    const counts = operands.map((term) => stretches(domainOf(term)).reduce((sum, [from, to]) => sum + to - from, 0n));
    const splittable = (at: number): boolean =>
      !isConstant(operands[at] as Term) && (counts[at] as bigint) <= FEW_VALUES;
    const at = operands.findLastIndex((_, index) => splittable(index));
    const operand = operands[at];
    if (operand && (free > 0 || counts.reduce((all, count) => all * count) <= FEW_VALUES)) {
      const values = stretches(domainOf(operand)).flatMap(([from, to]) =>
        Array.from({ length: Number(to - from) }, (_, step) => constant(from + BigInt(step))),
      );
      return logic.choose(
        values.map((value) => ({ when: logic.equal(operand, value), value: redo(operands.with(at, value)) })),
      );
    }
    const named = { ...opaque, name: `${name}/${operands.length}:${domainKey(type)}` };
    return unknownTerm(this.symbols, type, `${named.name}(${operands.map(termKey)})`, { opaque: named });
  }

  /** Rounded toward minus infinity. */
  quotient(term: Term, by: bigint): Term {
    if (by <= 0n) return by === 0n ? ZERO : this.quotient(times(term, -1n), -by);
    if (term.sum.every((entry) => entry[1] % by === 0n)) {
      return {
        sum: term.sum.map((entry) => [entry[0], entry[1] / by] as const),
        constant: floorDivide(term.constant, by),
      };
    }
    const { logic } = this.symbols;
    const domain = domainOf(term);
    return logic.unknown(`${termKey(term)}/${by}`, (self) => ({
      domain: [floorDivide(lowest(domain), by), floorDivide(highest(domain), by) + 1n],
      definition: () => logic.within(plus(term, self(), -by), [0n, by]),
      opaque: { operands: [term], free: 1, redo: ([other]) => this.quotient(other as Term, by) },
      liking: { near: floorDivide((term.sum[0]?.[0].liking?.near ?? 0n) * (term.sum[0]?.[1] ?? 0n), by), step: 1n },
    }));
  }

  /** Rounded half to even. */
  rounded(term: Term, by: bigint): Term {
    if (by <= 0n) return by === 0n ? ZERO : this.rounded(times(term, -1n), -by);
    const { logic } = this.symbols;
    if (term.sum.every((entry) => entry[1] % by === 0n) && term.constant % by === 0n) return this.quotient(term, by);
    if (isConstant(term)) return constant(divideHalfEven(term.constant, by));
    const domain = domainOf(term);
    return logic.unknown(`${termKey(term)}~${by}`, (self) => ({
      domain: [divideHalfEven(lowest(domain), by), divideHalfEven(highest(domain), by) + 1n],
      definition: () => {
        const error = times(plus(term, self(), -by), 2n);
        const even = logic.equal(self(), times(this.quotient(self(), 2n), 2n));
        return logic.all([logic.within(error, [-by, by + 1n]), logic.any([logic.within(error, [1n - by, by]), even])]);
      },
      opaque: { operands: [term], free: 1, redo: ([other]) => this.rounded(other as Term, by) },
    }));
  }

  compare(op: Comparison, left: Sym, right: Sym, type: Type): Formula {
    const { logic } = this.symbols;
    if (op === "!=") return this.compare("=", left, right, type).not;
    if (op === ">" || op === "<") return this.compare(op === ">" ? "<=" : ">=", left, right, type).not;
    if (left.kind === "flag") return logic.iff(left.holds, (right as FlagSym).holds);
    const a = ((op === ">=" ? right : left) as ScalarSym).term;
    const b = ((op === ">=" ? left : right) as ScalarSym).term;
    if (op === "=") return logic.equal(a, b);
    if (type.kind !== "text") return logic.atMost(a, b);
    // One order of the operands serves both ways round, so that exactly one of <, = and > holds.
    const forward = isConstant(b) || (!isConstant(a) && termKey(a) < termKey(b));
    return logic.any([logic.equal(a, b), forward ? this.before(a, b) : this.before(b, a).not]);
  }

  private before(a: Term, b: Term): Formula {
    const { logic } = this.symbols;
    if (isConstant(b) && Buffer.byteLength(this.textOf(b)) <= RANK_BYTES) {
      return logic.atMost(this.rank(b), this.rank(a)).not;
    }
    const redo = (terms: readonly Term[]): Term => {
      if (!terms.every(isConstant)) return this.opaque("before", BOOLEAN, { operands: terms, free: 0, redo });
      const [x, y] = terms.map((term) => this.textOf(term)) as [string, string];
      return compareText(x, y) < 0 ? ONE : ZERO;
    };
    return this.symbols.isOne(redo([a, b]));
  }

  /** A number that orders a text exactly against any short one. */
  private rank(text: Term): Term {
    if (isConstant(text)) {
      const bytes = Buffer.from(this.textOf(text));
      let rank = 0n;
      for (let at = 0; at < RANK_BYTES; at++) rank = rank * 257n + BigInt((bytes[at] ?? -1) + 1);
      return constant(rank * 2n + (bytes.length > RANK_BYTES ? 1n : 0n));
    }
    const redo = ([other]: readonly Term[]): Term => this.rank(other as Term);
    return this.opaque("rank", numberType(0, 2 ** (9 * RANK_BYTES)), { operands: [text], free: 0, redo });
  }
}

const product = (a: Term, b: Term): Term => (isConstant(a) ? times(b, a.constant) : times(a, b.constant));
