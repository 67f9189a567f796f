// Runs every folder under test/cases. docs/development.md says how to add one.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TARGET_IDS, type TargetId } from "../../generator/emit/target.ts";
import { compareWithTarget, describeDisagreement } from "../../generator/run/agreement.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { describeEachAwk } from "../sh/awks.ts";
import { ask } from "../support/policy.ts";
import { availableTargets } from "../support/targets.ts";
import { CASES, EXIT_CODES, findCases } from "./case-folder.ts";
import { OWN_CODE, ownCode } from "./own-code.ts";

const cases = findCases();
const accepted = cases.filter(({ kind }) => EXIT_CODES[kind] === 0);
const titled = (some: typeof cases) => some.map((one) => [one.title, one] as const);

test("test/cases holds cases of each kind, and nothing else", () => {
  const kinds = Object.keys(EXIT_CODES);
  expect(readdirSync(CASES).sort()).toEqual(kinds.toSorted());
  expect([...new Set(cases.map(({ kind }) => kind))]).toEqual(kinds);
});

test.each(titled(cases))("check %s", async (_, one) => {
  const { code, transcript } = await one.check();
  expect(code, transcript).toBe(EXIT_CODES[one.kind]);
  one.expectFile("check.txt", transcript);
  one.expectNoLeftOvers(["check.txt", ...(one.kind === "code" ? Object.values(OWN_CODE).map(({ file }) => file) : [])]);
});

test.each(titled(cases.filter(({ kind }) => kind === "code")))("generated code of %s", async (_, one) => {
  const [policy, ...others] = one.policies;
  expect(others).toEqual([]);
  const asked = one.answers(policy).map(({ fixture }) => fixture.decision);
  expect(asked, "code that is recorded is also run, so it needs examples").not.toEqual([]);
  for (const target of TARGET_IDS) one.expectFile(OWN_CODE[target].file, await ownCode(policy, target));
});

const targets = await availableTargets();

describe("the written answers", { timeout: 300_000 }, () => {
  const answered = () =>
    accepted
      .flatMap((one) => one.policies.map((policy) => ({ title: one.title, policy, answers: one.answers(policy) })))
      .filter(({ answers }) => answers.length > 0);

  test("come from the interpreter", () => {
    const names = answered().map(({ policy }) => policy.name);
    expect(names, "they share an output folder, so each needs its own name").toEqual([...new Set(names)]);
    expect(names).not.toEqual([]);
    for (const { title, policy, answers } of answered()) {
      for (const { fixture, answer } of answers) {
        const { id, decision, input, refused } = fixture;
        expect.soft(ask(policy, decision, input), `${title}: ${id}`).toEqual(refused ? answer : answer.value);
      }
    }
  });

  async function expectAnswers(target: TargetId) {
    const all = answered();
    const policies = all.map(({ policy }) => policy);
    await withTarget(target, policies, async (prepared, folder) => {
      for (const { title, policy, answers } of all) {
        const fixtures = answers.map(({ fixture }) => fixture);
        const { cases: run, disagreements } = await compareWithTarget({ target, prepared, folder }, policy, fixtures);
        expect.soft(disagreements.map(describeDisagreement), title).toEqual([]);
        expect.soft(run, `${title}: each answer has to be of a public decision`).toBe(fixtures.length);
      }
    });
  }

  test.each(targets.filter((target) => target !== "sh"))("come from %s", expectAnswers);
  describeEachAwk(() => test("come from sh", () => expectAnswers("sh")));
});
