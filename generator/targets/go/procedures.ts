import { type Block, branchesOf, withoutElse } from "../../emit/blocks.ts";
import type { Variable } from "../../ir/expr.ts";
import { notNull, shapeOf, type Type } from "../../ir/type.ts";
import type { Procedure, Statement, Term } from "../../lower/program.ts";
import { type Package, STACK_ITEMS } from "./package.ts";
import { atom, call, comment, doc, func, type Go, infix, integer, line, margin, render, typed } from "./syntax.ts";
import { FOLDER, type Terms } from "./terms.ts";

/** The head of an `if` or `for` stays on one line, and a bare composite literal's brace would open its block. */
function head(code: Go): string {
  const { text } = render(code);
  return code.kind === "composite" && !/^(\[|map\[)/.test(text) ? `(${text})` : text;
}

type For = Extract<Statement, { kind: "for" }>;

/** Whether no part of a result can be a list of this shape. */
function staysWithin(result: Type, list: Type): boolean {
  if (result.kind === "record") return result.fields.every(({ type }) => staysWithin(type, list));
  return !("item" in result) || (shapeOf(notNull(result)) !== shapeOf(list) && staysWithin(result.item, list));
}

/** The `if` that sets a variable just declared, without a branch that only gives it the zero value that it has. */
function withoutZeroing(statement: Statement, before: Statement | undefined): Statement {
  if (statement.kind !== "if" || before?.kind !== "declare" || before.value) return statement;
  const zeroes = ([only, more]: Block): boolean =>
    !more &&
    only?.kind === "assign" &&
    only.variable === before.variable &&
    only.value.kind === "literal" &&
    !only.value.value;
  const { test, yes, no } = statement;
  if (zeroes(no)) return { ...statement, no: [] };
  if (!zeroes(yes) || no.length === 0) return statement;
  return { kind: "if", test: { kind: "op", op: "not", type: test.type, args: [test] }, yes: no, no: [] };
}

const isPlace = (term: Term): boolean => term.kind === "variable" || (term.kind === "field" && isPlace(term.of));

export function printProcedure(pkg: Package, terms: Terms, procedure: Procedure): string {
  const { params, result, description } = procedure.func;
  terms.enter(procedure.readsDocuments);
  const types = params.map(({ type }) => pkg.held(type));
  const parameters = params.map(
    (each, at) =>
      (procedure.unused.has(each) ? "_" : terms.variable(each)) + (types[at] === types[at + 1] ? "" : ` ${types[at]}`),
  );
  if (procedure.readsDocuments) parameters.push(`${FOLDER} string`);
  const identifier = pkg.functionName(procedure.func);
  const signature = `${identifier}(${parameters.join(", ")}) ${pkg.held(result)}`;
  const lines: string[] = [];

  function printBlock(block: Block, depth: number): void {
    const statements = withoutElse(block).map((one, at, all) => withoutZeroing(one, all[at - 1]));
    for (const [at, statement] of statements.entries()) printStatement(statement, depth, statements[at + 1]);
  }

  /** Room for a list that is about to be filled. Go keeps a small one on the stack, unless it is returned. */
  function emptyList(variable: Variable, next: Statement | undefined): Go | undefined {
    const { type } = variable;
    const made = (room: Go): Go => call("make", atom(pkg.held(type)), integer(0), room);
    if (type.kind !== "list" || type.nullable || type.maxItems === 0) return undefined;
    if (staysWithin(result, type)) return made(integer(Math.min(type.maxItems, STACK_ITEMS)));
    const isMapped =
      next?.kind === "for" && next.body.some((one) => one.kind === "append" && one.variable === variable);
    return isMapped && isPlace(next.list) ? made(call("len", terms.print(next.list))) : undefined;
  }

  /** The head of a loop, and its variable that is no int64 yet. Counting, and going through text, need no list. */
  function loop({ item, index, list }: For): [head: string, narrow?: string | undefined] {
    const [element, position] = [item && terms.variable(item), index && terms.variable(index)];
    const [only] = list.kind === "op" ? list.args : [];
    if (list.kind === "op" && only && element && !position) {
      if (list.op === "codePoints") return [`_, ${element} := range ${head(terms.print(only))}`, element];
      if (list.op === "upTo")
        return [`${element} := int64(0); ${head(infix("<", [atom(element), terms.print(only)]))}; ${element}++`];
    }
    const bound = element ? `${position ?? "_"}, ${element} := ` : position ? `${position} := ` : "";
    return [`${bound}range ${head(terms.print(list))}`, position];
  }

  function printStatement(statement: Statement, depth: number, next: Statement | undefined): void {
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
        const type = pkg.held(variable.type);
        const isEmpty = value?.kind === "list" && value.args.length === 0 && !statement.mutable;
        const code = (isEmpty && emptyList(variable, next)) || (value && terms.print(value));
        const zero = !code || (code.kind === "composite" && code.items.length === 0);
        const local = terms.variable(variable);
        lines.push(zero ? `${margin(depth)}var ${local} ${type}` : line(depth, `${local} := `, typed(code)));
        return;
      }
      case "assign": {
        const local = terms.variable(statement.variable);
        const code = terms.print(statement.value);
        const isLocal = (one: Go): boolean => one.kind === "atom" && one.text === local;
        if (code.kind === "binary" && "+-*".includes(code.operator) && isLocal(code.left))
          lines.push(line(depth, `${local} ${code.operator}= `, code.right));
        // `go vet` rejects assigning a variable to itself.
        else lines.push(line(depth, `${isLocal(code) ? "_" : local} = `, code));
        return;
      }
      case "append": {
        const local = terms.variable(statement.variable);
        lines.push(line(depth, `${local} = `, call("append", atom(local), terms.print(statement.value))));
        return;
      }
      case "for": {
        const { item, list, body } = statement;
        const [only] = body;
        if (
          body.length === 1 &&
          only?.kind === "append" &&
          only.value.kind === "variable" &&
          only.value.variable === item
        ) {
          const local = terms.variable(only.variable);
          lines.push(`${margin(depth)}${local} = append(${local}, ${render(terms.print(list), 2).text}...)`);
          return;
        }
        const [clause, narrow] = loop(statement);
        lines.push(`${margin(depth)}for ${clause} {`);
        if (narrow) lines.push(`${margin(depth + 1)}${narrow} := int64(${narrow})`);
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
        lines.push(comment(depth, statement.text));
    }
  }

  printBlock(procedure.body, 1);
  return [...(description ? doc(0, `${identifier}: ${description}`) : []), func(signature, lines)].join("\n");
}
