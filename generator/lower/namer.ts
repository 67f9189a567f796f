import { groupBy } from "../group.ts";
import { words } from "../words.ts";

const ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");

/** A longer name is no easier to read for being true. */
const MAX_JOINED_LENGTH = 48;

/** Names that may be used, best first. */
export type Candidates = readonly (string | undefined)[];

/** Equal for two names that some target would spell alike. */
export const spellingKey = (name: string): string => words(name).join("");

/** The last resort, for things that nothing but their order tells apart. `count` starts at 0. */
export function nth(name: string, count: number): string {
  const ordinal = ORDINALS[count];
  return ordinal ? `${ordinal} ${name}` : `${name} ${count + 2}`;
}

/** A name that is true of all of `names`: the words that they end or start with, or else a few of them, joined. */
export function sharedName(names: Iterable<string>, joiner: "or" | "and" = "or"): string | undefined {
  const all = [...new Map(Array.from(names, (name) => [spellingKey(name), name])).values()];
  if (all.length <= 1) return all[0];
  const lists = all.map(words);
  const run = (each: readonly string[][]): string[] => {
    const [first = []] = each;
    const end = first.findIndex((word, at) => each.some((other) => other[at] !== word));
    return end < 0 ? first : first.slice(0, end);
  };
  const ending = run(lists.map((list) => list.toReversed())).reverse();
  const common = [ending, run(lists)].map((part) => part.join(" ")).find((text) => /[a-z]{4}/.test(text));
  const joined = all.join(` ${joiner} `);
  return common ?? (all.length <= 3 && joined.length <= MAX_JOINED_LENGTH ? joined : undefined);
}

/** One namespace. Each thing in it gets words of its own. */
export class Namer<Thing> {
  private readonly names = new Map<Thing, string>();
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(reserved: readonly string[] = []) {
    this.taken = new Set(reserved.map(spellingKey));
  }

  /** The thing's name. One that has none yet takes the first of its candidates that is free. */
  of(thing: Thing, candidates: () => Candidates): string {
    const known = this.names.get(thing);
    if (known !== undefined) return known;
    const wanted = candidates().filter((one) => one !== undefined);
    const [first = "value"] = wanted;
    let name = wanted.find((one) => !this.taken.has(spellingKey(one))) ?? first;
    for (let count = this.counts.get(first) ?? 0; this.taken.has(spellingKey(name)); this.counts.set(first, ++count))
      name = nth(first, count);
    this.names.set(thing, name);
    this.taken.add(spellingKey(name));
    return name;
  }

  /** Names things that have an equal right. What several want goes to none of them, while they have other choices. */
  settle(things: Iterable<readonly [Thing, Candidates]>): void {
    const all = Array.from(things, ([thing, candidates]) => ({
      thing,
      wanted: [...new Set(candidates)].filter((one) => one !== undefined),
    })).filter(({ thing }) => !this.names.has(thing));
    const claims = new Map<string, number>();
    for (const { wanted } of all) {
      for (const key of new Set(wanted.map(spellingKey))) claims.set(key, (claims.get(key) ?? 0) + 1);
    }
    const firsts = groupBy(all, ({ wanted }) => spellingKey(wanted[0] ?? ""));
    for (const [key, rivals] of firsts) {
      for (const { thing, wanted } of rivals) {
        const isOwn = (one: string): boolean =>
          (rivals.length === 1 && spellingKey(one) === key) || claims.get(spellingKey(one)) === 1;
        const own = wanted.find((one) => isOwn(one) && !this.taken.has(spellingKey(one)));
        if (own !== undefined) this.of(thing, () => [own]);
      }
    }
    for (const { thing, wanted } of all) this.of(thing, () => wanted);
  }
}
