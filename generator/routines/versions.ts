import { choose, compare, concat, integer, list, op, text as textOf } from "../compose/build.ts";
import { mapList } from "../compose/loops.ts";
import type { Expr } from "../ir/expr.ts";
import { BOOLEAN, TEXT } from "../ir/type.ts";
import { at, COUNTS, fromCodePoints, is, lengthOf, naming, plus, pointOf, routine, size, split } from "./build.ts";
import { matching } from "./patterns.ts";

const from = (text: Expr, start: Expr): Expr => op("slice", TEXT, text, start, lengthOf(text));

const counted = routine(
  {
    name: "counted digits",
    description: "Digits after a letter for their count, so that they sort by value.",
    takes: { digits: TEXT },
  },
  (digits) => concat([fromCodePoints(list(COUNTS, [plus(pointOf("@"), lengthOf(digits))])), digits]),
);

const stageKey = routine(
  {
    name: "stage key",
    description: "A pre-release such as rc.1 as text that sorts as SemVer does.",
    takes: { text: TEXT },
  },
  (text) => {
    const key = (name: Expr): Expr =>
      choose(
        matching("digits", String.raw`^\d+$`)(name),
        concat([textOf("#"), counted(name)]),
        concat([textOf("%"), name]),
        TEXT,
      );
    return op("join", TEXT, mapList(split(text, textOf(".")), key, "name"), textOf(" "));
  },
);

/** A release ends in `~`, which sorts after the `-` that starts a pre-release. */
export const versionKey = routine(
  { name: "version key", description: "A valid version as text that sorts as SemVer does.", takes: { text: TEXT } },
  (text) =>
    naming((name) => {
      const plain = name(
        "plain",
        choose(op("startsWith", BOOLEAN, text, textOf("v")), from(text, integer(1)), text, TEXT),
      );
      const ranked = name("ranked", at(split(plain, textOf("+")), 0));
      const core = name("core", at(split(ranked, textOf("-")), 0));
      const numbers = name("numbers", split(core, textOf(".")));
      const number = (index: number): Expr =>
        counted(
          index === 0 ? at(numbers, 0) : choose(is(size(numbers), ">", index), at(numbers, index), textOf("0"), TEXT),
        );
      const stage = concat([textOf("-"), stageKey(from(ranked, plus(lengthOf(core), 1)))]);
      return concat([
        ...[0, 1, 2].map(number),
        name("stage", choose(compare("=", core, ranked), textOf("~"), stage, TEXT)),
      ]);
    }),
);
