import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { prepareOnce } from "../support/agreement.ts";
import { scratch } from "../support/cli.ts";
import { compile, inputs } from "../support/policy.ts";
import { describeEachAwk } from "./awks.ts";

const RUNS = Number(process.env.POLICYGEN_FUZZ ?? 300) * 10;

const TEXTS = { type: "array", items: { type: ["string", "null"] } };
const NUMBERS = { type: "array", items: { type: "number", minimum: -1e9, maximum: 1e9 } };
const policy = compile(
  {
    ...inputs({
      texts: { type: "object", additionalProperties: TEXTS },
      numbers: { type: "array", items: NUMBERS },
      whole: { type: ["integer", "null"], minimum: -9, maximum: 9 },
    }),
    $defs: { Anything: { type: "object", properties: {} } },
  },
  {
    decisions: { echo: "{texts: texts, numbers: numbers, whole: whole}" },
    bindings: {
      folder: { variable: "SAMPLE_DIR", default: "." },
      documents: { file: { file: "file.json", type: "Anything" } },
      entries: { problem: { arguments: [], print: "file.problem" } },
    },
  },
);
const [decision = expect.unreachable()] = policy.decisions;
const ready = prepareOnce("sh", [policy]);

const PIECES = [
  ...[...'{}[]",:\\/ \t\r\f0-+.eEu', "null", "tru", '\\"', "\\\\", "\\u0000", "\\ud83d", "\\uDE00", "[]", "{}", '"":'],
  ...["\x01", "\x1f", "\x7f", "\x80", "\xff", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe0\x80\x80"],
];

/** One byte a character. */
const bytesOf = (text: string) => Buffer.from(text).toString("latin1");

function parse(bytes: string) {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Buffer.from(bytes, "latin1")));
  } catch {
    return undefined;
  }
}

function samples() {
  const random = new Random(7);
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 5 }),
    fc.string({ unit: fc.constantFrom(...'{}[]",:\\/u10e \n\0é'), maxLength: 8 }),
  );
  const value = fc.record({
    before: fc.jsonValue({ maxDepth: 3 }),
    texts: fc.dictionary(text, fc.array(fc.option(text), { maxLength: 3 }), { maxKeys: 3 }),
    numbers: fc.array(fc.array(fc.double({ min: -1e9, max: 1e9, noNaN: true }), { maxLength: 3 }), { maxLength: 2 }),
  });
  const escaped = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return fc.sample(value, { seed: 7, numRuns: RUNS }).map((one) => {
    const spaced = JSON.stringify(one, null, random.int(0, 1)).replaceAll("\n", random.pick(["", "\r", "\t"]));
    let bytes = bytesOf(random.chance(0.3) ? spaced.replace(/[x\x7f-\uffff]/g, escaped) : spaced);
    for (let edits = random.int(0, 2); edits > 0; edits--) {
      const at = random.int(0, bytes.length);
      bytes = bytes.slice(0, at) + (random.chance(0.8) ? random.pick(PIECES) : "") + bytes.slice(at + random.int(0, 1));
    }
    return bytes;
  });
}

const WHOLES = [
  "1e-320",
  "-1e-320",
  "2.4e-324",
  "2.5e-324",
  "1e-400",
  "-1e400",
  "0e999",
  "-0.0",
  "0.01e2",
  "1e-9999999999",
];
const LONG = Array.from({ length: 7 }, (_, shift) => " ".repeat(shift) + 'é😀\\u00e9\\\\[\\"'.repeat(300));
const lines = [
  ...samples(),
  ...[...WHOLES, "9".repeat(400), `0.${"0".repeat(320)}1`, `0.${"0".repeat(400)}1`].map(
    (whole) => `{"texts":{},"numbers":[],"whole":${whole} }`,
  ),
  ...LONG.map((long) => bytesOf(`{"numbers":[],"texts":{"a":["${long}"]}}`)),
  ...["", "1,2", "1],[2", "{}]", "[{}", '"\\["', '["\\u005b"]'],
];

describeEachAwk(() => {
  test("reads whole and damaged JSON as JSON.parse does", () => {
    const { command, args } = ready.prepared.decide(policy, decision);
    const input = Buffer.from(`${lines.join("\n")}\n`, "latin1");
    const answers = spawnSync(command, args, { input, encoding: "utf8", maxBuffer: Infinity }).stdout.split("\n");
    const parsed = lines.map(parse);
    for (const [at, json] of parsed.entries()) {
      const wanted = json === undefined ? { error: "is not valid JSON" } : decide(decision, json);
      expect(JSON.parse(answers[at] ?? ""), lines[at]).toEqual(wanted);
    }
    expect(parsed.filter((json) => json === undefined).length / RUNS).toBeCloseTo(0.5, 0);
  });

  test("sees a zero byte, or another that JSON forbids, anywhere in a file", async () => {
    const whole = '{"a":"^"}\n';
    const damaged = ["\0", "\x01", "\xff", "^", "\0\0x", "]\0"].flatMap((piece) =>
      [0, 1, 6, 9, 10].flatMap((at) => [whole.slice(0, at) + piece + whole.slice(at), whole.slice(0, at) + piece]),
    );
    const texts = [whole, ...damaged];
    const calls = texts.map((text) => {
      const folder = scratch();
      writeFileSync(join(folder, "file.json"), text, "latin1");
      return { arguments: [], folder, now: 0 };
    });
    const outcomes = await ready.prepared.enter(policy, policy.bindings.entries[0] ?? expect.unreachable(), calls);
    for (const [at, text] of texts.entries()) {
      expect(outcomes[at], JSON.stringify(text)).toMatchObject({
        stdout: parse(text) ? "" : "is not valid JSON",
        code: 0,
      });
    }
  });
});
