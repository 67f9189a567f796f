import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { enter } from "../../generator/interpret/enter.ts";
import { prepareOnce } from "../support/agreement.ts";
import { scratch } from "../support/cli.ts";
import { compile, inputs } from "../support/policy.ts";
import { describeEachAwk } from "./awks.ts";

// Runs of members that are objects of scalars are checked a row at a time, and read only on demand.

const RUNS = Number(process.env.POLICYGEN_FUZZ ?? 32);
const ROW = {
  type: "object",
  properties: { n: { type: ["number", "null"], minimum: -9, maximum: 99 }, s: { type: "string" } },
};
const ROWS = { type: "object", additionalProperties: ROW };
const LABELS = { type: "object", additionalProperties: { type: "string" }, default: {} };

const policy = compile(
  {
    ...inputs({ key: { type: "string" } }),
    required: ["key"],
    $defs: { Row: ROW, Rows: ROWS, Book: { type: "object", properties: { rows: ROWS, labels: LABELS } } },
  },
  {
    decisions: { all: "{one: one, whole: whole, book: book}" },
    bindings: {
      folder: { variable: "SAMPLE_DIR", default: "." },
      documents: {
        one: { file: "rows.json", type: "Row", entry: "key" },
        whole: { file: "rows.json", type: "Rows" },
        book: { file: "book.json", type: "Book", entry: "key", within: ["rows", "labels"] },
      },
      entries: { show: { arguments: ["key"], print: "to json(all)" } },
    },
  },
);
const [entry = expect.unreachable()] = policy.bindings.entries;
const ready = prepareOnce("sh", [policy]);

const KEYS = ["a", "ab", "", "n", "k{", "k}", "k]", "é", "\\u0061", "\\u00022", "a b"];
const VALUES = ["1", "0", "-2.5", "12.75", "1e1", "null", "50", "7"];
const ODD_VALUES = ["100", "01", "1.", "true", '"1"', "[1]", "{}", '{"n":1}'];
const TEXTS = ['"x"', '""', '"a"', '"{"', '"]"', '"y"', '"z"', '"é"', '"\\n"'];
const PIECES = [...'{}[]",: \n\x02', '},"a":{"n":1', ',"\x022":{}'];

/** The first samples are whole but for one odd value, in a short row and then in a long one. */
function sample(random: Random, index: number) {
  const odd = ODD_VALUES[index >> 1];
  const [space, line] = random.pick([
    ["", ""],
    [" ", " "],
    [" ", "\n  "],
    [" ", "\r\n\t"],
  ]);
  const object = (members: string[][]) =>
    `{${members.map(([key, value]) => `${line}"${key}":${space}${value}`).join(",")}${line}}`;
  const isLong = index % 2 === 1;
  const row = (at: number) =>
    object([
      ["n", odd && at === 100 ? odd : random.pick(VALUES)],
      ...(isLong
        ? [["a_name_that_is_long_enough_for_its_rows_to_get_a_pattern_of_their_own", random.pick(VALUES)]]
        : []),
      ...(random.chance(0.8) ? [["s", random.chance(0.03) ? random.pick(TEXTS) : '"plain"']] : []),
    ]);
  const keys = random.times(120, 160, () => (random.chance(0.1) ? random.pick(KEYS) : `k${random.int(0, 150)}`));
  const rows = object(keys.map((key, at) => [key, row(at)]));
  const damaged = (text: string) => {
    const at = random.int(0, text.length);
    return !odd && random.chance(0.5)
      ? text.slice(0, at) + random.pick(PIECES) + text.slice(at + random.int(0, 1))
      : text;
  };
  const key = JSON.parse(`"${random.pick(keys)}"`);
  const labels = object([
    ["other", "1"],
    ["k1", '"one"'],
    ["a", '"first"'],
  ]);
  const texts = {
    "rows.json": damaged(rows),
    "book.json": damaged(
      object([
        ["rows", rows],
        ["labels", labels],
      ]),
    ),
  };
  return { key, texts };
}

describeEachAwk(() => {
  test("reads documents of many rows, whole and damaged, as the interpreter does", async () => {
    const random = new Random(1);
    const samples = Array.from({ length: RUNS }, (_, index) => sample(random, index));
    const calls = samples.map(({ key, texts }) => {
      const folder = scratch();
      for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
      return { arguments: [key], folder, now: 0 };
    });
    const outcomes = await ready.prepared.enter(policy, entry, calls);
    for (const [at, { key, texts }] of samples.entries()) {
      const files = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, { text, modified: 0 }]));
      const { shell } = enter(policy, entry, { arguments: [key], now: 0, files });
      const outcome = JSON.parse(JSON.stringify(outcomes[at]).replaceAll(`${calls[at]?.folder}`, () => "$FOLDER"));
      expect(outcome, JSON.stringify(texts)).toEqual(shell);
    }
  });
});
