import { expect, test } from "vitest";
import { compareWithTarget, describeDisagreement } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { describeEachAwk } from "../sh/awks.ts";
import { ask, compile } from "../support/policy.ts";
import { availableTargets } from "../support/targets.ts";

/** An expression, and inputs with their answers. `{error}` is a refusal. */
export type Case = [expression: string, ...pairs: [input: object, answer: unknown][]];

export const targets = await availableTargets();

/** Asks the interpreter and every target. */
export function answersEverywhere(schema: object, cases: Case[], functions = {}) {
  let made: ReturnType<typeof compile> | undefined;
  const decisions = Object.fromEntries(cases.map(([expression], at) => [`case ${at}`, expression]));
  const policy = () => {
    made ??= compile(schema, { functions, decisions });
    return made;
  };

  test("the interpreter gives the answers", () => {
    for (const [at, [expression, ...pairs]] of cases.entries())
      for (const [input, answer] of pairs)
        expect
          .soft(ask(policy(), `case ${at}`, input), `${expression} of ${JSON.stringify(input).slice(0, 200)}`)
          .toEqual(answer);
  });

  const fixtures = cases.flatMap(([id, ...pairs], at) =>
    pairs.map(([input, answer]) => ({
      id,
      decision: `case ${at}`,
      input,
      ...((answer as { error?: string })?.error ? { refused: true } : { expect: answer }),
    })),
  );
  const agrees = async (target: (typeof targets)[number]) => {
    const { cases: asked, disagreements } = await withTarget(target, [policy()], (prepared, folder) =>
      compareWithTarget({ target, prepared, folder }, policy(), fixtures),
    );
    expect(disagreements.slice(0, 5).map(describeDisagreement)).toEqual([]);
    expect(asked).toBe(fixtures.length);
  };
  const others = targets.filter((target) => target !== "sh");
  test.each(others)("%s gives the answers", { timeout: 240_000 }, agrees);
  describeEachAwk(() => test("sh gives the answers", { timeout: 240_000 }, () => agrees("sh")));
}
