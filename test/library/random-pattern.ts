import type { Random } from "../../generator/fuzz/values.ts";

const LETTERS = ["a", "a", "b", "b", "c", ".", "[ab]", "[^a]", "\\d", "\\w", "\\S", "é", "😀", "\\p{Ll}"];

/** A small pattern, and how many groups it has. */
export function randomPattern(random: Random): { source: string; groups: number } {
  let groups = 0;
  const piece = (depth: number): string => {
    if (random.chance(0.12)) return random.pick(["^", "$", "\\b", "\\B"]);
    const isGroup = depth > 0 && random.chance(0.35);
    const open = isGroup && (random.chance(0.6) && ++groups ? "(" : "(?:");
    const atom = open ? `${open}${choice(depth - 1)})` : random.pick(LETTERS);
    const count = random.pick(["", "", "", "*", "+", "?", "{2}", "{0,2}"]);
    return atom + count + (count && random.chance(0.3) ? "?" : "");
  };
  const choice = (depth: number): string =>
    random.times(1, 2, () => random.times(random.chance(0.1) ? 0 : 1, 3, () => piece(depth)).join("")).join("|");
  const source = choice(2);
  // A longer one may be refused as too complex.
  return source.length > 60 ? randomPattern(random) : { source, groups };
}

/** JavaScript's matches, without those that V8 finds in the middle of a surrogate pair. */
function matchesIn(text: string, source: string, flags: string) {
  const sticky = new RegExp(source, `${flags}uy`);
  const found: RegExpExecArray[] = [];
  for (let at = 0; at <= text.length; ) {
    sticky.lastIndex = at;
    const match = sticky.exec(text);
    if (match) found.push(match);
    at += match?.[0].length || ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
  }
  return found;
}

export function replaced(text: string, source: string, flags: string, template: string) {
  let [result, from] = ["", 0];
  for (const match of matchesIn(text, source, flags)) {
    result += text.slice(from, match.index) + template.replace(/\$(\d+)/g, (_, group) => match[group] ?? "");
    from = match.index + match[0].length;
  }
  return result + text.slice(from);
}

export function splitBy(text: string, source: string) {
  const pieces: string[] = [];
  let from = 0;
  for (const { index, 0: found } of matchesIn(text, source, "")) {
    if (!found && (index === from || index === text.length)) continue;
    pieces.push(text.slice(from, index));
    from = index + found.length;
  }
  return [...pieces, text.slice(from)];
}
