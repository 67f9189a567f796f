/** Generated Python, input checks included, beside hand-written Python. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { snakeCase } from "../../generator/words.ts";
import { compareWithHand, type Workload } from "../by-hand.ts";
import type { Plan, Test, Tree } from "../hand-tree.ts";
import { execute, ROOT } from "../measure.ts";

const FOLDER = join(ROOT, "bench/python");

function printTest(test: Test): string {
  if ("is" in test) return `${test.column} == ${JSON.stringify(test.is)}`;
  return "below" in test ? `${test.column} < ${test.below}` : `${test.column} >= ${test.atLeast}`;
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `    ${line}`);

const printTree = (tree: Tree): string[] =>
  typeof tree === "number"
    ? [`return ${tree}`]
    : [`if ${printTest(tree.test)}:`, ...indented(printTree(tree.yes)), ...printTree(tree.no)];

const testsOf = (tree: Tree): Test[] =>
  typeof tree === "number" ? [] : [tree.test, ...testsOf(tree.yes), ...testsOf(tree.no)];

/** It checks no input. */
function handWritten(plan: Plan): string[] {
  const answer = (tests: readonly Test[], body: readonly string[]): string[] => {
    const reads = [...new Set(tests.map(({ column }) => `${column} = inputs["${column}"]`))];
    return ["def answer(inputs):", ...indented([...reads, ...body])];
  };
  switch (plan.kind) {
    case "dictionary":
      return [
        `ANSWERS = ${JSON.stringify(Object.fromEntries(plan.texts.map((text, at) => [text, at])))}`,
        ...answer([], [`return ANSWERS[inputs["${plan.column}"]]`]),
      ];
    case "search":
      return [
        "from bisect import bisect",
        `LIMITS = ${JSON.stringify(plan.limits)}`,
        ...answer([], [`return bisect(LIMITS, inputs["${plan.column}"])`]),
      ];
    case "tree":
      return answer(testsOf(plan.tree), printTree(plan.tree));
    case "rows": {
      const rows = plan.rows.map((tests, at) => `if ${tests.map(printTest).join(" and ")}: return ${at}`);
      return answer(plan.rows.flat(), [...rows, "return -1"]);
    }
  }
}

function time({ policy, decision, plan }: Workload, out: string): string {
  const peer = plan ? join(out, "by_hand.py") : join(FOLDER, `${policy}.py`);
  if (plan) writeFileSync(peer, `${handWritten(plan).join("\n")}\n`);
  const files = [join(out, "inputs.json"), join(out, "py", `${policy}.py`), peer];
  return execute("python3", ["-B", join(FOLDER, "timer.py"), ...files, snakeCase(decision)]);
}

export async function run(): Promise<void> {
  console.log(execute("python3", ["--version"]));
  compareWithHand({ target: "py", goal: 3, time });
}
