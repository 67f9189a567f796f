import { type Block, branchesOf, leaves, withoutElse } from "../../emit/blocks.ts";
import { perObject } from "../../emit/declarations.ts";
import type { Procedure, Statement } from "../../lower/program.ts";
import type { Module } from "./module.ts";
import { call, comment, definition, docstring, line, margin } from "./syntax.ts";
import { FOLDER, type Terms } from "./terms.ts";

/** Python refuses more than 100 levels of indentation. From this one on, the shallower branch is the indented one. */
const DEEP = 24;

const height: (block: Block) => number = perObject((block: Block): number =>
  block.reduce((most, each) => (each.kind === "if" ? Math.max(most, height(each.yes) + 1, height(each.no)) : most), 0),
);

/** The same statements, with each tall branch that leaves turned into the rest of the block. */
function shallow(statements: readonly Statement[]): Block {
  const at = statements.findIndex((each) => each.kind === "if" && height(each.yes) > 4 && leaves(each.yes));
  const [tall, rest] = [statements[at], statements.slice(at + 1)];
  if (tall?.kind !== "if" || !leaves(rest) || height(rest) >= height(tall.yes)) return statements;
  const test = { kind: "op", op: "not", args: [tall.test], type: tall.test.type } as const;
  return [...statements.slice(0, at), { kind: "if", test, yes: rest, no: [] }, ...shallow(withoutElse(tall.yes))];
}

export function printProcedure(module: Module, terms: Terms, procedure: Procedure): string {
  const { func, readsDocuments } = procedure;
  terms.enter(func.name, readsDocuments);
  const parameters = func.params.map((each) => `${terms.variable(each)}: ${module.held(each.type, each.name)}`);
  if (readsDocuments) parameters.push(`${FOLDER}: str`);
  const lines = [
    definition(module.functionName(func), parameters, module.held(func.result, func.name)),
    ...docstring(1, func.description),
  ];

  function printBlock(block: Block, depth: number): void {
    const statements = withoutElse(block);
    for (const statement of depth < DEEP ? statements : shallow(statements)) printStatement(statement, depth);
  }

  function printStatement(statement: Statement, depth: number): void {
    switch (statement.kind) {
      case "if": {
        const { branches, otherwise } = branchesOf(statement);
        for (const [at, { test, yes }] of branches.entries()) {
          lines.push(line(depth, at === 0 ? "if " : "elif ", terms.print(test), ":"));
          printBlock(yes, depth + 1);
        }
        if (otherwise.length > 0) lines.push(`${margin(depth)}else:`);
        printBlock(otherwise, depth + 1);
        return;
      }
      case "declare": {
        const { variable, value, mutable } = statement;
        const name = terms.variable(variable);
        const annotated = `${name}: ${module.held(variable.type, variable.name)}`;
        const inferred =
          !mutable && (value?.kind === "call" || (!variable.type.nullable && !("item" in variable.type)));
        lines.push(
          value ? line(depth, `${inferred ? name : annotated} = `, terms.print(value)) : margin(depth) + annotated,
        );
        return;
      }
      case "assign":
        lines.push(line(depth, `${terms.variable(statement.variable)} = `, terms.print(statement.value)));
        return;
      case "append":
        lines.push(
          line(depth, "", call(`${terms.variable(statement.variable)}.append`, [terms.print(statement.value)])),
        );
        return;
      case "for": {
        const item = statement.item ? terms.variable(statement.item) : "_";
        const list = terms.print(statement.list);
        lines.push(
          statement.index
            ? line(depth, `for ${terms.variable(statement.index)}, ${item} in `, call("enumerate", [list]), ":")
            : line(depth, `for ${item} in `, list, ":"),
        );
        printBlock(statement.body, depth + 1);
        if (statement.body.every(({ kind }) => kind === "comment")) lines.push(`${margin(depth + 1)}pass`);
        return;
      }
      case "break":
        lines.push(`${margin(depth)}break`);
        return;
      case "return":
        lines.push(line(depth, "return ", terms.print(statement.value)));
        return;
      case "comment":
        lines.push(comment(depth, statement.text));
    }
  }

  printBlock(procedure.body, 1);
  return lines.join("\n");
}
