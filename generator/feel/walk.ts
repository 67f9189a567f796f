import type { Ast, Test, TypeAst } from "./ast.ts";

export function testOperands(test: Test): Ast[] {
  return test.kind === "bounds" ? test.bounds.map(({ value }) => value) : [test.value];
}

/** The expressions directly inside one. */
export function partsOf(ast: Ast): readonly Ast[] {
  switch (ast.kind) {
    case "list":
      return ast.items;
    case "context":
      return ast.entries.map(({ value }) => value);
    case "path":
    case "negate":
    case "instance":
      return [ast.of];
    case "range":
      return [ast.from, ast.to];
    case "function":
      return [ast.body];
    case "filter":
      return [ast.of, ast.by];
    case "call":
      return [...ast.args, ...ast.named.map(({ value }) => value)];
    case "arithmetic":
    case "compare":
      return [ast.left, ast.right];
    case "in":
      return [ast.subject, ...ast.tests.flatMap(testOperands)];
    case "and":
    case "or":
      return ast.args;
    case "if":
      return [ast.test, ast.yes, ast.no];
    case "for":
    case "some":
    case "every":
      return [...ast.over.map(({ value }) => value), ast.body];
    default:
      return [];
  }
}

export interface FreeName {
  readonly ast: Ast & { readonly kind: "name" | "call" };
  /** Inside a filter it may also be a field of the item, which only its type can tell. */
  readonly inFilter: boolean;
}

/** The names that an expression reads or calls and does not bind itself. */
export function freeNames(ast: Ast, bound: readonly string[] = ["?"], inFilter = false): FreeName[] {
  if (ast.kind === "name") return bound.includes(ast.name) ? [] : [{ ast, inFilter }];
  if (ast.kind === "filter")
    return [...freeNames(ast.of, bound, inFilter), ...freeNames(ast.by, [...bound, "item"], true)];
  if (ast.kind === "function") return freeNames(ast.body, [...bound, ...ast.parameters], inFilter);
  // Each entry of a context, and each variable of a loop, is seen by the parts after it.
  const binders = ast.kind === "context" ? ast.entries : "over" in ast ? ast.over : [];
  const inner = partsOf(ast).flatMap((part, index) =>
    freeNames(part, [...bound, ...binders.slice(0, index).map(({ name }) => name)], inFilter),
  );
  return ast.kind === "call" ? [{ ast, inFilter }, ...inner] : inner;
}

/** The bare names in a type, such as `Address` in `list<Address>`. */
export function namesInType(type: TypeAst): TypeAst[] {
  if (type.item) return namesInType(type.item);
  return type.fields?.flatMap(([, field]) => namesInType(field)) ?? [type];
}
