import type { Command } from "commander";
import { Option } from "commander";
import { loadPolicy } from "../../generator/compile.ts";
import { isProblem, PolicyError, suggest } from "../../generator/diagnostic.ts";
import { TARGET_IDS, type TargetId } from "../../generator/emit/target.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { explain } from "../../generator/interpret/explain.ts";
import type { Answer } from "../../generator/interpret/fixture.ts";
import { REFUSE_OVERLAPS } from "../../generator/interpret/overlap.ts";
import type { Decision, Policy } from "../../generator/ir/policy.ts";
import { publicPolicy, variantsOf } from "../../generator/ir/public.ts";
import { findPolicies } from "../../generator/load/find.ts";
import { ExitCode } from "../exit.ts";
import { type InputLine, inputLines, LineWriter } from "../json-lines.ts";
import { withProgress } from "../progress.ts";

interface Options {
  readonly target?: TargetId;
  readonly explain?: boolean;
}

interface Asked {
  readonly policy: Policy;
  readonly decision: Decision;
  /** As the policy has it. A traced variant also runs steps that nobody wrote. */
  readonly written: Decision;
}

function findDecision(folder: string, name: string): Asked {
  const all = findPolicies(folder)
    .map(loadPolicy)
    .flatMap((policy) =>
      policy.decisions.flatMap((written) =>
        variantsOf(policy, written).map((decision) => ({ policy, decision, written })),
      ),
    );
  const [found, second] = all.filter(({ decision }) => decision.name === name);
  if (second)
    throw new Error(
      `${found?.policy.name} and ${second.policy.name} both have a decision ${name}; name one policy's folder`,
    );
  if (found) return found;
  const help =
    suggest(
      name,
      all.map(({ decision }) => decision.name),
    ) ?? "add one";
  throw new Error(`${folder} has no decision ${JSON.stringify(name)}; ${help}`);
}

/** A refused line keeps its place in the output, so that answers stay in step with inputs. */
function lineFor(answer: Answer, { number }: InputLine, shown?: object): string {
  if ("value" in answer) return JSON.stringify(shown ?? answer.value);
  console.error(`policygen: stdin line ${number}: ${answer.error}`);
  process.exitCode = ExitCode.bad;
  return JSON.stringify(answer);
}

/** The line for the answer that a target has `given`, or else for the interpreter's. */
function answerLine({ decision, written }: Asked, line: InputLine, options: Options, given?: Answer): string {
  if (line.problem) return lineFor({ error: line.problem }, line);
  const answer = given ?? decide(decision, line.json, REFUSE_OVERLAPS);
  if (!options.explain) return lineFor(answer, line);
  // The reasons are always the interpreter's.
  const { steps, tables } = explain(written, line.json);
  return lineFor(answer, line, { result: "value" in answer ? answer.value : null, steps, tables });
}

async function throughTarget(asked: Asked, target: TargetId, options: Options, out: LineWriter): Promise<void> {
  const { policy, decision } = asked;
  const [{ streamLines }, { withTarget }] = await Promise.all([
    import("../../generator/targets/process.ts"),
    import("../../generator/run/workbench.ts"),
  ]);
  // The lines that are sent and not yet answered. The pipes bound how many there are.
  const batches: InputLine[][] = [];
  async function* requests(): AsyncGenerator<string> {
    for await (const batch of inputLines()) {
      batches.push(batch.toReversed());
      yield batch.map(({ text, problem }) => `${problem ? "{}" : text}\n`).join("");
    }
  }
  await withTarget(target, [policy], async (prepared) => {
    for await (const reply of streamLines(prepared.decide(policy, decision), requests())) {
      const line = batches[0]?.pop() as InputLine;
      out.add(answerLine(asked, line, options, JSON.parse(reply)));
      if (batches[0]?.length !== 0) continue;
      batches.shift();
      await out.flush();
    }
  });
}

async function evaluate(folder: string, name: string, options: Options): Promise<void> {
  const asked = findDecision(folder, name);
  const { policy, decision } = asked;
  const out = new LineWriter();
  // Generated code relies on the proof. The interpreter does not, so it can help to debug a table that fails it.
  if (options.target) {
    if (!publicPolicy(policy, options.target).decisions.includes(decision))
      throw new Error(`${name} is not public in ${options.target}; add it to export, or leave out --target`);
    const { examine } = await import("../../generator/verify.ts");
    const found = (await withProgress((progress) => examine(policy, progress))).filter(isProblem);
    if (found.length > 0) throw new PolicyError(found);
    return throughTarget(asked, options.target, options, out);
  }
  for await (const batch of inputLines()) {
    try {
      for (const line of batch) out.add(answerLine(asked, line, options));
    } finally {
      await out.flush();
    }
  }
}

export function define(command: Command): void {
  command
    .argument("<dir>", "the policy's folder")
    .argument("<decision>", "the decision to ask, with a JSON object of inputs on each stdin line")
    .addOption(
      new Option("--target <target>", "run this target's generated code, not the interpreter").choices(TARGET_IDS),
    )
    .option("--explain", "add the intermediate values, the rows that fired and the cells that failed")
    .action(evaluate);
}
