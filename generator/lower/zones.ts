import {
  and,
  type Binding,
  bind,
  call,
  choose,
  compare,
  field,
  hold,
  integer,
  literal,
  op,
  read,
  retype,
  share,
  unwrap,
} from "../compose/build.ts";
import { epochDay } from "../interpret/temporal.ts";
import { historyOf, LAST_LISTED_YEAR, type ZoneHistory } from "../interpret/zones.ts";
import type { Apply, Expr, Op, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import {
  listType,
  numberType,
  orNull,
  recordType,
  requiredField,
  type TextType,
  type Type,
  type Value,
} from "../ir/type.ts";
import { fold, routine, table } from "../routines/build.ts";

// The primitive `zoneOffset`, written once over the others, so that no target knows of time zones.

const DAY_S = 86_400;
/** Each zone's changes are listed at least to the end of this year. */
const FIRST_LAST_YEAR = 2037;
/** Within so many years, 1 March falls on every day of the week. */
const WEEKDAY_CYCLE = 12;
const MOST_CHANGES = 511;

const marchFirst = (year: number): number => epochDay(year, 3, 1);
const newYear = (year: number): number => epochDay(year, 1, 1) * DAY_S;
const weekday = (days: number): number => ((days % 7) + 7) % 7;

/**
 * The rules that go on for ever change clocks between March and December, on days that depend only on the weekday of
 * 1 March. So a year after `last` is like one of the listed years: this gives their 1 March, by its weekday.
 */
function likeYears(last: number): number[] {
  const days = Array.from({ length: WEEKDAY_CYCLE }, (_, back) => marchFirst(last - back));
  return Array.from({ length: 7 }, (_, wanted) => days.find((day) => weekday(day) === wanted) as number);
}

/** The first year after which each year is like a listed one, as far as the database goes. */
function lastYearOf({ changes, offsets }: ZoneHistory): number {
  const inYear = new Map<number, string>();
  for (const [at, change] of changes.entries()) {
    const year = new Date(change * 1000).getUTCFullYear();
    inYear.set(year, `${inYear.get(year) ?? ""} ${change - marchFirst(year) * DAY_S}:${offsets[at + 1]}`);
  }
  const patterns = new Map<number, string | undefined>();
  let year = LAST_LISTED_YEAR;
  for (; year > FIRST_LAST_YEAR - WEEKDAY_CYCLE; year--) {
    const key = weekday(marchFirst(year));
    if (patterns.has(key) && patterns.get(key) !== inYear.get(year)) break;
    patterns.set(key, inYear.get(year));
  }
  return year + WEEKDAY_CYCLE;
}

const WHOLE = numberType(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
const WHOLES = listType(WHOLE, MOST_CHANGES + 1);

const RULES = {
  ...recordType([
    requiredField("changes", WHOLES),
    requiredField("offsets", WHOLES),
    requiredField("listed until", WHOLE),
    requiredField("like years", WHOLES),
  ]),
  name: "zone rules",
};

const compiled = new Map<string, Value>();

function rulesOf(zone: string): Value {
  let rules = compiled.get(zone);
  if (!rules) {
    const history = historyOf(zone);
    const last = lastYearOf(history);
    const changes = history.changes.filter((change) => change < newYear(last + 1));
    if (changes.length > MOST_CHANGES || last > LAST_LISTED_YEAR) throw new Error(`the rules of ${zone} do not repeat`);
    rules = [changes, history.offsets.slice(0, changes.length + 1), newYear(last + 1), likeYears(last)];
    compiled.set(zone, rules);
  }
  return rules;
}

const whole = (name: Op, ...args: (Expr | number)[]): Expr =>
  op(name, WHOLE, ...args.map((arg) => (typeof arg === "number" ? integer(arg) : arg)));

/** The same second of a listed year that is like its own. */
function inLikeYear(second: Expr, likes: Expr): Expr {
  const bindings: Binding[] = [];
  const year = whole("floorDivide", whole("civilDate", whole("floorDivide", second, DAY_S)), 10_000);
  const march = hold(bindings, whole("epochDay", year, 3, 1), "march");
  const days = whole("subtract", march, whole("at", likes, whole("modulo", march, 7)));
  return bind(bindings, whole("subtract", second, whole("multiply", days, DAY_S)));
}

const HALVES = Array.from({ length: Math.log2(MOST_CHANGES + 1) }, (_, at) => (MOST_CHANGES + 1) >> (at + 1));

const countPassed = routine(
  {
    name: "count passed",
    description: "How many of the ascending changes are at or before a second.",
    takes: { changes: WHOLES, second: WHOLE },
  },
  (changes, second) =>
    fold(table("zone halves", HALVES), ["passed", "step"], 0, (passed, step) =>
      share(whole("add", passed, step), "more", (more) => {
        const isListed = compare("<=", more, whole("size", changes));
        return choose(
          and([isListed, compare("<=", whole("at", changes, whole("subtract", more, 1)), second)]),
          more,
          passed,
        );
      }),
    ),
);

function searchFunc(): Func {
  const params: Variable[] = [
    { name: "rules", type: RULES },
    { name: "utc", type: WHOLE },
  ];
  const [rules, utc] = params.map(read) as [Expr, Expr];
  const [changes, offsets, until, likes] = RULES.fields.map((_, at) => field(rules, at)) as [Expr, Expr, Expr, Expr];
  const bindings: Binding[] = [];
  const second = hold(bindings, whole("floorDivide", utc, 1000), "second");
  const listed = hold(bindings, choose(compare("<", second, until), second, inLikeYear(second, likes)), "listed");
  return {
    name: "offset by rules",
    description: "A zone's offset from UTC at an instant, in seconds.",
    params,
    result: WHOLE,
    body: bind(bindings, whole("at", offsets, countPassed(changes, listed))),
    span: { file: { path: "", text: "" }, start: 0, end: 0 },
  };
}

let search: Func | undefined;

export function expandZoneOffset({ args, type }: Apply<Expr>): Expr {
  const [zone, utc] = args as [Expr, Expr];
  const zones = (zone.type as TextType).values ?? [];
  const [only = ""] = zones;
  const all: Type = { kind: "map", nullable: false, item: RULES, maxItems: zones.length };
  const rules =
    zones.length === 1
      ? { ...literal(rulesOf(only), RULES), name: only }
      : unwrap(
          op(
            "lookup",
            orNull(RULES),
            { ...literal(new Map(zones.map((one) => [one, rulesOf(one)])), all), name: "zones" },
            zone,
          ),
        );
  search ??= searchFunc();
  return retype(call(search, [rules, utc]), type);
}
