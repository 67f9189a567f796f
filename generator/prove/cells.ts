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

type Ends = readonly [bigint, bigint];

/** Where values are `fine`, an end is left open if that spells a rounder number: `< 10` for `<= 9.999999`. */
export function endsText([low, high]: Ends, [min, max]: Ends, show: (count: bigint) => string, fine: boolean): string {
  if (low === high) return show(low);
  const [after, before] = [
    fine && low > min && show(low - 1n).length < show(low).length,
    fine && high < max && show(high + 1n).length < show(high).length,
  ];
  const [from, to] = [show(after ? low - 1n : low), show(before ? high + 1n : high)];
  if (low <= min && high < max) return `${before ? "<" : "<="} ${to}`;
  if (high >= max && low > min) return `${after ? ">" : ">="} ${from}`;
  return `${after ? "(" : "["}${from}..${to}${before ? ")" : "]"}`;
}

function rangeText(range: Range, type: Type, outline: Range): string {
  if (type.kind === "boolean") return range[0] === range[1] ? `${range[0] === 1}` : "true, false";
  const ends = ([low, high]: Range): Ends => [BigInt(low), BigInt(high)];
  return endsText(
    ends(range),
    ends(outline),
    (count) => literalText(Number(count), type),
    type.kind !== "number" || type.scale > 0,
  );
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
