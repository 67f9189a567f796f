import { OPPOSITE } from "../../compose/build.ts";
import { perObject } from "../../emit/declarations.ts";
import { Names } from "../../emit/names.ts";
import { guardedEqual } from "../../emit/places.ts";
import type { Compare, Comparison, Logic, Read, Variable } from "../../ir/expr.ts";
import type { RecordType } from "../../ir/type.ts";
import { isWideOp } from "../../ir/wide.ts";
import type { Constant, Primitive, Procedure, Term } from "../../lower/program.ts";
import { snakeCase } from "../../words.ts";
import { BUILTINS, type Module } from "./module.ts";
import type { Readers } from "./readers.ts";
import { nativeCall } from "./routines.ts";
import {
  atom,
  call,
  conditional,
  enclosed,
  infix,
  integer,
  joined,
  KEYWORDS,
  member,
  membership,
  operand,
  PRECEDENCE,
  type Python,
  unlabelled,
} from "./syntax.ts";

/** The parameter through which an entry's function gets its folder. */
export const FOLDER = "folder";

/** Linters take `l` for a digit. */
const RESERVED = new Names([...KEYWORDS, ...BUILTINS, "l"]);

const compare = (operator: string, left: Python, right: Python): Python =>
  infix(operator, PRECEDENCE.compare, [left, right]);
const index = (of: Python, text: string): Python => atom(`${operand(of, PRECEDENCE.atom).text}[${text}]`);

/** The term, if it compares a variable with a number or text. */
function constantTest(term: Term | undefined): (Compare<Term> & { left: Read }) | undefined {
  if (term?.kind !== "compare" || term.right.kind !== "literal" || typeof term.right.value === "boolean")
    return undefined;
  const left = term.left.kind === "op" && term.left.op === "unwrap" ? term.left.args[0] : term.left;
  return left?.kind === "variable" ? { ...term, left } : undefined;
}

/** Whether `term` only says that a value is not null, which `next` says too: None equals no constant. */
function isImplied(term: Term, next: Term | undefined): boolean {
  const other = guardedEqual(term, next);
  return other?.kind === "literal" && typeof other.value !== "boolean";
}

/** Prints terms, one function at a time. */
export class Terms {
  private readonly module: Module;
  private readonly readers: Readers;
  /** The name of a variable of the function that is being printed. */
  variable: (variable: Variable) => string = ({ name }) => name;

  constructor(module: Module, readers: Readers) {
    this.module = module;
    this.readers = readers;
  }

  enter(readsDocuments: boolean): void {
    const names = new Names(readsDocuments ? [FOLDER] : [], RESERVED);
    this.variable = perObject(({ name }: Variable): string => {
      const wanted = snakeCase(name);
      return names.fresh(names.has(wanted) ? `${wanted}_` : wanted);
    });
  }

  private readonly constant = perObject(
    ({ value, type, name }: Constant): Python => this.module.constant(value, type, name),
  );

  /** The test that a check fails on the variable `local`. One of a single test is written in place, which saves a call. */
  failure({ func, body: [first] }: Procedure, local: string): Python {
    if (first?.kind !== "return" || first.value.kind === "and" || first.value.kind === "or")
      return { text: `not ${this.module.functionName(func)}(${local})`, precedence: PRECEDENCE.not };
    const outer = this.variable;
    this.variable = () => local;
    const test = this.negation(first.value);
    this.variable = outer;
    return test;
  }

  print(term: Term): Python {
    const { module } = this;
    if (term.kind === "and" || term.kind === "or") return this.logic(term);
    const args = "args" in term && term.kind !== "op" ? term.args.map((arg) => this.print(arg)) : [];
    switch (term.kind) {
      case "literal":
        if (term.name && term.value !== null) return module.constant(term.value, term.type, term.name);
        if (typeof term.value === "bigint") return module.wideConstant(term.value, term.type);
        return module.value(term.value, term.type);
      case "constant":
        return this.constant(term);
      case "variable":
        return atom(this.variable(term.variable));
      case "field":
        return atom(
          member(this.print(term.of), `${module.attributes((term.of.type as RecordType).fields)[term.index]}`),
        );
      case "record":
        return call(module.recordClass(term.type), args);
      case "list":
        return enclosed("[", unlabelled(args), "]");
      case "call":
        return nativeCall(module, term.func, args) ?? call(module.functionName(term.func), args);
      case "op":
        return this.apply(term);
      case "compare":
        return this.comparison(term);
      case "if":
        return conditional(this.print(term.test), this.print(term.yes), this.print(term.no));
      case "document":
        return this.readers.document(term.document, atom(FOLDER), args[0]);
    }
  }

  private negation(term: Term): Python {
    if (term.kind === "compare") return this.comparison({ ...term, op: OPPOSITE[term.op] });
    if (term.kind === "op" && term.args[0]) {
      const [first] = term.args;
      if (term.op === "not") return this.print(first);
      if (term.op === "isNull") return this.nullTest("is not", first);
    }
    const code = this.print(term);
    return code.negated ?? { text: `not ${operand(code, PRECEDENCE.not).text}`, precedence: PRECEDENCE.not };
  }

  /** Neighbouring tests of one variable merge: two bounds into a chain, and listed values into `in`. */
  private logic({ kind, args: all }: Logic<Term>): Python {
    const args = kind === "and" ? all.filter((term, at) => !isImplied(term, all[at + 1])) : all;
    const listing = kind === "or" ? "=" : "!=";
    const merged: Python[] = [];
    for (let at = 0; at < args.length; ) {
      const first = constantTest(args[at]);
      const sameVariable = (offset: number, ...ops: Comparison[]): Compare<Term> | undefined => {
        const test = constantTest(args[at + offset]);
        return test && test.left.variable === first?.left.variable && ops.includes(test.op) ? test : undefined;
      };
      const listed: Python[] = [];
      for (let test = sameVariable(0, listing); test; test = sameVariable(listed.length, listing)) {
        listed.push(this.print(test.right));
      }
      const upper = kind === "and" && sameVariable(0, ">", ">=") && sameVariable(1, "<", "<=");
      if (first && listed.length > 1) {
        merged.push(
          compare(kind === "or" ? "in" : "not in", this.print(first.left), enclosed("{", unlabelled(listed), "}")),
        );
        at += listed.length;
      } else if (first && upper) {
        const text = `${this.print(first.right).text} ${first.op.replace(">", "<")} ${this.print(upper).text}`;
        merged.push({ text, precedence: PRECEDENCE.compare });
        at += 2;
      } else {
        merged.push(this.print(args[at++] as Term));
      }
    }
    return merged.length === 1 ? (merged[0] as Python) : infix(kind, PRECEDENCE[kind], merged);
  }

  private nullTest(operator: "is" | "is not", term: Term): Python {
    const code = this.print(term);
    // Python warns of `is` on a literal.
    if (/^(-?[\d_]+|"([^"\\]|\\.)*"|'[^']*')$/.test(code.text)) return atom(operator === "is" ? "False" : "True");
    return compare(operator, code, atom("None"));
  }

  private comparison({ op, left, right }: Compare<Term>): Python {
    for (const [known, other] of [[right, left] as const, [left, right] as const]) {
      if (known.kind === "literal" && typeof known.value === "boolean" && !known.name) {
        return known.value === (op === "=") ? this.print(other) : this.negation(other);
      }
    }
    const isCount =
      left.kind === "op" && left.op === "size" && right.kind === "literal" && right.value === 0 && !right.name;
    if (isCount && op === "=") return this.negation(left.args[0] as Term);
    return compare(op === "=" ? "==" : op, this.print(left), this.print(right));
  }

  private apply(term: Primitive): Python {
    const first = term.args[0] as Term;
    if (term.op === "not") return this.negation(first);
    if (term.op === "isNull") return this.nullTest("is", first);
    if (term.op === "unwrap" && first.kind === "op" && first.op === "lookup") return this.apply({ ...first, op: "at" });
    const args = term.args.map((arg) => this.print(arg));
    const [a, b, c] = args as [Python, Python, Python];
    const helper = (name: string, operands = args): Python => call(this.module.use(name), operands);
    if (isWideOp(term.op)) return helper(`_${snakeCase(term.op)}`);
    switch (term.op) {
      case "add":
        return infix("+", PRECEDENCE.sum, args);
      case "concat":
        return joined(args);
      case "subtract":
        return infix("-", PRECEDENCE.sum, args);
      case "multiply":
        return infix("*", PRECEDENCE.product, args);
      case "floorDivide":
        return infix("//", PRECEDENCE.product, args);
      case "modulo":
        return infix("%", PRECEDENCE.product, args);
      case "negate":
        return { text: `-${operand(a, PRECEDENCE.atom).text}`, precedence: PRECEDENCE.negate };
      case "abs":
        return call("abs", args);
      case "least":
        return call("min", args);
      case "greatest":
        return call("max", args);
      case "mulDiv":
        return helper("_divide", [b.text === "1" ? a : infix("*", PRECEDENCE.product, [a, b]), c]);
      case "wrap":
      case "unwrap":
        return a;
      case "textLength":
      case "size":
        return call("len", args);
      case "slice":
        return index(index(a, `${b.text}:`), `:${c.text}`);
      case "startsWith":
        return call(member(a, "startswith"), [b]);
      case "endsWith":
        return call(member(a, "endswith"), [b]);
      case "contains":
        return membership(b, a);
      case "join":
        return call(member(b, "join"), [a]);
      case "split":
        return call(member(a, "split"), [b]);
      case "hash":
        return helper("_murmur3");
      case "codePoints":
      case "fromCodePoints":
      case "upTo":
      case "toMap":
        return helper(`_${snakeCase(term.op)}`);
      case "quote":
        return helper("_json_text");
      case "format":
        if (first.type.kind === "wide") return helper("_format_wide");
        if (first.type.kind === "temporal") return helper(`_format_${first.type.unit}`);
        if (first.type.kind !== "number" || first.type.scale === 0) return call("str", args);
        return helper("_format_number", [a, integer(first.type.scale)]);
      case "parse":
        return this.module.parsed(a, term.type);
      case "civilDate":
        return helper("_civil_date");
      case "epochDay":
        return helper("_epoch_day");
      case "at":
        return index(a, b.text);
      case "sortIntegers":
      case "keys":
        return call("sorted", args);
      case "lookup":
        return call(member(a, "get"), [b]);
    }
  }
}
