import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { prepareOnce } from "../support/agreement.ts";
import { compile, inputs } from "../support/policy.ts";
import { describeEachAwk } from "./awks.ts";

const TYPES = {
  flag: { type: "boolean" },
  count: { type: "integer", minimum: -100, maximum: 100 },
  price: { type: ["number", "null"], minimum: -1000, maximum: 1000, "x-scale": 2 },
  huge: { type: "number" },
  day: { type: "string", format: "date" },
  moment: { type: "string", format: "date-time" },
  tier: { enum: ["gold", "silver", null] },
  note: { type: ["string", "null"] },
  tags: { type: "array", items: { type: "string" }, maxItems: 3 },
};
const NAMES = Object.keys(TYPES);

const policy = compile(
  {
    ...inputs({
      ...TYPES,
      retries: { type: "integer", minimum: 0, maximum: 9, default: 3 },
      now: { type: "number", format: "epoch-seconds" },
    }),
    required: [...NAMES, "now"],
  },
  {
    decisions: { everything: `{${[...NAMES, "retries", "now"].map((name) => `${name}: ${name}`)}}` },
    bindings: {
      clock: { variable: "SAMPLE_NOW", input: "now" },
      entries: {
        ...Object.fromEntries(NAMES.map((name) => [`show_${name}`, { arguments: [name], print: `to json(${name})` }])),
        show_retries: { arguments: ["retries"], print: "string(retries)" },
        show_all: { arguments: [...NAMES, "retries"], print: "to json(everything)" },
      },
    },
  },
  "words",
);
const ready = prepareOnce("sh", [policy]);
const file = (name: string) => join(ready.folder, "sh", name);

/** What each call prints, with its code if that is not 0. */
function show(name: string, words: string[]) {
  const script = `set -euo pipefail; . "$0"; for word; do show_${name} "$word" 2>&1 || echo "code $?"; done`;
  return spawnSync("bash", ["--norc", "-c", script, file("words.sh"), ...words], { encoding: "utf8" }).stdout;
}

const TAKEN = {
  flag: { true: "true", false: "false", True: "true", FALSE: "false" },
  count: {
    "08": "8",
    "010": "10",
    "-007": "-7",
    "+5": "5",
    "0": "0",
    "-0": "0",
    "   42": "42",
    "7.0": "7",
    "1e2": "100",
  },
  price: { "19.90": "19.9", ".5": "0.5", "-.25": "-0.25", "5.": "5", "00.125": "0.12", null: "null" },
  huge: { "0012345678901.25": "12345678901.25", "-1.5E-3": "-0.0015" },
  day: { "2028-02-29": '"2028-02-29"' },
  moment: { "2027-01-04T05:06:07+01:00": '"2027-01-04T05:06:07+01:00"' },
  tier: { gold: '"gold"', null: "null" },
  note: { null: '"null"', "010": '"010"', "": '""' },
  tags: { '["a", "b c"]': '["a","b c"]', "[]": "[]" },
};

const REFUSED: [string, string, string[]][] = [
  ["flag", "must be true or false", ["", "0", "1", "yes", "t", "truest", "null"]],
  [
    "count",
    "must be an integer from -100 to 100",
    ["", "101", "1.5", "0x10", "1,000", "1 2", "--1", "1e", "inf", "null"],
  ],
  ["price", "must be a number from -1000 to 1000, or null", ["", ".", "-", "19,90", "$5", "nan", "1000.01", "nullish"]],
  ["huge", "must be a number", ["1e999", "12abc"]],
  ["day", "must be a date such as 2026-08-06", ["2027-02-29", "04/01/2027", "20270104"]],
  ["tier", 'must be one of "gold", "silver", or null', ["Gold", ""]],
  ["tags", "is not valid JSON", ["a,b", ""]],
  ["tags", "must be a list of at most 3 items", ['"a"']],
  ["retries", "must be an integer from 0 to 9", [""]],
];

describeEachAwk(() => {
  test.each(Object.entries(TAKEN))("takes a word for %s", (name, cases) => {
    expect(show(name, Object.keys(cases))).toBe(`${Object.values(cases).join("\n")}\n`);
  });

  test.each(REFUSED)("says that %s %s", (name, problem, words) => {
    expect(show(name, words)).toBe(`show_${name}: ${name} ${problem}\ncode 2\n`.repeat(words.length));
  });
});

test("an argument that is left out has its default", () => {
  expect(spawnSync("bash", ["-c", '. "$0"; show_retries', file("words.sh")], { encoding: "utf8" }).stdout).toBe("3\n");
});

test("random calls agree with the interpreter, through the driver and the fixture runner", async () => {
  const fixtures = randomFixtures(policy, 40, new Random(1)).filter((fixture) => "entry" in fixture);
  const { cases, disagreements } = await compareWithTarget({ target: "sh", ...ready }, policy, fixtures);
  expect(disagreements.slice(0, 1).map(describeDisagreement)).toEqual([]);
  expect(cases).toBeGreaterThan(10);
  writeFileSync(file("words.jsonl"), fixtures.map((fixture) => `${JSON.stringify(fixture)}\n`).join(""));
  const run = spawnSync("bash", [file("words.test.sh"), "entries", file("words.jsonl")], { encoding: "utf8" });
  expect([run.stdout, run.stderr, run.status]).toEqual(["", "", 0]);
});
