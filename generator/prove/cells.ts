import { encode } from "../interpret/codec.ts";
import { decimalText } from "../ir/describe.ts";
import type { ValueSet } from "../ir/policy.ts";
import type { TemporalUnit, Type, Value } from "../ir/type.ts";
import { isEmpty, type Range, subtract, wholeSet } from "../ir/value-set.ts";

const CONSTRUCTORS: Record<TemporalUnit, string> = {
  date: "date",
  time: "time",
  instant: "date and time",
  duration: "duration",
  months: "duration",
};

/** A scalar as an expression. */
export function literalText(value: Value, type: Type): string {
  if (type.kind === "number" && value !== null) return decimalText(value as number, type.scale);
  const json = JSON.stringify(encode(type, value));
  return type.kind === "temporal" && value !== null ? `${CONSTRUCTORS[type.unit]}(${json})` : json;
}

/** An end is left open where that spells a rounder number: `< 10` for `<= 9.999999`. */
function rangeText([low, high]: Range, type: Type, [min, max]: Range): string {
  if (type.kind === "boolean") return low === high ? `${low === 1}` : "true, false";
  const show = (value: number): string => literalText(value, type);
  if (low === high) return show(low);
  const fine = type.kind === "number" ? type.scale > 0 : true;
  const [after, before] = [
    fine && low > min && show(low - 1).length < show(low).length,
    fine && high < max && show(high + 1).length < show(high).length,
  ];
  const [from, to] = [show(after ? low - 1 : low), show(before ? high + 1 : high)];
  if (low <= min && high < max) return `${before ? "<" : "<="} ${to}`;
  if (high >= max && low > min) return `${after ? ">" : ">="} ${from}`;
  return `${after ? "(" : "["}${from}..${to}${before ? ")" : "]"}`;
}

/** The cell that matches a set of a scalar type's values. */
export function cellText(set: ValueSet, type: Type): string {
  const whole = wholeSet(type);
  const rest = subtract(whole, set);
  if (isEmpty(rest)) return "-";
  if (isEmpty({ ...rest, withNull: false })) return "not(null)";
  const orNull = (tests: readonly string[], withNull: boolean): string =>
    [...tests, ...(withNull ? ["null"] : [])].join(", ");
  if (set.kind === "texts") {
    const quoted = set.texts.map((text) => JSON.stringify(text));
    return set.except ? `not(${orNull(quoted, rest.withNull)})` : orNull(quoted, set.withNull);
  }
  const ends = whole.kind === "ranges" ? whole.ranges : [];
  const outline: Range = [ends[0]?.[0] ?? 0, ends.at(-1)?.[1] ?? 0];
  return orNull(
    set.ranges.map((range) => rangeText(range, type, outline)),
    set.withNull,
  );
}
