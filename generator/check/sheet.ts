import { parseExpression } from "../feel/parser.ts";
import { feelName } from "../feel/print.ts";
import type { HitPolicy } from "../ir/policy.ts";
import { child, type Member, members, type Node, textOf } from "../ir/tree.ts";
import type { Type } from "../ir/type.ts";
import { isPlainRecord } from "../ir/zoned.ts";
import { check } from "./expression.ts";
import { isMultiHit } from "./hit-policy.ts";
import type { Scope } from "./scope.ts";

/** A body whose table is in a sheet, with that read as text by the types that it has here. Any other stays as it is. */
export function withSheetRead({ name: owner, node: body }: Member, scope: Scope, declared: Type | undefined): Node {
  const { sheets, schema, functions, faults, known } = scope.context;
  if (!sheets || child(body, "table")?.kind !== "map") return body;
  const hit = (sheets.hitOf(body, faults) ?? textOf(child(body, "hit")) ?? "UNIQUE") as HitPolicy;
  const ofOneHit = declared?.kind === "list" && isMultiHit(hit) ? declared.item : declared;
  const result = hit === "COLLECT COUNT" ? undefined : ofOneHit;
  const outputs = new Map<string, Type | undefined>(
    result && isPlainRecord(result) ? result.fields.map(({ name, type }) => [name, type]) : [],
  );
  for (const { name, node } of members(child(body, "outputs"))) {
    const type = child(node, "type");
    outputs.set(name, type ? schema.reference(type) : outputs.get(name));
  }
  // A decision cannot read itself, so a column of its name is an output. That name comes after any alias.
  const { names } = scope;
  const own = child(body, "parameters") ? -1 : names.lastIndexOf(owner);
  return sheets.read(body, {
    names: new Set(names.filter((_, at) => at !== own)),
    functions: new Set(functions.keys()),
    outputs,
    result,
    aliases: new Set(members(child(body, "columns")).map(({ name }) => feelName(name))),
    isMultiHit: isMultiHit(hit),
    faults,
    typeOf: (expression) => check(parseExpression(expression, known), scope).type,
  });
}
