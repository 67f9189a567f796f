import { has, rank } from "../cuts.ts";
import { MAX_PATTERN_CELLS } from "../limits.ts";
import { ACCEPT, Nfa, type Side, startMark, tooComplex } from "./nfa.ts";
import { type Pattern, PatternError } from "./parse.ts";
import { ANY_LETTER, type Letters } from "./unicode.ts";

/** Sorts code points into classes that a pattern cannot tell apart. Each stretch runs up to the next start. */
export interface Alphabet {
  readonly starts: readonly number[];
  readonly classes: readonly number[];
  /** The first code point of each class. */
  readonly members: readonly number[];
}

/** It starts in state 0. `next[state][class]` is the state after a letter. */
export interface Dfa {
  readonly alphabet: Alphabet;
  readonly next: readonly (readonly number[])[];
}

export interface Matcher extends Dfa {
  /** Whether a text that ends in this state holds a match. */
  readonly accepts: readonly boolean[];
}

/** What happens at one place: marks of the match that was under way, then those of one that starts here. */
export interface Move {
  readonly state: number;
  readonly marks: readonly [number, number];
}

/**
 * Finds every match in two passes. `backward` reads the text from its end, and its state at a place says which parts
 * of the pattern can be finished from there. Knowing that, the pass forward never has to back up: from state 0, it
 * makes the move `forward[state][the backward state]` at each place, the end included.
 */
export interface Finder {
  readonly backward: Dfa;
  readonly forward: readonly (readonly number[])[];
  readonly moves: readonly Move[];
}

export const classOf = ({ starts, classes }: Alphabet, point: number): number =>
  classes[rank(starts, point) - 1] as number;

/** Numbers things by their keys, in the order in which they first come. Iterating `all` also visits later ones. */
export class Numbering<T> {
  readonly all: T[] = [];
  private readonly numbers = new Map<string, number>();

  of(key: string, thing: T): number {
    const number = this.numbers.get(key) ?? this.all.push(thing) - 1;
    this.numbers.set(key, number);
    return number;
  }
}

function alphabetOf(nfa: Nfa): Alphabet {
  const listed = new Set([
    ...nfa.sides.values(),
    ...nfa.nodes.flatMap((node) => ("letters" in node ? [node.letters] : [])),
  ]);
  const sets: Letters[] = [...new Map([...listed].map((set) => [set.join(), set])).values()];
  const edges = [...new Set([0, ...sets.flat()])].filter((point) => has(ANY_LETTER, point)).sort((a, b) => a - b);
  nfa.spend(edges.length * sets.length);
  const members = new Numbering<number>();
  const all = edges.map((point) => members.of(sets.map((set) => Number(has(set, point))).join(""), point));
  const isNew = (_: number, at: number): boolean => all[at] !== all[at - 1];
  return { starts: edges.filter(isNew), classes: all.filter(isNew), members: members.all };
}

/** The nodes that can read the letter after a place and go on to a match, and what that letter is. */
interface Outlook {
  readonly live: ReadonlySet<number>;
  readonly after: Side;
}

/** The subset construction, against the direction of the automaton. */
class Outlooks {
  readonly alphabet: Alphabet;
  readonly states = new Numbering<Outlook>();
  private readonly nfa: Nfa;
  private readonly sources = new Map<string, number[][]>();

  constructor(nfa: Nfa) {
    this.nfa = nfa;
    this.alphabet = alphabetOf(nfa);
    this.states.of("edge", { live: new Set([ACCEPT]), after: "edge" });
  }

  /** `instead` may name the state that follows a letter on this side. */
  table(instead?: (outlook: Outlook, before: Side) => number | undefined): number[][] {
    const rows: number[][] = [];
    for (const outlook of this.states.all) {
      if (this.states.all.length * this.alphabet.members.length > MAX_PATTERN_CELLS) throw tooComplex();
      rows.push(
        this.alphabet.members.map((point) => instead?.(outlook, this.nfa.sideOf(point)) ?? this.step(outlook, point)),
      );
    }
    return rows;
  }

  /** For each node, the letters' nodes that lead to it. */
  private sourcesAt(before: Side, after: Side): number[][] {
    const { nfa } = this;
    let sources = this.sources.get(before + after);
    if (!sources) {
      sources = nfa.nodes.map(() => []);
      for (const [at, node] of nfa.nodes.entries())
        if (node.kind === "letter") for (const { to } of nfa.ways(node.next, before, after)) sources[to]?.push(at);
      this.sources.set(before + after, sources);
    }
    return sources;
  }

  private step({ live, after }: Outlook, point: number): number {
    const { nfa } = this;
    const before = nfa.sideOf(point);
    const sources = this.sourcesAt(before, after);
    const reached = new Set([ACCEPT]);
    for (const to of live) {
      nfa.spend(1 + (sources[to]?.length ?? 0));
      for (const at of sources[to] ?? []) {
        const node = nfa.nodes[at];
        if (node?.kind === "letter" && has(node.letters, point)) reached.add(at);
      }
    }
    return this.states.of(before + Int32Array.from(reached).sort().join(), { live: reached, after: before });
  }
}

const MERGING_STEPS = 500_000;

/** Merges the states that no text tells apart, unless finding them would take long. */
function smaller(matcher: Matcher): Matcher {
  const { alphabet, next, accepts } = matcher;
  let blocks = accepts.map(Number);
  for (let [count, steps] = [0, 0]; steps < MERGING_STEPS; steps += next.length * alphabet.members.length) {
    const firsts = new Numbering<number>();
    const before = blocks;
    blocks = next.map((row, state) => firsts.of(`${before[state]} ${row.map((to) => before[to])}`, state));
    if (firsts.all.length === count) {
      const rows = firsts.all.map((state) => (next[state] ?? []).map((to) => blocks[to] as number));
      return { alphabet, next: rows, accepts: firsts.all.map((state) => accepts[state] === true) };
    }
    count = firsts.all.length;
  }
  return matcher;
}

/** Whether a text holds a match, in one pass: reading it forward is reading backward for the mirrored pattern. */
function matcherFrom(nfa: Nfa): Matcher {
  const outlooks = new Outlooks(nfa);
  const found: Outlook = { live: new Set(), after: "edge" };
  const firsts = new Map<string, ReadonlySet<number>>();
  const matchesAt = (outlook: Outlook, before: Side): boolean => {
    const { live, after } = outlook;
    const first = firsts.get(before + after) ?? new Set(nfa.ways(nfa.start, before, after).map(({ to }) => to));
    firsts.set(before + after, first);
    nfa.spend(live.size);
    return outlook === found || [...live].some((node) => first.has(node));
  };
  const next = outlooks.table((outlook, before) =>
    matchesAt(outlook, before) ? outlooks.states.of("found", found) : undefined,
  );
  const accepts = outlooks.states.all.map((outlook) => matchesAt(outlook, "edge"));
  return smaller({ alphabet: outlooks.alphabet, next, accepts });
}

/** A chain of rounds suits long anchored counts, and nested ones suit a gap between two words. */
export function compileMatcher(pattern: Pattern): Matcher {
  try {
    return matcherFrom(new Nfa(pattern, { mirrored: true, chained: true }));
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    return matcherFrom(new Nfa(pattern, { mirrored: true }));
  }
}

export function isMatch({ alphabet, next, accepts }: Matcher, text: string): boolean {
  let state = 0;
  for (const letter of text) state = next[state]?.[classOf(alphabet, letter.codePointAt(0) as number)] as number;
  return accepts[state] === true;
}

export const END_MARK = 2 * startMark(0);

/** `marked` lists the groups whose places are wanted. */
export function compileFinder(pattern: Pattern, marked: readonly number[]): Finder {
  const nfa = new Nfa(pattern, { marked });
  const outlooks = new Outlooks(nfa);
  const backward = { alphabet: outlooks.alphabet, next: outlooks.table() };
  /** `resume` is the node that a match under way has come to. */
  const states = new Numbering<{ readonly resume: number | undefined; readonly before: Side }>();
  const moves = new Numbering<Move>();
  states.of("", { resume: undefined, before: "edge" });
  moves.of("0 0,0", { state: 0, marks: [0, 0] });
  // A match starts with all of its groups empty.
  const opening = startMark(marked.length + 1) - 1 - END_MARK;
  const forward: number[][] = [];
  for (const { resume, before } of states.all) {
    if (states.all.length * backward.next.length > MAX_PATTERN_CELLS) throw tooComplex();
    const move = ({ live, after }: Outlook): number => {
      const follow = (from: number | undefined, first: number): { marks: number; next?: number } => {
        const ways = from === undefined ? [] : nfa.ways(from, before, after);
        nfa.spend(ways.length);
        const way = ways.find(({ to }) => live.has(to));
        const node = way && nfa.nodes[way.to];
        if (!way) return { marks: 0 };
        return node?.kind === "letter"
          ? { marks: first | way.marks, next: node.next }
          : { marks: first | way.marks | END_MARK };
      };
      const old = follow(resume, 0);
      const fresh = follow(old.next === undefined ? nfa.start : undefined, opening);
      const next = old.next ?? fresh.next;
      const state = after === "edge" ? 0 : states.of(`${next} ${after}`, { resume: next, before: after });
      const marks = [old.marks, fresh.marks] as const;
      return moves.of(`${state} ${marks}`, { state, marks });
    };
    forward.push(outlooks.states.all.map(move));
  }
  return { backward, forward, moves: moves.all };
}
