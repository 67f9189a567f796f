import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { describe, expect, test } from "vitest";
import { PolicyError } from "../../generator/diagnostic.ts";
import { TARGET_IDS } from "../../generator/emit/target.ts";
import { type ImportOptions, importFile } from "../../generator/import/import.ts";
import { decide } from "../../generator/interpret/decide.ts";
import type { Decision, Policy } from "../../generator/ir/policy.ts";
import { DRIVERS } from "../../generator/run/drivers.ts";
import { exchange } from "../../generator/run/process.ts";
import { withTarget } from "../../generator/run/workbench.ts";
import { verify } from "../../generator/verify.ts";
import { available } from "../support/cli.ts";
import { compile } from "./support.ts";

interface Question {
  id: string;
  policy: Policy;
  decision: Decision;
  input: object;
  expected: unknown;
}

const elements = (parent: XmlElement | null | undefined, name: string) =>
  (parent?.children ?? [])
    .filter((node) => node instanceof XmlElement)
    .filter((node) => node.name.split(":").at(-1) === name);

const named = (parent: XmlElement, name: string) =>
  Object.fromEntries(elements(parent, name).map((node) => [node.attributes.name, readValue(node)]));

function readValue(node: XmlElement | undefined): unknown {
  const [[list], [value]] = [elements(node, "list"), elements(node, "value")];
  if (list) return elements(list, "item").map(readValue);
  if (node && elements(node, "component").length > 0) return named(node, "component");
  if (!value || value.attributes["xsi:nil"] === "true") return null;
  const type = value.attributes["xsi:type"] ?? "";
  return /decimal|double|int/.test(type)
    ? Number(value.text)
    : /boolean/.test(type)
      ? value.text === "true"
      : value.text;
}

/** The policy, or the reason why the model is refused. */
function importModel(path: string, name: string, options: ImportOptions) {
  try {
    const { texts } = importFile(path, options);
    const policy = compile(texts.schema, texts.decisions, name);
    verify(policy);
    return policy;
  } catch (error) {
    if (error instanceof PolicyError) return error.diagnostics[0]?.message ?? "";
    throw error;
  }
}

/** Every case of the models in `folder` that hold a decision table. Of a refused model, each decision is tried alone. */
function readSuite(folder: string) {
  const suite = { models: 0, cases: 0, questions: [] as Question[], refused: {} as Record<string, string[]> };
  for (const name of readdirSync(folder).sort()) {
    const path = join(folder, name, `${name}.dmn`);
    if (!existsSync(path) || !/<(\w+:)?decisionTable\b/.test(readFileSync(path, "utf8"))) continue;
    const whole = importModel(path, `m${++suite.models}`, {});
    const files = readdirSync(join(folder, name)).filter((file) => /-test-\d+\.xml$/.test(file));
    for (const one of files.flatMap((file) =>
      elements(parseXml(readFileSync(join(folder, name, file), "utf8")).root, "testCase"),
    )) {
      suite.cases++;
      const reasons = elements(one, "resultNode").flatMap((result) => {
        const wanted = result.attributes.name as string;
        const policy =
          typeof whole === "string" ? importModel(path, `p${suite.questions.length}`, { decision: [wanted] }) : whole;
        if (typeof policy === "string") return [policy];
        const decision = policy.decisions.find((other) => other.name === wanted) as Decision;
        const expected = readValue(elements(result, "expected")[0]);
        suite.questions.push({
          id: `${name} ${one.attributes.id} ${wanted}`,
          policy,
          decision,
          input: named(one, "inputNode"),
          expected,
        });
        return [];
      });
      if (reasons[0]) suite.refused[name] = [...(suite.refused[name] ?? []), `${one.attributes.id}: ${reasons[0]}`];
    }
  }
  return suite;
}

function passesEverywhere(questions: Question[]) {
  const expected = questions.map(({ id, expected }) => [id, { value: expected }]);

  test("passes in the interpreter", () => {
    expect(questions.map(({ id, decision, input }) => [id, decide(decision, input)])).toEqual(expected);
  });

  test.for(TARGET_IDS)("passes in %s", { timeout: 240_000 }, async (target, { skip }) => {
    const missing = (await DRIVERS[target]()).missing();
    if (missing && !available(missing, false)) skip();
    const answers = new Map<Question, unknown>();
    await withTarget(target, [...new Set(questions.map(({ policy }) => policy))], async (prepared) => {
      for (const decision of new Set(questions.map((one) => one.decision))) {
        const batch = questions.filter((one) => one.decision === decision);
        const replies = await exchange(
          prepared.decide(batch[0].policy, decision),
          batch.map(({ input }) => input),
        );
        for (const [index, one] of batch.entries()) answers.set(one, replies[index]);
      }
    });
    expect(questions.map((one) => [one.id, answers.get(one)])).toEqual(expected);
  });
}

const LEVEL_2 = process.env.POLICYGEN_DATA && join(process.env.POLICYGEN_DATA, "dmn-tck");
const LEVEL_3 = process.env.POLICYGEN_TCK && join(process.env.POLICYGEN_TCK, "TestCases/compliance-level-3");

describe("the DMN TCK at level 2", () => {
  if (!LEVEL_2 || !existsSync(LEVEL_2)) return void test.skip("needs POLICYGEN_DATA");
  const { models, cases, questions, refused } = readSuite(LEVEL_2);
  test("has 51 cases, and none is refused", () => {
    expect({ models, cases, refused }).toEqual({ models: 17, cases: 51, refused: {} });
  });
  passesEverywhere(questions);
});

describe("the DMN TCK at level 3", () => {
  if (!LEVEL_3) return void test.skip("needs POLICYGEN_TCK, a checkout of dmn-tck/tck");
  const { models, cases, questions, refused } = readSuite(LEVEL_3);
  test("is refused only where it needs a power", () => {
    const power = (...ids: string[]) => ids.map((id) => `${id}: ** is not supported: a power is not exact`);
    expect({ models, cases, refused }).toEqual({
      models: 14,
      cases: 51,
      refused: {
        "0004-lending": power("001"),
        "0040-singlenestedcontext": power("001", "002", "003"),
        "0041-multiple-nestedcontext": power("001", "002", "003"),
        "0087-chapter-11-example": power("001", "002", "003d", "003e", "004"),
      },
    });
  });
  passesEverywhere(questions);
});
