import { join } from "node:path";
import { expect, test } from "vitest";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { examine } from "../../generator/verify.ts";
import { policygen, scratch } from "../support/cli.ts";
import { compile, inputs, policyFiles } from "../support/policy.ts";

const text = { type: "string" };
const whole = { type: "integer", minimum: 0, maximum: 1_000_000 };
const SCHEMA = inputs({ badge: text, door: text, hour: whole, scores: { type: "array", items: whole } });
const problems = (policy) => examine(compile(SCHEMA, policy)).filter(({ severity }) => severity !== "note");

test("a claim that is not proven fails the build, unless it is only to be tested", () => {
  const claim = "string length(badge + door) >= string length(door)";
  const run = (command, invariant) => {
    const folder = scratch(
      policyFiles(SCHEMA, { decisions: { one: 1 }, invariants: { grows: invariant, sane: "one = 1" } }),
    );
    return policygen([
      command,
      folder,
      ...(command === "build" ? ["--target", "ts", "--out", join(folder, "out")] : []),
    ]);
  };
  expect(run("build", claim)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("only_tested: true"),
  });
  const marked = { claim, only_tested: true };
  expect(run("build", marked)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(": proven, but for 1 invariant only tested;"),
  });
  expect(run("check", marked).stdout).toContain("2 invariants hold (1 tested, not proven)");
});

// No search finds a badge that reads the same backwards, is 15 long and has a Q in the middle.
const STAFF = `string length(badge) = 15 and substring(badge, 8, 1) = "Q" and string length(badge + door) > 15 and
  (every n in [1, 2, 3, 4, 5, 6, 7] satisfies substring(badge, n, 1) = substring(badge, 0 - n, 1) and substring(badge, n, 1) != substring(badge, n + 1, 1))`;
const examples = {
  "staff get in": { decision: "staff", given: { badge: "abcdefgQgfedcba", door: "lobby" }, expect: true },
};

test.each([
  ['not(staff and starts with(door, "vault"))', /"door":"vault/],
  ["not(staff and hour * 7 = 864192)", /"hour":123456/],
])("%s is refuted from an example, though it is only to be tested", (claim, input) => {
  const policy = { decisions: { staff: STAFF }, invariants: { safe: { claim, only_tested: true } } };
  expect(problems(policy)).toEqual([]);
  expect(problems({ ...policy, examples })).toMatchObject([
    { code: "broken-invariant", message: expect.stringMatching(input) },
  ]);
});

test("a claim is refuted from the input of a row", () => {
  const rows = Array.from(
    { length: 60 },
    (_, at) => `r${at} | "b${at}" | ${at * 1009} || "${"x".repeat(at === 41 ? 20 : 2)}"`,
  );
  const table = ["row | badge | hour || out", ...rows, 'otherwise | - | - || ""'].join("\n");
  const claim = "string length(string join(for score in scores return code + string(score))) < 12 * count(scores) + 1";
  expect(problems({ decisions: { code: { table } }, invariants: { short: claim } })).toMatchObject([
    { code: "broken-invariant", message: expect.stringContaining('"badge":"b41"') },
  ]);
});

test("a loop within loops over a long list is left undecided, and out of the fixtures", () => {
  const triples = "count(for a in scores, b in scores, c in scores return true)";
  const table = "row | count(scores) || out\nlong | >= 1000 || triples\nshort | < 1000 || 0";
  const policy = compile(SCHEMA, {
    decisions: { triples, size: { table } },
    invariants: { small: "count(scores) < 1000 or triples > 1000" },
  });
  expect(examine(policy).map(({ code, severity }) => code ?? severity)).toEqual(["note", "unproven-invariant"]);
  expect(synthesizeFixtures(policy).filter(({ input }) => input.scores?.length > 100)).toEqual([]);
});
