import { type Binding, bind, choose, compare, hold, integer, op, retype, share } from "../compose/build.ts";
import type { Span } from "../diagnostic.ts";
import { civil, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../interpret/temporal.ts";
import type { Expr } from "../ir/expr.ts";
import { numberType, type OrderedType, type TemporalUnit } from "../ir/type.ts";
import { absolute, combine, modulo, multiply, negate, quotient } from "./numbers.ts";
import { ends, spanning } from "./reach.ts";

// The calendar and the clock face, as integer arithmetic on non-null plain temporals. Offsets are in moments.ts.

/** A whole number as a temporal. */
export function asUnit(unit: TemporalUnit, count: Expr): Expr {
  const { min, max } = count.type as OrderedType;
  return retype(count, { kind: "temporal", nullable: count.type.nullable, unit, min, max });
}

const remainder = (count: Expr, by: number, span: Span): Expr => modulo(count, integer(by), span);

export const daysOf = (moment: Expr, span: Span): Expr =>
  quotient(moment, moment.type.kind === "temporal" && moment.type.unit === "date" ? 1 : DAY_MS, span);

export const clockOf = (moment: Expr, span: Span): Expr => remainder(moment, DAY_MS, span);

export const millisOf = (moment: Expr, span: Span): Expr =>
  moment.type.kind === "temporal" && moment.type.unit === "date" ? multiply(moment, integer(DAY_MS), span) : moment;

/** `year * 10000 + month * 100 + day` */
function packedDate(moment: Expr, span: Span): Expr {
  const days = daysOf(moment, span);
  const [first = 0, last = 0] = ends(days.type).map((end) => civil(Number(end)).year);
  return op("civilDate", spanning([BigInt(first) * 10_000n, BigInt(last) * 10_000n + 1231n], 0, span), days);
}

const yearIn = (packed: Expr, span: Span): Expr => quotient(packed, 10_000, span);
const monthIn = (packed: Expr, span: Span): Expr =>
  retype(remainder(quotient(packed, 100, span), 100, span), numberType(1, 12));
const dayIn = (packed: Expr, span: Span): Expr => retype(remainder(packed, 100, span), numberType(1, 31));

/** Months since January of year 0. */
function monthCount(packed: Expr, span: Span): Expr {
  const months = combine("add", multiply(yearIn(packed, span), integer(12), span), monthIn(packed, span), span);
  return combine("subtract", months, integer(1), span);
}

export function epochDayOf(year: Expr, month: Expr, day: Expr, span: Span): Expr {
  const reached = ends(year.type).flatMap((end) =>
    [0n, 400n].map((slack) => (end * 146_097n) / 400n - 719_540n + slack),
  );
  return op("epochDay", spanning(reached, 0, span), year, month, day);
}

function firstOfMonth(months: Expr, span: Span): Expr {
  return share(months, "months", (count) =>
    epochDayOf(
      quotient(count, 12, span),
      combine("add", remainder(count, 12, span), integer(1), span),
      integer(1),
      span,
    ),
  );
}

/** Keeps the day of the month, or takes the month's last. */
export function addMonths(start: Expr, months: Expr, span: Span): Expr {
  const bindings: Binding[] = [];
  const moment = hold(bindings, start, "moment");
  const packed = hold(bindings, packedDate(moment, span), "civil");
  const target = hold(bindings, combine("add", monthCount(packed, span), months, span), "months");
  const sameDay = combine("add", firstOfMonth(target, span), dayIn(packed, span), span);
  const nextMonth = firstOfMonth(combine("add", target, integer(1), span), span);
  const date = asUnit("date", combine("subtract", combine("least", sameDay, nextMonth, span), integer(1), span));
  if (moment.type.kind === "temporal" && moment.type.unit === "date") return bind(bindings, date);
  return bind(bindings, asUnit("instant", combine("add", millisOf(date, span), clockOf(moment, span), span)));
}

/** The whole months from one date to another, cut toward zero. */
export function monthsBetween(from: Expr, to: Expr, span: Span): Expr {
  const bindings: Binding[] = [];
  const [start, end] = [hold(bindings, packedDate(from, span), "from"), hold(bindings, packedDate(to, span), "to")];
  // In 32nds of a month, a day short of a whole month falls short of the next multiple of 32.
  const position = (packed: Expr): Expr =>
    combine("add", multiply(monthCount(packed, span), integer(32), span), dayIn(packed, span), span);
  return bind(
    bindings,
    asUnit("months", towardZero(combine("subtract", position(end), position(start), span), 32, undefined, span)),
  );
}

/** `count / size`, modulo `wrap`, on the magnitude and with the sign put back. */
function towardZero(count: Expr, size: number, wrap: number | undefined, span: Span): Expr {
  return share(count, "count", (held) => {
    const whole = quotient(absolute(held), size, span);
    return share(wrap ? remainder(whole, wrap, span) : whole, "magnitude", (magnitude) => {
      const { max } = magnitude.type as OrderedType;
      const isNegative = compare("<", held, retype(integer(0), held.type));
      return choose(isNegative, negate(magnitude), magnitude, numberType(0 - max, max));
    });
  });
}

/** From Monday, which is 0. 1970-01-01 was a Thursday. */
const daysIntoWeek = (days: Expr, span: Span): Expr => remainder(combine("add", days, integer(3), span), 7, span);

/** From 1 January, which is 0. */
function daysIntoYear(days: Expr, span: Span): Expr {
  return share(days, "days", (held) => {
    const newYear = epochDayOf(yearIn(packedDate(asUnit("date", held), span), span), integer(1), integer(1), span);
    return remainder(combine("subtract", held, newYear, span), 366, span);
  });
}

export const dayOfYear = (moment: Expr, span: Span): Expr =>
  combine("add", daysIntoYear(daysOf(moment, span), span), integer(1), span);

/** By ISO 8601: a week belongs to the year of its Thursday. */
export function weekOfYear(moment: Expr, span: Span): Expr {
  return share(daysOf(moment, span), "days", (days) => {
    const thursday = combine("add", combine("subtract", days, daysIntoWeek(days, span), span), integer(3), span);
    return combine("add", quotient(daysIntoYear(thursday, span), 7, span), integer(1), span);
  });
}

export function lastDayOfMonth(moment: Expr, span: Span): Expr {
  const months = share(packedDate(moment, span), "civil", (packed) => monthCount(packed, span));
  const next = firstOfMonth(combine("add", months, integer(1), span), span);
  return asUnit("date", combine("subtract", next, integer(1), span));
}

export type Property = (value: Expr, span: Span) => Expr;

const DATE_PROPERTIES: [string, Property][] = [
  ["year", (value, span) => yearIn(packedDate(value, span), span)],
  ["month", (value, span) => monthIn(packedDate(value, span), span)],
  ["day", (value, span) => dayIn(packedDate(value, span), span)],
  ["weekday", (value, span) => combine("add", daysIntoWeek(daysOf(value, span), span), integer(1), span)],
];

const clockPart =
  (size: number, wrap: number): Property =>
  (value, span) =>
    remainder(quotient(value, size, span), wrap, span);
const lengthPart =
  (size: number, wrap?: number): Property =>
  (value, span) =>
    towardZero(value, size, wrap, span);

const TIME_PROPERTIES: [string, Property][] = [
  ["hour", clockPart(HOUR_MS, 24)],
  ["minute", clockPart(MINUTE_MS, 60)],
  ["second", clockPart(SECOND_MS, 60)],
];

export const PLAIN_PROPERTIES: Readonly<Record<TemporalUnit, ReadonlyMap<string, Property>>> = {
  date: new Map(DATE_PROPERTIES),
  time: new Map(TIME_PROPERTIES),
  instant: new Map([...DATE_PROPERTIES, ...TIME_PROPERTIES]),
  duration: new Map([
    ["days", lengthPart(DAY_MS)],
    ["hours", lengthPart(HOUR_MS, 24)],
    ["minutes", lengthPart(MINUTE_MS, 60)],
    ["seconds", lengthPart(SECOND_MS, 60)],
  ]),
  months: new Map([
    ["years", lengthPart(12)],
    ["months", lengthPart(1, 12)],
  ]),
};
