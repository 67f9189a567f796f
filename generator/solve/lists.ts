import { BOOLEAN, isNumeric, type ListType, notNull, numberType, shapeOf, type Type } from "../ir/type.ts";
import { isZoned, ZONE, type ZonedType } from "../ir/zoned.ts";
import { WIDE_PLACES } from "../limits.ts";
import { FALSE, type Formula, TRUE, truth } from "./logic.ts";
import { type FlagSym, type ListSym, list, type RecordSym, type Sym, type Symbols, scalar } from "./symbols.ts";
import { constant, isConstant, minus, ONE, type Option, plus, type Term, termKey, ZERO } from "./term.ts";

/** Past this many items that may or may not be there, a list's length and order are not followed. */
const MAX_DOUBTFUL_ITEMS = 64;
const NUMBERS_FOLLOWED = 3;

/** The list, marked as open if it has too many items that may or may not be there. */
export function bounded(symbols: Symbols, of: ListSym): ListSym {
  if (of.items.filter(({ when }) => when !== TRUE).length <= MAX_DOUBTFUL_ITEMS) return of;
  return list([], TRUE, symbols.keyOf(of));
}

/** The index of each item, and then the length. */
export function positions({ logic }: Symbols, { items }: ListSym): Term[] {
  const result = [ZERO];
  for (const { when } of items) result.push(plus(result.at(-1) as Term, logic.either(when, ONE, ZERO)));
  return result;
}

/** `exact`, unless the list is open: then some value of the type that depends on the list and on `step` alone. */
export function unlessOpen(symbols: Symbols, of: ListSym, type: Type, step: () => string, exact: Sym): Sym {
  if (of.open === FALSE) return exact;
  return symbols.either(of.open.not, exact, symbols.unknown(type, step() + symbols.keyOf(of)));
}

export function sizeOf(symbols: Symbols, whole: ListSym, { maxItems }: ListType): Term {
  if (whole.size) return whole.size;
  const of = bounded(symbols, whole);
  const { logic } = symbols;
  const { source } = whole;
  if (source && !source.filtered) return source.size();
  const counted = positions(symbols, of).at(-1) as Term;
  if (of.open === FALSE) return counted;
  const any = symbols.termOf(symbols.unknown(numberType(0, maxItems), `size${symbols.keyOf(of)}`));
  // It has the items that are followed, and no more than the list that it was filtered from.
  const atLeast = logic.either(logic.atMost(counted, any), any, counted);
  const most = source?.size();
  return logic.either(of.open.not, counted, most ? logic.either(logic.atMost(atLeast, most), atLeast, most) : atLeast);
}

/** The integers from 0 up to `count`. A constant count is followed to its end, within the limit. */
export function upTo({ logic }: Symbols, count: Term): ListSym {
  const followed = isConstant(count) ? Math.min(Number(count.constant), MAX_DOUBTFUL_ITEMS) : NUMBERS_FOLLOWED;
  const items = Array.from({ length: followed }, (_, at) => ({
    when: logic.atMost(constant(at + 1), count),
    value: scalar(constant(at)),
  }));
  return { ...list(items, logic.atMost(count, constant(followed)).not, `upTo(${termKey(count)})`), size: count };
}

export function itemAt(symbols: Symbols, whole: ListSym, index: Term, type: Type): Sym {
  const { logic } = symbols;
  const of = bounded(symbols, whole);
  // An input's items have no holes between them, so each stands at its own index.
  const at = of.size ? of.items.map((_, place) => constant(place)) : positions(symbols, of);
  const options = of.items.map(({ when, value }, place) => ({
    when: logic.all([when, logic.equal(at[place] as Term, index)]),
    value,
  }));
  const elsewhere = logic.any(options.map(({ when }) => when)).not;
  const beyond = (): Sym => symbols.unknown(type, `at${termKey(index)}${symbols.keyOf(of)}`);
  if (of.size) return symbols.merge([...options, { when: elsewhere, value: beyond() }]);
  const found = symbols.merge([...options, { when: elsewhere, value: of.items.at(-1)?.value ?? beyond() }]);
  return unlessOpen(symbols, of, type, () => `at${termKey(index)}`, found);
}

/** Whether two values print the same. A key says how a value is held, and only its type says what that stands for. */
export function same(symbols: Symbols, a: Sym, b: Sym, types: readonly [Type, Type]): Formula {
  const { logic } = symbols;
  if (symbols.keyOf(a) === symbols.keyOf(b) && shapeOf(notNull(types[0])) === shapeOf(notNull(types[1]))) return TRUE;
  const bothThere = logic.all([a.isNull.not, b.isNull.not]);
  const alike = bothThere === FALSE ? FALSE : sameContent(symbols, a, b, types);
  return logic.any([logic.all([a.isNull, b.isNull]), logic.all([bothThere, alike])]);
}

function sameContent(symbols: Symbols, a: Sym, b: Sym, [typeA, typeB]: readonly [Type, Type]): Formula {
  const { logic } = symbols;
  const either = (): Formula => {
    const name = `same${symbols.keyOf(a)}${shapeOf(typeA)}${symbols.keyOf(b)}${shapeOf(typeB)}`;
    return (symbols.unknown(BOOLEAN, name) as FlagSym).holds;
  };
  if (a.kind === "flag" && b.kind === "flag") return logic.iff(a.holds, b.holds);
  if (a.kind === "scalar" && b.kind === "scalar") {
    if (isNumeric(typeA) && isNumeric(typeB)) {
      const [perA, perB] = [typeA, typeB].map((type) => 10n ** BigInt(type.kind === "wide" ? WIDE_PLACES : type.scale));
      return logic.equal(plus(plus(ZERO, a.term, perB), b.term, -(perA as bigint)), ZERO);
    }
    const comparable =
      typeA.kind === typeB.kind && (typeA.kind !== "temporal" || typeA.unit === (typeB as typeof typeA).unit);
    if (comparable) return logic.equal(minus(a.term, b.term), ZERO);
    // A time is printed as text, so the two may read the same.
    return isNumeric(typeA) || isNumeric(typeB) ? FALSE : either();
  }
  // A time is held as a record and printed as text, and two that are held differently may read the same.
  if (isZoned(typeA) || isZoned(typeB)) {
    if (shapeOf(notNull(typeA)) !== shapeOf(notNull(typeB))) return either();
    const [x, y] = [a, b].map((sym) => (sym as RecordSym).fields) as [Sym[], Sym[]];
    const { fields } = typeA as ZonedType;
    const held = logic.all(fields.map(({ type }, at) => same(symbols, x[at] as Sym, y[at] as Sym, [type, type])));
    const isNamed = logic.all([x, y].map((parts) => (parts[ZONE] as Sym).isNull)).not;
    return logic.any([held, logic.all([isNamed, either()])]);
  }
  if (a.kind === "record" && b.kind === "record" && typeA.kind === "record" && typeB.kind === "record") {
    const fields = typeA.fields.map((field, at) => {
      const other = typeB.fields.findIndex(({ name }) => name === field.name);
      const type = typeB.fields[other]?.type;
      return type ? same(symbols, a.fields[at] as Sym, b.fields[other] as Sym, [field.type, type]) : FALSE;
    });
    return logic.all([truth(typeA.fields.length === typeB.fields.length), ...fields]);
  }
  if (a.kind === "list" && b.kind === "list" && typeA.kind === "list" && typeB.kind === "list") {
    const [x, y] = [bounded(symbols, a), bounded(symbols, b)];
    const [atX, atY] = [positions(symbols, x), positions(symbols, y)];
    const agree = (one: Option<Sym>, other: Option<Sym>, i: number, j: number): Formula => {
      const facing = logic.all([one.when, other.when, logic.equal(atX[i] as Term, atY[j] as Term)]);
      return facing === FALSE
        ? TRUE
        : logic.any([facing.not, same(symbols, one.value, other.value, [typeA.item, typeB.item])]);
    };
    logic.budget.spend(x.items.length * y.items.length);
    const pairs = x.items.flatMap((one, i) => y.items.map((other, j) => agree(one, other, i, j)));
    const exact = logic.all([logic.equal(atX.at(-1) as Term, atY.at(-1) as Term), ...pairs]);
    const open = logic.any([x.open, y.open]);
    return open === FALSE ? exact : logic.any([logic.all([open.not, exact]), logic.all([open, either()])]);
  }
  return a.kind === "map" || b.kind === "map" ? either() : FALSE;
}
