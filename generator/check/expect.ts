import { Fault, type Span } from "../diagnostic.ts";
import { isNothing, type TemporalUnit, type Type } from "../ir/type.ts";
import type { Operand } from "./scope.ts";

/** What a type is, with the five temporal units told apart. */
export type Sort = Exclude<Type["kind"], "temporal" | "wide"> | TemporalUnit;

const WORDS: Readonly<Record<Sort, string>> = {
  number: "a number",
  text: "text",
  boolean: "a boolean",
  list: "a list",
  map: "a map",
  record: "a record",
  date: "a date",
  time: "a time",
  instant: "a date and time",
  duration: "a days and time duration",
  months: "a years and months duration",
};

export function sortOf(type: Type): Sort {
  if (type.kind === "record") return type.zoning?.unit ?? "record";
  return type.kind === "temporal" ? type.unit : type.kind === "wide" ? "number" : type.kind;
}

export function sortWords(type: Type): string {
  return isNothing(type) ? "null" : WORDS[sortOf(type)];
}

export function mismatch(span: Span, found: Type, wanted: string): Fault {
  const help =
    found.kind === "text"
      ? "a number or boolean has no quotes, and a date, time or duration has @ before them; or convert it, as with number(x) or date(x)"
      : "change it, or the type in the schema";
  return new Fault(span, `expected ${wanted}, found ${sortWords(found)}`, help);
}

/** Null passes as anything. */
export function expectSort(type: Type, span: Span, ...sorts: readonly Sort[]): void {
  if (!isNothing(type) && !sorts.includes(sortOf(type))) {
    throw mismatch(span, type, sorts.map((sort) => WORDS[sort]).join(" or "));
  }
}

export function expecting({ expr, span }: Operand, ...sorts: readonly Sort[]): Operand["expr"] {
  expectSort(expr.type, span, ...sorts);
  return expr;
}
