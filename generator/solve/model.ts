import { has } from "../cuts.ts";
import type { TextType, Type, Value } from "../ir/type.ts";
import { isZoned } from "../ir/zoned.ts";
import { conform, freshText } from "./conform.ts";
import type { Picker, Values } from "./linear.ts";
import type { Form, Formula } from "./logic.ts";
import { nearest } from "./plain.ts";
import type { ListSym, MapSym, RecordSym, Sym, Symbols } from "./symbols.ts";
import { constant, highest, lowest, type Sum, type Term, type Unknown } from "./term.ts";
import { ANY_TEXT, UNMENTIONED } from "./unknowns.ts";
import { asInput } from "./wide.ts";
import { withinCalendar } from "./zoned.ts";

const GOLDEN = 0.6180339887498949;
const FURTHEST = 2n ** 55n;
const PARTS = 1_000_000;
const FEW_ITEMS = 8;

/** Try 0 picks plain values. Later tries spread over each range, with small values as likely as large ones. */
export function picker(attempt: number): Picker {
  return (unknown, from) => {
    if (unknown.domain === ANY_TEXT && !(unknown.liking && attempt === 0 && has(from, unknown.liking.near)))
      return nearest(from, UNMENTIONED + BigInt(unknown.id), 1n);
    const { near, step } = unknown.liking ?? { near: 0n, step: 1n };
    if (attempt === 0) return nearest(from, near, step);
    const share = ((unknown.id * Math.SQRT2 + 0.5) * attempt * GOLDEN) % 1;
    const whole = highest(from) - lowest(from) + 1n;
    // Of a wide number's range, only the part around the plain value is of use.
    const width = whole / step > FURTHEST ? FURTHEST * step : whole;
    const start = width === whole ? lowest(from) : nearest(from, near, step) - width / 2n;
    // A long list is slow to run, and seldom shows what a short one does not.
    if (unknown.input?.isCount) return nearest(from, lowest(from) + BigInt(Math.floor(share * FEW_ITEMS)), 1n);
    if (attempt % 2) return nearest(from, start + (width * BigInt(Math.floor(share * PARTS))) / BigInt(PARTS), step);
    return nearest(
      from,
      nearest(from, near, step) + step * BigInt(Math.floor(Number(width / step + 1n) ** share)),
      step,
    );
  };
}

/** What every term and formula really comes to, given the inputs that a search chose. */
export class Model {
  private readonly symbols: Symbols;
  private readonly chosen: Values;
  private readonly pick: Picker;
  private readonly values: Values = new Map();
  private readonly truths = new Map<Formula, boolean>();
  private readonly spares = new Map<bigint, bigint>();

  constructor(symbols: Symbols, chosen: Values, pick: Picker) {
    this.symbols = symbols;
    this.chosen = chosen;
    this.pick = pick;
  }

  /** The same, with one input changed. */
  with(unknown: Unknown, value: bigint): Model {
    const model = new Model(this.symbols, new Map(this.chosen).set(unknown, value), this.pick);
    for (const [code, spare] of this.spares) model.spares.set(code, spare);
    return model;
  }

  valueOf(unknown: Unknown): bigint {
    let value = this.values.get(unknown);
    if (value === undefined) {
      value = this.workOut(unknown);
      this.values.set(unknown, value);
    }
    return value;
  }

  private workOut(unknown: Unknown): bigint {
    const { options, opaque, input } = unknown;
    if (options) return this.term((options.find(({ when }) => this.holds(when)) ?? options[0])?.value as Term);
    if (opaque) return opaque.redo(opaque.operands.map((operand) => constant(this.term(operand)))).constant;
    const value = this.chosen.get(unknown) ?? this.pick(unknown, unknown.domain);
    if (input?.type.kind !== "text" || input.nullFlag || value < this.symbols.texts.length) return value;
    const spare = this.spares.get(value) ?? this.spareFor(input.type);
    this.spares.set(value, spare);
    return spare;
  }

  private spareFor({ rules }: TextType): bigint {
    const { symbols, spares } = this;
    const taken = new Set(spares.values());
    const isTaken = (text: string): boolean => {
      const code = symbols.codes.get(text)?.constant;
      return code !== undefined && (taken.has(code) || !symbols.invented.has(text));
    };
    const text = rules && freshText(rules, isTaken, symbols.texts.length);
    if (text === undefined) return symbols.spareText(spares.size);
    symbols.invented.add(text);
    return symbols.text(text).constant;
  }

  sum(sum: Sum): bigint {
    let total = 0n;
    for (const entry of sum) total += entry[1] * this.valueOf(entry[0]);
    return total;
  }

  term(term: Term): bigint {
    return this.sum(term.sum) + term.constant;
  }

  holds(formula: Formula): boolean {
    if (formula.kind === "atom") return has(formula.set, this.sum((formula.form as Form).sum));
    let truth = this.truths.get(formula);
    if (truth === undefined) {
      const part = (arg: Formula): boolean => this.holds(arg);
      if (formula.kind === "later") truth = part(formula.expand());
      else truth = formula.kind === "all" ? formula.args.every(part) : formula.args.some(part);
      this.truths.set(formula, truth);
    }
    return truth;
  }

  text(term: Term): string {
    return this.symbols.texts[Number(this.term(term))] ?? "";
  }

  /** The value of an input. */
  read(sym: Sym, type: Type): Value {
    return conform(type, this.chosenValue(sym, type));
  }

  private chosenValue(sym: Sym, type: Type): Value {
    if (this.holds(sym.isNull)) return null;
    if (sym.kind === "flag") return this.holds(sym.holds);
    if (sym.kind === "scalar" && type.kind === "wide") return asInput(this.term(sym.term));
    if (sym.kind === "scalar") return type.kind === "text" ? this.text(sym.term) : Number(this.term(sym.term));
    if (type.kind === "record") {
      const fields = type.fields.map((field, at) => this.read((sym as RecordSym).fields[at] as Sym, field.type));
      return isZoned(type) ? withinCalendar(type, fields) : fields;
    }
    if (type.kind === "list") {
      const { items, size } = sym as ListSym;
      const values = items.filter(({ when }) => this.holds(when)).map(({ value }) => this.read(value, type.item));
      if (size) this.symbols.logic.budget.spend(Number(this.term(size)));
      return Array.from(
        { length: size ? Number(this.term(size)) : values.length },
        (_, at) => values[Math.min(at, values.length - 1)] as Value,
      );
    }
    const entries = new Map<string, Value>();
    for (const { key, value } of (sym as MapSym).asked) {
      const item = this.read(value, (type as Extract<Type, { kind: "map" }>).item);
      if (item !== null) entries.set(this.text(key), item);
    }
    return entries;
  }
}
