import { type Block, branchesOf, withoutElse } from "../../emit/blocks.ts";
import { perObject } from "../../emit/declarations.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Procedure, Statement } from "../../lower/program.ts";
import type { Package } from "./package.ts";
import { filledList, roomFor, staysWithin } from "./room.ts";
import { atom, call, comment, doc, func, type Go, line, margin, render, typed } from "./syntax.ts";
import { FOLDER, type Terms } from "./terms.ts";

/** The head of an `if` or `for` stays on one line, and a bare composite literal's brace would open its block. */
function head(code: Go): string {
  const { text } = render(code);
  return code.kind === "composite" && !/^(\[|map\[)/.test(text) ? `(${text})` : text;
}

type Declare = Extract<Statement, { kind: "declare" }>;
type For = Extract<Statement, { kind: "for" }>;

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

/** The parameter that holds the room for a function's result. */
const ROOM = "room";

const countOf = perObject((item: Variable): Variable => ({ ...item, name: `${item.name} count` }));

export function printProcedure(pkg: Package, terms: Terms, procedure: Procedure): string {
  const { params, result, description } = procedure.func;
  const filled = filledList(procedure);
  terms.enter([...(procedure.readsDocuments ? [FOLDER] : []), ...(filled ? [ROOM] : [])]);
  const types = params.map(({ type }) => pkg.held(type));
  const parameters = params.map(
    (each, at) =>
      (procedure.unused.has(each) ? "_" : terms.variable(each)) + (types[at] === types[at + 1] ? "" : ` ${types[at]}`),
  );
  if (procedure.readsDocuments) parameters.push(`${FOLDER} string`);
  if (filled) parameters.push(`${ROOM} ${pkg.held(result)}`);
  const identifier = pkg.functionName(procedure.func);
  const signature = `${identifier}(${parameters.join(", ")}) ${pkg.held(result)}`;
  const lines: string[] = [];

  function printBlock(block: Block, depth: number): void {
    const statements = withoutElse(block);
    for (const [at, statement] of statements.entries())
      printStatement(withoutZeroing(statement, statements[at - 1]), depth);
  }

  /** What a variable starts as, with room on the stack if it is a list that goes no further than this function. */
  function initial(statement: Declare): Go | undefined {
    const { variable, value, mutable } = statement;
    const { type } = variable;
    const isLocal = type.kind === "list" && !type.nullable && !mutable && staysWithin(result, type);
    if (statement === filled) return atom(ROOM);
    if (!isLocal || !value) return value && terms.print(value);
    if (value.kind === "call")
      return pkg.call(
        value.func,
        value.args.map((arg) => terms.print(arg)),
        true,
      );
    return value.kind === "list" && value.args.length === 0 ? roomFor(type, pkg.held(type)) : terms.print(value);
  }

  /** The head of a loop, and its variable that is no int64 yet. Counting, and going through text, need no list. */
  function loop({ item, index, list }: For): [head: string, narrow?: string | undefined] {
    const [element, position] = [item && terms.variable(item), index && terms.variable(index)];
    const [only] = list.kind === "op" ? list.args : [];
    if (list.kind === "op" && only && element && !position) {
      if (list.op === "codePoints") return [`_, ${element} := range ${head(terms.print(only))}`, element];
      if (list.op === "upTo" && item) {
        const count = terms.variable(countOf(item));
        return [
          `${element}, ${count} := int64(0), ${render(typed(terms.print(only)), 2).text}; ${element} < ${count}; ${element}++`,
        ];
      }
    }
    const bound = element ? `${position ?? "_"}, ${element} := ` : position ? `${position} := ` : "";
    return [`${bound}range ${head(terms.print(list))}`, position];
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
        const { variable } = statement;
        const [type, code] = [pkg.held(variable.type), initial(statement)];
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
