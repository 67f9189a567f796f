/** Generated Go, input checks included, beside hand-written Go. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../generator/output.ts";
import { pascalCase } from "../../generator/words.ts";
import { compareWithHand, type Workload } from "../by-hand.ts";
import type { Plan, Test, Tree } from "../hand-tree.ts";
import { execute, ROOT } from "../measure.ts";
import type { Shape } from "../table-shapes.ts";

const INPUT = "type Input struct { Region, Tier string; Age, Score int64; Amount float64 }";

function printTest(test: Test): string {
  const column = `in.${pascalCase(test.column)}`;
  if ("is" in test) return `${column} == ${JSON.stringify(test.is)}`;
  return "below" in test ? `${column} < ${test.below}` : `${column} >= ${test.atLeast}`;
}

const printTree = (tree: Tree): string[] =>
  typeof tree === "number"
    ? [`return ${tree}, nil`]
    : [`if ${printTest(tree.test)} {`, ...printTree(tree.yes), "}", ...printTree(tree.no)];

/** The check of a number's range or a text's value that a careful programmer would add. */
function check(column: Shape["columns"][number]): string {
  const value = `in.${pascalCase(column.name)}`;
  if ("size" in column) return `if !(${value} >= 0 && ${value} < ${column.size}) { return 0, errUnfit }`;
  return `switch ${value} { case ${column.texts.map((text) => JSON.stringify(text))}: default: return 0, errUnfit }`;
}

/** `Decide` checks no input, and `Checked` each one. */
function handWritten(plan: Plan, columns: Shape["columns"]): string[] {
  const decide = (body: readonly string[], checked = [...columns.map(check), ...body]): string[] => [
    'var errUnfit = errors.New("a bad input")',
    ...["func Decide(in Input) (int, error) {", ...body, "}"],
    ...["func Checked(in Input) (int, error) {", ...checked, "}"],
  ];
  switch (plan.kind) {
    case "dictionary":
      return [
        "type Input struct { Code string }",
        `var answers = map[string]int{${plan.texts.map((text, at) => `${JSON.stringify(text)}: ${at}`)}}`,
        ...decide(
          ["return answers[in.Code], nil"],
          ["if answer, ok := answers[in.Code]; ok { return answer, nil }", "return 0, errUnfit"],
        ),
      ];
    case "search":
      return [
        'import "sort"',
        "type Input struct { Amount float64 }",
        `var limits = []float64{${plan.limits}}`,
        ...decide(["return sort.Search(len(limits), func(at int) bool { return in.Amount < limits[at] }), nil"]),
      ];
    case "tree":
      return [INPUT, ...decide(printTree(plan.tree))];
    case "rows": {
      const rows = plan.rows.map((tests, at) => `if ${tests.map(printTest).join(" && ")} { return ${at}, nil }`);
      return [INPUT, ...decide([...rows, "return -1, nil"])];
    }
  }
}

function time({ policy, decision, plan, columns = [] }: Workload, out: string): string {
  const cwd = join(out, "byhand");
  cpSync(join(ROOT, "bench/go"), cwd, { recursive: true });
  cpSync(join(out, "go", policy), join(cwd, "generated"), { recursive: true });
  const main = [
    "package main",
    `import (generated "byhand/generated"; hand "byhand/${policy}"; "byhand/timer")`,
    "func main() { timer.Compare(",
    `timer.Of("generated", generated.${pascalCase(decision)}),`,
    'timer.Of("hand-written", hand.Decide),',
    plan ? 'timer.Of("hand-checked", hand.Checked)) }' : ") }",
  ];
  const table = plan
    ? [{ path: "table/table.go", text: ["package table", 'import "errors"', ...handWritten(plan, columns)].join("\n") }]
    : [];
  writeFiles(cwd, [{ path: "main.go", text: main.join("\n") }, ...table]);
  return execute("go", ["run", ".", join(out, "inputs.json")], { cwd });
}

export async function run(): Promise<void> {
  console.log(execute("go", ["version"]));
  compareWithHand({ target: "go", goal: 2, time });
}
