import type { Faults, Span } from "../diagnostic.ts";
import { child, items, type Member, members, type Node } from "../ir/tree.ts";

/** Adds a member, unless another has its name. That is a fault, which shows both. */
export function addMember(all: Map<string, Member>, member: Member, what: string, faults: Faults): void {
  const first = all.get(member.name);
  if (first) faults.clash(member.span, first.span, `two ${what} are named ${JSON.stringify(member.name)}`);
  else all.set(member.name, member);
}

function merged(parts: readonly Node[], key: string, join: (nodes: Node[], span: Span) => Node): Member[] {
  const found = parts.flatMap((part) => members(part).filter(({ name }) => name === key));
  const [first] = found;
  if (!first || found.length === 1) return found;
  const nodes = found.map(({ node }) => node);
  return [{ ...first, node: join(nodes, first.node.span) }];
}

/** The mappings that several files have under `key`, as one. `what` is what they hold. */
export function mergedMap(parts: readonly Node[], key: string, what: string, faults: Faults): Member[] {
  return merged(parts, key, (nodes, span) => {
    const all = new Map<string, Member>();
    for (const member of nodes.flatMap(members)) addMember(all, member, what, faults);
    return { kind: "map", span, members: all };
  });
}

export function mergedList(parts: readonly Node[], key: string): Member[] {
  return merged(parts, key, (nodes, span) => ({ kind: "list", span, items: nodes.flatMap(items) }));
}

/** A mapping with these members added, or in place of those of the same name. */
export function withMembers(node: Node, more: readonly Member[]): Node {
  return { kind: "map", span: node.span, members: new Map([...members(node), ...more].map((one) => [one.name, one])) };
}

export function withoutMembers(node: Node, gone: readonly Member[]): Node {
  if (gone.length === 0) return node;
  const left = new Map(members(node).map((one) => [one.name, one]));
  for (const { name } of gone) left.delete(name);
  return { kind: "map", span: node.span, members: left };
}

export type Change = (node: Node) => Node;

/** Changes each value of a mapping, or each item of a list. Where nothing changes, the node stays the same one. */
export function changeEach(change: (node: Node, key: string) => Node): Change {
  return (node) => {
    if (node.kind === "list") {
      const changed = node.items.map((item, at) => change(item, String(at)));
      return changed.every((item, at) => item === node.items[at]) ? node : { ...node, items: changed };
    }
    const changed = members(node)
      .map((member) => ({ ...member, node: change(member.node, member.name) }))
      .filter((member) => member.node !== child(node, member.name));
    return changed.length === 0 ? node : withMembers(node, changed);
  };
}

/** Changes the values under some keys of a mapping. */
export function changeAt(changes: Readonly<Record<string, Change>>): Change {
  return changeEach((node, key) => (Object.hasOwn(changes, key) ? (changes[key] as Change)(node) : node));
}

/** Changes each body in a decisions file, those within others first. */
export function changeBodies(change: Change): Change {
  const body: Change = (node) => (node.kind === "map" ? change(inner(node)) : node);
  const inner = changeAt({ context: changeEach(body), with: changeEach(body), result: body });
  return changeAt({ decisions: changeEach(body), functions: changeEach(body) });
}
