import { MAX_PATTERN_CELLS } from "../limits.ts";
import { classOf, type Matcher, Numbering } from "./automata.ts";
import { tooComplex } from "./nfa.ts";
import { pointsOf } from "./unicode.ts";

/** In the order in which an example would rather have them. */
const PLAIN_LETTERS = pointsOf("abcxyzABCXYZ1234567890defghijklmnopqrstuvwDEFGHIJKLMNOPQRSTUVW-_./:@ +é😀");

const isPrintable = (point: number): boolean => point > 0x20 && (point < 0x7f || point > 0xa0);

interface Place {
  readonly states: readonly number[];
  /** Counted only up to the least length. */
  readonly length: number;
}

/** Makes texts that hold a match of each of some patterns, and whose length is within bounds. */
export class Sampler {
  /** The letters that are tried, grouped where the patterns cannot tell them apart. */
  private readonly letters: readonly (readonly number[])[];
  private readonly next: number[][] = [];
  /** From each place, the fewest letters that make a whole text. */
  private readonly distances: number[];
  private readonly maxLength: number;

  constructor(matchers: readonly Matcher[], minLength = 0, maxLength = Infinity) {
    this.maxLength = maxLength;
    const starts = matchers.flatMap(({ alphabet }) => alphabet.starts).filter((point) => point >> 11 !== 0x1b);
    const groups = new Numbering<number[]>();
    for (const point of new Set([...PLAIN_LETTERS, ...starts.filter(isPrintable), ...starts, 0xe000])) {
      const group = groups.of(matchers.map(({ alphabet }) => classOf(alphabet, point)).join(), []);
      groups.all[group]?.push(point);
    }
    this.letters = groups.all;

    const places = new Numbering<Place>();
    const numberOf = (place: Place): number => places.of(`${place.states} ${place.length}`, place);
    numberOf({ states: matchers.map(() => 0), length: 0 });
    for (const { states, length } of places.all) {
      if (places.all.length * this.letters.length > 10 * MAX_PATTERN_CELLS) throw tooComplex();
      const after = ([point = 0]: readonly number[]): Place => ({
        states: matchers.map(({ alphabet, next }, at) => next[states[at] ?? 0]?.[classOf(alphabet, point)] ?? 0),
        length: Math.min(length + 1, minLength),
      });
      this.next.push(this.letters.map(after).map(numberOf));
    }

    const sources = places.all.map((): number[] => []);
    for (const [from, row] of this.next.entries()) for (const to of new Set(row)) sources[to]?.push(from);
    const isWhole = ({ states, length }: Place): boolean =>
      length === minLength && matchers.every(({ accepts }, at) => accepts[states[at] ?? 0]);
    this.distances = places.all.map((place) => (isWhole(place) ? 0 : Infinity));
    const queue = [...this.distances.keys()].filter((place) => this.distances[place] === 0);
    for (const to of queue) {
      for (const from of sources[to] ?? []) {
        if (this.distances[from] !== Infinity) continue;
        this.distances[from] = this.distance(to) + 1;
        queue.push(from);
      }
    }
  }

  private distance(place: number): number {
    return this.distances[place] as number;
  }

  /**
   * A text, or undefined if there is none. It wanders for about `length` letters and then ends as soon as it can.
   * `choose` picks one of so many options; the first is the plainest.
   */
  sample(length = 0, choose: (count: number) => number = () => 0): string | undefined {
    if (this.distance(0) === Infinity || this.distance(0) > this.maxLength) return undefined;
    const points: number[] = [];
    for (let place = 0; ; ) {
      const room = Math.max(Math.min(length, this.maxLength) - points.length, this.distance(place));
      const row = this.next[place] as number[];
      const open = [...row.keys()].filter((group) => this.distance(row[group] as number) < room);
      if (open.length === 0) return points.map((point) => String.fromCodePoint(point)).join("");
      const group = open[choose(open.length)] as number;
      const letters = this.letters[group] as readonly number[];
      points.push(letters[choose(letters.length)] as number);
      place = row[group] as number;
    }
  }
}
