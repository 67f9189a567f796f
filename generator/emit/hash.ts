import { createHash } from "node:crypto";
import { Faults } from "../diagnostic.ts";
import type { MergedSources, Policy } from "../ir/policy.ts";
import { child, items, members, type Node, snippetOf, textOf } from "../ir/tree.ts";
import type { Json } from "../ir/type.ts";
import { changeAt, changeBodies } from "../load/merge.ts";
import { splitTable } from "../load/table-text.ts";

/** The doc comment of the constant that each target exports. */
export const HASH_COMMENT = "The SHA-256 of the policy's rules, to log beside an answer.";

/** The keys of a schema that included files add to. */
const MERGED = ["$defs", "properties", "required"];

/** A scalar goes by its text, as a long number would lose digits. */
function plain(node: Node): Json {
  if (node.kind === "scalar") return [typeof node.value, node.snippet.text];
  return node.kind === "list"
    ? node.items.map(plain)
    : members(node).map(({ name, node }) => ({ [name]: plain(node) }));
}

/** A table's cells, without its padding and comments. */
function cellsOf(table: Node): Node {
  const { header, rows } = splitTable(snippetOf(table), new Faults());
  const cells = [header, ...rows].map(({ name, inputs, outputs }) => [
    name,
    ...[inputs, outputs].map((side) => side.map(({ text }) => text)),
  ]);
  const text = JSON.stringify(cells);
  return { kind: "scalar", span: table.span, value: text, snippet: { text, span: () => table.span } };
}

function hashOf({ data: { schema, decisions }, zones }: Policy): string {
  const source = changeBodies(changeAt({ table: cellsOf }))(decisions);
  const sections = [
    ...["$defs", "properties"].map((key) => child(schema, key)),
    ...["functions", "decisions"].map((key) => child(source, key)),
  ];
  // The order of definitions follows that of the files that they are in, and means nothing.
  const definitions = sections.map((section) =>
    members(section)
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(({ name, node }) => [name, plain(node)]),
  );
  const required = [...new Set(items(child(schema, "required")).map(textOf))].sort();
  const rest = members(schema).flatMap(({ name, node }) => (MERGED.includes(name) ? [] : [[name, plain(node)]]));
  const bindings = child(source, "bindings");
  // A zone that is named anywhere, even in an example, is one in which text can be read as a time.
  return createHash("sha256")
    .update(JSON.stringify([rest, required, definitions, bindings && plain(bindings), ...zones]))
    .digest("hex");
}

const hashes = new WeakMap<MergedSources, string>();

/** Of the schema, functions, decisions and bindings, whatever their layout, comments and division into files. */
export function policyHash(policy: Policy): string {
  const hash = hashes.get(policy.data) ?? hashOf(policy);
  hashes.set(policy.data, hash);
  return hash;
}
