import { type Block, branchesOf, leaves, withoutElse } from "../../emit/blocks.ts";
import { perObject } from "../../emit/declarations.ts";
import type { Item } from "../../emit/layout.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Type } from "../../ir/type.ts";
import type { Procedure, Statement, Term } from "../../lower/program.ts";
import type { Module } from "./module.ts";
import { shortcut } from "./routines.ts";
import { call, comment, comprehension, definition, docstring, line, margin, operand, PRECEDENCE } from "./syntax.ts";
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

const holdsNull = (type: Type): boolean => type.nullable || ("item" in type && holdsNull(type.item));

type For = Extract<Statement, { kind: "for" }>;

/** What a loop adds to which list, and when, if it does nothing else. */
function onlyAppend({ body }: For): { variable: Variable; value: Term; test: Term | undefined } | undefined {
  const guard = body[0]?.kind === "if" && body.length === 1 && body[0].no.length === 0 ? body[0] : undefined;
  const [step, more] = guard?.yes ?? body;
  return step?.kind === "append" && !more ? { ...step, test: guard?.test } : undefined;
}

const returns = (statement: Statement | undefined, variable: Variable | undefined): boolean =>
  statement?.kind === "return" && statement.value.kind === "variable" && statement.value.variable === variable;

function appendsTo(statement: Statement, variable: Variable): boolean {
  if (statement.kind === "append") return statement.variable === variable;
  const inner =
    statement.kind === "for" ? statement.body : statement.kind === "if" ? [...statement.yes, ...statement.no] : [];
  return inner.some((each) => appendsTo(each, variable));
}

/** Each empty list that is first filled by one such loop, with that loop: together they are a comprehension. */
function comprehensions(block: Block): Map<Statement, For> {
  const found = new Map<Statement, For>();
  for (const statement of block) {
    if (statement.kind !== "declare" || statement.value?.kind !== "list" || statement.value.args.length > 0) continue;
    const first = block.find((each) => appendsTo(each, statement.variable));
    if (first?.kind === "for" && onlyAppend(first)) found.set(statement, first);
  }
  return found;
}

export function printProcedure(module: Module, terms: Terms, procedure: Procedure): string {
  const { func, readsDocuments } = procedure;
  terms.enter(readsDocuments);
  const declared = new Set<Variable>();
  const parameters = func.params.map((each) => `${terms.variable(each)}: ${module.held(each.type)}`);
  if (readsDocuments) parameters.push(`${FOLDER}: str`);
  const lines = [
    definition(module.functionName(func), parameters, module.held(func.result)),
    ...docstring(1, func.description),
    ...shortcut(
      func,
      func.params.map((each) => terms.variable(each)),
    ),
  ];

  /** A variable as its declaration has it. A name is annotated once, and only where its value does not tell its type. */
  function declaration(variable: Variable, isInferred: boolean): string {
    const isFirst = !declared.has(variable);
    declared.add(variable);
    return terms.variable(variable) + (isFirst && !isInferred ? `: ${module.held(variable.type)}` : "");
  }

  function printBlock(block: Block, depth: number): void {
    const statements = depth < DEEP ? withoutElse(block) : shallow(withoutElse(block));
    const merged = comprehensions(statements);
    const loops = new Set<Statement>(merged.values());
    for (const [at, statement] of statements.entries()) {
      if (statement.kind === "for" && loops.has(statement)) {
        const isResult = returns(statements[at + 1], onlyAppend(statement)?.variable);
        printComprehension(statement, depth, isResult);
        if (isResult) return;
      } else if (!merged.has(statement)) printStatement(statement, depth);
    }
  }

  function loopHead({ item, index, list }: For): Item {
    const name = item ? terms.variable(item) : "_";
    const code = operand(terms.print(list), PRECEDENCE.or);
    if (!index) return { label: `for ${name} in `, code };
    return { label: `for ${terms.variable(index)}, ${name} in `, code: call("enumerate", [code]) };
  }

  function printComprehension(loop: For, depth: number, isResult: boolean): void {
    const { variable, value, test } = onlyAppend(loop) as NonNullable<ReturnType<typeof onlyAppend>>;
    const clauses = [
      loopHead(loop),
      ...(test ? [{ label: "if ", code: operand(terms.print(test), PRECEDENCE.or) }] : []),
    ];
    const code = comprehension("[", [{ label: "", code: terms.print(value) }, ...clauses], "]");
    lines.push(line(depth, isResult ? "return " : `${declaration(variable, !holdsNull(variable.type))} = `, code));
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
        const isSettled = !mutable && (value?.kind === "call" || value?.kind === "field");
        if (value) {
          const isInferred =
            isSettled ||
            !(holdsNull(variable.type) || value.kind === "list" || (value.kind === "if" && "item" in value.type));
          lines.push(line(depth, `${declaration(variable, isInferred)} = `, terms.print(value)));
        } else if (!declared.has(variable)) lines.push(margin(depth) + declaration(variable, false));
        return;
      }
      case "assign": {
        const { variable, value } = statement;
        const [left, right, more] = value.kind === "op" && value.op === "add" ? value.args : [];
        const grows = left?.kind === "variable" && left.variable === variable && right && !more;
        lines.push(
          line(depth, `${terms.variable(variable)} ${grows ? "+=" : "="} `, terms.print(grows ? right : value)),
        );
        return;
      }
      case "append":
        lines.push(
          line(depth, "", call(`${terms.variable(statement.variable)}.append`, [terms.print(statement.value)])),
        );
        return;
      case "for": {
        const { variable, value, test } = onlyAppend(statement) ?? {};
        if (variable && !test && value?.kind === "variable" && value.variable === statement.item) {
          lines.push(line(depth, `${terms.variable(variable)} += `, terms.print(statement.list)));
          return;
        }
        const { label, code } = loopHead(statement);
        lines.push(line(depth, label, code, ":"));
        printBlock(statement.body, depth + 1);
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
