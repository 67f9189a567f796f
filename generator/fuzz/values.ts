import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { decode } from "../interpret/codec.ts";
import { meetsConstraints } from "../interpret/constraints.ts";
import type { TemporalType, Type, Value, WideType } from "../ir/type.ts";
import { isZoned, namesRead, wallType, type ZonedType } from "../ir/zoned.ts";
import { conform, nthText, samplerOf } from "../solve/conform.ts";
import { EXAMPLE_DAY } from "../solve/plain.ts";

const NEARBY_DAYS = [2, 100, 3000, 20_000];

/** Seeded choices: the same seed gives the same run. */
export class Random {
  private readonly source: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.source = xoroshiro128plus(seed);
    // The first outputs of neighbouring seeds are alike.
    this.source.jump();
  }

  /** Both ends included. */
  int(min: number, max: number): number {
    return uniformInt(this.source, min, max);
  }

  chance(probability: number): boolean {
    return this.int(0, 9999) < probability * 10_000;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.int(0, options.length - 1)] as T;
  }

  times<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.int(min, max) }, (_, index) => make(index));
  }
}

/** Text that has tripped one language or another. */
export const AWKWARD_TEXTS: readonly string[] = [
  ...["", " ", "a", "b", "A", "ab", "0", "1", "1.0", "10", "9", "null", "true", "é", "\uffee", "😀"],
  ...[
    "__proto__",
    "constructor",
    "class",
    'say "hi"',
    "it's",
    "back\\slash",
    "two\nlines",
    "tab\t",
    "$(false)",
    "`false`",
  ],
  ...["{{x}}", "*/", "%s", "&", "a|b", "\u0001"],
];

/** Constants of the policy, which are the values most likely to matter. */
export interface Hints {
  readonly texts?: readonly string[];
  /** In their own units, with the scale that they have. */
  readonly numbers?: readonly { readonly units: number; readonly scale: number }[];
}

function randomInteger(min: number, max: number, scale: number, random: Random, hints: Hints): number {
  const hint = hints.numbers?.length && random.chance(0.5) ? random.pick(hints.numbers) : undefined;
  const near = hint ? Math.round(hint.units * 10 ** (scale - hint.scale)) + random.int(-1, 1) : undefined;
  const size = 10 ** random.int(0, 15);
  const usual = [min, max, random.int(-2, 2), random.int(-120, 120) * 10 ** scale, random.int(-size, size), Infinity];
  const value = near ?? random.pick(usual);
  return value >= min && value <= max ? value + 0 : random.int(min, max);
}

/** What an input of the type can be: mostly short decimals, and some that fill a double or lie far out. */
function randomWide(type: WideType, random: Random, hints: Hints): bigint {
  const scale = Math.min(type.scale, random.pick([0, 2, 6]));
  const short = (): number => randomInteger(-(2 ** 52), 2 ** 52, scale, random, hints) / 10 ** scale;
  const long = (): number => (short() / 7) * 10 ** random.pick([0, 0, random.int(-20, 20), random.int(-290, 290)]);
  const drawn = random.chance(0.05) ? random.pick([type.min, type.max]) : random.chance(0.8) ? short() : long();
  const within = (x: number): number => Math.max(type.min, -Number.MAX_VALUE, Math.min(x, type.max, Number.MAX_VALUE));
  return decode(type, within(within(drawn) === drawn ? drawn : -drawn)) as bigint;
}

/** Rules are about ages and deadlines, which dates from all over the calendar are too far apart to meet. */
function nearbyTime({ unit, min, max }: TemporalType, random: Random): number | undefined {
  if ((unit !== "date" && unit !== "instant") || random.chance(0.4)) return undefined;
  const [day, reach] = [unit === "date" ? 1 : 86_400_000, random.pick(NEARBY_DAYS)];
  const value = EXAMPLE_DAY * day + random.int(-reach * day, reach * day);
  return value >= min && value <= max ? value : undefined;
}

function randomZoned(type: ZonedType, random: Random, hints: Hints): Value {
  const wall = randomValue(wallType(type), random, hints);
  const offset = random.pick([null, 0, 0, random.int(-56, 56) * 900, random.int(-86_399, 86_399)]);
  const names = [...namesRead(type.zoning), ...(offset === null ? [] : ["Nowhere/Known"])];
  return [wall, offset, names.length > 0 && random.chance(0.25) ? random.pick(names) : null];
}

/** A value of the type that leans toward ends, small numbers and `hints`. */
export function randomValue(type: Type, random: Random, hints: Hints = {}): Value {
  const value = randomShape(type, random, hints);
  if (type.kind !== "text" || !type.rules || meetsConstraints(type, value)) return conform(type, value);
  if (random.chance(0.2)) return nthText(type.rules, random.int(0, 2));
  return samplerOf(type.rules).sample(random.int(0, 24), (count) => random.int(0, count - 1)) ?? "";
}

/** The same, but for the type's own constraints. */
function randomShape(type: Type, random: Random, hints: Hints): Value {
  if (type.nullable && (random.chance(0.15) || (type.kind === "text" && type.values?.length === 0))) return null;
  const randomText = (): string => random.pick(hints.texts?.length && random.chance(0.6) ? hints.texts : AWKWARD_TEXTS);
  switch (type.kind) {
    case "number":
      return type.values ? random.pick(type.values) : randomInteger(type.min, type.max, type.scale, random, hints);
    case "wide":
      return randomWide(type, random, hints);
    case "temporal":
      return nearbyTime(type, random) ?? randomInteger(type.min, type.max, 0, random, hints);
    case "text":
      return type.values ? (type.values[random.int(0, Math.max(0, type.values.length - 1))] ?? "") : randomText();
    case "boolean":
      return random.chance(0.5);
    case "list":
      return random.times(0, Math.min(4, type.maxItems), () => randomValue(type.item, random, hints));
    case "map":
      return new Map(
        random.times(
          0,
          Math.min(3, type.maxItems),
          () => [randomText(), randomValue(type.item, random, hints)] as const,
        ),
      );
    case "record":
      if (isZoned(type)) return randomZoned(type, random, hints);
      return type.fields.map((field) => randomValue(field.type, random, hints));
  }
}
