import {
  and,
  type Binding,
  bind,
  choose,
  compare,
  FALSE,
  field,
  hold,
  integer,
  isLiteral,
  isNull,
  literal,
  record,
  retype,
  share,
  TRUE,
  unwrap,
  wrap,
} from "../compose/build.ts";
import { nameFor } from "../compose/names.ts";
import { Fault, type Span } from "../diagnostic.ts";
import { DAY_MS } from "../interpret/temporal.ts";
import type { Expr } from "../ir/expr.ts";
import { type OrderedType, orNull, TEXT, type TemporalType, type Type } from "../ir/type.ts";
import {
  isZoned,
  OFFSET,
  OFFSET_SECONDS,
  type Suffix,
  suffixOf,
  unitOf,
  WALL,
  wallType,
  ZONE,
  type Zoned,
  type ZonedType,
  type Zoning,
  zonedType,
} from "../ir/zoned.ts";
import { addMonths, asUnit, clockOf, daysOf, millisOf } from "./calendar.ts";
import { combine } from "./numbers.ts";
import { ends, spanning } from "./reach.ts";
import { offsetAtInstant, offsetAtReading, offsetMillis } from "./zone-rules.ts";

// Times and instants with their offsets, on non-null operands, each held plainly or as a record (see ir/zoned.ts).

export const NO_OFFSET = literal(null, orNull(OFFSET_SECONDS));
export const NO_ZONE = literal(null, orNull(TEXT));
const UTC = integer(0);

function zoningOfType(type: Type): Zoning {
  if (isZoned(type)) return type.zoning;
  const unit = unitOf(type) === "time" ? "time" : "instant";
  return { unit, suffixes: [unit === "time" ? "none" : "offset"], zones: [] };
}

/** A date counts as midnight UTC. */
export function zoningOf(moment: Expr): Zoning {
  const zoning = zoningOfType(moment.type);
  if (moment.kind !== "literal" || !Array.isArray(moment.value)) return zoning;
  return { ...zoning, suffixes: [suffixOf(moment.value as unknown as Zoned)] };
}

export const mayHave = ({ suffixes }: Zoning, ...wanted: Suffix[]): boolean =>
  suffixes.some((suffix) => wanted.includes(suffix));

/** The same, with each suffix changed as `changes` says. */
export function resuffixed(zoning: Zoning, changes: Partial<Record<Suffix, Suffix>>): Zoning {
  return { ...zoning, suffixes: [...new Set(zoning.suffixes.map((suffix) => changes[suffix] ?? suffix))] };
}

/** The narrowest type that holds them all, which have one unit. */
export function joinZoned(types: readonly Type[]): ZonedType {
  const zonings = types.map(zoningOfType);
  const walls = types.map((type) => wallType(type as TemporalType | ZonedType));
  const all = <T extends string>(part: (zoning: Zoning) => readonly T[]): T[] =>
    [...new Set(zonings.flatMap(part))].sort();
  return zonedType(
    { unit: (zonings[0] as Zoning).unit, suffixes: all(({ suffixes }) => suffixes), zones: all(({ zones }) => zones) },
    {
      min: walls.reduce((low, { min }) => Math.min(low, min), Infinity),
      max: walls.reduce((high, { max }) => Math.max(high, max), -Infinity),
    },
  );
}

export function makeZoned(zoning: Zoning, wall: Expr, offset: Expr, zone: Expr): Expr {
  return record(zonedType(zoning, wall.type as OrderedType), [asUnit(zoning.unit, wall), wrap(offset), wrap(zone)]);
}

/** What the clock reads, as a plain temporal. */
export function wallOf(moment: Expr): Expr {
  if (moment.kind === "let" && isZoned(moment.type)) return bind([moment], wallOf(moment.body));
  return isZoned(moment.type) ? field(moment, WALL) : moment;
}

/** A moment that may be written many times, in its parts. `offset` and `zone` are as written, and may be null. */
export interface Parts {
  readonly zoning: Zoning;
  readonly wall: Expr;
  readonly offset: Expr;
  readonly zone: Expr;
  readonly lacksOffset: Expr;
  readonly lacksZone: Expr;
}

export function withParts(moment: Expr, use: (parts: Parts) => Expr): Expr {
  const zoning = zoningOf(moment);
  const lacks = (part: Expr, ...having: Suffix[]): Expr =>
    zoning.suffixes.every((suffix) => having.includes(suffix))
      ? FALSE
      : mayHave(zoning, ...having)
        ? isNull(part)
        : TRUE;
  const apart = (wall: Expr, offset: Expr, zone: Expr): Expr =>
    use({
      zoning,
      wall,
      offset,
      zone,
      lacksOffset: lacks(offset, "offset", "both"),
      lacksZone: lacks(zone, "zone", "both"),
    });
  if (!isZoned(moment.type))
    return share(moment, nameFor(moment), (wall) =>
      apart(wall, zoning.unit === "time" ? NO_OFFSET : wrap(UTC), NO_ZONE),
    );
  return share(moment, nameFor(moment), (held) => apart(field(held, WALL), field(held, OFFSET), field(held, ZONE)));
}

/** It is written with neither an offset nor a zone. */
export function isBare({ zoning, lacksOffset, lacksZone }: Parts): Expr {
  return mayHave(zoning, "none") ? and([lacksOffset, mayHave(zoning, "zone") ? lacksZone : TRUE]) : FALSE;
}

/** `if`, building only the sides that can be reached. Both have one shape. */
export function either(test: Expr, yes: () => Expr, no: () => Expr, type: Type): Expr {
  return test.kind === "literal" ? (test.value ? yes() : no()) : choose(test, yes(), no(), type);
}

/** In seconds: the one that is written, else that of the zone, else that of UTC. */
export function offsetOf({ zoning, wall, offset, zone, lacksOffset, lacksZone }: Parts, span: Span): Expr {
  const isRuled = zoning.unit === "instant" && zoning.zones.length > 0 && mayHave(zoning, "zone");
  const ruled = (): Expr => offsetAtReading(zoning.zones, unwrap(zone), wall, UTC, span);
  const unstated = (): Expr => either(isRuled ? lacksZone : TRUE, () => UTC, ruled, OFFSET_SECONDS);
  return either(lacksOffset, unstated, () => unwrap(offset), OFFSET_SECONDS);
}

const utcOfParts = (parts: Parts, span: Span): Expr =>
  asUnit("instant", combine("subtract", millisOf(parts.wall, span), offsetMillis(offsetOf(parts, span), span), span));

/** A date or instant as a plain instant. */
export function utcOf(moment: Expr, span: Span): Expr {
  if (!isZoned(moment.type)) return asUnit("instant", millisOf(moment, span));
  return withParts(moment, (parts) => utcOfParts(parts, span));
}

/** An instant on the clocks of `zone`. Where that is none of the zones, it has the offset `otherwise`. */
function onClocksOf(zoning: Zoning, zone: Expr, instant: Expr, otherwise: Expr, span: Span): Expr {
  const bindings: Binding[] = [];
  const utc = hold(bindings, instant, "utc");
  const offset = hold(bindings, offsetAtInstant(zoning.zones, zone, utc, otherwise, span), "offset");
  return bind(bindings, makeZoned(zoning, combine("add", utc, offsetMillis(offset, span), span), offset, zone));
}

/** The same instant in `zone`. One that is written without an offset or zone is a reading of that zone's clocks. */
export function inZone(moment: Expr, zone: Expr, zones: readonly string[], span: Span): Expr {
  return withParts(moment, (parts) =>
    share(zone, "zone", (name) => {
      const isReading = isBare(parts);
      const there = (): Expr => offsetAtReading(zones, name, parts.wall, UTC, span);
      const offset = either(isReading, there, () => offsetOf(parts, span), OFFSET_SECONDS);
      const utc = combine("subtract", parts.wall, offsetMillis(offset, span), span);
      return onClocksOf({ unit: "instant", suffixes: ["both"], zones }, name, utc, UTC, span);
    }),
  );
}

/** The same instant at a fixed offset. One that is written without an offset or zone keeps its reading. */
export function atOffset(moment: Expr, seconds: number, span: Span): Expr {
  return withParts(moment, (parts) => {
    const offset = integer(seconds);
    const shifted = combine("add", utcOfParts(parts, span), offsetMillis(offset, span), span);
    const both = spanning([...ends(shifted.type), ...ends(parts.wall.type)], 0, span);
    const isReading = seconds === 0 ? FALSE : isBare(parts);
    const wall = either(
      isReading,
      () => retype(parts.wall, both),
      () => shifted,
      both,
    );
    if (seconds === 0) return asUnit("instant", wall);
    return makeZoned({ unit: "instant", suffixes: ["offset"], zones: [] }, wall, offset, NO_ZONE);
  });
}

/** `moment` with another reading. Where it follows a zone's rules, `instant` says when that is, and the rules decide. */
function moved(parts: Parts, reading: Expr, instant: (wall: Expr, zone: Expr, offset: Expr) => Expr, span: Span): Expr {
  const { zoning, lacksZone } = parts;
  if (zoning.unit === "time" || zoning.zones.length === 0 || isLiteral(lacksZone, true))
    return makeZoned(zoning, reading, parts.offset, parts.zone);
  return share(reading, "wall", (wall) => {
    const after = resuffixed(zoning, { zone: "both" });
    const zone = unwrap(parts.zone);
    const ruled = share(offsetOf(parts, span), "offset", (offset) =>
      onClocksOf(after, zone, instant(wall, zone, offset), offset, span),
    );
    const fixed = makeZoned(after, wall, parts.offset, NO_ZONE);
    return either(
      lacksZone,
      () => fixed,
      () => ruled,
      joinZoned([fixed.type, ruled.type]),
    );
  });
}

/** A date, time or instant after a days and time duration. A day is 24 hours, also where clocks change. */
export function afterDuration(start: Expr, length: Expr, span: Span): Expr {
  const unit = unitOf(start.type) as "date" | "time" | "instant";
  const later = (wall: Expr): Expr => {
    const sum = combine("add", millisOf(wall, span), length, span);
    return asUnit(unit, unit === "date" ? daysOf(sum, span) : unit === "time" ? clockOf(sum, span) : sum);
  };
  if (!isZoned(start.type)) return later(start);
  const instant = (wall: Expr, _: Expr, offset: Expr): Expr =>
    combine("subtract", wall, offsetMillis(offset, span), span);
  return withParts(start, (parts) => moved(parts, later(parts.wall), instant, span));
}

/** The same suffix after another reading. In a zone it keeps its offset only if the zone has that offset then. */
function withReading(parts: Parts, reading: Expr, span: Span): Expr {
  const { zones } = parts.zoning;
  const instant = (wall: Expr, zone: Expr, offset: Expr): Expr => {
    const at = (seconds: Expr): Expr => combine("subtract", wall, offsetMillis(seconds, span), span);
    const stays = compare("=", offsetAtInstant(zones, zone, at(offset), offset, span), offset);
    return at(
      either(
        stays,
        () => offset,
        () => offsetAtReading(zones, zone, wall, offset, span),
        OFFSET_SECONDS,
      ),
    );
  };
  return moved(parts, reading, instant, span);
}

/** A date or instant some months later, at the same reading of the clock. */
export function afterMonths(start: Expr, months: Expr, span: Span): Expr {
  if (!isZoned(start.type)) return addMonths(start, months, span);
  return withParts(start, (parts) => withReading(parts, addMonths(parts.wall, months, span), span));
}

/** The time of an instant, with its offset and zone. */
export function timeOf(moment: Expr, span: Span): Expr {
  if (unitOf(moment.type) === "time") return moment;
  return withParts(moment, (parts) => {
    const { zoning } = parts;
    const clock = clockOf(millisOf(parts.wall, span), span);
    if (!mayHave(zoning, "offset", "zone", "both")) return asUnit("time", clock);
    const offset = mayHave(zoning, "zone")
      ? either(
          isBare(parts),
          () => NO_OFFSET,
          () => wrap(offsetOf(parts, span)),
          NO_OFFSET.type,
        )
      : parts.offset;
    return makeZoned({ ...resuffixed(zoning, { zone: "both" }), unit: "time" }, clock, offset, parts.zone);
  });
}

/** A time on a date. Where the time names one of its zones, that zone gives the offset on that date. */
export function onDate(date: Expr, time: Expr, span: Span): Expr {
  const midnight = millisOf(asUnit("date", daysOf(wallOf(date), span)), span);
  return withParts(time, (parts) =>
    share(combine("add", midnight, parts.wall, span), "wall", (wall) =>
      withReading({ ...parts, zoning: { ...parts.zoning, unit: "instant" }, wall }, wall, span),
    ),
  );
}

/** Of two types of one shape: the first holds a reading past the range of the second, which `asZoned` has to move. */
export function outgrows(from: Type, to: Type): boolean {
  if (isZoned(from) && isZoned(to))
    return wallType(from).min < wallType(to).min || wallType(from).max > wallType(to).max;
  if ("item" in from && "item" in to) return outgrows(from.item, to.item);
  return (
    from.kind === "record" &&
    to.kind === "record" &&
    from.fields.some(({ type }, at) => outgrows(type, to.fields[at]?.type ?? type))
  );
}

/** A time or instant as a record, within the range and zones of `to`. */
export function asZoned(moment: Expr, to: ZonedType, span: Span): Expr {
  const stray = zoningOf(moment).zones.find((zone) => !to.zoning.zones.includes(zone));
  if (stray)
    throw new Fault(span, `the zone ${stray} is not written out in this policy`, "write its name in one piece");
  if (to.zoning.unit === "time" && mayHave(zoningOf(moment), "zone") && !mayHave(to.zoning, "zone"))
    throw new Fault(
      span,
      "a time in a zone has no offset until it has a date",
      "leave the zone out, or give an offset",
    );
  const [{ min, max }, own] = [wallType(to), wallType(moment.type as TemporalType | ZonedType)];
  // An offset moves a reading by under two days, which takes only the first and last days of all out of range.
  const overshoot = Math.max(min - own.min, own.max - max);
  if (overshoot <= 0 && isZoned(moment.type)) return moment;
  if (overshoot > 2 * DAY_MS)
    throw new Fault(
      span,
      "this can be out of range, but the type is a date and time in the years 1 to 9999",
      "remove the type, or work with a duration",
    );
  return withParts(moment, ({ zoning, wall, offset, zone }) => {
    const inside =
      overshoot > 0 ? combine("greatest", combine("least", wall, integer(max), span), integer(min), span) : wall;
    return makeZoned(zoning, inside, offset, zone);
  });
}
