import { type Cuts, subtract, uniteAll } from "../cuts.ts";
import type { ValueSet } from "../ir/policy.ts";
import type { Type, Value } from "../ir/type.ts";
import { FALSE, type Formula, type Logic, TRUE, truth } from "./logic.ts";
import { rangeCuts } from "./plain.ts";
import { constant, ONE, type Option, type Term, termKey, type Unknown, ZERO } from "./term.ts";
import { ANY_TEXT, domainKey, invent, type Place } from "./unknowns.ts";

/** A value in terms of unknowns. Where `isNull` holds, the rest means nothing. */
export type Sym = ScalarSym | FlagSym | RecordSym | ListSym | MapSym;

/** A number, a time, or the code of a text. */
export interface ScalarSym {
  readonly kind: "scalar";
  readonly isNull: Formula;
  readonly term: Term;
}

export interface FlagSym {
  readonly kind: "flag";
  readonly isNull: Formula;
  readonly holds: Formula;
}

export interface RecordSym {
  readonly kind: "record";
  readonly isNull: Formula;
  readonly fields: readonly Sym[];
}

/** The items whose `when` holds. Where `open` holds the list is too long to follow, and only `origin` identifies it. */
export interface ListSym {
  readonly kind: "list";
  readonly isNull: Formula;
  readonly items: readonly Option<Sym>[];
  readonly open: Formula;
  readonly origin: string;
  /** Its length, if that is known even where it is open, and each item stands at its own index. */
  readonly size?: Term;
  /** The length of the list whose items it was made from, one for one unless it is `filtered`. */
  readonly source?: { size(): Term; readonly filtered: boolean };
}

export interface MapSym {
  readonly kind: "map";
  readonly isNull: Formula;
  readonly origin: string;
  /** Of an input: the entries that the policy has asked for so far. */
  readonly asked: readonly { readonly key: Term; readonly value: Sym }[];
  lookup(key: Term): Sym;
}

export const scalar = (term: Term): ScalarSym => ({ kind: "scalar", isNull: FALSE, term });
export const flag = (holds: Formula): FlagSym => ({ kind: "flag", isNull: FALSE, holds });
export const record = (fields: readonly Sym[]): RecordSym => ({ kind: "record", isNull: FALSE, fields });

export function list(items: readonly Option<Sym>[], open = FALSE, origin = ""): ListSym {
  return { kind: "list", isNull: FALSE, items, open, origin };
}

const YES: Cuts<bigint> = [1n, 2n];

/** Makes, merges and identifies symbolic values. */
export class Symbols {
  readonly logic: Logic;
  /** By code. */
  readonly texts: string[] = [""];
  readonly codes = new Map<string, Term>([["", ZERO]]);
  /** For each list among the inputs, that it is too long to follow. */
  readonly longLists: Formula[] = [];
  /** The inputs that are wide numbers, with their places. */
  readonly wideInputs = new Map<Unknown, number>();
  /** Texts that the calls so far say are worth trying as inputs. */
  readonly samples = new Set<string>();
  /** Texts that were made up to keep to a schema's rules, and that the policy does not mention. */
  readonly invented = new Set<string>();
  private readonly spares: bigint[] = [];
  private readonly unknowns = new Map<string, Sym>();
  private readonly keys = new Map<Sym, string>();
  private readonly shortKeys = new Map<string, string>();

  constructor(logic: Logic) {
    this.logic = logic;
  }

  text(text: string): Term {
    let code = this.codes.get(text);
    if (!code) {
      code = constant(this.texts.push(text) - 1);
      this.codes.set(text, code);
    }
    return code;
  }

  /** The code of the `index`th text that the policy does not mention. */
  spareText(index: number): bigint {
    for (let n = 1; this.spares.length <= index; n++) {
      const text = n === 1 ? "example" : `example${n}`;
      if (!this.codes.has(text)) this.spares.push(this.text(text).constant);
    }
    return this.spares[index] as bigint;
  }

  textCuts(texts: readonly string[]): Cuts<bigint> {
    return uniteAll(texts.map((text) => this.text(text).constant).map((code) => [code, code + 1n]));
  }

  /** A short name for a long key. */
  shorten(key: string): string {
    let short = this.shortKeys.get(key);
    if (!short) {
      short = `#${this.shortKeys.size}`;
      this.shortKeys.set(key, short);
    }
    return short;
  }

  /** Values with equal keys are held alike: as the same integers, in the same places. */
  keyOf(sym: Sym): string {
    let key = this.keys.get(sym);
    if (key === undefined) {
      key = this.shorten(`${sym.isNull.id}${this.spell(sym)}`);
      this.keys.set(sym, key);
    }
    return key;
  }

  private spell(sym: Sym): string {
    switch (sym.kind) {
      case "scalar":
        return `=${termKey(sym.term)}`;
      case "flag":
        return `?${sym.holds.id}`;
      case "record":
        return `{${sym.fields.map((field) => this.keyOf(field)).join("")}`;
      case "list":
        return `[${sym.open.id}:${sym.origin}:${sym.items.map(({ when, value }) => when.id + this.keyOf(value)).join()}`;
      case "map":
        return `<${sym.origin}`;
    }
  }

  constant(value: Value, type: Type): Sym {
    const isNull = truth(value === null);
    switch (type.kind) {
      case "boolean":
        return { kind: "flag", isNull, holds: truth(value === true) };
      case "text":
        return { kind: "scalar", isNull, term: this.text((value ?? "") as string) };
      case "record": {
        const fields = type.fields.map((field, at) =>
          this.constant((value as Value[] | null)?.[at] ?? null, field.type),
        );
        return { kind: "record", isNull, fields };
      }
      case "list": {
        const items = ((value ?? []) as Value[]).map((item) => ({ when: TRUE, value: this.constant(item, type.item) }));
        return { ...list(items), isNull };
      }
      case "map": {
        const entries = [...((value ?? []) as ReadonlyMap<string, Value>)].map(([key, item]) => ({
          key: this.text(key),
          value: this.constant(item, type.item),
        }));
        const origin = this.shorten(`map${entries.map(({ key, value }) => termKey(key) + this.keyOf(value))}`);
        const lookup = (wanted: Term): Sym => {
          const options = entries.map(({ key, value }) => ({ when: this.logic.equal(wanted, key), value }));
          const none = this.logic.any(options.map(({ when }) => when)).not;
          return this.merge([...options, { when: none, value: this.constant(null, type.item) }]);
        };
        return { kind: "map", isNull, origin, asked: entries, lookup };
      }
      default:
        return { kind: "scalar", isNull, term: constant((value ?? 0) as number) };
    }
  }

  /** Any value of a type. With `place` it is an input, or a part of one. */
  unknown(type: Type, name: string, place?: Place, depth = 0): Sym {
    const key = this.shorten(`${name}:${domainKey(type)}`);
    let sym = this.unknowns.get(key);
    if (!sym) {
      sym = invent(this, type, key, place, depth);
      this.unknowns.set(key, sym);
    }
    return sym;
  }

  input(type: Type, name: string): Sym {
    return this.unknown(type, `input ${name}`, { path: name, present: TRUE });
  }

  isOne(term: Term): Formula {
    return this.logic.within(term, YES);
  }

  /** A scalar or a boolean as an integer. */
  termOf(sym: Sym): Term {
    return sym.kind === "flag" ? this.logic.either(sym.holds, ONE, ZERO) : (sym as ScalarSym).term;
  }

  member(sym: Sym, set: ValueSet): Formula {
    let inside: Formula;
    if (set.kind === "texts") {
      const cuts = this.textCuts(set.texts);
      inside = this.logic.within((sym as ScalarSym).term, set.except ? subtract(ANY_TEXT, cuts) : cuts);
    } else if (sym.kind === "scalar") inside = this.logic.within(sym.term, rangeCuts(set.ranges));
    else {
      const [range, second] = set.ranges;
      const some = range && !second && range[0] === range[1] && sym.kind === "flag";
      inside = some ? (range[0] === 1 ? sym.holds : sym.holds.not) : truth(range !== undefined);
    }
    return set.withNull ? this.logic.any([inside, sym.isNull]) : this.logic.all([sym.isNull.not, inside]);
  }

  either(when: Formula, yes: Sym, no: Sym): Sym {
    return this.merge([
      { when, value: yes },
      { when: when.not, value: no },
    ]);
  }

  /** The value of the option that holds. */
  merge(all: readonly Option<Sym>[]): Sym {
    const options = all.filter(({ when }) => when !== FALSE);
    const sure = options.find(({ when }) => when === TRUE);
    const model = options.find(({ value }) => value.isNull !== TRUE)?.value;
    if (sure || !model || options.every(({ value }) => value === model))
      return (sure ?? options[0] ?? all[0])?.value as Sym;
    const { logic } = this;
    logic.budget.spend(options.length);
    const isNull = logic.pick(options.map(({ when, value }) => ({ when, value: value.isNull })));
    // What a null holds is never looked at, so it borrows from a value that is there anyway.
    const each = <S extends Sym, T>(part: (value: S) => T): Option<T>[] =>
      options.map(({ when, value }) => ({ when, value: part((value.isNull === TRUE ? model : value) as S) }));
    if (options.every(({ value }) => value === model || value.isNull === TRUE)) return { ...model, isNull };
    const origin = (): string => this.shorten(`either${options.map(({ when, value }) => when.id + this.keyOf(value))}`);
    switch (model.kind) {
      case "scalar":
        return { kind: "scalar", isNull, term: logic.choose(each((value: ScalarSym) => value.term)) };
      case "flag":
        return { kind: "flag", isNull, holds: logic.pick(each((value: FlagSym) => value.holds)) };
      case "record":
        return {
          kind: "record",
          isNull,
          fields: model.fields.map((_, at) => this.merge(each((value: RecordSym) => value.fields[at] as Sym))),
        };
      case "list": {
        const items = each((value: ListSym) => value.items).flatMap(({ when, value }) =>
          value.map((item) => ({ when: logic.all([when, item.when]), value: item.value })),
        );
        const open = logic.pick(each((value: ListSym) => value.open));
        return { kind: "list", isNull, items, open, origin: open === FALSE ? "" : origin() };
      }
      case "map": {
        const lookup = (key: Term): Sym => this.merge(each((value: MapSym) => value.lookup(key)));
        return { kind: "map", isNull, origin: origin(), asked: [], lookup };
      }
    }
  }
}
