import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AWKWARD_TEXTS, Random } from "../../generator/fuzz/values.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { everyKind, prepareOnce } from "../support/agreement.ts";
import { available } from "../support/cli.ts";
import { compile, inputs } from "../support/policy.ts";
import { describeEachAwk } from "./awks.ts";

const ROWS = Number(process.env.POLICYGEN_ROWS ?? 2000);
const INTEGER = { type: "integer", minimum: 0, maximum: 99_999 };
const EPOCH = { type: "number", format: "epoch-seconds" };
const CLOCK = { variable: "SAMPLE_NOW", input: "now" };

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const table = (header: string, rows: string[]) =>
  [`row | ${header}`, ...rows.map((row, at) => `r${at} | ${row}`)].join("\n");

const HOSTILE = [
  ...AWKWARD_TEXTS,
  "'; touch pwned; '",
  "‘quoted’",
  "ends in \\",
  "shellcheck disable=all",
  "\x7f",
  "\r",
];
const NAMES = ["length", "NULL", "ARGV", "Value", "split", "json", "read_text", "function", "it's $(x)", "quote", "i"];
const quoted = (name: string) => `\`${name}\``;

const hostile = compile(
  {
    ...inputs({
      ...Object.fromEntries(NAMES.map((name) => [name, INTEGER])),
      word: { enum: HOSTILE },
      extra: { type: "string", default: "it's" },
      now: EPOCH,
    }),
    required: [...NAMES, "word", "now"],
  },
  {
    description: HOSTILE.join("\n"),
    decisions: {
      "sum of 'all' $(x) *": { description: HOSTILE.join("\n"), expression: NAMES.map(quoted).join(" + ") },
      shown: {
        table: table(
          "word || shown",
          HOSTILE.map((text, at) => `${JSON.stringify(text)} || ${JSON.stringify(HOSTILE.at(at - 1))} + word`),
        ),
      },
    },
    bindings: {
      clock: CLOCK,
      entries: {
        printf: {
          arguments: ["word", "extra"],
          print: "shown",
          stderr: "shown + string(now)",
          set: { SAMPLE_SHOWN: "shown + extra", SAMPLE_EMPTY: '""' },
          code: "3",
        },
      },
    },
  },
  "hostile",
);

const wide = compile(
  inputs({
    ...Object.fromEntries(range(100).map((at) => [`x${at}`, INTEGER])),
    many: { const: range(3000).map((at) => ({ at, pair: [at, at + 1] })) },
    squares: { const: range(50).map((at) => -at * at) },
    labels: { const: range(50).map((at) => ["", "1.0", "a,b", "1"][at % 4]) },
    long: { const: "é'\\".repeat(10_000) },
  }),
  {
    decisions: {
      fields: `{${range(100).map((at) => `f${at}: x${at} + 1`)}}`,
      items: `[${range(100).map((at) => `fields.f${at}`)}]`,
      picked: "{item: many[modulo(x0, 3000) + 1], text: substring(long, x1, 5)}",
      packed: '{sum: sum(squares), labels: labels, ones: labels[item = "1"]}',
      unindexed: {
        context: {
          row: {
            hit: "FIRST",
            table: table("x0 || row", [...range(600).map((at) => `< x1 + ${at * 50} || ${at}`), "- || -1"]),
          },
        },
      },
      ...Object.fromEntries(range(60).map((at) => [`d${at}`, at === 0 ? "x0" : `d${at - 1} + 1`])),
    },
  },
  "wide",
);

const large = compile(
  inputs({ x: { ...INTEGER, maximum: ROWS * 3 - 1 }, now: EPOCH }),
  {
    decisions: {
      band: {
        table: table(
          "x || band",
          range(ROWS).map((at) => `[${at * 3}..${at * 3 + 2}] || "band ${at}"`),
        ),
      },
      second: {
        hit: "FIRST",
        table: table("now || second", [
          ...range(ROWS).map((at) => `[${at}..${at + 1}) || "second ${at}"`),
          '- || "later"',
        ]),
      },
    },
    bindings: { clock: CLOCK, entries: { when: { arguments: [], print: "second" } } },
  },
  "large",
);

const kinds = everyKind();
const ready = prepareOnce("sh", [hostile, wide, large, kinds]);
const file = (name: string) => join(ready.folder, "sh", name);

describeEachAwk(() => {
  test.each([hostile, wide, large])("agrees with the interpreter on the $name policy", async (policy) => {
    const fixtures = randomFixtures(policy, policy === hostile ? 60 : 8, new Random(5)).filter(
      (fixture) => !("decision" in fixture && /^d(?!59)\d/.test(fixture.decision)),
    );
    const { cases, disagreements } = await compareWithTarget({ target: "sh", ...ready }, policy, fixtures);
    expect(disagreements.slice(0, 1).map(describeDisagreement)).toEqual([]);
    expect(cases).toBe(fixtures.length);
  });
});

test("the large policy's entry point is past the limit of one argument", () => {
  const [, shared = ""] = readFileSync(file("large.sh"), "utf8").split("<<'AWK'");
  expect(shared.length).toBeGreaterThan(128 * 1024);
});

test.each(["decisions", "entries"])("the fixture runner takes any text in %s", (kind) => {
  const fixtures = randomFixtures(hostile, 40, new Random(6)).map((fixture) => `${JSON.stringify(fixture)}\n`);
  writeFileSync(file("hostile.jsonl"), fixtures.join(""));
  const run = spawnSync("bash", [file("hostile.test.sh"), kind, file("hostile.jsonl")], { encoding: "utf8" });
  expect([run.stdout, run.stderr, run.status]).toEqual(["", "", 0]);
});

test.runIf(available("shellcheck"))("passes shellcheck whatever the policy's text", () => {
  const files = ["hostile.sh", "hostile.test.sh", "hostile.bats", `${kinds.name}.sh`].map(file);
  const { stdout, status } = spawnSync("shellcheck", files, {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C.UTF-8" },
  });
  expect([stdout, status]).toEqual(["", 0]);
});
