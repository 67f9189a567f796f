// POLICYGEN_POLICIES=1000 runs more policies, and POLICYGEN_SEED=n starts at another.

import { describe, expect, test } from "vitest";
import { decide } from "../../generator/interpret/decide.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { availableTargets } from "../support/targets.ts";
import { randomTimePolicy } from "./random-time.ts";

const COUNT = Number(process.env.POLICYGEN_POLICIES ?? 3);
const FIRST = Number(process.env.POLICYGEN_SEED ?? 1);
const BATCH = 20;
const INPUTS = 40;

const targets = await availableTargets();

for (let first = FIRST; first < FIRST + COUNT; first += BATCH) {
  describe(`random policies about time from seed ${first}`, { timeout: 300_000 }, () => {
    const make = (seed) => {
      const sample = randomTimePolicy(seed);
      const cases = Array.from({ length: INPUTS }, sample.ask);
      return { ...sample, cases, fixtures: randomFixtures(sample.policy, INPUTS / 2, sample.random) };
    };
    let made: ReturnType<typeof make>[] | undefined;
    const samples = () => {
      made ??= Array.from({ length: Math.min(BATCH, FIRST + COUNT - first) }, (_, at) => make(first + at));
      return made;
    };

    test("the interpreter agrees with an independent model", () => {
      for (const { policy, decisions, cases } of samples()) {
        for (const [at, decision] of policy.decisions.entries()) {
          for (const { input, answers } of cases) {
            const where = `${policy.name}: ${JSON.stringify(decisions[decision.name])} of ${JSON.stringify(input)}`;
            expect(decide(decision, input), where).toEqual({ value: answers[at] });
          }
        }
      }
    });

    test.each(targets)("%s agrees with the interpreter, near changes of clocks and anywhere", async (target) => {
      const policies = samples().map(({ policy }) => policy);
      await withTarget(target, policies, async (prepared, folder) => {
        for (const { policy, cases, fixtures } of samples()) {
          const near = policy.decisions.flatMap((decision) =>
            cases.map(({ input }) => ({
              id: "near",
              decision: decision.name,
              input,
              expect: decide(decision, input).value,
            })),
          );
          const all = [...near, ...fixtures];
          const { cases: count, disagreements } = await compareWithTarget({ target, prepared, folder }, policy, all);
          expect(disagreements.slice(0, 1).map(describeDisagreement)).toEqual([]);
          expect(count).toBe(all.length);
        }
      });
    });
  });
}
