import { followsRules, itemKey, meetsConstraints } from "../interpret/constraints.ts";
import { WIDE_ONE } from "../interpret/wide.ts";
import { holdsConstraints, lengthsOf, patternsOf, stepOf } from "../ir/constraints.ts";
import { isOrdered, type ListType, numberType, type TextRules, type Type, type Value } from "../ir/type.ts";
import { isZoned, wallType } from "../ir/zoned.ts";
import { FORMATS } from "../pattern/formats.ts";
import { matcherOf } from "../pattern/matcher.ts";
import { Sampler } from "../pattern/samples.ts";
import { plainValue } from "./plain.ts";

// Values that keep to a type's constraints, for witnesses, fixtures and random inputs.

const samplers = new WeakMap<TextRules, Sampler>();

/** Throws PatternError. */
export function samplerOf(rules: TextRules): Sampler {
  const sampler =
    samplers.get(rules) ??
    new Sampler(
      patternsOf(rules).map((one) => matcherOf(one)),
      ...lengthsOf(rules),
    );
  samplers.set(rules, sampler);
  return sampler;
}

/** The plainest text that follows the rules, and then others, which mostly differ. */
export function nthText(rules: TextRules, n: number): string {
  const usual = rules.format ? FORMATS[rules.format].examples[n] : `example${n ? n + 1 : ""}`;
  if (usual !== undefined && followsRules(rules, usual)) return usual;
  let left = n;
  const digit = (count: number): number => {
    const chosen = left % count;
    left = Math.floor(left / count);
    return chosen;
  };
  return samplerOf(rules).sample(String(n).length + Math.sign(n), digit) ?? "";
}

/** How many texts are tried in search of a new one. */
const TRIES = 200;

/** A text that follows the rules and is not yet taken, if one can be found. */
export function freshText(rules: TextRules, isTaken: (text: string) => boolean, taken = 0): string | undefined {
  for (let n = 0; n < TRIES + 2 * taken; n++) if (!isTaken(nthText(rules, n))) return nthText(rules, n);
  return undefined;
}

/** `like`, changed in a way that mostly differs with `n`. */
function varied(type: Type, like: Value | undefined, n: number): Value {
  if (type.kind === "text")
    return type.values ? (type.values[n % type.values.length] ?? null) : nthText(type.rules ?? {}, n);
  if (type.kind === "boolean") return n % 2 === 1;
  if (type.kind === "number" && type.values) return type.values[n % type.values.length] ?? null;
  if (isOrdered(type)) {
    const step = stepOf(type);
    const from = typeof like === "number" ? like : Math.max(type.min, Math.min(type.max, 0));
    return from + n * step <= type.max ? from + n * step : Math.max(type.min, type.max - n * step);
  }
  if (type.kind === "list")
    return conform(type, n > 0 && type.maxItems > 0 ? [varied(type.item, undefined, n - 1)] : []);
  if (type.kind === "wide") {
    const wholes = numberType(Math.ceil(Math.max(type.min, -1e9)), Math.floor(Math.min(type.max, 1e9)));
    if (wholes.min <= wholes.max) return BigInt(varied(wholes, undefined, n) as number) * WIDE_ONE;
  }
  if (isZoned(type)) {
    const [wall = null, ...suffix] = (like ?? plainValue(type)) as readonly Value[];
    return [varied(wallType(type), wall, n), ...suffix];
  }
  if (type.kind === "record")
    return type.fields.map((field, at) => varied(field.type, (like as readonly Value[] | undefined)?.[at], n));
  return like ?? plainValue(type);
}

function conformList(type: ListType, given: readonly Value[]): Value[] {
  const items = given.map((item) => conform(type.item, item));
  while (items.length < (type.minItems ?? 0)) items.push(items.at(-1) ?? plainValue(type.item));
  if (!type.unique) return items;
  const kept = new Map<string, Value>();
  let n = 0;
  for (const item of items) {
    let other = item;
    const last = n + TRIES;
    while (kept.has(itemKey(type.item, other)) && n < last) other = varied(type.item, item, n++);
    if (n === last) break;
    kept.set(itemKey(type.item, other), other);
  }
  return [...kept.values()];
}

/** The value if it keeps to the type's constraints, and else a like one that does, as far as one can be found. */
export function conform(type: Type, value: Value): Value {
  if (value === null || !holdsConstraints(type)) return value;
  switch (type.kind) {
    case "text":
      return !type.rules || meetsConstraints(type, value) ? value : nthText(type.rules, 0);
    case "number": {
      const rest = (value as number) % stepOf(type);
      const nearer = (value as number) - rest + 0;
      return nearer >= type.min && nearer <= type.max ? nearer : nearer + Math.sign(rest) * stepOf(type);
    }
    case "list":
      return conformList(type, value as readonly Value[]);
    case "map":
      return new Map([...(value as ReadonlyMap<string, Value>)].map(([key, item]) => [key, conform(type.item, item)]));
    case "record":
      return type.fields.map((field, at) => conform(field.type, (value as readonly Value[])[at] ?? null));
    default:
      return value;
  }
}
