import { bare, isSamePlace } from "../../emit/places.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Constant, Term } from "../../lower/program.ts";
import { spelledOut } from "./constants.ts";
import { documentReader } from "./documents.ts";
import { fieldOf, invoke, listOf, recordOf, type Scope } from "./module.ts";
import { apply, choice, compare, junction } from "./ops.ts";
import { fieldByName, fieldName, isNeedlessGuard, isPlace } from "./places.ts";
import type { Procedures } from "./procedures.ts";
import { atom, awkString, type Code, call } from "./syntax.ts";

/** A record that the policy does not name is written in place up to this length. */
const MAX_IN_PLACE = 80;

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

  private constant({ name, declared, type, value }: Constant): Code {
    const made = spelledOut(type, value);
    const isShort = !declared && type.kind === "record" && made.text.length <= MAX_IN_PLACE;
    return isShort ? made : this.writer.module.constant(name, made);
  }

  /** A term that only looks within `holder`, with a `lookup` for each step, as that gives NULL for NULL. */
  private within(wrapped: Term, holder: Term): Code | undefined {
    const term = bare(wrapped);
    if (isSamePlace(term, holder)) return this.of(holder);
    if (term.kind === "field") {
      const record = this.within(term.of, holder);
      return record && call("lookup", record, awkString(fieldName(term)));
    }
    const [map, key] = term.kind === "op" && term.op === "lookup" ? term.args : (fieldByName(term) ?? []);
    const inner = map && key && isPlace(key) && this.within(map, holder);
    return inner ? call("lookup", inner, this.of(key)) : undefined;
  }

  private choice(term: Term & { kind: "if" }): Code {
    const [record, key] = fieldByName(term) ?? [];
    if (record && key) return atom(`Value[${this.of(record).text}, ${this.of(key).text}]`);
    const { test, yes, no } = term;
    const tested = test.kind === "op" && test.op === "isNull" ? test.args[0] : undefined;
    const passesNull = tested && yes.kind === "literal" && yes.value === null;
    return (passesNull && this.within(no, tested)) || choice(this.of(test), this.of(yes), this.of(no));
  }

  of(term: Term): Code {
    const { module, program, types } = this.writer;
    const all = (terms: readonly Term[]): Code[] => terms.map((one) => this.of(one));
    switch (term.kind) {
      case "literal": {
        const value = spelledOut(term.type, term.value);
        return term.name ? module.constant(term.name, value) : value;
      }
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
        return junction("and", all(term.args.filter((arg, at) => !isNeedlessGuard(arg, term.args[at + 1]))));
      case "or":
        return junction(term.kind, all(term.args));
      case "if":
        return this.choice(term);
      case "document":
        return call(documentReader(types, program.policy.bindings, term.document), ...all(term.args));
    }
  }
}
