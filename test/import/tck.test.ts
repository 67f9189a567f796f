import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { available } from "../support/cli.ts";
import { expectsValue, lineOf, policiesFor, runSuite, runTarget, type Verdict } from "./tck/suite.ts";

const { POLICYGEN_DATA, POLICYGEN_TCK_MODELS, POLICYGEN_TCK_REPORT, POLICYGEN_LONG } = process.env;
const LENDING = /^(0004|0014|0040|0041|0087)-/;

const withOutcome = (verdicts: Verdict[], ...outcomes: Verdict["outcome"][]) =>
  verdicts.filter(({ outcome }) => outcomes.includes(outcome));

function passInEveryTarget(folder: string, cases: () => Verdict[]) {
  let policies: ReturnType<typeof policiesFor> | undefined;
  test.for(TARGET_IDS)("passes in %s", { timeout: 1_200_000 }, async (target, { skip }) => {
    const missing = (await DRIVERS[target]()).missing();
    if ((missing && !available(missing, false)) || cases().length === 0) skip();
    policies ??= policiesFor(folder, cases());
    const verdicts = await runTarget(target, policies, cases());
    expect(withOutcome(verdicts, "wrong", "refused").map(lineOf)).toEqual([]);
  });
}

function describeSet(
  name: string,
  chosen: RegExp,
  tests: (folder: string, suite: ReturnType<typeof runSuite>) => void,
) {
  describe(name, () => {
    const folder = join(POLICYGEN_DATA ?? "", name);
    if (!POLICYGEN_DATA || !existsSync(folder)) return void test.skip("needs POLICYGEN_DATA");
    const suite = { models: [], whole: [], verdicts: [] };
    beforeAll(() => void Object.assign(suite, runSuite(folder, chosen)), 600_000);
    tests(folder, suite);
  });
}

describeSet("dmn-tck", /./, (folder, suite) => {
  test("imports whole, and passes in the interpreter", () => {
    expect(withOutcome(suite.verdicts, "wrong", "refused").map(lineOf)).toEqual([]);
    expect([suite.whole.length, suite.verdicts.length]).toEqual([17, 51]);
  });
  passInEveryTarget(folder, () => suite.verdicts);
});

describeSet("dmn-tck-level-3", new RegExp(POLICYGEN_TCK_MODELS ?? "."), (folder, suite) => {
  test("has no wrong answer", () => {
    if (POLICYGEN_TCK_REPORT) writeFileSync(POLICYGEN_TCK_REPORT, suite.verdicts.map(lineOf).join("\n").concat("\n"));
    expect(withOutcome(suite.verdicts, "wrong").map(lineOf)).toEqual([]);
  });

  test.skipIf(POLICYGEN_TCK_MODELS)("computes most cases that expect a value", () => {
    const valued = suite.verdicts.filter(expectsValue);
    expect(valued).toHaveLength(1822);
    expect(withOutcome(valued, "right").length).toBeGreaterThanOrEqual(1610);
  });

  test.skipIf(POLICYGEN_TCK_MODELS)("imports the lending models whole, and passes all their cases", () => {
    expect(suite.whole.filter((model) => LENDING.test(model))).toHaveLength(5);
    expect(
      withOutcome(suite.verdicts, "refused")
        .filter(({ model }) => LENDING.test(model))
        .map(lineOf),
    ).toEqual([]);
  });

  passInEveryTarget(folder, () =>
    withOutcome(suite.verdicts, "right").filter(({ model }) => POLICYGEN_LONG || LENDING.test(model)),
  );
});
