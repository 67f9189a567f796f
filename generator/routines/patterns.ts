import { and, choose, concat, integer, op, or, part, text as textOf } from "../compose/build.ts";
import { collect, mapList } from "../compose/loops.ts";
import type { Expr } from "../ir/expr.ts";
import { TEXT } from "../ir/type.ts";
import { classOf, compileFinder, type Dfa, END_MARK } from "../pattern/automata.ts";
import { FORMATS, type Format, type FormatName, formatPattern } from "../pattern/formats.ts";
import { matcherOf } from "../pattern/matcher.ts";
import { startMark } from "../pattern/nfa.ts";
import type { Pattern } from "../pattern/parse.ts";
import {
  at,
  COUNT,
  COUNTS,
  codePoints,
  either,
  fold,
  gather,
  is,
  lengthOf,
  minus,
  naming,
  over,
  plus,
  type Routine,
  rest,
  routine,
  size,
  TEXTS,
  table,
  times,
  trying,
  upTo,
} from "./build.ts";
import { excerpt, stretchOf } from "./text.ts";

const ASCII = 128;
/** An event is its place in the text times this, plus its marks. */
const PLACE = 2 ** 22;
/** With the match itself, their marks stay below PLACE. */
export const MAX_MARKED_GROUPS = 10;

/** The column of a code point in an automaton's table. */
function columnOf({ alphabet }: Dfa, name: string, point: Expr): Expr {
  const { starts, classes } = alphabet;
  const ascii = table(
    `${name} columns`,
    Array.from({ length: ASCII }, (_, one) => classOf(alphabet, one)),
  );
  const from = starts.findLastIndex((start) => start <= ASCII);
  const beyond =
    from === starts.length - 1
      ? (classes[from] as number)
      : at(
          table(`${name} far columns`, classes.slice(from)),
          stretchOf(table(`${name} far starts`, starts.slice(from)), point),
        );
  return either(is(point, "<", ASCII), at(ascii, point), beyond);
}

/** Whether a text holds a match. A state is the offset of its row, whose last entry says whether it accepts. */
export function matching(name: string, source: string, flags = ""): Routine {
  const key = `/${source}/${flags}`;
  const description = `Whether the text matches ${name === "pattern" ? key : `the pattern of ${name}`}.`;
  return routine({ name: `matches ${name}`, key, description, takes: { text: TEXT } }, (text) => {
    const matcher = matcherOf(source, flags);
    const width = matcher.alphabet.members.length + 1;
    const rows = matcher.next.flatMap((row, state) => [...row.map((to) => to * width), Number(matcher.accepts[state])]);
    const states = table(`${name} states`, rows);
    const last = fold(codePoints(text), ["state", "point"], 0, (state, point) =>
      at(states, plus(state, columnOf(matcher, name, point))),
    );
    return is(at(states, plus(last, width - 1)), "=", 1);
  });
}

/** `text` may be written twice. */
export function hasFormat(name: FormatName, text: Expr): Expr {
  const { maxLength, examples }: Format = FORMATS[name];
  const isMatch = trying(examples, matching(name, formatPattern(name))(text));
  return maxLength ? and([isMatch, is(lengthOf(text), "<=", maxLength)]) : isMatch;
}

/** The two passes that `Finder` describes. */
const finding = (pattern: Pattern, marked: readonly number[]): Routine =>
  routine(
    {
      name: "pattern events",
      key: `${marked} ${pattern.key}`,
      description: `Where the matches of ${pattern.key} start and end: each place times ${PLACE}, plus its marks.`,
      takes: { points: COUNTS },
    },
    (points) =>
      naming((name) => {
        const { backward, forward, moves } = compileFinder(pattern, marked);
        const count = name("count", size(points));
        const backwardStates = table("pattern backward", backward.next.flat());
        const readBack = (state: Expr, behind: Expr): Expr =>
          naming((inner) => {
            const column = columnOf(backward, "pattern", inner("point", at(points, minus(minus(count, 1), behind))));
            return at(backwardStates, plus(times(state, backward.alphabet.members.length), column));
          });
        const outlooks = name("outlooks", fold(upTo(count), ["state", "behind"], 0, readBack, true));
        const rows = table(
          "pattern rows",
          moves.map(({ state }) => state * backward.next.length),
        );
        const moveOn = (move: Expr, place: Expr): Expr => {
          const outlook = either(is(place, "<", count), at(outlooks, minus(minus(count, 1), place)), 0);
          return at(table("pattern forward", forward.flat()), plus(at(rows, move), outlook));
        };
        const events = (move: Expr, place: Expr): Expr =>
          gather(
            COUNTS,
            ([0, 1] as const).map((which) => {
              const marks = at(
                table(
                  `pattern ${which ? "opening" : "closing"} marks`,
                  moves.map((one) => one.marks[which]),
                ),
                move,
              );
              return part(plus(times(place, PLACE), marks), is(marks, ">", 0));
            }),
          );
        const made = name("moves", fold(upTo(plus(count, 1)), ["move", "place"], 0, moveOn, true));
        return collect(made, (move, place) => part(events(move, place), undefined, true), "move");
      }),
  );

/** The same as `matching`, for a pattern whose tables are small only if the text is read from its end. */
export const matchingBackward = (pattern: Pattern): Routine =>
  routine(
    {
      name: "holds pattern",
      key: pattern.key,
      description: `Whether the text matches ${pattern.key}.`,
      takes: { text: TEXT },
    },
    (text) => is(size(finding(pattern, [])(codePoints(text))), ">", 0),
  );

const hasMark = (event: Expr, mark: Expr | number): Expr => is(rest(over(event, mark), 2), "=", 1);

const placesOf = routine(
  {
    name: "marked places",
    description: "For each match, the last place that has the mark.",
    takes: { events: COUNTS, mark: COUNT },
  },
  (events, mark) => {
    const latest = (place: Expr, event: Expr): Expr => either(hasMark(event, mark), over(event, PLACE), place);
    const places = fold(events, ["place", "event"], 0, latest, true);
    return collect(places, (place, index) => part(place, hasMark(at(events, index), END_MARK)), "place");
  },
);

const endBefore = (ends: Expr, index: Expr): Expr => either(is(index, ">", 0), at(ends, minus(index, 1)), 0);

/** An empty match splits nothing at an end of the text or right after another match. */
export const splitting = (pattern: Pattern): Routine =>
  routine(
    {
      name: "split at pattern",
      key: pattern.key,
      description: `The pieces around ${pattern.key}.`,
      takes: { text: TEXT },
      gives: { ...TEXTS, minItems: 1 },
    },
    (text) =>
      naming((name) => {
        const points = name("points", codePoints(text));
        const events = name("events", finding(pattern, [])(points));
        const starts = name("starts", placesOf(events, integer(startMark(0))));
        const ends = name("ends", placesOf(events, integer(END_MARK)));
        const pieces = collect(
          starts,
          (start, index) => {
            const isInside = and([is(start, ">", endBefore(ends, index)), is(start, "<", size(points))]);
            return part(
              excerpt(points, endBefore(ends, index), start),
              or([is(at(ends, index), ">", start), isInside]),
            );
          },
          "start",
        );
        const lastEnd = fold(ends, ["last", "end"], 0, (last, end, index) =>
          either(is(at(starts, index), "<", size(points)), end, last),
        );
        return gather(TEXTS, [part(pieces, undefined, true), part(excerpt(points, lastEnd, size(points)))]);
      }),
  );

/** A replacement: text, a group by its number (0 is the whole match), or null for the routine's second argument. */
export type Template = readonly (string | number | null)[];

export const markedGroups = (template: Template): number[] => [
  ...new Set(template.filter((piece): piece is number => typeof piece === "number" && piece > 0)),
];

export const replacing = (pattern: Pattern, template: Template): Routine =>
  routine(
    {
      name: "replace pattern",
      key: JSON.stringify([pattern.key, template]),
      description: `The text with each match of ${pattern.key} replaced.`,
      takes: { text: TEXT, ...(template.includes(null) && { replacement: TEXT }) },
    },
    (text, replacement) =>
      naming((name) => {
        const marked = markedGroups(template);
        const points = name("points", codePoints(text));
        const events = name("events", finding(pattern, marked)(points));
        const bounds = [0, ...marked].map((group, index): [Expr, Expr] => [
          name(group ? `starts ${group}` : "starts", placesOf(events, integer(startMark(index)))),
          name(group ? `ends ${group}` : "ends", placesOf(events, integer(2 * startMark(index)))),
        ]);
        const [starts, ends] = bounds[0] as [Expr, Expr];
        const written = (piece: Template[number], index: Expr): Expr => {
          if (typeof piece !== "number") return piece === null ? replacement : textOf(piece);
          const [from, to] = bounds[marked.indexOf(piece) + 1] as [Expr, Expr];
          return excerpt(points, at(from, index), at(to, index));
        };
        const pieces = mapList(
          starts,
          (start, index) =>
            concat([excerpt(points, endBefore(ends, index), start), ...template.map((piece) => written(piece, index))]),
          "start",
        );
        const tail = excerpt(points, endBefore(ends, size(ends)), size(points));
        return choose(is(size(events), "=", 0), text, concat([op("join", TEXT, pieces, textOf("")), tail]));
      }),
  );
