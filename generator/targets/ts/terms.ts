import type { Compare, Variable } from "../../ir/expr.ts";
import { isOrdered, type OrderedType, type RecordType } from "../../ir/type.ts";
import { isWideOp } from "../../ir/wide.ts";
import type { Primitive, Term } from "../../lower/program.ts";
import { camelCase, pascalCase } from "../../words.ts";
import type { Module } from "./module.ts";
import type { Readers } from "./readers.ts";
import { array, atom, call, cast, infix, integer, method, operand, PRECEDENCE, quoted, type Script } from "./syntax.ts";

/** The parameter through which an entry's function gets its files. */
export const DOCUMENTS = "documents";

const mayBeNegative = ({ type }: Term): boolean => isOrdered(type) && type.min < 0;

/** Prints the terms of one function. */
export class Terms {
  private readonly module: Module;
  private readonly readers: Readers;
  private readonly fresh: (wanted: string) => string;
  private readonly variables = new Map<Variable, string>();
  /** The paths that TypeScript has seen tested for null at this point, and so needs no cast for. */
  private notNull: readonly string[] = [];

  constructor(module: Module, readers: Readers) {
    this.module = module;
    this.readers = readers;
    this.fresh = module.locals([DOCUMENTS]);
  }

  variable(variable: Variable, prefix = ""): string {
    const name = this.variables.get(variable) ?? this.fresh(prefix + camelCase(variable.name));
    this.variables.set(variable, name);
    return name;
  }

  /** Until the enclosing `scoped` ends, `test` is known to have come out as `outcome`. */
  assume(test: Term, outcome: boolean): void {
    if (test.kind === (outcome ? "and" : "or")) for (const arg of test.args) this.assume(arg, outcome);
    const [subject] = test.kind === "op" ? test.args : [];
    if (!subject || test.kind !== "op") return;
    if (test.op === "not") this.assume(subject, !outcome);
    const path = test.op === "isNull" && !outcome ? this.print(subject).text : "";
    if (/^[\w.]+$/.test(path)) this.notNull = [...this.notNull, path];
  }

  scoped<T>(work: () => T): T {
    const before = this.notNull;
    const result = work();
    this.notNull = before;
    return result;
  }

  private given(test: Term, outcome: boolean, term: Term): Script {
    return this.scoped(() => {
      this.assume(test, outcome);
      return this.print(term);
    });
  }

  print(term: Term): Script {
    const { module } = this;
    switch (term.kind) {
      case "literal":
        return term.name && term.value !== null
          ? module.constant(term.value, term.type, term.name)
          : module.value(term.value, term.type);
      case "constant":
        return module.sharedConstant(term);
      case "variable":
        return atom(this.variable(term.variable));
      case "field":
        return atom(
          `${operand(this.print(term.of), PRECEDENCE.atom)}.${module.attributes((term.of.type as RecordType).fields)[term.index]}`,
        );
      case "record":
        return module.record(term.type, this.all(term.args));
      case "list":
        return array(this.all(term.args));
      case "call":
        return call(module.functionName(term.func), this.all(term.args));
      case "op":
        return this.apply(term);
      case "compare":
        return this.comparison(term);
      case "and":
      case "or":
        return this.scoped(() => {
          const args = term.args.map((arg) => {
            const code = this.print(arg);
            this.assume(arg, term.kind === "and");
            return code;
          });
          return infix(term.kind === "and" ? "&&" : "||", PRECEDENCE[term.kind], args);
        });
      case "if":
        return this.conditional(term);
      case "document":
        return call(this.readers.document(term.document), [atom(DOCUMENTS), ...this.all(term.args)]);
    }
  }

  private all(terms: readonly Term[]): Script[] {
    return terms.map((term) => this.print(term));
  }

  private conditional({ test, yes, no }: Term & { kind: "if" }): Script {
    const parts: [string, Script][] = [
      ["", this.print(test)],
      ["? ", this.given(test, true, yes)],
      [": ", this.given(test, false, no)],
    ];
    const items = parts.map(([label, code], at) => ({
      label,
      code: at === 2 || code.precedence > PRECEDENCE.if ? code : atom(`(${code.text})`),
    }));
    const text = items.map(({ label, code }) => label + code.text).join(" ");
    return { text, precedence: PRECEDENCE.if, group: { open: "(", items, close: ")", separator: "" } };
  }

  private comparison({ op, left, right }: Compare<Term>): Script {
    const both = this.all([left, right]);
    const sides = left.type.kind === "wide" ? [call(this.module.use("wideCompare"), both), integer(0)] : both;
    if (op === "=" || op === "!=") return infix(op === "=" ? "===" : "!==", PRECEDENCE.equal, sides);
    const isText = left.type.kind === "text";
    return infix(op, PRECEDENCE.compare, isText ? [call(this.module.use("compareText"), sides), integer(0)] : sides);
  }

  private template(pieces: readonly Term[]): Script {
    const texts = pieces.map((piece) =>
      piece.kind === "literal" && !piece.name
        ? quoted(String(piece.value))
            .text.slice(1, -1)
            .replace(/\\.|`|\$$/g, (mark) => (mark === '\\"' ? '"' : mark.length > 1 ? mark : `\\${mark}`))
        : `\${${this.print(piece).text}}`,
    );
    return atom(`\`${texts.join("")}\``);
  }

  private apply({ op, args, type }: Primitive): Script {
    const { module } = this;
    const first = args[0] as Term;
    if (op === "concat") return this.template(args);
    if (op === "not" && first.kind === "op" && first.op === "isNull")
      return infix("!==", PRECEDENCE.equal, [...this.all(first.args), atom("null")]);
    const codes = this.all(args);
    const [a, b] = codes as [Script, Script];
    const helper = (name: string, given = codes): Script => call(module.use(name), given);
    if (isWideOp(op)) return helper(op);
    switch (op) {
      case "add":
      case "subtract":
        return infix(op === "add" ? "+" : "-", PRECEDENCE.sum, codes);
      case "multiply": {
        const product = infix("*", PRECEDENCE.product, codes);
        // 0 times a negative number is -0, and adding 0 mends that.
        const isSafe = !args.some(mayBeNegative) || args.some((arg) => isOrdered(arg.type) && arg.type.min > 0);
        return isSafe ? product : infix("+", PRECEDENCE.sum, [product, integer(0)]);
      }
      case "negate":
        return infix("-", PRECEDENCE.sum, [integer(0), a]);
      case "abs":
        return call("Math.abs", codes);
      case "least":
      case "greatest":
        return call(op === "least" ? "Math.min" : "Math.max", codes);
      case "floorDivide":
      case "modulo":
      case "mulDiv":
      case "civilDate":
      case "epochDay":
      case "codePoints":
      case "fromCodePoints":
      case "upTo":
      case "toMap":
        return helper(op);
      case "not":
        return { text: `!${operand(a, PRECEDENCE.unary)}`, precedence: PRECEDENCE.unary };
      case "isNull":
        return infix("===", PRECEDENCE.equal, [a, atom("null")]);
      case "wrap":
        return a;
      case "unwrap":
        return this.notNull.includes(a.text) ? a : cast(a, module.held(type, "value"));
      case "textLength":
        return helper("textLength");
      case "slice":
        return helper("sliceText");
      case "split":
        return helper("splitText");
      case "hash":
        return helper("murmur3");
      case "startsWith":
      case "endsWith":
      case "join":
        return method(a, op, [b]);
      case "contains":
        return method(a, "includes", [b]);
      case "quote":
        return call("JSON.stringify", codes);
      case "format": {
        if (first.type.kind === "wide") return helper("formatWide");
        const of = first.type as OrderedType;
        if (of.kind === "temporal") return helper(`format${pascalCase(of.unit)}`);
        return of.scale === 0 ? call("String", codes) : helper("formatNumber", [a, integer(of.scale)]);
      }
      case "parse":
        return module.parsed(a, type);
      case "size":
        return atom(`${operand(a, PRECEDENCE.atom)}.length`);
      case "at":
        return cast(atom(`${operand(a, PRECEDENCE.atom)}[${b.text}]`), module.held(type, "item"));
      case "sortIntegers":
        return helper("sortedIntegers");
      case "lookup":
        return { text: `${method(a, "get", [b]).text} ?? null`, precedence: PRECEDENCE.if };
      case "keys":
        return helper("sortedKeys");
    }
  }
}
