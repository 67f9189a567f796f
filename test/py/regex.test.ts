// POLICYGEN_FUZZ=N tries more patterns.
import { expect, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { isMatch } from "../../generator/pattern/automata.ts";
import { FORMATS, formatPattern } from "../../generator/pattern/formats.ts";
import { matcherOf } from "../../generator/pattern/matcher.ts";
import { parsePattern } from "../../generator/pattern/parse.ts";
import { linearRegex } from "../../generator/targets/py/regex.ts";
import { randomPattern } from "../library/random-pattern.ts";
import { available } from "../support/cli.ts";
import { expectSuccess } from "../support/native.ts";

const regexOf = (source, flags = "") => linearRegex(parsePattern(source, flags).tree);

test.each([
  "^(a+)+$",
  "^(a|aa)*b",
  "^(a*)*b",
  "^a*a*b",
  "a+b",
  "^(a|b|ab)*$",
  "^(a?){30}a{30}$",
  "^(|){20}a",
  "^.*a.*b$",
])("%s, on which `re` could backtrack at length, is left to the automaton", (source) =>
  expect(regexOf(source)).toBeUndefined(),
);

test("a usual pattern reads as it was written", () => {
  expect(regexOf("^/users/[^/]+/orders$")).toEqual({ source: "/users/[^/]+/orders", method: "fullmatch" });
  expect(regexOf("^[A-Z]{2}(-\\d+)?")).toEqual({ source: "[A-Z]{2}(?:-[0-9]+)?", method: "match" });
});

test.runIf(available("python3"))("`re` agrees with the automaton on each pattern that it is given", () => {
  const random = new Random(1);
  const letters = [..."aaabbcA1 \né😀"];
  const drawn = Array.from({ length: Number(process.env.POLICYGEN_FUZZ ?? 600) }, () => ({
    source: random.pick(["^(?:%)$", "^(?:%)", "%"]).replace("%", () => randomPattern(random).source),
    flags: random.pick(["", "", "i", "m", "s"]),
    texts: random.times(30, 30, () => random.times(0, 4, () => random.pick(letters)).join("")),
  }));
  const marks = Array.from({ length: 128 }, (_, point) => String.fromCodePoint(point));
  const spelled = marks.flatMap((mark, point) =>
    ["^\\u{%}$", "^[\\u{%}é]$", "^[^\\u{%}]$"].map((form) => ({
      source: form.replace("%", point.toString(16)),
      flags: "",
      texts: [mark, `${mark}\n`, "é", "\\", "-"],
    })),
  );
  const formats = Object.entries(FORMATS).map(([name, { examples }]) => ({
    source: formatPattern(name),
    flags: "",
    texts: examples.flatMap((text) => [text, `${text}\n`, text.slice(1), `${text}0`]),
  }));
  const cases = [...drawn, ...spelled, ...formats].flatMap(({ source, flags, texts }) => {
    const regex = regexOf(source, flags);
    return regex ? [{ ...regex, texts, answers: texts.map((text) => isMatch(matcherOf(source, flags), text)) }] : [];
  });
  expect(cases.length).toBeGreaterThan(spelled.length + drawn.length / 10);
  const checks = cases.map(
    ({ source, method, texts, answers }) =>
      `assert [re.${method}(r"${source}", text) is not None for text in ${JSON.stringify(texts)}] == [${answers.map(Number)}], r"${source}"`,
  );
  expectSuccess("python3", ["-Werror", "-"], { input: ["import re", ...checks].join("\n") });
});
