import { bare, guardedEqual, isSamePlace } from "../../emit/places.ts";
import type { RecordType } from "../../ir/type.ts";
import type { Term } from "../../lower/program.ts";

// Patterns that awk says in fewer words, as a record is a map there and null is a value like any other.

export const fieldName = ({ of, index }: Term & { kind: "field" }): string =>
  (of.type as RecordType).fields[index]?.name as string;

/** Whether a term takes no work, and cannot fail whatever is null. */
export function isPlace(wrapped: Term): boolean {
  const term = bare(wrapped);
  return term.kind === "field" ? isPlace(term.of) : term.kind === "variable" || term.kind === "literal";
}

/** The record and the key of `if key = "a" then record.a else record.b`, where the key is always one of those names. */
export function fieldByName(choice: Term): [record: Term, key: Term] | undefined {
  const [keys, fields]: [Term[], Term[]] = [[], []];
  const tested = new Set<unknown>();
  let rest = choice;
  for (; rest.kind === "if"; rest = bare(rest.no)) {
    const { test } = rest;
    const field = bare(rest.yes);
    if (test.kind !== "compare" || test.op !== "=" || test.right.kind !== "literal") return undefined;
    if (field.kind !== "field" || test.right.value !== fieldName(field)) return undefined;
    keys.push(test.left);
    fields.push(field.of);
    tested.add(test.right.value);
  }
  const [key] = keys;
  if (rest.kind !== "field" || key?.type.kind !== "text" || key.type.nullable) return undefined;
  const { of: record } = rest;
  tested.add(fieldName(rest));
  const isOnePlace = keys.every((one) => isSamePlace(one, key)) && fields.every((one) => isSamePlace(one, record));
  return isOnePlace && key.type.values?.every((name) => tested.has(name)) ? [record, key] : undefined;
}

/** Whether `guard` only tests that a value is not null, before `next` compares it with a literal, which NULL never equals. */
export function isNeedlessGuard(guard: Term, next: Term | undefined): boolean {
  const other = guardedEqual(guard, next);
  return other?.kind === "literal" && other.type.kind !== "wide";
}
