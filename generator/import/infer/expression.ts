import type { Ast, Test, TypeAst } from "../../feel/ast.ts";
import { partsOf } from "../../feel/walk.ts";
import type { Fit } from "../declared.ts";
import type { Shape } from "../draft.ts";
import { builtInShape } from "../shape.ts";
import { inferBuiltIn } from "./builtins.ts";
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
  /** If the name is a function of the model, it is called with `item()` for each parameter. */
  apply(ast: Ast & { kind: "name" }, item: () => Shape): void;
  /** Makes an argument a list, or the item of a list of one. */
  refit(argument: Ast, fit: Fit): void;
  /** Writes out the model's own types in a type, as the policy has no names for them. */
  spellOut(type: TypeAst): void;
}

const type = (name: string): Shape => builtInShape(name) ?? {};

function temporalShape(text: string): Shape {
  if (/^-?P/.test(text)) return type(/^-?P[\dYM]+$/.test(text) ? "year-month-duration" : "duration");
  return type(text.includes("T") ? "date-time" : text.includes(":") ? "time" : "date");
}

function builtIn(ast: Ast & { kind: "call" }, args: readonly Shape[], world: World): Shape {
  const [first] = ast.args;
  if (ast.name === "duration" && first?.kind === "constant") return temporalShape(String(first.value));
  return inferBuiltIn(ast, args, world);
}

function arithmetic(operator: string, left: Shape, right: Shape, learner: Learner): Shape {
  const formats = [left.format, right.format];
  if (operator !== "+" && operator !== "-") {
    for (const side of [left, right]) learner.expect(side, type("number"));
    if (operator === "**") learner.whole.need(right);
    const result = type(operator === "/" && right.format ? "number" : (formats.find(Boolean) ?? "number"));
    return operator === "/" ? result : learner.whole.derive(result, [left, right]);
  }
  const isLength = (format: string | undefined): boolean => !!format?.endsWith("duration");
  if (formats.some(isLength)) {
    const [length, other] = isLength(right.format) ? [right, left] : [left, right];
    return type(learner.expect(other, type("date")).format ?? length.format ?? "any");
  }
  learner.merge([left, right]);
  for (const side of [left, right]) learner.use(side).isOrdered = true;
  return learner.whole.derive(type(left.format ? "duration" : (left.kind ?? "any")), [left, right]);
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
  const by = infer(ast.by, inner, world);
  if (isNumeric(by)) world.learner.whole.need(by);
  return isNumeric(by) ? item : list;
}

/** The ends of `from..to` in a loop are whole numbers, unless they are dates. */
function inferRange(ends: readonly Shape[], learner: Learner): Shape {
  const item = type(ends.some(({ format }) => format === "date") ? "date" : "integer");
  for (const end of ends) learner.whole.need(learner.expect(end, item));
  return item;
}

/** A function that is written or named in a call takes the items of the call's list. */
function inferFunctions(call: Ast, args: readonly Shape[], locals: Locals, world: World): void {
  const itemOfList = (): Shape => world.learner.item(args.find(({ kind }) => kind === "array") ?? args[0] ?? {});
  for (const part of partsOf(call)) {
    if (part.kind === "name" && !locals(part.name)) world.apply(part, itemOfList);
    if (part.kind !== "function") continue;
    const item = itemOfList();
    infer(
      part.body,
      part.parameters.reduce((all, name) => withLocal(all, name, item), locals),
      world,
    );
  }
}

/** An expression's shape, as far as it can be told. On the way, the inputs in it learn theirs. */
export function infer(ast: Ast, locals: Locals, world: World): Shape {
  const { learner } = world;
  const parts = (): Shape[] => partsOf(ast).map((part) => infer(part, locals, world));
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
      return { kind: "array", items: learner.merge(parts()) };
    case "path":
      return learner.field(infer(ast.of, locals, world), ast.name);
    case "filter":
      return inferFilter(ast, locals, world);
    case "negate":
      return learner.expect(infer(ast.of, locals, world), type("number"));
    case "instance":
      world.spellOut(ast.type);
      parts();
      return type("boolean");
    case "range":
      return { kind: "array", items: inferRange(parts(), learner) };
    case "function":
      return {};
    case "call": {
      const args = parts();
      inferFunctions(ast, args, locals, world);
      return world.call(ast, args) ?? builtIn(ast, args, world);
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
      return learner.merge([type("boolean"), ...parts()]);
    case "if": {
      const [test = {}, ...branches] = parts();
      learner.expect(test, type("boolean"));
      return learner.merge(branches);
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
        // FEEL's name for a loop's results so far is no input. The compiler refuses it.
        world.knows("partial") ? locals : withLocal(locals, "partial", {}),
      );
      const body = infer(ast.body, inner, world);
      return ast.kind === "for" ? { kind: "array", items: body } : learner.expect(body, type("boolean"));
    }
  }
}
