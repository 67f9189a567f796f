import { expect, test } from "vitest";
import { integer, read, text } from "../../generator/compose/build.ts";
import { diffPolicies } from "../../generator/diff/diff.ts";
import { evaluate } from "../../generator/interpret/evaluate.ts";
import { historyOf, stretchAt, zoneNames } from "../../generator/interpret/zones.ts";
import { expandZoneOffset } from "../../generator/lower/zones.ts";
import { compile, inputs } from "../support/policy.ts";

const AT = { type: "string", format: "date-time" };

test("diff tells two zones apart, and the same instant with two offsets", () => {
  const changes = (old, now) => {
    const [a, b] = [old, now].map((d) => compile(inputs({ at: AT }), { decisions: { d } }));
    return JSON.stringify(diffPolicies(a, b));
  };
  const hourIn = (zone) => `date and time(at, "${zone}").hour`;
  expect(changes(hourIn("Europe/Oslo"), hourIn("Africa/Lagos"))).toContain('"before"');
  expect(changes("at", 'date and time(at, "Z")')).toContain('"before"');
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
