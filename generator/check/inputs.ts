import { FALSE, literal, makeRecord, NULL, TRUE, text } from "../compose/build.ts";
import type { Span } from "../diagnostic.ts";
import type { Expr, Literal } from "../ir/expr.ts";
import { child, type Member, members, type Node } from "../ir/tree.ts";
import type { Field, Type } from "../ir/type.ts";
import { decodeNode, type SchemaReader } from "../load/schema.ts";
import { makeList } from "./convert.ts";
import { numberLiteral } from "./numbers.ts";

/** An input that may be left out if it may be null. */
export function inputField(name: string, type: Type): Field {
  return { name, type, declared: type, fallback: type.nullable ? null : undefined, description: type.description };
}

/** One of the schema's root properties. Unlike a record's field, it takes null for absent. */
export function schemaInput(member: Member, required: boolean, schema: SchemaReader): Field {
  const field = schema.field(member, required);
  return { ...field, declared: field.type };
}

function inferConstant(node: Node): Expr {
  const span: Span = node.span;
  if (node.kind === "list") return makeList(node.items.map((item) => ({ expr: inferConstant(item), span: item.span })));
  if (node.kind === "map")
    return makeRecord(members(node).map(({ name, node: value }) => [name, inferConstant(value)]));
  const { value } = node;
  if (typeof value === "number") return numberLiteral(span.file.text.slice(span.start, span.end), span);
  return typeof value === "string" ? text(value) : value === null ? NULL : value ? TRUE : FALSE;
}

/** A root property with `const`. Its type is its value's, unless the schema beside it says what JSON cannot. */
export function schemaConstant({ name, node }: Member, schema: SchemaReader): Literal & { name: string } {
  const value = child(node, "const") as Node;
  const isTyped = ["$ref", "format", "items", "properties", "additionalProperties"].some((key) => child(node, key));
  if (!isTyped) return { ...(inferConstant(value) as Literal), name };
  const rest = new Map(members(node).flatMap((member) => (member.name === "const" ? [] : [[member.name, member]])));
  const type = schema.reference({ kind: "map", span: node.span, members: rest });
  return { ...literal(decodeNode(value, type, "the constant"), type), name };
}
