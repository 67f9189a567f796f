import { holdsConstraints, lengthsOf, patternsOf } from "../ir/constraints.ts";
import type { TextRules, Type, Value } from "../ir/type.ts";
import { isMatch } from "../pattern/automata.ts";
import { matcherOf } from "../pattern/matcher.ts";
import { encode } from "./codec.ts";

export function followsRules(rules: TextRules, text: string): boolean {
  const [min, max] = lengthsOf(rules);
  const { length } = [...text];
  return length >= min && length <= max && patternsOf(rules).every((pattern) => isMatch(matcherOf(pattern), text));
}

/** Equal for the items that `uniqueItems` takes for equal. A map's keys may have been added in any order. */
export const itemKey = (type: Type, value: Value): string =>
  JSON.stringify(encode(type, value), (_, part) => (part?.constructor === Object ? Object.entries(part).sort() : part));

/** Of the value itself, and not of those within it. */
export function meetsConstraints(type: Type, value: Value): boolean {
  if (value === null) return true;
  if (type.kind === "text") return !type.rules || followsRules(type.rules, value as string);
  if (type.kind === "number") return (value as number) % (type.step ?? 1) === 0;
  if (type.kind !== "list") return true;
  const items = value as readonly Value[];
  if (items.length < (type.minItems ?? 0)) return false;
  return !type.unique || new Set(items.map((item) => itemKey(type.item, item))).size === items.length;
}

/** Of the value and of all within it. */
export function meetsAllConstraints(type: Type, value: Value): boolean {
  if (!holdsConstraints(type)) return true;
  if (!meetsConstraints(type, value)) return false;
  if (value === null || typeof value !== "object") return true;
  const parts = [...value.values()];
  if (type.kind === "record") return allMeetConstraints(type.fields, parts);
  return !("item" in type) || parts.every((item) => meetsAllConstraints(type.item, item));
}

export const allMeetConstraints = (fields: readonly { readonly type: Type }[], values: readonly Value[]): boolean =>
  fields.every(({ type }, at) => meetsAllConstraints(type, values[at] ?? null));
