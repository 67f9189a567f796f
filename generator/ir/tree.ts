import type { Span } from "../diagnostic.ts";
import type { Json } from "./type.ts";

/** Text from a source file that knows where each stretch of it stands, whatever quoting or folding it had. */
export interface Snippet {
  readonly text: string;
  span(start: number, end: number): Span;
}

export interface Member {
  readonly name: string;
  /** The key. */
  readonly span: Span;
  readonly node: Node;
}

/** JSON or YAML data with positions. */
export type Node = { readonly span: Span } & (
  | { readonly kind: "scalar"; readonly value: null | boolean | number | string; readonly snippet: Snippet }
  | { readonly kind: "list"; readonly items: readonly Node[] }
  | { readonly kind: "map"; readonly members: ReadonlyMap<string, Member> }
);

export function child(node: Node | undefined, key: string): Node | undefined {
  if (node?.kind === "list") return node.items[Number(key)];
  return node?.kind === "map" ? node.members.get(key)?.node : undefined;
}

export function members(node: Node | undefined): Member[] {
  return node?.kind === "map" ? [...node.members.values()] : [];
}

export function items(node: Node | undefined): readonly Node[] {
  return node?.kind === "list" ? node.items : [];
}

/** A scalar as it was written, without quotes. */
export function textOf(node: Node | undefined): string | undefined {
  return node?.kind === "scalar" ? node.snippet.text : undefined;
}

export function snippetOf(node: Node): Snippet {
  return node.kind === "scalar" ? node.snippet : { text: "", span: () => node.span };
}

export function toJson(node: Node): Json {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(toJson);
  return Object.fromEntries(members(node).map((member) => [member.name, toJson(member.node)]));
}

export function subSnippet(snippet: Snippet, from: number, to: number): Snippet {
  return { text: snippet.text.slice(from, to), span: (start, end) => snippet.span(from + start, from + end) };
}

const LONGEST_ESCAPE = 10;

/** Finds each character of a scalar's value in its source, passing over indentation, folds, quotes and escapes. */
function align(text: string, { file, start, end }: Span): Int32Array {
  const offsets = new Int32Array(text.length + 1);
  let at = start;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    let found = at;
    if (code > 32) {
      while (found < end && file.text.charCodeAt(found) <= 32) found++;
      const stop = Math.min(end, found + LONGEST_ESCAPE);
      while (found < stop && file.text.charCodeAt(found) !== code) found++;
    }
    const matches = found < end && file.text.charCodeAt(found) === code;
    offsets[index] = matches ? found : at;
    if (matches) at = found + 1;
  }
  offsets[text.length] = at;
  return offsets;
}

export function makeSnippet(text: string, source: Span): Snippet {
  let offsets: Int32Array | undefined;
  return {
    text,
    span(start: number, end: number): Span {
      offsets ??= align(text, source);
      const from = offsets[start] ?? source.start;
      return { file: source.file, start: from, end: end > start ? (offsets[end - 1] ?? from) + 1 : from };
    },
  };
}

export function numberAt(node: Node, key: string): number | undefined {
  const found = child(node, key);
  return found?.kind === "scalar" && typeof found.value === "number" ? found.value : undefined;
}
