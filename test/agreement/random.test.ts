// POLICYGEN_POLICIES=1000 runs more policies, and POLICYGEN_SEED=n starts at another.

import { describe, expect, test } from "vitest";
import { hintsFor } from "../../generator/fuzz/inputs.ts";
import { randomValue } from "../../generator/fuzz/values.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { publicPolicy } from "../../generator/ir/public.ts";
import { TOO_LARGE } from "../../generator/ir/wide.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { firedRows } from "../support/policy.ts";
import { availableTargets } from "../support/targets.ts";
import { plain } from "./random-expression.ts";
import { randomPolicy } from "./random-policy.ts";

const COUNT = Number(process.env.POLICYGEN_POLICIES ?? 20);
const FIRST = Number(process.env.POLICYGEN_SEED ?? 1);
const BATCH = 20;
const INPUTS = 60;

const targets = await availableTargets();

for (let first = FIRST; first < FIRST + COUNT; first += BATCH) {
  describe(`random policies from seed ${first}`, { timeout: 300_000 }, () => {
    let made: (ReturnType<typeof randomPolicy> & { fixtures: ReturnType<typeof randomFixtures> })[] | undefined;
    const samples = () => {
      made ??= Array.from({ length: Math.min(BATCH, FIRST + COUNT - first) }, (_, at) => randomPolicy(first + at)).map(
        (sample) => ({
          ...sample,
          fixtures: randomFixtures(publicPolicy(sample.policy, "all"), INPUTS, sample.random),
        }),
      );
      return made;
    };

    test("the interpreter agrees with an independent model of FEEL", () => {
      for (const { policy, meaning, random } of samples()) {
        for (const decision of policy.decisions) {
          const hints = hintsFor(decision.func);
          for (let round = 0; round < INPUTS; round++) {
            // The model's calendar prints years outside 0001 to 9999 differently.
            const values = policy.inputs.map(({ type }) =>
              randomValue(type.kind === "temporal" ? { ...type, min: -99_999, max: 99_999 } : type, random, hints),
            );
            const input = encodeFields(policy.inputs, values) as Record<string, unknown>;
            const body = JSON.stringify(JSON.parse(policy.decisionsFile.text).decisions[decision.name]).slice(0, 600);
            const where = `${policy.name}: ${decision.name} = ${body} of ${JSON.stringify(input)}`;
            const value = plain(meaning(decision.name, input));
            const isTooLarge = JSON.stringify(value, (_, part) =>
              part === Infinity || part === -Infinity ? "∞" : part,
            ).includes("∞");
            expect(decide(decision, input), where).toEqual(isTooLarge ? { error: TOO_LARGE } : { value });
            const traced = policy.traces?.get(decision);
            if (traced && !isTooLarge)
              expect(decide(traced, input), where).toEqual({ value: { value, rows: firedRows(decision, input) } });
          }
        }
      }
    });

    test.each(targets)("%s agrees with the interpreter", async (target) => {
      await withTarget(
        target,
        samples().map(({ policy }) => policy),
        async (prepared, folder) => {
          for (const { policy, fixtures } of samples()) {
            const { cases, disagreements } = await compareWithTarget({ target, prepared, folder }, policy, fixtures);
            expect(disagreements.slice(0, 1).map(describeDisagreement)).toEqual([]);
            expect(cases).toBe(fixtures.length);
          }
        },
      );
    });
  });
}
