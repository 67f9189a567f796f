import { LINE_WIDTH } from "../../emit/layout.ts";
import { INDENT } from "./syntax.ts";

/** A string, a bracket, a comment, or a space with the operator that follows it. */
const TOKEN = /"(?:[^"\\]|\\.)*"|[()[\]]| +#.*| +(?:[?:] )?/g;

/** A space that is never broken: one after a keyword, around `=`, or before a brace. */
const GLUED = /(?<=\b(?:if|else|for|function|return)| =) | (?:= |{$)/y;

/** A line is broken no earlier than this, to keep it from running down the page. */
const MIN_WIDTH = 30;

const HANGING = INDENT.repeat(2);
const RECORD = "new_record(";

/** A space, or the place between a bracket and a string, at which a line may be broken. */
interface Gap {
  readonly start: number;
  readonly end: number;
  /** Lower for a space between larger parts. */
  readonly rank: number;
  /** awk itself reads on only after a comma, `&&`, `||` or the test of an `if`. */
  readonly needsBackslash: boolean;
  /** If it is between two fields of a record, where that record's first field starts. */
  readonly record: number | undefined;
}

interface Bracket {
  readonly end: number;
  readonly isSquare: boolean;
  readonly isRecord: boolean;
  commas: number;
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
  const open: Bracket[] = [];
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    if (token === "(" || token === "[") {
      open.push({ end: index + 1, isSquare: token === "[", isRecord: line.endsWith(RECORD, index + 1), commas: 0 });
      if (line[index + 1] !== '"') continue;
      const rank = (open.length + 1) * RANKS_A_LEVEL;
      gaps.push({ start: index + 1, end: index + 1, rank, needsBackslash: true, record: undefined });
    } else if (token === ")" || token === "]") {
      open.pop();
    } else if (index > 0 && token.startsWith(" ") && !token.includes("#")) {
      const before = line.slice(index - 2, index);
      const inner = open.at(-1);
      const isInRecord = inner?.isRecord === true && before.endsWith(",");
      if (isInRecord && inner.commas++ % 2 === 0) continue;
      GLUED.lastIndex = index;
      if (GLUED.test(line)) continue;
      const endsTest = !inner && line.startsWith(" return ", index);
      gaps.push({
        start: index,
        end: index + 1,
        rank: endsTest ? -1 : open.length * RANKS_A_LEVEL + rankOf(before, token),
        needsBackslash: inner?.isSquare === true || !(endsTest || /,$|&&|\|\|/.test(before)),
        record: isInRecord ? inner.end : undefined,
      });
    }
  }
  return gaps;
}

/** A line whose largest parts are a record's fields, with a line for each. */
function fieldByField(line: string, margin: string, gaps: readonly Gap[]): string[] | undefined {
  const first = line.indexOf(RECORD) + RECORD.length;
  const cuts = gaps.filter(({ record }) => record === first);
  if (
    !cuts[0] ||
    first > LINE_WIDTH - 2 ||
    gaps.some(({ start, rank }) => start > first && rank < (cuts[0] as Gap).rank)
  )
    return undefined;
  const starts = [first, ...cuts.map(({ end }) => end)];
  const fields = starts.map((start, at) => margin + line.slice(start, cuts[at]?.start));
  return [`${line.slice(0, first)} \\`, ...fields.flatMap(wrapped)];
}

/** A line of generated awk, which holds no pattern, as lines of ordinary length. It breaks between the largest parts. */
export function wrapped(line: string): string[] {
  if (line.length <= LINE_WIDTH || /^ *#/.test(line)) return [line];
  const margin = " ".repeat(line.search(/\S/)) + HANGING;
  const gaps = gapsOf(line);
  const fields = fieldByField(line, margin, gaps);
  if (fields) return fields;
  const lines: string[] = [];
  let [from, next, lead] = [0, 0, ""];
  while (lead.length + line.length - from > LINE_WIDTH && next < gaps.length) {
    const widthAt = (at: number): number => lead.length + (gaps[at] as Gap).start - from;
    let best = next;
    for (let at = next + 1; at < gaps.length && widthAt(at) <= LINE_WIDTH - 2; at++) {
      if (widthAt(best) < MIN_WIDTH || (gaps[at] as Gap).rank <= (gaps[best] as Gap).rank) best = at;
    }
    const { start, end, needsBackslash } = gaps[best] as Gap;
    lines.push(lead + line.slice(from, start) + (needsBackslash ? " \\" : ""));
    [from, next, lead] = [end, best + 1, margin];
  }
  return [...lines, lead + line.slice(from)];
}
