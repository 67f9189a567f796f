import { call, retype, unwrap, wrap } from "../compose/build.ts";
import { groupBy } from "../group.ts";
import type { Expr } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import { hasRange, notNull, shapeOf, spelled, type Type } from "../ir/type.ts";

// A function's specialisation for wide types gives the right answer for narrower ones too, so it can serve for both.

const listsAll = <T>(outer: readonly T[] | undefined, inner: readonly T[] | undefined): boolean =>
  !outer || (inner !== undefined && new Set([...outer, ...inner]).size === new Set(outer).size);

/** Of two types of one shape, whether all that the checker may conclude from `outer` also holds of `inner`. */
function covers(outer: Type, inner: Type): boolean {
  if (outer === inner) return true;
  if (outer.kind === "record" && inner.kind === "record") {
    const isZonedAlike = spelled(outer.zoning) === spelled(inner.zoning);
    return isZonedAlike && outer.fields.every(({ type }, at) => covers(type, inner.fields[at]?.type as Type));
  }
  if (outer.kind === "list" && inner.kind === "list") {
    if ((outer.minItems ?? 0) > (inner.minItems ?? 0) || (outer.unique && !inner.unique)) return false;
  }
  if ("item" in outer && "item" in inner) return outer.maxItems >= inner.maxItems && covers(outer.item, inner.item);
  if (outer.kind === "text" && inner.kind === "text")
    return listsAll(outer.values, inner.values) && (!outer.rules || spelled(outer.rules) === spelled(inner.rules));
  if (!hasRange(outer) || !hasRange(inner)) return true;
  if (outer.min > inner.min || outer.max < inner.max) return false;
  if (outer.kind === "number" && inner.kind === "number")
    return listsAll(outer.values, inner.values) && (!outer.step || outer.step === inner.step);
  return outer.kind !== "wide" || inner.kind !== "wide" || outer.scale >= inner.scale;
}

const fits = (outer: Type, inner: Type): boolean =>
  (outer.nullable || !inner.nullable) && shapeOf(notNull(outer)) === shapeOf(notNull(inner));

function serves(wide: Func, narrow: Func): boolean {
  const takes = ({ type }: Func["params"][number], at: number): boolean => {
    const given = narrow.params[at]?.type as Type;
    return fits(type, given) && covers(type, given);
  };
  return wide.span === narrow.span && fits(wide.result, narrow.result) && wide.params.every(takes);
}

/** For each of `funcs` that another specialisation can serve for, that one. */
export function widestOf(funcs: Iterable<Func>): Map<Func, Func> {
  const standIns = new Map<Func, Func>();
  const specialised = [...funcs].filter(({ defines }) => defines === "function");
  for (const twins of groupBy(specialised, ({ name }) => name).values()) {
    let widest: Func[] = [];
    for (const func of twins)
      if (!widest.some((wide) => serves(wide, func))) widest = [...widest.filter((one) => !serves(func, one)), func];
    for (const func of twins) {
      const wide = widest.includes(func) ? undefined : widest.find((one) => serves(one, func));
      if (wide) standIns.set(func, wide);
    }
  }
  return standIns;
}

/** A call, sent to the function that serves for its own. */
export function throughWidest(expr: Expr, standIns: ReadonlyMap<Func, Func>): Expr {
  const wide = expr.kind === "call" && standIns.get(expr.func);
  if (!wide || expr.kind !== "call") return expr;
  const result = call(
    wide,
    expr.args.map((arg, at) => (wide.params[at]?.type.nullable ? wrap(arg) : arg)),
  );
  return retype(expr.type.nullable ? result : unwrap(result), expr.type);
}
