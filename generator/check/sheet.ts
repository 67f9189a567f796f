import { parseExpression } from "../feel/parser.ts";
import { child, members, type Node } from "../ir/tree.ts";
import type { Type } from "../ir/type.ts";
import { isPlainRecord } from "../ir/zoned.ts";
import { check } from "./expression.ts";
import type { Scope } from "./scope.ts";

/** A body whose table is in a sheet, with that read as text by the types that it has here. Any other stays as it is. */
export function withSheetRead(body: Node, scope: Scope, declared: Type | undefined): Node {
  const { sheets, schema, functions, faults, known } = scope.context;
  if (!sheets || child(body, "table")?.kind !== "map") return body;
  const result = declared?.kind === "list" ? declared.item : declared;
  const outputs = new Map<string, Type | undefined>(
    result && isPlainRecord(result) ? result.fields.map(({ name, type }) => [name, type]) : [],
  );
  for (const { name, node } of members(child(body, "outputs"))) {
    const type = child(node, "type");
    outputs.set(name, type ? schema.reference(type) : outputs.get(name));
  }
  return sheets.read(body, {
    names: new Set(scope.names),
    functions: new Set(functions.keys()),
    outputs,
    result,
    faults,
    typeOf: (expression) => check(parseExpression(expression, known), scope).type,
  });
}
