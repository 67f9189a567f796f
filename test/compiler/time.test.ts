import { describe, expect, test } from "vitest";
import { integer, read, text } from "../../generator/compose/build.ts";
import { diffPolicies } from "../../generator/diff/diff.ts";
import { evaluate } from "../../generator/interpret/evaluate.ts";
import { historyOf, stretchAt, zoneNames } from "../../generator/interpret/zones.ts";
import { expandZoneOffset } from "../../generator/lower/zones.ts";
import { examine } from "../../generator/verify.ts";
import { ask, compile, faultsOf, inputs } from "../support/policy.ts";

const AT = { type: "string", format: "date-time" };
const schema = inputs({
  at: AT,
  clock: { type: "string", format: "time" },
  note: { type: "string" },
  n: { type: "integer", minimum: 0, maximum: 99 },
  offices: { const: ["America/Chicago"] },
  closed: { const: ["2031-05-01", "2031-12-25"] },
});
const answer = (d, input = {}) => ask(compile(schema, { decisions: { d } }), "d", input);

describe("answers worked by hand", () => {
  test.each([
    ["[at.day, at.hour, at.weekday]", { at: "2031-04-30T22:15:00-07:00" }, [30, 22, 3]],
    ["list contains(closed, date(at))", { at: "2031-05-01T00:15:00+09:00" }, true],
    ["list contains(closed, date(at))", { at: "2031-04-30T22:15:00-07:00" }, false],
    ['time(at) in [@"08:00:00-07:00".. @"18:00:00-07:00")', { at: "2031-04-30T17:15:00-07:00" }, true],
    ['[clock < @"12:00:00", clock < @"12:00:00Z"]', { clock: "13:00:00+02:00" }, [false, true]],
    ['clock < @"12:00:00+10:00"', { clock: "11:00:00" }, true],
    ['@"07:00:00+12:00" - @"08:30:00+12:00"', {}, "-PT1H30M"],
    ['date and time(at, "Z")', { at: "2031-04-30T22:15:00-07:00" }, "2031-05-01T05:15:00Z"],
    ['date and time(at, "Asia/Kathmandu")', { at: "2031-04-30T22:15Z" }, "2031-05-01T04:00:00+05:45"],
    ['date and time(at, "Asia/Kathmandu")', { at: "2031-04-30T22:15:00" }, "2031-04-30T22:15:00+05:45"],
    // Chicago's clocks go forward on 9 March 2031 and back on 2 November.
    ['@"2031-03-09T02:30:00@America/Chicago"', {}, "2031-03-09T03:30:00-05:00"],
    ['string(@"2031-11-02T01:30:00@America/Chicago")', {}, "2031-11-02T01:30:00@America/Chicago"],
    ['string(@"2031-11-02T01:30:00@America/Chicago" + @"PT1H")', {}, "2031-11-02T01:30:00-06:00@America/Chicago"],
    ['at + @"P1D"', { at: "2031-03-08T12:00:00@America/Chicago" }, "2031-03-09T13:00:00-05:00"],
    ['at + @"P1M"', { at: "2031-02-28T12:00:00[America/Chicago]" }, "2031-03-28T12:00:00-05:00"],
    ["to epoch(at)", { at: "1970-01-01T02:00:00+02:00[America/Chicago]" }, 0],
    ["{a: at.timezone, b: at.time offset}", { at: "2031-01-01T02:00-03:00@Etc/GMT+3" }, { a: "Etc/GMT+3", b: "-PT3H" }],
    ["{a: at.timezone, b: at.time offset}", { at: "2031-01-01T02:00:00" }, { a: null, b: null }],
    ["date and time(note).hour", { note: "2031-01-01T02:00:00@America/Chicago" }, 2],
    ["date and time(note)", { note: "2031-01-01" }, "2031-01-01T00:00:00"],
    [
      '[at = @"2031-01-01T00:00:00Z", is(at, @"2031-01-01T00:00:00Z")]',
      { at: "2031-01-01T01:00:00+01:00" },
      [true, false],
    ],
    ["[week of year(at), day of year(at)]", { at: "2033-01-01T00:30:00+01:00" }, [53, 1]],
    ["last day of month(at)", { at: "2032-02-01T00:30:00+01:00" }, "2032-02-29"],
    ['time(n, 5, 1.25, @"-PT3H30M")', { n: 7 }, "07:05:01.250-03:30"],
    ["time(n, 0, 0)", { n: 24 }, null],
    ['duration("PT" + note)', { note: "36H" }, "P1DT12H"],
    ['duration(if n > 0 then "P14M" else "none")', { n: 1 }, "P1Y2M"],
    ['@"2031-01-31" + duration("P" + string(n) + "M")', { n: 1 }, "2031-02-28"],
    ['@"-0044-03-15T24:00:00"', {}, "-0044-03-16T00:00:00"],
  ])("%s of %j", (expression, input, expected) => {
    expect(answer(expression, input)).toEqual(expected);
  });
});

test("an input that names a zone needs its offset, unless the policy names that zone too", () => {
  expect(answer("at.hour", { at: "2031-01-01T02:00:00@Europe/Oslo" }).error).toMatch(/^at must be .* needs its offset/);
  expect(answer("clock.hour", { clock: "02:00:00@America/Chicago" }).error).toMatch(/^clock must be a time/);
});

test("a value keeps its zone through a declared type", () => {
  const functions = { tomorrow: { parameters: { from: AT }, expression: 'from + @"P1D"' } };
  const policy = compile(schema, { functions, decisions: { d: 'tomorrow(date and time(at, "Europe/Oslo"))' } });
  expect(ask(policy, "d", { at: "2031-03-29T12:00:00Z" })).toBe("2031-03-30T14:00:00+02:00");
});

test.each([
  ['date and time(at, "America/New York")', /did you mean "America\/New_York"/],
  ['date and time(at, "Berlin")', /did you mean "Europe\/Berlin"/],
  ['date and time(at, "EST")', /no time zone is named "EST"/],
  ["date and time(at, note)", /a constant or an enum/],
  ['date and time(at, "Europe/Oslo") < @"2031-01-01T00:00:00"', /no offset or zone, and the other has one/],
  ['time(at) < @"09:00:00@Europe/Oslo"', /no offset until it has a date/],
  ['@"09:00:00.0005"', /finer than a millisecond/],
  ['@"09:00:00+19:00"', /more than 18 hours/],
  ['date(at) = "soon"', /expected a date/],
  ["at.offset", /has no field "offset"/],
  ["today()", /make the time an input/],
])("%s is refused", (d, message) => {
  expect(faultsOf(schema, { decisions: { d } }).message).toMatch(message);
});

describe("proofs", () => {
  const findings = (policy) => examine(compile(schema, policy)).map(({ message }) => message);

  test("know a zone's offset up to its next change", () => {
    const until = (end) =>
      `at.time offset = null or not(at in [@"2031-01-01T00:00:00Z"..@"${end}"]) or date and time(at, "America/Chicago").time offset = @"-PT6H"`;
    expect(findings({ decisions: { d: "n" }, invariants: { winter: until("2031-03-09T07:59:59.999Z") } })).toEqual([]);
    expect(findings({ decisions: { d: "n" }, invariants: { winter: until("2031-03-09T08:00:00Z") } })).toEqual([
      expect.stringContaining('invariant "winter" fails on the input'),
    ]);
  });

  test("find the hour that two offsets leave between rows", () => {
    const table = 'row | at || out\nold | < @"2031-01-01T00:00:00+01:00" || 1\nnew | >= @"2031-01-01T00:00:00Z" || 2';
    expect(findings({ decisions: { d: { table } } })).toEqual([expect.stringContaining('"2030-12-31T23:00:00Z"')]);
  });

  test("tell two zones apart, and the same instant with two offsets", () => {
    const changes = (old, now) => {
      const [a, b] = [old, now].map((d) => compile(schema, { decisions: { d } }));
      return JSON.stringify(diffPolicies(a, b));
    };
    const hourIn = (zone) => `date and time(at, "${zone}").hour`;
    expect(changes(hourIn("Europe/Oslo"), hourIn("Africa/Lagos"))).toContain('"before"');
    expect(changes("at", 'date and time(at, "Z")')).toContain('"before"');
  });
});

test("each zone's compiled rules give the database's offsets, around its changes and long after the last listed", () => {
  const utc = { name: "utc", type: integer(0).type };
  const all = zoneNames().filter((_, at) => process.env.POLICYGEN_LONG || at % 20 === 0);
  for (const zone of ["Africa/Casablanca", "Africa/Cairo", "Asia/Gaza", "America/Santiago", ...all]) {
    const lookup = expandZoneOffset({ kind: "op", op: "zoneOffset", type: utc.type, args: [text(zone), read(utc)] });
    const cycle = 146_097 * 86_400_000;
    const instants = [-1e11, 0, ...historyOf(zone).changes].flatMap((at) => [
      at * 1000 - 1,
      at * 1000,
      at * 1000 + 7 * cycle,
    ]);
    const wrong = instants.filter((at) => evaluate(lookup, new Map([[utc, at]])) !== stretchAt(zone, at).offset);
    expect(wrong, zone).toEqual([]);
  }
}, 300_000);

test.each(["duration(note)", 'duration("P" + note)', 'duration(if n > 0 then "P1M" else "P7D")'])(
  "%s is refused, as it may count days or months",
  (d) => {
    const [{ message, help }] = faultsOf(schema, { decisions: { d } }).diagnostics;
    expect(message).toMatch(/may count days and time.* or years and months/);
    expect(help).toMatch(/year-month-duration/);
  },
);
