import {
  and,
  type Binding,
  bind,
  choose,
  compare,
  concat,
  FALSE,
  hold,
  integer,
  isLiteral,
  literal,
  NULL,
  not,
  op,
  or,
  retype,
  share,
  text,
  unwrap,
  wrap,
} from "../../compose/build.ts";
import { itemAt } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { nullIf, strict, takeApart } from "../../compose/nulls.ts";
import { Fault, type Span } from "../../diagnostic.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS, spelledCount, spelledZoned, temporalType } from "../../interpret/temporal.ts";
import type { Expr } from "../../ir/expr.ts";
import { isNothing, numberType, type OrderedType, TEXT, type TemporalUnit, type TextType } from "../../ir/type.ts";
import { OFFSET_SECONDS, type Suffix, unitOf } from "../../ir/zoned.ts";
import {
  asUnit,
  dayOfYear,
  daysOf,
  epochDayOf,
  lastDayOfMonth,
  monthsBetween,
  PLAIN_PROPERTIES,
  weekOfYear,
} from "../calendar.ts";
import { equal } from "../compare.ts";
import { makeList } from "../convert.ts";
import { sortOf } from "../expect.ts";
import { writtenAlike } from "../moment-order.ts";
import { MAX_OFFSET_SECONDS, parsed, temporalLiteral } from "../moment-text.ts";
import { atOffset, inZone, makeZoned, NO_OFFSET, NO_ZONE, onDate, timeOf, utcOf, wallOf } from "../moments.ts";
import { absolute, combine, modulo, multiply, quotient } from "../numbers.ts";
import { ends, spanning } from "../reach.ts";
import { atScale, round } from "../rounding.ts";
import type { Operand } from "../scope.ts";
import { asCount, asTemporal } from "../whole.ts";
import { expectZone } from "../zone-rules.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";

const MAX_YEAR = 999_999_999;
const DATE_LENGTH = "2026-08-06".length;

/** A constant is checked now; other text gives null if it is no such value. */
function fromText(value: Expr, unit: TemporalUnit, zones: readonly string[], span: Span): Expr {
  if (value.kind !== "literal") return parsed(value, unit, zones);
  const written = String(value.value);
  const constant = temporalLiteral(written, [unit], span);
  if (!/(Z|[+-]\d\d:\d\d)@/.test(written)) return constant;
  throw new Fault(
    span,
    "FEEL gives null for text with both an offset and @zone",
    `keep one of them, or write @"${written}"`,
  );
}

/** A conversion from text, which may name any of the policy's zones. */
const ofText = (unit: TemporalUnit, read = fromText): Builtin =>
  builtin({ from: "text" }, unit, ([{ expr }], span, context) =>
    strict([expr], (value) => read(value, unit, context?.schema.zones ?? [], span)),
  );

/** A date alone stands for its midnight. */
function instantFromText(value: Expr, unit: TemporalUnit, zones: readonly string[], span: Span): Expr {
  const whole = share(value, nameFor(value), (written) => {
    const isDate =
      written.kind === "literal"
        ? literal(!Number.isNaN(spelledCount("date", String(written.value))), FALSE.type)
        : compare("=", op("textLength", numberType(0, 2 ** 31), written), integer(DATE_LENGTH));
    return choose(isDate, concat([written, text("T00:00:00")]), written, TEXT);
  });
  return fromText(whole, unit, zones, span);
}

/** What text counts, by its possible values or by the constants that it is put together from. */
function durationUnit({ expr, text: source, span }: Operand): "duration" | "months" {
  const listed = (expr.type as TextType).values;
  if (listed) {
    const spells = (unit: "duration" | "months"): boolean =>
      listed.some((one) => !Number.isNaN(spelledCount(unit, one)));
    if (!spells("months")) return "duration";
    if (!spells("duration")) return "months";
  } else if (/^"-?P/.test(source)) {
    const letters = source.match(/"[^"]*"/g)?.join("") ?? "";
    if (/[DTHS]/.test(letters)) return "duration";
    if (/[YM]"$/.test(source)) return "months";
  }
  throw new Fault(
    span,
    'this text may count days and time, as "P1D" does, or years and months, as "P1M" does',
    'give the input the format duration or year-month-duration (in DMN, that type), or spell the unit: "P" + string(n) + "D"',
  );
}

/** Null where a part is outside its bounds, and else what `use` makes of them. */
function fromParts(
  parts: readonly (readonly [name: string, value: Expr, min: number, max: number])[],
  use: (...values: [Expr, Expr, Expr]) => Expr,
): Expr {
  const bindings: Binding[] = [];
  const bounded = parts.map(([name, given, min, max]) => {
    const value = hold(bindings, given, name);
    const own = value.type as OrderedType;
    const outside = or([
      own.min < min ? compare("<", value, integer(min)) : FALSE,
      own.max > max ? compare(">", value, integer(max)) : FALSE,
    ]);
    const within = (end: number): number => Math.min(Math.max(end, min), max);
    return { outside, value: retype(value, numberType(within(own.min), within(own.max))) };
  });
  const values = bounded.map(({ value }) => value) as [Expr, Expr, Expr];
  return bind(
    bindings,
    nullIf(or(bounded.map(({ outside }) => outside)), () => use(...values)),
  );
}

function dateFromNumbers(span: Span, year: Expr, month: Expr, day: Expr): Expr {
  // A year that is worked out stays within those of an input, so that the date fits wherever an input does.
  const [first, last] = year.kind === "literal" ? [-MAX_YEAR, MAX_YEAR] : [1, 9999];
  const parts = [
    ["year", year, first, last],
    ["month", month, 1, 12],
    ["day", day, 1, 31],
  ] as const;
  return fromParts(parts, (...numbers) => {
    const days = asUnit("date", epochDayOf(...numbers, span));
    const [{ min, max }, own] = [temporalType("date"), days.type as OrderedType];
    const isUsual = ends(numbers[0].type).every((end) => end >= 1n && end <= 9999n);
    const type = isUsual ? { ...own, min: Math.max(min, own.min), max: Math.min(max, own.max) } : own;
    return share(retype(days, type), "date", (date) =>
      nullIf(compare("!=", PLAIN_PROPERTIES.date.get("day")?.(date, span) as Expr, numbers[2]), () => date),
    );
  });
}

/** A null offset is none. One that is no whole number of seconds within 18 hours gives null. */
function withOffset(wall: Expr, offset: Expr, span: Span): Expr {
  const bindings: Binding[] = [];
  const { absent, value } = takeApart(offset, bindings);
  if (isLiteral(absent, true)) return wall;
  const given = isLiteral(absent, false) ? hold(bindings, value, "offset") : value;
  const isOdd = or([
    compare(">", absolute(given), asUnit("duration", integer(MAX_OFFSET_SECONDS * SECOND_MS))),
    compare("!=", modulo(given, integer(SECOND_MS), span), integer(0)),
  ]);
  const suffixes: Suffix[] = isLiteral(absent, false) ? ["offset"] : ["none", "offset"];
  const time = (): Expr => {
    const seconds = wrap(retype(quotient(given, SECOND_MS, span), OFFSET_SECONDS));
    return makeZoned({ unit: "time", suffixes, zones: [] }, wall, choose(absent, NO_OFFSET, seconds), NO_ZONE);
  };
  return bind(bindings, nullIf(and([not(absent), isOdd]), time));
}

function timeFromNumbers([hour, minute, second, offset]: readonly (Operand | undefined)[], span: Span): Expr {
  const numbers = [hour, minute, second].map((one) => (one as Operand).expr) as [Expr, Expr, Expr];
  return strict(numbers, (hours, minutes, seconds) => {
    const whole = asCount(round(multiply(seconds, integer(SECOND_MS), span), 0, span, "floor")) as Expr;
    return fromParts(
      [
        ["hour", hours, 0, 23],
        ["minute", minutes, 0, 59],
        ["millis", whole, 0, MINUTE_MS - 1],
      ],
      (h, m, ms) => {
        const pieces = [multiply(h, integer(HOUR_MS), span), multiply(m, integer(MINUTE_MS), span), ms];
        const wall = asUnit(
          "time",
          pieces.reduce((a, b) => combine("add", a, b, span)),
        );
        return offset ? withOffset(wall, offset.expr, span) : wall;
      },
    );
  });
}

/** The zones are compiled in, so the compiler has to know which they are. */
function inNamedZone(moment: Expr, zone: Expr, span: Span): Expr {
  const names = zone.kind === "literal" ? [String(zone.value)] : (zone.type as TextType).values;
  if (!names)
    throw new Fault(span, "the zone has to be a constant or an enum", 'list its values under "enum" in the schema');
  const [, offset = null, named] = (names.length === 1 && spelledZoned("time", `00:00:00${names[0]}`)) || [];
  if (offset !== null && named === null && /^[Z+-]/.test(names[0] as string)) return atOffset(moment, offset, span);
  for (const name of names) expectZone(name, span);
  return inZone(moment, zone, names.filter((name) => name.includes("/")).sort(), span);
}

const MOMENT = ["date", "instant"] as const;

/** A function of a date, or of the date that an instant is written with. */
const ofDate = (gives: "number" | "text" | "date", apply: (date: Expr, span: Span) => Expr): Builtin =>
  simple({ date: MOMENT }, gives, (span, value) => apply(asUnit("date", daysOf(wallOf(value), span)), span));

const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** The English name for a property that counts from 1. */
const nameOf = (property: string, names: readonly string[]): Builtin =>
  ofDate("text", (date, span) => {
    const number = PLAIN_PROPERTIES.date.get(property)?.(date, span) as Expr;
    const all = makeList(names.map((name) => ({ expr: text(name), span })));
    return unwrap(itemAt(all, combine("subtract", number, integer(1), span)));
  });

/** Like `=`, but values of two types differ, and so do times that are written differently. */
function isSame(a: Expr, b: Expr, span: Span): Expr {
  if (!isNothing(a.type) && !isNothing(b.type) && sortOf(a.type) !== sortOf(b.type)) return FALSE;
  if (unitOf(a.type) !== "time" && unitOf(a.type) !== "instant") return equal(a, b, span);
  const bindings: Binding[] = [];
  const [first, second] = [takeApart(a, bindings), takeApart(b, bindings)];
  const present = and([not(first.absent), not(second.absent)]);
  const alike = isLiteral(present, false) ? FALSE : and([present, writtenAlike(first.value, second.value)]);
  return bind(bindings, or([and([first.absent, second.absent]), alike]));
}

export const TEMPORAL_BUILTINS = {
  date: [
    ...ofText("date"),
    ...simple({ from: ["text", ...MOMENT] }, "date", (span, value) => asUnit("date", daysOf(wallOf(value), span))),
    ...simple({ year: "whole", month: "whole", day: "whole" }, "date", dateFromNumbers),
  ],
  time: [
    ...ofText("time"),
    ...simple({ from: ["text", "time", "instant", "date"] }, "time", (span, value) => timeOf(value, span)),
    ...builtin({ hour: "whole", minute: "whole", second: "number", "offset?": "duration" }, "time", timeFromNumbers),
  ],
  "date and time": [
    ...ofText("instant", instantFromText),
    ...simple({ date: MOMENT, time: "time" }, "instant", (span, date, time) => onDate(date, time, span)),
    ...simple({ date: "instant", timezone: "text" }, "instant", (span, moment, zone) =>
      inNamedZone(moment, zone, span),
    ),
    ...simple({ date: MOMENT, time: "time", timezone: "text" }, "instant", (span, date, time, zone) =>
      inNamedZone(onDate(date, wallOf(time), span), zone, span),
    ),
  ],
  duration: builtin({ from: "text" }, "duration", ([from], span) =>
    strict([from.expr], (value) =>
      value.kind === "literal"
        ? temporalLiteral(String(value.value), ["duration", "months"], span)
        : parsed(value, durationUnit(from), []),
    ),
  ),
  "years and months duration": simple({ from: MOMENT, to: MOMENT }, "months", (span, from, to) =>
    monthsBetween(wallOf(from), wallOf(to), span),
  ),
  "day of week": nameOf("weekday", WEEKDAYS),
  "month of year": nameOf("month", MONTHS),
  "day of year": ofDate("number", dayOfYear),
  "week of year": ofDate("number", weekOfYear),
  "last day of month": ofDate("date", lastDayOfMonth),
  is: builtin({ "value1?": "any", "value2?": "any" }, "boolean", (args, span) => {
    const [a = NULL, b = NULL] = args.map(({ expr }) => expr);
    return isSame(a, b, span);
  }),
  "from epoch": simple({ seconds: "number" }, "instant", (span, seconds) =>
    asTemporal("instant", atScale(seconds, 3, span, "floor"), 3, span),
  ),
  "to epoch": simple({ instant: "instant" }, "number", (span, instant) => {
    const utc = utcOf(instant, span);
    return retype(utc, spanning(ends(utc.type), 3, span));
  }),
} satisfies Record<string, Builtin>;
