import {
  and,
  type Binding,
  choose,
  compare,
  hold,
  integer,
  isNull,
  literal,
  not,
  op,
  or,
  read,
  share,
  TRUE,
  text,
  unwrap,
} from "../compose/build.ts";
import type { Expr } from "../ir/expr.ts";
import type { Column, ValueSet } from "../ir/policy.ts";
import { isOrdered, numberType, orNull, type Value } from "../ir/type.ts";
import { mergeRanges, type Range } from "../ir/value-set.ts";

/** Up to this many texts, testing each is quicker than looking one up. */
export const FEW_TEXTS = 6;

/** A column's values as a line of integers, on which a tree can cut. */
export interface Axis {
  readonly whole: Range;
  /** The value's position, if it is worked out as a number. */
  readonly key?: Expr;
  rangesOf(set: ValueSet): readonly Range[];
  /** Whether the value is in `ranges`, given that it is in `known`, which holds them. */
  test(ranges: readonly Range[], known: Range): Expr;
}

/** Whether `key` is in `ranges`, given that it is in `known`, which holds them. */
export function rangesTest(key: Expr, ranges: readonly Range[], known: Range): Expr {
  const at = (value: number): Expr => literal(value, key.type);
  const within = ([low, high]: Range): Expr => {
    if (low === high && low > known[0] && high < known[1]) return compare("=", key, at(low));
    return and([
      low > known[0] ? compare(">=", key, at(low)) : TRUE,
      high < known[1] ? compare("<", key, at(high + 1)) : TRUE,
    ]);
  };
  return or(ranges.map(within));
}

export const namedTexts = (sets: readonly ValueSet[]): string[] => [
  ...new Set(sets.flatMap((set) => (set.kind === "texts" ? set.texts : []))),
];

/** The positions of a set's texts, on a line that ends at `last`. */
export function textRanges(set: ValueSet, places: ReadonlyMap<string, number>, last: number): Range[] {
  if (set.kind !== "texts") return [];
  const own = new Set(set.texts.map((one) => places.get(one) as number));
  const all = set.except ? Array.from({ length: last + 1 }, (_, at) => at).filter((at) => !own.has(at)) : [...own];
  return mergeRanges(all.map((at) => [at, at]));
}

/** Each value is tested by itself, on whichever side has fewer. */
function listed(tests: readonly Expr[], rangesOf: Axis["rangesOf"]): Axis {
  const test = (ranges: readonly Range[], [low, high]: Range): Expr => {
    const inside: Expr[] = [];
    const outside: Expr[] = [];
    for (let at = low; at <= high; at++)
      (ranges.some((range) => range[0] <= at && at <= range[1]) ? inside : outside).push(tests[at] as Expr);
    return inside.length <= outside.length ? or(inside) : not(or(outside));
  };
  return { whole: [0, tests.length - 1], rangesOf, test };
}

/** Null sits just below the lowest value. `bindings` gets what works out the position. */
export function axisOf({ variable }: Column, sets: readonly ValueSet[], bindings: Binding[]): Axis {
  const { type, name: label } = variable;
  const value = read(variable);
  const withNull =
    (low: number, ranges: (set: ValueSet) => readonly Range[]): Axis["rangesOf"] =>
    (set) =>
      set.withNull ? mergeRanges([[low - 1, low - 1], ...ranges(set)]) : ranges(set);
  const position = (low: number, high: number, present: Expr, ranges: (set: ValueSet) => readonly Range[]): Axis => {
    const whole: Range = [type.nullable ? low - 1 : low, high];
    const keyType = isOrdered(present.type) ? { ...present.type, min: whole[0] } : present.type;
    const key = hold(bindings, choose(isNull(value), literal(low - 1, keyType), present, keyType), `${label} key`);
    return { whole, key, rangesOf: withNull(low, ranges), test: (within, known) => rangesTest(key, within, known) };
  };
  const ownRanges = (set: ValueSet): readonly Range[] => (set.kind === "ranges" ? set.ranges : []);
  if (isOrdered(type)) return position(type.min, type.max, unwrap(value), ownRanges);
  if (type.kind !== "text") {
    if (!type.nullable) return listed([not(value), value], ownRanges);
    return position(0, 1, choose(unwrap(value), integer(1), integer(0), numberType(0, 1)), ownRanges);
  }

  // Texts that no cell names all behave alike, and share the last position.
  const named = namedTexts(sets);
  const last = named.length === type.values?.length ? named.length - 1 : named.length;
  const places = new Map(named.map((one, at) => [one, at]));
  const rangesOf = (set: ValueSet): Range[] => textRanges(set, places, last);
  const is = (one: string): Expr => compare("=", unwrap(value), text(one));
  const keyType = numberType(0, last);
  if (named.length > FEW_TEXTS) {
    const table = literal(places as ReadonlyMap<string, Value>, {
      kind: "map",
      nullable: false,
      item: keyType,
      maxItems: places.size,
    });
    const found = op("lookup", orNull(keyType), { ...table, name: `${label} positions` }, unwrap(value));
    const present =
      last < named.length
        ? unwrap(found)
        : share(found, "position", (at) => choose(isNull(at), integer(last), unwrap(at), keyType));
    return position(0, last, present, rangesOf);
  }
  if (!type.nullable && last < named.length) return listed(named.map(is), rangesOf);
  const chain = named
    .slice(0, last)
    .reduceRight((rest, one, at) => choose(is(one), integer(at), rest, keyType), integer(last) as Expr);
  return position(0, last, chain, rangesOf);
}
