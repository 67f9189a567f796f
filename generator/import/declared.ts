import { sortOf, sortWords } from "../check/expect.ts";
import { Fault } from "../diagnostic.ts";
import { feelName, feelText } from "../feel/print.ts";
import { isNothing, isNumeric, type ListType, type RecordType, type Type } from "../ir/type.ts";
import type { Declared, Keywords, Shape } from "./draft.ts";

// DMN gives null for a value that is not of its declared type. A value of the wrong kind is so for every input, and is
// refused. One that may leave its allowed values is tested where it is computed.

const SORTS: Readonly<Record<string, string>> = {
  integer: "number",
  string: "text",
  array: "list",
  object: "record",
  "date-time": "instant",
  "year-month-duration": "months",
};

/** A list of one stands for its item, and a value for a list of it. */
export type Fit = "item" | "list";

export function fitFor(declared: Shape | undefined, found: Shape): Fit | undefined {
  if (!declared?.kind || !found.kind || (declared.kind === "array") === (found.kind === "array")) return undefined;
  return found.kind === "array" ? "item" : "list";
}

export function fitted(fit: Fit | undefined, found: Shape): Shape {
  return fit === "item" ? (found.items ?? {}) : fit === "list" ? { kind: "array", items: found } : found;
}

export function fitFeel(fit: Fit, name: string): string {
  return fit === "item"
    ? `if count(${name}) = 1 then ${name}[1] else null`
    : `if ${name} = null then null else [${name}]`;
}

function isInBounds(type: Type, allowed: Keywords): boolean {
  if (!isNumeric(type)) return false;
  const [min = 0, max = 0] = [type.min, type.max].map((end) => (type.kind === "number" ? end / 10 ** type.scale : end));
  if (Array.isArray(allowed.enum)) {
    const values = type.kind === "number" ? type.values?.map((one) => one / 10 ** type.scale) : undefined;
    return (values ?? [min === max ? min : NaN]).every((value) => (allowed.enum as number[]).includes(value));
  }
  const {
    minimum = -Infinity,
    maximum = Infinity,
    exclusiveMinimum,
    exclusiveMaximum,
  } = allowed as Record<string, number>;
  return min >= minimum && max <= maximum && !(min <= (exclusiveMinimum ?? NaN)) && !(max >= (exclusiveMaximum ?? NaN));
}

function valueTests(type: Type, { allowed, tests }: Shape, feel: string): string[] {
  if (!tests || (allowed && isInBounds(type, allowed))) return [];
  if (type.kind === "text" && type.values && Array.isArray(allowed?.enum)) {
    const listed = new Set(allowed.enum);
    const strays = type.values.filter((value) => !listed.has(value));
    return strays.length > 0 ? [`not(${feel} in (${strays.map(feelText).join(", ")}))`] : [];
  }
  const denied = /^not ?\((.*)\)$/.exec(tests)?.[1];
  return [`(${feel} = null or ${denied ? `not(${feel} in (${denied}))` : `${feel} in (${tests})`})`];
}

/** The conditions on `feel`, of this type, under which it is as declared. Throws Fault if it never is. */
export function conditionsFor(type: Type, declared: Declared, feel: string): string[] {
  const visit = (own: Type, shape: Shape, value: string, part: string, depth: number): string[] => {
    if (!shape.kind || isNothing(own) || (own.kind === "map" && shape.kind === "object")) return [];
    const fault = (cause: string): Fault =>
      new Fault(
        declared.span,
        `${declared.what} is declared as ${declared.name}, but ${part} ${cause}`,
        "correct the value or its type, as DMN gives null for it; --loose takes the value as it is",
      );
    const sort = shape.format ?? shape.kind;
    if (sortOf(own) !== (SORTS[sort] ?? sort)) throw fault(`is ${sortWords(own)}`);
    const inner = [...(shape.fields ?? [])].flatMap(([name, field]) => {
      const found = (own as RecordType).fields.find((one) => one.name === name);
      if (!found) throw fault(`has no field ${JSON.stringify(name)}`);
      return visit(found.type, field, `${value}.${feelName(name)}`, `its field ${JSON.stringify(name)}`, depth);
    });
    const item = `item${depth}`;
    const each = shape.items ? visit((own as ListType).item, shape.items, item, "an item of it", depth + 1) : [];
    if (each.length > 0) inner.push(`(${value} = null or (every ${item} in ${value} satisfies ${each.join(" and ")}))`);
    return [...inner, ...valueTests(own, shape, value)];
  };
  return visit(type, declared.shape, feel, "it", 1);
}
