// Random policies about times, offsets and zones. Each expression carries its meaning, written from docs/time.md on
// the Temporal polyfill and this machine's own zone data, neither of which the compiler uses.
import { Temporal } from "temporal-polyfill";
import { PolicyError } from "../../generator/diagnostic.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { compile } from "../support/policy.ts";
import type { Any, Env, Sample } from "./random-expression.ts";

type Sort = "instant" | "time" | "date" | "length" | "number" | "boolean" | "text";

/** `clock` is a PlainDateTime or a PlainTime, and `offset` is in seconds. */
interface Moment {
  clock: Any;
  offset: number | null;
  zone: string | null;
}

/** Half-hour daylight saving, a skipped day, no daylight saving at all, and each hemisphere. */
const ZONES = ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kolkata"];
const OFFSETS = [0, 3600, -28_800, 19_800, 50_400, -12_600];
const DAY_MS = 86_400_000;
const MIDNIGHT = new Temporal.PlainTime();

const two = (value: number) => String(Math.floor(value)).padStart(2, "0");
const offsetText = (seconds: number) =>
  seconds === 0
    ? "Z"
    : `${seconds < 0 ? "-" : "+"}${two(Math.abs(seconds) / 3600)}:${two((Math.abs(seconds) / 60) % 60)}`;
const clockText = (clock: Any) => clock.toString({ fractionalSecondDigits: clock.millisecond ? 3 : 0 });
const isRuled = (zone: string | null): zone is string => ZONES.includes(zone ?? "");
const isBare = ({ offset, zone }: Moment) => offset === null && zone === null;

const fromZoned = (zoned: Temporal.ZonedDateTime, zone: string | null): Moment => ({
  clock: zoned.toPlainDateTime(),
  offset: zoned.offsetNanoseconds / 1e9,
  zone,
});
const at = (epochMs: number, zone: string) => Temporal.Instant.fromEpochMilliseconds(epochMs).toZonedDateTimeISO(zone);

function epochMs({ clock, offset, zone }: Moment): number {
  if (offset === null && isRuled(zone)) return clock.toZonedDateTime(zone).epochMilliseconds;
  return clock.toZonedDateTime("UTC").epochMilliseconds - (offset ?? 0) * 1000;
}

const offsetOf = (moment: Moment) => (epochMs({ ...moment, offset: 0 }) - epochMs(moment)) / 1000;

function inZone(moment: Moment, zone: string): Moment {
  return fromZoned(isBare(moment) ? moment.clock.toZonedDateTime(zone) : at(epochMs(moment), zone), zone);
}

function withClock(moment: Moment, clock: Temporal.PlainDateTime): Moment {
  const { zone } = moment;
  if (!isRuled(zone)) return { clock, zone, offset: isBare(moment) ? null : offsetOf(moment) };
  const preferred = offsetText(offsetOf(moment)).replace("Z", "+00:00");
  return fromZoned(Temporal.ZonedDateTime.from(`${clock}${preferred}[${zone}]`, { offset: "prefer" }), zone);
}

function later(moment: Moment, milliseconds: number): Moment {
  if (isRuled(moment.zone)) return fromZoned(at(epochMs(moment) + milliseconds, moment.zone), moment.zone);
  return withClock(moment, moment.clock.add({ milliseconds }));
}

function timesApart(a: Moment, b: Moment): number {
  const shift = a.offset === null || b.offset === null ? 0 : (b.offset - a.offset) * 1000;
  return a.clock.since(b.clock).total("milliseconds") + shift;
}

function asString(moment: Moment): string {
  const { clock, offset, zone } = moment;
  const implied = zone !== null && (!("year" in clock) || offsetOf({ ...moment, offset: null }) === offset);
  return clockText(clock) + (offset === null || implied ? "" : offsetText(offset)) + (zone ? `@${zone}` : "");
}

/** A value as `eval` prints it. */
function printed(sort: Sort, value: Any): Any {
  if (value === null) return null;
  if (sort === "date") return value.toString();
  if (sort !== "instant" && sort !== "time") return typeof value === "number" ? value + 0 : value;
  return (
    clockText(value.clock) + (value.offset !== null ? offsetText(value.offset) : value.zone ? `@${value.zone}` : "")
  );
}

const COMPARE = {
  "<": (gap) => gap < 0,
  "<=": (gap) => gap <= 0,
  ">": (gap) => gap > 0,
  ">=": (gap) => gap >= 0,
};

function strict(template: string, parts: Sample[], meaning: (...values: Any[]) => Any): Sample {
  return {
    text: template.replace(/\$(\d)/g, (_, index) => parts[index].text),
    at(env) {
      const values = parts.map((part) => part.at(env));
      return values.includes(null) ? null : meaning(...values);
    },
  };
}

const constant = (text: string, value: Any): Sample => ({ text, at: () => value });
const named = (name: string): Sample => ({ text: name, at: (env) => env[name] });

class Times {
  constructor(private readonly random: Random) {}

  /** Mostly within two hours of a change of clocks, and also in the far future, where rules only repeat. */
  reading(zone: string): Temporal.PlainDateTime {
    const { random } = this;
    const year = random.pick([random.int(1990, 2024), 2011, random.int(2030, 2045), random.int(2090, 2110), 2700]);
    const start = at(Date.UTC(year, random.int(0, 11), random.pick([1, 15, 28, 31])), zone);
    const change = random.chance(0.7) && year < 2050 ? start.getTimeZoneTransition("next") : null;
    const minutes = change ? random.int(-4, 4) * 30 : random.int(0, 1439);
    return (change ?? start)
      .toPlainDateTime()
      .add({ minutes })
      .add({ milliseconds: random.pick([0, 0, 0, -1, 1250]) });
  }

  /** A value, and its text in one of the spellings that an input may have. */
  input(sort: "instant" | "time"): [Moment, string] {
    const { random } = this;
    const near = random.pick(ZONES);
    const reading = this.reading(near);
    const clock = sort === "time" ? reading.toPlainTime() : reading;
    const offset = random.pick([null, random.pick(OFFSETS), offsetOf({ clock: reading, offset: null, zone: near })]);
    const mayName = offset !== null || sort === "instant";
    const zone = mayName && random.chance(0.4) ? random.pick([near, offset === null ? "UTC" : "Africa/Lagos"]) : null;
    const name = zone === null ? "" : random.pick([`@${zone}`, `[${zone}]`]);
    const text = random.chance(0.2) ? clockText(clock).replace(/(:\d\d):00$/, "$1") : clockText(clock);
    return [{ clock, offset, zone }, text + (offset === null ? "" : offsetText(offset)) + name];
  }

  /** An instant that has an offset or zone, or a time that has no zone. */
  constant(sort: "instant" | "time"): Sample {
    const { random } = this;
    const zone = random.pick(ZONES);
    const reading = this.reading(zone);
    if (sort === "instant" && random.chance(0.5))
      return constant(`@"${clockText(reading)}@${zone}"`, fromZoned(reading.toZonedDateTime(zone), zone));
    const clock = sort === "time" ? reading.toPlainTime() : reading;
    const offset = sort === "time" && random.chance(0.5) ? null : random.pick(OFFSETS);
    const value = { clock, offset, zone: null };
    return constant(`${sort === "time" ? "time" : "date and time"}("${printed(sort, value)}")`, value);
  }

  any(sort: Sort, depth: number): Sample {
    const { random } = this;
    const of = (other: Sort) => this.any(other, depth - 1);
    if (sort === "instant" || sort === "time") {
      const names = sort === "time" ? ["opens"] : ["start", "end"];
      if (depth <= 0) return random.chance(0.7) ? named(random.pick(names)) : this.constant(sort);
      if (random.chance(0.15)) {
        const [test, yes, no] = [of("boolean"), of(sort), of(sort)];
        const text = `(if ${test.text} then ${yes.text} else ${no.text})`;
        return { text, at: (env) => (test.at(env) === true ? yes : no).at(env) };
      }
    }
    return random.pick(this.forms(sort, of))();
  }

  private forms(sort: Sort, of: (sort: Sort) => Sample): (() => Sample)[] {
    const { random } = this;
    const [zone, offset, months] = [random.pick(ZONES), random.pick(OFFSETS), random.int(-14, 14)];
    const [op, holds] = random.pick(Object.entries(COMPARE));
    const instants = () => [of("instant"), of("instant")];
    const fixed = offsetText(offset).replace("Z", "UTC");
    switch (sort) {
      case "instant":
        return [
          () => strict(`date and time($0, "${zone}")`, [of(sort)], (moment) => inZone(moment, zone)),
          () => strict("date and time($0, office)", [of(sort), named("office")], inZone),
          () =>
            strict(`date and time($0, "${offsetText(offset)}")`, [of(sort)], (one) => ({
              ...inZone(one, fixed),
              zone: null,
            })),
          () => strict("($0 + $1)", [of(sort), of("length")], later),
          () => strict("($0 - $1)", [of(sort), of("length")], (moment, length) => later(moment, -length)),
          () => strict(`($0 + ${months} * @"P1M")`, [of(sort)], (one) => withClock(one, one.clock.add({ months }))),
          () => strict("max($0, $1)", instants(), (a, b) => (epochMs(a) >= epochMs(b) ? a : b)),
          () => strict("min([$0, start])", [of(sort), named("start")], (a, b) => (epochMs(a) <= epochMs(b) ? a : b)),
          () => strict("from epoch(to epoch($0))", [of(sort)], (one) => fromZoned(at(epochMs(one), "UTC"), null)),
          () =>
            strict("date and time($0, $1)", [of("date"), of("time")], (date, time) => {
              const clock = date.toPlainDateTime(time.clock);
              return withClock({ ...time, clock }, clock);
            }),
          () =>
            strict("date and time($0, $1, office)", [of("date"), of("time"), named("office")], (date, time, name) =>
              fromZoned(date.toPlainDateTime(time.clock).toZonedDateTime(name), name),
            ),
        ];
      case "time":
        return [
          () =>
            strict("time($0)", [of("instant")], (one) => ({
              ...one,
              clock: one.clock.toPlainTime(),
              offset: isBare(one) ? null : offsetOf(one),
            })),
          () =>
            strict("($0 + $1)", [of(sort), of("length")], (time, milliseconds) => ({
              ...time,
              clock: time.clock.add({ milliseconds }),
            })),
          () =>
            strict("time($0.hour + 3, $0.minute, 1.5, $0.time offset)", [of(sort)], ({ clock, offset: own }) =>
              clock.hour > 20
                ? null
                : {
                    clock: MIDNIGHT.add({ hours: clock.hour + 3, minutes: clock.minute, milliseconds: 1500 }),
                    offset: own,
                    zone: null,
                  },
            ),
        ];
      case "date":
        return [
          () => strict("date($0)", [of("instant")], ({ clock }) => clock.toPlainDate()),
          () => strict("last day of month($0)", [of("instant")], ({ clock }) => clock.toPlainDate().with({ day: 31 })),
        ];
      case "length": {
        const minutes = random.pick([30, 60, 90, 1440, 180 * 1440]);
        return [
          () => constant(`@"PT${minutes}M"`, minutes * 60_000),
          () => strict('duration("PT" + string($0.hour) + "H")', [of("time")], ({ clock }) => clock.hour * 3_600_000),
          () => strict("($0 - $1)", [of("time"), of("time")], timesApart),
          () => strict("$0.time offset", [of("instant")], (one) => (isBare(one) ? null : offsetOf(one) * 1000)),
        ];
      }
      case "number":
        return [
          ...["year", "month", "day", "hour", "minute", "second", "weekday"].map(
            (part) => () =>
              strict(`$0.${part}`, [of("instant")], ({ clock }) => clock[part.replace("weekday", "dayOfWeek")]),
          ),
          () => strict("week of year($0)", [of("date")], (date) => date.weekOfYear),
          () => strict("day of year($0)", [of("instant")], ({ clock }) => clock.dayOfYear),
          () => strict("($0 - $1).days", instants(), (a, b) => Math.trunc((epochMs(a) - epochMs(b)) / DAY_MS)),
          () => strict("$0.minutes", [of("length")], (length) => Math.trunc(length / 60_000) % 60),
        ];
      case "boolean":
        return [
          () => strict(`($0 ${op} $1)`, instants(), (a, b) => holds(epochMs(a) - epochMs(b))),
          () => strict(`($0 ${op} $1)`, [of("time"), of("time")], (a, b) => holds(timesApart(a, b))),
        ];
      case "text":
        return [
          () => strict("string($0)", [of(random.pick(["instant", "time"]))], asString),
          () => strict("$0.timezone", [of("instant")], (one) => one.zone),
          () => strict("to json(start)", [named("start")], (one) => JSON.stringify(printed("instant", one))),
        ];
    }
  }

  /** The first of some rows that tests one column against constants. */
  table(sort: "instant" | "time"): { body: object; at: Sample["at"] } {
    const column = this.any(sort, 1);
    const bounds = this.random.times(1, 3, () => this.constant(sort));
    const gap = sort === "time" ? timesApart : (a: Moment, b: Moment) => epochMs(a) - epochMs(b);
    const rows = bounds.map(({ text }, index) => `r${index} | < ${text} || ${index}`);
    return {
      body: { hit: "FIRST", table: [`row | ${column.text} || out`, ...rows, "otherwise | - || -1"].join("\n") },
      at(env) {
        const value = column.at(env);
        return bounds.findIndex((bound) => value !== null && gap(value, bound.at(env)) < 0);
      },
    };
  }
}

const SORTS: Sort[] = ["instant", "instant", "instant", "time", "date", "number", "number", "boolean", "text"];

const SCHEMA = {
  type: "object",
  properties: {
    start: { type: "string", format: "date-time" },
    end: { type: ["string", "null"], format: "date-time" },
    opens: { type: "string", format: "time" },
    office: { enum: [...ZONES, "UTC"] },
  },
  required: ["start", "opens", "office"],
};

/** Whether the compiler takes a body. It refuses to compare what surely has no offset with what surely has one. */
function hasOrder(body: unknown): boolean {
  try {
    return Boolean(compile(SCHEMA, { decisions: { d: body } }));
  } catch (error) {
    if (
      error instanceof PolicyError &&
      error.diagnostics.every(({ message }) => message.includes("has no offset or zone"))
    )
      return false;
    throw error;
  }
}

/** The same seed gives the same policy. `ask` gives a random input, and each decision's answer to it. */
export function randomTimePolicy(seed: number) {
  const random = new Random(seed);
  const times = new Times(random);
  const made = SORTS.map((sort) => {
    const sample = times.any(sort, random.int(1, 3));
    return { body: sample.text, at: (env: Env) => printed(sort, sample.at(env)) };
  });
  const all = [...made, times.table("instant"), times.table("time")].filter(({ body }) => hasOrder(body));
  const decisions = Object.fromEntries(all.map(({ body }, index) => [`d${index}`, body]));
  const ask = () => {
    const [[start, startText], [opens, opensText]] = [times.input("instant"), times.input("time")];
    const [end, endText] = random.chance(0.1) ? [null, null] : times.input("instant");
    const office = random.pick([...ZONES, "UTC"]);
    const input = { start: startText, end: endText, opens: opensText, office };
    return { input, answers: all.map((one) => one.at({ start, end, opens, office })) };
  };
  return { policy: compile(SCHEMA, { decisions }, `random-time-${seed}`), decisions, ask, random };
}
