import { and, choose, compare, concat, integer, literal, not, op, or, share, text, unwrap } from "../compose/build.ts";
import { Fault, type Span } from "../diagnostic.ts";
import { DAY_MS, inputType, parseTemporal, spelledCount, spelledZoned, temporalType } from "../interpret/temporal.ts";
import { describeType } from "../ir/describe.ts";
import type { Expr } from "../ir/expr.ts";
import { numberType, orNull, TEXT, type TemporalUnit, type Type } from "../ir/type.ts";
import { noteDateText } from "../ir/written.ts";
import { isZoned, suffixOf, unitOf, type Zoned, type Zoning, zonedType } from "../ir/zoned.ts";
import { asUnit, clockOf, daysOf } from "./calendar.ts";
import { either, inZone, offsetOf, type Parts, withParts } from "./moments.ts";
import { absolute, modulo } from "./numbers.ts";
import type { Operand } from "./scope.ts";
import { expectZone, offsetAtReading, offsetMillis } from "./zone-rules.ts";

// Dates, times and durations to and from text.

/** No place has ever been further from UTC, and FEEL allows no more. */
export const MAX_OFFSET_SECONDS = 18 * 3600;

/** Far enough from the integers' limit that offsets and the calendar's own steps fit. */
const MAX_CONSTANT = 2 ** 52;

function plain(unit: TemporalUnit, value: number): Expr {
  return literal(value + 0, { ...temporalType(unit), min: value + 0, max: value + 0 });
}

function zonedConstant(unit: Zoning["unit"], value: Zoned, span: Span): Expr {
  const [wall, offset, zone] = value;
  if (Math.abs(offset ?? 0) > MAX_OFFSET_SECONDS)
    throw new Fault(span, "this offset is more than 18 hours from UTC", "write one from -18:00 to +18:00");
  if (zone !== null) expectZone(zone, span);
  if (zone === null && offset === (unit === "time" ? null : 0)) return plain(unit, wall);
  const zones = zone?.includes("/") ? [zone] : [];
  const held = (one: Zoned): Expr =>
    literal(one, zonedType({ unit, suffixes: [suffixOf(one)], zones }, { min: wall, max: wall }));
  if (unit === "time" || zone === null || offset !== null) return held(value);
  return inZone(held([wall, null, null]), text(zone), zones, span);
}

function constantOf(unit: TemporalUnit, written: string, span: Span): Expr | undefined {
  const tooLarge = (): Fault =>
    new Fault(span, "this is too far off to be held to the millisecond", "stay within 100,000 years");
  if (unit !== "time" && unit !== "instant") {
    const count = spelledCount(unit, written);
    if (Math.abs(count) > MAX_CONSTANT) throw tooLarge();
    return Number.isNaN(count) ? undefined : plain(unit, count);
  }
  const onDayBefore = written.replace(/T24(?=:00:00(\.0+)?(?![\d.]))/, "T00");
  const [wall, offset = null, zone = null] = spelledZoned(unit, onDayBefore) ?? [];
  if (wall === undefined) return undefined;
  if (Math.abs(wall) > MAX_CONSTANT) throw tooLarge();
  return zonedConstant(unit, [wall + (onDayBefore === written ? 0 : DAY_MS), offset, zone], span);
}

/** Constant text as the first of `units` that it spells. */
export function temporalLiteral(written: string, units: readonly TemporalUnit[], span: Span): Expr {
  for (const unit of units) {
    const constant = constantOf(unit, written, span);
    if (constant && /\.\d{3}0*[1-9]/.test(written))
      throw new Fault(span, "this is finer than a millisecond", "give the seconds at most three places");
    if (constant) return constant;
  }
  const wanted = units.map((unit) => describeType(temporalType(unit))).join(", or ");
  throw new Fault(span, `${JSON.stringify(written)} is no valid date, time or duration here`, `write ${wanted}`);
}

/** Any text as it would be read from an input of this unit, or null where that would be refused. */
export const parsed = (value: Expr, unit: TemporalUnit, zones: readonly string[]): Expr =>
  op("parse", orNull(inputType(unit, zones)), value);

/**
 * JSON has no dates, so a schema's constants and enumerations hold them as text. Beside a date, such text stands for
 * the dates that it spells.
 */
export function readAsDate(value: Expr, beside: Type): Expr {
  if (value.type.kind !== "text") return value;
  const type = value.kind === "literal" ? { ...value.type, values: [String(value.value)] } : value.type;
  return standsForDate(type as Type, beside) ? unwrap(parsed(value, "date", [])) : value;
}

function standsForDate(type: Type, beside: Type): boolean {
  if (unitOf(beside) !== "date" || type.kind !== "text" || type.nullable) return false;
  const spellings = type.values ?? [];
  return spellings.length > 0 && spellings.every((one) => parseTemporal("date", one) !== null);
}

/** Notes which of a list and the value that is sought in it is text for dates, as other engines have to be told. */
export function noteSoughtDates(list: Operand, sought: Operand): void {
  const { type } = list.expr;
  if (type.kind !== "list") return;
  if (standsForDate(type.item, sought.expr.type)) noteDateText(list.span, "list of dates");
  if (readAsDate(sought.expr, type.item) !== sought.expr) noteDateText(sought.span, "date");
}

const formatted = (unit: TemporalUnit, count: Expr): Expr => op("format", TEXT, asUnit(unit, count));

function offsetText(seconds: Expr, span: Span): Expr {
  return share(seconds, "offset", (offset) => {
    const compared = (how: "=" | "<", value: Expr): Expr => compare(how, value, integer(0));
    const length = choose(compared("=", modulo(offset, integer(60), span)), integer(5), integer(8), numberType(5, 8));
    const digits = op("slice", TEXT, formatted("time", offsetMillis(absolute(offset), span)), integer(0), length);
    const signed = concat([choose(compared("<", offset), text("-"), text("+"), TEXT), digits]);
    return choose(compared("=", offset), text("Z"), signed, TEXT);
  });
}

function readingText({ zoning, wall }: Parts, span: Span): Expr {
  if (zoning.unit === "time") return formatted("time", wall);
  return concat([formatted("date", daysOf(wall, span)), text("T"), formatted("time", clockOf(wall, span))]);
}

/** The zone's name says all that the offset does. A time's never needs both. */
function zoneSuffices(parts: Parts, span: Span): Expr {
  const { zoning, wall, zone } = parts;
  if (zoning.unit === "time") return not(parts.lacksZone);
  const named = not(parts.lacksZone);
  if (named.kind === "literal" && !named.value) return named;
  return and([
    named,
    compare("=", offsetAtReading(zoning.zones, unwrap(zone), wall, integer(0), span), offsetOf(parts, span)),
  ]);
}

/** A time or instant as results show it or, `withZone`, as FEEL's `string` does. */
export function momentText(moment: Expr, withZone: boolean, span: Span): Expr {
  if (!isZoned(moment.type)) return op("format", TEXT, moment);
  return withParts(moment, (parts) => {
    const { lacksOffset, lacksZone } = parts;
    const unless = (test: Expr, piece: () => Expr): Expr => either(test, () => text(""), piece, TEXT);
    const hidesOffset = withZone ? or([lacksOffset, zoneSuffices(parts, span)]) : lacksOffset;
    const hidesZone = withZone ? lacksZone : or([lacksZone, not(lacksOffset)]);
    return concat([
      readingText(parts, span),
      unless(hidesOffset, () => offsetText(unwrap(parts.offset), span)),
      unless(hidesZone, () => concat([text("@"), unwrap(parts.zone)])),
    ]);
  });
}
