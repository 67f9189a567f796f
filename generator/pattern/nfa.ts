import { has } from "../cuts.ts";
import { MAX_PATTERN_STEPS } from "../limits.ts";
import { type Anchor, type Pattern, PatternError, type Tree } from "./parse.ts";
import { type Letters, LINE_BREAKS } from "./unicode.ts";

/** What stands on one side of a place in the text, as far as anchors care. */
export type Side = "edge" | "break" | "word" | "other";

type Node =
  | { readonly kind: "accept" }
  | { readonly kind: "letter"; readonly letters: Letters; readonly next: number }
  | { readonly kind: "anchor"; readonly anchor: Anchor; readonly next: number }
  /** The earlier way is preferred. */
  | { readonly kind: "fork"; readonly ways: number[] }
  | { readonly kind: "mark"; readonly marks: number; readonly next: number }
  /** Around an optional round of a repeat, which may not be empty. */
  | { readonly kind: "enter" | "leave"; readonly next: number };

/** A way to a letter's node or to ACCEPT that reads nothing, with the marks that it passes. */
export interface Way {
  readonly to: number;
  readonly marks: number;
}

export const ACCEPT = 0;

/** The bit that marks where the match (0), or the `index`th of the marked groups, starts. The next bit marks its end. */
export const startMark = (index: number): number => 4 ** index;

const MIRRORED: Readonly<Partial<Record<Anchor, Anchor>>> = {
  start: "end",
  end: "start",
  "line start": "line end",
  "line end": "line start",
};

function holds(anchor: Anchor, before: Side, after: Side): boolean {
  if (anchor === "boundary" || anchor === "no boundary")
    return ((before === "word") !== (after === "word")) === (anchor === "boundary");
  const side = anchor.endsWith("start") ? before : after;
  return side === "edge" || (side === "break" && anchor.startsWith("line"));
}

export function tooComplex(): PatternError {
  return new PatternError(
    "it is too complex to be matched in linear time",
    "anchor it with ^, lower its counts such as {1,500}, or split it into several",
  );
}

interface Layout {
  /** The groups whose places are wanted. */
  readonly marked?: readonly number[];
  /** It matches the text read from its end. */
  readonly mirrored?: boolean;
  /** The optional rounds of a count are one chain that is entered anywhere, which loses the order of preference. */
  readonly chained?: boolean;
}

/** Thompson's automaton of a pattern, with the order of preference that a backtracking matcher has. */
export class Nfa {
  readonly nodes: Node[] = [{ kind: "accept" }];
  readonly start: number;
  /** The sets of letters that its anchors tell apart. */
  readonly sides = new Map<Side, Letters>();
  private readonly pattern: Pattern;
  private readonly marked: readonly number[];
  private readonly mirrored: boolean;
  private readonly chained: boolean;
  private readonly known = new Map<string, readonly Way[]>();
  private steps = 0;

  constructor(pattern: Pattern, { marked = [], mirrored = false, chained = false }: Layout) {
    this.pattern = pattern;
    this.marked = marked;
    this.mirrored = mirrored;
    this.chained = chained;
    this.start = this.build(pattern.tree, ACCEPT);
  }

  /** Counts work toward the limit for one pattern. */
  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_PATTERN_STEPS) throw tooComplex();
  }

  sideOf(point: number): Side {
    return [...this.sides].find(([, letters]) => has(letters, point))?.[0] ?? "other";
  }

  /** Every way on from a node at a place between these sides, the preferred first. */
  ways(from: number, before: Side, after: Side): readonly Way[] {
    const key = `${from} ${before} ${after}`;
    const known = this.known.get(key);
    if (known) return known;
    const ways: Way[] = [];
    const seen = new Set<number>();
    const stack = [{ at: from, marks: 0, entered: false }];
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { at, marks, entered } = top;
      if (seen.size === seen.add(2 * at + Number(entered)).size) continue;
      const node = this.nodes[at] as Node;
      if (node.kind === "accept" || node.kind === "letter") ways.push({ to: at, marks });
      else if (node.kind === "fork") for (const way of node.ways.toReversed()) stack.push({ ...top, at: way });
      else if (node.kind === "mark") stack.push({ at: node.next, marks: marks | node.marks, entered });
      else if (node.kind === "enter") stack.push({ at: node.next, marks, entered: true });
      else if (node.kind === "anchor" ? holds(node.anchor, before, after) : !entered)
        stack.push({ ...top, at: node.next });
    }
    this.spend(10 * seen.size);
    this.known.set(key, ways);
    return ways;
  }

  private add(node: Node): number {
    return this.nodes.push(node) - 1;
  }

  /** `ends` is 1 for the groups' starts, 2 for their ends and 3 for both. */
  private mark(groups: readonly number[], ends: number, next: number): number {
    const marks = this.marked.reduce((all, one, at) => all + (groups.includes(one) ? ends * startMark(at + 1) : 0), 0);
    return marks ? this.add({ kind: "mark", marks, next }) : next;
  }

  private build(tree: Tree, next: number): number {
    this.spend(100);
    switch (tree.kind) {
      case "letter":
        return this.add({ ...tree, next });
      case "anchor":
        if (tree.anchor.startsWith("line")) this.sides.set("break", LINE_BREAKS);
        if (tree.anchor.endsWith("boundary")) this.sides.set("word", this.pattern.word);
        return this.add({ ...tree, anchor: (this.mirrored && MIRRORED[tree.anchor]) || tree.anchor, next });
      case "sequence":
        return (this.mirrored ? tree.parts : tree.parts.toReversed()).reduce((to, part) => this.build(part, to), next);
      case "choice":
        return this.add({ kind: "fork", ways: tree.parts.map((part) => this.build(part, next)) });
      case "group":
        return this.mark([tree.number], 1, this.build(tree.inner, this.mark([tree.number], 2, next)));
      case "repeat":
        return this.repeat(tree, next);
    }
  }

  private repeat({ min, max, greedy, inner, groups }: Tree & { kind: "repeat" }, next: number): number {
    // Each round starts with its groups empty.
    const round = (then: number): number => this.mark(groups, 3, this.build(inner, then));
    const optional = (then: number): number[] => {
      const more = this.add({ kind: "enter", next: round(this.add({ kind: "leave", next: then })) });
      return greedy ? [more, next] : [next, more];
    };
    let rest = next;
    if (max === Infinity) {
      const ways: number[] = [];
      rest = this.add({ kind: "fork", ways });
      ways.push(...optional(rest));
    } else if (this.chained) {
      const ways = [next];
      for (let count = min; count < max; count++) ways.push(round(ways.at(-1) as number));
      rest = this.add({ kind: "fork", ways });
    } else for (let count = min; count < max; count++) rest = this.add({ kind: "fork", ways: optional(rest) });
    for (let count = 0; count < min; count++) rest = round(rest);
    return rest;
  }
}
