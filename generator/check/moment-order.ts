import { and, compare, FALSE, integer, isLiteral, not, or, unwrap } from "../compose/build.ts";
import { Fault, type Span } from "../diagnostic.ts";
import type { Comparison, Expr } from "../ir/expr.ts";
import { isZoned, OFFSET_SECONDS, unitOf, type Zoning } from "../ir/zoned.ts";
import { asUnit } from "./calendar.ts";
import { either, mayHave, utcOf, wallOf, withParts, zoningOf } from "./moments.ts";
import { combine } from "./numbers.ts";
import { ends, spanning } from "./reach.ts";
import { offsetMillis } from "./zone-rules.ts";

// Which of two non-null times, or of two dates or instants, is later, and by how much.

const isOnlyReading = (zoning: Zoning): boolean => !mayHave(zoning, "offset", "zone", "both");
const isPlaced = (zoning: Zoning): boolean => !mayHave(zoning, "none");

/** Why the two have no order, where the compiler can tell. */
function disorder(a: Expr, b: Expr): [message: string, help: string] | undefined {
  const [mine, theirs] = [zoningOf(a), zoningOf(b)];
  if (mine.unit === "instant") {
    // A reading is taken as UTC, which is what it would be on the other's clock too if that is in UTC.
    if (!isOnlyReading(mine) || !isPlaced(theirs) || !isZoned(b.type)) return undefined;
    return [
      "one of these has no offset or zone, and the other has one",
      "end it with Z, an offset or @Area/City, or write date and time(x, zone) around it",
    ];
  }
  const isSameZone =
    !mayHave(theirs, "none", "offset") && mine.zones.length <= 1 && `${mine.zones}` === `${theirs.zones}`;
  if (!mayHave(mine, "zone") || isOnlyReading(theirs) || isSameZone) return undefined;
  return [
    "a time in a zone has no offset until it has a date",
    'write time(date and time(x, "Area/City")) on the other side, and leave the zone out here',
  ];
}

export const haveOrder = (a: Expr, b: Expr): boolean => !disorder(a, b) && !disorder(b, a);

/**
 * Gives `use` two counts of milliseconds that lie as far apart as `a` and `b`. Times are moved to one offset if both
 * have one, without wrapping at midnight, as in FEEL; otherwise their clocks are read as they stand.
 */
function aligned(a: Expr, b: Expr, span: Span, use: (a: Expr, b: Expr) => Expr): Expr {
  const problem = disorder(a, b) ?? disorder(b, a);
  if (problem) throw new Fault(span, ...problem);
  if (unitOf(a.type) !== "time") return use(utcOf(a, span), utcOf(b, span));
  if ([a, b].some((time) => !mayHave(zoningOf(time), "offset", "both"))) return use(wallOf(a), wallOf(b));
  return withParts(a, (first) =>
    withParts(b, (second) => {
      const apart = (): Expr => combine("subtract", unwrap(first.offset), unwrap(second.offset), span);
      const reach = spanning(
        ends(OFFSET_SECONDS).map((end) => 2n * end),
        0,
        span,
      );
      const shift = either(or([first.lacksOffset, second.lacksOffset]), () => integer(0), apart, reach);
      return use(first.wall, asUnit("time", combine("add", second.wall, offsetMillis(shift, span), span)));
    }),
  );
}

export const compareMoments = (op: Comparison, a: Expr, b: Expr, span: Span): Expr =>
  aligned(a, b, span, (left, right) => compare(op, left, right));

export function timeBetween(a: Expr, b: Expr, span: Span): Expr {
  const [mine, theirs] = [zoningOf(a), zoningOf(b)];
  // As with any constant for which FEEL has no value.
  if (a.kind === "literal" && b.kind === "literal" && mine.unit === "instant" && isPlaced(mine) !== isPlaced(theirs))
    throw new Fault(
      span,
      "one of these has no offset or zone, and the other has one",
      "end it with Z; a date is midnight UTC",
    );
  return aligned(a, b, span, (left, right) => asUnit("duration", combine("subtract", left, right, span)));
}

/** FEEL's `is`: the same reading, offset and zone. */
export function writtenAlike(a: Expr, b: Expr): Expr {
  return withParts(a, (first) =>
    withParts(b, (second) => {
      const same = (part: "offset" | "zone", lacks: "lacksOffset" | "lacksZone"): Expr => {
        const present = and([not(first[lacks]), not(second[lacks])]);
        const equal = isLiteral(present, false) ? FALSE : compare("=", unwrap(first[part]), unwrap(second[part]));
        return or([and([first[lacks], second[lacks]]), and([present, equal])]);
      };
      return and([compare("=", first.wall, second.wall), same("offset", "lacksOffset"), same("zone", "lacksZone")]);
    }),
  );
}
