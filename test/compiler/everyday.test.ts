// The five everyday policies of examples/. The answers of their examples are worked out in their comments.
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../generator/compile.ts";
import { synthesizeFixtures } from "../../generator/fixtures/fixtures.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { encodeFields } from "../../generator/interpret/codec.ts";
import { compareWithTarget, describeDisagreement, randomFixtures } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { examine } from "../../generator/verify.ts";
import { targets } from "../library/support.ts";
import { ROOT } from "../support/cli.ts";

const policies = ["access", "cart", "flags", "freeze", "loan"].map((name) => loadPolicy(join(ROOT, "examples", name)));

test.each(policies)("$name is proven, with nothing left undecided", { timeout: 120_000 }, (policy) => {
  expect(examine(policy)).toEqual([]);
  expect(policy.examples.length).toBeGreaterThan(2);
});

test.each(targets)("%s gives the written answers, and the interpreter's", { timeout: 240_000 }, async (target) => {
  await withTarget(target, policies, async (prepared, folder) => {
    for (const policy of policies) {
      const written = policy.examples.map(({ name, decision, args, expected }) => ({
        id: name,
        decision: decision.name,
        input: encodeFields(decision.inputs, args),
        expect: expected,
      }));
      const fixtures = [...written, ...synthesizeFixtures(policy), ...randomFixtures(policy, 20, new Random(1))];
      const { cases, disagreements } = await compareWithTarget({ target, prepared, folder }, policy, fixtures);
      expect(disagreements.slice(0, 3).map(describeDisagreement)).toEqual([]);
      expect(cases).toBe(fixtures.length);
    }
  });
});
