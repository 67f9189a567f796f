// Random well-typed expressions. Each carries its meaning, written straight from docs/expressions.md on arbitrary-
// precision decimals, so that the compiler's front end is checked against something that it had no part in.

import Big from "big.js";
import { Temporal } from "temporal-polyfill";
import { AWKWARD_TEXTS, type Random } from "../../generator/fuzz/values.ts";
import { big, floor, held, power, quotient, remainder, root } from "./feel-numbers.ts";
import { libraryForms } from "./random-library.ts";

// biome-ignore lint/suspicious/noExplicitAny: the model is dynamically typed, as FEEL is
export type Any = any;
export type Env = Record<string, Any>;
export type Sort = "number" | "text" | "boolean" | "date" | "numbers" | "texts" | "records";
export interface Sample {
  text: string;
  at(env: Env): Any;
}
export type Names = { text: string; sort: Sort; at(env: Env): Any }[];

export { big };

export function order(a: Any, b: Any): number {
  if (typeof a === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a instanceof Temporal.PlainDate ? Temporal.PlainDate.compare(a, b) : a.cmp(b);
}

export function same(a: Any, b: Any): boolean {
  if (a === null || b === null || typeof a === "boolean") return a === b;
  if (Array.isArray(a)) return a.length === b.length && a.every((item, at) => same(item, b[at]));
  return order(a, b) === 0;
}

export function compare(op: string, a: Any, b: Any) {
  if (op === "=" || op === "!=") return same(a, b) === (op === "=");
  if (a === null || b === null) return null;
  const sign = order(a, b);
  return { "<": sign < 0, "<=": sign <= 0, ">": sign > 0, ">=": sign >= 0 }[op] as boolean;
}

export const any3 = (all: Any[]) => (all.includes(true) ? true : all.includes(null) ? null : false);
export const not3 = (value: Any) => (value === null ? null : !value);
export const all3 = (all: Any[]) => not3(any3(all.map(not3)));

/** A model value as `eval` prints it. */
export function plain(value: Any): Any {
  if (value === null || typeof value !== "object") return value;
  if (value instanceof Temporal.PlainDate) return value.toString();
  if (Array.isArray(value)) return value.map(plain);
  if ("cmp" in value && typeof value.cmp === "function") return value.toNumber() + 0;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

export const constant = (text: string, value: Any): Sample => ({ text, at: () => value });
export const textConstant = (value: string) => constant(JSON.stringify(value), value);
export const COMPARISONS = ["<", "<=", ">", ">=", "=", "!="];

/** `$0`, `$1` and so on stand for the parts. */
export function form(template: string, parts: Sample[], meaning: (...values: Any[]) => Any): Sample {
  return {
    text: template.replace(/\$(\d)/g, (_, at) => parts[at]?.text ?? ""),
    at: (env) => meaning(...parts.map((part) => part.at(env))),
  };
}

export const strict = (template: string, parts: Sample[], meaning: (...values: Any[]) => Any) =>
  form(template, parts, (...values) => (values.includes(null) ? null : meaning(...values)));

export const ofAll = (meaning: (list: Any[]) => Any) => (list: Any[]) =>
  list.length === 0 || list.includes(null) ? null : meaning(list);
const least = (list: Any[]) => list.toSorted(order)[0];
const greatest = (list: Any[]) => list.toSorted(order).at(-1);
export const sum = (list: Big[]) => list.reduce((a, b) => held(a.plus(b)));

export class Expressions {
  private variables = 0;
  constructor(private readonly random: Random) {}

  constant(sort: Sort): Sample {
    const { random } = this;
    if (sort === "number") {
      const digits = random.pick([
        "0",
        "1",
        "2",
        "3",
        "-1",
        "10",
        "0.5",
        "0.1",
        "-2.5",
        "1.25",
        "3.14159",
        random.pick(["12", "1e20", "0.000000000000000001", "123456789012345678901.23456789", "9007199254740993"]),
        `${random.int(-50, 120)}`,
      ]);
      return constant(digits, big(digits));
    }
    if (sort === "text") return textConstant(random.pick(random.chance(0.7) ? ["a", "b", "ab", ""] : AWKWARD_TEXTS));
    if (sort === "boolean") return random.pick([constant("true", true), constant("false", false)]);
    if (sort === "date") {
      const day = random.pick(["2024-02-29", "2023-01-31", "1969-12-31", "2000-03-01", "2100-12-31"]);
      return constant(`date("${day}")`, Temporal.PlainDate.from(day));
    }
    const item = (): Sample =>
      sort === "records"
        ? form("{n: $0, t: $1}", [this.constant("number"), this.constant("text")], (n, t) => ({ n, t }))
        : this.constant(sort === "numbers" ? "number" : "text");
    return this.listOf(random.times(1, 3, item));
  }

  private listOf(items: Sample[]) {
    return form(`[${items.map((_, at) => `$${at}`).join(", ")}]`, items, (...values) => values);
  }

  any(sort: Sort, names: Names, depth: number): Sample {
    const { random } = this;
    const own = names.filter((name) => name.sort === sort);
    if (depth <= 0 || random.chance(0.15))
      return own.length > 0 && random.chance(0.75) ? random.pick(own) : this.constant(sort);
    const of = (other: Sort) => this.any(other, names, depth - 1);
    const choices = [
      () =>
        form("(if $0 then $1 else $2)", [of("boolean"), of(sort), of(sort)], (test, yes, no) =>
          test === true ? yes : no,
        ),
      () =>
        form("(if $0 then null else $1)", [of("boolean"), of(sort)], (test, value) => (test === true ? null : value)),
      () => form("get or else($0, $1)", [of(sort), of(sort)], (a, b) => a ?? b),
      () => form("{p: $0, q: $1}.q", [of("text"), of(sort)], (_, value) => value),
    ];
    const library = random.chance(0.25) ? libraryForms(sort, of, random) : [];
    if (library.length > 0) return random.pick(library)();
    return random.pick(random.chance(0.25) ? choices : this.forms(sort, of, names, depth))();
  }

  /** A loop over `list` with a body that sees the item. */
  private loop(
    template: string,
    list: Sample,
    item: Sort,
    body: Sort,
    names: Names,
    depth: number,
    meaning: (items: Any[], results: Any[]) => Any,
  ): Sample {
    const name = template.includes("$v") ? `v${this.variables++}` : "item";
    const inner = [
      ...names.filter(({ text }) => text !== name),
      { text: name, sort: item, at: (env: Env) => env[name] },
    ];
    const result = this.any(body, inner, depth - 1);
    return {
      text: form(template.replace("$v", name), [list, result], () => null).text,
      at(env) {
        const items = list.at(env);
        return (
          items &&
          meaning(
            items,
            items.map((value: Any) => result.at({ ...env, [name]: value })),
          )
        );
      },
    };
  }

  private forms(sort: Sort, of: (sort: Sort) => Sample, names: Names, depth: number): (() => Sample)[] {
    const { random } = this;
    const places = random.int(0, 3);
    const position = random.pick([1, 2, -1, -2, 4]);
    const exponent = random.pick([2, 2, 3, -1, -2, 0, 7, -12, 30]);
    const indexed = (list: Sort) =>
      strict(`($0)[${position}]`, [of(list)], (items) => items.at(position - Number(position > 0)) ?? null);
    const extremes = (list?: Sort) => [
      () => strict("min($0, $1)", [of(sort), of(sort)], (...both) => least(both)),
      () => strict("max($0, $1)", [of(sort), of(sort)], (...both) => greatest(both)),
      ...(list
        ? [
            () => strict("min($0)", [of(list)], ofAll(least)),
            () => strict("max($0)", [of(list)], ofAll(greatest)),
            () => indexed(list),
          ]
        : []),
    ];
    const numbers = () => [of("number"), of("number")];
    switch (sort) {
      case "number":
        return [
          ...extremes("numbers"),
          () => strict("($0 + $1)", numbers(), (a, b) => held(a.plus(b))),
          () => strict("($0 - $1)", numbers(), (a, b) => held(a.minus(b))),
          () => strict("($0 * $1)", numbers(), (a, b) => held(a.times(b))),
          () =>
            strict(`decimal($0 * $1, ${places})`, numbers(), (a, b) =>
              held(a.times(b)).round(places, Big.roundHalfEven),
            ),
          () =>
            strict(
              `decimal($0 / $1, ${places})`,
              numbers(),
              (a, b) => quotient(a, b)?.round(places, Big.roundHalfEven) ?? null,
            ),
          () => strict(`decimal($0 + 0, ${places - 1})`, [of("number")], (a) => a.round(places - 1, Big.roundHalfEven)),
          () => strict("modulo($0, $1)", numbers(), remainder),
          () => strict("($0 / $1)", numbers(), quotient),
          () => strict("($0 / $1)", [of("number"), this.constant("number")], quotient),
          () =>
            strict(`floor($0 / $1, ${places - 1})`, numbers(), (a, b) =>
              b.eq(0) ? null : floor(quotient(a, b) as Big, places - 1),
            ),
          () =>
            strict("ceiling($0 / $1)", numbers(), (a, b) =>
              b.eq(0) ? null : floor((quotient(a, b) as Big).neg()).neg(),
            ),
          () => strict(`($0 ** ${exponent})`, [of("number")], (a) => power(a, exponent)),
          () =>
            strict("($0 ** floor(max(-9, min($1, 12))))", numbers(), (a, b) =>
              power(a, floor(greatest([big(-9), least([b, big(12)])])).toNumber()),
            ),
          () => strict("sqrt($0)", [of("number")], root),
          () =>
            strict(
              "mean($0)",
              [of("numbers")],
              ofAll((list) => quotient(sum(list), big(list.length))),
            ),
          () => strict(`round half up($0, ${places})`, [of("number")], (a) => a.round(places, Big.roundHalfUp)),
          () => strict(`round up($0, ${places - 1})`, [of("number")], (a) => a.round(places - 1, Big.roundUp)),
          () => strict(`floor($0, ${places})`, [of("number")], (a) => floor(a, places)),
          () => strict("ceiling($0)", [of("number")], (a) => floor(a.neg()).neg()),
          () => strict("abs($0)", [of("number")], (a) => a.abs()),
          () => strict("(- $0)", [of("number")], (a) => a.neg()),
          () => strict("sum($0)", [of("numbers")], ofAll(sum)),
          () => strict("count($0)", [of(random.pick(["texts", "records"]))], (list) => big(list.length)),
          () => strict("string length($0)", [of("text")], (text) => big([...text].length)),
          () => strict("($0 - $1).days", [of("date"), of("date")], (a, b) => big(a.since(b).days)),
          () =>
            strict("years and months duration($0, $1).years", [of("date"), of("date")], (a, b) =>
              big(Math.trunc(((b.year - a.year) * 384 + (b.month - a.month) * 32 + b.day - a.day) / 384)),
            ),
          ...["year", "month", "day", "weekday"].map(
            (part) => () =>
              strict(`($0).${part}`, [of("date")], (date) => big(date[part.replace("weekday", "dayOfWeek")])),
          ),
        ];
      case "text":
        return [
          ...extremes("texts"),
          () => strict("($0 + $1)", [of("text"), of("text")], (a, b) => a + b),
          () => strict("string($0)", [of("number")], (a) => (a.eq(0) ? "0" : a.toFixed())),
          () => strict("string($0)", [of(random.pick(["date", "boolean"]))], String),
          () => form("to json($0)", [of(random.pick(["texts", "boolean", "date"]))], (value) => JSON.stringify(value)),
          () =>
            form(
              "string join($0, $1)",
              [of("texts"), of("text")],
              (list, by) => list?.filter((one: Any) => one !== null).join(by ?? "") ?? null,
            ),
          () =>
            strict(`substring($0, ${position}, ${places})`, [of("text")], (text) =>
              [...text]
                .slice(position - Number(position > 0))
                .slice(0, places)
                .join(""),
            ),
        ];
      case "date":
        return [
          ...extremes(),
          () =>
            strict(`($0 + duration("P${places * 200}D"))`, [of("date")], (date) => date.add({ days: places * 200 })),
          () =>
            strict(`($0 - duration("P${places * 5}M"))`, [of("date")], (date) => date.subtract({ months: places * 5 })),
          () =>
            strict('date(date and time($0, time("23:30:00")) + duration("PT1H"))', [of("date")], (date) =>
              date.add({ days: 1 }),
            ),
          () => strict("date(string($0))", [of("date")], (date) => date),
        ];
      case "boolean": {
        const op = random.pick(COMPARISONS);
        const compared =
          (other: Sort, by = op) =>
          () =>
            form(`($0 ${by} $1)`, [of(other), of(other)], (a, b) => compare(by, a, b));
        return [
          ...(["number", "number", "number", "text", "date"] as const).map((other) => compared(other)),
          () =>
            form(`($0 / $1 ${op} $2)`, [...numbers(), of("number")], (a, b, c) =>
              compare(op, a && b && quotient(a, b), c),
            ),
          compared(random.pick(["boolean", "numbers"]), random.pick(["=", "!="])),
          () => form("($0 != null)", [of(random.pick(["number", "texts"]))], (value) => value !== null),
          () => form("($0 and $1)", [of("boolean"), of("boolean")], (...both) => all3(both)),
          () => form("($0 or $1)", [of("boolean"), of("boolean")], (...both) => any3(both)),
          () => form("not($0)", [of("boolean")], not3),
          () => form("all([$0, $1])", [of("boolean"), of("boolean")], (...both) => all3(both)),
          () =>
            form("($0 in ($1..$2])", [...numbers(), of("number")], (x, a, b) =>
              all3([compare(">", x, a), compare("<=", x, b)]),
            ),
          () =>
            form("list contains($0, $1)", [of("numbers"), of("number")], (list, value) =>
              list === null ? null : list.some((one: Any) => same(one, value)),
            ),
          () => strict("contains($0, $1)", [of("text"), of("text")], (a, b) => a.includes(b)),
          () => strict("ends with($0, $1)", [of("text"), of("text")], (a, b) => a.endsWith(b)),
          () =>
            this.loop("(some $v in $0 satisfies $1)", of("numbers"), "number", "boolean", names, depth, (_, all) =>
              all.includes(true),
            ),
          () =>
            this.loop("(every $v in $0 satisfies $1)", of("texts"), "text", "boolean", names, depth, (_, all) =>
              all.every((one) => one === true),
            ),
        ];
      }
      case "records":
        return [
          () => strict("reverse($0)", [of(sort)], (list) => list.toReversed()),
          () => strict("($0)[n > 1]", [of(sort)], (list) => list.filter(({ n }: Any) => n?.gt(1))),
          () =>
            strict(
              "append($0, {t: $1, n: $2})",
              [of(sort), this.constant("text"), this.constant("number")],
              (list, t, n) => [...list, { n, t }],
            ),
        ];
      default: {
        const item = sort === "numbers" ? "number" : "text";
        return [
          () => this.listOf(random.times(1, 3, () => of(item))),
          () => strict(`($0).${item[0]}`, [of("records")], (list) => list.map((one: Any) => one[item.charAt(0)])),
          () => strict("concatenate($0, $1)", [of(sort), of(sort)], (a, b) => [...a, ...b]),
          () =>
            strict("distinct values($0)", [of(sort)], (list) =>
              list.filter((one: Any, at: number) => list.findIndex((other: Any) => same(one, other)) === at),
            ),
          () => this.loop("(for $v in $0 return $1)", of("numbers"), "number", item, names, depth, (_, all) => all),
          () =>
            this.loop("($0)[$1]", of(sort), item, "boolean", names, depth, (items, keep) =>
              items.filter((_, at) => keep[at] === true),
            ),
        ];
      }
    }
  }
}
