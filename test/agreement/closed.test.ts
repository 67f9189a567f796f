import { describe, expect, test } from "vitest";
import { diffPolicies } from "../../generator/diff/diff.ts";
import { publicPolicy } from "../../generator/ir/public.ts";
import { compareWithTarget } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { ask, compile } from "../support/policy.ts";
import { availableTargets } from "../support/targets.ts";

const count = { type: "integer", minimum: 0, maximum: 9 };
const schema = {
  type: "object",
  properties: { amount: count, prior_claims: { ...count, default: 0 }, note: { type: "string" }, limit: { const: 3 } },
  required: ["amount"],
  additionalProperties: false,
  $defs: { Count: count },
};
const decisions = {
  trace: true,
  functions: { twice: { parameters: { amount: "Count" }, expression: "amount * 2" } },
  decisions: { approved: "amount < 5 and prior_claims < limit", seven: "7" },
};
const policy = compile(schema, decisions);

const refused = (key: string) => ({ error: `${key} is not allowed` });
const CASES = [
  ["approved", { amount: 1, prior_claim: 5 }, refused("prior_claim")],
  ["approved", { z: 1, y: 1 }, refused("y")],
  ["approved", { amount: 1, limit: 9 }, refused("limit")],
  ["approved", { amount: 1, prior_claims: 5, note: "unused" }, false],
  ["approved_traced", { amount: 1, prior_claim: 5 }, refused("prior_claim")],
  ["seven", { amount: "unused" }, 7],
  ["seven", { z: 1 }, refused("z")],
  ["twice", { amount: 2, z: 1 }, 4],
] as const;

describe("a root with additionalProperties: false", async () => {
  test.each(CASES)("%s of %j", (name, input, answer) => {
    expect(ask(publicPolicy(policy, "all"), name, input)).toEqual(answer);
  });

  test.each(await availableTargets())("holds in %s", async (target) => {
    const fixtures = CASES.map(([decision, input, expect], at) => ({
      id: `${at}`,
      decision,
      input,
      ...(typeof expect === "object" ? { refused: true } : { expect }),
    }));
    const found = await withTarget(target, [policy], (prepared, folder) =>
      compareWithTarget({ target, prepared, folder }, policy, fixtures),
    );
    expect(found).toEqual({ cases: CASES.length, disagreements: [] });
  });

  test("shows in diff, and hides no change that a new input makes", () => {
    const open = compile({ ...schema, additionalProperties: true }, decisions);
    expect(diffPolicies(open, policy).inputs).toEqual([
      { input: "(any other key)", before: "ignored", after: "refused" },
    ]);
    const later = compile(
      { ...schema, properties: { ...schema.properties, bonus: { ...count, default: 0 } } },
      { ...decisions, decisions: { ...decisions.decisions, seven: "7 + bonus" } },
    );
    expect(diffPolicies(policy, later).decisions).toMatchObject([{ name: "seven", regions: [{ before: 7 }] }]);
  });
});
