import { retype } from "../compose/build.ts";
import { knownNotNull } from "../compose/nulls.ts";
import type { Expr } from "../ir/expr.ts";
import { ANY_WIDE, hasRange, notNull, shapeOf, type Type } from "../ir/type.ts";

/** Narrower types that hold in some branch, by the source text of the expression that they describe. */
export type Facts = ReadonlyMap<string, Type>;

export const NO_FACTS: Facts = new Map();

/** Facts that are worked out when they are first asked for. Most cells of a table never are. */
export type LazyFacts = () => Facts;

export const noFacts: LazyFacts = () => NO_FACTS;

export function lazyFacts(work: LazyFacts): LazyFacts {
  let facts: Facts | undefined;
  return () => {
    facts ??= work();
    return facts;
  };
}

/** One expression may be a scaled integer where its operands are narrowed, and wide elsewhere. */
const isHeldAlike = (a: Type, b: Type): boolean => shapeOf(notNull(a)) === shapeOf(notNull(b));

/** What two types of one expression have in common. If that is nothing, the branch is dead and `a` will do. */
export function meet(a: Type, b: Type): Type {
  const nullable = a.nullable && b.nullable;
  if (hasRange(a) && hasRange(b) && isHeldAlike(a, b)) {
    const [min, max] = [Math.max(a.min, b.min), Math.min(a.max, b.max)];
    if (min <= max && (min > a.min || max < a.max)) {
      const values = a.kind === "number" ? a.values?.filter((value) => value >= min && value <= max) : undefined;
      if (values?.length !== 0) return { ...a, nullable, min, max, name: undefined, ...(values && { values }) };
    }
  }
  if (a.kind === "text" && b.kind === "text" && b.values && a.values !== b.values) {
    const allowed = new Set(b.values);
    const values = a.values?.filter((value) => allowed.has(value)) ?? b.values;
    if (values.length > 0) return { kind: "text", nullable, values };
  }
  return nullable === a.nullable ? a : { ...a, nullable };
}

function hull(a: Type, b: Type): Type {
  const nullable = a.nullable || b.nullable;
  if (hasRange(a) && hasRange(b)) {
    if (!isHeldAlike(a, b)) return { ...ANY_WIDE, nullable };
    return { ...a, nullable, min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) };
  }
  if (a.kind !== "text" || b.kind !== "text") return { ...a, nullable };
  return { kind: "text", nullable, values: a.values && b.values && [...new Set([...a.values, ...b.values])] };
}

/** All of them hold. */
export function mergeFacts(all: readonly Facts[]): Facts {
  const some = all.filter(({ size }) => size > 0);
  if (some.length <= 1) return some[0] ?? NO_FACTS;
  const merged = new Map<string, Type>();
  for (const facts of some) {
    for (const [text, type] of facts) {
      const before = merged.get(text);
      merged.set(text, before ? meet(before, type) : type);
    }
  }
  return merged;
}

/** Past this many alternatives, what they share is not worth the time. */
const MAX_ALTERNATIVES = 64;

/** At least one of them holds. */
export function commonFacts(all: readonly Facts[]): Facts {
  if (all.length <= 1 || all.length > MAX_ALTERNATIVES) return (all.length === 1 && all[0]) || NO_FACTS;
  const common = new Map<string, Type>();
  for (const text of all[0]?.keys() ?? []) {
    const types = all.flatMap((facts) => facts.get(text) ?? []);
    if (types.length === all.length) common.set(text, types.reduce(hull));
  }
  return common;
}

export function narrow(expr: Expr, fact: Type | undefined): Expr {
  if (!fact || expr.kind === "literal") return expr;
  const type = meet(expr.type, fact);
  return retype(type.nullable ? expr : knownNotNull(expr), type);
}
