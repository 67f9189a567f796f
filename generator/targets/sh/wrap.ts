import { LINE_WIDTH } from "../../emit/layout.ts";

/** A string, a bracket, a comment, or a space with the operator that follows it. */
const TOKEN = /"(?:[^"\\]|\\.)*"|[()[\]]| +#.*| +(?:[?:] )?/g;

/** A line is broken no earlier than this, to keep it from running down the page. */
const MIN_WIDTH = 50;

const HANGING = "    ";

/** A space at which a line may be broken. */
interface Gap {
  readonly start: number;
  /** Lower for a space between larger parts. */
  readonly rank: number;
  /** awk itself reads on only after a comma, `&&` or `||`. */
  readonly needsBackslash: boolean;
}

const RANKS_A_LEVEL = 6;

function rankOf(before: string, token: string): number {
  if (before.endsWith(",")) return 0;
  if (token === " : ") return 1;
  if (before === "||") return 2;
  if (token === " ? " || before === "&&") return 3;
  return /[-=<>+*]$/.test(before) ? 5 : 4;
}

function gapsOf(line: string): Gap[] {
  const gaps: Gap[] = [];
  const open: string[] = [];
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    if (token === "(" || token === "[") open.push(token);
    else if (token === ")" || token === "]") open.pop();
    else if (index > 0 && token.startsWith(" ") && !token.includes("#")) {
      const before = line.slice(index - 2, index);
      const needsBackslash = open.at(-1) === "[" || !/,$|&&|\|\|/.test(before);
      gaps.push({ start: index, rank: open.length * RANKS_A_LEVEL + rankOf(before, token), needsBackslash });
    }
  }
  return gaps;
}

/** A line of generated awk, which holds no pattern, as lines of ordinary length. It breaks between the largest parts. */
export function wrapped(line: string): string[] {
  if (line.length <= LINE_WIDTH || /^ *#/.test(line)) return [line];
  const margin = " ".repeat(line.search(/\S/)) + HANGING;
  const gaps = gapsOf(line);
  const lines: string[] = [];
  let [from, next, lead] = [0, 0, ""];
  while (lead.length + line.length - from > LINE_WIDTH && next < gaps.length) {
    const widthAt = (at: number): number => lead.length + (gaps[at] as Gap).start - from;
    let best = next;
    for (let at = next + 1; at < gaps.length && widthAt(at) <= LINE_WIDTH - 2; at++) {
      if (widthAt(best) < MIN_WIDTH || (gaps[at] as Gap).rank <= (gaps[best] as Gap).rank) best = at;
    }
    const { start, needsBackslash } = gaps[best] as Gap;
    lines.push(lead + line.slice(from, start) + (needsBackslash ? " \\" : ""));
    [from, next, lead] = [start + 1, best + 1, margin];
  }
  return [...lines, lead + line.slice(from)];
}
