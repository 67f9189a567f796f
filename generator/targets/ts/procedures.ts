import { type Block, branchesOf, leaves, withoutElse } from "../../emit/blocks.ts";
import { LINE_WIDTH } from "../../emit/layout.ts";
import { commentLines } from "../../emit/names.ts";
import type { Procedure, Statement, Term } from "../../lower/program.ts";
import { loopHead } from "./loops.ts";
import type { Module } from "./module.ts";
import type { Readers } from "./readers.ts";
import { arrow, call, condition, doc, inert, line, margin, type Script } from "./syntax.ts";
import { DOCUMENTS, Terms } from "./terms.ts";

const comment = (text: string): string => `// ${inert(commentLines(text).join(" "))}`;

/** Whether TypeScript gives a constant the term's own type. It would give a narrower one to a literal. */
function isInferred(term: Term): boolean {
  if (term.kind === "if")
    return [term.yes, term.no].every((side) => isInferred(side) || (side.kind === "literal" && side.value === null));
  if (term.kind === "op" && (term.op === "wrap" || term.op === "concat"))
    return term.op === "concat" || isInferred(term.args[0] as Term);
  return term.kind !== "literal" && term.kind !== "list" && term.kind !== "record";
}

export function printProcedure(module: Module, readers: Readers, procedure: Procedure): string {
  const { func, unused, readsDocuments } = procedure;
  const terms = new Terms(module, readers, procedure);
  const { narrowing } = terms;
  const parameters = func.params.map(
    (one) => `${terms.variable(one, unused.has(one) ? "_" : "")}: ${module.held(one.type)}`,
  );
  if (readsDocuments) parameters.unshift(`${DOCUMENTS}: ${module.use("Documents")}`);
  const lines: string[] = [];

  /** A statement that is one expression: what stands before it, and the expression. */
  function simple(statement: Statement | undefined): [string, Script] | undefined {
    if (statement?.kind === "return") return ["return ", terms.print(statement.value)];
    if (statement?.kind === "assign") {
      const { variable, value } = statement;
      const [left, right] = value.kind === "op" && value.op === "add" ? value.args : [];
      const added = left?.kind === "variable" && left.variable === variable ? right : undefined;
      return [`${terms.variable(variable)} ${added ? "+=" : "="} `, terms.print(added ?? value)];
    }
    if (statement?.kind !== "append") return undefined;
    return ["", call(`${terms.variable(statement.variable)}.push`, [terms.print(statement.value)])];
  }

  /** A block of one such statement, with its row's name after it. */
  function oneLine(block: Block): string | undefined {
    const [first, second] = block;
    const note = first?.kind === "comment" ? ` ${comment(first.text)}` : "";
    const parts = block.length === (note ? 2 : 1) ? simple(note ? second : first) : undefined;
    return parts && `${parts[0]}${parts[1].text};${note}`;
  }

  function printIf(statement: Statement & { kind: "if" }, depth: number): void {
    const { branches, otherwise } = branchesOf(statement);
    const short =
      statement.no.length === 0 ? narrowing.given(statement.test, true, () => oneLine(statement.yes)) : undefined;
    const whole = short && `${margin(depth)}if (${terms.print(statement.test).text}) ${short}`;
    if (whole && whole.length <= LINE_WIDTH) lines.push(whole);
    else {
      narrowing.scoped(() => {
        for (const [at, { test, yes }] of branches.entries()) {
          lines.push(line(depth, at === 0 ? "if " : "} else if ", condition(terms.print(test)), " {"));
          narrowing.given(test, true, () => printBlock(yes, depth + 1));
          narrowing.assume(test, false);
        }
        if (otherwise.length > 0) lines.push(`${margin(depth)}} else {`);
        printBlock(otherwise, depth + 1);
      });
      lines.push(`${margin(depth)}}`);
    }
    if (leaves(statement.yes)) narrowing.assume(statement.test, false);
  }

  function printStatement(statement: Statement, depth: number): void {
    switch (statement.kind) {
      case "if":
        printIf(statement, depth);
        return;
      case "declare": {
        const { variable, value, mutable } = statement;
        const code = value && terms.print(value);
        if (value && !mutable) narrowing.define(variable, value);
        const inferred = value && (mutable ? value.kind === "literal" && !variable.type.nullable : isInferred(value));
        const head = `${mutable ? "let" : "const"} ${terms.variable(variable)}${inferred ? "" : `: ${module.held(variable.type)}`}`;
        lines.push(code ? line(depth, `${head} = `, code, ";") : `${margin(depth)}${head};`);
        return;
      }
      case "for": {
        const [head, ...opening] = loopHead(statement, terms, module);
        lines.push(`${margin(depth)}for (${head}) {`, ...opening.map((text) => margin(depth + 1) + text));
        narrowing.scoped(() => printBlock(statement.body, depth + 1));
        lines.push(`${margin(depth)}}`);
        return;
      }
      case "break":
        lines.push(`${margin(depth)}break;`);
        return;
      case "comment":
        lines.push(margin(depth) + comment(statement.text));
        return;
      default:
        lines.push(line(depth, ...(simple(statement) as [string, Script]), ";"));
    }
  }

  function printBlock(block: Block, depth: number): void {
    const statements = withoutElse(block);
    for (let at = 0; at < statements.length; at++) {
      const statement = statements[at] as Statement;
      const short = statement.kind === "comment" ? oneLine(statements.slice(at, at + 2)) : undefined;
      if (short && short.length + depth * 2 <= LINE_WIDTH) {
        lines.push(margin(depth) + short);
        at++;
      } else printStatement(statement, depth);
    }
  }

  printBlock(procedure.body, 1);
  return doc(func.description) + arrow(module.functionName(func), parameters, module.held(func.result), lines);
}
