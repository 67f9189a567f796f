import { literal, unwrap } from "../compose/build.ts";
import { nullIf } from "../compose/nulls.ts";
import { temporalType } from "../interpret/temporal.ts";
import type { Expr } from "../ir/expr.ts";
import { orNull, type TemporalUnit, type Type } from "../ir/type.ts";
import { asUnit, PLAIN_PROPERTIES, type Property } from "./calendar.ts";
import { isBare, offsetOf, wallOf, withParts } from "./moments.ts";
import { offsetMillis } from "./zone-rules.ts";

/** Keeps the type where the value is always null, so that it still compares and adds as what it is. */
function absentIf(absent: Expr, type: Type, value: () => Expr): Expr {
  return absent.kind === "literal" && absent.value ? literal(null, orNull(type)) : nullIf(absent, value);
}

const timeOffset: Property = (moment, span) =>
  withParts(moment, (parts) =>
    absentIf(parts.zoning.unit === "time" ? parts.lacksOffset : isBare(parts), temporalType("duration"), () =>
      asUnit("duration", offsetMillis(offsetOf(parts, span), span)),
    ),
  );

const timezone: Property = (moment) =>
  withParts(moment, ({ zone, lacksZone }) => (lacksZone.kind === "literal" && !lacksZone.value ? unwrap(zone) : zone));

/** These are null on a value that was written without them. */
export const OPTIONAL_PROPERTIES: readonly string[] = ["time offset", "timezone"];

/** The fields of a value are those of the clock that it was written by. */
function ofMoment(unit: "time" | "instant"): ReadonlyMap<string, Property> {
  const read = [...PLAIN_PROPERTIES[unit]].map(([name, property]): [string, Property] => [
    name,
    (moment, span) => property(wallOf(moment), span),
  ]);
  return new Map([...read, ["time offset", timeOffset], ["timezone", timezone]]);
}

/** What may follow a dot, on a non-null date, time or duration. */
export const propertiesOf = (unit: TemporalUnit): ReadonlyMap<string, Property> =>
  unit === "time" || unit === "instant" ? ofMoment(unit) : PLAIN_PROPERTIES[unit];
