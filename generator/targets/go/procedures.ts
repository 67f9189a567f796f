import { type Block, branchesOf, withoutElse } from "../../emit/blocks.ts";
import type { Procedure, Statement } from "../../lower/program.ts";
import type { Package } from "./package.ts";
import { atom, call, comment, doc, func, type Go, line, margin, render, typed } from "./syntax.ts";
import { FOLDER, type Terms } from "./terms.ts";

/** The head of an `if` or `for` stays on one line, and a bare composite literal's brace would open its block. */
function head(code: Go): string {
  const { text } = render(code);
  return code.kind === "composite" && !/^(\[|map\[)/.test(text) ? `(${text})` : text;
}

export function printProcedure(pkg: Package, terms: Terms, procedure: Procedure): string {
  const { params, result, name, description } = procedure.func;
  terms.enter(name, procedure.readsDocuments);
  const { scope } = terms;
  const parameters = params.map(
    (each) => `${procedure.unused.has(each) ? "_" : scope.variable(each)} ${pkg.held(each.type, each.name)}`,
  );
  if (procedure.readsDocuments) parameters.push(`${FOLDER} string`);
  const identifier = pkg.functionName(procedure.func);
  const signature = `${identifier}(${parameters.join(", ")}) ${pkg.held(result, name)}`;
  const lines: string[] = [];

  function printBlock(block: Block, depth: number): void {
    for (const statement of withoutElse(block)) printStatement(statement, depth);
  }

  function printStatement(statement: Statement, depth: number): void {
    switch (statement.kind) {
      case "if": {
        const { branches, otherwise } = branchesOf(statement);
        for (const [at, { test, yes }] of branches.entries()) {
          lines.push(`${margin(depth)}${at === 0 ? "if" : "} else if"} ${head(terms.print(test))} {`);
          printBlock(yes, depth + 1);
        }
        if (otherwise.length > 0) lines.push(`${margin(depth)}} else {`);
        printBlock(otherwise, depth + 1);
        lines.push(`${margin(depth)}}`);
        return;
      }
      case "declare": {
        const { variable, value } = statement;
        const type = pkg.held(variable.type, variable.name);
        const code = value && terms.print(value);
        const zero = !code || (code.kind === "composite" && code.items.length === 0);
        const local = scope.variable(variable);
        lines.push(zero ? `${margin(depth)}var ${local} ${type}` : line(depth, `${local} := `, typed(code)));
        return;
      }
      case "assign": {
        const local = scope.variable(statement.variable);
        const code = terms.print(statement.value);
        // `go vet` rejects assigning a variable to itself.
        lines.push(line(depth, `${code.kind === "atom" && code.text === local ? "_" : local} = `, code));
        return;
      }
      case "append": {
        const local = scope.variable(statement.variable);
        lines.push(line(depth, `${local} = `, call("append", atom(local), terms.print(statement.value))));
        return;
      }
      case "for": {
        const { item, index, list, body } = statement;
        const position = index && scope.variable(index);
        const bound = item ? `${position ?? "_"}, ${scope.variable(item)} := ` : position ? `${position} := ` : "";
        lines.push(`${margin(depth)}for ${bound}range ${head(terms.print(list))} {`);
        if (position) lines.push(`${margin(depth + 1)}${position} := int64(${position})`);
        printBlock(body, depth + 1);
        lines.push(`${margin(depth)}}`);
        return;
      }
      case "break":
        lines.push(`${margin(depth)}break`);
        return;
      case "return":
        lines.push(line(depth, "return ", terms.print(statement.value)));
        return;
      case "comment":
        scope.row = statement.text;
        lines.push(comment(depth, statement.text));
    }
  }

  printBlock(procedure.body, 1);
  return [...(description ? doc(0, `${identifier}: ${description}`) : []), func(signature, lines)].join("\n");
}
