import { FALSE, NULL } from "../compose/build.ts";
import { Fault, suggest } from "../diagnostic.ts";
import type { Ast, TypeAst } from "../feel/ast.ts";
import { isNothing, type ListType, type RecordType, type Type } from "../ir/type.ts";
import { type Condition, comparison, plainCondition } from "./compare.ts";
import { type Sort, sortOf } from "./expect.ts";
import { operand } from "./expression.ts";
import type { Scope } from "./scope.ts";

const SORTS: ReadonlyMap<string, readonly Sort[]> = new Map([
  ["number", ["number"]],
  ["string", ["text"]],
  ["boolean", ["boolean"]],
  ["date", ["date"]],
  ["time", ["time"]],
  ["date and time", ["instant"]],
  ["days and time duration", ["duration"]],
  ["years and months duration", ["months"]],
  ["list", ["list"]],
  ["context", ["record", "map"]],
  ["function", []],
  ["range", []],
]);

/** Whether every value of a type is an instance. Inside a list or record, null is an instance of anything. */
type Test = (type: Type) => boolean;

const ofSort =
  (sorts: readonly Sort[], more: Test = () => true): Test =>
  (type) =>
    isNothing(type) || (sorts.includes(sortOf(type)) && more(type));

const listOf = (item: Test): Test => ofSort(["list"], (type) => item((type as ListType).item));

const withFields = (fields: readonly (readonly [string, Test])[]): Test =>
  ofSort(["record"], (type) =>
    fields.every(([name, test]) => (type as RecordType).fields.some((one) => one.name === name && test(one.type))),
  );

/** As in FEEL, a named type's ranges and listed values are no part of it. */
function like(model: Type): Test {
  if (model.kind === "list") return listOf(like(model.item));
  if (sortOf(model) !== "record") return ofSort([sortOf(model)]);
  return withFields((model as RecordType).fields.map(({ name, type }) => [name, like(type)]));
}

function testOf({ name, span, item, fields }: TypeAst, scope: Scope): Test {
  if (name === "Any") return () => true;
  if (name === "list" && item) return listOf(testOf(item, scope));
  if (fields) return withFields(fields.map(([field, type]) => [field, testOf(type, scope)]));
  const sorts = SORTS.get(name);
  if (sorts) return ofSort(sorts);
  const named = scope.context.schema.namedTypes();
  const model = named.get(name);
  if (model) return like(model);
  throw new Fault(
    span,
    `no type is named ${JSON.stringify(name)}`,
    suggest(name, [...SORTS.keys(), "Any", ...named.keys()]),
  );
}

/** Every value has one type, so this comes down to a test for null, or to false. */
export function instanceOf(ast: Ast & { kind: "instance" }, scope: Scope): Condition {
  const subject = operand(ast.of, scope);
  const { type } = subject.expr;
  if (!testOf(ast.type, scope)(type) || isNothing(type)) return plainCondition(FALSE);
  return comparison("!=", subject, { expr: NULL, span: ast.span, text: "null" });
}
