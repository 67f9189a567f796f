import type { Cuts } from "../cuts.ts";
import { SECOND_MS } from "../interpret/temporal.ts";
import { stretchAt } from "../interpret/zones.ts";
import type { Field, Type, Value } from "../ir/type.ts";
import { OFFSET, OFFSET_SECONDS, wallType, ZONE, type Zoned, type ZonedType } from "../ir/zoned.ts";
import { type ScalarSym, type Sym, type Symbols, scalar } from "./symbols.ts";
import { plus, ZERO } from "./term.ts";
import type { Place } from "./unknowns.ts";

/**
 * The parts of a new time or instant. An instant's own unknown is not its reading but that less its offset, which is
 * what comparisons ask about: so the offset drops out of them, and they are limits on one input.
 */
export function inventZoned(
  symbols: Symbols,
  type: ZonedType,
  key: string,
  place: Place | undefined,
  depth: number,
): Sym[] {
  const part = (at: number, name: string): ScalarSym => {
    const { type: of, fallback } = type.fields[at] as Field;
    const inner = place && { ...place, path: `${place.path}.${name}`, fallback };
    return symbols.unknown(of, `${key}.${at}`, inner, depth + 1) as ScalarSym;
  };
  const own = (of: Type): ScalarSym =>
    symbols.unknown(of, `${key}.0`, place && { ...place, fallback: undefined }, depth + 1) as ScalarSym;
  const wall = wallType(type);
  if (wall.unit === "time") return [own(wall), part(OFFSET, "time offset"), part(ZONE, "timezone")];
  const reach = OFFSET_SECONDS.max * SECOND_MS;
  const instant = own({ ...wall, min: wall.min - reach, max: wall.max + reach });
  const offset = part(OFFSET, "time offset");
  const seconds = symbols.logic.either(offset.isNull, ZERO, offset.term);
  return [scalar(plus(instant.term, seconds, BigInt(SECOND_MS))), offset, part(ZONE, "timezone")];
}

/** An instant in the first or last day of all may need another offset for its reading to be one that an input can have. */
export function withinCalendar(type: ZonedType, parts: readonly Value[]): Value {
  const [wall, offset, zone] = parts as unknown as Zoned;
  const { min, max } = wallType(type);
  if (wall >= min && wall <= max) return parts;
  const seconds = wall < min ? Math.ceil((min - wall) / SECOND_MS) : Math.floor((max - wall) / SECOND_MS);
  const east = Math.max(OFFSET_SECONDS.min, Math.min((offset ?? 0) + seconds, OFFSET_SECONDS.max));
  return [wall + seconds * SECOND_MS, east, zone];
}

/** The instants around one at which a zone has the same offset. */
export function steadyOffset(zone: string, utc: bigint): Cuts<bigint> {
  const { from, to } = stretchAt(zone, Number(utc));
  return [from, to].map((end) => BigInt(Math.max(-Number.MAX_SAFE_INTEGER, Math.min(end, Number.MAX_SAFE_INTEGER))));
}
