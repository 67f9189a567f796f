import { type Faults, suggest } from "../diagnostic.ts";
import type { Policy } from "../ir/policy.ts";
import { child, items, members, type Node, textOf } from "../ir/tree.ts";

/** Reads `export`. `known` has all that can be public. */
export function checkExports(source: Node, known: ReadonlySet<string>, faults: Faults): Policy["exports"] {
  const lists = child(source, "export");
  if (!lists) return undefined;
  const nameOf = (item: Node): string => {
    const name = textOf(item) ?? "";
    if (known.has(name)) return name;
    const quoted = JSON.stringify(name);
    if (child(child(source, "functions"), name))
      faults.add(item.span, `${quoted} has a parameter with no type, so it cannot be public`, "give each one a type");
    else if (child(child(child(source, "bindings"), "entries"), name))
      faults.add(item.span, `${quoted} is an entry point, and those are always public`, "remove it from this list");
    else faults.add(item.span, `no decision, function, constant or type is named ${quoted}`, suggest(name, known));
    return name;
  };
  const byTarget = lists.kind === "list" ? [{ name: "all", node: lists }] : members(lists);
  return new Map(byTarget.map(({ name, node }) => [name, new Set(items(node).map(nameOf))]));
}
