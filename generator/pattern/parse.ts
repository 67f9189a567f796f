import { type AST, RegExpParser, RegExpSyntaxError } from "@eslint-community/regexpp";
import { uniteAll } from "../cuts.ts";
import { Fault, type Span } from "../diagnostic.ts";
import { MAX_NESTING, MAX_PATTERN_LENGTH } from "../limits.ts";
import {
  ANY_LETTER,
  allBut,
  DIGITS,
  inAnyCase,
  type Letters,
  LINE_BREAKS,
  PROPERTY_NAMES,
  property,
  SPACES,
  WORD_LETTERS,
} from "./unicode.ts";

/** A pattern that cannot be compiled. */
export class PatternError extends Error {
  readonly help: string;

  constructor(message: string, help: string) {
    super(message);
    this.help = help;
  }
}

/** Runs what compiles the pattern that stands at `span`. */
export function compiling<T>(span: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw new Fault(span, `this pattern is refused: ${error.message}`, error.help);
  }
}

export type Anchor = "start" | "end" | "line start" | "line end" | "boundary" | "no boundary";

/** A pattern with its flags worked in. Groups count from 1. */
export type Tree =
  | { readonly kind: "letter"; readonly letters: Letters }
  | { readonly kind: "anchor"; readonly anchor: Anchor }
  | { readonly kind: "sequence" | "choice"; readonly parts: readonly Tree[] }
  | { readonly kind: "group"; readonly number: number; readonly inner: Tree }
  | {
      readonly kind: "repeat";
      readonly min: number;
      readonly max: number;
      readonly greedy: boolean;
      readonly inner: Tree;
      /** The groups inside it. */
      readonly groups: readonly number[];
    };

export interface Pattern {
  /** As people would write it, `/source/flags`. Equal only for patterns that do the same. */
  readonly key: string;
  readonly tree: Tree;
  readonly groups: number;
  /** What `\b` takes for a word's letters. */
  readonly word: Letters;
}

const escaped = (letter: string): string => `\\u{${letter.codePointAt(0)?.toString(16)}}`;
const CLASS_OR_ESCAPE = /\[(?:\\.|[^\\\]])*\]?|\\.|\s/gs;

/** What other dialects allow and ECMAScript's strict form does not: `\-`, `\@` and `[\w-.]`. */
function respelled(source: string): string {
  return source.replace(/(\\[dws])-|\\(.)/gis, (all, set?: string, letter?: string) =>
    set ? set + escaped("-") : /[ -/:-@[-`{-~]/.test(letter ?? "") ? escaped(letter as string) : all,
  );
}

function withoutSpace(token: string): string {
  if (/^\\\s/.test(token))
    throw new PatternError("under the flag x, a \\ before a space has no one meaning", "write [ ]");
  return /^\s/.test(token) ? "" : token;
}

function syntaxOf(source: string): AST.Pattern {
  let depth = 0;
  for (const bracket of source.replace(CLASS_OR_ESCAPE, "").match(/[()]/g) ?? []) {
    depth += bracket === "(" ? 1 : -1;
    if (depth > MAX_NESTING) throw new PatternError(`its groups nest over ${MAX_NESTING} deep`, "flatten it");
  }
  try {
    return new RegExpParser({ ecmaVersion: 2018 }).parsePattern(source, 0, source.length, { unicode: true });
  } catch (error) {
    if (!(error instanceof RegExpSyntaxError)) throw error;
    const problem = error.message.slice(error.message.lastIndexOf(": ") + 2).toLowerCase();
    throw new PatternError(problem, "write it as in JavaScript, with a \\ before each sign that stands for itself");
  }
}

/** Turns ECMAScript's syntax into a Tree. */
class Reader {
  groups = 0;
  private readonly flags: string;

  constructor(flags: string) {
    this.flags = flags;
  }

  cased(letters: Letters): Letters {
    return this.flags.includes("i") ? inAnyCase(letters) : letters;
  }

  choice({ alternatives }: { readonly alternatives: readonly AST.Alternative[] }): Tree {
    const parts = alternatives.map(
      ({ elements }): Tree => ({ kind: "sequence", parts: elements.map((element) => this.element(element)) }),
    );
    return parts.length === 1 ? (parts[0] as Tree) : { kind: "choice", parts };
  }

  private element(node: AST.Element): Tree {
    switch (node.type) {
      case "Group":
        return this.choice(node);
      case "CapturingGroup":
        return { kind: "group", number: ++this.groups, inner: this.choice(node) };
      case "Quantifier": {
        const before = this.groups;
        const inner = this.element(node.element);
        const groups = Array.from({ length: this.groups - before }, (_, at) => before + at + 1);
        return { kind: "repeat", min: node.min, max: node.max, greedy: node.greedy, inner, groups };
      }
      case "Assertion":
        if (node.kind === "word") return { kind: "anchor", anchor: node.negate ? "no boundary" : "boundary" };
        if (node.kind === "start" || node.kind === "end")
          return { kind: "anchor", anchor: this.flags.includes("m") ? `line ${node.kind}` : node.kind };
        throw new PatternError(`${node.kind} is not supported`, "test each part with a pattern of its own");
      case "Backreference":
        throw new PatternError("a backreference cannot be matched in linear time", "compare the parts with =");
      default:
        return { kind: "letter", letters: this.letters(node) };
    }
  }

  private letters(node: AST.Node): Letters {
    if (node.raw === "\\0") throw new PatternError("\\0 has no one meaning", "write \\x00 for the character");
    if (node.type === "Character") return this.cased([node.value, node.value + 1]);
    if (node.type === "CharacterClassRange") return this.cased([node.min.value, node.max.value + 1]);
    if (node.type === "CharacterClass") {
      const listed = uniteAll(node.elements.map((element) => this.letters(element)));
      return node.negate ? allBut(listed) : listed;
    }
    const set = node as AST.CharacterSet;
    if (set.kind === "any") return this.flags.includes("s") ? ANY_LETTER : allBut(LINE_BREAKS);
    if (set.kind !== "property") {
      const letters = { digit: DIGITS, space: SPACES, word: this.cased(WORD_LETTERS) }[set.kind];
      return set.negate ? allBut(letters) : letters;
    }
    const letters = property(/^(sc|Script)$/.test(set.key) ? `Script=${set.value}` : (set.value ?? ""));
    if (!letters) throw new PatternError(`${set.raw} is not supported`, `use L, N, ${PROPERTY_NAMES.join(", ")}`);
    return this.cased(set.negate ? allBut(letters) : letters);
  }
}

/** ECMAScript's patterns by code point, with FEEL's flags. They may also stand first in it, as `(?i)`. */
export function parsePattern(written: string, given = ""): Pattern {
  const stray = /[^smixq]/.exec(given)?.[0];
  if (stray) throw new PatternError(`there is no flag ${JSON.stringify(stray)}`, "use s, m, i, x or q");
  if (written.length > MAX_PATTERN_LENGTH)
    throw new PatternError(`it is over ${MAX_PATTERN_LENGTH} characters long`, "use a table, or several patterns");
  const [prefix = "", inline = ""] = /^\(\?([smix]+)\)/.exec(written) ?? [];
  const flags = given + inline;
  const body = written.slice(prefix.length);
  const dense = flags.includes("x") ? body.replace(CLASS_OR_ESCAPE, withoutSpace) : body;
  const isQuoted = given.includes("q");
  const reader = new Reader(isQuoted ? given : flags);
  const tree = reader.choice(syntaxOf(isQuoted ? Array.from(written, escaped).join("") : respelled(dense)));
  return { key: `/${written}/${given}`, tree, groups: reader.groups, word: reader.cased(WORD_LETTERS) };
}

/** The one text that a tree matches, if it is just a run of single letters. */
export function plainText(tree: Tree): string | undefined {
  if (tree.kind === "letter") {
    const [from = 0, to, more] = tree.letters;
    return to === from + 1 && more === undefined && (from < 0xd800 || from > 0xdfff)
      ? String.fromCodePoint(from)
      : undefined;
  }
  const texts = tree.kind === "sequence" ? tree.parts.map(plainText) : [undefined];
  return texts.includes(undefined) ? undefined : texts.join("");
}
