// The text, list and context functions as forms of random expressions, with their meanings from docs/expressions.md.
import { BlockList, isIP } from "node:net";
import { feelText } from "../../generator/feel/print.ts";
import type { Random } from "../../generator/fuzz/values.ts";
import { murmur3 } from "../../generator/interpret/murmur.ts";
import { randomPattern, replaced, splitBy } from "../library/random-pattern.ts";
import { big, held, quotient, root } from "./feel-numbers.ts";
import { type Any, form, ofAll, order, type Sample, type Sort, same, strict, sum } from "./random-expression.ts";

const distinct = (list: Any[]) => list.filter((one, at) => list.findIndex((other) => same(one, other)) === at);

function median(list: Any[]) {
  const sorted = list.toSorted(order);
  const [low, high] = [sorted[(list.length - 1) >> 1], sorted[list.length >> 1]];
  return low.eq(high) ? low : held(held(low.plus(high)).times(0.5));
}

function mode(list: Any[]) {
  const count = (one: Any) => list.filter((other) => one.eq(other)).length;
  return distinct(list.toSorted(order)).filter((one) => list.every((other) => count(other) <= count(one)));
}

function stddev(list: Any[]) {
  const mean = quotient(sum(list), big(list.length));
  const squares = list.map((one) => held(one.minus(mean))).map((distance) => held(distance.times(distance)));
  const variance = quotient(sum(squares), big(list.length - 1));
  return variance && root(variance);
}

function inRange(address: string, base: string, prefix: number) {
  if (!isIP(address) || address.includes("%")) return null;
  const list = new BlockList();
  list.addSubnet(base, prefix, "ipv6");
  return list.check(address, "ipv6");
}

/** A whole number from -3 to 3. */
const SMALL = "floor(max(-3, min($0, 3)))";
const small = (n: Any) => Math.floor(Math.max(-3, Math.min(n.round(0, n.lt(0) ? 3 : 0).toNumber(), 3))) + 0;

export function libraryForms(sort: Sort, of: (sort: Sort) => Sample, random: Random): (() => Sample)[] {
  const position = random.pick([1, 2, -1, -2, 4]);
  const edited = (list: Any[] | null, edit: (index: number) => Any[]) =>
    list && Math.abs(position) <= list.length ? edit(position > 0 ? position - 1 : list.length + position) : null;
  const withPattern = (make: (pattern: string, source: string) => Sample) => () => {
    const source = `(?:${randomPattern(random).source})`;
    return make(feelText(source), source);
  };
  const texts = () => [of("text"), of("text")];
  switch (sort) {
    case "number":
      return [
        () => strict("median($0)", [of("numbers")], ofAll(median)),
        () => strict("stddev($0)", [of("numbers")], ofAll(stddev)),
        () =>
          strict(
            "product($0)",
            [of("numbers")],
            ofAll((list) => list.reduce((a, b) => held(a.times(b)))),
          ),
        () => strict("number(string($0))", [of("number")], (n) => n),
        () => strict("bucket($0, 97)", [of("text")], (text) => big(murmur3(text) % 97)),
        () =>
          strict(`compare versions("1." + string(${SMALL} * 4), "1.8.0-rc")`, [of("number")], (n) =>
            small(n) < 0 ? null : big(small(n) < 2 ? -1 : 1),
          ),
        () =>
          form('get value(context put({a: 1}, $0, $1), "a")', [of("text"), of("number")], (key, value) =>
            key === null ? null : key === "a" ? value : big(1),
          ),
        () => form("context merge([{a: $0, b: 1}, {b: $1}]).b", [of("text"), of("number")], (_, b) => b),
      ];
    case "text":
      return [
        () => strict("upper case($0)", [of("text")], (text) => text.toUpperCase()),
        () => strict("lower case($0)", [of("text")], (text) => text.toLowerCase()),
        () => strict("trim($0)", [of("text")], (text) => text.trim()),
        () => strict("substring before($0, $1)", texts(), (a, b) => a.slice(0, Math.max(0, a.indexOf(b)))),
        () =>
          strict("substring after(match: $1, string: $0)", texts(), (a, b) =>
            a.includes(b) ? a.slice(a.indexOf(b) + b.length) : "",
          ),
        withPattern((pattern, source) =>
          strict(`replace($0, ${pattern}, "<>")`, [of("text")], (text) => replaced(text, source, "", "<>")),
        ),
      ];
    case "boolean":
      return [
        withPattern((pattern, source) =>
          strict(
            `matches($0, ${pattern}, "i")`,
            [of("text")],
            (text) => replaced(text, source, "i", "<>") !== replaced(text, source, "i", ""),
          ),
        ),
        () =>
          form(
            "($0 instance of string)",
            [of(random.pick(["text", "number", "texts"]))],
            (value) => typeof value === "string",
          ),
        () => strict('cidr contains("1::/112", "1::" + $0)', [of("text")], (text) => inRange(`1::${text}`, "1::", 112)),
      ];
    case "records":
      return [
        () =>
          strict("sort($0, function(p, q) p.t < q.t)", [of(sort)], (list) =>
            list.toSorted((p: Any, q: Any) => order(p.t, q.t)),
          ),
        () => strict(`remove($0, ${position})`, [of(sort)], (list) => edited(list, (at) => list.toSpliced(at, 1))),
      ];
    case "numbers":
    case "texts": {
      const item = () => of(sort === "numbers" ? "number" : "text");
      const own =
        sort === "numbers"
          ? [
              () => strict("mode($0)", [of(sort)], (list) => (list.includes(null) ? null : mode(list))),
              () =>
                strict(`(for i in ${SMALL}..1 return i)`, [of("number")], (n) =>
                  Array.from({ length: Math.abs(small(n) - 1) + 1 }, (_, at) =>
                    big(small(n) + at * Math.sign(1 - small(n))),
                  ),
                ),
            ]
          : [
              withPattern((pattern, source) =>
                strict(`split($0, ${pattern})`, [of("text")], (text) => splitBy(text, source)),
              ),
            ];
      return [
        ...own,
        () => strict("union($0, $1)", [of(sort), of(sort)], (a, b) => distinct([...a, ...b])),
        () =>
          strict("sort(($0)[item != null], function(p, q) p > q)", [of(sort)], (list) =>
            list.filter((one: Any) => one !== null).sort((p: Any, q: Any) => order(q, p)),
          ),
        () =>
          form(`insert before($0, ${position}, $1)`, [of(sort), item()], (list, value) =>
            edited(list, (at) => list.toSpliced(at, 0, value)),
          ),
        () =>
          form(`list replace($0, ${position}, $1)`, [of(sort), item()], (list, value) =>
            edited(list, (at) => list.with(at, value)),
          ),
      ];
    }
    default:
      return [];
  }
}
