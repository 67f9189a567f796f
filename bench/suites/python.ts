/** Generated Python, input checks included, beside hand-written Python. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { snakeCase } from "../../generator/words.ts";
import { compareWithHand, type Workload } from "../by-hand.ts";
import type { Plan, Test, Tree } from "../hand-tree.ts";
import { execute, ROOT } from "../measure.ts";
import type { Shape } from "../table-shapes.ts";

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

/** The reads of all inputs, with the checks of type and range that a careful programmer would add. */
const checkedReads = (columns: Shape["columns"]): string[] =>
  columns.flatMap((column) => {
    const { name } = column;
    const test =
      "texts" in column
        ? `${name} not in {${column.texts.map((text) => JSON.stringify(text)).join(", ")}}`
        : `type(${name}) ${column.scale > 0 ? "not in (float, int)" : "is not int"} or not 0 <= ${name} < ${column.size}`;
    return [`${name} = inputs["${name}"]`, `if ${test}: raise ValueError("${name}")`];
  });

/** Without `checked` columns, it reads only the inputs that it tests, and checks none. */
function handWritten(plan: Plan, checked?: Shape["columns"]): string[] {
  const answer = (tests: readonly Test[], body: readonly string[]): string[] => {
    const reads = [...new Set(tests.map(({ column }) => `${column} = inputs["${column}"]`))];
    return ["def answer(inputs):", ...indented([...(checked ? checkedReads(checked) : reads), ...body])];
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

function time({ policy, decision, plan, columns }: Workload, out: string): string {
  const written = (name: string, lines: readonly string[]): string => {
    writeFileSync(join(out, `${name}.py`), `${lines.join("\n")}\n`);
    return `${name}=${join(out, `${name}.py`)}`;
  };
  const peers = plan
    ? [written("hand-written", handWritten(plan)), written("hand-checked", handWritten(plan, columns))]
    : [`hand-written=${join(FOLDER, `${policy}.py`)}`];
  const contenders = [`generated=${join(out, "py", `${policy}.py`)}`, ...peers];
  return execute("python3", [
    "-B",
    join(FOLDER, "timer.py"),
    join(out, "inputs.json"),
    snakeCase(decision),
    ...contenders,
  ]);
}

export async function run(): Promise<void> {
  console.log(execute("python3", ["--version"]));
  compareWithHand({ target: "py", goal: 3, time });
}
