import { describe, expect, test } from "vitest";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { lower } from "../../generator/lower/lower.ts";
import { compareWithTarget } from "../../generator/run/agreement.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { emitTarget } from "../../generator/targets/emit.ts";
import { available } from "../support/cli.ts";
import { compile, inputs } from "../support/policy.ts";

const count = { type: "integer", minimum: 0, maximum: 999 };
const schema = inputs({ x: count, late: { type: "array", items: count, minItems: 1 } });

const series = (length: number, rule: (at: number) => string, name = "d") =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`${name}${at}`, at < 2 ? "x" : rule(at)]));

/** Each decision uses the two before it, and one halfway takes an input that those before it lack. */
const ladder = (length: number) =>
  series(length, (at) => `modulo(d${at - 1} + d${at - 2}${at === length >> 1 ? " + late[1]" : ""}, 1000)`);

test("a decision calls the one before it, and repeats none of the chain", () => {
  const policy = compile(schema, { decisions: series(12, (at) => `max(d${at - 1}, ${at})`) });
  const { procedures, words } = lower(policy, true);
  const calls = procedures(policy.decisions.map(({ func }) => func)).map(({ calls }) => calls.map(words.func));
  expect(calls).toEqual([[], [], ...Array.from({ length: 10 }, (_, at) => [`d${at + 1}`])]);
});

test.each(TARGET_IDS)("%s grows linearly with decisions that fork and join", async (target) => {
  const size = async (length: number) =>
    (await emitTarget(compile(schema, { decisions: ladder(length) }), target)).map(({ text }) => text).join("").length;
  expect(await size(400)).toBeLessThan(4 * (await size(100)));
});

const targets = [];
for (const target of TARGET_IDS) {
  const missing = (await DRIVERS[target]()).missing();
  if (available(`${missing} (the ${target} target)`, !missing)) targets.push(target);
}

describe("long chains", { timeout: 600_000 }, () => {
  // The longer one is deeper than the stacks of Python and mawk.
  const length = process.env.POLICYGEN_LONG ? 1900 : 120;
  const decisions = {
    ...ladder(length),
    ...series(60, (at) => `max(short${at - 1}, ${at})`, "short"),
    record: `{last: d${length - 1}, odd: if odd(d${length - 2}) then "yes" else null}`,
    word: "record.odd",
  };
  // Each decision that is asked takes a process.
  const asked = [
    "d2",
    "d47",
    "d49",
    `d${(length >> 1) - 1}`,
    `d${length >> 1}`,
    "short40",
    "short59",
    "record",
    "word",
  ];
  const policy = compile(schema, { decisions });
  const fixtures = policy.decisions
    .filter(({ name }) => asked.includes(name))
    .map((decision) => {
      const input = decision.inputs.length > 1 ? { x: 7, late: [5] } : { x: 7 };
      return { id: decision.name, decision: decision.name, input, expect: decide(decision, input).value };
    });

  test.each(targets)("run in %s", async (target) => {
    const result = await withTarget(target, [policy], (prepared, folder) =>
      compareWithTarget({ target, prepared, folder }, policy, fixtures),
    );
    expect(result).toEqual({ cases: fixtures.length, disagreements: [] });
  });

  test("get fixtures that the interpreter agrees with", () => {
    const made = synthesizeFixtures(policy).filter((one) => "expect" in one);
    expect(new Set(made.map(({ decision }) => decision)).size).toBeGreaterThanOrEqual(asked.length);
    for (const { decision, input, expect: value } of made.filter((_, at) => at % 23 === 0)) {
      const answer = decide(
        policy.decisions.find(({ name }) => name === decision),
        input,
      );
      expect(answer).toEqual({ value });
    }
  });
});
