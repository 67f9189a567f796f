import type { Ast, Test } from "../../feel/ast.ts";
import { partsOf } from "../../feel/walk.ts";
import type { Shape } from "../draft.ts";
import { builtInShape } from "../shape.ts";
import { isNumeric, type Learner } from "./learn.ts";

/** The local names around an expression, innermost first. */
export type Locals = (name: string) => Shape | undefined;

export function withLocal(outer: Locals, name: string, shape: Shape): Locals {
  return (asked) => (asked === name ? shape : outer(asked));
}

/** The rest of the model, as one expression sees it. */
export interface World {
  readonly learner: Learner;
  /** Whether a name stands for an input or decision already. */
  knows(name: string): boolean;
  global(ast: Ast & { kind: "name" }): Shape;
  /** The result of the model's own function, or undefined if it has none of this name. */
  call(ast: Ast & { kind: "call" }, args: readonly Shape[]): Shape | undefined;
}

const type = (name: string): Shape => builtInShape(name) ?? {};

/** What built-in functions take and give, where that is fixed. */
const SIGNATURES: readonly (readonly [RegExp, readonly string[], string])[] = [
  [/^(floor|ceiling|decimal|round( half)? (up|down))$/, ["number"], "number"],
  [/^modulo$/, ["number", "number"], "number"],
  [/^(odd|even)$/, ["number"], "boolean"],
  [/^not$/, ["boolean"], "boolean"],
  [/^(contains|starts with|ends with)$/, ["string", "string"], "boolean"],
  [/^string length$/, ["string"], "number"],
  [/^substring$/, ["string", "integer", "integer"], "string"],
  [/^string$/, [], "string"],
  [/^string join$/, ["list", "string"], "string"],
  [/^count$/, ["list"], "number"],
  [/^(reverse|distinct values|sublist|append|concatenate|flatten)$/, ["list"], "list"],
  [/^years and months duration$/, ["date", "date"], "year-month-duration"],
  [/^(day of week|month of year)$/, ["date"], "string"],
  [/^date$/, [], "date"],
  [/^time$/, [], "time"],
  [/^date and time$/, [], "date-time"],
];

function temporalShape(text: string): Shape {
  if (/^-?P/.test(text)) return type(/^-?P[\dYM]+$/.test(text) ? "year-month-duration" : "duration");
  return type(text.includes("T") ? "date-time" : text.includes(":") ? "time" : "date");
}

function builtIn({ name, args: [first] }: Ast & { kind: "call" }, args: readonly Shape[], learner: Learner): Shape {
  const [one = {}, two = {}] = args;
  if (name === "duration" && first?.kind === "constant") return temporalShape(String(first.value));
  if (name === "list contains" || name === "index of") {
    learner.compare(learner.item(one), two, false);
    return type(name === "index of" ? "list" : "boolean");
  }
  if (/^(sum|mean|min|max|abs|all|any|get or else)$/.test(name)) {
    const values = args.length === 1 && name !== "abs" ? [learner.item(one)] : args;
    const result = type(/^a(ll|ny)$/.test(name) ? "boolean" : /^(sum|mean)$/.test(name) ? "number" : "any");
    for (const value of values) learner.expect(result, value);
    for (const value of values) learner.use(learner.expect(value, result)).isOrdered ||= name !== "get or else";
    return result;
  }
  const [, takes = [], gives = "any"] = SIGNATURES.find(([pattern]) => pattern.test(name)) ?? [];
  for (const [index, arg] of args.entries()) {
    const isOpen = !arg.kind;
    learner.expect(arg, type(takes[index] ?? "any"));
    if (isOpen && takes[index] === "integer") arg.kind = "integer";
  }
  return type(gives);
}

function arithmetic(operator: string, left: Shape, right: Shape, learner: Learner): Shape {
  const formats = [left.format, right.format];
  if (operator === "*" || operator === "/") {
    learner.use(right).isDivisor ||= operator === "/";
    for (const side of [left, right]) learner.expect(side, type("number"));
    return type(operator === "/" && right.format ? "number" : (formats.find(Boolean) ?? "number"));
  }
  const isLength = (format: string | undefined): boolean => !!format?.endsWith("duration");
  if (formats.some(isLength)) {
    const [length, other] = isLength(right.format) ? [right, left] : [left, right];
    return type(learner.expect(other, type("date")).format ?? length.format ?? "any");
  }
  learner.resemble(left, right);
  learner.resemble(right, left);
  for (const side of [left, right]) learner.use(side).isOrdered = true;
  return type(left.format ? "duration" : (left.kind ?? "any"));
}

/** Learns from the tests of a cell or of `in`, whose subject has this shape. */
export function inferTests(subject: Shape, tests: readonly Test[], locals: Locals, world: World): void {
  const { learner } = world;
  const inner = withLocal(locals, "?", subject);
  for (const test of tests) {
    if (test.kind === "bounds") {
      for (const { op, value } of test.bounds) learner.compare(subject, infer(value, inner, world), /[<>]/.test(op));
    } else if (test.kind === "condition") {
      infer(test.value, inner, world);
    } else {
      const value = infer(test.value, inner, world);
      if (value.kind === "boolean" && test.value.kind !== "constant" && test.value.kind !== "name") continue;
      learner.compare(subject, value.kind === "array" && subject.kind !== "array" ? learner.item(value) : value, false);
    }
  }
}

function inferFilter(ast: Ast & { kind: "filter" }, locals: Locals, world: World): Shape {
  const list = infer(ast.of, locals, world);
  const item = world.learner.item(list);
  const inner: Locals = (name) => {
    const known = name === "item" ? item : (item.fields?.get(name) ?? locals(name));
    return (
      known ??
      (world.knows(name) || (item.kind && item.kind !== "object") ? undefined : world.learner.field(item, name))
    );
  };
  return isNumeric(infer(ast.by, inner, world)) ? item : list;
}

/** An expression's shape, as far as it can be told. On the way, the inputs in it learn theirs. */
export function infer(ast: Ast, locals: Locals, world: World): Shape {
  const { learner } = world;
  const parts = (): Shape[] => partsOf(ast).map((part) => infer(part, locals, world));
  const merged = (shapes: readonly Shape[]): Shape => {
    const result = shapes.reduce((all, shape) => learner.expect(all, shape), {});
    for (const shape of shapes) learner.expect(shape, result);
    return result;
  };
  switch (ast.kind) {
    case "number":
      return learner.number(ast.digits);
    case "constant":
      return typeof ast.value === "string" ? learner.text(ast.value) : type(ast.value === null ? "any" : "boolean");
    case "temporal":
      return temporalShape(ast.value);
    case "name":
      return locals(ast.name) ?? world.global(ast);
    case "list":
      return { kind: "array", items: merged(parts()) };
    case "path":
      return learner.field(infer(ast.of, locals, world), ast.name);
    case "filter":
      return inferFilter(ast, locals, world);
    case "negate":
      return learner.expect(infer(ast.of, locals, world), type("number"));
    case "call": {
      const args = parts();
      return world.call(ast, args) ?? builtIn(ast, args, learner);
    }
    case "arithmetic":
      return arithmetic(ast.op, infer(ast.left, locals, world), infer(ast.right, locals, world), learner);
    case "compare":
      learner.compare(infer(ast.left, locals, world), infer(ast.right, locals, world), /[<>]/.test(ast.op));
      return type("boolean");
    case "in":
      inferTests(infer(ast.subject, locals, world), ast.tests, locals, world);
      return type("boolean");
    case "and":
    case "or":
      return merged([type("boolean"), ...parts()]);
    case "if": {
      const [test = {}, ...branches] = parts();
      learner.expect(test, type("boolean"));
      return merged(branches);
    }
    case "context": {
      const fields = new Map<string, Shape>();
      for (const { name, value } of ast.entries)
        fields.set(
          name,
          infer(value, (one) => fields.get(one) ?? locals(one), world),
        );
      return { kind: "object", fields };
    }
    default: {
      const inner = ast.over.reduce(
        (all, { name, value }) => withLocal(all, name, learner.item(infer(value, all, world))),
        locals,
      );
      const body = infer(ast.body, inner, world);
      return ast.kind === "for" ? { kind: "array", items: body } : learner.expect(body, type("boolean"));
    }
  }
}
