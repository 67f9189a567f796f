import { Fault, type Span } from "../../diagnostic.ts";
import { temporalType } from "../../interpret/temporal.ts";
import { type Binding, bind, compare, hold, integer, op, or, retype, text, unwrap } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { numberType, orNull, type TemporalUnit } from "../../ir/type.ts";
import {
  asUnit,
  clockOf,
  daysOf,
  epochDayOf,
  millisOf,
  monthsBetween,
  PROPERTIES,
  temporalLiteral,
} from "../calendar.ts";
import { makeList } from "../convert.ts";
import { itemAt } from "../loops.ts";
import { nullIf } from "../nulls.ts";
import { combine, ends, spanning } from "../numbers.ts";
import { atScale } from "../rounding.ts";
import { asTemporal } from "../whole.ts";
import { type Builtin, simple } from "./builtin.ts";

/** A constant is checked now; other text gives null if it is no such value. */
function fromText(value: Expr, unit: TemporalUnit, span: Span): Expr {
  if (value.kind === "literal") return temporalLiteral(String(value.value), [unit], span);
  return op("parse", orNull(temporalType(unit)), value);
}

function fromNumbers(numbers: readonly Expr[], span: Span): Expr {
  const bindings: Binding[] = [];
  const parts = (
    [
      ["year", 9999],
      ["month", 12],
      ["day", 31],
    ] as const
  ).map(([name, max], index) => {
    const value = hold(bindings, numbers[index] as Expr, name);
    const outside = or([compare("<", value, integer(1)), compare(">", value, integer(max))]);
    return { outside, value: retype(value, numberType(1, max)) };
  });
  const [year, month, day] = parts.map(({ value }) => value) as [Expr, Expr, Expr];
  const valid = (): Expr => {
    const inner: Binding[] = [];
    const date = hold(inner, retype(epochDayOf(year, month, day, span), temporalType("date")), "date");
    const ranOver = compare("!=", PROPERTIES.date.get("day")?.(date, span) as Expr, day);
    return bind(
      inner,
      nullIf(ranOver, () => date),
    );
  };
  return bind(bindings, nullIf(or(parts.map(({ outside }) => outside)), valid));
}

const dateOf = simple({ from: ["text", "date", "instant"] }, "date", (span, value) =>
  value.type.kind === "text" ? fromText(value, "date", span) : asUnit("date", daysOf(value, span)),
);

const instantOfText = simple({ from: "text" }, "instant", (span, value) => {
  const isDate = value.kind === "literal" && String(value.value).length === 10;
  return isDate ? asUnit("instant", millisOf(fromText(value, "date", span), span)) : fromText(value, "instant", span);
});

const instantOfParts = simple({ date: ["date", "instant"], time: "time" }, "instant", (span, date, time) =>
  asUnit("instant", combine("add", millisOf(asUnit("date", daysOf(date, span)), span), time, span)),
);

const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** The English name for a property that counts from 1. */
const nameOf = (property: string, names: readonly string[]): Builtin =>
  simple({ date: ["date", "instant"] }, "text", (span, value) => {
    const number = PROPERTIES.date.get(property)?.(asUnit("date", daysOf(value, span)), span) as Expr;
    const all = makeList(names.map((name) => ({ expr: text(name), span })));
    return unwrap(itemAt(all, combine("subtract", number, integer(1), span)));
  });

export const TEMPORAL_BUILTINS = {
  date: [
    ...dateOf,
    ...simple({ year: "whole", month: "whole", day: "whole" }, "date", (span, ...numbers) =>
      fromNumbers(numbers, span),
    ),
  ],
  time: simple({ from: ["text", "time", "instant"] }, "time", (span, value) =>
    value.type.kind === "text" ? fromText(value, "time", span) : asUnit("time", clockOf(value, span)),
  ),
  "date and time": [...instantOfText, ...instantOfParts],
  duration: simple({ from: "text" }, "duration", (span, value) => {
    if (value.kind === "literal") return temporalLiteral(String(value.value), ["duration", "months"], span);
    throw new Fault(span, "duration takes constant text", 'give the input the format "duration" in the schema instead');
  }),
  "years and months duration": simple(
    { from: ["date", "instant"], to: ["date", "instant"] },
    "months",
    (span, from, to) => monthsBetween(from, to, span),
  ),
  "day of week": nameOf("weekday", WEEKDAYS),
  "month of year": nameOf("month", MONTHS),
  "from epoch": simple({ seconds: "number" }, "instant", (span, seconds) =>
    asTemporal("instant", atScale(seconds, 3, span, "floor"), 3, span),
  ),
  "to epoch": simple({ instant: "instant" }, "number", (span, instant) =>
    retype(instant, spanning(ends(instant.type), 3, span)),
  ),
} satisfies Record<string, Builtin>;
