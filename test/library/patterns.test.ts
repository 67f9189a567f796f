// JavaScript's own matcher and Node's BlockList are the judges. POLICYGEN_FUZZ=N tries more.
import { BlockList, isIP } from "node:net";
import { describe, expect, test } from "vitest";
import { PolicyError } from "../../generator/diagnostic.ts";
import { feelText } from "../../generator/feel/print.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { isMatch } from "../../generator/pattern/automata.ts";
import { matcherOf } from "../../generator/pattern/matcher.ts";
import { Sampler } from "../../generator/pattern/samples.ts";
import unicode from "../../generator/pattern/unicode.json";
import { ask, compile, inputs } from "../support/policy.ts";
import { randomPattern, replaced, splitBy } from "./random-pattern.ts";
import { answersEverywhere, type Case } from "./support.ts";

const ROUNDS = Number(process.env.POLICYGEN_FUZZ ?? 200);
const schema = inputs({ a: { type: "string" }, b: { type: "string" } });

function patternCases(seed: number): Case[] {
  const random = new Random(seed);
  const { source, groups } = randomPattern(random);
  const flags = random.pick(["", "", "i", "m", "s", "ims"]);
  const texts = random.times(12, 12, () => random.times(0, 7, () => random.pick([..."aaabbcA1 \né😀"])).join(""));
  const template = `<$0${groups > 0 ? `|$1|$${groups}` : ""}>`;
  const [pattern, flagged] = [feelText(source), `"${flags}"`];
  const each = (expression: string, answer: (text: string) => unknown): Case => [
    expression,
    ...texts.map((a): [object, unknown] => [{ a }, answer(a)]),
  ];
  return [
    each(`matches(a, ${pattern}, ${flagged})`, (text) => replaced(text, source, flags, "\0") !== text),
    each(`replace(a, ${pattern}, "${template}", ${flagged})`, (text) => replaced(text, source, flags, template)),
    each(`split(a, ${feelText(`(?:${source})`)})`, (text) => splitBy(text, source)),
  ];
}

test("random patterns match, replace and split as JavaScript's do", { timeout: 600_000 }, () => {
  for (let seed = 0; seed < ROUNDS; seed++) {
    for (const [expression, ...pairs] of patternCases(seed)) {
      const policy = compile(schema, { decisions: { it: expression } });
      for (const [input, answer] of pairs)
        expect(ask(policy, "it", input), `${expression} of ${JSON.stringify(input)}`).toEqual(answer);
    }
  }
});

test("a sample holds a match and keeps within its lengths", () => {
  let made = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    const random = new Random(seed);
    const matcher = matcherOf(`^(?:${randomPattern(random).source})$`);
    const text = new Sampler([matcher], 2, 5).sample(random.int(0, 8), (count) => random.int(0, count - 1));
    if (text === undefined) continue;
    made++;
    expect([isMatch(matcher, text), [...text].length >= 2, [...text].length <= 5]).toEqual([true, true, true]);
  }
  expect(made).toBeGreaterThan(ROUNDS / 4);
});

test("fuzz: any run of a pattern's tokens compiles or is refused", () => {
  const random = new Random(1);
  const tokens = [
    ..."ab()[]{}|^$*+?.-,\\ 1😀",
    "(?:",
    "(?i)",
    "(?<n>",
    "\\p{",
    "Lu}",
    "\\u",
    "d800",
    "{2,",
    "\\b",
    "[^",
  ];
  for (let round = 0; round < ROUNDS * 5; round++) {
    const source = feelText(random.times(1, 8, () => random.pick(tokens)).join(""));
    const call = `replace(a, ${source}, "${random.pick(["$1", "$", "\\\\", "$01x"])}", "${random.pick(["", "x", "q", "i"])}")`;
    try {
      expect(ask(compile(schema, { decisions: { it: call } }), "it", { a: "ab 1😀" }), call).toBeTypeOf("string");
    } catch (error) {
      expect(error, call).toBeInstanceOf(PolicyError);
    }
  }
});

function addressCase(random: Random): [object, unknown] {
  const family = random.pick(["ipv4", "ipv6"] as const);
  const part = () =>
    family === "ipv4" ? random.pick([0, 1, 127, 128, 255]) : random.pick([0, 0, 0, 1, 0xdb8, 0x8000]);
  const spelled = (parts: number[]) => {
    if (family === "ipv4") return parts.join(".");
    const full = parts.map((word) => word.toString(16)).join(":");
    return random.pick([full, full.toUpperCase(), new URL(`http://[${full}]`).hostname.slice(1, -1)]);
  };
  const parts = Array.from({ length: family === "ipv4" ? 4 : 8 }, part);
  const [base, prefix] = [spelled(parts), random.int(0, family === "ipv4" ? 32 : 128)];
  const near = spelled(parts.with(random.int(0, parts.length - 1), part()));
  const a = `${base}/${prefix}`;
  const spoiled = [...near]
    .toSpliced(random.int(0, near.length), random.int(0, 2), random.pick([..."::..0g"]))
    .join("");
  if (random.chance(0.3) && !isIP(spoiled)) return [{ a, b: spoiled }, null];
  const list = new BlockList();
  list.addSubnet(base, prefix, family);
  return [{ a, b: near }, list.check(near, family)];
}

describe("random patterns, addresses and letters", () => {
  const random = new Random(1);
  // Another version of Unicode has other letters, but none of these has changed since the 1990s.
  const last = process.versions.unicode === unicode.version ? 0x1e950 : 0x17f;
  const cased = Array.from({ length: last }, (_, point) => String.fromCodePoint(point))
    .filter((letter) => /\p{Cased}/u.test(letter))
    .join(" ");
  answersEverywhere(schema, [
    ...Array.from({ length: Math.ceil(ROUNDS / 40) }, (_, seed) => patternCases(1e6 + seed)).flat(),
    ["cidr contains(a, b)", ...random.times(ROUNDS, ROUNDS, () => addressCase(random))],
    ["[upper case(a), lower case(a)]", [{ a: cased }, [cased.toUpperCase(), cased.toLowerCase()]]],
  ]);
});
