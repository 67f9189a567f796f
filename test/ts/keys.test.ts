import { expect, test } from "vitest";
import { Random } from "../../generator/fuzz/values.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { exchange } from "../../generator/targets/process.ts";
import { prepareOnce } from "../support/agreement.ts";
import { compile } from "../support/policy.ts";

const many = (make: (at: number) => string) => Array.from({ length: 40 }, (_, at) => make(at));
const TEXTS = {
  code: [...many((at) => `SKU-${at * 37}`), "", "__proto__", "😀"],
  mail: many((at) => `user${at}@a-long-shared-ending.example`),
  plan: many((at) => `plan ${at}`),
  side: ["left", "right", "up"],
};
const EDGES = [-1e9, -1.1, 0, 0.07, 1.1, 18, 99.99, 30_000_000];
const properties = {
  code: { type: ["string", "null"] },
  mail: { type: "string", default: TEXTS.mail[3] },
  plan: { enum: [...TEXTS.plan, "unnamed"] },
  side: { type: "string", default: "other" },
  size: { type: ["number", "null"] },
  share: { type: "number", minimum: -1.105, default: 0.071 },
};
const random = new Random(1);

function cell(name: string) {
  const text = () => JSON.stringify(random.pick(TEXTS[name]));
  const edge = () => random.pick(EDGES.slice(name === "share" ? 1 : 0));
  if (properties[name].type?.includes("null") && random.chance(0.1)) return "null";
  if (name in TEXTS) return random.pick([text(), `${text()}, ${text()}`, `not(${text()})`]);
  return `${random.pick(["<", "<=", ">", ">=", ""])} ${edge()}`;
}

// Every match is listed, so no row hides another's mistake.
const table = (rows: number, names: string[]) => ({
  hit: "RULE ORDER",
  table: [
    `row | ${names.join(" | ")} || n`,
    ...Array.from({ length: rows }, (_, at) => `r${at} | ${names.map(cell).join(" | ")} || ${at}`),
  ].join("\n"),
});
const policy = compile(
  { type: "object", properties, required: ["plan"] },
  {
    decisions: {
      ...Object.fromEntries(Object.keys(properties).map((name) => [`by ${name}`, table(60, [name])])),
      short: table(12, ["side", "size"]),
      mixed: table(60, ["code", "side", "share"]),
    },
  },
);
const ready = prepareOnce("ts", [policy]);

function value(name: string) {
  if (random.chance(0.1)) return random.pick([null, undefined, true, "1", "\ud800", "constructor", "unnamed"]);
  if (name in TEXTS) return random.pick(["", "", "", "x"]) + random.pick(TEXTS[name]);
  const edge = random.pick([...EDGES, 1e300, -1e300]);
  return random.pick([edge, edge * (1 + 2 ** -52), edge * (1 - 2 ** -52), edge + 0.001, edge - 0.0015, edge + 1]);
}

test.each(policy.decisions)("inputs that $name reads as keys give the interpreter's answers", async (decision) => {
  const inputs = random.times(1500, 1500, () =>
    Object.fromEntries(decision.inputs.map(({ name }) => [name, value(name)])),
  );
  const wanted = inputs.map((input) => decide(decision, input));
  expect(new Set(wanted.map((answer) => JSON.stringify(answer))).size).toBeGreaterThan(4);
  expect(await exchange(ready.prepared.decide(policy, decision), inputs)).toEqual(wanted);
});
