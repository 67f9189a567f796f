import {
  and,
  choose,
  compare,
  concat,
  integer,
  list,
  makeRecord,
  not,
  op,
  or,
  part,
  text as textOf,
} from "../compose/build.ts";
import { collect, mapList } from "../compose/loops.ts";
import { nullIf, strict } from "../compose/nulls.ts";
import type { Expr } from "../ir/expr.ts";
import { BOOLEAN, numberType, orNull, TEXT } from "../ir/type.ts";
import {
  at,
  COUNT,
  COUNTS,
  codePoints,
  either,
  fold,
  fromCodePoints,
  gather,
  greatest,
  is,
  least,
  minus,
  naming,
  over,
  plus,
  pointOf,
  rest,
  routine,
  size,
  split,
  table,
  times,
  upTo,
} from "./build.ts";
import { hasFormat, matching } from "./patterns.ts";

const WORD = 0x10000;
const contains = (text: Expr, sign: string): Expr => op("contains", BOOLEAN, text, textOf(sign));

/** The digits read so far of the last octet are the total's low byte. */
export const ipv4Number = routine(
  {
    name: "ipv4 number",
    description: "A valid IPv4 address as a number.",
    takes: { text: TEXT },
    gives: numberType(0, 2 ** 32 - 1),
  },
  (text) =>
    fold(codePoints(text), ["total", "point"], 0, (total, point) =>
      either(
        is(point, "=", pointOf(".")),
        times(total, 256),
        plus(plus(total, times(rest(total, 256), 9)), minus(point, pointOf("0"))),
      ),
    ),
);

const digitsValue = routine(
  { name: "digits value", description: "The number that valid digits spell.", takes: { text: TEXT, base: COUNT } },
  (text, base) =>
    fold(codePoints(text), ["total", "point"], 0, (total, point) =>
      plus(
        times(total, base),
        either(is(point, "<=", pointOf("9")), minus(point, pointOf("0")), plus(rest(point, 32), 9)),
      ),
    ),
);

const wordsOfIpv4 = (text: Expr): Expr =>
  naming((name) => {
    const number = name("number", ipv4Number(text));
    return list(COUNTS, [over(number, WORD), rest(number, WORD)]);
  });

const listedWords = routine(
  {
    name: "listed words",
    description: "The 16-bit words that one side of an IPv6 address lists.",
    takes: { text: TEXT },
  },
  (text) =>
    collect(
      split(text, textOf(":")),
      (piece) =>
        part(
          choose(contains(piece, "."), wordsOfIpv4(piece), list(COUNTS, [digitsValue(piece, integer(16))])),
          compare("!=", piece, textOf("")),
          true,
        ),
      "piece",
    ),
);

const ipv6Words = routine(
  {
    name: "ipv6 words",
    description: "The words of a valid IPv6 address: only two if it maps an IPv4 address.",
    takes: { text: TEXT },
  },
  (text) =>
    naming((name) => {
      const sides = name("sides", split(text, textOf("::")));
      const head = name("head", listedWords(at(sides, 0)));
      const tail = name("tail", listedWords(choose(is(size(sides), ">", 1), at(sides, 1), textOf(""), TEXT)));
      const zeros = mapList(upTo(minus(minus(8, size(head)), size(tail))), () => integer(0));
      const words = name(
        "words",
        gather(
          COUNTS,
          [head, zeros, tail].map((some) => part(some, undefined, true)),
        ),
      );
      const isMapped = and([0, 0, 0, 0, 0, WORD - 1].map((word, index) => is(at(words, index), "=", word)));
      return choose(isMapped, list(COUNTS, [at(words, 6), at(words, 7)]), words);
    }),
);

const addressWords = routine(
  { name: "address words", description: "The two or eight words of an IP address, or null.", takes: { text: TEXT } },
  (text) =>
    naming((name) => {
      const isIpv4 = name("is ipv4", hasFormat("ipv4", text));
      return nullIf(and([not(isIpv4), not(hasFormat("ipv6", text))]), () =>
        choose(isIpv4, wordsOfIpv4(text), ipv6Words(text)),
      );
    }),
);

const wordsKey = routine(
  {
    name: "words key",
    description: "Words as text that sorts by their count and then by their value.",
    takes: { words: COUNTS },
  },
  (words) => {
    const digits = table("hex digits", [..."0123456789abcdef"].map(pointOf));
    const hex = (word: Expr): Expr =>
      list(
        COUNTS,
        [4096, 256, 16, 1].map((unit) => at(digits, rest(over(word, unit), 16))),
      );
    const spelled = fromCodePoints(collect(words, (word) => part(hex(word), undefined, true), "word"));
    return concat([op("format", TEXT, size(words)), textOf(":"), spelled]);
  },
);

export const addressKey = routine(
  {
    name: "address key",
    description: "An IP address as text that sorts as addresses do, or null.",
    takes: { text: TEXT },
  },
  (text) => strict([addressWords(text)], wordsKey),
);

export const asIpv4 = routine(
  {
    name: "as ipv4",
    description: "An IPv4 address as a number, -1 for an IPv6 address, or null.",
    takes: { text: TEXT },
    gives: orNull(numberType(-1, 2 ** 32 - 1)),
  },
  (text) =>
    strict([addressWords(text)], (words) =>
      either(is(size(words), "=", 2), plus(times(at(words, 0), WORD), at(words, 1)), -1),
    ),
);

const POWERS = Array.from({ length: 17 }, (_, bits) => 2 ** bits);

/** A record of `first` and `last`, each a key as `addressKey` gives it. */
export const rangeEnds = routine(
  {
    name: "range ends",
    description: "The keys of the first and last address of a CIDR range, or null.",
    takes: { text: TEXT },
  },
  (text) =>
    naming((name) => {
      const parts = name("parts", split(text, textOf("/")));
      const hasShape = matching("range", String.raw`^[^/]+(/(0|[1-9]\d?\d?))?$`)(text);
      const ends = (words: Expr): Expr =>
        naming((inner) => {
          const width = either(contains(text, ":"), 128, 32);
          const free = inner(
            "free bits",
            either(is(size(parts), "=", 1), 0, minus(width, digitsValue(at(parts, 1), integer(10)))),
          );
          const end = (isLast: boolean): Expr =>
            mapList(
              words,
              (word, index) =>
                naming((own) => {
                  const below = times(minus(minus(size(words), 1), index), 16);
                  const block = own(
                    "block",
                    at(table("powers of two", POWERS), least(greatest(minus(free, below), 0), 16)),
                  );
                  const first = minus(word, rest(word, block));
                  return isLast ? plus(first, minus(block, 1)) : first;
                }),
              "word",
            );
          return nullIf(or([is(free, "<", 0), is(free, ">", times(size(words), 16))]), () =>
            makeRecord([
              ["first", wordsKey(end(false))],
              ["last", wordsKey(end(true))],
            ]),
          );
        });
      return nullIf(not(hasShape), () => strict([addressWords(at(parts, 0))], ends));
    }),
);
