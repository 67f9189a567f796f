import { and, compare, not, read, text as textOf } from "../compose/build.ts";
import { mapList, someItem } from "../compose/loops.ts";
import { constrainedTypes, hasConstraints } from "../ir/constraints.ts";
import { describeType } from "../ir/describe.ts";
import type { Call, Expr } from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { BOOLEAN, isScalar, type ListType, notNull, spelled, type TextRules, type Type } from "../ir/type.ts";
import { is, lengthOf, NOWHERE, rest, routine, size } from "../routines/build.ts";
import { hasFormat, matching } from "../routines/patterns.ts";
import { json } from "./as-text.ts";
import { withRepeats } from "./repeats.ts";

function textTests({ minLength = 0, maxLength, format, pattern }: TextRules, text: Expr): Expr[] {
  return [
    ...(minLength === 1
      ? [compare("!=", text, textOf(""))]
      : minLength > 0
        ? [is(lengthOf(text), ">=", minLength)]
        : []),
    ...(maxLength === undefined ? [] : [is(lengthOf(text), "<=", maxLength)]),
    ...(format ? [hasFormat(format, text)] : []),
    ...(pattern === undefined ? [] : [matching("pattern", pattern)(text)]),
  ];
}

/** As in JSON Schema, items differ if they are written differently: so do equal times at two offsets. */
function isUnique({ item }: ListType, list: Expr): Expr {
  const keys = isScalar(item) ? list : mapList(list, (one) => json(one, NOWHERE));
  const all = { ...(keys.type as ListType), name: undefined, description: undefined };
  const description = "Whether no two items are equal.";
  return routine(
    { name: "all differ", key: spelled(all), description, takes: { items: all }, gives: BOOLEAN },
    (items) => withRepeats(items, NOWHERE, (isRepeat) => not(someItem(items, isRepeat))),
  )(keys);
}

function testsOf(type: Type, value: Expr): Expr[] {
  if (type.kind === "text") return textTests(type.rules ?? {}, value);
  if (type.kind === "number") return [is(rest(value, type.step ?? 1), "=", 0)];
  const { minItems = 0, unique } = type as ListType;
  return [
    ...(minItems > 0 ? [is(size(value), ">=", minItems)] : []),
    ...(unique ? [isUnique(type as ListType, value)] : []),
  ];
}

/** The function that tells whether a non-null input keeps to its type's own constraints, if that has any. */
export function constraintCheck(constrained: Type): Func | undefined {
  if (!hasConstraints(constrained)) return undefined;
  const type = { ...notNull(constrained), name: undefined, description: undefined };
  // The function may not rely on what it is there to check.
  const bare = { ...type, rules: undefined, step: undefined, minItems: undefined, unique: undefined };
  const description = `Whether a value is ${describeType(type)}.`;
  const subject = (type.kind === "text" && type.rules?.format) || type.kind;
  const definition = {
    name: `is valid ${subject}`,
    key: spelled(type),
    description,
    takes: { value: bare },
    gives: BOOLEAN,
  };
  const check = routine(definition, (value) => and(testsOf(type, value)));
  return (check(read({ name: "value", type })) as Call<Expr>).func;
}

/** The checks that a policy's inputs, arguments and documents need. */
export function constraintChecks({ decisions, bindings }: Policy): Func[] {
  const fields = new Set([
    ...decisions.flatMap(({ inputs }) => inputs),
    ...bindings.entries.flatMap((entry) => entry.arguments),
  ]);
  const types = [
    ...Array.from(fields, ({ declared }) => declared),
    ...bindings.documents.map(({ content }) => content),
  ];
  return [...new Set(types.flatMap(constrainedTypes).flatMap((type) => constraintCheck(type) ?? []))];
}
