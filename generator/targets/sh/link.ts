import { AWK_PROSE, awkLibrary } from "./library.ts";
import { indent } from "./syntax.ts";
import { wrapped } from "./wrap.ts";

/** What one shell function has awk do. */
export interface Main {
  /** Statements that run once, after every constant and type is made. */
  readonly start: readonly string[];
  /** A statement that runs for each line of input. */
  readonly eachLine?: string;
}

export interface Linked {
  /** What two or more of the mains need, or else the helpers of the only one. Each runs after it. */
  readonly shared: string;
  /** The rest of each main's program. */
  readonly own: readonly string[];
}

/** A byte that no UTF-8 text holds stands for null. */
const SET_NULL = String.raw`NULL = "\377"`;

const isFunction = (text: string): boolean => /^function /m.test(text);

const mentionsOf = ({ start, eachLine = "" }: Main): string[] =>
  [...start, eachLine].join("\n").replace(AWK_PROSE, "").match(/\w+/g) ?? [];

/** Sorts definitions by who needs them, so that each is written once and a call's awk parses little that it cannot use. */
export function link(definitions: readonly string[], mains: readonly Main[]): Linked {
  const library = awkLibrary(definitions);
  const generated = new Set(definitions);
  const needs = mains.map((main) => new Set(library.select(mentionsOf(main)).texts));
  const isShared = (text: string): boolean =>
    needs.length === 1 ? !generated.has(text) : needs.filter((need) => need.has(text)).length > 1;
  const program = (texts: readonly string[], first: readonly string[], { start, eachLine }: Main): string => {
    const settings = texts.filter((text) => !isFunction(text)).flatMap((text) => text.split("\n"));
    const helpers = texts.filter((text) => !generated.has(text));
    return [
      ...texts.filter((text) => generated.has(text) && isFunction(text)),
      ["BEGIN {", ...indent([...first, ...settings, ...start]).flatMap(wrapped), "}"].join("\n"),
      ...(eachLine ? [`{ ${eachLine} }`] : []),
      ...(helpers.length > 0 ? [`# The rest is support code, the same for any policy.\n${helpers.join("\n\n")}`] : []),
    ].join("\n\n");
  };
  const all = library.select(mains.flatMap(mentionsOf)).texts;
  const unshared = all.filter((text) => !isShared(text));
  return {
    shared: program(all.filter(isShared), [SET_NULL], { start: [] }),
    own: mains.map((main, at) =>
      program(
        unshared.filter((text) => needs[at]?.has(text)),
        [],
        main,
      ),
    ),
  };
}
