import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { conditionText } from "../../generator/diff/conditions.ts";
import { diffPolicies, hasChanged } from "../../generator/diff/diff.ts";
import { diffMarkdown, diffText } from "../../generator/diff/report.ts";
import { policygen, ROOT, scratch } from "../support/cli.ts";
import { compile, inputs, policyFiles } from "../support/policy.ts";
import { PRICES, PROPERTIES, SCHEMA, table } from "./parcels.ts";

const TOTAL = "  total: if count > 5 then decimal(price * 0.9, 2) else price\n";
const withProperties = (changes) => inputs({ ...PROPERTIES, ...changes });
const diff = (old, now, schema = SCHEMA) => diffPolicies(compile(SCHEMA, old), compile(schema, now));
const regions = ({ decisions }, name = "price") =>
  decisions
    .find((one) => one.name === name)
    .regions.map(
      ({ where, all, before, after }) =>
        `${all ? "" : "some: "}${where.map(conditionText).join(" and ")}: ${JSON.stringify(before)} -> ${JSON.stringify(after)}`,
    );

function run(now, schema, ...flags) {
  return policygen([
    "diff",
    scratch(policyFiles(SCHEMA, table("UNIQUE", PRICES))),
    scratch(policyFiles(schema, now)),
    ...flags,
  ]);
}

test("the command prints each region as text, Markdown or JSON, and exits 1", () => {
  const [now, schema] = [table("UNIQUE", PRICES), withProperties({ heavy_from: { const: 12.5 } })];
  expect(run(now, schema)).toEqual({
    code: 1,
    stderr: "",
    stdout: `price: 1 region changes
  zone = "home" and weight in [10..12.5)
    example: {"zone":"home","weight":10}
    before:  9
    after:   4.5
`,
  });
  expect(run(now, schema, "--markdown").stdout).toBe(`### \`price\`: 1 region changes

| Inputs | Example | Before | After |
| --- | --- | --- | --- |
| \`zone = "home"\` and \`weight in [10..12.5)\` | \`{"zone":"home","weight":10}\` | \`9\` | \`4.5\` |
`);
  const where = [
    { subject: "zone", test: '"home"' },
    { subject: "weight", test: "[10..12.5)" },
  ];
  const region = { where, all: true, same_answers: true, example: { zone: "home", weight: 10 }, before: 9, after: 4.5 };
  expect(JSON.parse(run(now, schema, "--json").stdout)).toEqual({
    changed: true,
    inputs: [],
    added: [],
    removed: [],
    withdrawn: [],
    bindings: [],
    decisions: [{ name: "price", through: [], regions: [region], rest: "unchanged" }],
  });
});

test("the command exits 0 on no change, 1 on a version with a gap, and 2 on one that does not load", () => {
  expect(run(table("FIRST", PRICES), SCHEMA)).toEqual({ code: 0, stdout: "No answer changes.\n", stderr: "" });
  expect(run(table("UNIQUE", PRICES.slice(0, 3)), SCHEMA)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("gap in price"),
  });
  expect(run("decisions: [", SCHEMA).code).toBe(2);
});

test("reordered, renamed and split rows are no change, here or in what uses them", () => {
  const [header, light, heavy] = PRICES;
  const split = [header, 'far | "abroad" | > 3 || 19.0', heavy, 'near | not("home") | <= 3 || 19', light];
  const uses = `${TOTAL}  label: string(price * weight) + " euros"\n`;
  expect(hasChanged(diff(table("UNIQUE", PRICES, uses), table("UNIQUE", split, uses)))).toBe(false);
  const expression = 'decisions:\n  price: if zone = "abroad" then 19 else if weight * 2 < 20 then 4.5 else 9\n';
  expect(hasChanged(diff(table("UNIQUE", PRICES, uses), expression + uses))).toBe(false);
});

test("a change reaches the decisions that use it", () => {
  const changed = diff(
    table("UNIQUE", PRICES, TOTAL),
    table("UNIQUE", PRICES.with(3, 'abroad | "abroad" | - || 20'), TOTAL),
  );
  expect(regions(changed, "total").sort()).toEqual([
    'zone = "abroad" and count <= 5: 19 -> 20',
    'zone = "abroad" and count >= 6: 17.1 -> 18',
  ]);
  expect(diffText(changed)).toContain("total (uses price): 2 regions change");
});

test("regions are put in terms of related inputs, and through rounding", () => {
  const price = (text) => `decisions:\n  price: ${text}\n`;
  expect(regions(diff(price("100 - weight <= count"), price("100 - weight < count")))).toEqual([
    "weight + count = 100: true -> false",
  ]);
  expect(regions(diff(price("floor(weight) > 7"), price("floor(weight) > 9")))).toEqual([
    "floor(weight) in [8..9]: true -> false",
  ]);
});

const [day, moment] = ["date", "date-time"].map((format) => ({ type: "string", format }));
const TIMES = inputs({
  sent: day,
  paid: day,
  at: moment,
  due: moment,
  now: { type: "number", format: "epoch-seconds" },
  note: { type: "string" },
});
const edit = (old, now) => diffPolicies(...[old, now].map((price) => compile(TIMES, { decisions: { price } })));

test.each([
  ["(paid - sent).days > $", "45", "30", "(paid - sent).days in [31..45]"],
  ['paid > sent + duration("P$D")', "4", "2", "(paid - sent).days in [3..4]"],
  [
    "date(from epoch(now)) in ($)",
    '@"2027-12-25"',
    '@"2027-12-25", @"2027-12-27"',
    'date(from epoch(now)) = date("2027-12-27")',
  ],
  [
    'from epoch(now) > @"2027-03-0$T00:00:00Z"',
    "2",
    "1",
    'from epoch(now) in (date and time("2027-03-01T00:00:00Z")..date and time("2027-03-02T00:00:00Z")]',
  ],
  ['at - due > duration("PT$H")', "4", "2", 'at - due in (duration("PT2H")..duration("PT4H")]'],
  ["sent.month >= $", "12", "11", "sent.month = 11"],
  ["string length(note) > $", "5", "3", "string length(note) in [4..5]"],
])("a change to %s is put in the policy's own terms", (rule, old, now, where) => {
  expect(regions(edit(rule.replace("$", old), rule.replace("$", now)))).toEqual([`${where}: false -> true`]);
});

test("a change that hangs on the offset names it as a duration", () => {
  const [first] = regions(edit('at.time offset = @"PT1H"', "false"));
  expect(first).toContain('at.time offset = duration("PT1H")');
});

test.each([
  ["x ** 2", "x ** 3"],
  ["floor(x)", "round down(x, 0)"],
])("the ends of all numbers are no part of a change from %s to %s", (...rules) => {
  const open = inputs({ x: { type: "number" } });
  const found = regions(diffPolicies(...rules.map((price) => compile(open, { decisions: { price } }))));
  expect(found[0]).not.toMatch(/Infinity|e\+308/);
});

test("an if stands in parentheses in a condition", () => {
  const open = inputs({ x: { type: "number" } });
  const [old, now] = [3, 8].map((limit) => `if x > ${limit} then x * 0.9 else x`);
  const found = regions(diffPolicies(...[old, now].map((price) => compile(open, { decisions: { price } }))));
  expect(found).toEqual([`x in (3..8] and (${old}) != (${now}): 3.6 -> 4`]);
});

test.each([
  ['lower case(note) = "root"', 'note = "root"'],
  ['trim(note) = "root"', 'note = "root"'],
  ['matches(note, "late")', 'matches(note, "late", "i")'],
  ["number(note) > 250", "number(note) >= 250"],
  ['replace(note, "(\\d{3})-(\\d)", "$1")', 'replace(note, "(\\d{3})-(\\d)", "$2")'],
])("a text is found on which %s differs from %s", (old, now) => {
  expect(hasChanged(edit(old, now))).toBe(true);
});

test("a changed age limit is found", () => {
  const age = (years) => `years and months duration(sent, paid).years >= ${years}`;
  expect(edit(age(16), age(18)).decisions[0].regions[0]).toMatchObject({ before: true, after: false });
});

test("what the solver cannot find, an example of either version shows", () => {
  const rule = (limit) =>
    `string length(note + note) = 2000 and ends with(note + "!", substring(note, 1, ${limit}) + "!")`;
  const note = `abc${"-".repeat(994)}abc`;
  const plain = compile(TIMES, { decisions: { price: rule(4) } });
  const examples = { long: { decision: "price", given: { note }, expect: true } };
  const withExample = compile(TIMES, { decisions: { price: rule(3) }, examples });
  expect(hasChanged(diffPolicies(plain, compile(TIMES, { decisions: { price: rule(3) } })))).toBeUndefined();
  for (const changed of [diffPolicies(plain, withExample), diffPolicies(withExample, plain)]) {
    expect(changed.decisions[0].regions[0].example).toEqual({ note });
    expect(diffText(changed)).toContain("... (1011 characters)");
  }
});

test("a decision lists 50 regions unless more are asked for", () => {
  const version = (shift) =>
    table("UNIQUE", [
      "row | count || out",
      ...Array.from({ length: 80 }, (_, at) => `r${at} | ${at} || ${at + shift}`),
      "otherwise | - || 0",
    ]);
  const folders = [0, 1].map((shift) => scratch(policyFiles(SCHEMA, version(shift))));
  const listed = (...flags) => JSON.parse(policygen(["diff", ...folders, "--json", ...flags]).stdout).decisions[0];
  expect(listed()).toMatchObject({ regions: { length: 50 }, rest: "more" });
  expect(listed("--regions", "80")).toMatchObject({ regions: { length: 80 }, rest: "unchanged" });
});

test("changed inputs and decisions are listed, and answers are compared where both versions take the input", () => {
  const schema = withProperties({
    zone: { enum: ["home", "abroad", "island"] },
    weight: { type: "number", minimum: 0, maximum: 50, "x-scale": 1 },
    express: { type: "boolean" },
  });
  const now = table(
    "UNIQUE",
    PRICES.with(3, 'abroad | not("home") | - || if express then 25 else 19'),
    "  free: price = 0\n",
  );
  const changed = diff(table("UNIQUE", PRICES, TOTAL), now, schema);
  expect(diffText(changed).split("\n\n")[0].split("\n")).toEqual([
    'input zone was one of "home", "abroad", and is now one of "home", "abroad", "island"',
    "input weight was a number from 0 to 30, rounded to 3 places, and is now a number from 0 to 50, rounded to 1 place",
    "input express is new: true or false",
    "decision free is new",
    "decision total is removed",
  ]);
  expect(regions(changed)).toEqual(['zone = "abroad" and express = true: 19 -> 25']);
});

test("it says where it cannot decide", () => {
  const changed = diff(
    "decisions:\n  price: string length(note + note)\n",
    'decisions:\n  price: string length(note + note + "" + substring(note, 1, 0))\n',
  );
  expect(hasChanged(changed)).toBeUndefined();
  expect(diffText(changed)).toBe("price: could not decide whether its answers change");
});

test("users' text stays text in Markdown", () => {
  const text = JSON.stringify("a|b \\| `` <img src=x> @all\n# c");
  const rows = (answer) => ["row | note || out", `odd | ${text} || ${answer}`, "otherwise | - || 0"];
  const lines = diffMarkdown(diff(table("UNIQUE", rows(1)), table("UNIQUE", rows(2)))).split("\n");
  expect(lines).toHaveLength(5);
  const cells = lines[4].split(/(?<!\\)\|/).slice(1, -1);
  expect(cells).toHaveLength(4);
  expect(cells[0]).toBe(' ```note = "a\\|b \\\\\\u007c `` <img src=x> @all\\n# c"``` ');
});

test("an edit to an entry point, or to a function deep in the spend-cap policy, is a change", () => {
  const folder = join(ROOT, "schema/spend-cap");
  const edited = (file, from, to) => {
    const copy = join(scratch(), "spend-cap");
    cpSync(folder, copy, { recursive: true });
    writeFileSync(join(copy, file), readFileSync(join(copy, file), "utf8").replace(from, to));
    return diffPolicies(loadPolicy(folder), loadPolicy(copy));
  };
  expect(diffText(edited("bindings.yaml", "else 75", "else 76"))).toBe("binding entries.spend_cap_gate changes");
  const flipped = edited("decisions.yaml", "| <= cap_pct", "| < cap_pct");
  expect(regions(flipped, "breached")).toEqual(["used_pct + cap_pct = 100: true -> false"]);
  expect(flipped.decisions.find(({ name }) => name === "cap_status").regions[0]).toMatchObject({ before: "capped" });
});

test("one edit in a large table is one region, there and downstream", () => {
  const rows = Array.from(
    { length: 3000 },
    (_, at) => `r${at} | ${at % 100} | [${Math.floor(at / 100)}..${Math.floor(at / 100) + 1}) || ${at}`,
  );
  const version = (all) =>
    table("UNIQUE", ["row | count | weight || out", ...all, "otherwise | - | - || 0"], "  double: price * 2\n");
  const changed = diff(version(rows), version(rows.with(1234, rows[1234].replace(/1234$/, "7")).reverse()));
  expect(regions(changed)).toEqual(["count = 34 and weight in [12..13): 1234 -> 7"]);
  expect(regions(changed, "double")).toEqual(["weight in [12..13) and count = 34: 2468 -> 14"]);
  expect(changed.decisions.map(({ rest }) => rest)).toEqual(["unchanged", "unchanged"]);
});

test("an edit at the head of a long chain reaches its end", () => {
  const chain = (first) => ({
    decisions: Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`s${at}`, at ? `not(s${at - 1})` : first])),
  });
  expect(hasChanged(diff(chain("count > 5"), chain("count > 5")))).toBe(false);
  expect(regions(diff(chain("count > 5"), chain("count > 6")), "s59")).toEqual(["count = 6: false -> true"]);
});
