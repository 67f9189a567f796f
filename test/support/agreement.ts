import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import type { TargetId } from "../../generator/emit/target.ts";
import { AWKWARD_TEXTS, Random, randomValue } from "../../generator/fuzz/values.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { enter } from "../../generator/interpret/enter.ts";
import type { EntryFixture } from "../../generator/interpret/fixture.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { writeFiles } from "../../generator/output.ts";
import { stage } from "../../generator/run/agreement.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import type { Prepared } from "../../generator/targets/driver.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { exchange, streamLines } from "../../generator/targets/process.ts";
import { ROOT, scratch } from "./cli.ts";

export const EVERY_KIND = join(ROOT, "test/support/every-kind");
const MODIFIED = 1_786_000_000;

/** Generates policies for a target once, for all the tests of a file. */
export function prepareOnce(target: TargetId, policies: readonly Policy[]) {
  const ready = {} as { prepared: Prepared; folder: string };
  beforeAll(async () => {
    ready.folder = mkdtempSync(join(tmpdir(), "policygen-"));
    for (const policy of policies) writeFiles(ready.folder, await emitTarget(policy, target));
    ready.prepared = await (await DRIVERS[target]()).prepare(ready.folder, policies);
  }, 180_000);
  afterAll(() => rmSync(ready.folder, { recursive: true, force: true }));
  return ready;
}

const WRONG = [null, true, 0, -1, 0.5, 1e300, "", "1", [], [null], [1, 2, 3, 4, 5], {}, { z: 1, "\uffee": 1, "😀": 1 }];

/** The value with some of its parts replaced or left out. */
function spoiled(value: unknown, random: Random): unknown {
  if (random.chance(0.08)) return random.pick(WRONG);
  if (Array.isArray(value)) return value.map((item) => spoiled(item, random));
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value).filter(() => random.chance(0.93));
  return Object.fromEntries(kept.map(([key, item]) => [key, spoiled(item, random)]));
}

/** The text with a piece or two put in, taken out or replaced. */
function misspelt(text: string, pieces: readonly string[], random: Random) {
  let points = [...text];
  for (let edits = random.int(0, 2); edits > 0; edits--) {
    points = points.toSpliced(
      random.int(0, points.length),
      random.int(0, 1),
      ...(random.chance(0.8) ? [random.pick(pieces)] : []),
    );
  }
  return points.join("");
}

const nested = (depth: number, core = "") => `{"a":{},"x":${"[".repeat(depth - 1)}${core}${"]".repeat(depth - 1)}}`;

const DOCUMENTS = [
  ...["", " ", "null", "[]", "{}", '"a"', "\ufeff{}", "\ufeff\ufeff{}", "{}\ufeff", "{}{}", "\u00a0{}", "{}\f", "{}\0"],
  ...[
    "NaN",
    "Infinity",
    "-Infinity",
    "1e999",
    "-0",
    "1E+2",
    "01",
    "1.",
    "+1",
    "١",
    "9".repeat(5000),
    "0.1e-400",
  ].flatMap((number) => [`{"a":{"size":${number}}}`, `{"a":{"unknown":${number}}}`]),
  '{\r\n"a" : { "text" : "x" , "seen" : 5.0009 } }\r\n',
  '{"a":{"seen":1,"seen":null}}',
  '{"a":{"size":"wrong","size":2},"A":{"size":3}}',
  '{"a":{"SIZE":"wrong","ſize":1}}',
  '{"a":1,"\\u0061":{"\\u0074ext":"\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\ud83d\\ude00 \\ud83d \\ude00\\ud83d\\u0041"}}',
  '{"a":null}',
  '{"a":"x","\\ud800":"one","\\ud801":"two","\\ufffd":"three"}',
  '{"😀":1,"\uffee":2}',
  '{"a":{"text":"raw\ttab"}}',
  `{"a":{"text":"${'[\\"'.repeat(100)}\\\\"}}`,
  ...[64, 65, 100, 101, 2000, 20_000].flatMap((depth) => [
    nested(depth),
    nested(depth, '1e999,"]"'),
    nested(depth, "1,"),
  ]),
  `{"x":${"[".repeat(70)}${"]".repeat(70)},"x":1}`,
  `${nested(20_000)} x`,
  `${"[".repeat(150)}${"]".repeat(51)}[]${"]".repeat(99)}`,
  `${"[".repeat(70)}${"}".repeat(70)}`,
  "[".repeat(100_000),
  `${"{".padEnd((16 << 20) - 1)}}`,
  "{}".padEnd((16 << 20) + 1),
];

/** Tests that a target answers as the interpreter does, on a policy that holds every type and primitive. */
export function describeAgreement(policy: Policy, ready: { prepared: Prepared }, usualRuns = 300) {
  const RUNS = Number(process.env.POLICYGEN_FUZZ ?? usualRuns);
  const decisionNamed = (name: string) => policy.decisions.find((each) => each.name === name) ?? expect.unreachable();

  async function expectAgreement(name: string, inputs: unknown[]) {
    const decision = decisionNamed(name);
    const answers = await exchange(ready.prepared.decide(policy, decision), inputs);
    for (const [at, input] of inputs.entries()) {
      expect(answers[at], JSON.stringify(input)).toEqual(decide(decision, JSON.parse(JSON.stringify(input))));
    }
  }

  async function read(name: string, folders: string[]) {
    const entry = policy.bindings.entries.find((each) => each.name === name) ?? expect.unreachable();
    const args = entry.arguments.map(() => "a");
    const answers = await ready.prepared.enter(
      policy,
      entry,
      folders.map((folder) => ({ arguments: args, folder, now: 1 })),
    );
    const marked = answers.map((answer, at) =>
      JSON.parse(JSON.stringify(answer).replaceAll(`${folders[at]}`, "$FOLDER")),
    );
    // The shell prints what the others return.
    const values = marked.map((answer) => (answer.code === 0 ? { value: JSON.parse(answer.stdout) } : answer));
    return { entry, args, answers: values };
  }

  async function expectDocuments(texts: string[]) {
    const root = scratch();
    const folders = texts.map((text, at) => {
      const folder = join(root, String(at));
      mkdirSync(folder);
      writeFileSync(join(folder, "notes.json"), text);
      utimesSync(join(folder, "notes.json"), MODIFIED + 0.75, MODIFIED + 0.75);
      symlinkSync("notes.json", join(folder, "labels.json"));
      return folder;
    });
    for (const name of ["read_note", "read_labels"]) {
      const { entry, args, answers } = await read(name, folders);
      for (const [at, text] of texts.entries()) {
        const file = { text, modified: MODIFIED };
        const wanted = enter(policy, entry, {
          arguments: args,
          now: 1,
          files: { "notes.json": file, "labels.json": file },
        });
        expect(answers[at], text.slice(0, 200)).toEqual({ value: wanted.expect });
      }
    }
  }

  describe("agrees with the interpreter", () => {
    test.each(policy.decisions.map(({ name }) => name))("on valid and spoiled inputs to %s", async (name) => {
      const random = new Random(1);
      const { inputs } = decisionNamed(name);
      const hints = { texts: [...AWKWARD_TEXTS, "x\ud800y", "\u2028\u007f"] };
      const valid = random.times(RUNS, RUNS, () =>
        encodeFields(
          inputs,
          inputs.map(({ type }) => randomValue(type, random, hints)),
        ),
      );
      await expectAgreement(name, [...valid, ...valid.map((input) => spoiled(input, random))]);
    });

    test("on a key that no input has, however deep its value", async () => {
      const deep = (depth: number) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
      const { name } = policy.decisions.find(({ inputs }) => inputs.every((one) => one.fallback !== undefined));
      await expectAgreement(name, [{ extra: deep(65) }, { extra: deep(500) }]);
    });

    test("on halves of surrogate pairs, which are refused", async () => {
      const given = { s: "😀", t: "", n: 1, words: [], scores: {} };
      const spoilt = [{ s: "\ud83d" }, { t: "a\ude00" }, { words: ["a", "\ude00\ud83d"] }, { scores: { "\ud83d": 1 } }];
      const all = spoilt.map((one) => ({ ...given, ...one }));
      for (const input of all) expect(decide(decisionNamed("texts"), input).error).toMatch(/not well-formed Unicode$/);
      await expectAgreement("texts", all);
    });

    test("on ties and their neighbours, at every size", async () => {
      const random = new Random(2);
      const near = (scale: number, most: number) => {
        const units = random.int(0, Math.min(most, 10 ** random.int(0, 16)));
        const tail = random.pick([
          "5",
          "5",
          "49999999999999",
          "50000000000001",
          "99999999999999",
          "00000000000001",
          "4",
          "6",
        ]);
        return Number(`${random.pick(["", "-"])}${units}.${tail}e-${scale}`);
      };
      const many = (make: () => object) => random.times(RUNS * 5, RUNS * 5, make);
      const known = [604773905.9490834, 28.999999999999996, 4500000000.000001, -4e-7].map((wide) => ({
        wide,
        epoch: -0,
      }));
      await expectAgreement("rounded", [
        ...known,
        ...many(() => ({ wide: near(6, 4.5e15), epoch: Math.abs(near(3, 2.6e14)) })),
      ]);
      await expectAgreement(
        "rounded",
        [-1e-9, 253402300799.9999, 253402300800].map((epoch) => ({ wide: 0, epoch })),
      );
      await expectAgreement(
        "rounded tiny",
        many(() => ({ tiny: near(15, 4.1e15) })),
      );
      await expectAgreement("rounded whole", [
        { whole: 2 ** 53 },
        { whole: 1 - 2 ** 53 },
        ...many(() => ({ whole: near(0, 9e15) })),
      ]);
    });

    test("on dates, times and durations that are nearly right", async () => {
      const random = new Random(3);
      const pieces = [..."0123456789-+:.,TZtzPDHMSY \n١@[]/_é"];
      const near = (...texts: string[]) => misspelt(random.pick(texts), pieces, random);
      const instants = ["0001-01-01T00:00:00+00:01", "9999-12-31T23:59:59.9999Z", "2024-02-29T23:30:00-23:59"];
      const texts = ["2100-02-28", "0000-12-31", "2000-02-29", "14:23:05.25+01:30", "00:00:00", ...instants];
      texts.push(
        "09:30Z",
        "09:30-03:30:52[A/b_c]",
        "2031-12-31T09:30:00.5@Etc/UTC",
        "2031-04-30T09:30+01:00@GMT+01:00",
      );
      await expectAgreement(
        "parsed",
        random.times(RUNS * 10, RUNS * 10, () => ({ s: near(...texts) })),
      );
      const spans = ["-P1DT2H3M4.5S", "P3652425D", "P3652425DT0.001S", "PT999999999999999H", "PT1M", "P1DT", "-PT0S"];
      const terms = ["P10000Y", "-P9999Y12M", "P1M", "P999999999999999Y"];
      await expectAgreement(
        "durations",
        random.times(RUNS * 2, RUNS * 2, () => ({ span: near(...spans), term: "P1Y" })),
      );
      await expectAgreement(
        "durations",
        random.times(RUNS, RUNS, () => ({ span: "P1D", term: near(...terms) })),
      );
    });

    test("on inputs as other programs spell them", async () => {
      const decision = decisionNamed("rounded whole");
      const lines = ['{"whole":1,"whole":2}', '{"WHOLE":1}', '{"whole":1e1,"x":1e999}', ' {"\\u0077hole":\t-0.0} \r'];
      lines.push(`{"whole":${"9".repeat(5000)}}`, '{"whole":9007199254740993}', "[]", "null");
      const answers = [];
      for await (const line of streamLines(ready.prepared.decide(policy, decision), [`${lines.join("\n")}\n`]))
        answers.push(JSON.parse(line));
      expect(answers).toEqual(lines.map((line) => decide(decision, JSON.parse(line))));
    });

    test("on awkward documents", () => expectDocuments(DOCUMENTS));

    test("on random documents, whole and damaged", async () => {
      const random = new Random(4);
      const pieces = [...'{}[]",:\\ \n0-.eu', "null", "\\u0061", '"a":', '"size":'];
      const text = fc.string({ unit: "binary", maxLength: 6 });
      const note = fc.record(
        { text, size: fc.double(), seen: fc.option(fc.nat()), other: fc.jsonValue() },
        { requiredKeys: [] },
      );
      const values = fc.sample(fc.oneof(fc.record({ b: fc.jsonValue(), a: note }), fc.dictionary(text, text)), {
        seed: 4,
        numRuns: RUNS * 2,
      });
      await expectDocuments(
        values.map((value) => misspelt(JSON.stringify(value, null, random.int(0, 1)), pieces, random)),
      );
    });
  });

  test("refuses a document that is not UTF-8", async () => {
    const folders = ["ff", "c3", "c080", "eda080", "f4908080"].map((hex) => {
      const folder = scratch();
      writeFileSync(join(folder, "labels.json"), `{"a":"${Buffer.from(hex, "hex").toString("latin1")}"}`, "latin1");
      return folder;
    });
    const { answers } = await read("read_labels", folders);
    expect(answers.map(({ value }) => value.problem)).toEqual(folders.map(() => "is not valid JSON"));
  });

  test("tells a missing document from one that cannot be read", async () => {
    const root = scratch({ "folder/labels.json/x": "", "fifo/x": "", "loop/x": "", "dangling/x": "", file: "" });
    execFileSync("mkfifo", [join(root, "fifo/labels.json")]);
    symlinkSync("labels.json", join(root, "loop/labels.json"));
    symlinkSync("gone", join(root, "dangling/labels.json"));
    const { answers } = await read(
      "read_labels",
      ["folder", "fifo", "loop", "dangling", "file", "none"].map((name) => join(root, name)),
    );
    expect(answers.map(({ value }) => `${value.state} ${value.problem}`)).toEqual([
      ...Array(3).fill("invalid cannot be read"),
      ...Array(3).fill("missing "),
    ]);
  });
}

/** Tests the spend-cap cases that are written from the requirements, each under its own name. */
export function describeGolden(policy: Policy, ready: { prepared: Prepared; folder: string }) {
  const lines = readFileSync(join(ROOT, "test/golden/spend-cap.jsonl"), "utf8").trim().split("\n");
  const cases: EntryFixture[] = lines.slice(1).map((line) => JSON.parse(line));
  describe("golden cases", () => {
    const answers = new Map<EntryFixture, unknown>();
    beforeAll(async () => {
      for (const entry of policy.bindings.entries) {
        const own = cases.filter((each) => each.entry === entry.name);
        if (own.length === 0) continue;
        const given = await ready.prepared.enter(
          policy,
          entry,
          own.map((each) => stage(each, ready.folder)),
        );
        for (const [at, each] of own.entries()) answers.set(each, given[at]);
      }
    });
    test.each(cases.map((each) => [each.id, each] as const))("%s", (_, each) => {
      expect(answers.get(each)).toMatchObject({ value: each.expect });
    });
  });
}

export const spendCap = () => loadPolicy(join(ROOT, "schema/spend-cap"));
export const everyKind = () => loadPolicy(EVERY_KIND);
