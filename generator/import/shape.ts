import { Fault, type Span } from "../diagnostic.ts";
import { feelName } from "../feel/print.ts";
import type { Keywords, Shape } from "./draft.ts";

const BUILT_IN: readonly (readonly [RegExp, Shape["kind"], string?])[] = [
  [/^(number|double|decimal|float)$/, "number"],
  [/^(integer|int|long|short)$/, "integer"],
  [/^(string|text)$/, "string"],
  [/^boolean$/, "boolean"],
  [/^date$/, "string", "date"],
  [/^time$/, "string", "time"],
  [/^date(and)?time$/, "string", "date-time"],
  [/^(duration|daytimeduration|daysandtimeduration)$/, "string", "duration"],
  [/^(yearmonthduration|yearsandmonthsduration)$/, "string", "year-month-duration"],
  [/^(any|context|function)$/, undefined],
  [/^(list|collection)$/, "array"],
];

/** A new shape for a type of FEEL, XML Schema or Camunda, by its name without a prefix. */
export function builtInShape(name: string): Shape | undefined {
  const squeezed = name.toLowerCase().replace(/[ -]/g, "");
  const found = BUILT_IN.find(([pattern]) => pattern.test(squeezed));
  return found && { kind: found[1], format: found[2] };
}

const FEEL_TYPES: Readonly<Record<string, string>> = {
  integer: "number",
  "date-time": "date and time",
  duration: "days and time duration",
  "year-month-duration": "years and months duration",
};

/** A shape as FEEL writes it after `instance of`. */
export function feelType({ kind, format, items = {}, fields }: Shape): string {
  if (kind === "array") return `list<${feelType(items)}>`;
  if (fields) return `context<${[...fields].map(([name, one]) => `${feelName(name)}: ${feelType(one)}`).join(", ")}>`;
  const name = format ?? kind ?? "Any";
  return FEEL_TYPES[name] ?? name;
}

/** The JSON object in which `export` records what the other format has no words for. */
export function parseKeywords(text: string, span: Span): Keywords {
  try {
    const value: unknown = JSON.parse(text);
    if (value?.constructor === Object) return value as Keywords;
  } catch {
    // Refused below, with its position.
  }
  throw new Fault(span, "this type is not a JSON object", "correct it, or export the policy again");
}
