import { magnitudeLimit } from "../limits.ts";
import type { Shape } from "./draft.ts";
import type { NumberSite } from "./infer/inputs.ts";
import type { Fit, Fits } from "./schema.ts";

/** How wide numbers may be and, with `products`, the places to which a product that would overflow is rounded. */
interface Rung {
  readonly limit: number;
  readonly places: number;
  readonly products?: number;
  /** Ratios and counts keep a tenth of their usual range. */
  readonly isTight?: boolean;
}

/** Six places leave room for 4.5 billion; ten digits leave room for five places. */
const FINE: Rung = { limit: 4e9, places: 6 };
const WIDE: Rung = { limit: 1e10, places: 5 };
const WHOLE_LIMIT = 1e15;

/** Tried in order when the widest fit overflows. Exact products come first, while they leave a useful range. */
const RUNGS: readonly Rung[] = [
  WIDE,
  { limit: 1e9, places: 6 },
  { limit: 1e9, places: 5 },
  { limit: 1e8, places: 5 },
  ...[1e9, 1e8, 4e7, 1e7, 4e6, 1e6].map((limit) => ({ limit, places: 6, products: 6 })),
  ...[1e7, 4e6, 1e6].map((limit) => ({ limit, places: 5, products: 5 })),
  ...[4e6, 1e6].map((limit) => ({ limit, places: 5, products: 5, isTight: true })),
  { limit: 4e6, places: 4, products: 4, isTight: true },
  { limit: 2e5, places: 5, products: 5 },
  ...[4e5, 1e5, 2e4, 1e4, 1e3, 100].map((limit) => ({ limit, places: 4, products: 4, isTight: true })),
  ...[100, 10].map((limit) => ({ limit, places: 2, products: 2 })),
];

/** Of two factors, one with such a name gives up its range first. */
const RATIO = /(rate|ratio|factor|percent(age)?|pct|multiplier)$/i;
const COUNT = /(^|[^a-z])(qty|quantity|count|units|hours|days|weeks|months|years|term)$/i;

function smallLimit(path: string): number {
  if (RATIO.test(path)) return 1000;
  return COUNT.test(path.replace(/([a-z])([A-Z])/g, "$1 $2")) ? 10_000 : Infinity;
}

/** Each place of a divisor makes its largest quotient ten times larger. */
const DIVISOR_PLACES = 2;

/** The source states both ends of its range, or lists its values. */
export function isClosed({ allowed = {} }: Shape): boolean {
  return "enum" in allowed || Object.keys(allowed).length > 1;
}

function fitOf({ shape, path, use }: NumberSite, given: Rung | undefined): Fit {
  const rung = given ?? (use.isBounded && use.largest < 1e9 ? FINE : WIDE);
  const isWhole = shape.kind === "integer";
  const isRatio = rung.products && RATIO.test(path);
  const most = rung.products ? smallLimit(path) / (rung.isTight ? 10 : 1) : Infinity;
  const stated = Object.values(shape.allowed ?? {})
    .flat()
    .map(Number);
  const statedPlaces = stated.map((value) => /\.(\d+)$/.exec(value.toString())?.[1]?.length ?? 0);
  const largest = stated.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

  // The source's own constants always lie inside the range, and keep their places if they can.
  const needed = Math.max(use.largest, largest);
  const offered = isWhole && !given ? WHOLE_LIMIT : Math.min(rung.limit, most);
  let limit = isClosed(shape)
    ? largest
    : needed < offered
      ? offered
      : Math.min(10 ** (Math.floor(Math.log10(needed)) + 1), 2 ** 53 - 1);
  const room = (magnitude: number): number =>
    Math.max(0, Math.floor(Math.log10(magnitudeLimit(1) / Math.max(1, magnitude))));
  const usual =
    isClosed(shape) && !given ? FINE.places : rung.products && use.isDivisor && !isRatio ? DIVISOR_PLACES : rung.places;
  const finest = Math.min(
    statedPlaces.reduce((a, b) => Math.max(a, b), use.places),
    room(needed),
  );
  const places = isWhole ? 0 : Math.max(finest, Math.min(usual, room(limit)));
  if (!isWhole && room(limit) < places) limit = Math.max(needed, 4 * 10 ** (15 - places));
  return { minimum: -limit, maximum: limit, places, narrowed: !!given };
}

export interface Fitting {
  readonly fits: Fits;
  readonly products: number | undefined;
}

/**
 * The widest ranges that `passes` accepts: all numbers go down the rungs together, and then each climbs back as far
 * as it can. If none passes, the result is the widest.
 */
export function fitRanges(sites: readonly NumberSite[], passes: (fitting: Fitting) => boolean): Fitting {
  const at = (group: readonly NumberSite[], rung: Rung | undefined): [Shape, Fit][] =>
    group.map((site) => [site.shape, fitOf(site, rung)]);
  const widest = { fits: new Map(at(sites, undefined)), products: undefined };
  if (passes(widest)) return widest;
  const found = RUNGS.findIndex((rung) => passes({ fits: new Map(at(sites, rung)), products: rung.products }));
  if (found < 0) return widest;

  const products = RUNGS[found]?.products;
  let fits = new Map(at(sites, RUNGS[found]));
  const accept = (changes: readonly [Shape, Fit][]): boolean => {
    const wider = new Map([...fits, ...changes]);
    if (!passes({ fits: wider, products })) return false;
    fits = wider;
    return true;
  };
  const higher = RUNGS.slice(0, found).filter(({ limit }) => limit >= (RUNGS[found]?.limit ?? 0));
  const climb = (group: readonly NumberSite[]): void => {
    if (accept(at(group, undefined))) return;
    const half = group.length >> 1;
    if (half > 0) [group.slice(0, half), group.slice(half)].forEach(climb);
    else higher.some((rung) => accept(at(group, rung)));
  };
  const isSmall = ({ path }: NumberSite): number => Number(smallLimit(path) < Infinity);
  climb(sites.toSorted((a, b) => isSmall(a) - isSmall(b)));
  // A rounded product is worked out exactly first, so its factors can often keep all their places.
  const refine = (group: readonly [Shape, Fit][], places: number): void => {
    if (group.length === 0 || accept(group.map(([shape, fit]) => [shape, { ...fit, places }]))) return;
    const half = group.length >> 1;
    if (half > 0) for (const part of [group.slice(0, half), group.slice(half)]) refine(part, places);
  };
  for (let places = FINE.places; places > DIVISOR_PLACES; places--) {
    const hasRoom = (fit: Fit): boolean => fit.places < places && fit.maximum * 10 ** places <= magnitudeLimit(places);
    refine(
      [...fits].filter(([{ kind }, fit]) => kind === "number" && fit.narrowed && hasRoom(fit)),
      places,
    );
  }
  return { fits, products };
}
