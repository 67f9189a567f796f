import { and, choose, integer, not, or, part } from "../compose/build.ts";
import { collect, mapList } from "../compose/loops.ts";
import { stretches } from "../cuts.ts";
import type { Expr } from "../ir/expr.ts";
import { BOOLEAN, TEXT } from "../ir/type.ts";
import { caseChanges, type Letters, SPACES } from "../pattern/unicode.ts";
import {
  at,
  COUNT,
  COUNTS,
  codePoints,
  either,
  fold,
  fromCodePoints,
  gather,
  is,
  minus,
  naming,
  plus,
  pointOf,
  type Routine,
  rest,
  routine,
  size,
  table,
  upTo,
} from "./build.ts";

const HALVES = Array.from({ length: 15 }, (_, power) => 2 ** (14 - power));

export const stretchOf = routine(
  {
    name: "stretch of",
    description: "The index of the last of the ascending starts that is at most the point.",
    takes: { starts: COUNTS, point: COUNT },
  },
  (starts, point) =>
    fold(table("halves", HALVES), ["found", "half"], 0, (found, half) =>
      naming((name) => {
        const next = name("next", plus(found, half));
        return either(and([is(next, "<", size(starts)), is(at(starts, next), "<=", point)]), next, found);
      }),
    ),
);

export const isAmong = (point: Expr, letters: Letters): Expr =>
  or(
    stretches(letters).map(([from, to]) =>
      to === from + 1 ? is(point, "=", from) : and([is(point, ">=", from), is(point, "<", to)]),
    ),
  );

export const excerpt = routine(
  {
    name: "excerpt",
    description: "The text of the code points from `start` up to `end`.",
    takes: { points: COUNTS, start: COUNT, end: COUNT },
  },
  (points, start, end) =>
    fromCodePoints(mapList(upTo(minus(end, start)), (offset) => at(points, plus(start, offset)), "offset")),
);

const isSpace = routine(
  { name: "is space", description: "Whether a code point is white space.", takes: { point: COUNT } },
  (point) => isAmong(point, SPACES),
);

export const trim = routine(
  { name: "trim", description: "The text without white space at its ends.", takes: { text: TEXT } },
  (text) =>
    naming((name) => {
      const points = name("points", codePoints(text));
      const end = name(
        "end",
        fold(points, ["end", "point"], 0, (last, point, index) => either(isSpace(point), last, plus(index, 1))),
      );
      const start = name(
        "start",
        fold(points, ["start", "point"], 0, (first, point, index) =>
          either(and([is(first, "=", index), is(index, "<", end), isSpace(point)]), plus(index, 1), first),
        ),
      );
      return choose(is(minus(end, start), "=", size(points)), text, excerpt(points, start, end));
    }),
);

type Case = "upper" | "lower";

/** From `start` on, each `stride`th code point moves by `shift`. */
interface Run {
  readonly start: number;
  readonly shift: number;
  stride: number;
  last: number;
}

function runsOf(to: Case): Run[] {
  const runs: Run[] = [{ start: 0, last: 0, shift: 0, stride: 1 }];
  for (const {
    from,
    to: [only = 0, more],
  } of caseChanges(to)) {
    if (more !== undefined) continue;
    const run = runs.at(-1) as Run;
    const gap = from - run.last;
    if (run.shift === only - from && (gap === run.stride || (run.start === run.last && gap === 2)))
      Object.assign(run, { last: from, stride: gap });
    else runs.push({ start: from, last: from, shift: only - from, stride: 1 });
  }
  return runs;
}

const caseOfPoint = (to: Case): Routine =>
  routine(
    {
      name: `${to} case points`,
      description: `A code point in ${to} case, which may take several.`,
      takes: { point: COUNT },
    },
    (point) =>
      naming((name) => {
        const runs = runsOf(to);
        const column = (key: keyof Run): Expr =>
          table(
            `${to} case ${key}s`,
            runs.map((run) => run[key]),
          );
        const run = name("run", stretchOf(column("start"), point));
        const moves = and([
          is(point, "<=", at(column("last"), run)),
          is(rest(minus(point, at(column("start"), run)), at(column("stride"), run)), "=", 0),
        ]);
        const long = caseChanges(to).filter((change) => change.to.length > 1);
        const sources = table(
          `${to} case long sources`,
          long.map(({ from }) => from),
        );
        const row = name("row", stretchOf(sources, point));
        const isLong = name("is long", is(at(sources, row), "=", point));
        const pieces = [0, 1, 2].map((place) => {
          const piece = at(
            table(
              `${to} case long ${["firsts", "seconds", "thirds"][place]}`,
              long.map((change) => change.to[place] ?? 0),
            ),
            row,
          );
          return part(piece, and([isLong, is(piece, ">", 0)]));
        });
        const single = either(moves, plus(point, at(column("shift"), run)), point);
        return gather(COUNTS, [part(single, not(isLong)), ...pieces]);
      }),
  );

const isGreekAt = routine(
  {
    name: "is greek at",
    description: "Whether a Greek letter stands at an index.",
    takes: { points: COUNTS, index: COUNT },
    gives: BOOLEAN,
  },
  (points, index) =>
    and([
      is(index, ">=", 0),
      is(index, "<", size(points)),
      naming((name) => isAmong(name("point", at(points, index)), [0x386, 0x387, 0x388, 0x3e2, 0x1f00, 0x1ffd])),
    ]),
);

const only = (point: Expr): Expr => ({ kind: "list", type: COUNTS, args: [point] });

export const changeCase = (to: Case): Routine =>
  routine({ name: `${to} case`, description: `The text in ${to} case.`, takes: { text: TEXT } }, (text) =>
    naming((name) => {
      const points = name("points", codePoints(text));
      const [first, shift] = to === "upper" ? [pointOf("a"), minus] : [pointOf("A"), plus];
      const changed = (point: Expr, index: Expr): Expr => {
        const ascii = either(isAmong(point, [first, first + 26]), shift(point, 32), point);
        const endsWord = and([
          is(point, "=", pointOf("Σ")),
          isGreekAt(points, minus(index, 1)),
          not(isGreekAt(points, plus(index, 1))),
        ]);
        const other = caseOfPoint(to)(point);
        return choose(
          is(point, "<", 128),
          only(ascii),
          to === "lower" ? choose(endsWord, only(integer(pointOf("ς"))), other) : other,
        );
      };
      return fromCodePoints(collect(points, (point, index) => part(changed(point, index), undefined, true), "point"));
    }),
  );
