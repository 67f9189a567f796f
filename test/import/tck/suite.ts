import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PolicyError } from "../../../generator/diagnostic.ts";
import type { TargetId } from "../../../generator/emit/target.ts";
import { feelName } from "../../../generator/feel/print.ts";
import { importDraft } from "../../../generator/import/import.ts";
import { openText } from "../../../generator/import/open.ts";
import { decide } from "../../../generator/interpret/decide.ts";
import type { Answer } from "../../../generator/interpret/fixture.ts";
import type { Decision, Policy } from "../../../generator/ir/policy.ts";
import { child } from "../../../generator/ir/tree.ts";
import { withTarget } from "../../../generator/run/workbench.ts";
import { exchange } from "../../../generator/targets/process.ts";
import { verify } from "../../../generator/verify.ts";
import { compile } from "../support.ts";
import { type Case, isExpected, readCases } from "./cases.ts";

export interface Verdict {
  model: string;
  one: Case;
  outcome: "right" | "wrong" | "refused";
  cause: string;
}

export const expectsValue = ({ one }: Verdict) => one.results.some(({ expected }) => expected !== null);

export const lineOf = (verdict: Verdict) =>
  [verdict.outcome, verdict.model, verdict.one.id, expectsValue(verdict) ? "value" : "null", verdict.cause].join("\t");

/** The first fault of a refused model, with the text that it points at. */
function reasonOf(error: unknown) {
  const [first] = error instanceof PolicyError ? error.diagnostics : [];
  if (!first) throw error;
  const { file, start, end } = first.span;
  return `${first.message}\t${file.text.slice(start, end).replace(/\s+/g, " ").slice(0, 160)}`;
}

/** Gives what imports some decisions of a model, or else all: the policy, or why it is refused. */
function openModel(folder: string, model: string) {
  const path = join(folder, model, `${model}.dmn`);
  let draftOf: ReturnType<typeof openText> | undefined;
  return (decision?: string[]): Policy | string => {
    try {
      draftOf ??= openText(path, readFileSync(path), {});
      const { policy, findings } = importDraft(draftOf({ decision }), {});
      if (findings.length > 0) throw new PolicyError(findings);
      verify(policy);
      return policy;
    } catch (error) {
      return reasonOf(error);
    }
  };
}

const askedIn = ({ service, results }: Case) => results.map(({ name }) => service ?? name);
const decisionOf = (policy: Policy, name: string) => policy.decisions.find((one) => one.name === name) as Decision;

/** An input of an imported model has that model's prefix in the policy. */
function inputOf({ input, imported }: Case, { inputs }: Policy) {
  const prefixed = (key: string) => imported.includes(key) && inputs.find(({ name }) => name.endsWith(`.${key}`))?.name;
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [prefixed(key) || key, value]));
}

function judge(model: string, one: Case, answers: Answer[]): Verdict {
  const faults = one.results.flatMap(({ name, expected }, index): Pick<Verdict, "outcome" | "cause">[] => {
    const answer = answers[index] as Answer;
    if ("error" in answer) return [{ outcome: "refused", cause: answer.error }];
    const got = one.service && one.results.length > 1 ? Object(answer.value)[name] : answer.value;
    const cause = `${name} is ${JSON.stringify(got)}, not ${JSON.stringify(expected)}`;
    return isExpected(got, expected) ? [] : [{ outcome: "wrong", cause }];
  });
  return {
    model,
    one,
    outcome: "right",
    cause: "",
    ...(faults.find(({ outcome }) => outcome === "wrong") ?? faults[0]),
  };
}

/** Every case through the interpreter. Of a model that is refused whole, each case's decisions are imported alone. */
export function runSuite(folder: string, chosen = /./) {
  const models = readdirSync(folder).filter((name) => /^\d/.test(name) && chosen.test(name));
  const whole: string[] = [];
  const verdicts = models.sort().flatMap((model) => {
    const importing = openModel(folder, model);
    const known = new Map<string, Policy | string>();
    const policyFor = (names?: string[]) => {
      if (!known.has(`${names}`)) known.set(`${names}`, importing(names));
      return known.get(`${names}`) as Policy | string;
    };
    return readCases(join(folder, model)).map((one): Verdict => {
      try {
        const isWhole = typeof policyFor() !== "string";
        if (isWhole && !whole.includes(model)) whole.push(model);
        const policy = policyFor(isWhole ? undefined : askedIn(one));
        if (typeof policy === "string") return { model, one, outcome: "refused", cause: policy };
        const answers = askedIn(one).map((name) => decide(decisionOf(policy, name), inputOf(one, policy)));
        return judge(model, one, answers);
      } catch (error) {
        known.set("undefined", "");
        return { model, one, outcome: "wrong", cause: `crash: ${(error as Error).stack?.split("\n", 3).join("")}` };
      }
    });
  });
  return { models, whole, verdicts };
}

/** Each question to a target is a process, so decisions that take no input are asked this many at a time. */
const BUNDLE = 40;

interface Bundled {
  policy: Policy;
  bundles: string[];
}

/** For each model, one policy that holds all that these cases ask. */
export function policiesFor(folder: string, verdicts: Verdict[]) {
  return new Map(
    [...new Set(verdicts.map(({ model }) => model))].map((model): [string, Bundled] => {
      const names = [
        ...new Set(verdicts.filter((verdict) => verdict.model === model).flatMap(({ one }) => askedIn(one))),
      ];
      const own = openModel(folder, model)(names);
      if (typeof own === "string") throw new Error(`${model}: ${own}`);
      const fixed = names
        .filter((name) => decisionOf(own, name).inputs.length === 0 && child(child(own.source, "decisions"), name))
        .map(feelName);
      const bundles = Array.from({ length: Math.ceil(fixed.length / BUNDLE) }, (_, at) => `bundle${at}`);
      const lines = bundles.map((bundle, at) => {
        const entries = fixed.slice(at * BUNDLE, (at + 1) * BUNDLE).map((name) => `${name}: ${name}`);
        return `  ${bundle}: ${JSON.stringify(`{${entries.join(", ")}}`)}\n`;
      });
      return [
        model,
        {
          policy: compile(own.schemaFile.text, own.decisionsFile.text + lines.join(""), `m${model.slice(0, 4)}`),
          bundles,
        },
      ];
    }),
  );
}

/** The same cases through a target's generated code. */
export function runTarget(target: TargetId, policies: Map<string, Bundled>, verdicts: Verdict[]) {
  return withTarget(
    target,
    Array.from(policies.values(), ({ policy }) => policy),
    async (prepared) => {
      const judged: Verdict[] = [];
      for (const [model, { policy, bundles }] of policies) {
        const ask = (name: string, inputs: object[]) =>
          exchange<Answer>(prepared.decide(policy, decisionOf(policy, name)), inputs);
        const fixed = {};
        for (const bundle of bundles) Object.assign(fixed, Object((await ask(bundle, [{}]))[0]).value);
        const cases = verdicts.filter((verdict) => verdict.model === model).map(({ one }) => one);
        const answers = new Map<string, Map<Case, Answer>>();
        for (const name of new Set(cases.flatMap(askedIn))) {
          const batch = cases.filter((one) => askedIn(one).includes(name));
          const replies = Object.hasOwn(fixed, name)
            ? batch.map(() => ({ value: Object(fixed)[name] }))
            : await ask(
                name,
                batch.map((one) => inputOf(one, policy)),
              );
          answers.set(name, new Map(batch.map((one, index) => [one, replies[index] as Answer])));
        }
        for (const one of cases)
          judged.push(
            judge(
              model,
              one,
              askedIn(one).map((name) => answers.get(name)?.get(one) as Answer),
            ),
          );
      }
      return judged;
    },
  );
}
