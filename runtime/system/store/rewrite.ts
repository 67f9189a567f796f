import type { Node } from "jsonc-parser";
import { isObject, type JsonObject } from "./object.ts";

/**
 * The JSON of `value`, in which whatever is unchanged from `root` keeps its text in `source`. A round trip through
 * JSON.stringify would round big numbers, turn 1e999 into null and move keys that look like numbers.
 */
export function rewrite(source: string, root: Node, value: unknown): string {
  const step = /^[ \t]+(?=")/m.exec(source)?.[0] ?? "  ";
  const textOf = (node: Node): string => source.slice(node.offset, node.offset + node.length);
  const fresh = (item: unknown, margin: string): string =>
    (JSON.stringify(item, null, step) ?? "null").replaceAll("\n", margin);
  const block = (open: string, lines: readonly string[], close: string, margin: string): string =>
    lines.length === 0
      ? open + close
      : `${open}${lines.map((line) => margin + step + line).join(",")}${margin}${close}`;

  function changedObject(node: Node, object: JsonObject, margin: string): string | undefined {
    // Of duplicate keys the last wins.
    const stored = new Map(node.children?.map(({ children }) => [children?.[0]?.value as string, children ?? []]));
    const lines: string[] = [];
    let changed = false;
    for (const key of new Set([...stored.keys(), ...Object.keys(object)])) {
      const [name, child] = stored.get(key) ?? [];
      if (!Object.hasOwn(object, key) || object[key] === undefined) {
        changed ||= child !== undefined;
        continue;
      }
      const text = changedText(child, object[key], margin + step);
      changed ||= text !== undefined;
      lines.push(`${name ? textOf(name) : JSON.stringify(key)}: ${text ?? textOf(child as Node)}`);
    }
    return changed ? block("{", lines, "}", margin) : undefined;
  }

  function changedArray(children: readonly Node[], items: readonly unknown[], margin: string): string | undefined {
    const texts = items.map((item, index) => changedText(children[index], item, margin + step));
    if (items.length === children.length && texts.every((text) => text === undefined)) return undefined;
    const lines = texts.map((text, index) => text ?? textOf(children[index] as Node));
    return block("[", lines, "]", margin);
  }

  /** Undefined where `item` is what `node` already says. `margin` is a line break and this level's indent. */
  function changedText(node: Node | undefined, item: unknown, margin: string): string | undefined {
    if (node?.type === "object") return isObject(item) ? changedObject(node, item, margin) : fresh(item, margin);
    if (node?.type === "array" && Array.isArray(item)) return changedArray(node.children ?? [], item, margin);
    return node && node.type !== "array" && node.value === item ? undefined : fresh(item, margin);
  }

  const text = changedText(root, value, source.includes("\r\n") ? "\r\n" : "\n");
  return text === undefined ? source : source.slice(0, root.offset) + text + source.slice(root.offset + root.length);
}
