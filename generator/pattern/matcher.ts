import { compileMatcher, type Matcher } from "./automata.ts";
import { parsePattern } from "./parse.ts";

const compiled = new Map<string, Matcher>();

/** Compiles each pattern once. Throws PatternError. */
export function matcherOf(source: string, flags = ""): Matcher {
  const key = JSON.stringify([source, flags]);
  const matcher = compiled.get(key) ?? compileMatcher(parsePattern(source, flags));
  compiled.set(key, matcher);
  return matcher;
}
