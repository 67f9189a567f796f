import type { Variable } from "../../ir/expr.ts";
import { isScalar, type RecordType } from "../../ir/type.ts";
import type { Constant, Term } from "../../lower/program.ts";
import { spelledOut } from "./constants.ts";
import { documentReader } from "./documents.ts";
import { fieldOf, invoke, listOf, recordOf, type Scope } from "./module.ts";
import { apply, choice, compare, junction } from "./ops.ts";
import type { Procedures } from "./procedures.ts";
import { atom, awkString, type Code, call } from "./syntax.ts";

/** A record that the policy does not name is written in place up to this length. */
const MAX_IN_PLACE = 80;

const fieldName = ({ of, index }: Term & { kind: "field" }): string =>
  (of.type as RecordType).fields[index]?.name as string;

/** awk holds a value alike whether or not it may be null. */
const bare = (term: Term): Term =>
  term.kind === "op" && (term.op === "wrap" || term.op === "unwrap") ? bare(term.args[0] as Term) : term;

/** Whether both are one variable, or one field of it. */
function isSamePlace(first: Term, second: Term): boolean {
  const [a, b] = [bare(first), bare(second)];
  if (a.kind === "field" && b.kind === "field") return a.index === b.index && isSamePlace(a.of, b.of);
  return a.kind === "variable" && b.kind === "variable" && a.variable === b.variable;
}

/** Prints one procedure's expressions. */
export class Terms {
  private readonly variables = new Map<Variable, string>();
  private readonly writer: Procedures;
  private readonly scope: Scope;
  /** A variable that is being tried as an expression in place, and how often it has been read. */
  private standIn: { readonly variable: Variable; readonly text: string; reads: number } | undefined;

  constructor(writer: Procedures, scope: Scope, params: readonly Variable[]) {
    this.writer = writer;
    this.scope = scope;
    const names = scope.takes(params.map(({ name }) => name));
    for (const [index, param] of params.entries()) this.variables.set(param, names[index] as string);
  }

  name(variable: Variable): string {
    const name = this.variables.get(variable) ?? this.scope.local(variable.name);
    this.variables.set(variable, name);
    return name;
  }

  /** What `print` gives with `text` in place of the variable, unless it reads that more than once. */
  ifReadOnce(variable: Variable | undefined, text: string, print: () => string[]): string[] | undefined {
    this.standIn = variable && { variable, text, reads: 0 };
    const lines = print();
    const reads = this.standIn?.reads ?? 0;
    this.standIn = undefined;
    return reads > 1 ? undefined : lines;
  }

  private read(variable: Variable): Code {
    if (this.standIn?.variable !== variable) return atom(this.name(variable));
    this.standIn.reads++;
    return atom(this.standIn.text);
  }

  private constant({ name, type, value }: Constant): Code {
    const { module, words } = this.writer;
    const made = spelledOut(type, value);
    const isShort = made.text.endsWith("()") || (type.kind === "record" && made.text.length <= MAX_IN_PLACE);
    if (value === null || isScalar(type) || isShort) return made;
    return module.constant(words.constant(made.text, name), () => made);
  }

  /** A term that only looks within `holder`, with a `lookup` for each step, as that gives NULL for NULL. */
  private within(wrapped: Term, holder: Term): Code | undefined {
    const term = bare(wrapped);
    if (isSamePlace(term, holder)) return this.of(holder);
    if (term.kind === "field") {
      const record = this.within(term.of, holder);
      return record && call("lookup", record, awkString(fieldName(term)));
    }
    const [map, key] = term.kind === "op" && term.op === "lookup" ? term.args : [];
    const inner = map && key && ["variable", "literal"].includes(bare(key).kind) && this.within(map, holder);
    return inner ? call("lookup", inner, this.of(key)) : undefined;
  }

  private choice({ test, yes, no }: Term & { kind: "if" }): Code {
    const tested = test.kind === "op" && test.op === "isNull" ? test.args[0] : undefined;
    const passesNull = tested && yes.kind === "literal" && yes.value === null;
    return (passesNull && this.within(no, tested)) || choice(this.of(test), this.of(yes), this.of(no));
  }

  of(term: Term): Code {
    const { program, types } = this.writer;
    const all = (terms: readonly Term[]): Code[] => terms.map((one) => this.of(one));
    switch (term.kind) {
      case "literal":
        return spelledOut(term.type, term.value);
      case "constant":
        return this.constant(term);
      case "variable":
        return this.read(term.variable);
      case "field":
        return fieldOf(this.of(term.of), fieldName(term));
      case "record":
        return recordOf(term.type, all(term.args));
      case "list":
        return listOf(all(term.args));
      case "call":
        return invoke(this.writer.nameOf(term.func), all(term.args));
      case "op":
        return apply(term.op, all(term.args), term.type, (term.args[0] as Term).type);
      case "compare":
        return compare(term.op, term.left.type, this.of(term.left), this.of(term.right));
      case "and":
      case "or":
        return junction(term.kind, all(term.args));
      case "if":
        return this.choice(term);
      case "document":
        return call(documentReader(types, program.policy.bindings, term.document), ...all(term.args));
    }
  }
}
