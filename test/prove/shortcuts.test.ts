// Each case is a pair of things that look alike to some shortcut of the solver or of diff, and are not.
import { expect, test } from "vitest";
import { decisionDiffs } from "../../generator/diff/decisions.ts";
import { ask, compile, inputs } from "../support/policy.ts";

const whole = (maximum) => ({ type: "integer", minimum: 0, maximum });
const numbers = { type: "array", items: whole(100) };
const SCHEMA = inputs({
  x: whole(1000),
  y: whole(1000),
  xs: numbers,
});

/** What the solver alone makes of an edit, with no fixtures to fall back on. */
function verdict(old, now, name = "d", functions = {}) {
  const versions = [old, now].map((one) =>
    compile(SCHEMA, { functions, decisions: typeof one === "string" ? { d: one } : one }),
  );
  const found = [...decisionDiffs(versions[0], versions[1], 1)].find((one) => one.name === name);
  for (const { example, before, after } of found?.regions ?? [])
    expect(versions.map((policy) => ask(policy, name, example))).toEqual([before, after]);
  return !found ? "same" : found.regions.length > 0 ? "changed" : "undecided";
}

test.each([
  ["x * 0.07", "x * 0.7"],
  ["[x * 0.07]", "[x * 0.7]"],
  ["for v in xs return v * 0.07", "for v in xs return v * 0.7"],
  ["{fee: x * 0.07}", "{fee: x * 0.7}"],
  ["{fee: x, tax: y}", "{tax: x, fee: y}"],
  ["{fee: x}", "{tax: x}"],
  ['duration("P1M") * x', "x"],
  ['duration("P1M")', 'duration("PT0.001S")'],
  ["1", '"a"'],
  ["string(x * 0.07)", "string(x * 0.7)"],
])("%s and %s are held as the same integers, and differ", (old, now) => {
  expect(verdict(old, now)).toBe("changed");
});

test.each([
  ["x * 0.5", "x * 0.50"],
  ["{fee: x, tax: y}", "{tax: y, fee: x}"],
  ["for v in xs return v + v", "for w in xs return 2 * w"],
])("%s and %s are proven the same", (old, now) => {
  expect(verdict(old, now)).toBe("same");
});

test("a time is not the record that holds it, and text is read by the zones that its own version names", () => {
  expect(verdict('@"2027-01-04T09:00:00-05:00"', '@"2027-01-04T09:00:00+05:00"')).toBe("changed");
  const read = 'date and time(string(x) + "0-01-04T09:00:00@Asia/" + (if y > 3 then "Tokyo" else "Seoul"))';
  const naming = (zone) => ({ d: `(${read}).hour`, home: `date and time(@"2027-01-04T09:00:00Z", "${zone}")` });
  expect(verdict(naming("Asia/Tokyo"), naming("Asia/Seoul"))).not.toBe("same");
});

test("a function that is compiled for small values does not stand in for the one for large values", () => {
  const functions = { times: { parameters: { a: null, b: null }, expression: "a * b" } };
  const rule = (limit) => `if x <= 40 then times(x, y) < 0 else times(x, y) > ${limit}`;
  expect(verdict(rule(50_000), rule(60_000), "d", functions)).toBe("changed");
});

test("a body that gives the old answers only after a change in what it uses is not the old body", () => {
  const old = { a: "x + 0", b: "a + 1", c: "x + 2", d: "b + c" };
  const now = { a: "x + 1", b: "a + 0", c: "a + 1", d: "b + c + 0 * y" };
  expect(verdict(old, now)).toBe("same");
  expect(verdict({ ...old, d: "c + c" }, now)).toBe("changed");
});

test.each(["my  x", "my\nx", "my /* own */ x", "`my x`", "`my\\u0020x`"])(
  "what is known of %j is dropped where a loop takes the name",
  (name) => {
    const policy = compile(inputs({ "my x": whole(9), xs: numbers }), {
      decisions: { d: `if ${name} > 0 then (for my x in xs return 12 / ${name}) else []` },
    });
    expect(ask(policy, "d", { "my x": 1, xs: [0, 4] })).toEqual([null, 3]);
  },
);
