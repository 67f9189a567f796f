import { type Cuts, has, subtract, uniteAll } from "../cuts.ts";
import data from "./unicode.json" with { type: "json" };

/** A set of code points. */
export type Letters = Cuts<number>;

export const ANY_LETTER: Letters = [0, 0x110000];

export const pointsOf = (text: string): number[] => Array.from(text, (letter) => letter.codePointAt(0) as number);
export const lettersOf = (points: readonly number[]): Letters => uniteAll(points.map((point) => [point, point + 1]));
export const allBut = (letters: Letters): Letters => subtract(ANY_LETTER, letters);

export const DIGITS: Letters = [0x30, 0x3a];
export const WORD_LETTERS: Letters = [0x30, 0x3a, 0x41, 0x5b, 0x5f, 0x60, 0x61, 0x7b];
export const LINE_BREAKS: Letters = lettersOf([0x0a, 0x0d, 0x2028, 0x2029]);
export const SPACES: Letters = uniteAll([
  [0x09, 0x0e, 0x2000, 0x200b],
  lettersOf([0x20, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff]),
]);

export const PROPERTY_NAMES: readonly string[] = Object.keys(data.properties);

/** A general category such as `Lu`, a group of them such as `L`, or `Script=Greek`. */
export function property(name: string): Letters | undefined {
  const sets = Object.entries(data.properties)
    .filter(([key]) => key === name || (key.length === 2 && key[0] === name))
    .map(([, distances]) => {
      const edges: number[] = [];
      for (const distance of distances.split(" ")) edges.push((edges.at(-1) ?? 0) + Number(distance));
      return edges;
    });
  return sets.length > 0 ? uniteAll(sets) : undefined;
}

/** Each code point that the case changes, ascending, with the ones that it becomes. */
export function caseChanges(to: "upper" | "lower"): { readonly from: number; readonly to: readonly number[] }[] {
  return data[to]
    .split(" ")
    .map(pointsOf)
    .map(([from = 0, ...rest]) => ({ from, to: rest }));
}

let alike: readonly number[][] | undefined;

/** The set, and all that differs from one of its members only by case. */
export function inAnyCase(letters: Letters): Letters {
  alike ??= data.alike.split(" ").map(pointsOf);
  const added = alike.filter((group) => group.some((point) => has(letters, point))).flat();
  return uniteAll([letters, lettersOf(added)]);
}
