import { branchesOf, type If, withoutElse } from "../../emit/blocks.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/policy.ts";
import type { RecordType } from "../../ir/type.ts";
import type { Procedure, Program, Statement, Term } from "../../lower/program.ts";
import { constant } from "./constants.ts";
import { documentReader } from "./documents.ts";
import { fieldOf, invoke, listOf, type Module, type Scope } from "./module.ts";
import { apply, choice, compare, junction } from "./ops.ts";
import { atom, type Code, call, comment, indent } from "./syntax.ts";

/** Longer chains of `else if` overflow awk's parser. */
const MAX_CHAIN = 12;

/** Prints one procedure's body. */
class Body {
  private readonly variables = new Map<Variable, string>();
  private readonly writer: Procedures;
  private readonly scope: Scope;

  constructor(writer: Procedures, scope: Scope, params: readonly Variable[]) {
    this.writer = writer;
    this.scope = scope;
    const names = scope.takes(params.map(({ name }) => name));
    for (const [index, param] of params.entries()) this.variables.set(param, names[index] as string);
  }

  private name(variable: Variable): string {
    const name = this.variables.get(variable) ?? this.scope.local(variable.name);
    this.variables.set(variable, name);
    return name;
  }

  private term(term: Term): Code {
    const { module, program } = this.writer;
    const all = (terms: readonly Term[]): Code[] => terms.map((one) => this.term(one));
    switch (term.kind) {
      case "literal":
      case "constant":
        return constant(module, term.name ?? "", term.type, term.value);
      case "variable":
        return atom(this.name(term.variable));
      case "field":
        return fieldOf(this.term(term.of), (term.of.type as RecordType).fields[term.index]?.name as string);
      case "record":
        return module.record(term.type, all(term.args));
      case "list":
        return listOf(all(term.args));
      case "call":
        return invoke(this.writer.nameOf(term.func), all(term.args));
      case "op":
        return apply(term.op, all(term.args), term.type, (term.args[0] as Term).type);
      case "compare":
        return compare(term.op, term.left.type, this.term(term.left), this.term(term.right));
      case "and":
      case "or":
        return junction(term.kind, all(term.args));
      case "if":
        return choice(this.term(term.test), this.term(term.yes), this.term(term.no));
      case "document":
        return call(documentReader(module, program.policy, term.document), ...all(term.args));
    }
  }

  /** An `if` of one plain statement takes one line, below its comments. */
  private briefly({ test, yes, no }: If): string[] | undefined {
    const [only, other] = yes.filter(({ kind }) => kind !== "comment");
    if (!only || other || no.length > 0 || ["if", "for", "declare"].includes(only.kind)) return undefined;
    const comments = this.block(yes.filter(({ kind }) => kind === "comment"));
    return [...comments, `if (${this.term(test).text}) ${this.statement(only).join()}`];
  }

  /** An `if` with the `else if`s that follow it. */
  private chain(first: If): string[] {
    const brief = this.briefly(first);
    if (brief) return brief;
    const { branches, otherwise } = branchesOf(first);
    const stage = branches.length > MAX_CHAIN ? this.scope.local("unmatched") : undefined;
    const lines = branches.flatMap(({ test, yes }, index) => [
      ...(index > 0 && index % MAX_CHAIN === 0 ? [`} else ${stage} = ${index}`, `if (${stage} != ${index}) {`] : []),
      `${index > 0 ? "} else " : ""}if (${this.term(test).text}) {`,
      ...indent(this.block(yes)),
    ]);
    const rest = otherwise.length > 0 ? ["} else {", ...indent(this.block(otherwise))] : [];
    return [...(stage ? [`${stage} = 0`] : []), ...lines, ...rest, "}"];
  }

  private loop({ item, index, list, body }: Statement & { kind: "for" }): string[] {
    const source = this.term(list).text;
    const held = list.kind === "variable" ? source : this.scope.local("list");
    const counter = index ? this.name(index) : this.scope.local("i");
    return [
      ...(held === source ? [] : [`${held} = ${source}`]),
      `for (${counter} = 0; ${counter} < Size[${held}]; ${counter}++) {`,
      ...indent([...(item ? [`${this.name(item)} = Value[${held}, ${counter}]`] : []), ...this.block(body)]),
      "}",
    ];
  }

  private statement(statement: Statement): string[] {
    switch (statement.kind) {
      case "declare":
      case "assign":
        return statement.value ? [`${this.name(statement.variable)} = ${this.term(statement.value).text}`] : [];
      case "append":
        return [`append(${this.name(statement.variable)}, ${this.term(statement.value).text})`];
      case "if":
        return this.chain(statement);
      case "for":
        return this.loop(statement);
      case "break":
        return ["break"];
      case "return":
        return [`return ${this.term(statement.value).text}`];
      case "comment":
        return comment(statement.text);
    }
  }

  block(statements: readonly Statement[]): string[] {
    return withoutElse(statements).flatMap((statement) => this.statement(statement));
  }
}

/** Writes a program's procedures as awk functions. */
export class Procedures {
  readonly module: Module;
  readonly program: Program;
  private readonly byFunc: ReadonlyMap<Func, Procedure>;

  constructor(module: Module, program: Program, roots: readonly Func[]) {
    this.module = module;
    this.program = program;
    module.procedureName = (func) => this.nameOf(func);
    this.byFunc = new Map(program.procedures(roots).map((procedure) => [procedure.func, procedure]));
  }

  nameOf(func: Func): string {
    return this.module.function("decide", func, func, (scope) =>
      new Body(this, scope, func.params).block((this.byFunc.get(func) as Procedure).body),
    );
  }
}
