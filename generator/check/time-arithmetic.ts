import type { Span } from "../diagnostic.ts";
import type { Expr } from "../ir/expr.ts";
import type { TemporalUnit } from "../ir/type.ts";
import { timeBetween } from "./moment-order.ts";
import { afterDuration, afterMonths } from "./moments.ts";
import { negate } from "./numbers.ts";

type Step = (a: Expr, b: Expr, span: Span) => Expr;
type MomentRule = readonly [left: TemporalUnit, operator: "+" | "-", right: TemporalUnit, step: Step];

const shifts = (unit: TemporalUnit, length: TemporalUnit, add: Step): MomentRule[] => [
  [unit, "+", length, add],
  [unit, "-", length, (a, b, span) => add(a, negate(b), span)],
];

const difference = (left: TemporalUnit, right: TemporalUnit): MomentRule => [left, "-", right, timeBetween];

/** What can be added to a date, time or instant, or taken from it. */
export function momentRules(): MomentRule[] {
  return [
    ...(["date", "time", "instant"] as const).flatMap((unit) => shifts(unit, "duration", afterDuration)),
    ...(["date", "instant"] as const).flatMap((unit) => [
      ...shifts(unit, "months", afterMonths),
      difference(unit, "date"),
      difference(unit, "instant"),
    ]),
    difference("time", "time"),
  ];
}
