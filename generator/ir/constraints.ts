import { FORMATS, type Format, formatPattern } from "../pattern/formats.ts";
import type { TextRules, Type } from "./type.ts";

// Constraints are what a schema asks beyond a type's shape, range and listed values.

/** Of the value itself, and not of those within it. */
export function hasConstraints(type: Type): boolean {
  if (type.kind === "list") return type.unique === true || (type.minItems ?? 0) > 0;
  return type.kind === "text" ? type.rules !== undefined : type.kind === "number" && type.step !== undefined;
}

/** The type itself and those within it, as far as they have constraints. */
export function constrainedTypes(type: Type): Type[] {
  const inner = type.kind === "record" ? type.fields.map((field) => field.declared) : "item" in type ? [type.item] : [];
  return [...inner.flatMap(constrainedTypes), ...(hasConstraints(type) ? [type] : [])];
}

const holding = new WeakMap<Type, boolean>();

/** Whether the type or any within it has constraints. */
export function holdsConstraints(type: Type): boolean {
  const holds = holding.get(type) ?? constrainedTypes(type).length > 0;
  holding.set(type, holds);
  return holds;
}

/** Equal for types whose own constraints are. */
export function constraintKey(type: Type): string {
  if (!hasConstraints(type)) return "";
  return JSON.stringify(
    type.kind === "list" ? [type.minItems, type.unique] : type.kind === "text" ? type.rules : [stepOf(type)],
  );
}

/** Every value of the type is a multiple of this many of its units. */
export const stepOf = (type: Type): number => (type.kind === "number" && type.step) || 1;

export const patternsOf = ({ format, pattern }: TextRules): string[] => [
  ...(format ? [formatPattern(format)] : []),
  ...(pattern === undefined ? [] : [pattern]),
];

export function lengthsOf({ minLength = 0, maxLength = Infinity, format }: TextRules): [min: number, max: number] {
  const own: Format | undefined = format && FORMATS[format];
  return [minLength, Math.min(maxLength, own?.maxLength ?? Infinity)];
}

/** Such as `2 to 5 items`. */
export function counted(min: number, max: number | undefined, noun: string): string {
  const bounds =
    max === undefined
      ? `at least ${min}`
      : min === max && min > 0
        ? `${max}`
        : min > 0
          ? `${min} to ${max}`
          : `at most ${max}`;
  return `${bounds} ${noun}${(max ?? min) === 1 ? "" : "s"}`;
}

export function describeRules({ minLength = 0, maxLength, pattern, format }: TextRules): string {
  const length = minLength > 0 || maxLength !== undefined ? ` of ${counted(minLength, maxLength, "character")}` : "";
  return (format ? FORMATS[format].words : "text") + length + (pattern === undefined ? "" : ` that matches ${pattern}`);
}
