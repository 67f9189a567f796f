import { meets, stretches, subtract, unite, uniteAll } from "../../cuts.ts";
import type { Tree } from "../../pattern/parse.ts";
import { ANY_LETTER, type Letters } from "../../pattern/unicode.ts";

// `re` is many times faster than an automaton written in Python, but it backtracks. So it gets only those patterns
// on which it can go down few paths, whatever the text.

const MOST_PATHS = 1000;
/** A class of more, such as that of all letters, is slow to compile. */
const MOST_STRETCHES = 16;
/** It follows the last part of a pattern. */
const END: Letters = [0x110000, 0x110001];

/** The letters that can come first in `tree` and then `after`. */
function first(tree: Tree, after: Letters): Letters {
  switch (tree.kind) {
    case "letter":
      return tree.letters;
    case "anchor":
      return after;
    case "group":
      return first(tree.inner, after);
    case "choice":
      return uniteAll(tree.parts.map((part) => first(part, after)));
    case "sequence":
      return tree.parts.reduceRight((next, part) => first(part, next), after);
    case "repeat":
      return unite(first(tree.inner, after), tree.min === 0 ? after : []);
  }
}

/** At most how many ways through `tree` one text leaves open for more than a letter. Infinite if `re` is not to have it. */
function paths(tree: Tree, after: Letters): number {
  switch (tree.kind) {
    case "letter":
      return tree.letters.length > 0 && tree.letters.length <= 2 * MOST_STRETCHES ? 1 : Infinity;
    case "anchor":
      return tree.anchor === "start" || tree.anchor === "end" ? 1 : Infinity;
    case "group":
      return paths(tree.inner, after);
    case "choice": {
      const firsts = tree.parts.map((part) => first(part, after));
      const each = tree.parts.map((part) => paths(part, after));
      const overlap = firsts.some((one, at) => firsts.slice(0, at).some((other) => meets(one, other)));
      return overlap ? each.reduce((sum, one) => sum + one) : Math.max(...each);
    }
    case "sequence": {
      let [next, product] = [after, 1];
      for (const part of tree.parts.toReversed()) [next, product] = [first(part, next), product * paths(part, next)];
      return product;
    }
    case "repeat": {
      const { inner, min, max } = tree;
      const again = first(inner, END);
      if (meets(again, END)) return Infinity;
      const once = paths(inner, max > 1 ? unite(again, after) : after);
      return (once > 1 ? once ** Math.max(1, max) : 1) * (meets(again, after) ? max - min + 1 : 1);
    }
  }
}

/** The length of the longest match. */
function reach(tree: Tree): number {
  if ("parts" in tree) {
    const each = tree.parts.map(reach);
    return tree.kind === "choice" ? Math.max(...each) : each.reduce((sum, one) => sum + one, 0);
  }
  if ("inner" in tree) return reach(tree.inner) * (tree.kind === "repeat" ? Math.max(1, tree.max) : 1);
  return tree.kind === "letter" ? 1 : 0;
}

function spelled(point: number, special: RegExp): string {
  const [letter, hex] = [String.fromCodePoint(point), point.toString(16)];
  if (/[ !#-~]/.test(letter)) return special.test(letter) ? `\\${letter}` : letter;
  return point > 0xffff
    ? `\\U${hex.padStart(8, "0")}`
    : point > 0xff
      ? `\\u${hex.padStart(4, "0")}`
      : `\\x${hex.padStart(2, "0")}`;
}

function classOf(letters: Letters): string {
  const [from = 0, to] = letters;
  if (letters.length === 2 && to === from + 1) return spelled(from, /[$()*+.?[\\\]^{|}]/);
  const others = subtract(ANY_LETTER, letters);
  const isNegated = others.length > 0 && others.length < letters.length;
  const members = stretches(isNegated ? others : letters).map(([from, to]) =>
    [...new Set([from, to - 1])].map((point) => spelled(point, /[-&[\\\]^|~]/)).join("-"),
  );
  return `[${isNegated ? "^" : ""}${members.join("")}]`;
}

const partsOf = (tree: Tree): readonly Tree[] =>
  tree.kind === "group" ? partsOf(tree.inner) : tree.kind === "sequence" ? tree.parts.flatMap(partsOf) : [tree];

function printPart(tree: Tree): string {
  switch (tree.kind) {
    case "letter":
      return classOf(tree.letters);
    case "anchor":
      return tree.anchor === "start" ? "\\A" : "\\Z";
    case "repeat": {
      const { min, max } = tree;
      const parts = partsOf(tree.inner);
      const inner = parts.length === 1 && parts[0]?.kind !== "repeat" ? print(parts) : `(?:${print(parts)})`;
      const count = min === max ? `{${min}}` : `{${min},${Number.isFinite(max) ? max : ""}}`;
      return inner + ({ "{0,}": "*", "{1,}": "+", "{0,1}": "?" }[count] ?? count);
    }
    case "choice":
      return `(?:${tree.parts.map((part) => print(partsOf(part))).join("|")})`;
    default:
      return print(partsOf(tree));
  }
}

const print = (parts: readonly Tree[]): string => parts.map(printPart).join("");

export interface Regex {
  /** For a raw string in double quotes. */
  readonly source: string;
  readonly method: "fullmatch" | "match" | "search";
}

/** The pattern for `re`, if that is sure to take time in step with the text's length. */
export function linearRegex(tree: Tree): Regex | undefined {
  const parts = partsOf(tree);
  const isAnchor = (part: Tree | undefined, anchor: string): boolean =>
    part?.kind === "anchor" && part.anchor === anchor;
  const starts = isAnchor(parts[0], "start");
  // A search begins anew at each place.
  if (!(paths(tree, END) * (starts ? 1 : Math.max(1, reach(tree))) <= MOST_PATHS)) return undefined;
  if (!starts) return { source: print(parts), method: "search" };
  const ends = isAnchor(parts.at(-1), "end");
  return { source: print(parts.slice(1, ends ? -1 : undefined)), method: ends ? "fullmatch" : "match" };
}
