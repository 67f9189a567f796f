import { type Block, branchesOf, type If, withoutElse } from "../../emit/blocks.ts";
import { LINE_WIDTH } from "../../emit/layout.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/policy.ts";
import type { Procedure, Program, Statement } from "../../lower/program.ts";
import { Module, type Scope } from "./module.ts";
import { comment, INDENT, indent } from "./syntax.ts";
import { Terms } from "./terms.ts";
import { Types } from "./types.ts";

/** Longer chains of `else if` overflow awk's parser. */
const MAX_CHAIN = 12;

const COUNTERS = ["i", "j", "k"];

type Loop = Extract<Statement, { kind: "for" }>;

/** Whether a block is one statement that needs no braces, apart from its comments. */
function isPlain(block: Block): boolean {
  const [only, other] = block.filter(({ kind }) => kind !== "comment");
  return only !== undefined && !other && !["if", "for", "declare"].includes(only.kind);
}

/** `head` and a plain statement, on one line if they fit. A short comment, such as a row's name, ends the first line. */
function unbraced(head: string, lines: readonly string[], room: number): string[] {
  const comments = lines.filter((line) => line.startsWith("#"));
  const statement = lines.find((line) => !line.startsWith("#")) as string;
  const whole = head ? `${head} ${statement}` : statement;
  const [first, ...rest] = whole.length <= room || !head ? [whole] : [head, INDENT + statement];
  const remarked = `${first}  ${comments[0]}`;
  return comments.length === 1 && remarked.length <= room
    ? [remarked, ...rest]
    : [...comments, first as string, ...rest];
}

/** Prints one procedure's body. */
class Body {
  private readonly scope: Scope;
  private readonly terms: Terms;
  /** Variables of the printer's own, which loops that follow one another share. */
  private readonly spares = new Map<string, string>();
  /** How many loops are open, and how much of a line the margin leaves. */
  private depth = 0;
  private room = LINE_WIDTH - INDENT.length;

  constructor(writer: Procedures, scope: Scope, params: readonly Variable[]) {
    this.scope = scope;
    this.terms = new Terms(writer, scope, params);
  }

  private spare(words: string, purpose = `${words} ${this.depth}`): string {
    if (!this.spares.has(purpose)) this.spares.set(purpose, this.scope.local(words));
    return this.spares.get(purpose) as string;
  }

  private inner(statements: Block): string[] {
    this.room -= INDENT.length;
    const lines = this.block(statements);
    this.room += INDENT.length;
    return lines;
  }

  /** An `if` with the `else if`s that follow it. */
  private chain(first: If): string[] {
    const { branches, otherwise } = branchesOf(first);
    const heads = branches.map(({ test }, index) => `${index > 0 ? "else " : ""}if (${this.terms.of(test).text})`);
    if (
      branches.length <= MAX_CHAIN &&
      branches.every(({ yes }) => isPlain(yes)) &&
      (!otherwise[0] || isPlain(otherwise))
    ) {
      return [
        ...branches.flatMap(({ yes }, index) => unbraced(heads[index] as string, this.block(yes, false), this.room)),
        ...(otherwise[0] ? unbraced("else", this.block(otherwise, false), this.room) : []),
      ];
    }
    const stage = branches.length > MAX_CHAIN ? this.scope.local("unmatched") : undefined;
    const lines = branches.flatMap(({ yes }, index) => [
      ...(index > 0 && index % MAX_CHAIN === 0 ? [`} else ${stage} = ${index}`, `if (${stage} != ${index}) {`] : []),
      `${index > 0 ? "} " : ""}${heads[index]} {`,
      ...indent(this.inner(yes)),
    ]);
    const rest = otherwise.length > 0 ? ["} else {", ...indent(this.inner(otherwise))] : [];
    return [...(stage ? [`${stage} = 0`] : []), ...lines, ...rest, "}"];
  }

  private loop({ item, index, list, body }: Loop): string[] {
    const source = this.terms.of(list).text;
    const held = /^\w+$/.test(source) ? source : this.spare(item ? `${item.name} list` : "list");
    const counter = index
      ? this.terms.name(index)
      : this.spare(COUNTERS[this.depth] ?? `${item?.name ?? "inner"} index`);
    const start = held === source ? [] : [`${held} = ${source}`];
    const head = `for (${counter} = 0; ${counter} < Size[${held}]; ${counter}++)`;
    const current = `Value[${held}, ${counter}]`;
    const inside = (): string[] => {
      this.depth++;
      const lines = this.inner(body);
      this.depth--;
      return lines;
    };
    const [only] = body;
    if (body.length === 1 && (isPlain(body) || (only?.kind === "if" && isPlain(only.yes) && !only.no[0]))) {
      const [line, more] = this.terms.ifReadOnce(item, current, inside) ?? [];
      if (line && !more) return [...start, ...unbraced(head, [line], this.room)];
    }
    const first = item ? [`${this.terms.name(item)} = ${current}`] : [];
    return [...start, `${head} {`, ...indent([...first, ...inside()]), "}"];
  }

  private statement(statement: Statement): string[] {
    const { terms } = this;
    switch (statement.kind) {
      case "declare":
      case "assign":
        return statement.value ? [`${terms.name(statement.variable)} = ${terms.of(statement.value).text}`] : [];
      case "append":
        return [`append(${terms.name(statement.variable)}, ${terms.of(statement.value).text})`];
      case "if":
        return this.chain(statement);
      case "for":
        return this.loop(statement);
      case "break":
        return ["break"];
      case "return":
        return [`return ${terms.of(statement.value).text}`];
      case "comment":
        return comment(statement.text);
    }
  }

  /** With `joinsLast`, the comment on a last plain statement ends its line, as those of the rows before it do. */
  block(statements: Block, joinsLast = true): string[] {
    const flat = withoutElse(statements);
    const last = joinsLast && flat.at(-2)?.kind === "comment" && isPlain(flat.slice(-1)) ? flat.splice(-2) : undefined;
    const lines = flat.flatMap((statement) => this.statement(statement));
    return last ? lines.concat(unbraced("", this.block(last, false), this.room)) : lines;
  }
}

/** Writes a program's procedures as awk functions. */
export class Procedures {
  readonly module = new Module();
  readonly types: Types;
  readonly program: Program;
  private readonly byFunc: ReadonlyMap<Func, Procedure>;

  constructor(program: Program, roots: readonly Func[]) {
    this.program = program;
    this.types = new Types(this.module, program.words, (func) => this.nameOf(func));
    this.byFunc = new Map(program.procedures(roots).map((procedure) => [procedure.func, procedure]));
  }

  nameOf(func: Func): string {
    const write = (scope: Scope): string[] =>
      new Body(this, scope, func.params).block((this.byFunc.get(func) as Procedure).body);
    return this.module.function("decide", this.program.words.func(func), write, func.description);
  }
}
